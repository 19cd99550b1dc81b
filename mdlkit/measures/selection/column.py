"""One column of a user's data as integers, and the part of a message that says what is missing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, show
from ...codes.core.choices import flag
from ...codes.core.code import Steps
from ...codes.core.language import itself, language, named, reject
from ...codes.reals.grid import Grid
from ...codes.universal.memoryless import kt, kt_bits
from ...data.precision import recorded_precision

#: No value may be more steps of the precision from 0, so that differences fit in floats.
_MOST_STEPS = 2.0**900
_ANY_MISSING = flag(0.125)


@dataclass(frozen=True)
class Labels:
    """Stands in for a `Grid` where the values are not numbers. The receiver knows the labels."""

    labels: tuple[Any, ...]
    precision = None

    @property
    def definition(self) -> Any:
        """What stands for the labels in the `_definition` of a code."""
        return self.labels

    def indices(self, x: Any, n: int) -> Array:
        """The place of each value among the labels."""
        found: Array = pd.Index(self.labels, object, tupleize_cols=False).get_indexer(x)
        if (found < 0).any():
            raise ValueError(f"{show(x[found.argmin()])} is not one of {show(self.labels)}")
        return found

    def values(self, indices: Array) -> Array:
        """The labels at these places."""
        if indices.min() < 0 or indices.max() >= len(self.labels):
            reject("there is no such label")
        return np.fromiter(self.labels, object, len(self.labels))[indices]


@dataclass(frozen=True, eq=False)
class Column:
    """The `integers` that stand on the `grid` for the values in the rows that are `present`."""

    integers: Array
    present: Array
    grid: Grid | Labels

    @classmethod
    def on(cls, grid: Grid | Labels, values: Any, n: int) -> "Column":
        """`n` values, each rounded to the grid or missing."""
        values = np.asarray(values, object if isinstance(grid, Labels) else float)
        if values.shape != (n,):
            raise ValueError(f"expected {n:,} values, not shape {values.shape}")
        present = ~pd.isna(values)
        if not (count := int(present.sum())):
            raise ValueError("x has no values" + " that are not missing" * bool(n))
        step = grid.precision
        if step and (largest := float(np.nanmax(np.abs(values)))) > _MOST_STEPS * step:
            raise ValueError(f"precision={step:g} is too fine for {largest:g}")
        return cls(grid.indices(values if count == n else values[present], count), present, grid)

    @cached_property
    def rows(self) -> Array:
        """The rows that are present."""
        return np.flatnonzero(self.present)

    @property
    def missing(self) -> int:
        """How many values are missing."""
        return len(self.present) - len(self.integers)

    @cached_property
    def missing_bits(self) -> float:
        """The length of the part that `presence` sends."""
        rows = kt_bits([self.missing, len(self.integers)], 2) if self.missing else 0.0
        return _ANY_MISSING.codelength(self.missing > 0) + rows

    def values(self) -> Array:
        """The column as the receiver gets it, with NaN or None where a value is missing."""
        known = self.grid.values(self.integers)
        values = np.full(len(self.present), None, known.dtype)
        values[self.present] = known
        return values


@language
def presence(n: int) -> Steps[Array]:
    """Which of `n` rows hold a value."""
    if not (yield _ANY_MISSING, named("any missing", lambda present: not present.all())):
        return np.ones(n, bool)
    if not any(present := (yield kt(n), itself)):
        reject("every value is missing")
    return np.array(present, bool)


def as_series(x: Any) -> pd.Series:
    """One column in any container, as floats if it holds numbers. Booleans are labels."""
    if isinstance(x, str | bytes | range) or (isinstance(x, list | tuple) and not np.size(x[:1])):
        x = list(x)
    if not isinstance(x, pd.Series):
        name = getattr(x, "name", None)
        if (
            not isinstance(x, list | tuple | np.ma.MaskedArray | pd.Categorical)
            or np.ndim(x[:1]) > 1
        ):
            x = np.asarray(x)
            x = x[:, 0] if x.shape[1:] == (1,) else x
        if getattr(x, "ndim", 1) != 1:
            raise ValueError(f"x must be one column of values, but its shape is {x.shape}")
        x = pd.Series(x, name=name)
    kind = pd.api.types.infer_dtype(x)
    if kind in ("complex", "datetime", "datetime64", "date", "timedelta", "timedelta64", "period"):
        raise TypeError(f"x must hold real numbers or labels, not {kind} values")
    if kind not in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        return x.astype(object)
    single = x.dtype.kind == "f" and x.dtype.itemsize < 8
    numbers = x.to_numpy(np.float32 if single else float, na_value=np.nan)
    if (infinite := np.isinf(numbers)).any():
        raise ValueError(
            f"x is infinite at position {infinite.argmax()}; make such values NaN to leave them out"
        )
    return pd.Series(numbers, x.index, name=x.name)


def as_column(series: pd.Series, precision: float | None) -> Column:
    """Numbers at the precision that is given, or else that they were recorded with; or labels."""
    values = series.to_numpy()
    if values.dtype != object:
        step = recorded_precision(values, _MOST_STEPS / 2) if precision is None else precision
        return Column.on(Grid(step), values, len(values))
    if precision is not None:
        raise ValueError(f"precision is for numbers, but x holds {show(first_label(series))}")
    return Column.on(Labels(tuple(series.dropna().unique())), values, len(values))


def first_label(series: pd.Series) -> Any:
    """A value to show in an error: the first that does not read as a number, if any."""
    labels = series.dropna()
    return labels.iloc[pd.to_numeric(labels, errors="coerce").isna().argmax()]
