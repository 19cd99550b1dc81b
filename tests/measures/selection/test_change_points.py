"""Change points, against brute force and planted changes."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import mdlkit as mk

RNG = np.random.default_rng(0)
NOISE, UNIFORM = RNG.normal(size=3000), RNG.random(3000)


@pytest.mark.parametrize(
    ("x", "model"),
    [
        (np.round(NOISE[:7] + np.repeat([0, 40], [3, 4]), 2), "auto"),
        (np.round(NOISE[:9] + np.r_[0:5, 9:5:-1] * 90, 1), "trends"),
        ([0, 1, 0, 0, 19, 25, 22, 7, 6, 8], "counts"),
        ("bbbbbbaaaaaab", "symbols"),
    ],
)
def test_no_points_are_shorter(x, model):
    found, n = mk.change_points(x, model=model), len(x)
    every = (p for k in range(n // 2) for p in combinations(range(2, n - 1), k))
    allowed = [p for p in every if np.diff(p).min(initial=2) > 1]
    assert found.optimal
    bits = {p: mk.change_points(x, model=model, points=p).bits for p in allowed}
    assert (found.bits, bits[found.points]) == pytest.approx([min(bits.values())] * 2)
    assert found.unsegmented_bits == bits[()]


def in_two(first, second):
    return np.r_[first[:150], second[150:300]]


CHANGES = {
    "level": (in_two(NOISE, NOISE + 3), "real"),
    "spread": (in_two(NOISE, NOISE * 5), "real"),
    "trend": (NOISE[:300] + abs(np.arange(300) - 150), "real"),
    "heavy tails": (np.tan(np.pi * UNIFORM[:300]) + in_two(0 * NOISE, 0 * NOISE + 8), "real"),
    "autocorrelated": (lfilter([1], [1, -0.7], in_two(NOISE, NOISE + 6)), "real"),
    "held values": (np.repeat(NOISE[:150] + np.repeat([0, 5], 75), 2), "real"),
    "mostly zeros": ((UNIFORM[:300] < np.repeat([0.1, 0.9], 150)) * NOISE[:300], "real"),
    "counts": (RNG.poisson(np.repeat([2, 9], 150)), "counts"),
    "symbols": (np.where(UNIFORM[:300] < np.repeat([0.05, 0.9], 150), "a", "b"), "symbols"),
    "no noise": (np.repeat([0.5, 5], 150), "symbols"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_each_kind_of_change(name, check_result):
    x, kind = CHANGES[name]
    found = check_result(mk.change_points(x))
    assert (found.points, found.model.kind) == (pytest.approx([150], abs=3), kind)
    assert found.bits < found.unsegmented_bits


def test_segments_are_described_in_the_users_units():
    x = pd.Series(np.r_[70 + 2 * NOISE[:500], 0.1 * np.arange(500) + NOISE[500:1000]].round(1))
    level, trend = (found := mk.change_points(x.rename("a"))).segments
    assert (level.kind, level.start, level.stop, trend.kind) == ("level", 0, 500, "trend")
    assert (level.level, level.spread) == pytest.approx((x[:500].mean(), x[:500].std()), rel=0.03)
    assert (trend.level, trend.slope, trend.spread) == pytest.approx((25, 0.1, 1), rel=0.08)
    assert "recorded with" in " ".join(str(found).split())
    assert found.plot().get_ylabel() == "a"
    assert (
        mk.change_points(list("aaaaaaaaaabbbbbbbbbb")).plot().get_yticklabels()[1].get_text() == "b"
    )


def test_a_long_series():
    points = [400, 430, 1500, 2990]
    x = NOISE + np.repeat([0, 4, 0, 2, 9], np.diff([0, *points, 3000]))
    found = mk.change_points(x)
    assert found.points == pytest.approx(points, abs=3)
    assert found.bits <= mk.change_points(x, points=points).bits + 2
    assert not found.optimal


@pytest.mark.parametrize("n", [100, 1200])
def test_series_with_no_change(n):
    rng = np.random.default_rng(n)
    noises = [rng.normal, rng.standard_cauchy, rng.lognormal, rng.laplace]
    series = [noise(size=n) for noise in noises for _ in range(10)]
    assert sum(bool(mk.change_points(x).points) for x in series) <= 2


@pytest.mark.parametrize(
    ("x", "points"),
    [
        (np.r_[UNIFORM[:700], 1e15, UNIFORM[700:1200]], ()),
        (np.r_[1e15, in_two(UNIFORM, UNIFORM + 2)], (151,)),
        ([7.4] * 30 + [7.399999999999999] * 30, ()),
        (np.r_[UNIFORM[:60], [0.5] * 30, UNIFORM[60:120]], (60, 90)),
        (np.r_[UNIFORM[:60], [9.97e36] * 30, UNIFORM[60:120]], (60, 90)),
        (np.r_[UNIFORM[:60], 1e9 + UNIFORM[60:120], 1e9 + 3 + UNIFORM[120:180]], (60, 120)),
        (np.repeat(NOISE[:4], 30), (30, 60, 90)),
        (np.arange(80) / 10, ()),
        ([3.3] * 60, ()),
        ([1.5], ()),
        ([1.5, 900], ()),
        (np.r_[np.nan, NOISE[:50], [np.nan] * 5, NOISE[50:100] + 9, np.nan], (56,)),
    ],
)
def test_awkward_series(x, points, check_result):
    assert check_result(mk.change_points(x)).points == points


def test_a_large_alphabet(check_result):
    words = (UNIFORM * 900).astype(int)
    assert check_result(mk.change_points(words.astype(str))).points == ()
    words[1500:] //= 3
    assert mk.change_points(words.astype(str)).points == pytest.approx([1500], abs=15)


def test_a_trend_goes_on_through_a_gap():
    x = np.arange(300) + NOISE[:300]
    x[100:200] = np.nan
    assert (mk.change_points(x).points, mk.change_points(x).missing) == ((), 100)


def test_units_do_not_matter():
    x = CHANGES["level"][0].round(2)
    assert mk.change_points(x * 1e-30).bits == pytest.approx(mk.change_points(x).bits)
    assert mk.change_points(x + 1.7e9).points == mk.change_points(x).points


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        ([1, 2], {"model": "means"}, "model must be one of"),
        (["a", "b"], {"model": "levels"}, "needs numbers"),
        (["a", "b"], {"precision": 1}, "precision is for numbers"),
        ([f"id{i}" for i in range(99)], {}, "99 of the 99 values"),
        ([1.5, 2], {"model": "counts"}, "whole numbers"),
        ([-1, 2], {"model": "counts"}, "holds -1"),
        ([1, 2], {"precision": 1e-300}, "too fine"),
        (range(9), {"points": [4, 5]}, "leave 2 values"),
        (range(9), {"points": [9]}, "cannot start at 9"),
    ],
)
def test_mistakes_are_named(x, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mk.change_points(x, **options)


def test_the_index_of_a_series_names_its_change_points():
    x = NOISE[:60] + 20 * (np.arange(60) >= 40)
    x[5] = np.nan
    found = mk.change_points(pd.Series(x, range(1900, 1960)))
    assert (found.points, found.index) == ((40,), (1940,))
    assert "at 40 (1940):" in str(found)
    assert mk.change_points(x).index == (40,) and "at 40:" in str(mk.change_points(x))
