"""The rows of a table as points that no change of units can move."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from ..._support.checks import Array
from ..._support.shuffle import permutation
from ...data.table import Table

#: A column of at most this many values is split, so that selection can merge some of them.
_FEW_VALUES = 4
#: Columns are not split if that makes more coordinates than this.
_MOST_SPLIT = 64


@dataclass(frozen=True, eq=False)
class RankSpace:
    """Shuffled rows, under the distance ``sum(min(|difference|, cap))``.

    A number becomes its rank, with ties averaged, and two different categories are half the
    range of ranks apart. A missing category is one more category. A missing number takes the
    middle rank, and a further coordinate marks it. Constant columns and text in which no value
    repeats say nothing about nearness, and are left out. All coordinates are whole numbers, so
    distances are exact.

    Attributes
    ----------
    rows : ndarray
        The row of the table that each point is.
    columns : ndarray
        The column of the table that each coordinate comes from.
    """

    points: Array
    caps: Array
    rows: Array
    columns: Array

    @classmethod
    def of(cls, table: Table, random: np.random.Generator) -> Self:
        """The points of a table, in a random order that does not depend on that of its rows."""
        found = [(j, *part) for j in range(len(table.names)) for part in _coordinates(table, j)]
        split = [(j, *part) for j, values, cap in found for part in _split(values, cap)]
        if len(split) <= _MOST_SPLIT:
            found = split
        points = np.array([values for _, values, _ in found], float).reshape(-1, len(table))
        rows = permutation(random, np.lexsort(points) if found else len(table))
        caps, columns = np.array([cap for *_, cap in found], float), [j for j, *_ in found]
        return cls(np.ascontiguousarray(points.T[rows]), caps, rows, np.array(columns, int))

    def part(self, kept: tuple[int, ...], count: int | None = None) -> Self:
        """Some coordinates of the first `count` points."""
        some, points = list(kept), np.ascontiguousarray(self.points[:count, kept])
        return type(self)(points, self.caps[some], self.rows[:count], self.columns[some])


def _coordinates(table: Table, column: int) -> Iterator[tuple[Array, float]]:
    """A column's coordinates, each with its cap. Ranks run from 0 to twice the rows."""
    n, values = len(table), table.values[:, column]
    missing = np.isnan(values)
    _, index, counts = np.unique(values[~missing], return_inverse=True, return_counts=True)
    placed = np.full(n, n)
    if table.categorical[column]:
        if counts.max(initial=0) > 1 and len(counts) + missing.any() > 1:
            placed[~missing] = (index + 2) * n
            yield placed, n
        return
    if len(counts) > 1:
        placed[~missing] = ((2 * counts.cumsum() - counts) * n // len(index))[index]
        yield placed, np.inf
    if len(counts) and missing.any():
        yield missing * n, n


def _split(values: Array, cap: float) -> list[tuple[Array, float]]:
    """Two-valued coordinates that give the same distances: one for each step or category."""
    levels = np.unique(values)
    if not 2 < len(levels) <= _FEW_VALUES:
        return [(values, cap)]
    if np.isinf(cap):
        return [(values.clip(low, high), cap) for low, high in pairwise(levels)]
    return [((values == level) * (cap // 2), cap) for level in levels]
