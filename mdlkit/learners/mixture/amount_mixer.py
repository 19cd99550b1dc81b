"""From the experts' forecasts to a density for each real target."""

import numpy as np

from ..._support.checks import Array
from ..._support.jit import kernel
from ...codes.bulk.kernels.floats import log2
from .arithmetic import solve, total
from .forecasts import Densities, Density, FirstAmounts, median
from .warp import Warp

#: Student's degrees of freedom, and the binary logarithm of each density at its centre.
_FREEDOMS = (1.0, 2.0, 4.0, 8.0, 32.0)
_PEAKS = (-1.6515, -1.5, -1.415, -1.3707, -1.337)
#: The most of the latest rows that the combinations are fitted on.
_WINDOW = 1 << 14
#: The least scale, in steps of the precision.
_FINEST = 1 / 16


class AmountMixer:
    """Several robust regressions of the target on the experts' forecasts; the best so far sends.

    The combinations are: no expert; all of them; and each kind alone. Each is fitted on the later
    half of the rows so far, with Student's errors, whose scale may change with the forecast.
    """

    def __init__(self, kinds: tuple[str, ...], warp: Warp) -> None:
        self._warp = warp
        names = list(dict.fromkeys(kinds))
        alone = [[e for e, kind in enumerate(kinds) if kind == name] for name in names]
        members = [[], *[list(range(len(kinds)))] * (len(names) > 1), *alone]
        self._fits, self._n_kinds = [_Combination(some) for some in members], len(names)
        self._forecasts, self._truth = np.empty((0, len(kinds))), np.empty(0, np.int64)
        self._costs, self._rows, self._centre = np.zeros(len(members)), 0, 0.0
        self._each: list[Density] = []

    def forecast(self, forecasts: Array | None, rows: int) -> Densities | FirstAmounts:
        """The densities for some rows, from the experts' forecasts of them."""
        shape = rows, self._forecasts.shape[1]
        self._latest = np.full(shape, np.nan) if forecasts is None else forecasts[:, :, 0]
        if not self._rows:
            return FirstAmounts(rows, self._n_kinds)
        gaps = np.nan_to_num(self._latest - self._centre)
        self._each = each = [fit.density(gaps, self._centre) for fit in self._fits]
        return Densities(each[self._costs.argmin()], each[len(each) - self._n_kinds :], self._warp)

    def learn(self, truth: Array, weight: float) -> None:
        """Take some targets, as `LabelMixer.learn` does."""
        truth = truth[len(truth) - len(self._latest) :]
        if not len(others := np.flatnonzero(truth != self._warp.spike)):
            return
        truth, self._rows = self._warp.cells(truth[others]), self._rows + len(others)
        self._costs *= 1 - len(truth) / self._rows  # the experts improve, so the past counts less
        for m, density in enumerate(self._each):
            self._costs[m] += total(density.take(others).bits(truth))
        window = min(max(self._rows // 2, 32), _WINDOW)
        self._forecasts = np.concatenate([self._forecasts, self._latest[others]])[-window:]
        self._truth = np.concatenate([self._truth, truth])[-window:]
        self._centre = float(median(self._truth))
        gaps = np.nan_to_num(self._forecasts - self._centre)
        for fit in self._fits:
            fit.refit(gaps, self._truth - self._centre, weight)


class _Combination:
    """Weights for some experts; and for ranges of their mean forecast, a scale."""

    def __init__(self, members: list[int]) -> None:
        self._members, self._weights = np.array(members, np.intp), np.zeros(len(members) + 1)

    def density(self, gaps: Array, centre: float) -> Density:
        own = gaps.take(self._members, axis=1)
        centres = centre + self._weights[-1] + _sums(own * self._weights[:-1])
        return Density(self._freedom, centres, self._scales[self._cuts.searchsorted(_sums(own))])

    def refit(self, gaps: Array, targets: Array, worth: float) -> None:
        own, n = gaps.take(self._members, axis=1), len(targets)
        guide, count = _sums(own), max(int(np.sqrt(np.sqrt(n)) - 1), 1)
        self._cuts, self._scales = np.sort(guide)[np.arange(1, count) * n // count], np.ones(count)
        ranges, spread = self._cuts.searchsorted(guide), np.sort(np.abs(targets))[3 * n // 4] + 1
        self._freedom = _fit(own, targets, ranges, spread, worth, self._weights, self._scales)


def _sums(columns: Array) -> Array:
    return columns.cumsum(axis=1)[:, -1] if columns.size else np.zeros(len(columns))


@kernel
def _fit(
    gaps: Array,
    targets: Array,
    ranges: Array,
    spread: float,
    worth: float,
    weights: Array,
    scales: Array,
) -> float:
    """Refit the weights, fill in each range's scale, and give the best degrees of freedom.

    It is Student's regression by reweighted least squares, with 4 degrees of freedom. The weights
    have a prior around the experts' mean. `spread` is that of the targets, and a row
    counts as `worth` independent ones.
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
            sums[r] = sizes[r] = 16 / worth  # a belief that the scale is the same everywhere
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
            trust = 5 * worth / (4 * variance * variances[ranges[i]] + residuals[i] * residuals[i])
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
        bits = n * (log2(own) / 2 - _PEAKS[d]) + log2(freedom) / worth  # heavy tails first
        for i in range(n):
            bits += (freedom + 1) / 2 * log2(1 + residuals[i] * residuals[i] / (own * freedom))
        if bits < least:
            least, best = bits, freedom
            for r in range(count):  # the residuals flatter the weights that were fitted to them
                scales[r] = np.sqrt(own * variances[r] * (1 + (width + 3) / (n * worth)))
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
