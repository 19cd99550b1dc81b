"""``mdlkit rank``, on tasks and on awkward data."""

import numpy as np
import pytest

from mdlkit import rank_representations, tasks
from mdlkit.cli.options.shared import TASKS

VIEWS = ("t.csv", "--columns", "good=signal", "--columns", "bad=noise")


def save(frame, name="t.csv"):
    frame.to_csv(name, index=False)
    return name


def test_a_task_gives_what_the_function_gives(mdlkit):
    task = tasks.clumps()
    expected = rank_representations(task.representations, task.y, rng=0).to_dict()
    printed = mdlkit.json("rank", "two-clumps")
    assert next(iter(printed)) == "read"
    assert printed == {"read": printed["read"], **expected}
    assert printed["best"] == "edge"
    assert mdlkit.json("rank", "two-clumps", "--seed", 1)["bits"] != printed["bits"]


@pytest.mark.parametrize("task", TASKS)
def test_every_task(mdlkit, task):
    assert len(mdlkit.json("rank", task)["order"]) >= 2


@pytest.mark.parametrize("method", ["prequential", "acr", "cv", "holdout"])
def test_every_method_on_files(mdlkit, files, method):
    report = mdlkit.text("rank", files[0], "--method", method, files[1], "--target", "Y")
    assert report.startswith("Read 2 files. In each, the target 'y' has 2 classes (0 and 1).")
    assert mdlkit.json("rank", *files, "--method", method)["order"] == ["good", "bad"]


def test_columns_give_what_files_give_on_any_number_of_cores(mdlkit, files, frame):
    save(frame)
    alone = mdlkit.json("rank", *files, "--jobs", 1)["bits"]
    assert mdlkit.json("rank", *VIEWS, "--jobs", 2)["bits"] == alone


@pytest.mark.parametrize("learner", ["cart", "knn", "logistic", "pt1"])
def test_acr_prices_the_named_learners(mdlkit, files, learner):
    printed = mdlkit.json("rank", *files, "--method=acr", "--as-published", "--learner", learner)
    assert printed["order"] == ["good", "bad"]


def test_learner_and_representation_together(mdlkit, files):
    printed = mdlkit.json("rank", *files, "--learner", "id3,knn", "--learner", "cart")
    assert {name.split()[0] for name in printed["order"][:3]} == {"good"}
    assert len(printed["order"]) == 6


def test_groups_keep_a_writer_from_training_its_own_model(mdlkit, frame):
    frame["writer"] = np.arange(200) // 10
    frame["hand"] = frame["writer"].map("hand {}".format)
    frame["y"] = np.random.default_rng(1).permutation(20)[frame["writer"]] % 2
    arguments = ("rank", save(frame), "--columns", "hand=hand", "--method", "cv", "--target", "y")
    assert mdlkit.json(*arguments)["loss"]["hand"] == 0
    assert mdlkit.json(*arguments, "--groups", "writer")["loss"]["hand"] > 0.4


def test_a_float_target_means_regression(mdlkit, frame):
    save(frame.assign(y=frame["signal"] * 3))
    assert "good is best" in mdlkit.text("rank", *VIEWS)
    assert mdlkit.json("rank", *VIEWS, "--precision", 0.01)["best"] == "good"


def test_files_that_do_not_line_up(mdlkit, files, frame):
    frame.loc[[41, 77], "y"] ^= 1
    message = mdlkit.refusal("rank", files[0], save(frame))
    assert all(part in message for part in ("data row 42", "good.csv (line 43)", "t.csv"))
    message = mdlkit.refusal("rank", files[0], save(frame[:20]))
    assert "good.csv has 200 rows and t.csv has 20" in message


def test_identifiers_show_a_shuffle_within_a_class(mdlkit, frame):
    frame = frame.sort_values("y").assign(id=range(200))[["id", "signal", "y"]]
    swapped = frame.iloc[[0, 2, 1, *range(3, 200)]]
    message = mdlkit.refusal("rank", save(frame, "a.csv"), save(swapped, "b.csv"))
    assert "'id' first differs in data row 2" in message


def test_files_of_one_name_stay_apart(mdlkit, frame, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        save(frame, f"{folder}/t.csv")
    assert sorted(mdlkit.json("rank", "a/t.csv", "b/t.csv")["order"]) == ["a/t", "b/t"]
    assert sorted(mdlkit.json("rank", "a/t.csv", "a/t.csv")["order"]) == ["t (1)", "t (2)"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "required"),
        ("two-clump", "no such file or task"),
        ("t.csv absent.csv", "absent.csv: No such file"),
        (". t.csv", "directory"),
        ("two-clumps --target y", "applies to files"),
        ("two-clumps --lerner id3", "unrecognized arguments: --lerner"),
        ("two-clumps --learner svm", "'svm' is unknown"),
        ("two-clumps --jobs 0", "--jobs"),
        ("two-clumps --seed -1", "--seed"),
        ("two-clumps --alpha 2", "alpha"),
        ("two-clumps --as-published", "--method acr"),
        ("two-clumps --only edges", "'pixel' and 'edge'"),
        ("two-clumps --groups writer", "only handwriting"),
        ("t.csv --groups noise --method acr", "--groups needs"),
        ("t.csv --columns a", "NAME=a,b,c"),
        ("t.csv --columns a=signal,y", "holds the target"),
        ("t.csv --columns a=signal --columns a=noise", "two representations"),
        ("t.csv --columns a=sginal", "'sginal'"),
        ("t.csv t.csv --columns a=signal", "one file"),
        ("t.csv --target colour --precision 1", "needs numbers"),
        ("t.csv --precision 1 --learner id3", "not for regression"),
        ("t.csv --scheduler=", "empty"),
    ],
)
def test_a_mistake_gives_one_line(mdlkit, frame, arguments, message):
    save(frame)
    assert message in mdlkit.refusal("rank", *arguments.split())


def test_ranking_by_probabilities(mdlkit):
    task = tasks.clumps()
    expected = rank_representations(task.representations, task.y, code="probabilities", rng=0)
    assert mdlkit.json("rank", "two-clumps", "--code", "probabilities")["bits"] == expected.bits
