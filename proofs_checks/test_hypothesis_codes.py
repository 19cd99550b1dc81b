"""Kraft sums of the codes for trees (Saxena, 4.1.2) and for lookup tables (5.1)."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
import sympy

from mdlkit import deterministic_entropy, elias_omega
from mdlkit.languages import (
    LookupTable,
    Perceptron,
    Split,
    additive_tree,
    decision_tree,
    lookup_table,
    perceptron_tree,
)


def all_trees(arities, classes):
    """Every tree that tests no attribute twice on a path."""
    trees = list(range(classes))
    for attribute, arity in arities.items():
        below = all_trees({a: n for a, n in arities.items() if a != attribute}, classes)
        trees += [Split(attribute, children) for children in product(below, repeat=arity)]
    return trees


def nodes(tree, depth=0):
    """Each node's depth, and whether it is a split."""
    children = tree.children if isinstance(tree, Split) else ()
    return [(depth, bool(children)), *(n for child in children for n in nodes(child, depth + 1))]


def omega(n):
    return len(elias_omega().encode(n))


def saxena_mass(tree, attributes, classes, leaves_too=False):
    """``2**-length`` by the formulas of 4.1.2; `leaves_too` counts all nodes in d_i, as printed."""
    listed = nodes(tree)
    n, splits = len(listed), sum(is_split for _, is_split in listed)
    names = [max(attributes - depth, 1) for depth, is_split in listed if is_split or leaves_too]
    shape = 2 ** (omega(n) + omega(splits + 1)) * math.comb(n, splits)
    return Fraction(1, shape * math.prod(names) * classes ** (n - splits))


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("arities", "classes"), [({"a": 2, "b": 2}, 2), ({"a": 2, "b": 2}, 3), ({"a": 3, "b": 2}, 2)]
)
def test_the_kraft_sum_of_saxenas_tree_code(arities, classes):
    """`decision_tree` has the lengths of 4.1.2, one word for each tree, and a Kraft sum below 1.

    Every tree over the given attributes and classes.
    """
    code, trees = decision_tree(arities, classes), all_trees(arities, classes)
    masses = [saxena_mass(tree, len(arities), classes) for tree in trees]
    for tree, mass in zip(trees, masses, strict=True):
        assert code.codelength(tree) == pytest.approx(-math.log2(mass))
        assert code.decode(code.encode(tree)) == tree
    assert sum(masses) < 1

    report = code.kraft(max_bits=16.5)
    short = [mass for mass in masses if mass > 2**-16.5]
    assert (report.used, report.count, report.wasted) == (sum(short), len(short), 0)
    assert report.total == 1


@pytest.mark.exhaustive
def test_only_splits_name_an_attribute():
    """In 4.1.2, d_i must count splits: counting all nodes charges bits that no message holds.

    Every tree over two binary attributes.
    """
    arities = {"a": 2, "b": 2}
    overcharges = {
        round(-math.log2(saxena_mass(tree, 2, 2, True)) - decision_tree(arities).codelength(tree))
        for tree in all_trees(arities, 2)
    }
    assert overcharges == {0, 1}


@pytest.mark.symbolic
def test_the_kraft_sum_of_the_additive_tree_code():
    """With a flag per node, the sum is 1 for binary attributes and 0.618... for ternary ones.

    The mass S of finite trees is the least root from 0 of S = 1/2 + S^arity / 2. The coefficients
    of the same equation give the mass by number of splits, which the next check compares.
    """
    s = sympy.Symbol("S", nonnegative=True)
    least = {arity: min(sympy.solve((1 + s**arity) / 2 - s, s)) for arity in (2, 3)}
    assert least == {2: 1, 3: (sympy.sqrt(5) - 1) / 2}


@pytest.mark.exhaustive
@pytest.mark.parametrize(("arity", "most"), [(2, 4), (3, 2)])
def test_additive_trees_follow_that_equation(arity, most):
    """The trees of `additive_tree` with m splits have the mass of z^m in S = 1/2 + z S^arity / 2.

    Every tree over one attribute with up to `most` splits.
    """
    z = sympy.Symbol("z")
    series = sympy.Poly(0, z, domain="QQ")
    for _ in range(most + 1):
        series = (1 + series**arity * z) * sympy.Rational(1, 2)

    code, mass = additive_tree([arity]), Counter()
    for tree in code.enumerate(max_bits=2 + (2 * arity - 1) * most):
        mass[sum(is_split for _, is_split in nodes(tree))] += 2 ** -code.codelength(tree)
    assert mass == pytest.approx({m: float(series.nth(m)) for m in range(most + 1)})


@pytest.mark.exhaustive
def test_the_sign_of_a_zero_weight_is_wasted():
    """`perceptron_tree` prices a weight at 1 + omega(|w| + 1), so -0 is a second spelling of 0.

    Every tree of up to 14 bits over one binary attribute: a leaf, a unit or a split.
    """
    code, root = perceptron_tree([2]), omega(1) + omega(1) + math.log2(3)
    used = wasted = 0
    for tree in code.enumerate(max_bits=14):
        mass, spellings = 2 ** -code.codelength(tree), 1
        if isinstance(tree, Perceptron):
            weights = [tree.bias, *tree.weights[0]]
            bits = root + sum(1 + omega(abs(w) + 1) for w in weights)
            assert code.codelength(tree) == pytest.approx(bits)
            spellings = 2 ** weights.count(0)
        elif isinstance(tree, Split):
            spellings = 2 ** sum(isinstance(c, Perceptron) and not c.bias for c in tree.children)
        used, wasted = used + mass, wasted + (spellings - 1) * mass
    report = code.kraft(max_bits=14)
    assert (float(report.used), float(report.wasted)) == pytest.approx((used, wasted))
    assert report.wasted > 0
    assert report.total == 1


@pytest.mark.exhaustive
def test_deterministic_entropy_counts_inputs_and_not_bits():
    """H(f) bits cannot name f (Chapter 5). H(f) inputs can, after a default and a count.

    All 256 Boolean functions of 3 variables.
    """
    X, code = list(product((0, 1), repeat=3)), lookup_table(8)
    as_bits = as_inputs = 0
    for y in product((0, 1), repeat=8):
        entropy, default = deterministic_entropy(X, y), int(sum(y) > 4)
        table = LookupTable([(i, c) for i, c in enumerate(y) if c != default], default)
        assert code.codelength(table) == pytest.approx(1 + omega(entropy + 1) + 3 * entropy)
        as_bits, as_inputs = as_bits + 2**-entropy, as_inputs + 2 ** -code.codelength(table)
    assert as_inputs < 1 < as_bits
