"""Nearest neighbours: the model is its stored rows and their targets."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.neighbors import NearestNeighbors

from ...._support.checks import Array
from ....codes.core.code import Steps
from ....codes.core.combinators import repeat
from ....codes.core.language import language, named, reject
from ....codes.counting.enumerative import subset
from ....codes.integers.classic import elias_omega
from ....codes.universal.labels import label_code
from ....data.targets import Labels, Target
from ..description import Description, some_of
from ..dispatch import no_code
from .receiver import INTEGER, as_matrix, check_columns, once


def describe_neighbors(model: Any, X: Any, target: Target) -> Description:
    """Which rows of X are stored, how often each, and the target of every copy.

    A stored point that is not a row of X is sent as the nearest row.
    """
    check_columns(model, X)
    matrix = once(as_matrix, X, target)
    # scikit-learn has no public name for the points and targets that a model stores.
    points, stored = model._fit_X, model._y
    if stored.size != len(stored):
        raise no_code("a model with several targets")
    labelled = isinstance(target, Labels)
    codes = target.encode(model.classes_)[stored.ravel()] if labelled else target.encode(stored)
    rows = _rows_of(points, matrix, target)
    order = np.argsort(rows, kind="stable")

    def apply(sent: dict[str, Any]) -> Array:
        rebuilt = clone(model).fit(matrix[list(sent["rows"])], sent["targets"])
        predictions: Array = np.rint(rebuilt.predict(matrix)).astype(np.int64)
        return predictions

    code = _store(len(target), getattr(target, "n_classes", None))
    return Description(code, lambda: {"rows": rows[order], "targets": codes[order]}, apply)


def _rows_of(points: Any, matrix: Any, target: Target) -> Array:
    """The row of X for each point."""
    dense = isinstance(points, np.ndarray) and isinstance(matrix, np.ndarray)
    if dense and np.array_equal(points, matrix, equal_nan=True):
        return np.arange(len(matrix))
    rows: Array = once(_index, matrix, target).kneighbors(points, return_distance=False)[:, 0]
    return rows


def _index(matrix: Any) -> NearestNeighbors:
    holes = isinstance(matrix, np.ndarray) and np.isnan(matrix).any()
    metric = "nan_euclidean" if holes else "euclidean"
    return NearestNeighbors(n_neighbors=1, metric=metric).fit(matrix)


@language
def _store(n: int, n_classes: int | None) -> Steps[dict[str, Any]]:
    distinct = yield some_of(n), named("rows", lambda store: np.unique(store["rows"]))
    count = yield elias_omega(), named("copies", lambda store: len(store["rows"]))
    if count < len(distinct):
        reject("there are fewer copies than rows")
    changes = named("repeats", lambda store: np.flatnonzero(np.diff(store["rows"])))
    ends = yield subset(count - 1, len(distinct) - 1), changes
    rows = np.repeat(distinct, np.diff([-1, *ends, count - 1]))
    code = repeat(INTEGER, count) if n_classes is None else label_code(count, n_classes)
    return {"rows": rows, "targets": (yield code, "targets")}
