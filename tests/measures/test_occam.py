import math

import mpmath
import pytest
from scipy import stats

from mdlkit import occam_bound


def test_no_errors_solves_the_dissertations_inequality():
    p = occam_bound(30, 500, delta=0.01)
    assert 2**30 * (1 - p) ** 500 == pytest.approx(0.01)
    assert p < (30 * math.log(2) + math.log(100)) / 500


@pytest.mark.parametrize(
    ("n", "errors"), [(2, 1), (10, 3), (1000, 999), (10**6, 10**5), (10**9, 4)]
)
@pytest.mark.parametrize("delta", [0.05, 0.9])
def test_a_hypothesis_of_no_bits_gets_the_clopper_pearson_bound(n, errors, delta):
    expected = stats.beta.isf(delta, errors + 1, n - errors)
    assert occam_bound(0, n, errors, delta) == pytest.approx(expected, rel=1e-5)


def test_lengths_whose_probability_underflows():
    p = mpmath.mpf(occam_bound(5000, 20_000, 100))
    tail = sum(math.comb(20_000, k) * p**k * (1 - p) ** (20_000 - k) for k in range(101))
    assert float(mpmath.log(tail / 0.05, 2)) == pytest.approx(-5000)


def test_nothing_can_be_said():
    assert occam_bound(1, 10, 10) == occam_bound(math.inf, 10) == occam_bound(1e9, 10, 1) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((-1, 10), "bits"),
        ((math.nan, 10), "bits"),
        (("3", 10), "bits"),
        ((1, 0), "n must"),
        ((1, 10**11), "n must"),
        ((1, 10, 11), "errors"),
        ((1, 10, 0.1), "errors"),
        ((1, 10, 0, 1), "delta"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        occam_bound(*arguments)
