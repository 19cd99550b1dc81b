"""Sending targets to a receiver who has forecasts of them, or has nothing."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import Array, among
from ...codes.core.choices import Bits, flag, one_of
from ...codes.core.code import Steps
from ...codes.core.language import language, named, reject
from ...codes.integers.classic import elias_omega
from ...codes.integers.numbers import from_zero, signed
from ...codes.universal.labels import error_list, error_list_bits, label_bits, label_code
from ...data.targets import Amounts, Labels, Target
from .candidate import Candidate


class Corrections:
    """A code for the targets of some rows, given forecasts, with its closed form.

    Targets are their integer codes. Each `send` method gives the steps of a language.
    """

    #: What `losses` measures.
    loss_name: str

    def forecast(self, candidate: Candidate, train: Array, test: Array, target: Target) -> Array:
        """Fit on the rows `train`, and forecast the rows `test`."""
        known = target.codes[train]
        if known.min() == known.max():  # many learners refuse a single class
            return self.certain(np.full(len(test), known[0]))
        return self._forecast(candidate, candidate.fit(train, target), test, target)

    def certain(self, predictions: Array) -> Array:
        """Plain predictions as forecasts."""
        return predictions

    def price(self, forecasts: Array, truth: Array) -> tuple[float, Array]:
        """The codelength, and each row's loss."""
        raise NotImplementedError

    def send(self, forecasts: Array) -> Steps[Array]:
        raise NotImplementedError

    def baseline(self, truth: Array) -> float:
        """The codelength with no features at all."""
        raise NotImplementedError

    def send_alone(self, n: int) -> Steps[Array]:
        raise NotImplementedError

    def _forecast(self, candidate: Candidate, model: Any, test: Array, target: Target) -> Array:
        return candidate.predict(model, test, target)


def corrections_for(target: Target, code: str = "errors") -> Corrections:
    """The code that the `code` argument names, for this kind of target."""
    among(code, "code", ("errors", "probabilities"))
    if isinstance(target, Labels):
        return (LabelErrors if code == "errors" else Probabilities)(target.n_classes)
    assert isinstance(target, Amounts)
    if code != "errors":
        raise ValueError("code='probabilities' is for class labels, not for precision=")
    return Residuals(target.precision)


@dataclass(frozen=True)
class LabelErrors(Corrections):
    """Which predictions are wrong, and the right class of each (Saxena, 4.1.2)."""

    n_classes: int
    loss_name = "error rate"

    def price(self, forecasts: Array, truth: Array) -> tuple[float, Array]:
        wrong = forecasts != truth
        return error_list_bits(len(truth), int(np.count_nonzero(wrong)), self.n_classes), wrong

    def send(self, forecasts: Array) -> Steps[Array]:
        k = self.n_classes
        errors = yield error_list(len(forecasts), k), named("errors", lambda y: (y - forecasts) % k)
        return np.asarray((forecasts + np.array(errors, int)) % k)

    def baseline(self, truth: Array) -> float:
        return label_bits(np.bincount(truth, minlength=self.n_classes).tolist())

    def send_alone(self, n: int) -> Steps[Array]:
        return np.array((yield label_code(n, self.n_classes), named("labels", lambda y: y)), int)


