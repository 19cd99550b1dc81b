import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import is_regressor

from mdlkit.learners.named.registry import CLASSIFIERS, REGRESSORS, as_learner

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(1000, size=(200, 2)) / 8
Y = np.round(X[:, 0] + RANDOM.normal(0, 5, 200))
PIPELINES = ["cart", "knn", "linear", "forest"]


def fitted(name, X, y):
    model = as_learner(name, regression=True)
    small = {"n_estimators": 5} if name == "forest" else {}
    model[-1].set_params(**small, **{"random_state": 0} if name != "knn" else {})
    return model.fit(X[:150], y[:150])


@pytest.mark.parametrize(
    ("name", "regression"),
    [(name, False) for name in CLASSIFIERS] + [(name, True) for name in REGRESSORS],
)
def test_a_named_learner_fits_one_row_and_predicts_unseen_values(name, regression):
    X = pd.DataFrame({"a": [np.nan, 1e100, 2], "b": ["u", "v", None], "c": pd.Timestamp(0)})
    model = as_learner(name, regression)
    assert is_regressor(model) == regression
    assert model.fit(X[:1], [1]).predict(X).tolist() == pytest.approx([1, 1, 1])


@pytest.mark.parametrize("name", PIPELINES)
def test_regressors_do_not_care_about_units(name):
    expected = fitted(name, X, Y).predict(X[150:])
    assert np.abs(expected - Y[150:]).mean() < 10
    for other in X + 1.7e9, X * 1e40, X * 1e-200:
        found = fitted(name, other, Y).predict(other[150:])
        assert np.isclose(found, expected).mean() > 0.95  # a row may lie on a threshold
    assert fitted(name, X, Y * 1e-10).predict(X[150:]) * 1e10 == pytest.approx(expected)
    assert fitted(name, X, Y + 1e12).predict(X[150:]) - 1e12 == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", ["cart", "knn", "logistic"])
@pytest.mark.parametrize("wild", [-999, 1e15, np.inf])
def test_a_wild_value_does_not_hide_the_others(name, wild):
    X = np.random.default_rng(1).random((400, 2))
    y = X[:, 0] > 0.5
    X[:3, 0] = wild
    assert as_learner(name).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9


@pytest.mark.parametrize("name", ["cart", "knn", "logistic"])
def test_a_sparse_matrix_too_large_to_be_dense(name):
    y = np.arange(5000) % 2
    X = sparse.csr_array((np.ones(5000), (np.arange(5000), y)), shape=(5000, 200_000))
    assert as_learner(name).fit(X[:100], y[:100]).score(X[100:200], y[100:200]) == 1


def test_names():
    assert [as_learner(n).fit(X, Y > 60)[-1].n_neighbors for n in ("KNN", "15-nn")] == [3, 15]
    assert as_learner(model := object()) is model
    with pytest.raises(ValueError, match=r"'svm' is unknown.* id3"):
        as_learner("svm")
    with pytest.raises(ValueError, match="'id3' is not for regression"):
        as_learner("id3", regression=True)
