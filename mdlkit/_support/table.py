"""A user's X as one array of numbers, with the names and categories of its columns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .checks import Array, show

#: The most cells that a sparse matrix may have when it is made dense.
MAX_DENSE_CELLS = 500_000_000


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of features.

    Attributes
    ----------
    values : ndarray of float64, (rows, columns)
        Numbers as they are, categories as indexes into `levels`, and NaN where missing.
        Always C-contiguous and read-only, so that each kernel is compiled once.
    names : tuple of str
    levels : tuple
        For each column its sorted categories, or None for a numeric column.
    unseen : dict
        In a table read like another: for a column, the categories that the other lacks.
        Their cells are negative, and index this tuple from its end.
    """

    values: Array
    names: tuple[str, ...]
    levels: tuple[tuple[Any, ...] | None, ...]
    unseen: dict[int, tuple[Any, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        values = np.ascontiguousarray(self.values).view()
        values.flags.writeable = False
        object.__setattr__(self, "values", values)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array | slice) -> "Table":
        return replace(self, values=self.values[rows])

    def header(self) -> "Table":
        """The columns without their rows: what a fitted model keeps."""
        return replace(self, values=np.empty((0, len(self.names))))

    def spell(self, column: int, value: float) -> str:
        """A cell as the user wrote it."""
        if np.isnan(value):
            return "missing"
        if self.levels[column] is None:
            return f"{value:.15g}"
        return str(self._category(column, value))

    def distinct(self, column: int) -> Array:
        """The values in a column, in the order of what they stand for; NaN comes last."""
        if column not in self._distinct:
            values = np.unique(self.values[:, column])
            if column in self.unseen:
                cells = {self._category(column, v): v for v in values[~np.isnan(values)]}
                values[: len(cells)] = [cells[category] for category in ordered(cells)]
            self._distinct[column] = values
        return self._distinct[column]

    @cached_property
    def census(self) -> tuple[Array, Array, Array]:
        """By column: the number of values, whether all are whole, and whether any is missing."""
        columns = [self.distinct(j) for j in range(len(self.names))]
        missing = np.array([np.isnan(values[-1]) for values in columns])
        integral = np.array([not (values % 1 > 0).any() for values in columns])
        return np.array([len(values) for values in columns]) - missing, integral, missing

    @cached_property
    def categorical(self) -> Array:
        """Whether each column holds categories."""
        return np.array([levels is not None for levels in self.levels])

    @cached_property
    def _distinct(self) -> dict[int, Array]:
        return {}

    def _category(self, column: int, value: float) -> Any:
        return (self.unseen[column] if value < 0 else self.levels[column] or ())[int(value)]


def as_table(X: Any, name: str = "X", like: Table | None = None) -> Table:
    """Read an array, a sparse matrix, a list of rows or a DataFrame.

    A column is numeric if it holds only numbers or dates, and categorical otherwise. With
    `like`, columns get the types and categories of that table.
    """
    if isinstance(X, Table):
        return X
    if not isinstance(X, pd.DataFrame):
        X = _as_array(X, name)
    rows, width = X.shape
    if rows == 0:
        raise ValueError(f"{name} has no rows")
    if width == 0:
        raise ValueError(
            f"{name} has no columns: 0 feature(s) (shape={X.shape}) "
            "while a minimum of 1 is required."
        )
    if like is not None and width != len(like.names):
        raise ValueError(f"{name} has {width} columns, but the model has {len(like.names)}")

    framed = isinstance(X, pd.DataFrame)
    names = tuple(map(str, X.columns)) if framed else tuple([f"x{j}" for j in range(width)])
    kinds = {dtype.kind for dtype in X.dtypes} if framed else {X.dtype.kind}
    levels: list[tuple[Any, ...] | None] = [None] * width
    values, unseen = None, {}
    if kinds <= set("iuf" if framed else "biuf") and (like is None or not like.categorical.any()):
        values = X.to_numpy(float, na_value=np.nan) if framed else np.asarray(X, float, order="C")
    if values is None or not _moderate(values):
        values = np.empty((rows, width))
        for j in range(width):
            column = X.iloc[:, j] if framed else pd.Series(X[:, j])
            where = f"column {names[j]!r} of {name}"
            if like is None:
                values[:, j], levels[j] = _read_column(column, where)
            elif (known := like.levels[j]) is None:
                values[:, j] = _read_numbers(column, where)
            else:
                codes, found = _factorize(column, where)
                if new := tuple(ordered(set(found).difference(known))):
                    unseen[j] = new
                values[:, j] = _recode(codes, found, known, new)
    if like is None:
        return Table(values, names, tuple(levels))
    return Table(values, like.names, like.levels, unseen)


def ordered(items: Iterable[Any]) -> list[Any]:
    """Sort values; those that do not compare go by type and then by text."""
    items = list(items)
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=lambda item: (type(item).__name__, repr(item)))


