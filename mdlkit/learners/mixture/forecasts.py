"""Forecasts of some targets, which say what each costs and send them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._support.checks import Array
from ...codes.core.choices import Bits, one_of
from ...codes.core.code import Steps
from ...codes.core.language import language, named, reject
from ...codes.integers.classic import elias_omega
from ...codes.integers.numbers import signed
from ...codes.reals.discrete import Discrete, Discretes
from ...codes.reals.residuals import residual_code
from .warp import Warp

_MEDIAN = signed(elias_omega())


@dataclass(frozen=True, eq=False)
class Chances:
    """A forecast of some labels.

    Attributes
    ----------
    chances : ndarray, (rows, classes)
    by_kind : ndarray, (rows, kinds, classes)
        The same from each kind of expert alone.
    """

    chances: Array
    by_kind: Array

    @property
    def guesses(self) -> Array:
        return np.asarray(self.chances.argmax(axis=1))

    def alone(self, kind: int) -> "Chances":
        """The forecast of one kind of expert."""
        return Chances(self.by_kind[:, kind], self.by_kind[:, :0])

    def bits(self, truth: Array) -> tuple[Array, Array]:
        """What each label costs, and what it would cost with each kind of expert alone."""
        rows = np.arange(len(truth))
        return -np.log2(self.chances[rows, truth]), -np.log2(self.by_kind[rows, :, truth])

    def send(self, rows: Array) -> Steps[Array]:
        return np.asarray((yield _labels(self.chances), named("labels", lambda y: y[rows])))


class Density(NamedTuple):
    """Student's, for the cell of each row."""

    freedom: float
    centres: Array
    scales: Array

    def bits(self, cells: Array) -> Array:
        return Discretes(self.freedom, self.centres, self.scales, len(cells)).costs(cells)

    def take(self, rows: Array) -> "Density":
        return Density(self.freedom, self.centres[rows], self.scales[rows])


@dataclass(frozen=True, eq=False)
class Densities:
    """A forecast of some amounts: by the combination in the lead, and by each kind of expert."""

    leader: Density
    by_kind: list[Density]
    warp: Warp

    @property
    def guesses(self) -> Array:
        cells = np.rint(self.leader.centres).clip(-self.warp.last, self.warp.last)
        return self.warp.firsts(cells.astype(np.int64))

    @property
    def means(self) -> Array:
        """The centres of the densities, in cells."""
        return self.leader.centres

    def alone(self, kind: int) -> "Densities":
        return Densities(self.by_kind[kind], [], self.warp)

    def take(self, rows: Array) -> "Densities":
        return Densities(self.leader.take(rows), [it.take(rows) for it in self.by_kind], self.warp)

    def bits(self, truth: Array) -> tuple[Array, Array]:
        """What each target costs, and what it would cost with each kind of expert alone."""
        cells = self.warp.cells(truth)
        bits = np.array([density.bits(cells) for density in (self.leader, *self.by_kind)])
        bits += self.warp.dropped(cells)
        return bits[0], bits[1:].T

    def send(self, rows: Array) -> Steps[Array]:
        it, warp, cells = self.leader, self.warp, []
        for row, centre, scale in zip(rows, it.centres.tolist(), it.scales.tolist(), strict=True):
            cell = named(f"row {row}", lambda y: int(warp.cells(y[row])))  # noqa: B023
            cells.append((yield Discrete(it.freedom, centre, scale), cell))
        values = warp.firsts(sent := _in_range(cells, warp.last))
        for i, dropped in enumerate(warp.dropped(sent).tolist()):
            if dropped:
                rest = named("digits", lambda y: abs(y[rows[i]] - values[i]))  # noqa: B023
                values[i] += np.sign(values[i]) * (yield Bits(dropped), rest)
        return values


class FirstAmounts:
    """In place of a forecast, when no target is known: their median, and how they scatter."""

    def __init__(self, rows: int, kinds: int) -> None:
        self.guesses, self._code, self._kinds = np.zeros(rows), residual_code(rows), kinds

    def alone(self, kind: int) -> "FirstAmounts":
        return self

    def take(self, rows: Array) -> "FirstAmounts":
        return FirstAmounts(len(rows), self._kinds)

    def bits(self, truth: Array) -> tuple[Array, Array]:
        middle = median(truth)
        bits = self._code.row_bits(truth - middle) + _MEDIAN.codelength(middle) / len(truth)
        return bits, bits[:, None].repeat(self._kinds, axis=1)

    def send(self, rows: Array) -> Steps[Array]:
        middle = yield _MEDIAN, named("median", lambda y: median(y[rows]))
        rest = yield self._code, named("first rows", lambda y: y[rows] - middle)
        return _in_range([middle + residual for residual in rest.tolist()], 2**53)


@dataclass(frozen=True, eq=False)
class Hurdle:
    """A forecast of whether each target is the `spike`, and of what it is otherwise."""

    spike: int
    is_spike: Chances
    otherwise: Densities | FirstAmounts

    @property
    def guesses(self) -> Array:
        return np.where(self.is_spike.guesses, self.spike, self.otherwise.guesses)

    @property
    def means(self) -> Array:
        others = self.otherwise.means if isinstance(self.otherwise, Densities) else self.spike
        return np.asarray(others + self.is_spike.chances[:, 1] * (self.spike - others))

    def alone(self, kind: int) -> "Hurdle":
        return Hurdle(self.spike, self.is_spike.alone(kind), self.otherwise.alone(kind))

    def bits(self, truth: Array) -> tuple[Array, Array]:
        bits, alone = self.is_spike.bits((truth == self.spike).astype(np.intp))
        if len(others := np.flatnonzero(truth != self.spike)):
            more, more_alone = self.otherwise.take(others).bits(truth[others])
            bits[others] += more
            alone[others] += more_alone
        return bits, alone

    def send(self, rows: Array) -> Steps[Array]:
        values, flags = np.full(len(rows), self.spike), _labels(self.is_spike.chances)
        found = yield flags, named("spikes", lambda y: (y[rows] == self.spike).astype(int))
        if len(others := np.flatnonzero(found == 0)):
            values[others] = yield from self.otherwise.take(others).send(rows[others])
        return values


Forecast = Chances | Densities | FirstAmounts | Hurdle


@language
def _labels(chances: Array) -> Steps[Array]:
    labels, classes = [], range(chances.shape[1])
    for i, weights in enumerate(chances.tolist()):
        labels.append((yield one_of(classes, weights), i))
    return np.array(labels, np.int64)


def median(truth: Array) -> int:
    """The upper median of some integers."""
    return int(np.partition(truth, len(truth) // 2)[len(truth) // 2])


def _in_range(values: list[int], largest: int) -> Array:
    if max(map(abs, values)) > largest:
        reject("a target is out of range")
    return np.array(values, np.int64)
