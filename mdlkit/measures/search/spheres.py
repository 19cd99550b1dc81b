"""The fewest spheres that fit."""

import math
import time

import numpy as np

from ..._support.table import Table
from ..._support.targets import Labels
from ...codes.counting import log_binomial
from ...codes.integers import elias_omega
from ...languages.spheres import Cover, Sphere, sphere_cover
from ...learners.covering import Balls, cover_classes, smallest_covers
from ...learners.space import Space
from ...learners.sphere_cover import SphereCover
from ..prequential import prequential_codelength
from .base import Fit, Goal, HypothesisClass
from .examples import Examples, tiny_examples

#: The seconds by which the greedy cover, which cannot be cut short, may overrun.
_GRACE = 1.0


class Spheres(HypothesisClass):
    """Covers by the open balls of `SphereCover`, on the distinct inputs as they first appear."""

    noun = "cover"
    unit = ("sphere", "spheres")

    def compile(self) -> None:
        self.search(tiny_examples(), Goal(math.inf, greedy=True))
        SphereCover().fit([[0], [1]], [0, 1]).predict([[0]])

    def search(self, examples: Examples, goal: Goal) -> Fit:
        table, labels = examples.table[examples.first_rows], examples.majority
        n, k, default = len(table), examples.labels.n_classes, examples.default_class(goal.positive)
        if default not in labels:  # A ball needs a row of another class to stop at.
            default = int(labels[0])
        space = Space.of(table)
        covers = _greedy_covers(
            space, table, Labels(labels, examples.labels.classes), default, goal
        )
        if not goal.greedy:
            covers = smallest_covers(space, covers, goal.deadline - time.monotonic())
        number = examples.first_rows.argsort().argsort()
        fields = sorted(
            (int(number[center]), int(number[boundary]), int(labels[center]))
            for balls in covers
            for center, boundary in np.c_[balls.rows, balls.boundaries][balls.chosen]
        )
        cover = Cover(tuple(Sphere(*sphere) for sphere in fields), default)
        fewest = sum(balls.lower_bound for balls in covers)
        if examples.votes.winning.sum() > n:  # Settling the ties otherwise might save spheres.
            fewest = int(not any(examples.allows(label).all() for label in range(k)))
        bits, bound = _bits(len(fields), n, k), fewest if goal.by_size else _bits(fewest, n, k)
        return Fit(sphere_cover(n, k), cover, bits, len(fields), bound, labels[examples.inputs])

    def tolerant_bits(self, examples: Examples, deadline: float) -> float:
        """The prequential codelength under the greedy cover."""
        rows = examples.canonical_rows
        y = examples.labels.codes[rows]
        result = prequential_codelength(examples.table[rows], y, SphereCover(), rng=0)
        return min(result.bits, result.baseline_bits)


def _greedy_covers(
    space: Space, table: Table, labels: Labels, default: int, goal: Goal
) -> list[Balls]:
    """The greedy covers, or a refusal if ever larger samples show that they would be late."""
    points, stride, last = space.points(table), 2 ** int(math.log2(len(table) / 1000 + 1)), math.inf
    while stride > 2:
        start = time.monotonic()
        cover_classes(space, points[::stride].copy(), labels.codes[::stride], default)
        seconds = time.monotonic() - start
        needed = seconds * stride ** math.log2(np.clip(seconds / last, 2, 4))
        if last < math.inf and needed > goal.deadline - start + _GRACE:
            raise ValueError(
                f"time_limit is too short for any cover of {len(table):,} points by spheres, which "
                f'takes {needed:.0f} s or more; raise it, or use hypotheses="tree"'
            )
        stride, last = stride // 2, seconds
    return cover_classes(space, points, labels.codes, default)


def _bits(spheres: int, n: int, k: int) -> float:
    """The length under `sphere_cover`, which grows with the number of spheres."""
    each = math.log2((n - 1) * (k - 1)) if spheres else 0.0
    count = elias_omega().codelength(spheres + 1)
    return math.log2(k) + count + log_binomial(n, spheres) + spheres * each
