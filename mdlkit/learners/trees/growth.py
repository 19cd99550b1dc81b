"""Compiled growth of trees with multiway splits, by information gain."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._support.checks import Array
from ..._support.jit import inlined, kernel

#: The fields of a node: a row of the flat tree. A node's children are adjacent, in the order of
#: their codes, and come after it. Only branches that training rows took have a node.
COLUMN, FIRST, LAST, CODE, LABEL, DEPTH, START, STOP = range(8)
LEAF = -1
# An unsigned index spares the check for a negative one.
_index = np.uint64


class Workspace(NamedTuple):
    """The training rows, and the counters that every node reuses. Counters rest at zero."""

    codes: Array
    labels: Array
    #: Row numbers. A node owns ``rows[START:STOP]``, which stay sorted by label.
    rows: Array
    spare: Array
    #: A column's counters start at its offset.
    offsets: Array
    in_class: Array
    in_node: Array
    n_log_n: Array
    entropy: Array


def workspace(codes: Array, sizes: Array, labels: Array) -> tuple[Workspace, Array]:
    """What growth needs, and room for the largest tree, with the root in place."""
    n, width = codes.shape
    offsets = np.zeros(width + 1, np.int64)
    np.cumsum(sizes + 1, out=offsets[1:])
    counts = np.arange(n + 1.0)
    counts[0] = 1
    # Sorting is by radix, and so linear, for 16-bit keys.
    keys = labels.astype(np.uint16) if labels.max() < 2**16 else labels
    work = Workspace(
        codes=codes,
        labels=labels,
        rows=keys.argsort(kind="stable"),
        spare=np.empty(n, np.int64),
        offsets=offsets,
        in_class=np.zeros(offsets[-1], np.int64),
        in_node=np.zeros(offsets[-1], np.int64),
        n_log_n=counts * np.log(counts),
        entropy=np.empty(width),
    )
    nodes = np.empty((2 * n, 8), np.int32)  # each split has at least two children
    nodes[0] = LEAF, 0, 0, 0, 0, 0, 0, n
    return work, nodes


@kernel
def grow(work: Workspace, nodes: Array) -> int:
    """Split until each leaf is pure or its rows are alike; return the number of nodes."""
    waiting = np.zeros(len(nodes), np.int64)  # depth first, so that a subtree stays in the cache
    count: Any = np.int64(1)  # a literal would compile `split` twice
    top = 1
    while top:
        top -= 1
        node = waiting[top]
        if set_majority(work, nodes, node):
            continue
        # Choosing inside `split` would keep numba from pruning its counts of references.
        column = best_column(work, nodes, node)
        if column != LEAF:
            count = split(work, nodes, node, column, count)
            for child in range(nodes[node, FIRST], nodes[node, LAST]):
                waiting[top] = child
                top += 1
    return int(count)


@inlined
def set_majority(work: Workspace, nodes: Array, node: int) -> bool:
    """Give a node its commonest label, the first on a tie; return whether it is the only one."""
    rows, labels = work.rows, work.labels
    start, stop = nodes[node, START] + 0, nodes[node, STOP] + 0
    nodes[node, LABEL] = labels[rows[start]]
    if labels[rows[start]] == labels[rows[stop - 1]]:
        return True
    longest = 0
    while stop - start > longest:
        end = _class_end(rows, labels, start, stop)
        if end - start > longest:
            longest, nodes[node, LABEL] = end - start, labels[rows[start]]
        start = end
    return False


@inlined
def _class_end(rows: Array, labels: Array, start: int, stop: int) -> int:
    """Where the rows with the label of ``rows[start]`` end, by bisection."""
    label, size = labels[_index(rows[_index(start)])], stop - start
    while size > 1:
        half = size >> 1
        start += half * (labels[_index(rows[_index(start + half)])] == label)
        size -= half
    return start + 1


@inlined
def split(work: Workspace, nodes: Array, node: int, column: int, count: int) -> int:
    """Give a node a child for each value of a column; return the new number of nodes."""
    codes, rows, spare, place = work.codes, work.rows, work.spare, work.in_node
    start, stop = nodes[node, START] + 0, nodes[node, STOP] + 0  # as 64-bit integers
    nodes[node, COLUMN], nodes[node, FIRST] = column, count
    for i in range(_index(start), _index(stop)):
        spare[i] = rows[i]
        place[_index(codes[_index(rows[i]), _index(column)])] += 1
    end = start
    for code in range(work.offsets[column + 1] - work.offsets[column]):
        size = place[code]
        if size > 0:
            nodes[count, COLUMN], nodes[count, FIRST], nodes[count, LAST] = LEAF, 0, 0
            nodes[count, CODE], nodes[count, DEPTH] = code, nodes[node, DEPTH] + 1
            nodes[count, START], nodes[count, STOP] = end, end + size
            place[code] = end
            end += size
            count += 1
    nodes[node, LAST] = count
    for i in range(_index(start), _index(stop)):
        slot = _index(codes[_index(spare[i]), _index(column)])
        rows[_index(place[slot])] = spare[i]
        place[slot] += 1
    for child in range(nodes[node, FIRST], count):
        place[nodes[child, CODE]] = 0
    return count


@inlined
def best_column(work: Workspace, nodes: Array, node: int) -> int:
    """The first column, of those that vary, that leaves the least entropy; else LEAF.

    Rows times entropy is the sum of n log n over branches, less that over branches by class.
    Classes are counted one at a time, so that an id column needs one counter for each value.
    """
    codes, labels, rows, offsets = work.codes, work.labels, work.rows, work.offsets
    in_class, in_node, entropy, n_log_n = work.in_class, work.in_node, work.entropy, work.n_log_n
    start, stop = nodes[node, START] + 0, nodes[node, STOP] + 0
    width, first = codes.shape[1], start
    for j in range(width):
        entropy[j] = 0.0
    while first < stop:
        end = _class_end(rows, labels, first, stop)
        for i in range(first, end):
            row = _index(rows[i])
            for j in range(width):
                in_class[_index(offsets[j] + codes[row, j])] += 1
        # Collect the class's counters: by a scan, or through its rows if that is shorter.
        scan = len(in_class) <= 4 * width * (end - first)
        for j in range(width):
            total = 0.0
            for s in range(offsets[j], offsets[j + 1]) if scan else range(first, end):
                slot = _index(s if scan else offsets[j] + codes[rows[s], j])
                total += n_log_n[_index(in_class[slot])]
                in_node[slot] += in_class[slot]
                in_class[slot] = 0
            entropy[j] -= total
        first = end

    best, least = LEAF, math.inf
    scan = len(in_node) <= 4 * width * (stop - start)
    for j in range(width):
        total, largest = entropy[j], 0
        for s in range(offsets[j], offsets[j + 1]) if scan else range(start, stop):
            slot = _index(s if scan else offsets[j] + codes[rows[s], j])
            total += n_log_n[_index(in_node[slot])]
            largest = max(largest, in_node[slot])
            in_node[slot] = 0
        if largest < stop - start and total < least - 1e-11 * (stop - start):
            best, least = j, total
    return best


@kernel
def route(nodes: Array, codes: Array) -> Array:
    """The node at which each row stops: a leaf, or a split that has no branch for it.

    A batch of rows descends level by level, so that their memory reads overlap.
    """
    stops, moving = np.zeros(len(codes), np.int64), np.empty(256, np.int64)
    for batch in range(0, len(codes) if nodes[0, COLUMN] != LEAF else 0, len(moving)):
        count = min(len(moving), len(codes) - batch)
        for i in range(count):
            moving[i] = batch + i
        while count:
            left = 0
            for i in range(count):
                row = _index(moving[i])
                node = _index(stops[row])
                code, low = codes[row, _index(nodes[node, COLUMN])], nodes[node, FIRST] + 0
                high = min(nodes[node, LAST] - 1, low + max(code, 0))  # if no branch is empty
                if nodes[_index(high), CODE] != code:
                    while low < high:
                        middle = (low + high) // 2
                        below = nodes[middle, CODE] < code
                        low, high = (middle + 1, high) if below else (low, middle)
                    if nodes[high, CODE] != code:
                        continue
                stops[row], moving[_index(left)] = high, row
                left += nodes[_index(high), COLUMN] != LEAF
            count = left
    return stops
