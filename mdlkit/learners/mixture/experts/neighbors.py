"""The neighbours: a forecast from the targets of the nearest earlier rows."""

import numpy as np

from ...._support.checks import Array
from ...._support.jit import inlined, kernel
from ..arithmetic import solve

#: How many neighbours are kriged, and how many of them also give a plain vote.
_NEIGHBORS, _VOTERS = 16, 3
#: The covariance's length, in squared distances to the last neighbour; and the noise's variance.
_LENGTH, _NUGGET = 1.5, 0.05
#: The squared distance between two categories, where a number has the variance 1.
_APART = 2.0


class Neighbors:
    """Kriging among the nearest rows, and the vote of the very nearest.

    `places` has a column for each row. Each coordinate counts in the distance by its `importance`.
    """

    def __init__(
        self,
        places: Array,
        is_number: Array,
        importance: Array,
        outputs: Array,
        amounts: Array,
        n_outputs: int,
    ) -> None:
        weights = np.square(importance / (importance.max() or 1.0)) + 1 / 512
        self._scales = np.sqrt(weights).astype(np.float32)
        caps = np.where(is_number, np.inf, _APART * weights)
        self._caps = np.append(caps, np.zeros(-len(caps) % 4)).astype(np.float32)
        self._pool = np.zeros((len(self._caps), len(outputs)), np.float32)
        np.multiply(places, self._scales[:, None], out=self._pool[: len(weights)])
        self._targets = outputs, amounts
        self._means = np.bincount(outputs, amounts, n_outputs) / len(outputs)

    def forecast(self, places: Array) -> Array:
        """Rows by the two forecasts by outputs."""
        queries = np.zeros((len(places), len(self._caps)), np.float32)
        np.multiply(places, self._scales, out=queries[:, : len(self._scales)])
        votes = np.zeros((len(places), 2, len(self._means)))
        _forecast(self._pool, queries, self._caps, *self._targets, self._means, votes)
        return votes


@inlined
def _measure(pool: Array, query: Array, caps: Array, distances: Array) -> None:
    """The squared distance to each column of `pool`. Four coordinates go at once, for speed."""
    for i in range(len(distances)):
        distances[i] = 0
    for j in range(0, len(caps), 4):
        x0, x1, x2, x3 = query[j], query[j + 1], query[j + 2], query[j + 3]
        c0, c1, c2, c3 = caps[j], caps[j + 1], caps[j + 2], caps[j + 3]
        for i in range(len(distances)):
            a, b = pool[j, i] - x0, pool[j + 1, i] - x1
            c, d = pool[j + 2, i] - x2, pool[j + 3, i] - x3
            a, b, c, d = a * a, b * b, c * c, d * d
            first = (a if a < c0 else c0) + (b if b < c1 else c1)
            distances[i] += first + ((c if c < c2 else c2) + (d if d < c3 else c3))


@kernel
def _forecast(
    pool: Array,
    queries: Array,
    caps: Array,
    outputs: Array,
    amounts: Array,
    means: Array,
    votes: Array,
) -> None:
    width, size = pool.shape
    k = min(_NEIGHBORS, size)
    distances, found, between = np.empty(size, np.float32), np.empty(k), np.empty(k, np.float32)
    near, covariance, chosen = (
        np.empty(k, np.int64),
        np.empty((k, k)),
        np.empty((width, k), np.float32),
    )
    for q in range(len(queries)):
        _measure(pool, queries[q], caps, distances)
        for m in range(k):
            found[m] = np.inf
        farthest = np.float32(np.inf)
        for i in range(size):
            if distances[i] < farthest:
                at = k - 1
                while at and found[at - 1] > distances[i]:
                    found[at], near[at] = found[at - 1], near[at - 1]
                    at -= 1
                found[at], near[at] = distances[i], i
                farthest = np.float32(found[k - 1])
        for j in range(width):
            for m in range(k):
                chosen[j, m] = pool[j, near[m]]
        length = _LENGTH * found[k - 1] + 2.0**-40
        for i in range(k):
            for m in range(k):
                between[m] = 0
            for j in range(width):
                x, cap = chosen[j, i], caps[j]
                for m in range(k):
                    gap = (chosen[j, m] - x) * (chosen[j, m] - x)
                    between[m] += gap if gap < cap else cap
            for m in range(k):
                covariance[i, m] = length / (length + between[m])
            covariance[i, i] += _NUGGET
            found[i] = length / (length + found[i])
        solve(covariance, found)
        rest, voters = 1.0, min(_VOTERS, k)
        for m in range(k):
            row, rest = near[m], rest - found[m]
            votes[q, 0, outputs[row]] += found[m] * amounts[row]
            votes[q, 1, outputs[row]] += (m < voters) / voters * amounts[row]
        for c in range(len(means)):
            votes[q, 0, c] += rest * means[c]
