"""The tree codes against formulas written from the dissertation, over every small tree."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from mdlkit import DecodeError, elias_omega
from mdlkit.languages import (
    Split,
    Threshold,
    additive_tree,
    decision_tree,
    find_leaf,
    threshold_tree,
)
from mdlkit.languages.trees import additive_tree_bits, decision_tree_bits, preorder

SETTINGS = [({}, 2), ({"a": 2}, 1), ({"a": 2, "b": 2}, 2), ({"a": 3, "b": 1}, 3), ({0: 2, 1: 3}, 2)]
each_setting = pytest.mark.parametrize(("arities", "k"), SETTINGS)


def all_trees(arities, k):
    trees = list(range(k))
    for name, arity in arities.items():
        below = all_trees({a: n for a, n in arities.items() if a != name}, k)
        trees += [Split(name, children) for children in product(below, repeat=arity)]
    return trees


def census(tree, depth=0):
    """The depth of each split, and the number of leaves."""
    if not isinstance(tree, Split):
        return [], 1
    below = [census(child, depth + 1) for child in tree.children]
    return [depth, *(d for depths, _ in below for d in depths)], sum(n for _, n in below)


def omega(j):
    return 1 if j == 1 else j.bit_length() + omega(j.bit_length() - 1)


def saxena_odds(tree, r, k):
    """Two to the power of the length in 4.1.2."""
    depths, leaves = census(tree)
    nodes = len(depths) + leaves
    shape = 2 ** (omega(nodes) + omega(len(depths) + 1)) * math.comb(nodes, len(depths))
    return shape * math.prod(r - depth for depth in depths) * k**leaves


@each_setting
def test_the_dissertations_code(arities, k):
    code, r = decision_tree(arities, k), len(arities)
    for tree in all_trees(arities, k):
        bits = math.log2(saxena_odds(tree, r, k))
        assert code.codelength(tree) == pytest.approx(bits)
        assert decision_tree_bits(*census(tree), r, k) == pytest.approx(bits)
        assert code.decode(code.encode(tree)) == tree


@each_setting
def test_the_additive_code(arities, k):
    code, r = additive_tree(arities, k), len(arities)
    for tree in all_trees(arities, k):
        depths, leaves = census(tree)
        flags = len(depths) + leaves if r else 0
        bits = flags + math.log2(r ** len(depths) * k**leaves)
        assert code.codelength(tree) == pytest.approx(bits)
        assert additive_tree_bits(len(depths), leaves, r, k) == pytest.approx(bits)
        assert code.decode(code.encode(tree)) == tree


@each_setting
def test_the_dissertations_code_spells_each_tree_once_and_nothing_else(arities, k):
    odds = {tree: saxena_odds(tree, len(arities), k) for tree in all_trees(arities, k)}
    short = [n for n in odds.values() if n <= 2**15]
    report = decision_tree(arities, k).kraft(15)
    assert (report.count, report.wasted) == (len(short), 0)
    assert (report.used, report.total) == (sum(Fraction(1, n) for n in short), 1)


def test_the_formats_are_pinned():
    # A leaf of class 1: one node, no split, the class.
    assert decision_tree([2, 2]).encode(1).to01() == "0" + "0" + "1"
    stump = Split(1, (1, 0))
    # Three nodes, one split; then the first of three shapes and 1, 1, 0 leave [6/24, 7/24).
    assert decision_tree([2, 2]).encode(stump).to01() == "110" + "100" + "01000"
    assert additive_tree([2, 2]).encode(stump).to01() == "1" + "1" + "01" + "00"


def test_only_the_additive_code_may_test_an_attribute_twice():
    twice = Split(0, (0, Split(0, (0, 1))))
    assert additive_tree([2, 2]).codelength(twice) == 10
    with pytest.raises(ValueError, match=r"root\.children\[1\]\.attribute: 0 is not one of"):
        decision_tree([2, 2]).codelength(twice)


@pytest.mark.parametrize("language", [decision_tree, additive_tree])
@pytest.mark.parametrize("tree", [2, Split(0, (0,)), Split(0, (0, 1, 1)), Split(5, (0, 1))])
def test_values_that_are_no_trees(language, tree):
    with pytest.raises(ValueError, match=r"^at |^value"):
        language([2, 3]).codelength(tree)


@pytest.mark.parametrize("arities", [3, "ab", [2, 0], {"a": 1.5}])
def test_bad_arities(arities):
    with pytest.raises((TypeError, ValueError), match="arit"):
        decision_tree(arities).codelength(0)


def test_a_few_bits_that_claim_an_enormous_tree():
    with pytest.raises(DecodeError):
        decision_tree([2] * 99).decode(
            elias_omega().encode(2**61 + 1) + elias_omega().encode(2**60 + 1)
        )


def test_find_leaf():
    tree = Split("a", (0, Split("b", (1, 2, 0))))
    assert [find_leaf(tree, {"a": a, "b": 1}) for a in (0, 1)] == [0, 2]


def test_threshold_tree_takes_attributes_by_position():
    tests, tree = [range(8), [0.5, 1.5], 3], Threshold(1, 1.5, 0, Split(2, (0, 1, 0)))
    assert threshold_tree(tests).encode(tree) == threshold_tree(dict(enumerate(tests))).encode(tree)


def test_splits_and_thresholds_nest_either_way():
    inner = Threshold("x", 1.5, Split("c", (3, 4)), 5, missing_low=True)
    tree = Split("c", (inner, Threshold("x", 0, 6, 7)))
    rows = [{"c": c, "x": x} for c in (0, 1.0) for x in (0, 1.5, np.float32(2), math.nan)]
    assert [find_leaf(tree, row) for row in rows] == [3, 3, 5, 3, 6, 7, 7, 7]
    assert [tree(row) for row in rows] == [3, 3, 5, 3, 6, 7, 7, 7]
    assert [node for node in preorder(tree) if not callable(node)] == [3, 4, 5, 6, 7]
