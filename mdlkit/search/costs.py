"""Ready costs of data, for hypotheses that predict labels or amounts."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .._support.checks import Array, show
from ..codes.integers.classic import elias_omega
from ..codes.integers.numbers import signed
from ..codes.reals.residuals import residual_code
from ..codes.universal.labels import error_list_bits, label_bits
from ..data.targets import Amounts, Labels, as_amounts, as_labels

_CENTRE = signed(elias_omega())


def prediction_cost(
    predict: Callable[[Any], Any], y: Any, *, precision: float | None = None, grouped: bool = False
) -> "PredictionCost":
    """The `data_bits` for `find_shortest` that sends `y`, given a hypothesis's predictions of it.

    Labels are sent as an `error_list`, except that more errors than chance makes cost no less
    than chance does: a hypothesis that is always wrong compresses well, but must not win.
    Amounts are sent as residuals, under the density and scale that suit them best.

    Parameters
    ----------
    predict : callable
        ``predict(hypothesis)`` gives a value for each row, or one for all. Booleans stand for
        the first and last of two classes, and integers for the classes in sort order unless the
        labels are numbers.
    y : labels, or numbers if `precision` is given
    precision : float, optional
        For regression: the step to which `y` is rounded and sent.
    grouped : bool
        Send the labels by the add-half code, apart for each predicted class. That credits a rule
        which changes a rare label's odds but not the best guess. It ignores which class a group
        is called, so a hypothesis and its negation cost the same.

    Examples
    --------
    >>> x = np.arange(8)
    >>> data_bits = prediction_cost(lambda cut: x >= cut, list("nnnnnyyy"))
    >>> data_bits(5), data_bits(4), round(data_bits.baseline_bits, 1)
    (1.0, 6.0, 9.5)
    """
    if not callable(predict):
        raise TypeError(f"predict must be a function of a hypothesis, not {show(predict)}")
    if precision is None:
        return (GroupedCost if grouped else LabelCost)(predict, as_labels(y))
    if grouped:
        raise ValueError("grouped=True is for labels, and precision= for amounts; give one of them")
    return AmountCost(predict, as_amounts(y, precision))


class PredictionCost:
    """What `prediction_cost` gives. Call it on a hypothesis.

    Attributes
    ----------
    least_bits : float
        No hypothesis makes the data cheaper than this.
    baseline_bits : float
        The cost of `y` with no hypothesis at all.
    """

    least_bits: float
    baseline_bits: float

    def __init__(self, predict: Callable[[Any], Any], rows: int) -> None:
        self._predict, self._rows = predict, rows

    def __call__(self, hypothesis: Any) -> float:
        raise NotImplementedError

    def predictions(self, hypothesis: Any) -> Array:
        """What a hypothesis predicts for each row, as the integers that stand for `y`."""
        raise NotImplementedError

    def _given(self, hypothesis: Any) -> Array:
        return for_each_row(self._predict(hypothesis), self._rows)


class LabelCost(PredictionCost):
    """Labels, as corrections to predictions."""

    def __init__(self, predict: Callable[[Any], Any], labels: Labels) -> None:
        super().__init__(predict, len(labels))
        self.labels, self._k = labels, max(labels.n_classes, 2)
        self.least_bits = _error_bits(len(labels), 0, self._k)
        self.baseline_bits = label_bits(labels.counts().tolist())

    def __call__(self, hypothesis: Any) -> float:
        errors = int(np.count_nonzero(self.predictions(hypothesis) != self.labels.codes))
        return _error_bits(self._rows, errors, self._k)

    def predictions(self, hypothesis: Any) -> Array:
        return class_indexes(self._given(hypothesis), self.labels.classes)


class GroupedCost(LabelCost):
    """Labels, by one adaptive code for each predicted class."""

    def __init__(self, predict: Callable[[Any], Any], labels: Labels) -> None:
        super().__init__(predict, labels)
        self.least_bits = 0.0

    def __call__(self, hypothesis: Any) -> float:
        k = self.labels.n_classes
        cells = (self.predictions(hypothesis) + 1) * k + self.labels.codes
        counts = np.bincount(cells, minlength=(k + 1) * k).reshape(k + 1, k)
        return sum(label_bits(group) for group in counts.tolist() if any(group))


class AmountCost(PredictionCost):
    """Amounts, as residuals from predictions."""

    least_bits = 0.0

    def __init__(self, predict: Callable[[Any], Any], amounts: Amounts) -> None:
        super().__init__(predict, len(amounts))
        self.amounts, self._code = amounts, residual_code(len(amounts))
        centre = int(np.median(amounts.codes))
        self.baseline_bits = _CENTRE.codelength(centre) + self._bits(centre)

    def __call__(self, hypothesis: Any) -> float:
        forecasts = self.forecasts(hypothesis)
        return self._bits(self._rounded(forecasts)) if np.isfinite(forecasts).all() else math.inf

    def predictions(self, hypothesis: Any) -> Array:
        return self._rounded(self.forecasts(hypothesis))

    def forecasts(self, hypothesis: Any) -> Array:
        """The predictions in steps of the precision, not yet rounded."""
        return np.asarray(self._given(hypothesis) / self.amounts.precision, float)

    def estimate(self, residuals: Array) -> float:
        """A little under the cost of some residuals, in a small part of the time.

        For each density of the residual code, the entropy exceeds the mean of ``log2 |r|`` by
        nearly 3 bits or more.
        """
        return float(np.log2(6 * np.abs(residuals) + 1).sum())

    def shapes(self) -> "AmountCost":
        """A guide for searches, and no codelength: predictions get a free scale and offset."""
        return _ShapeCost(self._predict, self.amounts)

    def _rounded(self, forecasts: Array) -> Array:
        return np.asarray(np.rint(forecasts.clip(-(2.0**53), 2.0**53)), np.int64)

    def _bits(self, predictions: Array | int) -> float:
        return self._code.codelength(self.amounts.codes - predictions)


class _ShapeCost(AmountCost):
    def __init__(self, predict: Callable[[Any], Any], amounts: Amounts) -> None:
        super().__init__(predict, amounts)
        self._mean = amounts.codes.mean()
        self._centred = amounts.codes - self._mean

    def __call__(self, hypothesis: Any) -> float:
        return self.estimate(self.amounts.codes - self.forecasts(hypothesis))

    def forecasts(self, hypothesis: Any) -> Array:
        given = self._given(hypothesis)
        shape = given - given.sum() / self._rows
        # A shape that varies by rounding errors alone counts as flat.
        slope = shape @ self._centred / (shape @ shape + 1e-20 * given[0] ** 2 + 1e-300)
        return np.asarray(self._mean + slope * shape)

    def estimate(self, residuals: Array) -> float:
        return self._rows / 2 * math.log2(17 * (residuals @ residuals) / self._rows + 1)


def for_each_row(predicted: Any, rows: int) -> Array:
    """What a user's `predict` returned, as an array with a value for each row."""
    given = np.asarray(predicted)
    if not given.ndim:
        return np.full(rows, given)
    if given.shape != (rows,):
        raise ValueError(
            f"predict must return a value for each of the {rows:,} rows, but its shape is "
            f"{given.shape}"
        )
    return given


def class_indexes(given: Array, classes: Array) -> Array:
    """Predictions as indexes into the sorted `classes`, and -1 for a value not among them."""
    k, numeric = len(classes), classes.dtype.kind in "biuf"
    if given.dtype == bool and k <= 2 and not (k == 1 and numeric and classes[0] in (0, 1)):
        return given.astype(np.int64) if k == 2 else np.zeros(len(given), np.int64)
    if given.dtype.kind in "iu" and (not numeric or (classes[0] == 0 and classes[-1] == k - 1)):
        return np.where((given >= 0) & (given < k), given.astype(np.int64, copy=False), -1)
    if object in (given.dtype, classes.dtype):
        index = {label: i for i, label in enumerate(classes.tolist())}
        return np.array([index.get(label, -1) for label in given.tolist()])
    indexes = np.full(given.shape, -1)
    for i, label in enumerate(classes):
        indexes[given == label] = i
    return indexes


@lru_cache(maxsize=2**14)
def _error_bits(n: int, errors: int, k: int) -> float:
    chance = n - n // k
    return max(error_list_bits(n, errors, k), error_list_bits(n, min(errors, chance), k))
