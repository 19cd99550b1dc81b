"""From arguments to a problem, apart from any command."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mdlkit.cli.arguments import parse
from mdlkit.cli.inputs import read_problem

pytestmark = pytest.mark.usefixtures("mdlkit")  # which moves to a folder of its own


def problem(line, **more):
    arguments = parse(["rank", "--jobs=1", *line.split()])
    vars(arguments).update(more)
    return read_problem(arguments)


def test_time_stays_a_feature_and_may_be_in_one_file_only(frame):
    days = pd.date_range("2024-01-01", periods=200)
    frame.to_csv("a.csv", index=False)
    frame.assign(day=days)[["day", "y"]].to_csv("b.csv", index=False)
    found = problem("a.csv b.csv", time="Day")
    assert (found.time == days).all()
    assert list(found.representations["b"]) == ["day"]
    with pytest.raises(ValueError, match="needs numbers or dates"):
        problem("a.csv", time="colour")
    with pytest.raises(ValueError, match="names the target"):
        problem("a.csv", time="y")


def test_amounts_take_their_recorded_precision(frame):
    frame.to_csv("t.csv", index=False)
    found = problem("t.csv --target signal")
    assert found.precision == 0.001
    assert "steps of 0.001" in str(found.read)
    assert problem("t.csv --target signal --precision 0.5").precision == 0.5
    assert problem("t.csv --target noise").precision is None
    assert problem("t.csv --target noise --learner linear").precision == 1


def test_whole_amounts_are_classes_with_a_hint(frame):
    frame.assign(y=np.arange(200) // 2).to_csv("t.csv", index=False)
    assert "give --precision 1" in str(problem("t.csv").read)


@pytest.mark.parametrize("jobs", [1, 2])
def test_messages_speak_in_flags(mdlkit, files, tmp_path, jobs):
    (tmp_path / "t.csv").write_text("x,y\n1,a\n2\n3,b\n4,a\n")
    assert "--skip-rows 3, or" in mdlkit.refusal("rank", files[0], "t.csv", "--jobs", jobs)


WORDS = np.array(["not, at all", "very much"])
LABEL_FILES = {
    "y.npy": lambda y: np.save("y.npy", WORDS[y]),
    "y.npz": lambda y: np.savez("y.npz", y=WORDS[y][:, None]),
    "y.txt": lambda y: np.savetxt("y.txt", WORDS[y], "%s"),
    "header.txt": lambda y: np.savetxt("header.txt", ["answer", *WORDS[y]], "%s"),
    "y.csv": lambda y: pd.Series(WORDS[y], name="answer").to_csv("y.csv", index=False),
    "index.csv": lambda y: pd.Series(WORDS[y], name="answer").to_csv("index.csv"),
    "y.parquet": lambda y: pd.DataFrame({"answer": WORDS[y]}).to_parquet("y.parquet"),
}


@pytest.mark.parametrize("name", LABEL_FILES)
def test_arrays_with_labels_from_another_file(frame, name):
    LABEL_FILES[name](frame["y"])
    np.save("a.npy", frame["signal"])
    sparse.save_npz("b.npz", sparse.eye_array(200, 10**8, format="coo"))
    np.savez_compressed("c.npz", np.arange(1200).reshape(200, 2, 3))
    found = problem(f"a.npy b.npz c.npz --labels {name}")
    assert found.y.tolist() == WORDS[frame["y"]].tolist()
    a, b, c = found.representations.values()
    assert a[:, 0].tolist() == frame["signal"].tolist()
    assert (b.shape, b.nnz, c[1].tolist()) == ((200, 10**8), 200, [6, 7, 8, 9, 10, 11])
    assert "sparse with 200 values" in " ".join(str(found.read).split())


def test_a_rare_first_label_is_no_header():
    np.save("a.npy", np.arange(41))
    np.savetxt("y.txt", y := ["rare", *"ab" * 20], "%s")
    assert problem("a.npy --labels y.txt").y.tolist() == y


def test_arrays_are_ranked_beside_a_table_that_has_the_labels(mdlkit, files, frame):
    sparse.save_npz("good.npz", sparse.csr_array(frame[["signal"]].to_numpy()))
    printed = mdlkit.json("rank", "bad.tsv.gz", "good.npz", "--learner=logistic")
    assert printed["order"] == ["good", "bad"]


def test_a_table_takes_labels_and_groups_from_another_and_loses_its_own_copy(frame):
    frame.to_csv("t.csv", index=False)
    frame.assign(who=np.arange(200) // 10)[["y", "who"]].to_csv("y.csv", index=False)
    found = problem("t.csv --labels y.csv --target y --groups who")
    assert list(found.representations["t"]) == ["signal", "colour", "noise"]
    assert (found.y.tolist(), found.groups[-1]) == (frame["y"].tolist(), 19)
    np.save("y.npy", frame["y"])
    assert "y" not in problem("t.csv --labels y.npy").representations["t"]
    frame[["y"]][::-1].to_csv("reversed.csv", index=False)
    with pytest.raises(ValueError, match="label first differs"):
        problem("t.csv --labels reversed.csv")


class Trap:
    def __reduce__(self):
        return pytest.fail, ("unpickled",)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.npy", "--labels FILE"),
        ("a.npy --labels short.npy", "a.npy has 4 rows and short.npy has 3 labels"),
        ("a.npy --labels a.npy", "has 2 columns"),
        ("a.npy --labels y.npy --drop 1", "not to arrays"),
        ("two.npz --labels y.npy", "holds 'X' and 'y'"),
        ("objects.npy --labels y.npy", "objects.npy: .*objects"),
        ("objects.npz --labels y.npy", "objects.npz: .*Object"),
        ("a.npy --labels objects.npy", "objects.npy: .*objects"),
        ("text.npy --labels y.npy", "text.npy: .*magic"),
        ("outside.npz --labels y.npy", "outside.npz: .*must be < 2"),
    ],
)
def test_arrays_that_cannot_be_read(line, message, tmp_path):
    np.save("a.npy", np.zeros((4, 2)))
    np.save("y.npy", [0, 1, 0, 1])
    np.save("short.npy", [0, 1, 0])
    np.savez("two.npz", X=[1], y=[1])
    np.save("objects.npy", [Trap()] * 4)
    np.savez("objects.npz", [Trap()] * 4)
    (tmp_path / "text.npy").write_text("1,2\n3,4\n5,6\n")
    np.savez("outside.npz", format="csr", shape=(1, 2), data=[1], indices=[9], indptr=[0, 1])
    with pytest.raises(ValueError, match=message):
        problem(line)


def test_a_column_of_lists_is_a_representation(frame):
    frame.assign(v=[[1, 2]] * 200).to_parquet("t.parquet")
    found = problem("t.parquet --target y --columns a=v,noise")
    assert list(found.representations["a"]) == ["v[0]", "v[1]", "noise"]
