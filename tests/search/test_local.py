"""Edits keep derivations true to their language, and the local search finds long hypotheses."""

from random import Random

import numpy as np
import pytest

from mdlkit import DecodeError, find_shortest, languages, permutation, prediction_cost, real
from mdlkit.codes.core.compare import difference
from mdlkit.languages import Formula, Literal, Rule, RuleList
from mdlkit.search.local.derivation import restore, spell, spelling
from mdlkit.search.local.edits import Editor
from mdlkit.search.local.growth import Grower

ARITIES = {"a": 2, "b": 3, "c": 2, "d": 4}
CODES = {
    "decision_tree": languages.decision_tree(ARITIES, 3),
    "additive_tree": languages.additive_tree(ARITIES),
    "perceptron_tree": languages.perceptron_tree(ARITIES),
    "threshold_tree": languages.threshold_tree({"x": real(0.5), "y": [1, 2], "c": 3}),
    "dnf": languages.dnf(ARITIES),
    "rule_list": languages.rule_list(ARITIES, 3),
    "sphere_cover": languages.sphere_cover(9),
    "linear_unit": languages.linear_unit(3),
    "lookup_table": languages.lookup_table(9, 3),
    "arithmetic": languages.arithmetic(2),
    "permutation": permutation(6),
}
#: Their counts of nodes must agree with their shapes, which one edit seldom manages.
RIGID = ("decision_tree", "perceptron_tree")


@pytest.mark.parametrize("name", CODES)
def test_an_edited_derivation_is_what_the_decoder_makes_of_its_choices(name):
    code, random = CODES[name], Random(0)
    grower = Grower(random)
    draws = [x for seed in range(40) if code.codelength(x := code.sample(seed, limit=200)) < 60]
    root, seen = restore(code, spell(code, max(draws, key=code.codelength))), set()
    editor = Editor(random, grower, [root])
    for turn in range(400):
        grower.room = 300
        try:
            edit = editor.change(root) if turn % 5 else editor.enlarge(root)
            new = edit and grower.put(*edit)
        except DecodeError:
            continue
        if new and new.bits < 80:
            root, again = new, restore(code, spelling(new))
            assert not difference(root.value, again.value)
            assert (root.key, root.size, root.reals) == (again.key, again.size, again.reals)
            assert root.bits == pytest.approx(again.bits)
            seen.add(spelling(root))
    assert len(seen) > (2 if name in RIGID else 20)
    assert restore(code, spell(code, root.value)).bits == pytest.approx(code.codelength(root.value))


ROWS = np.random.default_rng(0).integers(0, 2, (600, 8))
FLIPPED = np.random.default_rng(1).random(600) < 0.03


def meets(conditions):
    return np.all([ROWS[:, a] == v for a, v in conditions], axis=0)


def by_rules(h):
    return np.select(
        [meets(r.conditions) for r in h.rules] + [True], [r.label for r in h.rules] + [h.default]
    )


def by_terms(h):
    return np.any(
        [meets((x.attribute, x.value) for x in t) | np.zeros(600, bool) for t in h.terms], axis=0
    )


FORMULAS = languages.boolean_formula(8)
TERMS = [
    [Literal(0, 1), Literal(1, 0), Literal(2, 1)],
    [Literal(3, 1), Literal(4, 1), Literal(5, 0)],
]
RULES = (Rule({0: 1, 1: 1, 7: 0}, 1), Rule({2: 1, 3: 0}, 1), Rule({4: 1, 5: 1, 6: 0}, 1))
PLANTED = {
    "grammar": (
        FORMULAS,
        FORMULAS.parse("(x0 and (x1 and x2)) or (x3 and (x4 and not x5))"),
        lambda h: h(ROWS),
    ),
    "list with flags": (languages.dnf([2] * 8), Formula(TERMS), by_terms),
    "list with a count": (languages.rule_list([2] * 8), RuleList(RULES, 0), by_rules),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_hypothesis_is_found(name):
    code, planted, predict = PLANTED[name]
    cost = prediction_cost(predict, predict(planted) ^ FLIPPED)
    result = find_shortest(code, cost, steps=28_000, rng=0, time_limit=None, top=1)
    assert result.searched_bits < 30 < code.codelength(planted)
    assert result.bits <= code.codelength(planted) + cost(planted) + 10
