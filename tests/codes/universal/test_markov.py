"""Codes with contexts, against their definitions in exact arithmetic."""

import math
from collections import Counter, defaultdict
from fractions import Fraction

import numba  # noqa: F401  (short messages use kernels once it is loaded)
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdlkit as mk


def estimate(x, k, prior):
    seen, p = Counter(), Fraction(1)
    for t, symbol in enumerate(x):
        p *= (seen[symbol] + prior) / (t + k * prior)
        seen[symbol] += 1
    return p


def grouped(pairs):
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return groups.values()


def with_contexts(x, depth):
    past = [0] * depth + x
    return [(tuple(past[t : t + depth][::-1]), symbol) for t, symbol in enumerate(x)]


def weighted(seen):
    own = estimate([digit for _, digit in seen], 2, Fraction(1, 3))
    if not seen[0][0]:
        return own
    longer = grouped((context[0], (context[1:], digit)) for context, digit in seen)
    return (own + math.prod(map(weighted, longer))) / 2


def bits(p):
    return math.log2(p.denominator) - math.log2(p.numerator)


sequences = st.lists(st.integers(0, 2), max_size=50)


@given(sequences, st.sampled_from([3, 4, 11]), st.integers(0, 3))
def test_markov_length(x, k, order):
    p = math.prod(estimate(after, k, Fraction(1, 2)) for after in grouped(with_contexts(x, order)))
    assert mk.markov(len(x), k, order).codelength(x) == pytest.approx(bits(Fraction(p)), abs=1e-9)


@given(sequences, st.integers(0, 3))
def test_ctw_length_for_three_symbols(x, depth):
    first = [(context, symbol == 2) for context, symbol in with_contexts(x, depth)]
    second = [(context, symbol) for context, symbol in with_contexts(x, depth) if symbol < 2]
    p = math.prod((weighted(seen) for seen in (first, second) if seen), start=Fraction(1))
    assert mk.ctw(len(x), depth, 3).codelength(x) == pytest.approx(bits(p), abs=1e-9)


def test_the_order_of_a_chain():
    rng, x = np.random.default_rng(0), [0, 0]
    P = rng.dirichlet([0.5] * 4, (4, 4))
    for u in rng.random(2000):
        x.append(int(P[x[-2], x[-1]].cumsum().searchsorted(u)))
    lengths = [mk.markov(len(x), 4, order).codelength(x) for order in range(6)]
    assert np.argmin(lengths) == 2
    assert mk.ctw(len(x), 9, 4).codelength(x) < min(lengths) + 80


def test_bytes():
    text = b" ".join(b"%d squared is %d" % (i, i * i) for i in range(400))
    code = mk.ctw(len(text), 5, 256)
    message = code.encode(text)
    assert bytes(code.decode(message)) == text
    assert 0 <= len(message) - code.codelength(text) < 2.01


@pytest.mark.parametrize(
    "code", [mk.kt(1023, 2), mk.kt(700, 900), mk.kt(40, 1), mk.ctw(500, 5), mk.ctw(32, 0)]
)
def test_short_messages_are_those_of_the_plain_coder(code):
    rng = np.random.default_rng(0)
    for share in (0, 0.03, 0.5, 1):
        x = (rng.random(code.n) < share) * rng.integers(code.k // 2, code.k, code.n)
        message = code.encode(x, limit=10**6)
        assert code.encode(x) == message
        found = np.zeros(code.n, int)
        assert code._run_short(found, message) == message
        assert np.array_equal(found, x)


def test_limits():
    with pytest.raises(mk.LimitError, match="nodes"):
        mk.ctw(10**7, 100, 256).decode("1")
    with pytest.raises(ValueError, match="order must be at most"):
        mk.markov(5, 2, 2000)
    with pytest.raises(ValueError, match="item 1: 3 is not in range"):
        mk.markov(2, 3, 1).encode([0, 3])
