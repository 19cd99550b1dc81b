"""Linear models, as integer weights on the columns of X standardised by the receiver."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler

from ...._support.checks import Array
from ....codes.core.code import Steps
from ....codes.core.combinators import record, repeat
from ....codes.core.language import language
from ....data.targets import Amounts, Labels
from ....languages.linear import LinearUnit, linear_unit
from ..description import Description, no_code, some_of
from .precision import LEVELS, integer_bits, scaled, shortest
from .receiver import INTEGER, as_matrix, check_columns, once


def describe_linear_classifier(model: Any, X: Any, target: Labels) -> Description:
    """The classes that the model knows, and a unit for each but the first, which scores 0."""
    Z, weights = _standard_form(model, X, target)
    known = target.encode(model.classes_)
    if len(known) > 2:
        weights = weights[1:] - weights[0]
    classes_bits = some_of(target.n_classes).codelength(known)

    def predict(classes: Any, weights: Array) -> Array:
        scores = np.zeros((len(target), len(classes)))
        scores[:, 1:] = Z.times(weights[:, :-1].T) + weights[:, -1]
        labels: Array = np.asarray(classes)[scores.argmax(axis=1)]
        return labels

    def apply(sent: dict[str, Any]) -> Array:
        rows = [(*unit.weights, unit.bias) for unit in sent["units"]]
        return predict(sent["classes"], np.reshape(rows, (-1, len(Z.mean) + 1)))

    weights = weights[: len(known) - 1]
    roundings = (scaled(weights, level) for level in (0, *LEVELS))
    integers, bits, predictions = shortest(
        ((w, classes_bits + integer_bits(w), predict(known, w)) for w in roundings),
        predict(known, weights),
        target,
    )
    return Description(
        linear_classifier(len(Z.mean), target.n_classes),
        lambda: {"classes": known, "units": [_unit(row) for row in integers]},
        apply,
        (bits, predictions),
    )


@language
def linear_classifier(width: int, n_classes: int) -> Steps[dict[str, Any]]:
    """Some of the classes, and a unit for each but the first."""
    classes = yield some_of(n_classes), "classes"
    units = yield repeat(linear_unit(width), len(classes) - 1), "units"
    return {"classes": classes, "units": units}


def describe_linear_regressor(model: Any, X: Any, target: Amounts) -> Description:
    """A unit whose weights count ``2**exponent`` steps of the target, and its bias whole steps."""
    Z, rows = _standard_form(model, X, target)
    if len(rows) > 1:
        raise no_code("a model with several targets")
    weights, bias = rows[0, :-1] / target.precision, rows[0, -1] / target.precision
    steps = replace(target, precision=1.0)

    def apply(sent: dict[str, Any]) -> Array:
        weights = np.ldexp(np.array(sent["unit"].weights, float), sent["exponent"])
        return steps.encode(Z.times(weights) + sent["unit"].bias)

    def roundings() -> Iterator[tuple[dict[str, Any], float, Array]]:
        top = math.frexp(np.abs(weights).max())[1] + 1
        for exponent in range(top, top - 54, -1):
            row = steps.encode(np.append(np.ldexp(weights, -exponent), bias))
            sent = {"exponent": exponent, "unit": _unit(row)}
            yield sent, integer_bits(np.append(row, exponent)), apply(sent)

    exact = steps.encode(Z.times(weights) + bias)
    sent, bits, predictions = shortest(roundings(), exact, target)
    code = record(dict, exponent=INTEGER, unit=linear_unit(len(weights)))
    return Description(code, lambda: sent, apply, (bits, predictions))


def _standard_form(model: Any, X: Any, target: Any) -> tuple["_Standardised", Array]:
    """X standardised, and the model's units as rows of weights on it, each ending in its bias."""
    check_columns(model, X)
    Z = once(_Standardised, X, target)
    weights = np.atleast_2d(model.coef_.toarray() if sparse.issparse(model.coef_) else model.coef_)
    rows = np.column_stack([weights * Z.scale, weights @ Z.mean + model.intercept_])
    if not np.isfinite(rows).all():
        raise ValueError(
            f"the weights of {type(model).__name__}, or the cells of X, are not finite"
        )
    return Z, rows


class _Standardised:
    """X with each column at mean 0 and variance 1."""

    def __init__(self, X: Any) -> None:
        matrix = as_matrix(X)
        dense = not sparse.issparse(matrix)
        scaler = StandardScaler(with_mean=dense).set_output(transform="default")
        self._matrix = scaler.fit_transform(matrix)
        if dense and np.isnan(self._matrix).any():
            raise ValueError("X holds NaN, which a linear model cannot take")
        self.mean, self.scale = scaler.mean_, scaler.scale_
        self._shift = (not dense) * self.mean / self.scale  # centring would fill a sparse matrix

    def times(self, weights: Array) -> Array:
        product: Array = self._matrix @ weights - self._shift @ weights
        return product


def _unit(row: Array) -> LinearUnit:
    *weights, bias = row.tolist()
    return LinearUnit(tuple(weights), bias)
