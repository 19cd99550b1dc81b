"""The test behind a verdict keeps its level, on gains whose mean is known to be 0."""

import numpy as np
import pytest

from mdlkit.applications.ranking.gain import GainEstimate
from mdlkit.data.schedule import Schedule

ROWS, BLOCKS = 640, np.repeat(np.arange(5), [40, 40, 80, 160, 320])


def one_trial(rng, passes, luck, units=None, mean=0.0):
    lasting = rng.normal(size=ROWS) + (0 if units is None else rng.normal(size=10)[units])
    orders, gains = [Schedule.draw(ROWS, units, rng).order for _ in range(passes)], []
    for order in orders:
        gains.append(mean + lasting + rng.normal(size=ROWS))
        gains[-1][order] += luck * rng.normal(size=5)[BLOCKS]
    return GainEstimate.of_passes(gains, orders, units)


@pytest.mark.parametrize("passes", [1, 2, 6])
@pytest.mark.parametrize("luck", [0, 1])
@pytest.mark.parametrize("units", [None, np.arange(ROWS) % 10], ids=["rows", "groups"])
def test_the_level_holds_whatever_the_luck_of_a_fit(passes, luck, units):
    rng = np.random.default_rng(0)
    assert np.mean([one_trial(rng, passes, luck, units).p_value < 0.05 for _ in range(500)]) < 0.07


def test_the_interval_covers_a_true_gain_and_is_not_much_too_wide():
    rng = np.random.default_rng(0)
    gains = [one_trial(rng, 4, 0.1, mean=0.3).gain(0.05) for _ in range(300)]
    assert np.mean([gain.low < 0.3 * ROWS < gain.high for gain in gains]) > 0.93
    assert np.mean([gain.low > 0 for gain in gains]) > 0.95


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_folds_keep_the_level_in_any_unit(unit):
    rng, fold = np.random.default_rng(0), np.arange(ROWS) % 10
    gains = [rng.normal(size=ROWS) + rng.normal(size=10)[fold] for _ in range(400)]
    assert (
        np.mean([GainEstimate.of_folds(g * unit, fold, None).p_value < 0.05 for g in gains]) < 0.07
    )
    assert GainEstimate.of_folds((gains[0] + 3) * unit, fold, None).p_value < 0.001


def test_a_lead_that_is_overtaken_is_no_verdict():
    gains = np.where(np.arange(ROWS) < ROWS // 2, 2, -0.5) + np.random.default_rng(0).normal(
        size=ROWS
    )
    estimate = GainEstimate.of_passes([gains] * 2, [np.arange(ROWS)] * 2, None)
    assert (estimate.gain(0.05).low > 0, estimate.p_value) == (True, 1)
