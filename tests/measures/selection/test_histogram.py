"""Histograms, against brute force and NumPy's counts."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import mdlkit as mk
from mdlkit.measures.selection import bin_search

UNIFORM = np.random.default_rng(0).random(2000)


@pytest.mark.parametrize("seed", range(4))
def test_no_edges_are_shorter(seed):
    rng = np.random.default_rng(seed)
    x = np.r_[-3, 4, rng.choice(np.arange(-3, 5), 40, p=rng.dirichlet([0.4] * 8))]
    found = mk.histogram(x)
    every = (cuts for k in range(8) for cuts in combinations(range(-2, 5), k))
    assert found.optimal
    assert found.bits == pytest.approx(min(found.code.codelength((cuts, x)) for cuts in every))


def test_the_search_comes_near_the_optimum(monkeypatch):
    rng = np.random.default_rng(0)
    for x in (rng.normal(0, 50, 3000), rng.exponential(50, 300), rng.integers(0, 30, 500) ** 1.7):
        exact = mk.histogram(x, precision=1)
        with monkeypatch.context() as patch:
            patch.setattr(bin_search, "EXACT_RANGE", 0)
            found = mk.histogram(x, precision=1)
        assert (exact.optimal, found.optimal) == (True, False)
        assert -1e-6 < found.bits - exact.bits < 4


@pytest.mark.parametrize(
    ("x", "counts"),
    [
        (UNIFORM, [2000]),
        ([7.4, 7.399999999999999] * 20, [40]),
        ([3.3] * 9, [9]),
        ([1.5], [1]),
        ([1, 2], [2]),
        ([1, None, 2, np.nan, 3], [3]),
        (pd.array([1, None, 2], "Int64"), [2]),
        (np.ma.array([1, 2, 99], mask=[0, 0, 1]), [2]),
        (UNIFORM[:300, None].astype(np.float32), [300]),
        (UNIFORM[:300] * 1e-200, [300]),
        ([0] * 50 + [5] * 50, [50, 0, 50]),
        (np.r_[UNIFORM[:99], [9.97e36] * 30], None),
        (np.r_[UNIFORM[:200].round(2), -1e300, 1e300], None),
    ],
)
def test_awkward_values(x, counts, check_result):
    found = check_result(mk.histogram(x))
    assert counts is None or found.counts.tolist() == counts
    values = found.message.values
    assert np.histogram(values[~np.isnan(values)], found.edges)[0].tolist() == found.counts.tolist()
    assert np.diff(found.edges).min() > 0
    assert found.density @ np.diff(found.edges) == pytest.approx(1)


def test_one_value_of_1e15(check_result):
    found = check_result(mk.histogram(np.r_[UNIFORM**2, 1e15]))
    without = mk.histogram(UNIFORM**2)
    assert set(without.edges[:-1]) <= set(found.edges)
    assert found.bits < without.bits + 200
    assert found.plot().get_xlim()[1] < 2


def test_steps_and_spikes_are_found():
    x = np.r_[UNIFORM, 0.3 + UNIFORM / 10, [0.777] * 60].round(4)
    assert mk.histogram(x).edges == pytest.approx([0, 0.3, 0.4, 0.777, 0.777, 1], abs=0.002)


def test_the_report_says_where_the_precision_came_from():
    x = pd.Series(UNIFORM.round(2), name="$a$")
    assert "0.01, the step that they were recorded with" in " ".join(str(mk.histogram(x)).split())
    assert "recorded" not in str(given := mk.histogram(x, precision=0.1))
    assert given.plot().get_xlabel() == r"\$a\$"


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([], "no values"),
        ([np.nan], "not missing"),
        ([1, np.inf], "infinite at position 1"),
        (["1", "b"], "holds 'b'"),
        (np.ones((3, 2)), "one column"),
        (pd.date_range("2020", periods=3), "datetime"),
        ([-1.7e308, 1.7e308], "wider than a float"),
    ],
)
def test_mistakes_are_named(x, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mk.histogram(x)
