"""The statistical tests behind the rankings."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import fft, special

from ..._support.checks import Array

#: Kendall's test is exact up to this many points, and uses the normal limit beyond.
_EXACT_POINTS = 100


def sign_test(wins: int, losses: int) -> float:
    """The chance of at least `wins` heads in ``wins + losses`` tosses of a fair coin.

    Examples
    --------
    >>> sign_test(9, 2) == 67 / 2048
    True
    """
    n = wins + losses
    heads: float = sum(math.comb(n, k) for k in range(losses + 1)) / 2**n
    return heads


@cache
def repeated_sign_test(p: float, runs: int) -> float:
    """The true level of a sign test at level `p`, made after each run and in both directions.

    Examples
    --------
    >>> round(repeated_sign_test(0.01, 25), 3)
    0.048
    """
    alive, stopped = np.ones(1), 0.0  # the chance of each number of wins, with no verdict yet
    for n in range(1, runs + 1):
        alive = np.convolve(alive, [0.5, 0.5])
        tails = special.bdtr(np.arange(n + 1), n, 0.5)
        extreme = np.minimum(tails, tails[::-1]) <= p * (1 + 1e-9)
        stopped += alive[extreme].sum()
        alive[extreme] = 0
    return float(stopped)


def trend_test(values: Sequence[float]) -> float:
    """Kendall's one-sided test: the chance of this many rising pairs in a random order.

    A tie is not a rise, so a constant series gives 1.

    Examples
    --------
    >>> round(1 / trend_test([1, 2, 3, 4, 5])), trend_test([7, 7, 7])
    (120, 1.0)
    """
    n, series = len(values), np.asarray(values)
    rises = int(np.count_nonzero(np.triu(series[:, None] < series)))
    if n > _EXACT_POINTS:
        deviation = math.sqrt(n * (n - 1) * (2 * n + 5) / 72)
        return float(special.ndtr((n * (n - 1) / 4 + 0.5 - rises) / deviation))
    return min(float(_rises(n)[rises:].sum()), 1.0) if rises else 1.0


@cache
def _rises(n: int) -> Array:
    """The distribution of rising pairs: the last point rises above 0 to n - 1 others."""
    return np.convolve(_rises(n - 1), np.full(n, 1 / n)) if n > 1 else np.ones(1)


def autocorrelation(errors: Array) -> Array:
    """The serial correlations of a series at lags 1 to n / 4; zeros if it is constant."""
    n, centred = len(errors), errors - errors.mean()
    size = fft.next_fast_len(n + n // 4, real=True)
    products = fft.irfft(np.abs(fft.rfft(centred, size)) ** 2, size)
    correlations: Array = products[1 : n // 4 + 1] / (products[0] or 1)
    return correlations


def serial_test(errors: Array, alpha: float = 0.05) -> bool:
    """Whether errors look independent: under `alpha` of their correlations leave the band."""
    correlations = autocorrelation(errors)
    band = special.ndtri(1 - alpha / 2) / math.sqrt(len(errors))
    return bool(np.count_nonzero(np.abs(correlations) > band) < alpha * len(correlations))


def frequency_test(errors: Array, alpha: float = 0.05) -> bool:
    """Whether errors look independent: no third of the list has a rate unlike the rest."""
    n, mean, variance = len(errors), errors.mean(), errors.var()
    return n >= 3 and all(
        abs(third.mean() - mean)
        <= special.ndtri(1 - alpha / 6) * math.sqrt(variance * (1 / len(third) - 1 / n))
        for third in np.array_split(errors, 3)
    )


def holm(p_values: Mapping[Any, float]) -> dict[Any, float]:
    """P-values corrected for each other, by Holm's method.

    Examples
    --------
    >>> holm({"a": 0.02, "b": 0.03, "c": 0.002})
    {'c': 0.006, 'a': 0.04, 'b': 0.04}
    """
    corrected, highest = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        highest = max(highest, min((len(p_values) - rank) * p_values[key], 1.0))
        corrected[key] = highest
    return corrected
