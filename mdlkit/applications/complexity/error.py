"""The error of held-out forecasts: how sure it is, and whether more rows would lower it."""

import math

import numpy as np
from scipy.special import stdtrit

from ..._support.checks import Array
from ..ranking.gain import GainEstimate
from .cross_fit import FOLDS, CrossFit

ALPHA = 0.05
#: Folds train on each other's rows, so their losses go together. That, and the luck of the fit
#: that a user will make, multiply the variance of a mean over independent rows by about this.
_SHARED = 1.4


def error_interval(
    losses: Array, units: Array | None, is_rate: bool, fall: float
) -> tuple[float, float]:
    """An interval for the error on new rows of a model that is fitted on all of these.

    The held-out `losses` are those of models with fewer rows. So the lower end follows the
    learning curve, which fell by `fall` over its last doubling, on to all the rows.
    """
    n, mean = len(losses), float(losses.mean())
    totals = losses - mean if units is None else np.bincount(_numbered(units), losses - mean)
    if (count := len(totals)) < 2:
        return 0.0, 1.0 if is_rate else math.inf
    variance = _SHARED * float(totals @ totals) * count / (count - 1) / n**2
    score = float(stdtrit(count - 1, 1 - ALPHA / 2))
    if is_rate:
        rows = min(mean * (1 - mean) / variance, n / _SHARED) if variance else count
        low, high = wilson(mean, rows, score)
    else:
        low, high = mean - score * math.sqrt(variance), mean + score * math.sqrt(variance)
    return max(low - max(fall, 0) * math.log2(FOLDS / (FOLDS - 1)), 0.0), high


def last_fall(fit: CrossFit, losses: Array, units: Array | None) -> tuple[float, bool | None]:
    """How much the error fell when the training rows last doubled, and whether beyond chance."""
    rows = np.flatnonzero(~np.isnan(fit.halved))
    fold = _numbered(fit.fold[rows])
    if not fold.any():
        return 0.0, None
    gains = fit.halved[rows] - losses[rows]
    estimate = GainEstimate.of_folds(gains, fold, None if units is None else _numbered(units[rows]))
    return float(gains.mean()), estimate.mean > 0 and estimate.p_value / 2 < ALPHA


def wilson(rate: float, rows: float, score: float) -> tuple[float, float]:
    """Wilson's interval for a proportion, which holds near 0 and 1 too."""
    extra = score**2 / rows
    margin = math.sqrt(extra * rate * (1 - rate) + extra**2 / 4)
    low, high = ((rate + extra / 2 + side) / (1 + extra) for side in (-margin, margin))
    return min(low, rate), max(high, rate)


def _numbered(keys: Array) -> Array:
    return np.unique(keys, return_inverse=True)[1]
