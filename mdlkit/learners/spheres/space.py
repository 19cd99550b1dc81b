"""The rows of any table as points, with a distance between them."""

import math
from dataclasses import dataclass

import numpy as np

from ..._support.checks import Array, among
from ...algorithms.kdtree import KDTree, kdtree
from ...data.table import Table

METRICS = ("euclidean", "manhattan", "hamming")
#: One-hot coding keeps this many of a column's categories, the most frequent.
MAX_CATEGORIES = 64
#: The index of a missing category. Those unseen in training are the negative integers.
_MISSING = -0.5


@dataclass(frozen=True, eq=False)
class Space:
    """A distance for numbers, categories and missing values, learned from a table.

    Two different categories are `step` apart, and a missing category is one more category. A
    missing number stands at its column's median, and a further column, of categories, marks it.

    Attributes
    ----------
    shifts : ndarray
        Each numeric column is multiplied by 2 to this power, which rounds nothing.
    fills : ndarray
        What stands for a missing cell.
    marked : ndarray
        The numeric columns that had missing cells.
    known : dict
        The values of each numeric column, where the metric treats them as categories.
    unit : float
        The user's length for a distance of 1 between points.
    """

    numeric: Array
    shifts: Array
    fills: Array
    marked: Array
    known: dict[int, Array]
    step: float
    unit: float
    squared: bool

    @classmethod
    def of(cls, table: Table, metric: str = "euclidean", scale: bool = False) -> "Space":
        """The space of a table.

        With `scale`, a numeric column is doubled until it spans over half of the widest one,
        and `step` is that width. Without, numbers are as given and `step` is 1.
        """
        among(metric, "metric", METRICS)
        values, width = table.values, len(table.names)
        numeric = ~table.categorical
        known = {}
        if metric == "hamming":
            known = {int(j): np.unique(values[:, j]) for j in np.flatnonzero(numeric)}
            numeric = np.zeros(width, bool)
        spans, fills, marked = np.zeros(width), np.full(width, _MISSING), []
        for j in np.flatnonzero(numeric):
            halves = np.sort(values[~np.isnan(values[:, j]), j]) / 2
            fills[j] = 0.0
            if count := len(halves):
                spans[j] = halves[-1] - halves[0]
                fills[j] = halves[(count - 1) // 2] + halves[count // 2]  # the median
            if count < len(values):
                marked.append(j)
        # Measuring in about the widest span keeps squares from overflowing or vanishing.
        # Nor do half-spans overflow, or ratios taken by their exponents.
        fractions, exponents = np.frexp(spans)
        fraction, exponent = math.frexp(spans.max() or 0.5)
        exponent = min(exponent, 1023)
        shifts, unit = np.full(width, -exponent), 2.0**exponent
        if scale:
            shifts = np.where(spans > 0, -exponents - (fractions > fraction), shifts)
        step = 2 * fraction if scale else 2.0 ** min(-exponent, 500)
        squared = metric == "euclidean"
        return cls(numeric, shifts, fills, np.array(marked, int), known, step, unit, squared)

    @property
    def caps(self) -> Array:
        """The most that each coordinate can add to a distance."""
        return np.append(np.where(self.numeric, np.inf, self.step), [self.step] * len(self.marked))

    def points(self, table: Table) -> Array:
        """The coordinates of each row."""
        missing = np.isnan(table.values)
        values = np.where(missing, self.fills, table.values)
        for j, known in self.known.items():
            index = np.searchsorted(known, values[:, j]).clip(max=len(known) - 1)
            index[known[index] != values[:, j]] = -1
            values[:, j] = np.where(missing[:, j], self.fills[j], index)
        # Categories lie two steps apart, so that the cap applies whatever the rounding.
        np.ldexp(values, self.shifts, out=values, where=self.numeric)
        values[:, ~self.numeric] *= 2 * self.step
        return np.ascontiguousarray(np.hstack([values, missing[:, self.marked] * self.step]))

    def features(self, points: Array) -> Array:
        """A (coordinate, category) pair for each column of `one_hot`; NaN stands for a number."""
        pairs = []
        for j, cap in enumerate(self.caps):
            if np.isinf(cap):
                pairs.append((j, np.nan))
            else:
                found, counts = np.unique(points[:, j], return_counts=True)
                frequent = found[np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]]
                pairs.extend((j, category) for category in frequent)
        return np.array(pairs)

    def one_hot(self, features: Array, points: Array) -> Array:
        """Points as plain numbers, with the same Euclidean distances."""
        cells, category = points[:, features[:, 0].astype(int)], features[:, 1]
        return np.where(np.isnan(category), cells, (cells == category) * (self.step / np.sqrt(2)))

    def tree(self, points: Array) -> KDTree:
        return kdtree(points, self.caps, self.squared)

    def reaches(self, a: Array, b: Array) -> Array:
        """The reach from each point of `a` to its partner in `b`, to the bit as a tree has it."""
        total = np.zeros(np.broadcast_shapes(a.shape, b.shape)[:-1])
        for j, cap in enumerate(self.caps):
            gaps = a[..., j] - b[..., j]
            np.minimum(np.abs(gaps, out=gaps), cap, out=gaps)
            total += np.square(gaps, out=gaps) if self.squared else gaps
        return total

    def distances(self, reaches: Array) -> Array:
        """Reaches as distances, in the units of the widest column."""
        return (np.sqrt(reaches) if self.squared else reaches) * self.unit