def _as_array(X: Any, name: str) -> Array:
    if sparse.issparse(X):
        if np.prod(X.shape, dtype=float) > MAX_DENSE_CELLS:
            raise ValueError(
                f"{name} is a sparse matrix of shape {X.shape}, and at most {MAX_DENSE_CELLS:,} "
                "cells can be made dense; use a scikit-learn learner that takes sparse input"
            )
        X = X.toarray()
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length") from None
    if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
        array = np.array(X, dtype=object)  # keep the numbers in rows that also hold text
    if array.ndim != 2:
        if array.size == 0:
            raise ValueError(f"{name} has no rows")
        raise ValueError(
            f"{name} must have rows and columns, but its shape is {array.shape}. "
            "Reshape your data; a single feature is array.reshape(-1, 1)"
        )
    return array


def _moderate(values: Array) -> bool:
    """Whether no cell is infinite, or an integer that a float may have rounded."""
    highest, lowest = np.fmax.reduce(values, axis=None), np.fmin.reduce(values, axis=None)
    return not (highest >= 2.0**53 or lowest <= -(2.0**53))


def _read_column(column: Any, where: str) -> tuple[Array, tuple[Any, ...] | None]:
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    blank = column.dtype.kind == "O" and column.isna().all()  # later rows may hold anything
    numbers = None if declared or blank else _numbers(column, where)
    if numbers is not None:
        # Identifiers too long for a float stay distinct as categories.
        kind = "" if _moderate(numbers) else pd.api.types.infer_dtype(column)
        if kind != "integer" and pd.api.types.infer_dtype(column) != "boolean":
            return numbers, None
    codes, found = _factorize(column, where)
    levels = tuple(ordered(found))
    return _recode(codes, found, levels), levels


def _read_numbers(column: Any, where: str) -> Array:
    numbers = _numbers(column, where)
    if numbers is None:
        text = next(cell for cell in column.dropna() if not isinstance(cell, Real))
        raise ValueError(f"{where} held numbers in training, but now holds {show(text)}")
    return numbers


def _numbers(column: Any, where: str) -> Array | None:
    """The column as floats, if that is what it holds."""
    kind = column.dtype.kind
    if kind == "c":
        raise ValueError(f"Complex data not supported: {where}")
    if kind in "mM":
        span = column if kind == "m" else column - pd.Timestamp(0, tz=column.dt.tz)
        column = span.dt.total_seconds()
    elif kind not in "biuf":
        if isinstance(column.dtype, pd.CategoricalDtype):
            column = column.astype(object)
        present = column.dropna()
        numeric = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")
        if len(present) and pd.api.types.infer_dtype(present) not in numeric:
            return None
        column = column.astype(object).where(column.notna(), np.nan)
    numbers: Array = column.to_numpy(float, na_value=np.nan)
    if (infinite := np.isinf(numbers)).any():
        raise ValueError(f"{where} holds infinity, in row {infinite.argmax()}")
    return numbers


def _factorize(column: Any, where: str) -> tuple[Array, list[Any]]:
    try:
        codes, found = pd.factorize(column)
    except TypeError as error:
        raise TypeError(
            f"{where}: each argument must be a string or a number, but found an {error}"
        ) from None
    return codes, found.tolist()


def _recode(
    codes: Array, found: list[Any], levels: tuple[Any, ...], unseen: tuple[Any, ...] = ()
) -> Array:
    index = {level: i for i, level in enumerate((*unseen, *levels), -len(unseen))}
    # pandas codes a missing cell as -1, which picks the last entry.
    lookup: Array = np.array([*(index[value] for value in found), np.nan])[codes]
    return lookup
