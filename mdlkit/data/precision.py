"""The step that numbers were recorded with, read from their digits."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from .._support.checks import Array

#: The significant digits that count, in float64 and in narrower floats. Later ones are rounding.
_DIGITS, _SINGLE_DIGITS = 13, 7
#: Values with no last digit are kept to this many digits of their spread.
_SPREAD_DIGITS = 6


def recorded_precision(values: Any, most_steps: float = 2.0**50) -> float:
    """The largest decimal step of which all the finite values are multiples.

    That is 0.1 for 7.4 and 2.5, and 0.25 for quarters. Differences that floating point makes are
    ignored, so 7.399999999999999 counts as 7.4. Values that use all the digits of a float, such
    as results of a calculation, get the power of ten that is about a millionth of their spread.

    Parameters
    ----------
    values : array
    most_steps : float
        The step is made coarser, if need be, until no value is more than this many steps from 0.

    Examples
    --------
    >>> recorded_precision([7.399999999999999, 2.5, 1e6]), recorded_precision([1500, 250, 1000])
    (0.1, 250.0)
    >>> recorded_precision(np.random.default_rng(0).normal(0, 30, 100))
    1e-05
    """
    given = np.asarray(values).ravel()
    x = given.astype(float)
    if not (x := x[np.isfinite(x)]).any():
        return 1.0
    is_single = given.dtype.kind == "f" and given.dtype.itemsize < 8
    step = _decimal_step(x, _DIGITS, 2.0**-50) if not is_single else None
    if step is None and (is_single or _fits_single(x)):
        step = _decimal_step(x, _SINGLE_DIGITS, 2.0**-23)
    if step is None:
        step = _step_by_spread(x)
    if (least := float(np.abs(x).max()) / most_steps) > step:
        return float(f"1e{math.ceil(math.log10(least))}")
    return step


def _fits_single(x: Array) -> bool:
    """Whether the values may have been float32 once."""
    with np.errstate(over="ignore"):
        return bool((x.astype(np.float32) == x).all())


def _decimal_step(x: Array, digits: int, rounding: float) -> float | None:
    """The step, if one shows within that many digits of a typical value."""
    sizes = np.abs(x[x != 0])
    typical = float(np.partition(sizes, middle := (len(sizes) - 1) // 2)[middle])
    # A difference of two values keeps their rounding errors, however small it is itself.
    errors = 4 * rounding * np.maximum(sizes, typical)
    first = math.floor(math.log10(typical)) + 1
    for exponent in range(first, max(first - digits, -300) - 1, -1):
        unit = Fraction(10) ** min(exponent, 308)
        for rows in (slice(256), slice(None)):  # most steps fail on the first few values
            counts = _multiples(sizes[rows], errors[rows], float(unit))
            if counts is None:
                break
        else:
            assert counts is not None
            return float(unit * _common_factor(counts))
    return None


def _multiples(sizes: Array, errors: Array, unit: float) -> Array | None:
    """The sizes in units, if all are whole. Those too large to tell are left out."""
    if not (telling := errors < unit).all():
        sizes, errors = sizes[telling], errors[telling]
    counts = np.rint(sizes / unit)
    return counts if (np.abs(sizes - counts * unit) <= errors).all() else None


def _common_factor(counts: Array) -> int:
    """The factor that all counts share, if that is too much of a coincidence to be chance."""
    distinct = np.unique(counts.astype(np.int64))
    factor = int(np.gcd.reduce(distinct))
    return factor if factor > 1 and (len(distinct) - 1) * math.log2(factor) >= 9 else 1


def _step_by_spread(x: Array) -> float:
    distinct = np.unique(x) / 2  # halved, so that differences do not overflow
    low, middle, high = np.quantile(distinct, [0.25, 0.5, 0.75], method="lower").tolist()
    spread = 2 * (high - low or float(np.ptp(distinct)) or abs(middle))
    least = max(spread * 10.0**-_SPREAD_DIGITS, abs(middle) * 10.0 ** (1 - _DIGITS), 1e-300)
    return float(f"1e{math.floor(math.log10(min(least, 1e300)))}")
