"""The distinct inputs of a table, and the labels that each was given."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._support.checks import Array
from .._support.jit import kernel


@dataclass(frozen=True, eq=False)
class Inputs:
    """The distinct rows of a table as they first appear, hashed. Missing equals missing."""

    values: Array
    _slots: Array

    @classmethod
    def of(cls, values: Array) -> tuple["Inputs", Array]:
        """The inputs, and the index of each row among them."""
        slots = np.full(2 << len(values).bit_length(), -1, np.int32)
        indexes, firsts = _fill(slots, values)
        return cls(values[firsts], slots), indexes

    def find(self, values: Array) -> Array:
        """The index of each row among the inputs, or -1."""
        return _find(self._slots, self.values, values)


@kernel
def _fill(slots: Array, values: Array) -> tuple[Array, Array]:
    """Put each input's index in a slot. Returns each row's index, and each input's first row."""
    indexes, firsts, count = _hashes(values), np.empty(len(values), np.int64), 0
    for i in range(len(values)):
        slot = indexes[i] & (len(slots) - 1)
        while slots[slot] >= 0 and not _equal(values[i], values[firsts[slots[slot]]]):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], firsts[count], count = count, i, count + 1
        indexes[i] = slots[slot]
    return indexes, firsts[:count]


@kernel
def _find(slots: Array, known: Array, values: Array) -> Array:
    indexes = _hashes(values)
    for i in range(len(values)):
        slot = indexes[i] & (len(slots) - 1)
        while slots[slot] >= 0 and not _equal(values[i], known[slots[slot]]):
            slot = (slot + 1) & (len(slots) - 1)
        indexes[i] = slots[slot]
    return indexes


@kernel
def _hashes(values: Array) -> Array:
    hashes = np.empty(len(values), np.int64)
    for i in range(len(values)):
        mixed = np.uint64(0)
        for x in values[i]:  # Zero and NaN each have several bit patterns.
            mixed ^= np.float64(x + 0.0 if x == x else np.inf).view(np.uint64)
            mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
        hashes[i] = mixed >> np.uint64(32)
    return hashes


@kernel
def _equal(a: Array, b: Array) -> bool:
    j = 0
    while j < len(a) and (a[j] == b[j] or (a[j] != a[j] and b[j] != b[j])):
        j += 1
    return j == len(a)


def rank_rows(columns: Iterable[Array]) -> Array:
    """Each row's lexicographic rank among the distinct rows, from columns of indexes."""
    keys, span = np.zeros(1, np.int64), 1
    for column in columns:
        if span * (options := int(column.max()) + 1) >= 2**63:
            found, keys = np.unique(keys, return_inverse=True)
            if (span := len(found)) == len(keys):
                return keys
        keys, span = keys * options + column, span * options
    return np.unique(keys, return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class Votes:
    """The distinct (input, label) pairs in sorted order, and the number of rows with each."""

    inputs: Array
    labels: Array
    counts: Array

    @classmethod
    def of(cls, inputs: Array, labels: Array) -> "Votes":
        """Count the rows. Every input from 0 up to the greatest must occur."""
        k = int(labels.max()) + 1
        pairs, counts = np.unique(inputs * k + labels, return_counts=True)
        return cls(pairs // k, pairs % k, counts)

    @cached_property
    def _most(self) -> Array:
        firsts = np.flatnonzero(np.diff(self.inputs, prepend=-1))
        return np.maximum.reduceat(self.counts, firsts)

    @cached_property
    def winning(self) -> Array:
        """Whether each pair's label is one of its input's commonest."""
        winning: Array = self.counts == self._most[self.inputs]
        return winning

    @property
    def errors(self) -> int:
        """The fewest rows that any function of the input gets wrong."""
        return int(self.counts.sum() - self._most.sum())

    @property
    def entropy(self) -> int:
        """The pairs outside the label that has most of them."""
        return int(len(self.labels) - np.bincount(self.labels).max())

    def majority(self, rank: Array) -> Array:
        """Each input's commonest label; on a tie, the one of least `rank`."""
        least = np.full(len(self._most), len(rank))
        np.minimum.at(least, self.inputs[self.winning], rank[self.labels[self.winning]])
        return np.argsort(rank).take(least)
