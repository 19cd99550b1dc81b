"""Kraft sums, and whether words can be told apart."""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import mpmath
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import mdlkit as mk


@given(st.lists(st.integers(0, 1200)), st.integers(2, 10))
def test_sums_are_exact(lengths, radix):
    assert mk.kraft_sum(lengths, radix) == sum(Fraction(1, radix**length) for length in lengths)


def test_an_excess_that_floats_lose():
    assert not mk.kraft_check([1, 1, 2000]).satisfied
    assert not mk.kraft_check([1, 2]).complete


@pytest.mark.parametrize(
    ("lengths", "satisfied", "complete"),
    [
        ([1 - 1e-10, 1], False, False),
        ([1 + 1e-10, 1], True, False),
        ([1, 1, 2000.5], False, False),
        ([1, 1, math.inf], True, True),
        ([1, 10**9], True, False),
        ([1, 1, 1e7], None, None),
        ([1, 1 - Fraction(1, 10**20)], None, None),
        ([math.log2(3)] * 3, True, True),
        ([-math.log2(p) for p in (0.1, 0.2, 0.7)], True, True),
        (
            [-math.log2(p) for p in (1 / math.pi, 1 / math.e, 1 - 1 / math.pi - 1 / math.e)],
            None,
            None,
        ),
    ],
)
def test_lengths_that_are_not_whole(lengths, satisfied, complete):
    check = mk.kraft_check(lengths)
    assert (check.satisfied, check.complete) == (satisfied, complete)


@given(st.lists(st.floats(0, 3000), min_size=1), st.integers(2, 10))
def test_bounds_on_lengths_that_are_not_whole(lengths, radix):
    check = mk.kraft_check(lengths, radix=radix)
    with mpmath.workdps(50):
        total = mpmath.fsum(mpmath.power(radix, -length) for length in lengths)
        assert check.lower <= total * (1 + mpmath.eps * 99)
        assert total * (1 - mpmath.eps * 99) <= check.upper < total * (1 + 1e-9) + 1e-290


def test_a_finite_range_is_named():
    check = mk.kraft_check(lambda n: math.log2(n) + 4, range(1, 1000))
    assert check.satisfied
    assert check.partial
    assert "range(1, 1000)" in str(check)
    assert "covers only these values" in str(check)
    assert "covers only" not in str(mk.kraft_check([1, 2]))


def test_a_code():
    class Overlapping(mk.Choice):
        total = 2

        def span(self, x):
            return 0, 2

        def find(self, slot):
            return "a", 0, 2

        def tiers(self):
            return [(2, 2, "ab")]

        def _member(self, x):
            return x

    assert mk.kraft_check(mk.subset(6, 2)).complete
    assert mk.kraft_check(mk.prefix_code(["0", "10"])).kraft_sum == Fraction(3, 4)
    assert mk.kraft_check(Overlapping()).satisfied is False
    endless = mk.kraft_check(mk.elias_gamma())
    assert (endless.satisfied, endless.complete, endless.upper) == (True, None, 1)
    assert mk.kraft_check(mk.unary(), [1, 3]).kraft_sum == Fraction(5, 8)


@pytest.mark.parametrize("lengths", [[-1], [1.5], [float("nan")], "12", [10**9], 3, "n + c"])
def test_bad_lengths(lengths):
    with pytest.raises((TypeError, ValueError), match="lengths"):
        mk.kraft_sum(lengths)


@given(st.lists(st.text("01", min_size=1, max_size=4), min_size=1, max_size=5))
@example(["1", "011", "01110", "1110", "10011"])
@example(["0", "01", "11"])
def test_ambiguity_against_counting_parses(words):
    @cache
    def parses(text):
        return sum(parses(text[len(w) :]) for w in words if text.startswith(w)) if text else 1

    witness = mk.find_ambiguity(words)
    assert mk.is_uniquely_decodable(words) == (witness is None)
    assert witness is None or parses(witness) > 1
    shorter = (product("01", repeat=size) for size in range(min(len(witness or 11 * "0"), 11)))
    assert all(parses("".join(text)) < 2 for texts in shorter for text in texts)
    starts = sum(a.startswith(b) for a in words for b in words)
    assert mk.is_prefix_free(words) == (starts == len(words))
