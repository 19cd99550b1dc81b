"""The cheapest sets that cover every element, by integer programming within a budget."""

import heapq
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from .._support.budget import Budget
from .._support.checks import Array
from .._support.jit import kernel

#: The solver can seldom be stopped, so a program grows by this many entries at a time.
BATCH_ENTRIES = 100_000
#: The steps for each entry of a program: at the root of the solver's search, and at a later node.
_ROOT_STEPS, _NODE_STEPS = 500, 50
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
    incidence: Any, costs: Array | None = None, *, budget: Budget, start: Array | None = None
) -> SetCover:
    """The cheapest cover that can be found within the budget.

    The program starts with the elements that fewest sets hold, and takes in others only when a
    solution misses them. Each such relaxation bounds the optimum from below.

    Parameters
    ----------
    incidence : array or sparse matrix of bool, (elements, sets)
    costs : ndarray, optional
        A positive cost for each set; 1 by default.
    budget : Budget
        With none left, the result is the greedy cover and a weaker bound.
    start : ndarray, optional
        The indexes of a known cover. The result costs no more.

    Examples
    --------
    >>> found = set_cover([[1, 0, 1], [1, 1, 0], [0, 1, 0]], np.array([3, 1, 1]), budget=Budget())
    >>> found.chosen, found.cost, found.optimal
    (array([1, 2]), 2.0, True)
    """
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
    while len(missed) and costs[best].sum() > bound + _TOLERANCE and budget.allows():
        missed = missed[np.argsort(holders[missed], kind="stable")]
        active[missed[: 1 + np.searchsorted(holders[missed].cumsum(), BATCH_ENTRIES)]] = True
        program = rows[active].astype(float)
        nodes = int(min(1 + budget.left / (_NODE_STEPS * program.nnz), 2**31 - 1))
        solved = milp(
            costs,
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(program, lb=1),
            options={"node_limit": nodes, "time_limit": budget.seconds_left, "mip_rel_gap": 0},
        )
        steps = _ROOT_STEPS + _NODE_STEPS * (solved.mip_node_count or 0)
        budget.spend(steps * program.nnz, timed_out=solved.status == 1)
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
def greedy_sets(
    members: Array, starts: Array, costs: Array, uncovered: Array
) -> tuple[Array, Array]:
    """Take the set that costs least for each `uncovered` element, the lowest on a tie, and repeat.

    Set i is ``members[starts[i] : starts[i + 1]]``. Returns the sets taken, and what each gained.
    """
    n, count = len(costs), 0
    chosen, gains = np.empty(n, np.int64), np.empty(n, np.int64)
    heap = [(costs[i] / (starts[i + 1] - starts[i]), i) for i in range(n)]
    heapq.heapify(heap)
    while len(heap):
        i, gain = heapq.heappop(heap)[1], 0
        for at in range(starts[i], starts[i + 1]):
            gain += uncovered[members[at]]
        if gain and len(heap) and (costs[i] / gain, i) > heap[0]:
            heapq.heappush(heap, (costs[i] / gain, i))  # prices only rise, so it was stale
        elif gain:
            for at in range(starts[i], starts[i + 1]):
                uncovered[members[at]] = False
            chosen[count], gains[count], count = i, gain, count + 1
    return chosen[:count], gains[:count]


def _complete(columns: Any, costs: Array, chosen: list[int]) -> Array:
    """Add sets greedily until all is covered, then drop those that have become redundant."""
    uncovered = np.bincount(columns[:, chosen].indices, minlength=columns.shape[0]) == 0
    members, starts = columns.indices.astype(np.int32), columns.indptr.astype(np.int32)
    chosen = chosen + greedy_sets(members, starts, costs, uncovered)[0].tolist()
    times = np.bincount(columns[:, chosen].indices)
    kept = []
    for j in sorted(chosen, key=lambda j: -costs[j]):
        if (times[held := members[starts[j] : starts[j + 1]]] > 1).all():
            times[held] -= 1
        else:
            kept.append(j)
    return np.sort(kept)
