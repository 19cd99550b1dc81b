"""Prefix codes against brute force."""

from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdlkit as mk
from mdlkit.codes.symbols.weights import simplest

some_weights = st.lists(st.integers(1, 9) | st.integers(1, 500), min_size=2, max_size=7)


def words(code):
    return [word.to01() for word in code.codewords.values()]


@given(some_weights, st.integers(3, 6))
def test_huffman_is_optimal(weights, most):
    falling = sorted(weights, reverse=True)
    for limit in (most, None):
        candidates = combinations_with_replacement(range(1, (limit or 6) + 1), len(weights))
        best = min(np.dot(falling, c) for c in candidates if sum(0.5**n for n in c) <= 1)
        code = mk.huffman(weights, limit)
        lengths = list(map(len, words(code)))
        assert np.dot(weights, lengths) == best
        assert max(lengths) <= (limit or 6)
        assert code == mk.prefix_code_from_lengths(lengths)


@given(st.lists(st.integers(1, 6), min_size=1, max_size=9))
def test_the_converse_of_kraft(lengths):
    if sum(0.5**n for n in lengths) > 1:
        with pytest.raises(ValueError, match="Kraft sum"):
            mk.prefix_code_from_lengths(lengths)
    else:
        found = words(mk.prefix_code_from_lengths(lengths))
        assert list(map(len, found)) == lengths
        assert sum(a.startswith(b) for a in found for b in found) == len(found)


@given(some_weights)
def test_shannon_lengths(weights):
    found = words(mk.shannon_code(weights))
    assert mk.is_prefix_free(found)
    for weight, word in zip(weights, found, strict=True):
        assert 1 <= Fraction(weight, sum(weights)) * 2 ** len(word) < 2


def test_shannon_reads_decimals_as_meant():
    assert list(map(len, words(mk.shannon_code([0.25, 0.1, 0.1, 0.55])))) == [2, 4, 4, 1]


def test_equal_tables_give_one_code():
    table = {"b": 1, "a": 1, "c": 5}
    assert mk.huffman(table) == mk.huffman(dict(sorted(table.items())))
    assert mk.huffman(table) == mk.huffman(pd.Series(table))
    assert mk.huffman({1: 2, 0: 3}) == mk.huffman(np.array([3, 2]))


@pytest.mark.parametrize("weights", [2.0 ** np.arange(80), 1 / np.arange(70_000, 0, -1) ** 2])
def test_long_codewords_and_large_alphabets_in_bulk(weights):
    code = mk.huffman(weights)
    x = np.random.default_rng(0).integers(0, len(weights), 400)
    x[::3] = len(weights) - 1
    bulk, table = mk.repeat(code, 400), code.codewords
    assert bulk.encode(x).to01() == "".join(table[symbol].to01() for symbol in x)
    assert np.array_equal(bulk.decode(bulk.encode(x)), x)


def test_text_in_bulk():
    text = "abracadabra" * 30
    code = mk.repeat(mk.huffman({c: text.count(c) for c in text}), len(text))
    assert "".join(code.decode(code.encode(text))) == text
    with pytest.raises(ValueError, match="item 329: 'z'"):
        code.encode(text[:-1] + "z")


def test_a_length_limit_must_leave_room():
    with pytest.raises(ValueError, match="max_length=2 is too short for 5"):
        mk.huffman([1] * 5, max_length=2)


@given(st.floats(0, 1e9) | st.fractions(0, 2000, max_denominator=10**6 + 9).map(float))
def test_a_float_is_read_as_its_simplest_fraction(x):
    readings = Fraction(x).limit_denominator(10**6), Fraction(repr(x)), Fraction(x)
    assert simplest(x) == min((f for f in readings if float(f) == x), key=lambda f: f.denominator)
