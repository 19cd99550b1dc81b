"""The step that numbers were recorded with, read from their digits."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from .._support.checks import Array

#: In float64 and in float32: the significant digits that count, and the share of a value by which
#: a few calculations may have moved it.
_DOUBLE, _SINGLE = (13, 2.0**-48), (7, 2.0**-21)
#: Values with no last digit are kept to this many digits of their spread.
_SPREAD_DIGITS = 6


def recorded_precision(values: Any, most_steps: float = 2.0**50) -> float:
    """The largest decimal step of which all the finite values are multiples.

    That is 0.1 for 7.4 and 2.5, and 0.25 for quarters. Differences that floating point makes are
    ignored, so 7.399999999999999 counts as 7.4, and so are a few calculated values among decimals.
    Values on another even grid, such as ``k / 255``, get its step. Other values that use all the
    digits of a float get the power of ten that is about a millionth of their spread.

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
    with np.errstate(over="ignore", invalid="ignore"):
        is_narrow = given.dtype.kind == "f" and given.dtype.itemsize < 8
        step = None if is_narrow else _decimal_step(x, *_DOUBLE)
        if step is None and (x.astype(np.float32) == x).all():
            step = _decimal_step(x, *_SINGLE)
        step = step or _step_of_calculated(x)
    if (least := float(np.abs(x).max()) / most_steps) > step:
        return float(f"1e{math.ceil(math.log10(least))}")
    return step


def _decimal_step(x: Array, digits: int, rounding: float) -> float | None:
    """The step, if one shows within that many digits of a typical value."""
    sizes = np.abs(x[x != 0])
    typical = _median(sizes)
    # A difference of two values keeps their rounding errors, however small it is itself.
    errors = rounding * np.maximum(sizes, typical)
    first = math.floor(math.log10(typical)) + 1
    for exponent in range(min(first, 308), max(first - digits, -300) - 1, -1):
        unit = float(exact := Fraction(10) ** exponent)
        # Most units fail on the first few values.
        if all(_is_multiple(sizes[:n], unit, errors[:n]).all() for n in (256, len(sizes))):
            return float(exact * _common_factor(np.rint(sizes[errors < unit] / unit)))
    return None


def _is_multiple(x: Array, unit: float, errors: Any) -> Array:
    """Which values are, for all that one can tell."""
    return (np.abs(x - np.rint(x / unit) * unit) <= errors) | (errors >= unit)  # type: ignore[no-any-return]


def _common_factor(counts: Array) -> int:
    """The factor that all counts share, if that is too much of a coincidence to be chance."""
    if (factor := int(np.gcd.reduce(counts.astype(np.int64)))) < 2:
        return 1
    return factor if (len(np.unique(counts)) - 1) * math.log2(factor) >= 9 else 1


def _step_of_calculated(x: Array) -> float:
    """The step of values that are not all decimals."""
    distinct, typical = np.unique(x), _median(np.abs(x[x != 0]))
    rounding = _DOUBLE[1] * np.maximum(np.abs(distinct), typical)
    gaps = np.diff(distinct)
    gaps = gaps[gaps > rounding[1:]]
    if len(gaps) > 1 and typical < 2**20 * gaps.min() < math.inf:  # converted, as in k / 255
        unit = typical / max(round(typical / gaps.min()), 1)
        if _is_multiple(distinct, unit, rounding).all():
            return unit
    nine_digits = 10.0 ** max(math.floor(math.log10(typical)) - 8, -300)
    decimals = distinct[_is_multiple(distinct, nine_digits, rounding) & (rounding < nine_digits)]
    # A few may have been filled in, as by the mean of the others.
    if len(decimals) > 3 * len(distinct) / 4 and (step := _decimal_step(decimals, *_DOUBLE)):
        return step
    # Unlike a range between quantiles, this ignores the space between clusters.
    spread = len(gaps) * _median(gaps) if len(gaps) else typical
    least = max(spread * 10.0**-_SPREAD_DIGITS, typical * 10.0 ** (1 - _DOUBLE[0]), 1e-300)
    return float(f"1e{math.floor(math.log10(min(least, 1e300)))}")


def _median(x: Array) -> float:
    return float(np.partition(x, middle := (len(x) - 1) // 2)[middle])
