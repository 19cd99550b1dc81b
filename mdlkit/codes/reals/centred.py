"""Moving integers of any size to where compiled models can take them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._support.checks import Array
from ..bulk.blocks import narrowed, widened
from ..core.code import Code, Steps
from ..core.combinators import repeat
from ..core.language import reject
from ..counting.enumerative import subset
from ..integers.classic import elias_delta
from ..integers.numbers import from_zero, signed

#: Distances from the median are cut off here.
REACH = 2**59
INTEGER, COUNT = signed(elias_delta()), from_zero(elias_delta())


class Centring(NamedTuple):
    """The median, the rows that are further than `REACH` from it, and how much further."""

    median: int
    rows: tuple[int, ...]
    excess: tuple[int, ...]

    def restore(self, distances: Array) -> Array:
        """The integers that `centred` took apart."""
        if np.abs(distances).max(initial=0) > REACH:
            reject("a value is out of range")
        values = distances.astype(object if self.rows or abs(self.median) > REACH else np.int64)
        for row, excess in zip(self.rows, self.excess, strict=True):
            values[row] += excess
        return narrowed(values + self.median)


def centred(values: Array) -> tuple[Centring, Array]:
    """What `CentringCode` sends, and each value's distance from the median, cut off at `REACH`."""
    middle = len(values) // 2
    median = int(np.partition(values, middle)[middle]) if len(values) else 0
    distances = widened(values) - median
    near = distances.clip(-REACH, REACH).astype(np.int64)
    rows = np.flatnonzero(near != distances)
    excess = distances[rows] - near[rows]
    return Centring(median, tuple(rows.tolist()), tuple(excess.tolist())), near


@dataclass(frozen=True)
class CentringCode(Code[Centring]):
    """The `Centring` of `n` integers."""

    n: int

    def _steps(self) -> Steps[Centring]:
        median = yield INTEGER, "median"
        if (count := (yield COUNT, lambda centring: len(centring.rows))) > self.n:
            reject("more far values than values")
        if not count:
            return Centring(median, (), ())
        rows = yield subset(self.n, count), "rows"
        return Centring(median, rows, tuple((yield repeat(INTEGER, count), "excess").tolist()))
