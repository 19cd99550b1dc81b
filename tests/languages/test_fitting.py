import math
import pickle

import pytest

from mdlkit import Grammar, fit_language, flag, grammar, language, languages, list_of, one_of, real
from mdlkit.testing import check_code


@language
def pair(p):
    first = yield one_of("abc", [p, 1, 1]), 0
    return first, (yield one_of([x for x in "abc" if x != first]), 1)


def test_equal_options_get_the_add_half_rule_at_each_place():
    fitted = fit_language(pair(1), [("a", "b")] * 3 + [("a", "c")])
    assert 2 ** -fitted.codelength(("a", "b")) == pytest.approx(4.5 / 5.5 * 3.5 / 5)
    assert fitted.kraft().used == 1
    assert fit_language(pair(5), []).codelength(("b", "a")) == pair(5).codelength(("b", "a"))


def test_the_items_of_a_list_share_what_is_learned():
    fitted = fit_language(list_of(flag()), [[True] * 9] * 3)
    difference = fitted.codelength([True] * 19 + [False]) - fitted.codelength([True] * 20)
    assert difference == pytest.approx(math.log2(27.5 / 0.5))
    assert fitted.codelength([True] * 9) < 3


def test_a_grammar_learns_the_probabilities_that_made_its_corpus():
    source = grammar("S -> S '+' S [0.3] | V [0.7]\nV -> 'x' [0.9] | 'y' [0.1]")
    corpus = [source.sample(seed) for seed in range(600)]
    fitted = fit_language(grammar("S -> S '+' S | V\nV -> 'x' | 'y'"), corpus)
    assert isinstance(fitted, Grammar)
    for head, options in source.rules.items():
        assert fitted.rules[head] == pytest.approx(options, abs=0.03)


@pytest.mark.parametrize(
    "code",
    [
        languages.rule_list([2, 3, 2]),
        languages.dnf([2, 2]),
        languages.threshold_tree({"x": real(0.5)}),
        languages.arithmetic(2),
    ],
)
def test_a_fitted_language_obeys_the_laws_and_suits_its_corpus(code):
    corpus = [code.sample(seed, limit=200) for seed in range(4)] * 5
    fitted = fit_language(code, corpus)
    check_code(fitted, max_examples=8)
    assert sum(map(fitted.codelength, corpus)) < sum(map(code.codelength, corpus))
    stored = fitted.dumps(corpus[1])
    assert pickle.loads(pickle.dumps(fitted)).encode(fitted.loads(stored)) == fitted.encode(
        corpus[1]
    )


def test_the_bits_are_pinned():
    fitted = fit_language(list_of(pair(2)), [[("a", "b"), ("c", "b")], [("a", "c")]])
    assert fitted.encode([("b", "a"), ("a", "b"), ("c", "a")]).to01() == "100001001110110111"


def test_an_outsider_is_named():
    with pytest.raises(ValueError, match=r"item 1 of the corpus.*'z'"):
        fit_language(pair(1), [("a", "b"), ("z", "a")])
