"""The distinct inputs of a table, and the labels that each was given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._support.checks import Array


def row_keys(values: Array) -> Array:
    """A sortable key for each row, equal where the rows are. Missing equals missing.

    Rows of non-negative numbers sort in lexicographic order.
    """
    if values.dtype.kind == "f":  # Zero and NaN each have several bit patterns.
        values = np.where(np.isnan(values), np.nan, values + 0.0)
    cells = np.ascontiguousarray(values, values.dtype.newbyteorder(">"))
    return cells.view(f"V{cells[0].nbytes}")[:, 0]


def number_inputs(values: Array) -> Array:
    """For each row, the index of its input among the distinct ones, in the order of `row_keys`."""
    return np.unique(row_keys(values), return_inverse=True)[1]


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
