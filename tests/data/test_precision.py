"""The step that values were recorded with."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit.data.precision import recorded_precision

FULL = np.random.default_rng(0).random(500)


@pytest.mark.parametrize(
    ("values", "step"),
    [
        ([7.4, 7.399999999999999, np.nan, np.inf], 0.1),
        ([0.1 + 0.2 - 0.3, 0.3, 0.7], 0.1),
        ([0, 0], 1),
        ([], 1),
        ([2, 4, 8], 1),
        (np.arange(40) / 4, 0.25),
        (1.7e9 + FULL.round(3), 0.001),
        (FULL.round(3).astype(np.float32), 0.001),
        (FULL.round(3).astype(np.float32).astype(float), 0.001),
        (np.r_[FULL.round(1), FULL.mean()], 0.1),
        (np.rint(255 * FULL) / 255, 1 / 255),
        (FULL, 1e-7),
        (np.r_[FULL, 1e5 + FULL], 1e-6),
    ],
)
def test_steps(values, step):
    assert recorded_precision(values) == pytest.approx(step, rel=1e-12)


@given(st.integers(-200, 200), st.integers(0, 6))
def test_units_do_not_matter(exponent, decimals):
    values = (100 * FULL).round(decimals) * 10.0**exponent
    assert recorded_precision(values) == pytest.approx(10.0 ** (exponent - decimals), abs=0)


def test_an_outlier_coarsens_the_step_only_as_far_as_asked():
    values = np.r_[FULL.round(3), 1e15]
    assert recorded_precision(values, np.inf) == 0.001
    assert recorded_precision(values) == 1


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8))
def test_any_floats_get_a_step(values):
    assert max(map(abs, values)) / recorded_precision(values) <= 2**50 * (1 + 1e-9)
