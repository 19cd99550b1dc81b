"""A kd-tree for mixed columns, and the compiled searches that run on it.

The library trees lack what is needed here: categories without one-hot columns, neighbours
among earlier rows only, ties broken by row, and counting in a ball while points are removed.

A *reach* is a distance before its root is taken: the sum over columns of
``min(|difference|, cap) ** power``. Reaches are always added up in column order, and rounding
is monotonic, so a bound from a box never contradicts the reach of a point inside it.
"""

import heapq
from typing import Any, NamedTuple

import numpy as np

from .._support.checks import Array
from .._support.jit import inlined, kernel

# What `_visit` does with the points in a ball.
_BOUND, _COUNT, _LIST, _REMOVE = range(4)
# numba compiles a callee afresh for each literal argument, unless it is cast.
_integer: Any = np.int64
# Unsigned indexes let a loop be vectorised.
_unsigned: Any = np.uint64


class KDTree(NamedTuple):
    """A complete binary tree: node 1 is the root, and node i has children 2i and 2i + 1."""

    columns: Array  # (columns, points): a leaf is a contiguous run, scanned with vector operations
    rows: Array  # the row of each point, increasing within a leaf
    start: Array  # each node's first point
    size: Array  # how many points each node still holds
    first: Array  # each node's lowest row
    low: Array  # the corners of each node's box
    high: Array
    caps: Array
    squared: bool
    reaches: Array  # scratch space for one leaf, so a tree serves one thread
    scanned: Array  # in its one cell, the points that searches have measured so far


