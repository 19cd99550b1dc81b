"""A column as a few thousand levels at most, so that no unit, skew or outlier matters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from ..arithmetic import total

#: The most levels of one column. The last is for missing cells.
MAX_LEVELS = 4096
#: The standard deviation of Tukey's lambda distribution at 1/8, which is very nearly normal.
_TUKEY = 0.1856
#: The quantiles between which the bulk of a column lies.
_BULK = np.array([0.03, 0.97])


@dataclass(frozen=True, eq=False)
class Column:
    """How the cells of one column become levels, and what each level stands for.

    Attributes
    ----------
    knots : ndarray
        Sorted cells, one for each level. A number goes to the nearest; a category must match.
    counts : ndarray
        The rows at each level, and then the rows that are missing.
    is_number : bool
    """

    knots: Array
    counts: Array
    is_number: bool

    @classmethod
    def of(cls, cells: Array, is_number: bool) -> tuple[Self, Array]:
        """The column, and the level of each of its cells."""
        present = np.sort(cells)[: np.count_nonzero(cells == cells)]
        knots = present[np.flatnonzero(present[1:] != present[:-1])]
        knots = np.append(knots, present[-1:])
        if len(knots) >= MAX_LEVELS and is_number:
            knots = np.unique(present[np.arange(1, 2 * MAX_LEVELS - 1, 2) * len(present) >> 13])
        elif len(knots) >= MAX_LEVELS:
            counts = np.diff(np.searchsorted(present, knots, "right"), prepend=0)
            knots = np.sort(knots[np.argsort(-counts, kind="stable")[: MAX_LEVELS - 1]])
        levels = _levels(cells, knots, is_number)
        return cls(knots, np.bincount(levels, minlength=len(knots) + 1), is_number), levels

    @property
    def is_crowded(self) -> bool:
        """Whether it may have categories that found no level."""
        return not self.is_number and len(self.knots) == MAX_LEVELS - 1

    def levels(self, cells: Array) -> Array:
        return _levels(cells, self.knots, self.is_number)

    def shares_below(self) -> Array:
        """For each level the share of the cells below it, counting half of its own."""
        counts = self.counts[:-1]
        return np.append((2 * counts.cumsum() - counts) / (2 * max(counts.sum(), 1)), 0.5)

    def scores(self) -> Array:
        """The normal score of each level, standardised. A missing cell has the mean."""
        below = self.shares_below()
        low, high = (np.sqrt(np.sqrt(np.sqrt(p))) for p in (below, 1 - below))
        scores = (low - high) / _TUKEY
        mean, deviation = self._moments(scores[:-1])
        return np.append((scores[:-1] - mean) / max(deviation, 0.5), 0.0)

    def standardiser(self) -> tuple[float, float, float, float]:
        """The fences that hold in outliers, and the mean and deviation of what lies within."""
        finite = self.knots[np.isfinite(self.knots)]
        if len(finite) < 2:
            return 0.0, 0.0, 0.0, 1.0
        first, last = np.searchsorted(self.counts[:-1].cumsum(), self.counts[:-1].sum() * _BULK)
        low, high = self.knots[[first, last]].clip(finite[0], finite[-1]) / 16  # against overflow
        if low == high:
            low, high = finite[[0, -1]] / 16
        width = high - low or 1.0
        within = ((self.knots / 16).clip(low - 3 * width, high + 3 * width) - low) / width
        mean, deviation = self._moments(within)
        return low - 3 * width, high + 3 * width, low + mean * width, deviation * width or 1.0

    def _moments(self, values: Array) -> tuple[float, float]:
        shares = self.counts[:-1] / max(self.counts[:-1].sum(), 1)
        mean = total(shares * values)
        return mean, float(np.sqrt(total(shares * np.square(values - mean))))


@kernel
def _levels(cells: Array, knots: Array, is_number: bool) -> Array:
    levels = np.empty(len(cells), np.int16)
    for i in range(len(cells)):
        cell, level, span = cells[i], 0, len(knots)
        while span > 1:
            half = span >> 1
            level += half * (knots[level + half] <= cell)
            span -= half
        if not len(knots) or cell != cell or (not is_number and cell != knots[level]):
            level = len(knots)
        elif level + 1 < len(knots) and cell - knots[level] > knots[level + 1] - cell:
            level += 1
        levels[i] = level
    return levels
