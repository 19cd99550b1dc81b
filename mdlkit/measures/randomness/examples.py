"""A labelled table as the searches see it: a function on distinct inputs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, show
from ...codes.core.code import Ranked
from ...codes.universal.labels import error_list_bits
from ...data.distinct import Votes, rank_rows
from ...data.table import Table
from ...data.targets import Labels
from ...learners.spheres.covering import uncovered_class
from .canonical import canonical_order

#: A column of at most this many whole numbers is read as categories, as ID3 reads it.
MAX_CATEGORIES = 12


@dataclass(frozen=True, eq=False)
class Column:
    """What a hypothesis may test in one column.

    Attributes
    ----------
    attribute
        Its name in a DataFrame, or else its position.
    values : ndarray
        The cells of the table that occur in it, sorted; NaN comes last.
    ordered : bool
        Whether it is cut at thresholds. If not, it is tested value by value.
    levels : tuple or None
        The categories that `values` index.
    unused : tuple
        The categories that are declared and never occur. A split has a branch for them too.
    """

    attribute: Any
    values: Array
    ordered: bool
    levels: tuple[Any, ...] | None
    unused: tuple[Any, ...]

    @property
    def arity(self) -> int:
        return len(self.values) + len(self.unused)

    def spelled(self) -> tuple[Any, ...]:
        """The values as the user wrote them, with None for missing."""
        cells = [
            None if cell != cell else cell if self.levels is None else self.levels[int(cell)]
            for cell in self.values.tolist()
        ]
        return (*cells, *self.unused)


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows and labels, with the distinct inputs numbered in canonical order.

    Attributes
    ----------
    X
        The data as the user gave it.
    table : Table
    labels : Labels
    columns : tuple of Column
    order : ndarray
        The positions of the columns, in canonical order.
    class_rank : ndarray
        The canonical rank of each class, the largest first.
    cells : ndarray, (columns, inputs)
        Indexes into each column's `values`.
    inputs : ndarray
        The input of each row.
    """

    X: Any
    table: Table
    labels: Labels
    columns: tuple[Column, ...]
    order: Array
    class_rank: Array
    cells: Array
    inputs: Array

    @classmethod
    def of(cls, X: Any, table: Table, labels: Labels) -> "Examples":
        framed = isinstance(X, pd.DataFrame)
        named = framed and X.columns.is_unique
        cells, columns = np.empty(table.values.shape[::-1], np.int32), []
        for j, (numbers, levels) in enumerate(zip(table.values.T, table.levels, strict=True)):
            values, cells[j] = np.unique(numbers, return_inverse=True)
            count = len(values) - np.isnan(values[-1])
            few = count <= 1 or (count <= MAX_CATEGORIES and not (values % 1 > 0).any())
            declared = getattr(X.iloc[:, j].dtype, "categories", ()) if framed else ()
            seen = set(levels or ())
            unused = tuple(category for category in declared if category not in seen)
            attribute = X.columns[j] if named else j
            columns.append(Column(attribute, values, levels is None and not few, levels, unused))
        ordered = np.array([column.ordered for column in columns])
        order, ranks = canonical_order(cells, ordered, labels.codes)
        inputs = rank_rows(ranks[j][cells[j]] for j in order)
        cells = cells.take(np.unique(inputs, return_index=True)[1], axis=1)
        return cls(X, table, labels, tuple(columns), order, ranks[-1], cells, inputs)

    @property
    def n_inputs(self) -> int:
        return int(self.cells.shape[1])

    @cached_property
    def arities(self) -> Array:
        return np.array([column.arity for column in self.columns])

    @cached_property
    def ordered(self) -> Array:
        return np.array([column.ordered for column in self.columns])

    @cached_property
    def votes(self) -> Votes:
        return Votes.of(self.inputs, self.labels.codes)

    @cached_property
    def majority(self) -> Array:
        """A commonest label of each input."""
        return self.votes.majority(self.class_rank)

    @cached_property
    def first_rows(self) -> Array:
        """The first row that has each input."""
        return np.unique(self.inputs, return_index=True)[1]

    @cached_property
    def canonical_rows(self) -> Array:
        """The rows, in an order that does not depend on the one given."""
        return np.lexsort((self.class_rank[self.labels.codes], self.inputs))

    def allows(self, label: int) -> Array:
        """Whether `label` is one of the commonest of each input."""
        votes, allowed = self.votes, np.zeros(self.n_inputs, bool)
        allowed[votes.inputs[votes.winning & (votes.labels == label)]] = True
        return allowed

    def default_class(self, positive: Any) -> int:
        """The class that a cover leaves out: the negative one of two, or else the largest."""
        uncovered = uncovered_class(self.labels, positive)
        return uncovered if self.labels.n_classes == 2 else int(self.class_rank.argmin())

    def tests(self) -> dict[Any, Any]:
        """For each attribute, its number of values or the code of its thresholds."""
        return {c.attribute: _Cuts(c.values[:-1]) if c.ordered else c.arity for c in self.columns}

    def error_bits(self, errors: int) -> float:
        """What it costs to correct that many rows. A hypothesis that fits needs no list."""
        return error_list_bits(len(self.inputs), errors, self.labels.n_classes) if errors else 0.0


@dataclass(frozen=True, eq=False)
class _Cuts(Ranked[float]):
    """One of some sorted thresholds. Unlike `one_of`, it needs no index of them."""

    thresholds: Array

    @property
    def total(self) -> int:
        return len(self.thresholds)

    def rank(self, x: float) -> int:
        rank = int(np.searchsorted(self.thresholds, x))
        if rank == self.total or self.thresholds[rank] != x:
            raise ValueError(f"{show(x)} is not a value at which the column can be cut")
        return rank

    def unrank(self, rank: int) -> float:
        return float(self.thresholds[rank])
