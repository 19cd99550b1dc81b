"""Covering labelled points with open balls, greedily or with the fewest."""

import time
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from .._support.checks import Array
from .._support.targets import Labels
from .kdtree import greedy_balls, in_balls, nearest
from .set_cover import set_cover
from .space import Space

#: The most (ball, point inside it) pairs of one class that the exact search holds in memory.
MAX_INCIDENCE = 20_000_000
#: How many such pairs are allowed for each second of the time limit.
_PAIRS_PER_SECOND = 4_000_000


@dataclass(frozen=True, eq=False)
class Balls:
    """The balls of one class: one on each of its rows, reaching to the nearest other label."""

    rows: Array
    points: Array
    boundaries: Array
    reaches: Array
    #: The balls of the cover, as indexes into the arrays above.
    chosen: Array
    #: No cover by these balls is smaller.
    lower_bound: int

    @property
    def conflicts(self) -> int:
        """The distinct points that also occur with another label, and so are in no ball."""
        return len(np.unique(self.boundaries[self.reaches == 0]))


def greedy_cover(space: Space, points: Array, inside: Array) -> Balls:
    """Cover the rows where `inside` is true, and none of the others."""
    rows, others = np.flatnonzero(inside), np.flatnonzero(~inside)
    own = points[rows]
    tree = space.tree(own)
    # Neighbouring queries take the same paths, so they are made in the order of the tree.
    anywhere = np.full(len(rows), len(others))
    found, reach = nearest(space.tree(points[others]), own[tree.rows], anywhere, 1, len(others))
    boundaries, reaches = np.empty_like(rows), np.empty(len(rows))
    boundaries[tree.rows], reaches[tree.rows] = others[found[:, 0]], reach[:, 0]
    chosen, gains = greedy_balls(tree, deepcopy(tree), own, reaches)
    # When the best ball gained g, no ball held more than g of the points then uncovered.
    bound = np.ceil(gains[::-1].cumsum() / gains[::-1]).max(initial=0)
    return Balls(rows, own, boundaries, reaches, chosen, int(bound))


def smallest_cover(space: Space, greedy: Balls, time_limit: float) -> Balls:
    """Improve a cover, and its lower bound, for at most `time_limit` seconds."""
    deadline = time.monotonic() + time_limit
    if greedy.lower_bound == len(greedy.chosen):
        return greedy
    points, reaches, n = greedy.points, greedy.reaches, len(greedy.rows)
    tree, blocks = space.tree(points), []
    room = int(min(MAX_INCIDENCE, time_limit * _PAIRS_PER_SECOND))
    for first in range(0, n, 256):
        some = slice(first, first + 256)
        if time.monotonic() >= deadline:
            return greedy
        found, starts = in_balls(tree, points[some], reaches[some], False, room)
        if (room := room - len(found)) < 0:
            return greedy
        parts = np.ones(len(found), bool), found.astype(np.int32), starts.astype(np.int32)
        blocks.append(sparse.csc_array(parts, shape=(n, len(starts) - 1)))
    # A row that coincides with one of another class is in no ball.
    incidence = sparse.hstack(blocks).tocsr()[reaches > 0]
    best = set_cover(incidence, time_limit=deadline - time.monotonic(), start=greedy.chosen)
    bound = max(greedy.lower_bound, int(best.lower_bound))
    return Balls(greedy.rows, points, greedy.boundaries, reaches, best.chosen, bound)


def uncovered_class(labels: Labels, positive: Any = None) -> int:
    """The class that gets no spheres: the negative one of two, and otherwise the largest."""
    counts = labels.counts()
    if positive is not None and labels.n_classes > 2:
        raise ValueError(f"positive= chooses between two classes, but y has {labels.n_classes}")
    covered = labels.positive(positive)
    return 1 - covered if len(counts) == 2 and counts.all() else int(counts.argmax())


def cover_classes(space: Space, points: Array, labels: Array, default: int) -> list[Balls]:
    """A greedy cover of each class that occurs, except `default`."""
    present = np.flatnonzero(np.bincount(labels))
    return [greedy_cover(space, points, labels == label) for label in present if label != default]


def smallest_covers(space: Space, covers: list[Balls], time_limit: float) -> list[Balls]:
    """Improve the cover of each class. Time that one leaves unused goes to the rest."""
    deadline = time.monotonic() + time_limit
    return [
        smallest_cover(space, balls, (deadline - time.monotonic()) / (len(covers) - i))
        for i, balls in enumerate(covers)
    ]


def classify(
    space: Space, points: Array, centers: Array, reaches: Array, labels: Array, default: int
) -> Array:
    """The label of the smallest ball that holds each point; the lowest label on a tie."""
    order = np.lexsort((labels, reaches))
    found, starts = in_balls(space.tree(points), centers[order], reaches[order], True, len(points))
    predictions = np.full(len(points), default)
    predictions[found] = np.repeat(labels[order], np.diff(starts))
    return predictions