def kdtree(points: Array, caps: Array, squared: bool) -> KDTree:
    """Index the rows of `points`."""
    n, width = points.shape
    # Boxes rule out less in more dimensions, and longer scans take over.
    leaf_size = min(max(32, 16 * width), 256)
    nodes = 2 << (max(n - 1, 0) // leaf_size).bit_length()
    start, size, first = np.zeros((3, nodes), np.int64)
    low, high = np.empty((2, nodes, width))
    columns, rows = np.array(points.T, dtype=float, order="C"), np.arange(n)
    scratch = np.empty(leaf_size), np.zeros(1, np.int64)
    tree = KDTree(columns, rows, start, size, first, low, high, caps, squared, *scratch)
    _arrange(tree)
    return tree


@kernel
def _arrange(tree: KDTree) -> None:
    columns, rows, leaves = tree.columns, tree.rows, len(tree.size) // 2
    tree.size[1] = len(rows)
    for node in range(1, leaves):
        start, half = tree.start[node], tree.size[node] // 2
        widest, most = 0, -1.0
        for j in range(len(columns)):
            spread = 0.0
            for i in range(start, start + half, 1 + half // 32):
                spread += min(abs(columns[j, rows[i]] - columns[j, rows[i + half]]), tree.caps[j])
            if spread > most:
                widest, most = j, spread
        _select(rows, columns[widest], start, start + tree.size[node] - 1, start + half)
        tree.start[2 * node], tree.size[2 * node] = start, half
        tree.start[2 * node + 1], tree.size[2 * node + 1] = start + half, tree.size[node] - half
    for node in range(leaves, 2 * leaves):
        for i in range(tree.start[node] + 1, tree.start[node] + tree.size[node]):
            while i > tree.start[node] and rows[i - 1] > rows[i]:
                rows[i - 1], rows[i] = rows[i], rows[i - 1]
                i -= 1
    moved = np.empty(len(rows))
    for j in range(len(columns)):
        for i in range(len(rows)):
            moved[i] = columns[j, rows[i]]
        for i in range(len(rows)):
            columns[j, i] = moved[i]
    for node in range(2 * leaves - 1, 0, -1):
        _fit_box(tree, node)


@kernel
def _select(rows: Array, values: Array, left: int, right: int, middle: int) -> None:
    """Hoare's selection: no row before `middle` has a higher value than any after it."""
    while left < right:
        pivot, i, j = values[rows[middle]], left, right
        while i <= j:
            while values[rows[i]] < pivot:
                i += 1
            while values[rows[j]] > pivot:
                j -= 1
            if i <= j:
                rows[i], rows[j] = rows[j], rows[i]
                i, j = i + 1, j - 1
        if j < middle:
            left = i
        if middle < i:
            right = j


@inlined
def _fit_box(tree: KDTree, node: int) -> None:
    """Shrink a node to the points that it holds."""
    left, right, start = 2 * node, 2 * node + 1, tree.start[node]
    if left < len(tree.size):
        tree.size[node] = tree.size[left] + tree.size[right]
        tree.first[node] = min(tree.first[left], tree.first[right])
        for j in range(len(tree.caps)):
            tree.low[node, j] = min(tree.low[left, j], tree.low[right, j])
            tree.high[node, j] = max(tree.high[left, j], tree.high[right, j])
        return
    tree.first[node] = tree.rows[start] if tree.size[node] else len(tree.rows)
    for j in range(len(tree.caps)):
        low, high = np.inf, -np.inf
        for i in range(start, start + tree.size[node]):
            low, high = min(low, tree.columns[j, i]), max(high, tree.columns[j, i])
        tree.low[node, j], tree.high[node, j] = low, high


@inlined
def _span(tree: KDTree, node: int, low: Array, high: Array, at: int) -> tuple[float, float]:
    """The least and the greatest reach from the box ``low[at], high[at]`` to a point in a node."""
    least = greatest = 0.0
    for j in range(len(tree.caps)):
        near = max(tree.low[node, j] - high[at, j], low[at, j] - tree.high[node, j], 0.0)
        far = max(low[at, j] - tree.low[node, j], tree.high[node, j] - high[at, j], 0.0)
        near, far = min(near, tree.caps[j]), min(far, tree.caps[j])
        least += near * near if tree.squared else near
        greatest += far * far if tree.squared else far
    return least, greatest


@inlined
def _part(gap: float, cap: float, squared: bool) -> float:
    """What one column adds to a reach."""
    gap = abs(gap) if abs(gap) < cap else cap
    return gap * gap if squared else gap


@inlined
def _scan(tree: KDTree, node: int, count: int, points: Array, at: int) -> None:
    """Put the reach from ``points[at]`` to a leaf's first `count` points in `tree.reaches`."""
    start = _unsigned(tree.start[node])
    tree.scanned[0] += count
    cells, caps, squared, reaches = tree.columns, tree.caps, tree.squared, tree.reaches
    for i in range(_unsigned(count)):
        reaches[i] = 0.0
    odd = len(caps) % 4
    for j in range(odd):
        x, cap = points[at, j], caps[j]
        for i in range(_unsigned(count)):
            reaches[i] += _part(cells[j, start + i] - x, cap, squared)
    for j in range(odd, len(caps), 4):  # four columns a pass keep the sums in registers
        xs = points[at, j], points[at, j + 1], points[at, j + 2], points[at, j + 3]
        most = caps[j], caps[j + 1], caps[j + 2], caps[j + 3]
        for i in range(_unsigned(count)):
            reach = reaches[i]
            for k in range(4):
                reach += _part(cells[j + k, start + i] - xs[k], most[k], squared)
            reaches[i] = reach


@kernel
def nearest(tree: KDTree, points: Array, before: Array, k: int, budget: int) -> tuple[Array, Array]:
    """For each point the `k` nearest rows below its entry in `before`, and their reaches.

    The lower row wins a tie, and -1 fills up a short list. A search ends early once it has
    measured `budget` rows.
    """
    rows, reaches = np.empty((len(points), k), np.int64), np.empty((len(points), k))
    stack, bounds = np.empty(64, np.int64), np.empty(64)
    for at in range(len(points)):
        for slot in range(k):
            rows[at, slot], reaches[at, slot] = -1, np.inf
        stack[0], bounds[0], depth, measured = 1, 0.0, 1, 0
        while depth and measured < budget:
            depth -= 1
            node, worst, last = stack[depth], reaches[at, k - 1], rows[at, k - 1]
            if tree.first[node] >= before[at] or (bounds[depth], tree.first[node]) > (worst, last):
                continue
            if 2 * node < len(tree.size):
                left = _span(tree, 2 * node, points, points, at)[0]
                right = _span(tree, 2 * node + 1, points, points, at)[0]
                nearer = 2 * node + (right < left)
                stack[depth], bounds[depth] = nearer ^ 1, max(left, right)
                stack[depth + 1], bounds[depth + 1] = nearer, min(left, right)
                depth += 2
                continue
            start, count = tree.start[node], tree.size[node]
            while tree.rows[start + count - 1] >= before[at]:
                count -= 1
            _scan(tree, node, count, points, at)
            measured, close = measured + count, 0
            for i in range(_unsigned(count)):
                close += tree.reaches[i] <= worst
            for i in range(count if close else 0):
                reach = tree.reaches[i]
                if reach > worst:
                    continue
                row, slot = tree.rows[start + i], k
                while slot and (reach, row) < (reaches[at, slot - 1], rows[at, slot - 1]):
                    slot -= 1
                    if slot + 1 < k:
                        reaches[at, slot + 1], rows[at, slot + 1] = (
                            reaches[at, slot],
                            rows[at, slot],
                        )
                if slot < k:
                    reaches[at, slot], rows[at, slot] = reach, row
                    worst = reaches[at, k - 1]
    return rows, reaches


def nearest_others(tree: KDTree, points: Array, k: int, budget: int) -> tuple[Array, Array]:
    """As `nearest`, for the tree's own `points`: each among all the others."""
    n = len(points)
    rows, reaches = np.empty((n, k + 1), np.int64), np.empty((n, k + 1))
    # Neighbouring queries take the same paths, so they are made in the order of the tree.
    found = nearest(tree, points[tree.rows], np.full(n, n), k + 1, budget)
    rows[tree.rows], reaches[tree.rows] = found
    others = rows != np.arange(n)[:, None]
    others[others.all(axis=1), -1] = False  # among many equal points, a row may miss itself
    return rows[others].reshape(n, k), reaches[others].reshape(n, k)


@kernel
def _visit(
    tree: KDTree, low: Array, high: Array, at: int, reach: float, action: int, found: Array
) -> int:
    """Count the points within `reach` of the box ``low[at], high[at]``.

    `_BOUND` may count too many. The other actions need a box that is one point; `_LIST` and
    `_REMOVE` put the rows in `found`.
    """
    total, node = _integer(0), _integer(1)
    while True:
        if tree.size[node]:
            least, greatest = _span(tree, node, low, high, at)
            is_leaf = 2 * node >= len(tree.size)
            if least >= reach:
                pass
            elif (action <= _COUNT and greatest < reach) or (action == _BOUND and is_leaf):
                total += tree.size[node]
            elif not is_leaf:
                node *= 2
                continue
            else:
                _scan(tree, node, tree.size[node], low, at)
                inside = 0
                for i in range(_unsigned(tree.size[node])):
                    inside += tree.reaches[i] < reach
                if inside and action >= _LIST:
                    _collect(tree, node, reach, action == _REMOVE, found, total)
                total += inside
        while node & 1:  # on to the next subtree, in preorder
            node >>= 1
        if not node:
            return int(total)
        node += 1


@inlined
def _collect(tree: KDTree, node: int, reach: float, remove: bool, found: Array, end: int) -> None:
    """Append the rows in reach, of the leaf just scanned, to ``found[:end]``."""
    start, kept = tree.start[node], 0
    for i in range(tree.size[node]):
        if tree.reaches[i] < reach:
            found[end] = tree.rows[start + i]
            end += 1
        elif remove:
            tree.rows[start + kept] = tree.rows[start + i]
            for j in range(len(tree.caps)):
                tree.columns[j, start + kept] = tree.columns[j, start + i]
            kept += 1
    if remove:
        tree.size[node] = kept
        while node:
            _fit_box(tree, node)
            node >>= 1


@kernel
def in_balls(
    tree: KDTree, centers: Array, reaches: Array, remove: bool, most: int
) -> tuple[Array, Array]:
    """The rows in each open ball, end to end, and where each ball's run starts.

    With `remove`, a row goes to the first ball that holds it and leaves the tree. Past `most`
    rows in all, the remaining balls are left out.
    """
    found, starts = np.empty(most + len(tree.rows), np.int64), np.zeros(len(centers) + 1, np.int64)
    action = _REMOVE if remove else _LIST
    for at in range(len(centers)):
        end = starts[at]
        if end > most:
            return found[:end], starts[: at + 1]
        starts[at + 1] = end + _visit(tree, centers, centers, at, reaches[at], action, found[end:])
    return found[: starts[-1]], starts


@kernel
def greedy_balls(
    tree: KDTree, uncovered: KDTree, points: Array, reaches: Array
) -> tuple[Array, Array]:
    """Take the ball that holds most uncovered points, until none holds any.

    Both trees index `points`, the centres; the second is used up. Returns the rows chosen, the
    lowest on a tie, and how many points each one gained.

    Gains only fall, so a heap of stale gains need only be refreshed at its top (Minoux's lazy
    greedy). A node of `tree` stands in the heap for all its balls until its bound comes up.
    """
    n, nodes = len(points), len(tree.size)
    widest = np.zeros(nodes)
    for node in range(nodes - 1, 0, -1):
        if 2 * node < nodes:
            widest[node] = max(widest[2 * node], widest[2 * node + 1])
        else:
            for i in range(tree.start[node], tree.start[node] + tree.size[node]):
                widest[node] = max(widest[node], reaches[tree.rows[i]])

    chosen, gains, found = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64)
    # A key is entry - gain * entries, where an entry is a node or, after them, a row.
    entries, count = nodes + n, 0
    heap = [1 - n * entries]
    while len(heap) and uncovered.size[1]:
        key = heapq.heappop(heap)
        entry = key % entries
        if entry >= nodes:
            row = entry - nodes
            gain = _visit(uncovered, points, points, row, reaches[row], _integer(_COUNT), found)
            if gain and (not len(heap) or entry - gain * entries < heap[0]):
                _visit(uncovered, points, points, row, reaches[row], _integer(_REMOVE), found)
                chosen[count], gains[count] = row, gain
                count += 1
            elif gain:
                heapq.heappush(heap, entry - gain * entries)
            continue
        gain = _visit(uncovered, tree.low, tree.high, entry, widest[entry], _integer(_BOUND), found)
        if not gain:
            continue
        if len(heap) and entry - gain * entries > heap[0]:
            heapq.heappush(heap, entry - gain * entries)
        elif 2 * entry < nodes:
            heapq.heappush(heap, 2 * entry - gain * entries)
            heapq.heappush(heap, 2 * entry + 1 - gain * entries)
        else:
            for i in range(tree.start[entry], tree.start[entry] + tree.size[entry]):
                # Counting now, while this part of the tree is in the cache, is quicker than later.
                row = tree.rows[i]
                gain = _visit(uncovered, points, points, row, reaches[row], _integer(_COUNT), found)
                if gain:
                    heapq.heappush(heap, nodes + row - gain * entries)
    return chosen[:count], gains[:count]
