"""Kraft sums, and whether words can be told apart."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st
from sympy import ceiling, floor, log

import mdlkit as mk

n = sympy.Symbol("n")


@given(st.lists(st.integers(0, 1200)), st.integers(2, 10))
def test_sums_are_exact(lengths, radix):
    assert mk.kraft_sum(lengths, radix) == sum(Fraction(1, radix**length) for length in lengths)


def test_an_excess_that_floats_lose():
    assert not mk.kraft_check([1, 1, 2000]).satisfied
    assert not mk.kraft_check([1, 2]).complete


@pytest.mark.parametrize(
    ("length", "radix", "total"),
    [
        (n, 2, Fraction(1)),
        (n, 3, Fraction(1, 2)),
        (2 * n + 1, 2, Fraction(1, 6)),
        (2 * ceiling(log(n + 1, 2)), 2, Fraction(1, 2)),
        (floor(log(n, 2)) + 1, 2, sympy.oo),
        (log(n + 1, 2) + log(log(n + 1, 2), 2), 2, sympy.oo),
        (log(n * (n + 1), 2), 2, Fraction(1)),
        (log(n, 2) * (2 + sympy.sin(n)), 2, "unknown"),
    ],
)
def test_infinite_sums(length, radix, total):
    assert mk.kraft_sum(length, radix) == total


def test_a_sum_with_no_closed_form():
    assert float(mk.kraft_sum(n**2)) == pytest.approx(sum(0.5 ** (i * i) for i in range(1, 9)))


@pytest.mark.parametrize(
    "lengths", [[-1], [1.5], [float("nan")], "12", [10**9], 3, n + sympy.Symbol("m")]
)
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
