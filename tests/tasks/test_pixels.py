import itertools

import pytest

from mdlkit import rank_representations, tasks


@pytest.mark.parametrize(("rule", "counts"), [("two", {2}), ("two-or-more", {2, 3, 4})])
def test_clumps_are_runs_of_black(rule, counts):
    task, lines = tasks.clumps(7, rule), ["".join(p) for p in itertools.product("01", repeat=7)]
    pixel, edge = (
        ["".join(map(str, row)) for row in X.values] for X in task.representations.values()
    )
    assert pixel == lines
    assert edge == ["".join("01"[(s + "0")[i : i + 2] == "10"] for i in range(7)) for s in lines]
    assert task.y.tolist() == [len(line.replace("0", " ").split()) in counts for line in lines]


def test_a_histogram_forgets_what_a_digit_looks_like():
    task = tasks.digits()
    ink = task.representations["pixels"].sum(axis=1)
    assert task.representations["blocks"].sum(axis=1).equals(ink)
    assert (task.representations["histogram"] @ range(17)).equals(ink)
    assert rank_representations(task.representations, task.y, rng=0).order[-1] == "histogram"
