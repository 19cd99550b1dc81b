"""Predicting each label from those of the nearest rows sent before it.

Sender and receiver must agree to the bit, so these kernels use only the operations that IEEE 754
rounds exactly: sums, products, quotients and square roots.
"""

from typing import NamedTuple

import numpy as np

from ..._support.checks import Array
from ..._support.jit import inlined, kernel
from ...learners.mixture.arithmetic import solve

#: How many neighbours a prediction looks at.
NEIGHBORS = 16
#: The length scale of the covariance, in distances to the farthest neighbour.
_LENGTH = 3.0
#: The variance of the noise in a label, as a share of the signal's.
_NUGGET = 0.15
#: The kinds of evidence for a class: its kriging weight, its share of the nearest 4 rows, its
#: share of all the neighbours, the root of that, and its frequency so far.
_KINDS = 5
_FIRST_WEIGHTS = (4.0, 0.0, 0.0, 0.0, 0.0)
#: The prior variance of each weight, in a firm mixer and in a loose one.
_FIRM, _LOOSE = 1 / 32, 4.0


class Mixer(NamedTuple):
    """An online multinomial logistic model whose weights are shared by all classes."""

    weights: Array
    covariance: Array  # of the weights
    counts: Array  # of each class so far, plus a half
    evidence: Array  # (classes, kinds), for the row in hand
    chances: Array  # of each class, for the row in hand
    scratch: Array

    @classmethod
    def start(cls, n_classes: int, loose: bool) -> "Mixer":
        """A firm mixer stays near plain kriging; a loose one learns which evidence to trust."""
        return cls(
            np.array(_FIRST_WEIGHTS),
            np.eye(_KINDS) * (_LOOSE if loose else _FIRM),
            np.full(n_classes, 0.5),
            np.empty((n_classes, _KINDS)),
            np.empty(n_classes),
            np.empty((2, _KINDS)),
        )


@inlined
def _distance(points: Array, caps: Array, a: int, b: int) -> float:
    total = 0.0
    for j in range(len(caps)):
        total += min(abs(points[a, j] - points[b, j]), caps[j])
    return total


@kernel
def spread_out(columns: Array, caps: Array) -> Array:
    """The order that starts at the first point, and always goes to the farthest from all before."""
    n = columns.shape[1]
    order, gaps, distances = np.zeros(n, np.int64), np.full(n, np.inf), np.empty(n)
    for t in range(1, n):
        last = order[t - 1]
        for i in range(n):
            distances[i] = 0.0
        for j in range(len(caps)):
            x, cap = columns[j, last], caps[j]
            for i in range(n):
                gap = abs(columns[j, i] - x)
                distances[i] += gap if gap < cap else cap
        gaps[last], widest = -1.0, -1.0
        for i in range(n):
            gaps[i] = min(gaps[i], distances[i])
            if gaps[i] > widest:
                order[t], widest = i, gaps[i]
    return order


@kernel
def kriging_weights(points: Array, caps: Array, near: Array, distances: Array) -> Array:
    """The best linear prediction of each row from its neighbours `near`, as their weights.

    The covariance at distance d is ``1 / (1 + d / length)``. Neighbours that lie together share
    one vote, and those that lie behind others get none.
    """
    weights, room = np.zeros(near.shape), np.empty(near.shape[1] ** 2)
    for t in range(len(near)):
        k = near.shape[1]
        while k and near[t, k - 1] < 0:
            k -= 1
        length = _LENGTH * distances[t, k - 1] + 2.0**-40
        covariance = room[: k * k].reshape(k, k)
        for i in range(k):
            for j in range(i + 1):
                apart = _distance(points, caps, near[t, i], near[t, j])
                covariance[i, j] = length / (length + apart)
            weights[t, i] = length / (length + distances[t, i])
        solve(covariance, weights[t, :k], _NUGGET)
    return weights


@inlined
def predict(mixer: Mixer, near: Array, shares: Array, labels: Array, t: int) -> None:
    """Set `mixer.chances` for row `t`, from the labels of its neighbours and of the rows so far."""
    evidence, chances = mixer.evidence, mixer.chances
    seen = 0.0
    for c in range(len(chances)):
        seen += mixer.counts[c]
    for c in range(len(chances)):
        for f in range(_KINDS):
            evidence[c, f] = 0.0
        evidence[c, 4] = 4 * np.sqrt(np.sqrt(mixer.counts[c] / seen))  # stands in for the logarithm
    for i in range(near.shape[1]):
        if near[t, i] >= 0:
            c = labels[near[t, i]]
            evidence[c, 0] += shares[t, i]
            evidence[c, 1] += (i < 4) / 4
            evidence[c, 2] += 1 / NEIGHBORS
            evidence[c, 3] = np.sqrt(evidence[c, 2])
    top, total = -np.inf, 0.0
    for c in range(len(chances)):
        chances[c] = 0.0
        for f in range(_KINDS):
            chances[c] += mixer.weights[f] * evidence[c, f]
        top = max(top, chances[c])
    for c in range(len(chances)):
        power = 1 + min(top - chances[c], 20.0) / 256
        for _ in range(8):  # (1 + x / 256) ** 256 stands in for the exponential
            power *= power
        chances[c] = 1 / power
        total += chances[c]
    for c in range(len(chances)):
        chances[c] /= total


@inlined
def learn(mixer: Mixer, label: int) -> None:
    """After `predict`: take a Newton step towards the label, as an extended Kalman filter does."""
    evidence, chances, covariance = mixer.evidence, mixer.chances, mixer.covariance
    mixer.counts[label] += 1
    chance, others, scratch = chances[label], 0.0, mixer.scratch
    for f in range(_KINDS):
        scratch[0, f] = 0.0
    for c in range(len(chances)):
        if c != label:
            others += chances[c]
            for f in range(_KINDS):
                scratch[0, f] += chances[c] * (evidence[label, f] - evidence[c, f])
    if not others:
        return
    # scratch[0] is the gradient of the log chance; the curvature is that of label against rest.
    curvature, spread = chance / others, 0.0
    for f in range(_KINDS):
        scratch[1, f] = 0.0
        for g in range(_KINDS):
            scratch[1, f] += covariance[f, g] * scratch[0, g]
        spread += scratch[1, f] * scratch[0, f]
    damping = 1 / (1 + curvature * spread)
    for f in range(_KINDS):
        mixer.weights[f] += scratch[1, f] * damping
        for g in range(_KINDS):
            covariance[f, g] -= scratch[1, f] * scratch[1, g] * (curvature * damping)


@kernel
def label_chances(mixer: Mixer, near: Array, shares: Array, labels: Array) -> Array:
    """The chance that the mixer gives each label in turn, before it learns from that label."""
    chances = np.empty(len(labels))
    for t in range(len(labels)):
        predict(mixer, near, shares, labels, t)
        chances[t] = mixer.chances[labels[t]]
        learn(mixer, labels[t])
    return chances
