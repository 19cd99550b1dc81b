"""Data that breaks similar libraries, through each command that reads a file."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

VIEWS = ("t.csv", "--columns", "good=signal", "--columns", "bad=noise")
#: Each command on t.csv, and the key of its main figures.
COMMANDS = {
    "rank": (("rank", *VIEWS), "bits"),
    "change": (("change", *VIEWS, "--time-limit=2"), "entropy"),
    "complexity": (("complexity", "t.csv"), "bits"),
    "study": (("study", *["t.csv"] * 3, "--learner=cart,gca", "--jobs=1"), "errors"),
}
each_command = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture
def figures(mdlkit):
    def figures(command, frame, *options):
        frame.to_csv("t.csv", index=False)
        arguments, key = COMMANDS[command]
        return mdlkit.json(*arguments, *options)[key]

    return figures


@each_command
def test_the_spelling_of_labels_does_not_matter(figures, frame, command):
    expected = figures(command, frame)
    for labels in [(1, 2), (-1, 1), ("NA", "None"), (False, True), (2, 10)]:
        assert figures(command, frame.assign(y=np.array(labels)[frame["y"]])) == expected


AWKWARD = {
    "300 classes": lambda f: pd.concat([f] * 3).assign(y=np.arange(600) % 300),
    "a class with one row": lambda f: f.assign(y=[2, *f["y"][1:]]),
    "one class": lambda f: f.assign(y=1),
    "three rows": lambda f: f.iloc[1:4],
    "missing cells": lambda f: f.assign(signal=f["signal"].where(f["noise"] > 0), noise=np.nan),
    "the same rows with different labels": lambda f: f.assign(signal=1.0, colour="red", noise=1),
}


@each_command
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_has_a_result(figures, frame, command, case):
    options = ["--learner=id3,pt1,cart,knn,logistic"] if command == "rank" else []
    found = figures(command, AWKWARD[case](frame), *options)
    if command == "study":
        found = [error for errors in found.values() for error in errors.values()]
    values = np.array(list(found.values()) if command == "rank" else found, float)
    assert np.isfinite(values).all()  # NaN is printed as null
    if command in ("rank", "complexity") and case != "one class":
        assert (values > 0).all()


@each_command
def test_bad_targets_are_named(mdlkit, frame, command):
    frame.assign(y=frame["y"].mask(frame.index.isin([3, 7]))).to_csv("t.csv", index=False)
    assert "missing in rows 5 and 9" in mdlkit.refusal(*COMMANDS[command][0])
    frame.assign(y=frame["signal"]).to_csv("t.csv", index=False)
    if command == "study":
        assert "for regression use" in mdlkit.refusal(*COMMANDS[command][0])


@pytest.mark.parametrize("name", ["id", "patient"])
@pytest.mark.parametrize("spell", [int, "row {}".format], ids=["number", "text"])
def test_an_id_wins_nothing(mdlkit, frame, name, spell):
    ids = list(map(spell, np.random.default_rng(0).permutation(200)))
    pd.DataFrame({name: ids, "y": frame["y"]}).to_csv("t.csv", index=False)
    learners = "--learner=id3,pt1,cart,knn,logistic"
    printed = mdlkit.json("rank", "t.csv", learners)
    assert min(printed["bits"].values()) > 0.95 * printed["baseline_bits"]
    printed = mdlkit.json("complexity", "t.csv")
    assert printed["bits"] > 0.95 * printed["baseline_bits"]


def test_rows_sorted_by_label_beside_an_id(mdlkit, frame):
    frame = frame.sort_values("y").assign(id=range(200))
    frame[["id", "signal", "y"]].to_csv("good.csv", index=False)
    frame[["id", "noise", "y"]].to_csv("bad.csv", index=False)
    printed = mdlkit.json("rank", "good.csv", "bad.csv")
    assert printed["best"] == "good"
    assert printed["bits"]["bad"] > 0.95 * printed["baseline_bits"]


def test_ties_are_not_broken_by_the_label(mdlkit, frame):
    """Every distance is 0 and the rows are sorted, so the nearest row in the file would tell."""
    pd.DataFrame({"x": 1, "y": np.sort(frame["y"])}).to_csv("t.csv", index=False)
    printed = mdlkit.json("complexity", "t.csv")
    assert printed["bits"] > 0.95 * printed["baseline_bits"]
    printed = mdlkit.json("rank", "t.csv", "--learner=knn")
    assert printed["bits"]["t"] > 0.95 * printed["baseline_bits"]


def test_20000_rows_need_no_square_matrix(mdlkit, files):
    X = np.random.default_rng(0).random((20_000, 2)).round(4)
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": X[:, 0] > X[:, 1]}).to_csv("t.csv", index=False)
    mdlkit.json("complexity", files[0])  # compiling takes memory too
    tracemalloc.start()
    try:
        assert mdlkit.json("complexity", "t.csv", "--method=neighbors,gca")["neighbors"] < 0.1
        assert tracemalloc.get_traced_memory()[1] < 20_000**2 / 4
    finally:
        tracemalloc.stop()


def test_column_names_appear_in_reports(mdlkit, frame):
    frame[["signal", "noise", "y"]].to_csv("t.csv", index=False)
    printed = mdlkit.json("complexity", "t.csv")
    assert printed["columns"] + printed["ignored_columns"] == ["signal", "noise"]
