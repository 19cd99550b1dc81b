"""Nearest neighbours: the model is its stored rows and their targets."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.base import clone

from ...._support.checks import Array
from ....codes.core.code import Steps
from ....codes.core.combinators import repeat
from ....codes.core.language import language, named, reject
from ....codes.counting.enumerative import subset
from ....codes.integers.classic import elias_omega
from ....codes.universal.labels import label_code
from ....data.targets import Target
from ..description import Description, no_code, some_of
from .receiver import INTEGER, as_matrix, check_columns, once


def describe_neighbors(model: Any, X: Any, target: Target) -> Description:
    """Which rows of X are stored, how often each, and the target of every copy.

    Unless the model was fitted on X itself, a point that is no row's neighbour is left out, and
    any other is sent as the nearest row that has it for one.
    """
    check_columns(model, X)
    matrix = once(as_matrix, X, target)
    codes = target.encode(_stored_targets(model))
    points, rows = _places(model, X, matrix)
    order = np.argsort(rows, kind="stable")
    store = {"rows": rows[order], "targets": codes[points[order]]}

    def apply(sent: dict[str, Any]) -> Array:
        rebuilt = clone(model).fit(matrix[list(sent["rows"])], sent["targets"])
        predictions: Array = np.rint(rebuilt.predict(matrix)).astype(np.int64)
        return predictions

    code = _store(len(target), getattr(target, "n_classes", None))
    return Description(code, lambda: store, apply)


def _stored_targets(model: Any) -> Array:
    """scikit-learn does not publish them, but predicts each if its point is the only neighbour."""
    points = np.arange(model.n_samples_fit_)[:, None]
    reader = copy(model).set_params(weights="distance")
    reader.kneighbors = lambda _: (np.ones(points.shape), points)
    stored: Array = reader.predict(points)
    if stored.size != len(stored):
        raise no_code("a model with several targets")
    return stored.ravel()


def _places(model: Any, X: Any, matrix: Any) -> tuple[Array, Array]:
    """The stored points to send, and the row of X that stands for each."""
    if model.n_samples_fit_ == (n := matrix.shape[0]):
        # It was fitted on X if, for a sample of rows, the nearest point has an equal row's number.
        some = slice(None, None, n // 256 + 1)
        nearest = model.kneighbors(X[some] if hasattr(X, "columns") else matrix[some], 1)[1]
        if not (abs(matrix[nearest[:, 0]] - matrix[some]) > 0).sum():
            return np.arange(n), np.arange(n)
    distances, neighbors = model.kneighbors(X)
    by_distance = np.argsort(distances.ravel(), kind="stable")
    points, first = np.unique(neighbors.ravel()[by_distance], return_index=True)
    return points, by_distance[first] // neighbors.shape[1]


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
