import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from mdlkit import Encoder


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_is_a_scikit_learn_transformer():
    check_estimator(Encoder())


def test_plain_numbers_are_standardised():
    X = np.random.default_rng(0).normal(5, 3, (100, 3))
    expected = StandardScaler().fit(X[:50]).transform(X * 9)
    assert_allclose(Encoder().fit(X[:50]).transform(X * 9), expected)


def test_it_is_fitted_on_the_training_rows_alone():
    X = pd.DataFrame({"a": [0.0, 2.0, 101.0], "b": pd.Categorical(["u", "u", "v"])})
    assert Encoder().fit(X[:2]).transform(X).tolist() == [[-1, 1], [1, 1], [100, 0]]


def test_wild_values_keep_their_order_and_leave_the_rest_alone():
    tame = np.linspace(0, 1, 20)
    found = Encoder().fit_transform(np.r_[-np.inf, -999, tame, 1e9, 1e15][:, None])[:, 0]
    assert_allclose(found[2:-2], (tame - tame.mean()) / tame.std())
    assert (np.diff(found) > 0).all()
    assert np.abs(found).max() < 100


def test_prose_dates_and_identifiers():
    X = pd.DataFrame(
        {
            "text": [f"a {'good' if i % 2 else 'Bad'} film, {i} times" for i in range(30)],
            "day": pd.date_range("2024-01-01", periods=30).astype(str),
            "key": [f"k{i}" for i in range(30)],
        }
    )
    encoder = Encoder().set_output(transform="pandas").fit(X)
    new = encoder.transform(pd.DataFrame({"text": ["so bad"], "day": ["2024-03-01"], "key": "z"}))
    assert new.iloc[0].to_dict() == {
        **{f"text has {word}": word == "bad" for word in ("a", "bad", "film", "good", "times")},
        "day": pytest.approx((60 - 14.5) / np.arange(30).std()),
    }
