"""A user's X as one array of numbers, with the names and categories of its columns."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .._support.checks import Array, show
from .containers import as_grid

_KINDS = {"i": "integer", "u": "integer", "f": "floating", "M": "datetime", "m": "timedelta"}
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "complex")
_TIMES = {"date": pd.Timestamp, "datetime": pd.Timestamp, "timedelta": pd.Timedelta}
_EPOCH = np.datetime64(0, "s")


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
    times : dict
        For a column of dates or durations, whose cells are seconds: the pandas type of a cell.
    """

    values: Array
    names: tuple[str, ...]
    levels: tuple[tuple[Any, ...] | None, ...]
    unseen: dict[int, tuple[Any, ...]] = field(default_factory=dict)
    times: dict[int, type] = field(default_factory=dict)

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

    def categories(self, column: int) -> tuple[Any, ...]:
        """What the cells of a categorical column index, the negative ones included."""
        return (*(self.levels[column] or ()), *self.unseen.get(column, ()))

    def without(self, columns: Collection[int]) -> "Table":
        """The table less some columns."""
        kept = [j for j in range(len(self.names)) if j not in columns]
        return Table(
            self.values[:, kept] if columns else self.values,
            tuple(self.names[j] for j in kept),
            tuple(self.levels[j] for j in kept),
            {i: self.unseen[j] for i, j in enumerate(kept) if j in self.unseen},
            {i: self.times[j] for i, j in enumerate(kept) if j in self.times},
        )

    def spell(self, column: int, value: float, digits: int = 15) -> str:
        """A cell as the user wrote it; a number is rounded to `digits`."""
        if np.isnan(value):
            return "missing"
        if column in self.times:
            # The edge of a bin needs no fraction of a second, unless the times are short.
            seconds = round(value, 0 if digits < 10 and abs(value) > 1000 else 6)
            return str(self.times[column](seconds, unit="s")).removesuffix(" 00:00:00")
        if self.levels[column] is None:
            return f"{value:.{digits}g}"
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


def as_table(
    X: Any, name: str = "X", like: Table | None = None, *, infinite: bool = False
) -> Table:
    """Read an array, a sparse matrix, a list of rows, a pandas, polars or Arrow table, or a column.

    A column is numeric if it holds only numbers or dates, and categorical otherwise. With
    `like`, columns get the types and categories of that table. Infinity is refused, unless
    `infinite` allows it.
    """
    if isinstance(X, Table):
        return X
    X = as_grid(X, name)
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

    names = [f"x{j}" for j in range(width)] if isinstance(X, np.ndarray) else X.columns.tolist()
    values = None if like is not None and like.categorical.any() else _plain_numbers(X)
    if values is None:
        table = _read_columns(X, tuple(map(str, names)), name, like)
        return table if infinite else check_finite(table, name)
    if like is None:
        return Table(values, tuple(map(str, names)), (None,) * width)
    return Table(values, like.names, like.levels, times=like.times)


def check_finite(table: Table, name: str) -> Table:
    """The table, if no cell is infinite."""
    if (infinite := np.isinf(table.values)).any():
        row, j = np.unravel_index(infinite.argmax(), infinite.shape)
        raise ValueError(f"column {table.names[j]!r} of {name} holds infinity, in row {row}")
    return table


def ordered(items: Iterable[Any]) -> list[Any]:
    """Sort values; those that do not compare go by type and then by text."""
    items = list(items)
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=lambda item: (type(item).__name__, repr(item)))


def _moderate(values: Array) -> bool:
    """Whether no cell is infinite, or an integer that a float may have rounded."""
    most, least = (np.fmax, np.fmin) if values.dtype.kind == "f" else (np.maximum, np.minimum)
    highest, lowest = most.reduce(values, axis=None), least.reduce(values, axis=None)
    return not (float(highest) >= 2.0**53 or float(lowest) <= -(2.0**53))


def _plain_numbers(X: Any) -> Array | None:
    """All the cells at once, if no column needs a closer look."""
    if isinstance(X, pd.DataFrame):
        dtypes = set(X.dtypes.tolist())
        if not all(dtype.kind in "iuf" for dtype in dtypes):
            return None
        alike = len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype)
        X = X.to_numpy() if alike else X.to_numpy(float, na_value=np.nan)
    return np.asarray(X, float, order="C") if X.dtype.kind in "biuf" and _moderate(X) else None


def _read_columns(X: Any, names: tuple[str, ...], name: str, like: Table | None) -> Table:
    values, levels, unseen, times = np.empty(X.shape), [], {}, {}
    if isinstance(X, np.ndarray):
        columns = (pd.Series(cells, dtype=object if X.dtype == object else None) for cells in X.T)
    else:
        columns = (column for _, column in X.items())
    for j, column in enumerate(columns):
        where = f"column {names[j]!r} of {name}"
        known = None if like is None else like.levels[j]
        if known is None and (like is not None or _is_numeric(column)):
            values[:, j], time = _numbers(column, where)
            if time:
                times[j] = time
        else:
            codes, found = _factorize(column, where)
            if known is None:
                known = tuple(ordered(found))
            elif new := set(found).difference(known):
                unseen[j] = tuple(ordered(new))
            values[:, j] = _recode(codes, found, known, unseen.get(j, ()))
        levels.append(known)
    if like is None:
        return Table(values, names, tuple(levels), times=times)
    return Table(values, like.names, like.levels, unseen, like.times)


def _content(column: Any) -> str:
    """What a column holds, in the words of `pandas.api.types.infer_dtype`."""
    return _KINDS.get(column.dtype.kind) or str(pd.api.types.infer_dtype(column))


def _is_numeric(column: Any) -> bool:
    if column.dtype == object:
        column = column.dropna()  # if nothing is left, later rows may hold anything
    if (content := _content(column)) == "integer":
        # Identifiers too long for a float stay distinct as categories.
        return not (column.abs() >= 2**53).any()
    return content in _NUMBERS or content in _TIMES


def _numbers(column: Any, where: str) -> tuple[Array, type | None]:
    """The column as floats, and the type of its cells if they are seconds."""
    if column.dtype.kind == "O":
        column = column.astype(object).where(column.notna(), np.nan)
    content = _content(column.dropna() if column.dtype == object else column)
    if content == "complex":
        raise ValueError(f"Complex data not supported: {where}")
    if (time := _TIMES.get(content)) is pd.Timestamp:
        column = pd.DatetimeIndex(pd.to_datetime(column, utc=True)).tz_convert(None) - _EPOCH
    if time:
        column = pd.TimedeltaIndex(column).total_seconds()
    elif content not in (*_NUMBERS, "boolean", "empty"):
        for cell in (cell for cell in column.dropna() if not isinstance(cell, Real)):
            raise ValueError(f"{where} held numbers in training, but now holds {show(cell)}")
    numbers: Array = column.to_numpy(float, na_value=np.nan)
    return numbers, time


def _factorize(column: Any, where: str) -> tuple[Array, list[Any]]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories, codes = column.dtype.categories.tolist(), column.array.codes.astype(np.intp)
        if codes.min() >= 0 and np.bincount(codes, minlength=len(categories)).all():
            return codes, categories
    try:
        codes, found = column.array.factorize()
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
