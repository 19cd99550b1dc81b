import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_diabetes, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

from mdlkit import Mixture, MixtureRegressor


@parametrize_with_checks([Mixture(), MixtureRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_forecasts_digits_better_than_a_forest():
    X, y = load_digits(return_X_y=True)
    ours, forest = (
        log_loss(y[1::2], model.fit(X[::2], y[::2]).predict_proba(X[1::2]))
        for model in (Mixture(0), RandomForestClassifier(random_state=0))
    )
    assert ours < forest / 2


def test_its_chances_are_those_that_made_the_labels():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 4))
    p = 1 / (1 + np.exp(2 - 2 * X[:, 0]))
    y = rng.random(6000) < p
    chances = Mixture(0).fit(X[:4000], y[:4000]).predict_proba(X[4000:])
    assert np.abs(chances[:, 1] - p[4000:]).mean() < 0.02


def test_the_regressor_is_as_good_as_least_squares_on_a_linear_problem():
    X, y = load_diabetes(return_X_y=True)
    ours, peer = (
        model.fit(X[::2], y[::2]).score(X[1::2], y[1::2])
        for model in (MixtureRegressor(0), LinearRegression())
    )
    assert ours > peer - 0.03


def test_the_regressor_predicts_the_mean_of_a_target_that_is_mostly_zero():
    rng = np.random.default_rng(0)
    x = rng.random(4000)
    y = np.round(rng.normal(1000, 50, 4000)) * (rng.random(4000) < x / 2)
    predicted = MixtureRegressor(0).fit(x[:, None], y).predict([[0.2], [0.8]])
    assert predicted == pytest.approx([100, 400], abs=50)


def test_new_rows_may_hold_new_categories_words_and_infinity():
    rng = np.random.default_rng(0)
    mood = rng.choice(["superb", "dreadful"], 300)
    text = [f"a {m} film number {i} of many" for i, m in enumerate(mood)]
    X = pd.DataFrame({"text": text, "town": rng.choice(list("abc"), 300), "x": rng.random(300)})
    new = pd.DataFrame({"text": ["quite superb", "so dreadful"], "town": "z", "x": np.inf})
    model = pickle.loads(pickle.dumps(Mixture(0).fit(X, mood)))
    assert model.predict(new).tolist() == ["superb", "dreadful"]


def test_sparse_and_dense_rows_can_be_mixed():
    X = np.random.default_rng(0).poisson(0.5, (300, 6))
    y = X[:, 0] > 0
    assert Mixture(0).fit(sparse.csr_array(X), y).score(X, y) == 1
    assert Mixture(0).fit(X, y).score(sparse.coo_matrix(X), y) == 1
