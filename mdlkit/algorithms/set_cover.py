"""The cheapest sets that cover every element, by integer programming under a time limit."""

import heapq
import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from .._support.checks import Array
from .._support.jit import kernel

#: The solver looks at its clock rarely, so a program grows by this many entries at a time.
BATCH_ENTRIES = 100_000
_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class SetCover:
    """The sorted indexes of the `chosen` sets, their `cost`, and a proven `lower_bound`."""

    chosen: Array
    cost: float
    lower_bound: float

    @property
    def optimal(self) -> bool:
        return self.cost <= self.lower_bound + _TOLERANCE


def set_cover(
    incidence: Any, costs: Array | None = None, *, time_limit: float, start: Array | None = None
) -> SetCover:
    """The cheapest cover that can be found in `time_limit` seconds.

    The program starts with the elements that fewest sets hold, and takes in others only when a
    solution misses them. Each such relaxation bounds the optimum from below.

    Parameters
    ----------
    incidence : array or sparse matrix of bool, (elements, sets)
    costs : ndarray, optional
        A positive cost for each set; 1 by default.
    time_limit : float
        With no time left, the result is the greedy cover and a weaker bound.
    start : ndarray, optional
        The indexes of a known cover. The result costs no more.

    Examples
    --------
    >>> found = set_cover([[1, 0, 1], [1, 1, 0], [0, 1, 0]], np.array([3, 1, 1]), time_limit=10)
    >>> found.chosen, found.cost, found.optimal
    (array([1, 2]), 2.0, True)
    """
    deadline = time.monotonic() + time_limit
    rows = sparse.csr_array(incidence, dtype=bool)
    columns = rows.tocsc()
    holders = np.diff(rows.indptr)
    if not holders.all():
        raise ValueError(f"no set holds element {holders.argmin()}")
    if not len(holders):
        return SetCover(np.empty(0, np.intp), 0.0, 0.0)
    costs = np.ones(rows.shape[1]) if costs is None else np.asarray(costs, dtype=float)
    whole_costs = bool((costs == np.rint(costs)).all())

    def rounded(bound: float) -> float:
        return math.ceil(bound - _TOLERANCE) if whole_costs else bound

    best = _complete(columns, costs, [] if start is None else list(start))
    # No set is overpaid if each element pays the lowest price per element on offer to it.
    price = costs / np.maximum(np.diff(columns.indptr), 1)
    bound = rounded(np.minimum.reduceat(price[rows.indices], rows.indptr[:-1]).sum())
    active, missed = np.zeros(len(holders), bool), np.arange(len(holders))
    while len(missed) and costs[best].sum() > bound + _TOLERANCE:
        missed = missed[np.argsort(holders[missed], kind="stable")]
        active[missed[: 1 + np.searchsorted(holders[missed].cumsum(), BATCH_ENTRIES)]] = True
        if (left := deadline - time.monotonic()) <= 0:
            break
        solved = milp(
            costs,
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(rows[active].astype(float), lb=1),
            options={"time_limit": left, "mip_rel_gap": 0},
        )
        if solved.x is None:
            break
        bound = max(bound, rounded(max(solved.mip_dual_bound, 0.0)))
        picked = solved.x > 0.5
        found = _complete(columns, costs, list(np.flatnonzero(picked)))
        if costs[found].sum() < costs[best].sum():
            best = found
        missed = np.flatnonzero(~(rows @ picked))
    cost = float(costs[best].sum())
    return SetCover(best, cost, cost if cost <= bound + _TOLERANCE else float(bound))


@kernel
def greedy_sets(members: Array, starts: Array, elements: int) -> tuple[Array, Array]:
    """Take the set that holds most uncovered elements, the lowest on a tie, until none holds any.

    Set i is ``members[starts[i] : starts[i + 1]]``. Returns the sets taken, and what each gained.
    """
    n, count, uncovered = len(starts) - 1, 0, np.ones(elements, np.bool_)
    chosen, gains = np.empty(n, np.int64), np.empty(n, np.int64)
    heap = [i - (starts[i + 1] - starts[i]) * n for i in range(n)]
    heapq.heapify(heap)
    while len(heap):
        i, gain = heapq.heappop(heap) % n, 0
        for at in range(starts[i], starts[i + 1]):
            gain += uncovered[members[at]]
        if gain and len(heap) and i - gain * n > heap[0]:
            heapq.heappush(heap, i - gain * n)
        elif gain:
            for at in range(starts[i], starts[i + 1]):
                uncovered[members[at]] = False
            chosen[count], gains[count], count = i, gain, count + 1
    return chosen[:count], gains[:count]


def _complete(columns: Any, costs: Array, chosen: list[int]) -> Array:
    """Add sets greedily until all is covered, then drop those that have become redundant."""

    def members(j: int) -> Any:
        return columns.indices[columns.indptr[j] : columns.indptr[j + 1]]

    times = np.bincount(columns[:, chosen].indices, minlength=columns.shape[0])
    gains = (times == 0).astype(np.intp) @ columns
    useful = np.flatnonzero(gains)
    heap = list(zip((costs[useful] / gains[useful]).tolist(), useful.tolist(), strict=True))
    heapq.heapify(heap)
    left = np.count_nonzero(times == 0)
    while left:
        price, j = heapq.heappop(heap)
        gain = np.count_nonzero(times[members(j)] == 0)
        if gain and costs[j] / gain > price:  # prices only rise, so a stale one is put back
            heapq.heappush(heap, (costs[j] / gain, j))
        elif gain:
            chosen.append(j)
            times[members(j)] += 1
            left -= gain
    kept = []
    for j in sorted(chosen, key=lambda j: -costs[j]):
        if (times[members(j)] > 1).all():
            times[members(j)] -= 1
        else:
            kept.append(j)
    return np.sort(kept)
