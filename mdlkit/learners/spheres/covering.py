"""Covering labelled points with open balls, greedily or with the fewest."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from ..._support.budget import Budget
from ..._support.checks import Array, generator
from ..._support.shuffle import permutation
from ...algorithms.kdtree import KDTree, greedy_balls, in_balls, nearest
from ...algorithms.set_cover import greedy_sets, set_cover
from ...data.targets import Labels
from ...languages.spheres import Cover, Sphere
from .space import Space

#: The most (ball, point inside it) pairs of one class that the exact search holds in memory.
MAX_INCIDENCE = 20_000_000
#: The steps that it takes to list such a pair, and to prepare it for that search.
_PAIR_STEPS = 25
#: Balls that hold so few points, each and in all, are listed once instead of counted repeatedly.
_FEW_EACH, _FEW_IN_ALL = 32, 4_000_000
#: How many balls are tried before the budget is asked again.
_BATCH = 256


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
    #: The points in each ball, as a sparse (balls, points) matrix, if they have been listed.
    members: Any = None

    @property
    def conflicts(self) -> int:
        """The distinct points that also occur with another label, and so are in no ball."""
        return len(np.unique(self.boundaries[self.reaches == 0]))


def greedy_cover(space: Space, points: Array, inside: Array) -> Balls:
    """Cover the rows where `inside` is true, and none of the others."""
    rows, others = np.flatnonzero(inside), np.flatnonzero(~inside)
    own = points[rows]
    tree = space.tree(own)
    boundaries, reaches = np.empty_like(rows), np.empty(len(rows))
    # Neighbouring queries take the same paths, so they are made in the order of the tree.
    found, reaches[tree.rows] = _nearest_row(space.tree(points[others]), own[tree.rows])
    boundaries[tree.rows] = others[found]
    room, members = min(_FEW_EACH * len(rows), _FEW_IN_ALL), None
    sample = own[::64].copy(), reaches[::64].copy()
    if len(rows) > _BATCH and _members(tree, *sample, room // 64) is not None:
        members = _members(tree, own[tree.rows], reaches[tree.rows], room)
    if members is None:
        chosen, gains = greedy_balls(tree, deepcopy(tree), own, reaches)
    else:
        members = members[tree.rows.argsort()]
        costs, uncovered = np.ones(len(rows)), np.ones(len(rows), bool)
        chosen, gains = greedy_sets(members.indices, members.indptr, costs, uncovered)
    # When the best ball gained g, no ball held more than g of the points then uncovered.
    bound = np.ceil(gains[::-1].cumsum() / gains[::-1]).max(initial=0)
    return Balls(rows, own, boundaries, reaches, chosen, int(bound), members)


def hasty_cover(space: Space, points: Array, inside: Array, budget: Budget) -> tuple[Balls, Array]:
    """Put balls on rows still uncovered, until none is left or time is up. The rest come back too.

    This measures only the balls that it tries, so those of the cover are all that it returns.
    """
    rows, others = np.flatnonzero(inside), np.flatnonzero(~inside)
    walls, uncovered = space.tree(points[others]), space.tree(points[rows])
    waiting, left = permutation(generator(0), len(rows)), np.ones(len(rows), bool)
    boundaries, reaches, taken = np.empty_like(rows), np.empty(len(rows)), np.zeros_like(left)
    for batch in np.array_split(waiting, len(rows) // _BATCH + 1):
        if not budget.allows():
            break
        batch = batch[left[batch]]
        boundaries[batch], reaches[batch] = _nearest_row(walls, points[rows[batch]])
        batch = batch[np.argsort(-reaches[batch], kind="stable")]
        found, starts = in_balls(uncovered, points[rows[batch]], reaches[batch], True, len(rows))
        left[found], taken[batch] = False, np.diff(starts) > 0
    centers, count = rows[taken], int(taken.sum())
    parts = centers, points[centers], others[boundaries[taken]], reaches[taken]
    return Balls(*parts, np.arange(count), min(count, 1)), rows[left]


def _nearest_row(tree: KDTree, points: Array) -> tuple[Array, Array]:
    rows, reaches = nearest(tree, points, np.full(len(points), len(tree.rows)), 1, len(tree.rows))
    return rows[:, 0], reaches[:, 0]


def _members(tree: KDTree, centers: Array, reaches: Array, most: int) -> Any:
    """The points in each ball as a sparse matrix, or None if there are over `most` in all."""
    found, starts = in_balls(tree, centers, reaches, False, most)
    if len(found) > most:
        return None
    parts = np.ones(len(found), bool), found.astype(np.int32), starts.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(centers), len(tree.rows)))


def smallest_cover(space: Space, greedy: Balls, budget: Budget) -> Balls:
    """Improve a cover, and its lower bound."""
    if greedy.lower_bound == len(greedy.chosen) or not budget.allows():
        return greedy
    points, reaches, members = greedy.points, greedy.reaches, greedy.members
    if members is None:
        tree, blocks = space.tree(points), []
        room = int(min(MAX_INCIDENCE, budget.left / _PAIR_STEPS))
        for first in range(0, len(points), _BATCH):
            some = slice(first, first + _BATCH)
            blocks.append(_members(tree, points[some], reaches[some], room))
            if blocks[-1] is None or not budget.allows():
                return greedy
            room -= blocks[-1].nnz
        members = sparse.vstack(blocks)
    budget.spend(_PAIR_STEPS * members.nnz)
    # A row that coincides with one of another class is in no ball.
    incidence = members.T.tocsr()[reaches > 0]
    best = set_cover(incidence, budget=budget, start=greedy.chosen)
    bound = max(greedy.lower_bound, int(best.lower_bound))
    return replace(greedy, chosen=best.chosen, lower_bound=bound)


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


def smallest_covers(space: Space, covers: list[Balls], budget: Budget) -> list[Balls]:
    """Improve the cover of each class, from the smallest up. Unused steps go to the rest."""
    best = list(covers)
    for done, i in enumerate(np.argsort([len(balls.rows) for balls in covers], kind="stable")):
        best[i] = smallest_cover(space, covers[i], budget.part(1 / (len(covers) - done)))
    return best


def chosen_rows(covers: list[Balls]) -> tuple[Array, Array]:
    """The rows at the centres, and those at the boundaries."""
    pairs = [np.stack([balls.rows, balls.boundaries])[:, balls.chosen] for balls in covers]
    centers, boundaries = np.hstack([np.empty((2, 0), np.intp), *pairs])
    return centers, boundaries


def as_cover(centers: Array, boundaries: Array, labels: Array, default: int) -> Cover:
    fields = sorted(np.column_stack([centers, boundaries, labels]).tolist())
    return Cover(tuple(Sphere(*sphere) for sphere in fields), default)


def classify(
    space: Space, points: Array, centers: Array, reaches: Array, labels: Array, default: int
) -> Array:
    """The label of the smallest ball that holds each point; the lowest label on a tie."""
    order = np.lexsort((labels, reaches))
    found, starts = in_balls(space.tree(points), centers[order], reaches[order], True, len(points))
    predictions = np.full(len(points), default)
    predictions[found] = np.repeat(labels[order], np.diff(starts))
    return predictions
