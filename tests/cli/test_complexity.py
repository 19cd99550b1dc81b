"""``mdlkit complexity``."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mdlkit import compressibility, concept_complexity
from mdlkit.cli.options.shared import ESTIMATORS
from mdlkit.learners.spheres import classifier
from mdlkit.measures.complexity.compressibility import METHODS


def test_one_file_gives_what_the_function_gives(mdlkit, frame):
    frame.to_csv("t.csv", index=False)
    expected = concept_complexity(frame.drop(columns="y"), frame["y"], rng=3).to_dict()
    for suspect in expected["suspects"]:
        suspect["row"] += 2
    printed = mdlkit.json("complexity", "t.csv", "--seed", 3)
    assert printed == {"read": printed["read"], **expected}
    assert (printed["rows"], printed["classes"]) == (200, 2)


def test_the_hardest_row_is_named_as_in_the_file(mdlkit, frame):
    frame.loc[50, "y"] ^= 1
    Path("t.csv").write_text("A title\n\n" + frame.to_csv(index=False))
    table = mdlkit.text("complexity", "t.csv").partition("hardest rows")[2]
    assert table.splitlines()[1].split()[0] == "54"


def test_chosen_methods(mdlkit, files, frame):
    assert ESTIMATORS == METHODS
    printed = mdlkit.json("complexity", files[0], "--method", ",".join(METHODS))
    for method in METHODS:
        expected = compressibility(frame[["signal"]], frame["y"], method)
        assert printed[method.replace("-", "_")] == expected


def test_several_files_come_easiest_first(mdlkit, files):
    arguments = ("complexity", *reversed(files))
    table = mdlkit.text(*arguments, "--plot", "p.svg").rpartition("\nfile ")[2]
    assert [line.split()[0] for line in table.splitlines()[1:3]] == ["good", "bad"]
    assert "estimated error rate" in Path("p.svg").read_text(encoding="utf-8")
    alone = mdlkit.json("complexity", files[0])
    assert mdlkit.json(*arguments)["files"]["good"] | {"read": alone["read"]} == alone


def test_a_cover_is_drawn(mdlkit):
    pd.DataFrame({"x": range(1, 20), "y": np.arange(1, 20) % 2 == 0}).to_csv("t.csv", index=False)
    assert mdlkit.json("complexity", "t.csv", "--method=gca", "--plot=p.svg")["gca"] == 9 / 19
    assert "A cover by 9 spheres" in Path("p.svg").read_text(encoding="utf-8")


def test_a_drawn_cover_is_searched_for_once(mdlkit, monkeypatch):
    search, calls = classifier.smallest_covers, []
    monkeypatch.setattr(classifier, "smallest_covers", lambda *a: calls.append(1) or search(*a))
    pd.DataFrame({"x": range(1, 20), "y": np.arange(1, 20) % 2 == 0}).to_csv("t.csv", index=False)
    printed = mdlkit.json("complexity", "t.csv", "--method=cover", "--plot=p.svg")
    assert (printed["cover"], printed["timed_out"], len(calls)) == (9 / 19, False, 1)
    assert "9 spheres" in Path("p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("option", ["groups", "time", "precision", "learner"])
def test_options_give_what_the_arguments_give(mdlkit, frame, option):
    frame.insert(0, "day", np.arange(200) // 4)
    frame.to_csv("t.csv", index=False)
    X, y = frame.drop(columns="y"), frame["y"]
    given, arguments = {
        "groups": ("day", {"X": X.drop(columns="day"), "groups": X["day"]}),
        "time": ("day", {"time": "day"}),
        "precision": (1, {"precision": 1}),
        "learner": ("knn", {"learner": "knn"}),
    }[option]
    expected = concept_complexity(**{"X": X, "y": y, **arguments})
    printed = mdlkit.json("complexity", "t.csv", f"--{option}", given)
    assert printed["row_bits"] == pytest.approx(expected.row_bits)


def test_amounts_beside_classes(mdlkit, files, frame):
    frame[["noise", "signal"]].to_csv("amounts.csv", index=False)
    text = mdlkit.text("complexity", files[0], "amounts.csv", "--plot=p.svg")
    assert "amounts: The target is an amount" in text and "the mean absolute one" in " ".join(
        text.split()
    )


def test_an_array_and_its_labels(mdlkit, frame):
    X = frame[["signal", "noise"]].to_numpy()
    np.save("X.npy", X)
    np.save("y.npy", frame["y"].to_numpy())
    printed = mdlkit.json("complexity", "X.npy", "--labels=y.npy")
    assert printed["row_bits"] == concept_complexity(X, frame["y"]).row_bits.tolist()


def test_a_cover_that_is_only_a_bound_says_so(mdlkit):
    cells = np.random.default_rng(0).random((600, 13))
    pd.DataFrame(cells).add_prefix("x").assign(x12=cells[:, 12] > 0.5).to_csv("t.csv", index=False)
    assert "at most" in mdlkit.text("complexity", "t.csv", "--method=cover", "--time-limit=1e-9")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "required"),
        ("t.csv --method zip", "choose from neighbors"),
        ("t.csv --method gca --plot p.png", "one or two columns"),
        ("t.csv --target signal --method gca", "leave out --method"),
        ("t.csv --method gca --groups colour", "goes with the full report"),
        ("t.csv --learner knn,cart", "one --learner"),
        ("t.csv --learner svm", "is unknown"),
        ("t.csv many.csv", "many.csv: y has 1,001 classes"),
    ],
)
def test_a_mistake_gives_one_line(mdlkit, frame, arguments, message):
    frame.to_csv("t.csv", index=False)
    pd.DataFrame({"x": 1, "y": np.arange(2002) // 2}).to_csv("many.csv", index=False)
    assert message in mdlkit.refusal("complexity", *arguments.split())
