"""AdaBoost over spheres or stumps, the two boosted learners of Esposito's study.

scikit-learn's AdaBoost sorts the rows again in each round, and has no sphere learner. Here both
weak learners are thresholds, on a distance or on a column, over one sorted order.
"""

import numpy as np

from .._support.checks import Array, among, whole
from .._support.jit import kernel
from ..data.table import Table
from ..data.targets import Labels
from .base import TableClassifier
from .spheres.space import Space

#: Every row is a centre until centres times rows reaches this; then evenly spaced rows are.
MAX_DISTANCES = 1_000_000
_LEAST_CENTERS = 32
#: Rows predicted at once. Larger temporaries go back to the system, and fault in again.
_BATCH = 512


class AdaBoost(TableClassifier):
    """Discrete AdaBoost (Freund and Schapire), with one ensemble a class if there are over two.

    Parameters
    ----------
    weak : {"spheres", "stumps"}
        A sphere has a training row as its centre. Each round takes the sphere or stump, with
        either class inside, that has the least weighted error.
    rounds : int

    Examples
    --------
    >>> X = [[0], [1], [2], [3], [4]]
    >>> AdaBoost("spheres").fit(X, [0, 1, 1, 0, 0]).predict([[1.4], [9]])
    array([1, 0])
    """

    def __init__(self, weak: str = "spheres", rounds: int = 100) -> None:
        self.weak = weak
        self.rounds = rounds

    def _fit(self, table: Table, labels: Labels) -> None:
        among(self.weak, "weak", ("spheres", "stumps"))
        rounds = whole(self.rounds, "rounds", 1)
        self._space = Space.of(table, scale=True)
        points = self._space.points(table)
        tests = self._spheres(points) if self.weak == "spheres" else self._space.features(points)
        values = self._measure(tests, points)
        order = np.argsort(values, axis=1)
        values = np.take_along_axis(values, order, axis=1)
        # The last cut of each test takes in every row, which gives the ensemble a constant.
        cuts = np.c_[(values[:, :-1] + values[:, 1:]) / 2, np.full(len(tests), np.inf)]
        allowed = np.c_[values[:, :-1] < values[:, 1:], np.ones(len(tests), bool)]
        by_rank = np.ascontiguousarray(order.T, np.uint32), np.ascontiguousarray(allowed.T, float)
        self._ensembles = []
        for label in [1] if labels.n_classes == 2 else range(labels.n_classes):
            signs = np.where(labels.codes == label, 1.0, -1.0)
            test, rank, votes = _boost(*by_rank, signs, rounds)
            self._ensembles.append((tests[test], cuts[test, rank], votes))

    def _predict(self, table: Table) -> Array:
        points = self._space.points(table)
        scores = np.zeros((len(points), len(self._ensembles)))
        for first in range(0, len(points), _BATCH):
            some = slice(first, first + _BATCH)
            for label, (tests, cuts, votes) in enumerate(self._ensembles):
                inside = self._measure(tests, points[some]) <= cuts[:, None]
                scores[some, label] = 2 * np.einsum("t,tr->r", votes, inside) - votes.sum()
        return (scores[:, 0] > 0).astype(int) if len(self.classes_) == 2 else scores.argmax(axis=1)

    def _spheres(self, points: Array) -> Array:
        count = max(MAX_DISTANCES // len(points), _LEAST_CENTERS)
        return points[:: -(-len(points) // count)]

    def _measure(self, tests: Array, points: Array) -> Array:
        """What each test puts a threshold on: (tests, points)."""
        if self.weak == "spheres":
            return self._space.distances(self._space.reaches(tests[:, None], points))
        return self._space.one_hot(tests, points).T


@kernel
def _boost(order: Array, allowed: Array, signs: Array, rounds: int) -> tuple[Array, Array, Array]:
    """For each round the test, the rank of the last row inside, and the vote for the inside.

    `order` and `allowed` are (ranks, tests), so that all tests advance together in vector steps.
    """
    n, width = order.shape
    tests, ranks, votes = np.zeros(rounds, np.int64), np.zeros(rounds, np.int64), np.zeros(rounds)
    # A row's weight carries the sign of its label. The edge of a cut is inside minus outside.
    weights, edges, peaks = signs / n, np.empty(width), np.empty(width)
    for turn in range(rounds):
        half = weights.sum() / 2
        for j in range(width):
            edges[j], peaks[j] = -half, 0.0
        for i in range(n):
            for j in range(width):
                edges[j] += weights[order[i, j]]
                edge = abs(edges[j]) * allowed[i, j]
                peaks[j] = edge if edge > peaks[j] else peaks[j]
        test = peaks.argmax()
        rank, edge = 0, weights[order[0, test]] - half
        while abs(edge) * allowed[rank, test] < peaks[test]:
            rank += 1
            edge += weights[order[rank, test]]
        error = max(0.5 - peaks[test], 1e-12)
        vote = np.sign(edge) * np.log((1 - error) / error) / 2
        tests[turn], ranks[turn], votes[turn] = test, rank, vote
        if not 1e-12 < error < 0.5:
            return tests[: turn + 1], ranks[: turn + 1], votes[: turn + 1]
        for i in range(n):
            row = order[i, test]
            right = (vote * signs[row] > 0) == (i <= rank)
            weights[row] /= 2 * (1 - error) if right else 2 * error
    return tests, ranks, votes
