import math
import pickle
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_array
from sklearn.utils.estimator_checks import check_estimator

from mdlkit import (
    ShortestHypothesis,
    acr,
    elias_omega,
    error_list,
    language,
    languages,
    model_codelength,
    one_of,
    two_part_code,
    two_part_codelength,
)


@language
def interval():
    low = yield one_of(range(12)), 0
    return low, (yield one_of(range(low, 12)), 1)


def inside(ends, X):
    x = np.asarray(X)[:, 0]
    return (ends[0] <= x) & (x <= ends[1])


def divides(m, X):
    return X[:, 0] % m == 0


X = np.arange(120)[:, None] % 12
Y = inside((3, 7), X)
LEARNER = ShortestHypothesis(interval(), inside)


def fitted(X, y, **settings):
    return clone(LEARNER).set_params(**settings).fit(X, y)


@pytest.mark.parametrize("noise", [0, 0.02, 0.1, 0.3])
def test_against_brute_force(noise):
    y = Y ^ (np.random.default_rng(0).random(120) < noise)
    totals = {
        h: math.log2(12 * (12 - h[0])) + error_list(120).codelength((inside(h, X) != y).astype(int))
        for h in combinations_with_replacement(range(12), 2)
    }
    model = fitted(X, y)
    assert model.hypothesis_ == min(totals, key=totals.get)
    assert model.bits_ == model.lower_bound_ == pytest.approx(min(totals.values()))
    assert model.optimal_
    assert model.errors_ == (model.predict(X) != y).sum()
    assert two_part_codelength(X, y, LEARNER).bits == pytest.approx(model.bits_)
    assert model_codelength(model, X) == model.model_bits_


def test_a_certificate_in_an_infinite_language():
    rows, tried = np.arange(300)[:, None], []
    learner = ShortestHypothesis(elias_omega(), lambda m, X: tried.append(m) or divides(m, X))
    model = learner.fit(rows, divides(13, rows))
    assert (model.hypothesis_, model.bits_, model.optimal_) == (13, 7 + 1, True)
    assert max(tried) < 16
    assert "No hypothesis of the language does better" in str(model)


@pytest.mark.parametrize("settings", [{"max_bits": 6}, {"limit": 60}])
def test_no_certificate_when_the_search_ends_too_soon(settings):
    rows = np.arange(300)[:, None]
    model = ShortestHypothesis(elias_omega(), divides, **settings).fit(rows, divides(37, rows))
    assert not model.optimal_
    assert model.searched_bits_ <= 12
    assert model.lower_bound_ <= 12 + 1 < model.bits_
    assert "upper bound" in str(model)


def test_a_hypothesis_that_is_always_wrong_does_not_win():
    y = ~Y
    assert error_list(120).codelength([1] * 120) < 20  # what (3, 7) would pay
    assert fitted(X, y).score(X, y) > 0.7


@pytest.mark.parametrize("names", [(0, 1), (1, 2), (-1, 1), ("no", "yes"), (False, True)])
def test_booleans_stand_for_the_two_classes(names):
    y = np.array(names)[Y.astype(int)]
    model = fitted(X.tolist(), y)
    assert model.hypothesis_ == (3, 7)
    np.testing.assert_array_equal(model.predict(X), y)


def test_labels_and_indexes_of_three_classes():
    names, x = np.array(["a", "b", "c"]), X[:, 0]
    y = names[np.digitize(x, (4, 9))]
    for predict in (lambda h, X: np.digitize(X[:, 0], h), lambda h, X: names[np.digitize(x, h)]):
        model = fitted(X, y, predict=predict)
        assert (model.hypothesis_, model.score(X, y)) == ((4, 9), 1)


def test_a_single_class():
    assert set(fitted(X[:3], ["only"] * 3).predict(X)) == {"only"}
    assert fitted(X[:3], [1, 1, 1]).errors_ == 0


def test_a_language_built_from_a_frame():
    frame = pd.DataFrame({"word": ["u", "v"] * 60, "inside": Y, "odd": X[:, 0] % 2 == 1})
    learner = ShortestHypothesis(lambda X: one_of(X.columns[1:]), lambda name, X: X[name])
    assert learner.fit(frame, Y).hypothesis_ == "inside"
    with pytest.raises(ValueError, match="feature names"):
        learner.predict(frame[["odd", "inside", "word"]])


