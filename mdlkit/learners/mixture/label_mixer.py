"""From the experts' forecasts to the chance of each class."""

import numpy as np

from ..._support.checks import Array
from ..._support.jit import inlined, kernel
from ...codes.bulk.kernels.floats import exp2, log2
from .arithmetic import softmax
from .forecasts import Chances

#: The first weights of an expert's two pieces of evidence: the log-ratio of its chance to the
#: class's frequency, and their difference. Any other expert starts at `_ALONE`.
_FIRST = {
    "linear": [(0.1, 0.0), (0.1, 0.0)],
    "trees": [(0.7, 0.3), (0.0, -0.1)],
    "neighbors": [(0.0, 0.6), (0.0, 0.0)],
    "quadratic": [(0.1, 0.0)],
}
_ALONE = 0.5
#: The variance of the first weights, in a firm combination and in a loose one.
_FIRM, _LOOSE = 1 / 64, 1 / 4
#: An expert's chance is raised by this share of the class's frequency, so that it is never 0.
_FLOOR = 1 / 256
#: The experts keep improving, so the weights drift, and so does the best combination.
_DRIFT, _SWITCH = 1 / 1024, 1 / 4096
_LN_2 = 0.6931471805599453


class LabelMixer:
    """A Bayesian average of several combinations of the experts.

    A combination is a softmax over evidence for each class. It has one weight for each piece of
    evidence, shared by the classes, and takes a Newton step after every label. The combinations
    are: the classes' frequencies alone; all the experts, firm and loose; and each kind alone. So
    useless experts cost about two bits in all.

    Parameters
    ----------
    kinds
        The kind of each expert.
    """

    def __init__(self, kinds: tuple[str, ...], n_classes: int) -> None:
        names = list(dict.fromkeys(kinds))
        first = [w for name in names for w in _FIRST.get(name, [(_ALONE, 0.0)])]
        everything = np.append(1.0, np.ravel(first)), 0, 1 + 2 * len(kinds)
        combinations = [(everything[0], 0, 1, 0.0), (*everything, _FIRM), (*everything, _LOOSE)]
        for name in names * (len(names) > 1):
            start, stop = 1 + 2 * kinds.index(name), 1 + 2 * (kinds.index(name) + kinds.count(name))
            alone = np.zeros_like(everything[0])
            alone[0], alone[start] = 1.0, _ALONE
            combinations.append((alone, start - 1, stop, _LOOSE / 4))
        weights, starts, stops, variances = map(np.array, zip(*combinations, strict=True))
        # A combination reads the frequency, and the evidence from its start + 1 up to its stop.
        self._spans, self._weights = np.column_stack([starts, stops]), weights
        self._variances = variances
        self._covariances = np.eye(weights.shape[1]) * variances[:, None, None]
        self._shares = np.append([4.0, 4.0, 2.0], np.ones(len(weights) - 3))
        self._counts, self._rows = np.full(n_classes, 0.5), 0.0
        self._n_kinds = len(names)

    def forecast(self, forecasts: Array | None, rows: int) -> Chances:
        """The chances for some rows, from the experts' forecasts of them."""
        (count, width), k = self._weights.shape, len(self._counts)
        frequencies = self._counts / self._counts.cumsum()[-1]
        if forecasts is None:
            forecasts = np.tile(frequencies, (rows, width // 2, 1))
        self._evidence, self._each = np.empty((rows, width, k)), np.empty((rows, count, k))
        chances = np.zeros((rows, k))
        state = self._spans, self._weights, self._shares
        _forecast(forecasts, frequencies, *state, self._evidence, self._each, chances)
        alone = self._each[:, 3:] if self._n_kinds > 1 else chances[:, None][:, : self._n_kinds]
        return Chances(chances, alone)

    def learn(self, truth: Array, weight: float) -> None:
        """Take some labels, the last of which were the last to be forecast.

        Each counts as `weight` independent ones.
        """
        latest = truth[len(truth) - len(self._each) :]
        state = self._spans, self._weights, self._shares, self._covariances, self._variances
        _learn(self._evidence, self._each, latest, self._rows, weight, *state)
        self._counts += weight * np.bincount(truth, minlength=len(self._counts))
        self._rows += weight * len(truth)


@inlined
def _combine(evidence: Array, weights: Array, start: int, stop: int, chances: Array) -> None:
    for c in range(len(chances)):
        score = weights[0] * evidence[0, c]
        for f in range(start + 1, stop):
            score += weights[f] * evidence[f, c]
        chances[c] = score
    softmax(chances, 1.0)


@kernel
def _forecast(
    forecasts: Array,
    frequencies: Array,
    spans: Array,
    weights: Array,
    shares: Array,
    evidence: Array,
    each: Array,
    chances: Array,
) -> None:
    whole = 0.0
    for m in range(len(shares)):
        whole += shares[m]
    for c in range(len(frequencies)):
        usual, log_usual = frequencies[c], log2(frequencies[c])
        for i in range(len(forecasts)):
            evidence[i, 0, c] = log_usual
            for e in range(forecasts.shape[1]):
                chance = forecasts[i, e, c]
                evidence[i, 1 + 2 * e, c] = log2(max(chance, 0.0) / usual + _FLOOR)
                evidence[i, 2 + 2 * e, c] = 4 * (chance - usual)
    for i in range(len(forecasts)):
        for m in range(len(shares)):
            _combine(evidence[i], weights[m], spans[m, 0], spans[m, 1], each[i, m])
            for c in range(len(frequencies)):
                each[i, m, c] = max(each[i, m, c], 2.0**-64)
                chances[i, c] += shares[m] / whole * each[i, m, c]


@kernel
def _learn(
    evidence: Array,
    each: Array,
    labels: Array,
    seen: float,
    weight: float,
    spans: Array,
    weights: Array,
    shares: Array,
    covariances: Array,
    variances: Array,
) -> None:
    _, width, k = evidence.shape
    chances, slopes, pulls = np.zeros(k), np.zeros(width), np.zeros(width)
    for i in range(len(labels)):
        label, whole, slowing = labels[i], 0.0, weight / (1 + (seen + weight * i) / 128)
        for m in range(len(shares)):
            chance = each[i, m, label]
            shares[m] *= chance if weight == 1 else exp2(weight * log2(chance))
            whole += shares[m]
        for m in range(len(shares)):
            shares[m] = shares[m] / whole + _SWITCH * slowing
        for m in range(1, len(shares)):
            start, stop = spans[m, 0], spans[m, 1]
            _combine(evidence[i], weights[m], start, stop, chances)
            if chances[label] > 1 - 2.0**-30:
                continue
            # An extended Kalman step, with the curvature of the label against the rest. In the
            # covariance and the scratch arrays, the place `start` stands for the frequency.
            for f in range(start, stop):
                at, mean = f * (f > start), 0.0
                for c in range(k):
                    mean += chances[c] * evidence[i, at, c]
                slopes[f], pulls[f] = (evidence[i, at, label] - mean) * _LN_2, 0.0
                covariances[m, f, f] += _DRIFT * slowing * variances[m]
            doubt, curvature = 0.0, max(chances[label] / (1 - chances[label]), 0.25)
            for f in range(start, stop):
                for g in range(start, stop):
                    pulls[g] += covariances[m, f, g] * slopes[f]
            for f in range(start, stop):
                doubt += pulls[f] * slopes[f]
            damping = weight / (1 + weight * curvature * doubt)
            for f in range(start, stop):
                weights[m, f * (f > start)] += pulls[f] * damping
                for g in range(start, stop):
                    covariances[m, f, g] -= pulls[f] * pulls[g] * (curvature * damping)
