"""Growing a decision tree greedily.

Unlike ID3 this cuts ordered columns at thresholds, weighs each test's gain against its price,
can be randomised, and finishes in a hurry when its budget is spent.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from ..._support.budget import Budget
from ..._support.checks import Array
from ..._support.jit import kernel

# A node holds rows[START:STOP], and hangs on branch BRANCH of PARENT. COLUMN is -1 in a leaf.
START, STOP, PARENT, BRANCH, COLUMN, CUT, LABEL = range(7)
_BINS = 64
#: Even in a hurry, a test at this price is compared with the others.
_DEAR = 200
_CELLS_AT_A_TIME = 2_000_000
#: A hurried tree is several times as large, and building it takes longer than this much care.
_UNHURRIED_CELLS = 80_000_000


@dataclass(frozen=True, eq=False)
class Prices:
    """What each part of a tree costs.

    Attributes
    ----------
    leaf : float
    split : ndarray
        What a test of each column adds to a tree: its own price, and the leaves that it adds.
    """

    leaf: float
    split: Array


@dataclass(frozen=True, eq=False)
class Grown:
    """A tree as a table of nodes, each after its parent. Branches with no rows are left out."""

    nodes: Array
    rows: Array
    prices: Prices


def grow(
    cells: Array,
    ordered: Array,
    columns: Array,
    labels: Array,
    prices: Prices,
    budget: Budget,
    *,
    weight: float,
    seed: int = 0,
) -> Grown:
    """Split until the rows of each leaf share their label, or all their cells.

    Each test minimises its price plus `weight` times the bits of label entropy that it leaves.
    Ties go to the first of `columns`. A `seed` other than 0 perturbs the gains.
    """
    n = len(labels)
    rows = np.argsort(labels, kind="stable")
    nodes = np.zeros((2 * n, 7), np.int64)
    nodes[0, STOP], nodes[0, PARENT] = n, -1
    sizes = np.arange(n + 1)
    n_log_n = weight * xlogy(sizes, sizes) / np.log(2)
    tally = np.zeros((2, int(cells.max()) + 2), np.int64)
    data = (cells, ordered, columns, labels, prices.split, n_log_n, tally, rows, nodes)
    done, count, care = 0, 1, _UNHURRIED_CELLS
    while done < count:
        done, count, work = _grow(*data, done, count, seed, care <= 0 and not budget.allows())
        budget.spend(work)
        care -= work
    return Grown(nodes[:count], rows, prices)


@kernel
def _grow(
    cells: Array,
    ordered: Array,
    columns: Array,
    labels: Array,
    price: Array,
    n_log_n: Array,
    tally: Array,
    rows: Array,
    nodes: Array,
    done: int,
    count: int,
    seed: int,
    hurry: bool,
) -> tuple[int, int, int]:
    """Split the waiting nodes for a while. Rows stay sorted by label within each node."""
    values, ends = np.empty(len(rows), np.int64), np.empty(len(rows) + 1, np.int64)
    histogram = np.zeros((_BINS + 1, labels.max() + 2), np.int64)
    work = 0
    while done < count and work < _CELLS_AT_A_TIME:
        node, part = nodes[done], rows[nodes[done, START] : nodes[done, STOP]]
        size, classes, most, entropy = len(part), 0, 0, n_log_n[len(part)]
        ends[0] = 0
        for i in range(1, size + 1):
            if i == size or labels[part[i]] != labels[part[i - 1]]:
                if i - ends[classes] > most:
                    most, node[LABEL] = i - ends[classes], labels[part[i - 1]]
                entropy -= n_log_n[i - ends[classes]]
                classes += 1
                ends[classes] = i
        node[COLUMN] = -1
        best, chosen_low, chosen_high = np.inf, 0, 0
        for position in range(len(columns) if classes > 1 else 0):
            j = columns[(position + done) % len(columns) if hurry else position]
            low, high = _gather(cells[j], part, values)
            work += size + _BINS
            if low == high:
                continue
            if hurry and price[j] < _DEAR:
                node[COLUMN], node[CUT], chosen_high = j, (low + high) // 2, chosen_low
                break
            if ordered[j]:
                left, cut = _best_cut(values, ends, classes, low, high, n_log_n, histogram)
            else:
                left, cut = _entropy_by_value(values, ends, classes, n_log_n, tally), 0
            score = price[j] + left
            if seed:  # The noise depends on nothing that renaming values would change.
                noise = np.sin(seed * 12.9898 + position * 78.233 + part[0] * 37.719 + size)
                score -= (entropy - left) * (noise * 43758.5453 % 1.0) * 0.3
            if score < best - 1e-7:
                best, node[COLUMN], node[CUT], chosen_low, chosen_high = score, j, cut, low, high
        j = node[COLUMN]
        if j >= 0:
            _gather(cells[j], part, values)
            if ordered[j]:
                low, high = chosen_low, chosen_high
                while high - low >= _BINS:  # Zoom in on the bins beside the cut.
                    reach = (high - low) // 16
                    low, high = max(low, node[CUT] - reach), min(high, node[CUT] + reach)
                    node[CUT] = _best_cut(values, ends, classes, low, high, n_log_n, histogram)[1]
                for i in range(size):
                    values[i] = values[i] > node[CUT]
            count = _partition(part, values, ends, tally[0], nodes, done, count)
        done += 1
    return done, count, work


@kernel
def _gather(column: Array, part: Array, values: Array) -> tuple[int, int]:
    """Copy the rows' cells to `values`; return the least and the greatest."""
    low = high = column[part[0]]
    for i in range(len(part)):
        values[i] = value = column[part[i]]
        low, high = min(low, value), max(high, value)
    return np.int64(low), np.int64(high)  # type: ignore[return-value]


