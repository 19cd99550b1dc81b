"""From the experts' forecasts to a density for each real target."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._support.checks import Array
from ..._support.jit import kernel
from ...codes.bulk.kernels.floats import log2
from ...codes.core.choices import one_of
from ...codes.core.code import Steps
from ...codes.core.language import named, reject
from ...codes.integers.classic import elias_omega
from ...codes.integers.numbers import signed
from ...codes.reals.discrete import Discrete, Discretes
from ...codes.reals.residuals import residual_code
from .arithmetic import solve, total

#: Student's degrees of freedom, and the binary logarithm of each density at its centre.
_FREEDOMS = (1.0, 2.0, 4.0, 8.0, 32.0)
_PEAKS = (-1.6515, -1.5, -1.415, -1.3707, -1.337)
#: The most of the latest rows that the combinations are fitted on.
_WINDOW = 1 << 14
#: The least scale, in steps of the precision.
_FINEST = 1 / 16
_MEDIAN = signed(elias_omega())


class _Density(NamedTuple):
    """Student's, for each of some rows; and the chance of the `spike`, which is sent apart."""

    freedom: float
    centres: Array
    scales: Array
    spike: int | None
    at_spike: Array

    def bits(self, truth: Array) -> Array:
        bits = Discretes(self.freedom, self.centres, self.scales, len(truth)).costs(truth)
        if self.spike is not None:
            hit = truth == self.spike
            bits = _surprises(np.where(hit, self.at_spike, 1 - self.at_spike)) + ~hit * bits
        return bits


@dataclass(frozen=True, eq=False)
class Densities:
    """A forecast of some amounts: by the combination in the lead, and by each kind of expert."""

    leader: _Density
    by_kind: list[_Density]

    @property
    def guesses(self) -> Array:
        it = self.leader
        return np.where(it.at_spike > 0.5, it.spike or 0, it.centres)

    @property
    def means(self) -> Array:
        it = self.leader
        means: Array = it.centres + it.at_spike * ((it.spike or 0) - it.centres)
        return means

    def bits(self, truth: Array) -> tuple[Array, Array]:
        """What each target costs, and what it would cost with each kind of expert alone."""
        alone = np.array([density.bits(truth) for density in self.by_kind])
        return self.leader.bits(truth), alone.reshape(-1, len(truth)).T

    def send(self, rows: Array) -> Steps[Array]:
        it, values = self.leader, []
        parts = (part.tolist() for part in (rows, it.centres, it.scales, it.at_spike))
        for row, centre, scale, chance in zip(*parts, strict=True):
            hit = one_of((True, False), (chance, 1 - chance))
            if it.spike is not None and (yield hit, named("spike", lambda y: y[row] == it.spike)):  # noqa: B023
                values.append(it.spike)
            else:
                values.append((yield Discrete(it.freedom, centre, scale), row))
        return _in_range(values)


class FirstAmounts:
    """In place of a forecast, when no target is known: their median, and how they scatter."""

    def __init__(self, rows: int, kinds: int) -> None:
        self.guesses = self.means = np.zeros(rows)
        self._code, self._kinds = residual_code(rows), kinds

    def bits(self, truth: Array) -> tuple[Array, Array]:
        median = _median(truth)
        bits = self._code.row_bits(truth - median) + _MEDIAN.codelength(median) / len(truth)
        return bits, bits[:, None].repeat(self._kinds, axis=1)

    def send(self, rows: Array) -> Steps[Array]:
        median = yield _MEDIAN, named("median", lambda y: _median(y[rows]))
        rest = yield self._code, named("first rows", lambda y: y[rows] - median)
        return _in_range([median + residual for residual in rest.tolist()])


