"""A user's X in the forms that the experts read. No label is used, so a receiver has them too."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from ...._support.checks import Array
from ...._support.jit import kernel
from ....data.kinds import column_kinds, numbers
from ....data.table import Table
from .columns import Column
from .words import term_matrix, terms, vocabulary

#: A column of a sparse matrix is also read as a dense one if one row in this many has a value.
_DENSE = 16
#: A value of a number gets an indicator of its own if one row in this many has it.
_COMMON = 16
#: The most indicators whose correlations the linear experts learn. Rarer ones are kept sparse.
_INDICATORS = 48


class Sparse(NamedTuple):
    """Rows of a sparse matrix: row i has ``values[starts[i]:stops[i]]`` in those `columns`."""

    starts: Array
    stops: Array
    columns: Array
    values: Array

    @classmethod
    def empty(cls, rows: int) -> "Sparse":
        nothing = np.zeros(rows, np.int64)
        return cls(nothing, nothing, nothing, np.zeros(0))


class Rows(NamedTuple):
    """Some rows of `Features`.

    Attributes
    ----------
    levels : ndarray of int16
        For the trees: the level of each cell.
    places : ndarray of float32
        For the neighbours: a coordinate for each cell.
    scores, plain : ndarray
        For the linear experts: the numbers as normal scores, or standardised; then the
        indicators; then a constant.
    rest : Sparse
        Also for the linear experts: words, rare categories, and the rest of a sparse X.
    """

    levels: Array
    places: Array
    scores: Array
    plain: Array
    rest: Sparse


@dataclass(frozen=True, eq=False)
class Layout:
    """What was learned from one X, and is applied to any X with the same columns."""

    columns: tuple[Column, ...]
    sources: Array  # for each of `columns`, its place among the cells
    vocabularies: dict[int, dict[str, int]]
    crowded: dict[int, int]  # for a column with more categories than levels, how many it has
    dates: tuple[int, ...]
    frequent: Array  # the columns of a sparse matrix that are read as dense
    units: Array  # for each column of a sparse matrix; 0 if it is not kept sparse
    # For the levels of all the columns in a row:
    offsets: Array
    scores: Array
    places: Array
    slots: Array  # the level's indicator, or -1
    standardisers: Array
    #: For each column, the levels that have an order. Trees test any other for equality.
    ordered: Array

    @property
    def n_numbers(self) -> int:
        return len(self.standardisers)

    @cached_property
    def n_indicators(self) -> int:
        return min(int(self.slots.max(initial=-1)) + 1, _INDICATORS)


@dataclass(frozen=True, eq=False)
class Features:
    """All the rows of one X, held compactly."""

    layout: Layout
    cells: Array
    levels: Array
    rare: Any  # a CSR matrix

    @classmethod
    def of(cls, X: Any) -> Self:
        """From a `Table` or a sparse matrix."""
        dates: tuple[int, ...] = ()
        documents, frequent, units = {}, np.empty(0, int), np.empty(0)
        if isinstance(X, Table):
            kinds = column_kinds(X)
            dates = tuple(j for j, kind in enumerate(kinds) if kind == "date" and X.categorical[j])
            documents = {j: _documents(X, j) for j, kind in enumerate(kinds) if kind == "prose"}
            is_number = [j in dates or not text for j, text in enumerate(X.categorical)]
        else:
            X = _canonical(X)
            filled = np.bincount(X.indices, minlength=X.shape[1])
            frequent = np.flatnonzero(filled * _DENSE >= X.shape[0])
            sizes = np.bincount(X.indices, np.abs(X.data), X.shape[1]) / filled.clip(1)
            units = np.where((filled > 1) & (filled * _DENSE < X.shape[0]), sizes, 0.0)
            is_number = [True] * len(frequent)
        cells = _cells(X, dates, frequent)
        found = [
            (*Column.of(np.ascontiguousarray(cells[:, j]), is_number[j]), j)
            for j in range(cells.shape[1])
            if j not in documents
        ]
        found = [entry for entry in found if _informs(entry[0])]
        # An order that follows from the contents makes the result the same for any order of X.
        found.sort(
            key=lambda entry: (not entry[0].is_number, zlib.crc32(entry[1].astype("<i2").data))
        )
        columns = tuple(column for column, _, _ in found)
        layout = Layout(
            columns,
            np.array([j for _, _, j in found], np.int64),
            {j: vocabulary(texts) for j, texts in documents.items()},
            {j: len(X.categories(j)) for column, _, j in found if column.is_crowded},
            dates,
            frequent,
            units,
            *_lookups(columns),
        )
        return cls._assemble(layout, X, cells, [levels for _, levels, _ in found], documents)

    @classmethod
    def like(cls, layout: Layout, X: Any) -> Self:
        """Other rows with the same columns."""
        X = X if isinstance(X, Table) else _canonical(X)
        cells = _cells(X, layout.dates, layout.frequent)
        levels = [
            column.levels(np.ascontiguousarray(cells[:, j]))
            for column, j in zip(layout.columns, layout.sources, strict=True)
        ]
        documents = {j: _documents(X, j) for j in layout.vocabularies}
        return cls._assemble(layout, X, cells, levels, documents)

    @classmethod
    def _assemble(
        cls, layout: Layout, X: Any, cells: Array, by_column: list[Array], documents: dict[int, Any]
    ) -> Self:
        levels = np.array(by_column, np.int16).reshape(-1, len(cells)).T.copy()
        parts = [_rare_indicators(layout, by_column, len(cells))]
        for j, texts in documents.items():
            which = np.nan_to_num(cells[:, j], nan=len(texts)).astype(np.intp)
            which[which < 0] += len(texts)
            parts.append(term_matrix(texts, layout.vocabularies[j])[which])
        for j, count in layout.crowded.items():
            rows = np.flatnonzero(cells[:, j] >= 0)
            places = rows, cells[rows, j].astype(np.intp)
            parts.append(sparse.csr_array((np.ones(len(rows)), places), (len(cells), count)))
        if not isinstance(X, Table):
            rest = X[:, layout.units > 0]
            # Roots keep a large count or an outlier from swamping the other values in its row.
            ratios = np.abs(rest.data) / layout.units[layout.units > 0][rest.indices]
            rest.data = np.copysign(np.sqrt(ratios), rest.data)
            parts.append(rest)
        rare = sparse.hstack(parts, format="csr") if len(parts) > 1 else parts[0]
        rare.indptr, rare.indices = rare.indptr.astype(np.int64), rare.indices.astype(np.int64)
        return cls(layout, cells, levels, rare)

    def __len__(self) -> int:
        return len(self.cells)

    def take(self, rows: Array) -> Rows:
        it, levels, rare = self.layout, self.levels[rows], self.rare
        places = np.empty(levels.shape, np.float32)
        scores, plain = np.zeros((2, len(rows), it.n_numbers + it.n_indicators + 1))
        _look_up(levels, it.offsets, it.scores, it.places, it.slots, it.n_numbers, places, scores)
        _standardise(self.cells, rows, it.sources, it.standardisers, scores, plain)
        rest = Sparse(rare.indptr[rows], rare.indptr[rows + 1], rare.indices, rare.data)
        return Rows(levels, places, scores, plain, rest)


def _canonical(X: Any) -> Any:
    """A copy in which each stored value is finite, is not 0, and is the only one of its cell."""
    X = sparse.csr_array(X, dtype=float, copy=True)
    X.sum_duplicates()
    X.data = np.nan_to_num(X.data, posinf=1e300, neginf=-1e300)
    X.eliminate_zeros()
    return X


def _documents(table: Table, column: int) -> list[list[str]]:
    return [terms(text) for text in table.categories(column)]


def _cells(X: Any, dates: tuple[int, ...], frequent: Array) -> Array:
    cells: Array = X.values if isinstance(X, Table) else X[:, frequent].toarray(order="C")
    if dates:
        cells = cells.copy()
        for j in dates:
            cells[:, j] = numbers(X, j)
    cells.flags.writeable = False
    return cells


def _informs(column: Column) -> bool:
    """Whether a column varies and, if it holds categories, whether any comes twice."""
    recurs = column.is_number or column.counts.max() > 1
    return bool(recurs and np.count_nonzero(column.counts) > 1)


def _lookups(columns: tuple[Column, ...]) -> tuple[Array, ...]:
    scores, places, weights = [np.empty(0)], [np.empty(0)], [np.empty(0, int)]
    for column in columns:
        counts, rows = column.counts, int(column.counts.sum())
        wanted = counts > 1
        if column.is_number:
            scores.append(column.scores())
            places.append(scores[-1])
            wanted[:-1] &= (counts[:-1] * _COMMON >= rows) & (len(column.knots) > 2)
        else:
            scores.append(np.zeros(len(counts)))
            places.append(np.arange(0, 4 * len(counts), 4, dtype=float))
            wanted[counts.argmax()] &= np.count_nonzero(counts) > 2
        # A category has nothing but its indicators, so those come first.
        weights.append(wanted * (counts + rows * (not column.is_number)))
    weight = np.concatenate(weights)
    slots = np.where(weight > 0, np.argsort(-weight, kind="stable").argsort(), -1)
    return (
        np.cumsum([0, *(len(column.counts) for column in columns)]),
        np.concatenate(scores),
        np.concatenate(places),
        slots,
        np.array([c.standardiser() for c in columns if c.is_number]).reshape(-1, 4),
        np.array([len(c.knots) * c.is_number for c in columns], np.int64),
    )


def _rare_indicators(layout: Layout, by_column: list[Array], rows: int) -> Any:
    width = int(layout.slots.max(initial=-1)) + 1 - layout.n_indicators
    tables = np.split(layout.slots - layout.n_indicators, layout.offsets[1:-1])
    slots = [
        table.astype(np.int32)[levels]
        for table, levels in zip(tables, by_column, strict=False)
        if table.max() >= 0
    ]
    grid = np.array(slots, np.int32).reshape(-1, rows).T
    starts, columns = np.append(0, (grid >= 0).sum(axis=1).cumsum()), grid[grid >= 0]
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (rows, width))


@kernel
def _look_up(
    levels: Array,
    offsets: Array,
    score_of: Array,
    place_of: Array,
    slot_of: Array,
    n_numbers: int,
    places: Array,
    scores: Array,
) -> None:
    last = scores.shape[1] - 1
    for i in range(len(levels)):
        for j in range(levels.shape[1]):
            level = offsets[j] + levels[i, j]
            places[i, j] = place_of[level]
            if j < n_numbers:
                scores[i, j] = score_of[level]
            if 0 <= slot_of[level] < last - n_numbers:
                scores[i, n_numbers + slot_of[level]] = 1.0
        scores[i, last] = 1.0


@kernel
def _standardise(
    cells: Array, rows: Array, sources: Array, standardisers: Array, scores: Array, plain: Array
) -> None:
    for i in range(len(rows)):
        for j in range(len(standardisers)):
            cell = cells[rows[i], sources[j]] / 16
            if cell == cell:
                cell = min(max(cell, standardisers[j, 0]), standardisers[j, 1])
                plain[i, j] = (cell - standardisers[j, 2]) / standardisers[j, 3]
        for j in range(len(standardisers), plain.shape[1]):
            plain[i, j] = scores[i, j]
