"""The fewest spheres that fit."""

import math

import numpy as np

from ..._support.checks import Array
from ...algorithms.kdtree import nearest
from ...codes.counting.logarithms import log_binomial
from ...codes.integers.classic import elias_omega
from ...languages.spheres import sphere_cover
from ...learners.spheres.classifier import SphereCover
from ...learners.spheres.covering import (
    as_cover,
    chosen_rows,
    cover_classes,
    hasty_cover,
    smallest_covers,
)
from ...learners.spheres.space import Space
from .examples import Examples
from .hypothesis_class import Fit, Goal, HypothesisClass

#: The greedy cover is taken, whatever the budget, if it needs at most this many steps.
_UNHURRIED_STEPS = 200_000_000
#: Vector instructions compare about this many coordinates in a step.
_COORDINATES_PER_STEP = 32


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
        wanted, budget = np.setdiff1d(labels, default), goal.budget
        if _greedy_steps(space, points, labels != default) > max(budget.left, _UNHURRIED_STEPS):
            covers, predictions = [], np.full(n, default)
            for label in wanted:
                if budget.allows():
                    balls, missed = hasty_cover(space, points, labels == label, budget)
                    covers.append(balls)
                    predictions[labels == label], predictions[missed] = label, default
        else:
            covers = cover_classes(space, points, labels, default)
            for balls in covers:  # No ball holds a row whose distance from another rounds to 0.
                predictions[balls.rows[balls.reaches == 0]] = default
            covers = smallest_covers(space, covers, budget)
        number = examples.first_rows.argsort().argsort()
        centers, boundaries = chosen_rows(covers)
        cover = as_cover(number[centers], number[boundaries], labels[centers], default)
        fewest = max(sum(balls.lower_bound for balls in covers), len(wanted))
        if examples.votes.winning.sum() > n:  # Settling the ties otherwise might save spheres.
            fewest = int(not any(examples.allows(label).all() for label in range(k)))
        bits, bound = _bits(len(centers), n, k), fewest if goal.by_size else _bits(fewest, n, k)
        by_row = predictions[examples.inputs]
        return Fit(sphere_cover(n, k), cover, bits, len(centers), bound, by_row)


def _greedy_steps(space: Space, points: Array, wanted: Array) -> float:
    """The steps of the greedy cover, which cannot stop half way, as a few rows show."""
    tree, sample = space.tree(points), points[:: len(points) // 32 + 1].copy()
    nearest(tree, sample, np.full(len(sample), len(points)), 32, len(points))
    coordinates = float(tree.scanned[0]) / len(sample) * points[wanted].size
    return coordinates / _COORDINATES_PER_STEP


def _bits(spheres: int, n: int, k: int) -> float:
    """The length under `sphere_cover`, which grows with the number of spheres."""
    each = math.log2((n - 1) * (k - 1)) if spheres else 0.0
    count = elias_omega().codelength(spheres + 1)
    return math.log2(k) + count + log_binomial(n, spheres) + spheres * each
