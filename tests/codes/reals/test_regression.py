"""The regression code, against the marginal likelihood in closed form."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mdlkit as mk
from mdlkit.codes.reals.regression import _Basis, _Forecast, _Prior
from mdlkit.testing import check_value


def cubic(seed, n=200):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, n)
    return x, 1 + x - x**2 - 2 * x**3 + rng.normal(0, 0.3, n)


def lengths(x, y, precision=0.01):
    codes = (mk.regression_code(np.vander(x, d + 1), precision=precision) for d in range(7))
    return np.array([code.codelength(y) for code in codes])


def test_forecasts_multiply_to_the_marginal_likelihood():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 3)), np.rint(rng.normal(0, 900, 30)).astype(int)
    design = np.c_[np.ones(30), X]
    covariance = 800**2 * (np.eye(30) + 30 * 2**4 * design @ np.linalg.pinv(design))
    exact = -stats.multivariate_normal(cov=covariance).logpdf(y) / np.log(2)
    code = _Forecast(_Basis(X), _Prior(np.inf, 800.0, 4), 30)
    assert code.codelength(y) == pytest.approx(exact, abs=1e-3)


def test_the_degree_of_a_polynomial():
    assert sum(lengths(*cubic(seed)).argmin() == 3 for seed in range(25)) >= 23


def test_units_bases_and_copies_of_columns_do_not_matter():
    x, y = cubic(0)
    X = np.vander(x, 4)
    bits = mk.regression_code(X, precision=0.01).codelength(y)
    mixed = X @ np.random.default_rng(0).normal(size=(4, 4))
    for other in (X * 1e200, X[:, :3] + 1e6, mixed, np.c_[X, X, 0 * x], pd.DataFrame(X)):
        assert mk.regression_code(other, precision=0.01).codelength(y) == pytest.approx(bits)
    assert mk.regression_code(X, precision=1e-12).codelength(y / 1e10) == pytest.approx(bits)


@pytest.mark.parametrize("row", [0, 199])
def test_a_wild_value_costs_only_its_own_digits(row):
    x, y = cubic(1)
    before = lengths(x, y)
    y[row] = 1e15
    assert lengths(x, y).argmin() == 3
    assert lengths(x, y)[3] < before[3] + 120


def test_a_law_without_noise():
    x = np.linspace(0, 5, 100)
    assert lengths(x, x**2 - x, 1e-9).argmin() == 2
    assert lengths(x, 0 * x + 7).argmin() == 0


@pytest.mark.parametrize("shape", [(1, 0), (2, 5), (300, 3)])
def test_messages(shape):
    X = np.random.default_rng(0).normal(size=shape)
    check_value(mk.regression_code(X, precision=0.1), np.r_[-1e40, X.sum(axis=1)[1:]])


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[1, 2], [3, np.nan]], "row 1, column 1"),
        (["a", "b"], "real numbers"),
        (np.ones((2, 2, 2)), "two dimensions"),
        (np.ones((2, 10**5)), "columns\\*\\*2"),
    ],
)
def test_mistakes_are_named(X, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mk.regression_code(X, precision=1)