def test_the_users_rows_are_not_changed():
    rows = X.copy()
    fitted(rows, Y, predict=lambda h, X: X.fill(0) or inside(h, X)).predict(rows)
    np.testing.assert_array_equal(rows, X)


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series])
def test_rows_that_are_strings(wrap):
    words = ["cab", "bad", "ace", "dab", "fed", "bee"] * 9
    learner = ShortestHypothesis(one_of("abcdef"), lambda c, X: [c in word for word in X])
    model = learner.fit(wrap(words), ["b" in word for word in words])
    assert (model.hypothesis_, model.predict(["ebb", "ode"]).tolist()) == ("b", [True, False])


def test_rows_that_are_objects():
    scenes = [{1, 2}, [2, 3, 4], (1,), {3: 0}] * 9
    learner = ShortestHypothesis(one_of(range(5)), lambda n, X: [n in scene for scene in X])
    assert learner.fit(scenes, [0, 1, 0, 1] * 9).hypothesis_ == 3


def test_its_candidates_come_shortest_first():
    found = list(LEARNER.candidates(X, np.array([False, True])))
    assert [bits for _, bits, _ in found] == sorted(bits for _, bits, _ in found)
    assert [h for h, _, labels in found if (labels == Y).all()] == [(3, 7)]


def test_regression():
    rows = np.random.default_rng(0).uniform(1, 5, (50, 2))
    y = 2.5 * rows.prod(axis=1) + np.random.default_rng(1).normal(0, 0.1, 50)
    learner = ShortestHypothesis(languages.arithmetic(2, "+*"), precision=0.01, limit=4000)
    model = clone(learner).fit(rows, y)
    assert is_regressor(model)
    assert model.predict([[2, 10]]) == pytest.approx([50])
    assert model.score(rows, y) > 0.999
    assert two_part_codelength(rows, y, learner, precision=0.01).model_bits == model.model_bits_
    with pytest.raises(ValueError, match="precision"):
        learner.set_params(precision=None).fit(rows, y)


def test_it_says_when_nothing_is_gained():
    model = fitted(X, np.random.default_rng(0).integers(0, 2, 120))
    assert model.bits_ > model.baseline_bits_
    assert "no shorter than" in str(model)
    assert "no shorter than" not in str(fitted(X, Y))


def test_the_scikit_learn_protocol():
    pipeline = make_pipeline(FunctionTransformer(), LEARNER)
    grid = {"shortesthypothesis__max_bits": [5, 10], "shortesthypothesis__predict": [inside]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, Y)
    assert (search.best_params_["shortesthypothesis__max_bits"], search.best_score_) == (10, 1)
    assert pickle.loads(pickle.dumps(search)).score(X, Y) == 1
    assert "code=interval()" in repr(LEARNER)
    with pytest.raises(NotFittedError):
        LEARNER.predict(X)


def columns(X):
    return one_of(range(X.shape[1]))


def above_one(column, X):
    return (
        check_array(X.toarray() if sparse.issparse(X) else X, ensure_all_finite=False)[:, column]
        > 1
    )


def test_scikit_learns_checks():
    check_estimator(
        ShortestHypothesis(columns, above_one),
        expected_failed_checks={"check_classifiers_classes": "this language has two classes"},
        on_skip=None,
    )


def test_its_two_part_code_is_a_message():
    code = two_part_code(X, [False, True], LEARNER)
    np.testing.assert_array_equal(code.decode(code.encode(Y)), Y)


def test_acr_takes_it():
    scrambled = np.array([5, 0, 9, 2, 11, 7, 4, 8, 1, 10, 3, 6])[X]
    assert acr({"scrambled": scrambled, "plain": X}, Y, LEARNER, rng=0).best == "plain"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"code": 3}, "code must be a code"),
        ({"code": lambda X: 3}, "what code returns must be a code"),
        ({"predict": None}, "predict must be a function"),
        ({"predict": lambda h, row: row[0] > h[0]}, "a value for each of the 120 rows"),
        ({"predict": lambda h, X: inside(h, X).astype(int)}, r"the labels of y, \[1, 2\]"),
        ({"max_bits": 2}, "no hypothesis of under 3.6 bits"),
        ({"max_bits": -1}, "max_bits"),
    ],
)
def test_mistakes(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fitted(X, Y + 1, **settings)
