"""Sending targets to a receiver who has forecasts of them, or has nothing."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import Array
from ...codes.core.choices import Bits, flag, one_of
from ...codes.core.code import Code, Steps
from ...codes.core.language import itself, language, named, reject
from ...codes.integers.classic import elias_omega
from ...codes.integers.numbers import from_zero, signed
from ...codes.reals.residuals import residual_code
from ...codes.universal.labels import error_list, error_list_bits, label_bits, label_code
from ...data.targets import Amounts, Labels, Target
from ...learners.mixture.forecasts import median
from .candidate import Fitted

#: No residual has this many digits, so the number says that a density sends them.
_DENSITY = 56
_FIRST = from_zero(elias_omega())


class Corrections:
    """A code for the targets of some rows, given forecasts, with its closed form.

    Targets are their integer codes. Each `send` method gives the steps of a language.
    """

    #: What `losses` measures.
    loss_name: str

    def ask(self, fitted: Fitted, rows: Array) -> Array:
        """A model's forecasts for some rows."""
        return fitted.predict(rows)

    def code(self, forecasts: Array | None, n: int) -> Code[Array]:
        """The code for `n` targets, with or without forecasts."""
        return _targets(self, forecasts, n)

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

    def shares(self, losses: Array) -> Array:
        """About what each row adds to the codelength, from the `losses` of all."""
        raise NotImplementedError


def corrections_for(target: Target, code: str = "mixer") -> Corrections:
    """The code that the `code` argument names, or else the default for this kind of target."""
    if isinstance(target, Labels):
        return (Probabilities if code == "probabilities" else LabelErrors)(target.n_classes)
    assert isinstance(target, Amounts)
    if code == "probabilities":
        raise ValueError("code='probabilities' is for class labels, not for precision=")
    return Residuals(target.precision, by_density=code != "errors")


@language
def _targets(corrections: Corrections, forecasts: Array | None, n: int) -> Steps[Array]:
    if forecasts is None:
        return (yield from corrections.send_alone(n))
    return (yield from corrections.send(forecasts))


@dataclass(frozen=True)
class LabelErrors(Corrections):
    """Which predictions are wrong, and the right class of each (Saxena, 4.1.2)."""

    n_classes: int
    loss_name = "error rate"

    def price(self, forecasts: Array, truth: Array) -> tuple[float, Array]:
        wrong = forecasts != truth
        return error_list_bits(len(truth), int(np.count_nonzero(wrong)), self.n_classes), wrong

    def shares(self, losses: Array) -> Array:
        rate = (losses.sum() + 0.5) / (len(losses) + 1)
        wrong, right = math.log2(max(self.n_classes - 1, 1) / rate), -math.log2(1 - rate)
        return np.where(losses, wrong, right)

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

    def shares(self, losses: Array) -> Array:
        return losses

    def ask(self, fitted: Fitted, rows: Array) -> Array:
        return fitted.chances(rows)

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

    The numbers of digits go by the add-half code, which learns the scale of the residuals. With
    `by_density` they go by `residual_code` instead if that is shorter, as it nearly always is.
    """

    precision: float
    by_density: bool
    loss_name = "mean absolute error"

    def price(self, forecasts: Array, truth: Array) -> tuple[float, Array]:
        return self._shortest(truth - forecasts)[0], np.abs(truth - forecasts) * self.precision

    def shares(self, losses: Array) -> Array:
        return np.log2(losses + (np.median(losses) or self.precision))

    def send(self, forecasts: Array) -> Steps[Array]:
        residuals = yield (
            _residuals(self, len(forecasts)),
            named("residuals", lambda y: y - forecasts),
        )
        return forecasts + np.array(residuals, np.int64)

    def _shortest(self, residuals: Array) -> tuple[float, int]:
        """The codelength, and the message's first number: the most digits, or `_DENSITY`."""
        digits = _digits(residuals)
        counts = np.bincount(digits).tolist()
        ways = [(label_bits(counts) + int(digits.sum()), len(counts) - 1)]
        if self.by_density:
            ways.append((residual_code(len(residuals)).codelength(residuals), _DENSITY))
        return min((bits + _FIRST.codelength(first), first) for bits, first in ways)

    def baseline(self, truth: Array) -> float:
        centre = median(truth)
        return signed(elias_omega()).codelength(centre) + self.price(np.array(centre), truth)[0]

    def send_alone(self, n: int) -> Steps[Array]:
        centre = yield signed(elias_omega()), named("median", median)
        if abs(centre) > 2**53:
            reject("the median is out of range")
        return (yield from self.send(np.full(n, centre)))


@language
def _residuals(code: Residuals, n: int) -> Steps[Any]:
    most = yield _FIRST, named("most digits", lambda r: code._shortest(r)[1])
    if most == _DENSITY:
        return (yield residual_code(n), itself)
    if most > _DENSITY:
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
