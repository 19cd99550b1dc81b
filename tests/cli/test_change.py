"""``mdlkit change``."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mdlkit import classify_change, tasks


@pytest.fixture
def clumps(mdlkit):
    """A small task, as a file for each representation."""
    task = tasks.clumps(6)
    for name, X in task.representations.items():
        X.assign(y=task.y).to_csv(f"{name}.csv", index=False)
    return task


@pytest.mark.parametrize("method", ["tree", "table"])
def test_files_give_what_the_function_gives(mdlkit, clumps, method):
    expected = classify_change(*clumps.representations.values(), clumps.y, method).to_dict()
    printed = mdlkit.json("change", "pixel.csv", "edge.csv", "--method", method)
    assert printed == {"read": printed["read"], "before": "pixel", "after": "edge", **expected}
    assert printed["kind"] == "dimensionality"


def test_a_task_in_either_direction(mdlkit):
    printed = mdlkit.json("change", "two-clumps", "--method", "table")
    assert (printed["kind"], printed["entropy"]) == ("dimensionality", [495, 45])
    printed = mdlkit.json("change", "two-clumps", "--method", "table", "--only", "edge,pixel")
    assert (printed["kind"], printed["entropy"]) == ("worse", [45, 495])


def test_a_task_with_more_representations_says_which_two_it_took(mdlkit):
    assert "from pixels to blocks. --only" in mdlkit.text("change", "digits", "--method", "table")


def test_columns_and_a_plot(mdlkit, frame):
    frame.to_csv("t.csv", index=False)
    views = ("--columns", "a=colour,noise", "--columns", "b=noise")
    assert mdlkit.json("change", "t.csv", *views, "--plot", "p.png")["kind"] == "lossy"
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_a_time_limit_gives_bounds(mdlkit):
    printed = mdlkit.json("change", "digits", "--time-limit", 0.01)
    assert printed["optimal"] == [False, False]
    assert all(a < b for a, b in zip(printed["lower_bound"], printed["randomness"], strict=True))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("edge.csv", "there is only edge"),
        ("edge.csv pixel.csv edge.csv", "--only BEFORE,AFTER"),
        ("edge.csv pixel.csv --target 1", "do not line up"),
        ("tic1 --method rules", "'rules' is unknown"),
        ("tic1 --time-limit 0", "above 0"),
    ],
)
def test_a_mistake_gives_one_line(mdlkit, clumps, arguments, message):
    assert message in mdlkit.refusal("change", *arguments.split())


def test_a_numeric_target_with_groups(mdlkit):
    X = np.random.default_rng(0).normal(size=(200, 2))
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "who": np.arange(200) // 4, "y": 3 * X[:, 0]})
    frame.to_csv("t.csv", index=False)
    views = ("--columns", "both=a,b", "--columns", "one=b")
    printed = mdlkit.json("change", "t.csv", *views, "--groups", "who", "--precision", 0.1)
    assert (printed["kind"], list(printed["lost_columns"])) == ("lossy", ["a"])
    assert "50 groups" in printed["grounds"]


def test_the_counts_can_be_kept_from_deciding(mdlkit, clumps):
    files = ("change", "pixel.csv", "edge.csv")
    assert [mdlkit.json(*files, *more)["proven"] for more in ([], ["--no-exact"])] == [True, False]
