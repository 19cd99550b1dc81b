import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit import elias_omega
from mdlkit.languages import Perceptron, Split, decision_tree, perceptron_tree
from mdlkit.languages.perceptrons import weights_bits
from mdlkit.testing import check_code

ARITIES = {"a": 2, "b": 3, "c": 1}
UNIT = Perceptron(-1, {"a": (2,), "b": (0, 7, -3), "c": ()})
TREES = [0, UNIT, Split("b", (1, Perceptron(10**30, {"a": (-1,), "c": ()}), 0))]


def test_laws():
    check_code(perceptron_tree(ARITIES), TREES)
    check_code(perceptron_tree(ARITIES, additive=True), TREES)
    check_code(perceptron_tree([2, 2], 3))
    check_code(perceptron_tree([2], 1))


def test_length_by_the_formula_of_the_dissertation():
    shape, kind = 1 + 1, math.log2(3)
    magnitudes = 3 + 3 + 1 + 7 + 6  # omega of 2, 3, 1, 8 and 4
    assert perceptron_tree(ARITIES).codelength(UNIT) == pytest.approx(shape + kind + 5 + magnitudes)


def test_class_leaves_pay_for_one_more_kind():
    tree = Split("b", (0, 1, Split("a", (1, 0))))
    expected = decision_tree(ARITIES, 3).codelength(tree)
    assert perceptron_tree(ARITIES, 2).codelength(tree) == pytest.approx(expected)


def test_a_unit_names_two_of_many_classes():
    code, unit = perceptron_tree([], 5), Perceptron(0, {}, (1, 4))
    assert code.codelength(unit) == pytest.approx(2 + math.log2(6) + math.log2(10) + 2)
    assert code.decode(code.encode(unit)) == unit


def test_prediction_is_the_sign_over_inputs_of_plus_or_minus_one():
    for a, b in itertools.product(range(2), range(3)):
        inputs = 2 * np.array([True, a == 1, b == 0, b == 1, b == 2]) - 1
        assert UNIT.predict({"a": a, "b": b, "c": 0}) == (inputs @ [-1, 2, 0, 7, -3] > 0)
    assert Perceptron(0, {}, (3, 4)).predict({}) == 3


@pytest.mark.parametrize(
    "tree",
    [
        Perceptron(0, {"a": (1, 1), "b": (0, 0, 0), "c": ()}),
        Perceptron(0, {"a": (1,)}),
        Perceptron(0.5, UNIT.weights),
        Perceptron(0, UNIT.weights, (0, 2)),
        Perceptron(0, UNIT.weights, (1, 0)),
        Split("a", (0, UNIT)),
    ],
)
def test_units_that_do_not_fit_their_place_are_refused(tree):
    with pytest.raises(ValueError):
        perceptron_tree(ARITIES).codelength(tree)


@given(st.lists(st.integers(-(2**40), 2**40)), st.integers(0, 5))
def test_closed_form_of_the_weights(weights, zeros):
    expected = sum(1 + elias_omega().codelength(abs(w) + 1) for w in weights) + 2 * zeros
    assert weights_bits(np.array(weights, int), len(weights) + zeros) == expected


def test_bit_format_is_pinned():
    assert perceptron_tree(ARITIES).encode(UNIT).to01() == "001110110010110100000100010110"
