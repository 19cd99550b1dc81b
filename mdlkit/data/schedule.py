"""The order in which rows are sent, and how they are split into blocks, batches and folds."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from .._support.checks import Array
from .._support.shuffle import permutation

#: The fewest rows in the first block, where the data allow.
FIRST_BLOCK = 16
_BATCHES_IN_A_BLOCK = 8


@dataclass(frozen=True, eq=False)
class Schedule:
    """An order of the rows, cut into blocks that double up to half of them.

    A user's learner is refitted after each block. The mixture learns after each *batch*, which
    is a part of a block.

    Attributes
    ----------
    bounds : tuple of int
        The positions at which blocks start and end.
    cuts : ndarray or None
        The only positions at which they may, if rows must stay together.
    by_blocks : bool
        Whether the mixture's experts too learn only after each block, and its mixer alone sooner.
    """

    order: Array
    bounds: tuple[int, ...]
    cuts: Array | None = None
    by_blocks: bool = False

    @classmethod
    def draw(cls, rows: int, groups: Array | None, random: np.random.Generator) -> Self:
        """Shuffled rows, in which each group stays together."""
        order = permutation(random, rows)
        if groups is not None:
            turn = permutation(random, groups.max() + 1)[groups]
            order = order[turn[order].argsort(kind="stable")]
        return cls(order, _bounds(rows, rows, cuts := _cuts(order, groups)), cuts)

    @classmethod
    def holding_out(cls, held: Array, groups: Array | None, random: np.random.Generator) -> Self:
        """The same, with a last block of the rows where `held` is true: a fold's turn."""
        order = cls.draw(len(held), groups, random).order
        order, others = order[held[order].argsort(kind="stable")], int(np.count_nonzero(~held))
        cuts = _cuts(order, groups)
        return cls(order, (*_bounds(others, others, cuts), len(held)), cuts, True)

    @classmethod
    def in_time(cls, times: Array, groups: Array | None, shift: int = 0) -> Self:
        """Rows in time order. Each `shift` moves the ends of the blocks a twelfth earlier."""
        order = times.argsort(kind="stable")
        apart = np.diff(times[order]) > 0
        if groups is not None:
            last = np.zeros(groups.max() + 1, int)
            last[groups[order]] = np.arange(len(order))
            apart &= (np.maximum.accumulate(last[groups[order]]) == np.arange(len(order)))[:-1]
        if not apart.any():
            raise ValueError(
                "time must hold at least 2 different values"
                if groups is None
                else "the groups overlap in time, so none can be sent before the others. Pass "
                "time= to forecast later rows of these groups, or groups= to forecast new groups"
            )
        cuts, rows = np.flatnonzero(apart) + 1, len(order)
        return cls(order, _bounds(rows, rows - rows * shift // 12, cuts), cuts, True)

    def spans(self) -> list[tuple[int, int]]:
        """Where each block starts and stops."""
        return list(pairwise(self.bounds))

    def batches(self) -> list[Array]:
        """The rows of each batch."""
        bounds, count = np.array(self.bounds), _BATCHES_IN_A_BLOCK
        ends = bounds[:-1, None] + np.diff(bounds)[:, None] * np.arange(count) // count
        ends = np.unique(_nearest(ends[ends > 0], self.cuts)).tolist()
        return [self.order[start:stop] for start, stop in pairwise([0, *ends, len(self.order)])]


def deal(codes: Array, groups: Array | None, folds: int, random: np.random.Generator) -> Array:
    """Each row's fold: whole groups are dealt in turn, or else rows in order of target."""
    if groups is not None:
        fold: Array = permutation(random, groups.max() + 1)[groups] % folds
        return fold
    if len(codes) < 2:
        raise ValueError("holding rows out needs at least 2 rows")
    order = permutation(random, len(codes))
    fold = np.empty_like(order)
    fold[order[codes[order].argsort(kind="stable")]] = np.arange(len(order)) % folds
    return fold


def _cuts(order: Array, groups: Array | None) -> Array | None:
    return None if groups is None else np.flatnonzero(np.diff(groups[order])) + 1


def _bounds(rows: int, whole: int, cuts: Array | None) -> tuple[int, ...]:
    halves = [whole >> i for i in range(1, whole.bit_length())]
    halves[1:] = [half for half in halves[1:] if half >= FIRST_BLOCK]
    return tuple(sorted({0, *_nearest(np.array(halves, int), cuts).tolist(), rows}))


def _nearest(positions: Array, cuts: Array | None) -> Array:
    """The cut nearest to each position; of two, the earlier."""
    if cuts is None:
        return positions
    nearest: Array = cuts[np.searchsorted(cuts[:-1] + cuts[1:], 2 * positions)]
    return nearest
