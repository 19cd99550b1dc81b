"""A user's y as integers: class labels, or amounts at a stated precision."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .._support.checks import Array, between, show
from .._support.report import listed
from .table import ordered


@dataclass(frozen=True, eq=False)
class Target:
    """What is to be sent: one integer, in `codes`, for each row."""

    codes: Array

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> Self:
        return self.holding(self.codes[rows])

    def holding(self, codes: Array) -> Self:
        """Other targets from the same alphabet."""
        return replace(self, codes=codes)

    def values(self) -> Array:
        """The targets, as a scikit-learn estimator takes them."""
        raise NotImplementedError

    def encode(self, predictions: Any) -> Array:
        """The integers for what an estimator fitted on `values` predicts."""
        raise NotImplementedError

    def losses(self, guesses: Any) -> Array:
        """For each row whether a guess of its code is wrong, or for amounts by how much."""
        return np.asarray(guesses != self.codes)


@dataclass(frozen=True, eq=False)
class Labels(Target):
    """Class labels: `codes` index the sorted `classes`, which a subset of rows keeps whole."""

    classes: Array

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=self.n_classes)

    def values(self) -> Array:
        return self._alphabet()[self.codes]

    def encode(self, predictions: Any) -> Array:
        predictions, alphabet = np.asarray(predictions).ravel(), self._alphabet()
        kinds = {alphabet.dtype.kind, predictions.dtype.kind}  # True may come back as 1
        if "O" in kinds or not (len(kinds) == 1 or kinds <= set("biuf")):
            known = self.classes if predictions.dtype == object else alphabet
            codes: Array = pd.Index(known, tupleize_cols=False).get_indexer(predictions)
            strange = codes < 0
        else:
            codes = np.searchsorted(alphabet, predictions).clip(max=len(alphabet) - 1)
            strange = alphabet[codes] != predictions
        if strange.any():
            raise ValueError(f"the learner predicted {show(predictions[strange][0])}, not a label")
        return codes

    def positive(self, label: Any = None) -> int:
        """The code of the class to describe: `label`, or the last in sort order."""
        classes = self.classes.tolist()
        if label is not None and label not in classes:
            raise ValueError(f"positive={show(label)} is not among the labels {show(classes)}")
        return len(classes) - 1 if label is None else int(classes.index(label))

    def _alphabet(self) -> Array:
        # scikit-learn takes no labels of mixed or compound types: it gets their indexes.
        return np.arange(self.n_classes) if self.classes.dtype == object else self.classes


@dataclass(frozen=True, eq=False)
class Amounts(Target):
    """Numeric targets: `codes` count multiples of `precision`."""

    precision: float

    def values(self) -> Array:
        return self.codes * self.precision

    def losses(self, guesses: Any) -> Array:
        return np.asarray(np.abs(guesses - self.codes) * self.precision)

    def encode(self, predictions: Any) -> Array:
        steps = np.asarray(predictions, dtype=float).ravel() / self.precision
        if np.isnan(steps).any():
            raise ValueError("the learner predicted NaN")
        codes: Array = np.rint(steps.clip(-(2.0**53), 2.0**53)).astype(np.int64)
        return codes


def as_labels(y: Any, rows: int | None = None) -> Labels:
    """Read any hashable labels; `rows` is how many there must be."""
    if isinstance(y, Labels):
        return y
    column = _column(y, rows)
    if column.dtype.kind in "iu" and column.min() >= 0 and column.max() < len(column):
        small = column.astype(np.intp, copy=False)  # counting beats hashing and sorting
        present = np.bincount(small) > 0
        return Labels((present.cumsum() - 1)[small], np.flatnonzero(present).astype(column.dtype))
    try:
        codes, uniques = pd.factorize(column)
    except TypeError as error:
        raise TypeError(f"the labels in y must be hashable: {error}") from None
    found = list(uniques) if column.dtype.kind in "mM" else uniques.tolist()
    for label in found:
        if isinstance(label, float | np.floating) and not float(label).is_integer():
            raise ValueError(
                f"y is continuous (it holds {show(label)}), but a classifier needs class labels. "
                "For regression pass a regressor and precision=; if these are classes, "
                "make them strings"
            )
    classes = ordered(found)
    rank = {label: i for i, label in enumerate(classes)}
    return Labels(np.array([rank[label] for label in found])[codes], _vector(classes))


def as_amounts(y: Any, precision: float, rows: int | None = None) -> Amounts:
    """Round numeric targets to multiples of `precision`."""
    precision = between(precision, "precision", 0, np.inf)
    column = _column(y, rows)
    try:
        steps = column.astype(float) / precision
    except (TypeError, ValueError) as error:
        raise ValueError(f"with precision=, y must hold numbers: {error}") from None
    if not np.abs(steps).max() < 2.0**53:
        raise ValueError(f"y must be finite, and under 2**53 times precision={precision:g}")
    return Amounts(np.rint(steps).astype(np.int64), precision)


def as_groups(groups: Any) -> Array | None:
    """Each row's group as an integer from 0, if there are groups."""
    if groups is None:
        return None
    column = _vector(list(groups)) if isinstance(groups, list | tuple) else np.asarray(groups)
    if column.ndim != 1:
        raise ValueError(f"groups must have one value for each row, not shape {column.shape}")
    codes: Array = pd.factorize(column)[0]
    if (missing := np.flatnonzero(codes < 0)).size:
        raise ValueError(f"groups is missing in rows {listed(missing)}, counting from 0")
    if codes.max(initial=0) == 0:
        raise ValueError("groups must hold at least 2 groups, so that one can train for another")
    return codes


def _column(y: Any, rows: int | None) -> Array:
    if y is None:
        raise ValueError("this requires y to be passed, but the target y is None")
    column = _vector(list(y)) if isinstance(y, list | tuple) else np.asarray(y)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"y must have one value for each row, but its shape is {column.shape}")
    if rows is not None and len(column) != rows:
        raise ValueError(f"X has {rows:,} rows, but y has {len(column):,}")
    if len(column) == 0:
        raise ValueError("y is empty")
    if column.dtype.kind == "c":
        raise ValueError("Complex data not supported: y")
    if column.dtype.kind not in "biuU" and (missing := np.flatnonzero(pd.isna(column))).size:
        where = "row" if len(missing) == 1 else "rows"
        raise ValueError(f"y is missing (NaN) in {where} {listed(missing)}, counting from 0")
    return column


def _vector(items: list[Any]) -> Array:
    """An array that changes no item: NumPy alone would turn [1, "1"] into equal strings."""
    types = set(map(type, items))
    if len(types) == 1 and issubclass(types.pop(), str | int | float | list | np.generic):
        array = np.array(items)
        if array.dtype.kind not in "fS" or isinstance(items[0], float | np.floating | list):
            return array
    return np.fromiter(items, dtype=object, count=len(items))
