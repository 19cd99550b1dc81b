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


def test_the_paired_test_counts_groups_not_their_rows():
    rng, groups = np.random.default_rng(0), np.arange(1000) % 10
    gains = [rng.normal(size=10)[groups] + rng.normal(size=1000) for _ in range(400)]
    assert np.mean([statistics.paired_test(g, groups) < 0.05 for g in gains]) < 0.08
    assert np.mean([statistics.paired_test(g) < 0.05 for g in gains]) > 0.2
    assert statistics.paired_test(gains[0] + 3, groups) < 0.001


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_paired_test_ignores_the_unit(unit):
    gains = np.array([3.0, 1, -1, 2, 5])
    assert statistics.paired_test(gains * unit) == pytest.approx(statistics.paired_test(gains))
