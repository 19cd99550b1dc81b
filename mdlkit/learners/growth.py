"""Compiled growth of trees with multiway splits, by information gain."""

import math
from typing import NamedTuple

import numpy as np

from .._support.checks import Array
from .._support.jit import kernel

#: The fields of a node: a row of the flat tree. A node's children are adjacent, in the order of
#: their codes, and come after it. Only branches that training rows took have a node.
COLUMN, FIRST, LAST, CODE, LABEL, DEPTH, START, STOP = range(8)
LEAF = -1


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
    branches: Array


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
        branches=np.empty(width, np.int64),
    )
    nodes = np.empty((2 * n, 8), np.int32)  # each split has at least two children
    nodes[0] = LEAF, 0, 0, 0, 0, 0, 0, n
    return work, nodes


@kernel
def grow(work: Workspace, nodes: Array) -> int:
    """Split until each leaf is pure or its rows are alike; return the number of nodes."""
    count, node = np.int64(1), np.int64(0)
    while node < count:
        if not set_majority(work, nodes, node):
            count = split(work, nodes, node, count)
        node += 1
    return int(count)


@kernel
def set_majority(work: Workspace, nodes: Array, node: int) -> bool:
    """Give a node its commonest label, the first on a tie; return whether it is the only one."""
    rows, labels = work.rows, work.labels
    start, stop = nodes[node, START], nodes[node, STOP]
    nodes[node, LABEL] = labels[rows[start]]
    if labels[rows[start]] == labels[rows[stop - 1]]:
        return True
    run = longest = 1
    for i in range(start + 1, stop):
        run = run + 1 if labels[rows[i]] == labels[rows[i - 1]] else 1
        if run > longest:
            longest, nodes[node, LABEL] = run, labels[rows[i]]
    return False


@kernel
def split(work: Workspace, nodes: Array, node: int, count: int) -> int:
    """Split a node on its best column, if any varies; return the new number of nodes."""
    codes, rows, spare, place = work.codes, work.rows, work.spare, work.in_node
    start, stop = np.int64(nodes[node, START]), np.int64(nodes[node, STOP])
    column = _best_column(work, start, stop)
    if column == LEAF:
        return count
    nodes[node, COLUMN], nodes[node, FIRST] = column, count
    for i in range(start, stop):
        spare[i] = rows[i]
        place[codes[rows[i], column]] += 1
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
    for i in range(start, stop):
        code = codes[spare[i], column]
        rows[place[code]] = spare[i]
        place[code] += 1
    for child in range(nodes[node, FIRST], count):
        place[nodes[child, CODE]] = 0
    return count


@kernel
def _best_column(work: Workspace, start: int, stop: int) -> int:
    """The first column, of those that vary, that leaves the least entropy.

    Rows times entropy is the sum of n log n over branches, less that over branches by class.
    Classes are counted one at a time, so that an id column needs one counter for each value.
    """
    codes, labels, rows, offsets = work.codes, work.labels, work.rows, work.offsets
    in_class, in_node, entropy, branches = work.in_class, work.in_node, work.entropy, work.branches
    width = codes.shape[1]
    for j in range(width):
        entropy[j], branches[j] = 0.0, 0
    first = start
    for i in range(start, stop):
        row = rows[i]
        for j in range(width):
            in_class[np.uint64(offsets[j] + codes[row, j])] += 1
        if i + 1 == stop or labels[rows[i + 1]] != labels[row]:
            _collect(work, in_class, first, i + 1, -1.0)
            first = i + 1
    for j in range(width):
        branches[j] = 0
    _collect(work, in_node, start, stop, 1.0)

    best, least = LEAF, math.inf
    for j in range(width):
        if branches[j] > 1 and entropy[j] < least - 1e-11 * (stop - start):
            best, least = j, entropy[j]
    return best


@kernel
def _collect(work: Workspace, counters: Array, start: int, stop: int, sign: float) -> None:
    """Add ``sign * n log n`` of each counter to its column, and clear it.

    Counters of a class pass their counts on to the node's. They are found by a scan, or through
    the rows if that is shorter.
    """
    codes, rows, offsets, in_node = work.codes, work.rows, work.offsets, work.in_node
    n_log_n, entropy, branches = work.n_log_n, work.entropy, work.branches
    for j in range(codes.shape[1]):
        offset, size = offsets[j], offsets[j + 1] - offsets[j]
        scan, total, found = size <= stop - start, 0.0, 0
        for i in range(size if scan else stop - start):
            slot = np.uint64(offset + (i if scan else codes[np.uint64(rows[start + i]), j]))
            n = counters[slot]
            total += n_log_n[np.uint64(n)]
            found += n > 0
            in_node[slot] += n
            counters[slot] = 0
        entropy[j] += sign * total
        branches[j] += found


@kernel
def route(nodes: Array, codes: Array) -> Array:
    """The node at which each row stops: a leaf, or a split that has no branch for it."""
    stops = np.empty(codes.shape[0], np.int64)
    for i in range(codes.shape[0]):
        node = 0
        while nodes[node, COLUMN] != LEAF:
            code = codes[i, nodes[node, COLUMN]]
            low, high = np.int64(nodes[node, FIRST]), np.int64(nodes[node, LAST] - 1)
            high = min(high, low + max(code, 0))  # where the child is if no branch is empty
            if nodes[high, CODE] != code:
                while low < high:
                    middle = (low + high) // 2
                    low, high = (middle + 1, high) if nodes[middle, CODE] < code else (low, middle)
                if nodes[high, CODE] != code:
                    break
            node = high
        stops[i] = node
    return stops