@kernel
def _entropy_by_value(
    values: Array, ends: Array, classes: int, n_log_n: Array, tally: Array
) -> float:
    """The label entropy that a branch for each value leaves."""
    entropy = 0.0
    for c in range(classes):
        for i in range(ends[c], ends[c + 1]):
            tally[0, values[i]] += 1
        for i in range(ends[c], ends[c + 1]):
            same, earlier = tally[0, values[i]], tally[1, values[i]]
            if same:
                entropy += n_log_n[earlier + same] - n_log_n[earlier] - n_log_n[same]
                tally[0, values[i]], tally[1, values[i]] = 0, earlier + same
    for i in range(ends[classes]):
        tally[1, values[i]] = 0
    return entropy


@kernel
def _best_cut(
    values: Array, ends: Array, classes: int, low: int, high: int, n_log_n: Array, histogram: Array
) -> tuple[float, int]:
    """The least label entropy that a cut between bins of ``low .. high`` leaves, and that cut."""
    shift = 0
    while (high - low) >> shift >= _BINS:
        shift += 1
    for c in range(classes):
        histogram[_BINS, c] = 0  # the rows to the left of the cut
        for i in range(ends[c], ends[c + 1]):
            slot = (min(max(values[i], low), high) - low) >> shift
            histogram[slot, c] += 1
            histogram[slot, -1] += 1
    best, cut, size, left = np.inf, low, ends[classes], 0
    for slot in range(((high - low) >> shift) + 1):
        if histogram[slot, -1]:
            left += histogram[slot, -1]
            entropy, histogram[slot, -1] = n_log_n[left] + n_log_n[size - left], 0
            for c in range(classes):
                same = histogram[_BINS, c] + histogram[slot, c]
                histogram[_BINS, c], histogram[slot, c] = same, 0
                entropy -= n_log_n[same] + n_log_n[ends[c + 1] - ends[c] - same]
            if entropy < best and left < size:
                best, cut = entropy, low + ((slot + 1) << shift) - 1
    return best, cut


@kernel
def _partition(
    part: Array, branches: Array, spare: Array, place: Array, nodes: Array, parent: int, count: int
) -> int:
    """Group a node's rows by branch, keeping their order, and add a child for each group."""
    first, start, offset = count, 0, nodes[parent, START]
    for i in range(len(part)):
        if not place[branches[i]]:
            nodes[count, PARENT], nodes[count, BRANCH] = parent, branches[i]
            count += 1
        place[branches[i]] += 1
        spare[i] = part[i]
    for child in range(first, count):
        stop = start + place[nodes[child, BRANCH]]
        nodes[child, START], nodes[child, STOP] = offset + start, offset + stop
        place[nodes[child, BRANCH]], start = start, stop
    for i in range(len(part)):
        part[place[branches[i]]] = spare[i]
        place[branches[i]] += 1
    for child in range(first, count):
        place[nodes[child, BRANCH]] = 0
    return count
