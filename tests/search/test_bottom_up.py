"""Grammars are searched by their outputs, but only where that is sound."""

import math
import operator
from itertools import product

import numpy as np
import pytest

from mdlkit import Expression, find_shortest, grammar, languages, one_of

X = np.array(list(product([False, True], repeat=3)))
FORMULAS = languages.boolean_formula("abc")


def shortest_by_relaxation():
    """The bits of each truth table, as a byte, by Bellman and Ford's method."""
    tables, node = np.arange(256), math.log2(6)
    bits = np.full(256, math.inf)
    bits[np.packbits(X.T, axis=1).ravel()] = node
    for _ in range(8):
        np.minimum.at(bits, 255 - tables, bits + node)
        for join in (np.bitwise_and, np.bitwise_or):
            np.minimum.at(bits, join.outer(tables, tables), bits[:, None] + bits + node)
    return bits


@pytest.mark.parametrize(
    "table", [0b11110000, 0b11000011, 0b11100100, 0b11101000, 0b11100001, 0b10010110]
)
def test_shepards_types_are_proven(table):
    y = np.unpackbits(np.uint8([table]))
    result = find_shortest(
        FORMULAS, lambda h: 0 if (h(X) == y).all() else math.inf, time_limit=None
    )
    assert result.optimal
    assert result.bits == pytest.approx(shortest_by_relaxation()[table])
    assert (result.hypothesis(X) == y).all()


SUMS = grammar(
    """S -> T '+' T [0.5] | T '*' T [0.3] | T [0.2]
       T -> 'x' [0.5] | N [0.3] | N '*' N [0.2]""",
    {"+": operator.add, "*": operator.mul},
    codes={"N": one_of([1, 2, 3], [3, 2, 1])},
)


def misses(h):
    return sum(abs(h(x=x) - y) for x, y in [(1, 4), (2, 7), (3, 9)])


def test_merged_weights_equal_brute_force():
    masses = {}
    for h in SUMS.enumerate():
        key = tuple(h(x=x) for x in (1, 2, 3))
        masses[key] = masses.get(key, 0) + 2 ** -(SUMS.codelength(h) + misses(h))
    result = find_shortest(SUMS, misses, top=100, time_limit=None)
    found = {tuple(t.hypothesis(x=x) for x in (1, 2, 3)): t.weight for t in result.top}
    total = sum(masses.values())
    assert found == pytest.approx({key: mass / total for key, mass in masses.items()})
    assert result.mixture_bits == pytest.approx(-math.log2(total))
    assert result.mixture_lower_bound == pytest.approx(result.mixture_bits)


def test_the_mixture_of_an_endless_grammar():
    code = grammar("S -> 'not' S | 'p'", {"not": operator.not_})
    result = find_shortest(code, lambda h: 0 if h(p=True) else 1, time_limit=None)
    # Even numbers of negations have the mass 2/3, and odd ones 1/3.
    assert result.mixture_bits == pytest.approx(-math.log2(2 / 3 + 1 / 6))
    assert [each.weight for each in result.top] == pytest.approx([0.8, 0.2])


def with_one_buffer(h):
    row = {}
    return sum(abs(row.update(x=x) or h(row) - y) for x, y in [(1, 4), (2, 7), (3, 9)])


@pytest.mark.parametrize(
    "data_bits",
    [
        lambda h: misses(h) + 9 * ("+" not in str(h)),
        lambda h: misses(h) + 9 * (len(h.children) == 2),
        lambda h: misses(h) + (h == SUMS.parse("x * 3")) * 9 + (not isinstance(h, Expression)),
        lambda h: abs(h(x=1) - 4) if h(x=1) != 4 else abs(h(x=5) - 15),
        lambda h: 1 / h(x=0),
        with_one_buffer,
    ],
)
def test_a_cost_that_sees_more_than_outputs_gets_the_true_optimum(data_bits):
    def total(h):
        try:
            return SUMS.codelength(h) + data_bits(h)
        except ZeroDivisionError:
            return math.inf

    result = find_shortest(SUMS, data_bits, time_limit=None)
    assert result.optimal
    assert result.bits == pytest.approx(min(map(total, SUMS.enumerate())))
    assert type(result.hypothesis) is Expression
