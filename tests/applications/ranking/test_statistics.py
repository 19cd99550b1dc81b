import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mdlkit.applications.ranking import statistics


@given(st.integers(0, 40), st.integers(1, 40))
def test_the_sign_test_is_the_binomial_tail(wins, losses):
    expected = stats.binomtest(wins, wins + losses, alternative="greater").pvalue
    assert statistics.sign_test(wins, losses) == pytest.approx(expected)


@given(st.lists(st.integers(0, 999), min_size=2, max_size=30, unique=True))
def test_the_trend_test_is_kendalls(values):
    expected = stats.kendalltau(range(len(values)), values, method="exact", alternative="greater")
    assert statistics.trend_test(values) == pytest.approx(expected.pvalue)


@pytest.mark.parametrize("n", [100, 101])
def test_a_tie_is_no_rise_in_a_series_of_any_length(n):
    assert statistics.trend_test([0] * (n - 10) + list(range(1, 11))) > 0.99


def test_a_long_constant_series_has_no_trend():
    assert statistics.trend_test([3.0] * 500) == 1


@given(st.lists(st.booleans(), min_size=4, max_size=80))
def test_autocorrelation_is_the_direct_sum(errors):
    centred = np.array(errors) - np.mean(errors)
    lags = range(1, len(errors) // 4 + 1)
    direct = [centred[:-lag] @ centred[lag:] / (centred @ centred or 1) for lag in lags]
    assert statistics.autocorrelation(np.array(errors)) == pytest.approx(direct, abs=1e-9)


@pytest.mark.parametrize("test", [statistics.serial_test, statistics.frequency_test])
def test_independence_tests_tell_clustered_errors_from_scattered_ones(test):
    rng = np.random.default_rng(0)
    assert not test(np.arange(900) < 200)
    assert np.mean([test(rng.random(900) < 0.2) for _ in range(100)]) > 0.7
