"""Cutting a grown tree back to the subtree of fewest bits, and sending rows down what is left."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..._support.checks import Array
from ..._support.jit import inlined, kernel
from ...data.table import Table
from .shortest_growth import (
    ABOVE,
    BELOW,
    COLUMN,
    FIRST,
    HOLES,
    LAST,
    LEAF,
    LOW,
    MISSING_LOW,
    START,
    STOP,
    Grown,
)


@dataclass(frozen=True, eq=False)
class Pruned:
    """A fitted tree, with the fields of `shortest_growth` and no reference to training rows.

    Attributes
    ----------
    nodes : ndarray
    gaps : ndarray, (nodes, 2)
        The training values on either side of each threshold.
    thresholds : ndarray
    members : ndarray
        The categories that tests send low.
    """

    nodes: Array
    gaps: Array
    thresholds: Array
    members: Array

    @classmethod
    def of(cls, grown: Grown, splits: Array, table: Table) -> "Pruned":
        """The subtree with these `splits`. Its nodes are those of `kept`, in their order."""
        stay = kept(grown, splits)
        nodes, split = grown.nodes[stay], splits[stay]
        nodes[:, LOW] = np.searchsorted(stay, nodes[:, LOW])
        nodes[~split, COLUMN] = LEAF
        below, above = gaps = table.values[nodes[:, [BELOW, ABOVE]].T, nodes[:, COLUMN]]
        middle = below / 2 + np.nan_to_num(above, posinf=0) / 2
        thresholds = np.where((middle < above) & (above < np.inf), middle, below)
        thresholds[np.isnan(above)] = np.inf  # and no number is below a threshold of NaN
        sizes = (nodes[:, LAST] - nodes[:, FIRST]) * split
        ends = sizes.cumsum()
        places = np.arange(ends[-1]) + np.repeat(nodes[:, FIRST] - ends + sizes, sizes)
        members = table.values[grown.members[places], np.repeat(nodes[:, COLUMN], sizes)]
        nodes[:, FIRST], nodes[:, LAST] = ends - sizes, ends
        return cls(nodes, gaps.T, thresholds, members)

    def route(self, table: Table) -> Array:
        """The leaf that each row reaches."""
        return _route(self.nodes, self.thresholds, self.members, table.values)

    def goes_low(self, node: int, cells: Array) -> Array:
        """Which way a node sends these cells of its column."""
        return _sides(self.nodes, self.thresholds, self.members, node, cells)

    def smoothed(self, counts: Array) -> Array:
        """Each node's shares of the classes, from `counts`, which is filled in above the leaves.

        A node has one more row than it counts, which is divided as its parent's rows are.
        """
        return _smoothed(self.nodes, counts)

    def walk(self) -> Iterator[tuple[int, int, int]]:
        """Each node in preorder, with its parent and depth."""
        stack = [(0, 0, 0)]
        while stack:
            node, _, depth = visit = stack.pop()
            yield visit
            if self.nodes[node, COLUMN] != LEAF:
                low = int(self.nodes[node, LOW])
                stack += [(low + 1, node, depth + 1), (low, node, depth + 1)]

    def condition(self, header: Table, parent: int, child: int) -> str:
        """What holds of the rows that go from a node to its child, such as ``age <= 30.5``."""
        node, threshold = self.nodes[parent], self.thresholds[parent]
        column, is_low = node[COLUMN], child == node[LOW]
        name, members = header.names[column], self.members[node[FIRST] : node[LAST]]
        if len(members):
            spelled = ", ".join(header.spell(column, cell) for cell in members)
            if len(members) == 1:
                return f"{name} {'=' if is_low else '!='} {spelled}"
            return f"{name} {'in' if is_low else 'not in'} {{{spelled}}}"
        takes_missing = is_low == node[MISSING_LOW]
        below, above = self.gaps[parent]
        if np.isnan(below) or np.isnan(above):
            return f"{name} is {'missing' if takes_missing else 'present'}"
        least = min(max(len(f"{abs(threshold):.0f}"), 4), 17)
        digits = next(d for d in range(least, 18) if below <= float(f"{threshold:.{d}g}") < above)
        test = f"{name} {'<=' if is_low else '>'} {header.spell(column, threshold, digits)}"
        return f"{test} or missing" if takes_missing and node[HOLES] else test


def kept(grown: Grown, splits: Array) -> Array:
    """The nodes of the subtree with these `splits`, in increasing order."""
    lows = grown.nodes[splits, LOW]
    return np.sort(np.concatenate([[0], lows, lows + 1]))


def prune(grown: Grown, leaf_bits: Array, twin_bits: Array | None = None) -> tuple[Array, float]:
    """Which nodes are splits in the subtree of fewest bits, and those bits.

    Every node takes a flag, a split its price, and a leaf its `leaf_bits`. A split between two
    leaves saves its `twin_bits`.
    """
    twin_bits = np.zeros(len(leaf_bits)) if twin_bits is None else twin_bits
    return _prune(grown.nodes, grown.prices, leaf_bits, twin_bits)


@kernel
def _prune(nodes: Array, prices: Array, leaf_bits: Array, twin_bits: Array) -> tuple[Array, float]:
    count = len(nodes)
    bits, splits, twins = np.empty(count), np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    for node in range(count - 1, -1, -1):
        bits[node], low = 1 + leaf_bits[node], nodes[node, LOW]
        if nodes[node, COLUMN] != LEAF:
            deep = bits[low] + bits[low + 1]
            shallow = 2 + leaf_bits[low] + leaf_bits[low + 1] - twin_bits[node]
            split = 1 + prices[node] + min(deep, shallow)
            if split < bits[node] - 1e-9:
                bits[node], splits[node], twins[node] = split, True, shallow <= deep
    for node in range(count):
        if nodes[node, COLUMN] != LEAF and (twins[node] or not splits[node]):
            splits[nodes[node, LOW]] = splits[nodes[node, LOW] + 1] = False
    return splits, bits[0]


@kernel
def tally(nodes: Array, labels: Array, classes: int, cell_bits: Array) -> tuple[Array, ...]:
    """For each node: its commonest label, that label's count, and the sum of `cell_bits[count]`.

    `labels` are in the order of `Grown.rows`, and `cell_bits` has a column for each sum.
    """
    commonest, most = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64)
    sums, counts = np.zeros((cell_bits.shape[1], len(nodes))), np.zeros(classes, np.int64)
    for node in range(len(nodes)):
        own = labels[nodes[node, START] : nodes[node, STOP]]
        for label in own:
            counts[label] += 1
        for label in own:
            if counts[label]:
                if counts[label] > most[node]:
                    commonest[node], most[node] = label, counts[label]
                for i in range(len(sums)):
                    sums[i, node] += cell_bits[counts[label], i]
                counts[label] = 0
    return commonest, most, sums


@kernel
def _smoothed(nodes: Array, counts: Array) -> Array:
    count, classes = counts.shape
    shares = np.full(counts.shape, 1 / classes)
    for node in range(count - 1, -1, -1):
        for c in range(classes if nodes[node, COLUMN] != LEAF else 0):
            counts[node, c] = counts[nodes[node, LOW], c] + counts[nodes[node, LOW] + 1, c]
    for node in range(count):
        size, low = nodes[node, STOP] - nodes[node, START], nodes[node, LOW]
        for c in range(classes):
            shares[node, c] = (counts[node, c] + shares[node, c]) / (size + 1)
            if nodes[node, COLUMN] != LEAF:
                shares[low, c] = shares[low + 1, c] = shares[node, c]
    return shares


@inlined
def _is_low(nodes: Array, thresholds: Array, members: Array, node: int, x: float) -> bool:
    first, last = nodes[node, FIRST], nodes[node, LAST]
    if x != x:
        return bool(nodes[node, MISSING_LOW])
    if first == last:
        return bool(x <= thresholds[node])
    while last - first > 1:
        middle = (first + last) // 2
        first, last = (middle, last) if members[middle] <= x else (first, middle)
    return bool(members[first] == x)


@kernel
def _sides(nodes: Array, thresholds: Array, members: Array, node: int, cells: Array) -> Array:
    low = np.empty(len(cells), np.bool_)
    for i in range(len(cells)):
        low[i] = _is_low(nodes, thresholds, members, node, cells[i])
    return low


@kernel
def _route(nodes: Array, thresholds: Array, members: Array, values: Array) -> Array:
    leaves = np.empty(len(values), np.int64)
    for row in range(len(values)):
        node = leaves[row] = 0
        while nodes[node, COLUMN] != LEAF:
            low = _is_low(nodes, thresholds, members, leaves[row], values[row, nodes[node, COLUMN]])
            node = leaves[row] = nodes[node, LOW] + 1 - low
    return leaves
