"""Codes that learn, against their definitions in exact arithmetic."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdlkit as mk
from mdlkit.codes.universal import memoryless as universal


def bits(p):
    return math.log2(p.denominator) - math.log2(p.numerator)


def add_half(x, k):
    seen, p = Counter(), Fraction(1)
    for t, symbol in enumerate(x):
        p *= Fraction(2 * seen[symbol] + 1, 2 * t + k)
        seen[symbol] += 1
    return p


def likelihood(x):
    return math.prod(Fraction(count, len(x)) ** count for count in Counter(x).values())


def weighted(x, depth, context=()):
    past = [0] * depth + list(x)
    here = [
        b for t, b in enumerate(x) if tuple(past[t : t + depth][::-1][: len(context)]) == context
    ]
    if len(context) == depth or not here:
        return add_half(here, 2)
    longer = weighted(x, depth, (*context, 0)) * weighted(x, depth, (*context, 1))
    return (add_half(here, 2) + longer) / 2


@given(st.lists(st.integers(0, 3), max_size=150), st.sampled_from([4, 5, 300, 10**15]))
def test_kt_length(x, k):
    assert mk.kt(len(x), k).codelength(x) == pytest.approx(bits(add_half(x, k)), rel=1e-11)


@pytest.mark.parametrize(("n", "k"), [(1, 2), (5, 2), (3, 3), (4, 4), (2, 9)])
def test_nml_against_every_sequence(n, k):
    sequences, code = list(product(range(k), repeat=n)), mk.nml(n, k)
    total = sum(map(likelihood, sequences))
    for x in sequences:
        assert code.codelength(x) == pytest.approx(bits(likelihood(x) / total), rel=1e-12)
        assert len(code.encode(x)) < code.codelength(x) + 2


def test_known_normalisers():
    known = [2, 5 / 2, 26 / 9, 103 / 32, 2194 / 625]
    assert [2 ** mk.nml(n, 2).regret for n in range(1, 6)] == pytest.approx(known, rel=1e-14)
    assert 2 ** mk.nml(3, 3).regret == pytest.approx(53 / 9, rel=1e-14)


@pytest.mark.parametrize("n", [40, 3000])
def test_regret_against_the_recurrence_of_kontkanen_and_myllymaki(n):
    with mpmath.workdps(30):
        shares = [mpmath.mpf(c) / n for c in range(n + 1)]
        terms = (mpmath.binomial(n, c) * p**c * (1 - p) ** (n - c) for c, p in enumerate(shares))
        sums = [None, 1, mpmath.fsum(terms)]
        for k in range(1, 10_000):
            sums.append(sums[k + 1] + sums[k] * n / k)
        for k in (2, 3, 10, 256, 3000, 10_000):
            assert mk.nml(n, k).regret == pytest.approx(float(mpmath.log(sums[k], 2)), rel=1e-12)


@pytest.mark.parametrize(
    ("n", "k"), [(1, 2), (7, 2), (3000, 2), (3000, 3), (5, 10**9), (10**6, 256), (10**4, 10**4)]
)
def test_the_integral_for_the_regret_agrees_with_the_series(n, k):
    assert universal._regret_by_integral(n, k) == pytest.approx(mk.nml(n, k).regret, rel=1e-12)


def test_the_regret_at_any_size():
    n = 10**18
    binary = math.sqrt(n * math.pi / 2) + 2 / 3
    assert mk.nml(n).regret == pytest.approx(math.log2(binary), rel=1e-14)
    assert mk.nml(n, 3).regret == pytest.approx(math.log2(binary + n), rel=1e-14)
    assert mk.nml(2, 2**2000).regret == pytest.approx(3998, rel=1e-14)


def test_nml_measures_what_it_cannot_code():
    n = 2 * 10**6
    code, x = mk.nml(n), np.arange(n) % 2
    assert code.codelength(x) == pytest.approx(
        n + math.log2(math.sqrt(n * math.pi / 2) + 2 / 3), abs=1e-5
    )
    with pytest.raises(mk.LimitError, match="codelength has no limit"):
        code.encode(x)
    with pytest.raises(mk.LimitError, match="codelength has no limit"):
        code.decode("1")


@given(st.lists(st.integers(0, 1), max_size=60), st.integers(0, 6))
def test_ctw_length(x, depth):
    assert mk.ctw(len(x), depth).codelength(x) == pytest.approx(bits(weighted(x, depth)), abs=1e-9)


@pytest.mark.parametrize(
    "code", [mk.kt(9000, 2), mk.kt(9000, 300), mk.kt(3, 10**6), mk.ctw(9000, 12), mk.nml(9000, 3)]
)
def test_long_messages_are_within_two_bits(code):
    noise = np.random.default_rng(0).random(9000) < 0.3
    # A change of source turns odds of 2**-1000 and less back into the ones that matter.
    changing = np.concatenate([np.tile([0, 0, 1], 1000), noise[:3000], np.tile([0, 1], 1500)])
    for x in (noise[: code.n], changing[: code.n], np.ones(code.n, int)):
        message = code.encode(x)
        assert 0 <= len(message) - code.codelength(x) < 2
        assert code.decode(message) == tuple(x.tolist())


def test_limits_on_coding():
    with pytest.raises(mk.LimitError, match="on k"):
        mk.kt(2, 10**9).encode([0, 5])
    with pytest.raises(mk.LimitError, match="contexts"):
        mk.ctw(10**6, 1000).decode("1")


def test_a_users_model():
    def by_history(past):
        return np.bincount(past, minlength=3) + 0.5

    def with_state():
        weights = [1, 1, 1]
        while True:
            weights[(yield weights)] += 2

    x = [2, 2, 0, 1, 2, 2, 2, 0]
    for model in (by_history, with_state):
        assert mk.adaptive(model, 8).codelength(x) == pytest.approx(bits(add_half(x, 3)))


@pytest.mark.parametrize(
    ("weights", "cause"),
    [([1, -1], "negative"), ([1, 0], "probability 0"), ([1], "not in range"), (0.5, "sequence")],
)
def test_a_faulty_model(weights, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mk.adaptive(lambda past: weights, 2).encode([0, 1])
