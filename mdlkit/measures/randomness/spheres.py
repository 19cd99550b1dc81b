"""The fewest spheres that fit."""

import math
import time

import numpy as np

from ..._support.checks import Array
from ...codes.counting.logarithms import log_binomial
from ...codes.integers.classic import elias_omega
from ...languages.spheres import Cover, Sphere, sphere_cover
from ...learners.spheres.classifier import SphereCover
from ...learners.spheres.covering import cover_classes, hasty_cover, smallest_covers
from ...learners.spheres.space import Space
from ..messages.prequential import prequential_codelength
from .examples import Examples
from .hypothesis_class import Fit, Goal, HypothesisClass

#: The seconds by which the first cover may overrun.
_GRACE = 1.0


class Spheres(HypothesisClass):
    """Covers by the open balls of `SphereCover`, on the distinct inputs as they first appear."""

    noun = "cover"
    unit = ("sphere", "spheres")

    def compile(self) -> None:
        # The small balls of one class, and the large ones of another, take different kernels.
        X = np.c_[:900]
        SphereCover().fit(X, np.r_[[0, 1] * 300, [2] * 300]).predict(X)

    def search(self, examples: Examples, goal: Goal) -> Fit:
        table, labels = examples.table[examples.first_rows], examples.majority
        n, k, default = len(table), examples.labels.n_classes, examples.default_class(goal.positive)
        if default not in labels:  # A ball needs a row of another class to stop at.
            default = int(labels[0])
        space = Space.of(table)
        points, predictions = space.points(table), labels.copy()
        wanted, deadline = np.setdiff1d(labels, default), goal.deadline + _GRACE
        if hurried := _greedy_is_late(space, points, labels, default, deadline):
            covers, predictions = [], np.full(n, default)
            for label in wanted:
                if time.monotonic() < deadline:
                    balls, missed = hasty_cover(space, points, labels == label, deadline)
                    covers.append(balls)
                    predictions[labels == label], predictions[missed] = label, default
        else:
            covers = cover_classes(space, points, labels, default)
            for balls in covers:  # No ball holds a row whose distance from another rounds to 0.
                predictions[balls.rows[balls.reaches == 0]] = default
            if not goal.greedy:
                covers = smallest_covers(space, covers, goal.deadline - time.monotonic())
        number = examples.first_rows.argsort().argsort()
        fields = sorted(
            (int(number[center]), int(number[boundary]), int(labels[center]))
            for balls in covers
            for center, boundary in np.c_[balls.rows, balls.boundaries][balls.chosen]
        )
        cover = Cover(tuple(Sphere(*sphere) for sphere in fields), default)
        fewest = max(sum(balls.lower_bound for balls in covers), len(wanted))
        if examples.votes.winning.sum() > n:  # Settling the ties otherwise might save spheres.
            fewest = int(not any(examples.allows(label).all() for label in range(k)))
        bits, bound = _bits(len(fields), n, k), fewest if goal.by_size else _bits(fewest, n, k)
        by_row = predictions[examples.inputs]
        return Fit(sphere_cover(n, k), cover, bits, len(fields), bound, by_row, hurried=hurried)

    def tolerant_bits(self, examples: Examples, deadline: float) -> float:
        """The prequential codelength under the greedy cover."""
        rows = examples.canonical_rows
        y = examples.labels.codes[rows]
        result = prequential_codelength(examples.table[rows], y, SphereCover(), rng=0)
        return min(result.bits, result.baseline_bits)


def _greedy_is_late(
    space: Space, points: Array, labels: Array, default: int, deadline: float
) -> bool:
    """Whether ever larger samples show that the greedy cover, which cannot stop, would be late."""
    stride, last = 2 ** int(math.log2(len(points) / 1000 + 1)), math.inf
    while stride > 2:
        start = time.monotonic()
        cover_classes(space, points[::stride].copy(), labels[::stride], default)
        seconds = time.monotonic() - start
        needed = seconds * stride ** math.log2(np.clip(seconds / last, 2, 4))
        if last < math.inf and start + needed > deadline:
            return True
        stride, last = stride // 2, seconds
    return False


def _bits(spheres: int, n: int, k: int) -> float:
    """The length under `sphere_cover`, which grows with the number of spheres."""
    each = math.log2((n - 1) * (k - 1)) if spheres else 0.0
    count = elias_omega().codelength(spheres + 1)
    return math.log2(k) + count + log_binomial(n, spheres) + spheres * each