class Probabilities(LabelErrors):
    """Each label by the learner's probabilities, calibrated by a temperature and a floor.

    The sender picks the pair that suits these rows best from a small grid, and pays to name
    it. So an overconfident learner is not at the mercy of a clipping constant.
    """

    loss_name = "log-loss in bits"
    _POWERS = (0.25, 0.5, 1.0, 2.0)
    _FLOORS = tuple(2 ** (-i * (i + 3) / 16) for i in range(16))

    def certain(self, predictions: Array) -> Array:
        return np.asarray(predictions[:, None] == np.arange(self.n_classes), float)

    def price(self, forecasts: Array, truth: Array) -> tuple[float, Array]:
        weights = self._calibrated(forecasts, *self._best(forecasts, truth))
        losses = -np.log2(weights[np.arange(len(truth)), truth])
        return math.log2(len(self._POWERS) * len(self._FLOORS)) + float(losses.sum()), losses

    def send(self, forecasts: Array) -> Steps[Array]:
        grid = one_of([(power, floor) for power in self._POWERS for floor in self._FLOORS])
        setting = yield grid, named("calibration", lambda y: self._best(forecasts, y))
        labels = []
        for i, weights in enumerate(self._calibrated(forecasts, *setting).tolist()):
            labels.append((yield one_of(range(self.n_classes), weights), i))
        return np.array(labels, int)

    def _forecast(self, candidate: Candidate, model: Any, test: Array, target: Target) -> Array:
        if not hasattr(model, "predict_proba"):
            return self.certain(candidate.predict(model, test, target))
        forecasts = np.zeros((len(test), self.n_classes))
        columns = slice(None) if candidate.is_native else target.encode(model.classes_)
        forecasts[:, columns] = model.predict_proba(candidate.take(test))
        if not ((forecasts >= 0).all() and (forecasts.sum(axis=1) > 0).all()):
            raise ValueError("predict_proba gave a row that is not a distribution")
        return forecasts

    def _calibrated(self, forecasts: Array, power: float, floor: float) -> Array:
        tempered = forecasts**power
        shares: Array = tempered / tempered.sum(axis=1, keepdims=True)
        return (1 - floor) * shares + floor / self.n_classes

    def _best(self, forecasts: Array, truth: Array) -> tuple[float, float]:
        nats = {}
        for power in self._POWERS:
            shares = self._calibrated(forecasts, power, 0)[np.arange(len(truth)), truth]
            for floor in self._FLOORS:
                nats[power, floor] = -np.log((1 - floor) * shares + floor / self.n_classes).sum()
        return min(nats, key=nats.__getitem__)


@dataclass(frozen=True)
class Residuals(Corrections):
    """Integer residuals: the number of binary digits of each, then its sign and other digits.

    The numbers of digits go by the add-half code, which learns the scale of the residuals, so
    the code has no parameter to choose and a wild prediction costs only its own digits.
    """

    precision: float
    loss_name = "mean absolute error"

    def price(self, forecasts: Array, truth: Array) -> tuple[float, Array]:
        residuals = np.abs(truth - forecasts)
        digits = _digits(residuals)
        counts = np.bincount(digits).tolist()
        bits = elias_omega().codelength(len(counts)) + label_bits(counts) + int(digits.sum())
        return bits, residuals * self.precision

    def send(self, forecasts: Array) -> Steps[Array]:
        residuals = yield _residuals(len(forecasts)), named("residuals", lambda y: y - forecasts)
        return forecasts + np.array(residuals, np.int64)

    def baseline(self, truth: Array) -> float:
        centre = _median(truth)
        return signed(elias_omega()).codelength(centre) + self.price(np.array(centre), truth)[0]

    def send_alone(self, n: int) -> Steps[Array]:
        centre = yield signed(elias_omega()), named("median", _median)
        if abs(centre) > 2**53:
            reject("the median is out of range")
        return (yield from self.send(np.full(n, centre)))


@language
def _residuals(n: int) -> Steps[list[int]]:
    most = yield from_zero(elias_omega()), named("most digits", lambda r: int(_digits(r).max()))
    if most > 55:
        reject("a residual is out of range")
    residuals = []
    for i, digits in enumerate((yield label_code(n, most + 1), named("digits", _digits))):
        residuals.append((yield _with_digits(int(digits)), i))
    return residuals


@language
def _with_digits(digits: int) -> Steps[int]:
    if not digits:
        return 0
    negative = yield flag(), named("negative", lambda r: r < 0)
    top = 1 << digits - 1
    size: int = top + (yield Bits(digits - 1), named("digits", lambda r: abs(r) - top))
    return -size if negative else size


def _digits(residuals: Array) -> Array:
    return np.searchsorted(1 << np.arange(56), np.abs(residuals), side="right")


def _median(truth: Array) -> int:
    return int(np.partition(truth, len(truth) // 2)[len(truth) // 2])
