"""A labelled table as the searches see it: a function on distinct inputs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..._support.checks import Array, show
from ..._support.data import as_data
from ..._support.table import Table
from ..._support.targets import Labels
from ...codes.code import Ranked
from ...codes.labels import error_list_bits
from ...learners.inputs import Votes, number_inputs
from ...learners.sphere_cover import uncovered_class
from .canonical import canonical_order

#: A column of at most this many whole numbers is read as categories, as ID3 reads it.
MAX_CATEGORIES = 12


@dataclass(frozen=True, eq=False)
class Coded:
    """A table with each cell as the index of its value.

    Attributes
    ----------
    X
        The data as the user gave it.
    rows : ndarray
        The rows of `X` that `table` holds.
    table : Table
    values : list of ndarray
        The sorted cells of `table` that occur in each column; NaN comes last.
    cells : ndarray, (columns, rows)
    whole : ndarray of bool
        The columns of categories or of whole numbers.
    ordered : ndarray of bool
        The columns that are cut at thresholds. The others are tested value by value.
    """

    X: Any
    rows: Array
    table: Table
    values: list[Array]
    cells: Array
    whole: Array
    ordered: Array

    @classmethod
    def of(cls, X: Any, table: Table, rows: Array | None = None) -> "Coded":
        rows = np.arange(len(table)) if rows is None else rows
        cells, values = np.empty(table.values.shape[::-1], np.int32), []
        for j, column in enumerate(np.ascontiguousarray(table.values.T)):
            found, cells[j] = np.unique(column, return_inverse=True)
            values.append(found)
        numbers = np.array([len(found) - np.isnan(found[-1]) for found in values])
        whole = np.array([not (found > np.floor(found)).any() for found in values])
        few = (numbers <= 1) | (whole & (numbers <= MAX_CATEGORIES))
        return cls(X, rows, table, values, cells, whole, ~table.categorical & ~few)


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows and labels, with the distinct inputs numbered in canonical order.

    Attributes
    ----------
    X, rows, table, values, ordered
        As in `Coded`.
    labels : Labels
    attributes : tuple
        What a hypothesis calls each column.
    columns : ndarray
        The columns, in canonical order.
    class_rank : ndarray
        The canonical rank of each class, the largest first.
    cells : ndarray, (columns, inputs)
        Indexes into `values`.
    inputs : ndarray
        The input of each row.
    """

    X: Any
    rows: Array
    table: Table
    values: list[Array]
    ordered: Array
    labels: Labels
    attributes: tuple[Any, ...]
    columns: Array
    class_rank: Array
    cells: Array
    inputs: Array

    @classmethod
    def of(cls, coded: Coded, labels: Labels) -> "Examples":
        names, cells = coded.table.names, coded.cells
        columns, ranks = canonical_order(cells, coded.ordered, [labels.codes])
        inputs = number_inputs(np.stack([ranks[j].astype(np.int32)[cells[j]] for j in columns]).T)
        named = hasattr(coded.X, "columns") and len(set(names)) == len(names)
        return cls(
            coded.X,
            coded.rows,
            coded.table,
            coded.values,
            coded.ordered,
            labels,
            attributes=names if named else tuple(range(len(names))),
            columns=columns,
            class_rank=np.r_[ranks[-1], len(ranks[-1]) : labels.n_classes],
            cells=cells.take(np.unique(inputs, return_index=True)[1], axis=1),
            inputs=inputs,
        )

    def sample(self, rows: Array) -> "Examples":
        """Some of the rows, with the columns and values of the whole."""
        present, inputs = np.unique(self.inputs[rows], return_inverse=True)
        return replace(
            self,
            rows=self.rows[rows],
            table=self.table[rows],
            labels=self.labels[rows],
            cells=self.cells.take(present, axis=1),
            inputs=inputs,
        )

    @property
    def n_inputs(self) -> int:
        return int(self.cells.shape[1])

    @cached_property
    def arities(self) -> Array:
        return np.array([len(found) for found in self.values])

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
        return {
            attribute: _Cuts(values[:-1]) if ordered else len(values)
            for attribute, values, ordered in zip(
                self.attributes, self.values, self.ordered, strict=True
            )
        }

    def error_bits(self, errors: int) -> float:
        """What it costs to correct that many rows. A hypothesis that fits needs no list."""
        return error_list_bits(len(self.inputs), errors, self.labels.n_classes) if errors else 0.0

    def spelled(self, column: int) -> tuple[Any, ...]:
        """A column's values as the user wrote them, with None for missing."""
        levels = self.table.levels[column]
        return tuple(
            None if cell != cell else cell if levels is None else levels[int(cell)]
            for cell in self.values[column].tolist()
        )


def tiny_examples() -> Examples:
    """Exclusive or: enough to make a search compile its kernels."""
    table, labels = as_data([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    return Examples.of(Coded.of(table, table), labels)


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