class AmountMixer:
    """Several robust regressions of the target on the experts' forecasts; the best so far sends.

    The combinations are: no expert; all of them; and each kind alone. Each is fitted on the later
    half of the rows so far, with Student's errors. Their scale may change with the forecast, and
    so may the chance of a spike: one value, often 0, that is far commoner than those beside it.
    """

    def __init__(self, kinds: tuple[str, ...]) -> None:
        names = list(dict.fromkeys(kinds))
        alone = [[e for e, kind in enumerate(kinds) if kind == name] for name in names]
        members = [[], *[list(range(len(kinds)))] * (len(names) > 1), *alone]
        self._fits, self._n_kinds = [_Combination(some) for some in members], len(names)
        self._forecasts, self._truth = np.empty((0, len(kinds))), np.empty(0, np.int64)
        self._costs, self._rows, self._centre = np.zeros(len(members)), 0, 0.0
        self._spike: int | None = None
        self._each: list[_Density] = []

    def forecast(self, forecasts: Array | None, rows: int) -> Densities | FirstAmounts:
        """The densities for some rows, from the experts' forecasts of them."""
        shape = rows, self._forecasts.shape[1]
        self._latest = np.full(shape, np.nan) if forecasts is None else forecasts[:, :, 0]
        if not self._rows:
            return FirstAmounts(rows, self._n_kinds)
        gaps = np.nan_to_num(self._latest - self._centre)
        self._each = each = [fit.density(gaps, self._centre, self._spike) for fit in self._fits]
        return Densities(each[self._costs.argmin()], each[len(each) - self._n_kinds :])

    def learn(self, truth: Array) -> None:
        """Take some targets, the last of which were the last to be forecast."""
        self._rows += len(truth)
        self._costs *= 1 - len(truth) / self._rows  # the experts improve, so the past counts less
        truth = truth[len(truth) - len(self._latest) :]
        for m, density in enumerate(self._each):
            self._costs[m] += total(density.bits(truth))
        window = min(max(self._rows // 2, 32), _WINDOW)
        self._forecasts = np.concatenate([self._forecasts, self._latest])[-window:]
        self._truth = np.concatenate([self._truth, truth])[-window:]
        self._spike = _spike(self._truth)
        others = np.ones(len(self._truth), bool) & (self._truth != self._spike)
        self._centre = float(_median(self._truth[others]))
        gaps = np.nan_to_num(self._forecasts - self._centre)
        for fit in self._fits:
            fit.refit(gaps, self._truth - self._centre, others)


class _Combination:
    """Weights for some experts; and for ranges of their mean forecast, a scale and a spike."""

    def __init__(self, members: list[int]) -> None:
        self._members, self._weights = np.array(members, np.intp), np.zeros(len(members) + 1)

    def density(self, gaps: Array, centre: float, spike: int | None) -> _Density:
        own = gaps.take(self._members, axis=1)
        ranges = self._cuts.searchsorted(_sums(own))
        centres = centre + self._weights[-1] + _sums(own * self._weights[:-1])
        scales, at_spike = self._scales[ranges], self._at_spike[ranges]
        return _Density(self._freedom, centres, scales, spike, at_spike)

    def refit(self, gaps: Array, targets: Array, others: Array) -> None:
        own, n = gaps.take(self._members, axis=1), len(targets)
        guide, count = _sums(own), max(int(np.sqrt(np.sqrt(n)) - 1), 1)
        self._cuts = np.sort(guide)[np.arange(1, count) * n // count]
        ranges = self._cuts.searchsorted(guide)
        rows, hits = np.bincount(ranges, minlength=count), np.bincount(ranges, ~others, count)
        self._at_spike = (hits + 2 * hits.sum() / n) / (rows + 2)
        self._scales, targets = np.ones(count), targets[others]
        spread = max(np.sort(np.abs(targets))[3 * len(targets) // 4], 1.0)
        self._freedom = _fit(
            own[others], targets, ranges[others], spread, self._weights, self._scales
        )


def _median(truth: Array) -> int:
    return int(np.partition(truth, len(truth) // 2)[len(truth) // 2])


def _in_range(values: list[int]) -> Array:
    if max(map(abs, values)) > 2**53:
        reject("a target is out of range")
    return np.array(values, np.int64)


def _sums(columns: Array) -> Array:
    return columns.cumsum(axis=1)[:, -1] if columns.size else np.zeros(len(columns))


def _spike(truth: Array) -> int | None:
    """The commonest value, if it holds a tenth of the rows and four times those next to it."""
    values, counts = np.unique(truth, return_counts=True)
    mode, count = int(values[counts.argmax()]), int(counts.max())
    beside = int(np.count_nonzero(np.abs(truth - mode) == 1))
    return mode if max(len(truth) / 10, 4.0 * beside, 3.0) < count < len(truth) else None


@kernel
def _surprises(chances: Array) -> Array:
    bits = np.empty(len(chances))
    for i in range(len(chances)):
        bits[i] = -log2(chances[i])
    return bits


@kernel
def _fit(
    gaps: Array, targets: Array, ranges: Array, spread: float, weights: Array, scales: Array
) -> float:
    """Refit the weights, fill in each range's scale, and give the best degrees of freedom.

    It is Student's regression by reweighted least squares, with 4 degrees of freedom. The weights
    have a prior around the experts' mean. `spread` is that of the targets.
    """
    (n, width), count = gaps.shape, len(scales)
    normal, row, residuals = np.empty((width + 1, width + 1)), np.zeros(width + 1), np.empty(n)
    variances, sums, sizes = np.zeros(count), np.zeros(count), np.zeros(count)
    row[width], variance = 1.0, spread * spread
    for turn in range(4):
        for i in range(n):
            residuals[i] = targets[i] - weights[width]
            for e in range(width):
                residuals[i] -= weights[e] * gaps[i, e]
        variance = _variance(residuals, 4.0, variance, 4 if turn else 12)
        for r in range(count):
            sums[r] = sizes[r] = 16.0  # rows' worth of belief that the scale is the same everywhere
        for i in range(n):
            square = residuals[i] * residuals[i] / variance
            sums[ranges[i]] += 5 * square / (4 + square / (variances[ranges[i]] if turn else 1.0))
            sizes[ranges[i]] += 1
        for r in range(count):
            variances[r] = sums[r] / sizes[r]
        if turn == 3:
            break
        for e in range(width + 1):
            for f in range(e + 1):
                normal[e, f] = 0.0
            normal[e, e] = 8.0 if e < width else 1 / (spread * spread)
            weights[e] = 8.0 / width if e < width else 0.0
        for i in range(n):
            trust = 5 / (4 * variance * variances[ranges[i]] + residuals[i] * residuals[i])
            for e in range(width):
                row[e] = gaps[i, e]
            for e in range(width + 1):
                weights[e] += trust * row[e] * targets[i]
                for f in range(e + 1):
                    normal[e, f] += trust * row[e] * row[f]
        solve(normal, weights)
    for i in range(n):
        residuals[i] /= np.sqrt(variances[ranges[i]])
    least, best = np.inf, 0.0
    for d in range(len(_FREEDOMS)):
        freedom = _FREEDOMS[d]
        own = _variance(residuals, freedom, variance, 4)
        bits = n * (log2(own) / 2 - _PEAKS[d]) + log2(freedom)  # light tails must earn their place
        for i in range(n):
            bits += (freedom + 1) / 2 * log2(1 + residuals[i] * residuals[i] / (own * freedom))
        if bits < least:
            least, best = bits, freedom
            for r in range(count):  # the residuals flatter the weights that were fitted to them
                scales[r] = np.sqrt(own * variances[r] * (1 + (width + 3) / n))
    return best


@kernel
def _variance(residuals: Array, freedom: float, variance: float, turns: int) -> float:
    """Steps towards the squared scale of Student's density that suits the residuals best."""
    for _ in range(turns):
        above = below = 0.0
        for residual in residuals:
            trust = 1 / (freedom * variance + residual * residual)
            above, below = above + trust * residual * residual, below + trust
        variance = max(above / below, _FINEST * _FINEST)
    return variance
