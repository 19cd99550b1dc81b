"""Users' probabilities: as checked arrays, and as exact choices."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from operator import itemgetter
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..._support.checks import Array, show
from ..bulk.threads import in_threads
from ..core.choices import as_integer, integer_weights
from ..core.code import Choice


class Counts(Choice[int]):
    """An index, in proportion to integer weights. Models make one for every symbol."""

    def __init__(self, weights: Iterable[int]) -> None:
        self._bounds = (0, *accumulate(weights))

    @property
    def total(self) -> int:
        return self._bounds[-1]

    def span(self, x: int) -> tuple[int, int]:
        return self._bounds[x], self._bounds[x + 1]

    def find(self, slot: int) -> tuple[int, int, int]:
        i = bisect_right(self._bounds, slot) - 1
        return i, self._bounds[i], self._bounds[i + 1]

    def _member(self, x: Any) -> int:
        if not 0 <= (i := as_integer(x)) < len(self._bounds) - 1:
            raise ValueError(f"{show(x)} is not in range({len(self._bounds) - 1})")
        if self._bounds[i] == self._bounds[i + 1]:
            raise ValueError(f"{show(x)} has probability 0")
        return i

    def __repr__(self) -> str:
        return f"categorical(<{len(self._bounds) - 1} weights>)"


def as_weights(given: Any, name: str, ndim: int) -> Array:
    """A private copy of one or many rows of weights, as floats in two dimensions.

    Extreme rows are scaled by a power of two, which changes no message.
    """
    try:
        source = np.asarray(given)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length") from None
    if source.ndim != ndim:
        shape = "a row for each symbol to send" if ndim == 2 else "one dimension"
        raise ValueError(f"{name} must have {shape}, but its shape is {source.shape}")
    source = source if ndim == 2 else source[None]
    if source.dtype.kind not in "fiub":
        source = np.array([_in_proportion(row, name) for row in source]).reshape(source.shape)

    rows, step = np.empty(source.shape), 1 + 2**17 // (1 + source.shape[1])

    def copy(first: int) -> None:  # a piece at a time, so that it is checked in the cache
        piece = rows[first : first + step]
        piece[:] = source[first : first + step]
        if _is_moderate(piece):
            return
        largest = piece.max(axis=1, initial=0)
        for i in np.flatnonzero(~((piece >= 0).all(axis=1) & (largest > 0) & (largest < np.inf))):
            integer_weights(piece[i], f"row {first + i} of {name}" if ndim == 2 else name)  # raises
        np.ldexp(piece, 400 - np.frexp(largest)[1][:, None], out=piece)

    in_threads(copy, range(0, len(rows), step), rows.size)
    rows.flags.writeable = False
    return rows


def in_unit_range(weights: Array) -> Array:
    """Each row over its largest weight, which undoes any scaling by `as_weights`."""
    return weights / weights.max(axis=-1, keepdims=True, initial=0)  # type: ignore[no-any-return]


def row_sums(rows: Array) -> Array:
    """Quicker than `sum` for short rows, but the last digits depend on the machine."""
    return rows @ np.ones(rows.shape[1])


def _is_moderate(rows: Array) -> bool:
    """Whether these are weights, and their sums are far from overflow and underflow."""
    if not rows.size:
        return False
    least, most = rows.item(rows.argmin()), rows.item(rows.argmax())  # quicker to call than min
    if not (least >= 0 and most < 2.0**500):
        return False
    return bool(least > 2.0**-500 or row_sums(rows).min() > 2.0**-500)


def _in_proportion(row: Array, name: str) -> list[float]:
    """Fractions, decimals or huge integers as floats."""
    exact = integer_weights(row, name)
    most = max(exact)
    if any(weight and not weight / most for weight in exact):
        raise ValueError(f"{name} spans more than a float can; one_of takes exact weights")
    return [weight / most for weight in exact]


def simplest(x: Any) -> Any:
    """The fraction that a float was most likely meant as: 1/10 for 0.1, and 1/3 for 1 / 3."""
    if not isinstance(x, float) or not math.isfinite(x):
        return x
    exact = x.as_integer_ratio()
    readings = [Decimal(float.__repr__(x)).as_integer_ratio(), exact]
    if _may_be_simple(x) and float(simple := Fraction(*exact).limit_denominator(10**6)) == x:
        readings.insert(0, simple.as_integer_ratio())
    return mpq(*min(readings, key=itemgetter(1)))


def _may_be_simple(x: float) -> bool:
    """False for most floats that no fraction with a denominator of up to 10**6 rounds to.

    Below 1,000, such a fraction is so near that it is a convergent of the continued fraction.
    """
    if not 0 < x < 1000:
        return True
    (above, below), before, last = x.as_integer_ratio(), 1, 0
    while below and (following := before + above // below * last) <= 10**6:
        above, below, before, last = below, above % below, last, following
    return round(x * last) / last == x
