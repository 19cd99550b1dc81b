"""Every built-in language obeys the laws. Those with no tests of their own are priced by hand."""

import math
import pickle

import pytest

from mdlkit import languages, one_of, real
from mdlkit.languages import LinearUnit, Rule, RuleList, Split, Threshold
from mdlkit.testing import check_code

ARITIES = {"a": 2, "b": 3, "c": 2}
THRESHOLDS = languages.threshold_tree({"x": real(0.5), "y": [1, 2], "c": 3}, 3, missing=True)
RULES, UNIT = languages.rule_list(ARITIES, 3), languages.linear_unit(2)
CODES = {
    "decision_tree": languages.decision_tree(ARITIES, 3),
    "additive_tree": languages.additive_tree(ARITIES),
    "perceptron_tree": languages.perceptron_tree(ARITIES),
    "threshold_tree": THRESHOLDS,
    "dnf": languages.dnf({"a": 2, "age": one_of(range(5))}),
    "rule_list": RULES,
    "sphere_cover": languages.sphere_cover(6),
    "linear_unit": UNIT,
    "lookup_table": languages.lookup_table(6, 3),
    "boolean_formula": languages.boolean_formula(3),
    "arithmetic": languages.arithmetic(["x", "t"]),
}


def test_no_language_is_left_out():
    factories = {name for name in languages.__all__ if name.islower()}
    assert factories - {"find_leaf", "preorder"} == set(CODES)


@pytest.mark.parametrize("name", CODES)
def test_laws(name):
    code = CODES[name]
    check_code(code, max_examples=20)
    x = code.sample(1, limit=300)
    assert pickle.loads(pickle.dumps(code)).encode(x) == code.encode(x)
    assert code.explain(x).bits == pytest.approx(code.codelength(x))


def test_a_threshold_tree():
    tree = Threshold("y", 2, Split("c", (0, 1, 2)), 1, missing_low=True)
    # Six flags; two attributes and four classes, each one of three; a threshold; the missing side.
    assert THRESHOLDS.codelength(tree) == pytest.approx(6 + 6 * math.log2(3) + 1 + 1)
    assert [tree({"y": y, "c": 2}) for y in (2, 2.5, math.nan)] == [2, 1, 2]
    rounded = THRESHOLDS.decode(THRESHOLDS.encode(Threshold("x", 1.4, 0, 1)))
    assert rounded == Threshold("x", 1.5, 0, 1)
    with pytest.raises(ValueError, match=r"low\.threshold: 3 is not one of"):
        THRESHOLDS.codelength(Threshold("y", 1, Threshold("y", 3, 0, 1), 0))
    with pytest.raises(ValueError, match="missing_low is True"):
        languages.threshold_tree({"y": [1, 2]}).codelength(Threshold("y", 1, 0, 1, True))


def test_a_rule_list():
    rules = RuleList((Rule({"c": 1, "b": 2}, 1), Rule({"c": 1}, 2)), default=0)
    first, second = 3 * 3 * (3 * 2) * 3, 3 * 3 * 2 * 3  # how many, which, the values, the class
    assert RULES.codelength(rules) == pytest.approx(3 + math.log2(first * second * 3))
    assert RULES.decode(RULES.encode(rules)) == rules
    assert [rules({"b": b, "c": c}) for b, c in [(2, 1), (0, 1), (2, 0)]] == [1, 2, 0]
    assert RULES.kraft(12).wasted == 0
    with pytest.raises(ValueError, match=r"rules\[0\]\.attributes.*'z' is not an attribute"):
        RULES.codelength(RuleList((Rule({"z": 0}, 1),), 0))


def test_a_linear_unit():
    unit = LinearUnit((2, -1), 0)
    assert UNIT.codelength(unit) == 6 + 3 + 1  # omega of 4, 3 and 1
    assert UNIT.decode(UNIT.encode(unit)) == unit
    assert unit([[1, 1], [1, 2]]).tolist() == [True, False]
    with pytest.raises(ValueError, match=r"weights.*0\.5 is not an integer"):
        UNIT.codelength(LinearUnit((0.5, 1), 0))
    coarse = languages.linear_unit(2, real(0.25))
    assert coarse.decode(coarse.encode(LinearUnit((0.3, -1), 0.7))) == LinearUnit((0.25, -1), 0.75)
