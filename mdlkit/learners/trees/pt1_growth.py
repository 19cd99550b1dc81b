"""Compiled growth of perceptron trees.

A unit is a row of integers: a weight for each input, a zero that stands for "no input", and the
bias. A row of X is given as `active`: for each column, the input that is +1. All others are -1.
"""

import numpy as np

from ..._support.checks import Array
from ..._support.jit import kernel
from .growth import (
    COLUMN,
    FIRST,
    LAST,
    LEAF,
    START,
    STOP,
    Workspace,
    best_column,
    set_majority,
    split,
)

#: A unit that still errs after this many passes over its rows is judged inseparable.
MAX_PASSES = 1000
#: The fields of a node beyond those of `growth`. UNIT is -1 for a node without one.
PARENT, UNIT, LOW, HIGH = range(4)


@kernel
def fingerprints(active: Array) -> Array:
    """A 64-bit hash of each row. Sorting by it shuffles the rows and joins the duplicates."""
    keys = np.empty(len(active), np.uint64)
    for i in range(len(active)):
        key = np.uint64(1)
        for j in range(active.shape[1]):
            key = (key + np.uint64(active[i, j])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
        keys[i] = key
    return keys


@kernel
def grow(
    work: Workspace,
    nodes: Array,
    extras: Array,
    active: Array,
    columns: Array,
    keys: Array,
    order: Array,
) -> tuple[int, Array]:
    """Give each impure node a unit, or else split it. Return the number of nodes, and the units.

    `columns` has the column of each input. `order` lists the rows by their `keys`; like
    ``work.rows``, it is kept grouped by node.
    """
    size = len(columns) + 2
    units, made = np.zeros((8, size), np.int32), 0
    live, tested = np.zeros(size, np.int32), np.empty(active.shape[1], np.bool_)
    scratch, homes = np.empty(len(order), np.int64), np.empty(len(order), np.int64)
    # As literals, these would make numba compile each callee twice.
    count, node = int(np.int64(1)), int(np.int64(-1))
    while node + 1 < count:
        node += 1
        extras[node, UNIT] = -1
        if set_majority(work, nodes, node):
            continue
        start, stop = nodes[node, START], nodes[node, STOP]
        low, high = work.labels[work.rows[start]], work.labels[work.rows[stop - 1]]
        distinct = _distinct(order[start:stop], keys, work.labels, low, high, scratch)
        if distinct:
            _mark_live(nodes, extras, node, columns, tested, live)
            if _train(units[made], live, active, scratch[:distinct], work.labels, high):
                extras[node, UNIT], extras[node, LOW], extras[node, HIGH] = made, low, high
                made += 1
                if made == len(units):
                    units = _doubled(units)
                continue
        column = best_column(work, nodes, node)
        if column != LEAF:
            count = split(work, nodes, node, column, count)
        _hand_down(work.rows, nodes, extras, node, order, scratch, homes)
    return count, units[:made]


@kernel
def _distinct(rows: Array, keys: Array, labels: Array, low: int, high: int, out: Array) -> int:
    """List rows once each. Return 0 if they conflict or have a third class: no unit fits then."""
    count = 0
    for row in rows:
        if labels[row] != low and labels[row] != high:
            return 0
        if count == 0 or keys[row] != keys[out[count - 1]]:
            out[count] = row
            count += 1
        elif labels[row] != labels[out[count - 1]]:
            return 0
    return count


@kernel
def _mark_live(
    nodes: Array, extras: Array, node: int, columns: Array, tested: Array, live: Array
) -> None:
    """Set `live` to 1 for the bias and the inputs of the columns not tested above a node."""
    for j in range(len(tested)):
        tested[j] = False
    while node:
        node = extras[node, PARENT]
        tested[nodes[node, COLUMN]] = True
    for s in range(len(columns)):
        live[s] = not tested[columns[s]]
    live[-1] = 1


@kernel
def _train(unit: Array, live: Array, active: Array, rows: Array, labels: Array, high: int) -> bool:
    """Absolute error correction from zero; return whether the unit came to fit every row.

    It gives up when more updates in a row than there are weights take no weight to a new
    extreme: on inseparable rows the weights are known to stay within bounds.
    """
    size, inputs = len(unit), 0
    least, most = np.zeros(size, np.int32), np.zeros(size, np.int32)
    for s in range(size):
        unit[s] = 0
        inputs += live[s]
    rest = stale = correct = 0  # rest: the unit's sum with every input but the bias at -1
    for _ in range(MAX_PASSES):
        for i in range(len(rows)):
            row, on = np.uint64(rows[i]), 0
            for j in range(active.shape[1]):
                on += unit[np.uint32(active[row, j])]
            sign = 1 if labels[row] == high else -1
            margin = sign * (rest + 2 * on)
            if margin > 0:
                correct += 1
                if correct >= len(rows):
                    return True
                continue

            # The least whole multiple of the inputs that puts this row right.
            step = np.int32(sign * (1 if -margin < inputs else -margin // inputs + 1))
            unit[size - 1] += 2 * step
            for j in range(active.shape[1]):
                slot = np.uint32(active[row, j])
                unit[slot] += 2 * step * live[slot]
            total, extreme = 0, False
            for s in range(size):
                weight = np.int32(unit[s] - step * live[s])
                extreme |= (weight < least[s]) | (weight > most[s])
                unit[s], least[s], most[s] = weight, min(least[s], weight), max(most[s], weight)
                total += int(weight)
            rest, correct, stale = 2 * unit[size - 1] - total, 1, 0 if extreme else stale + 1
            if stale > inputs:
                return False
    return False


@kernel
def _hand_down(
    rows: Array, nodes: Array, extras: Array, node: int, order: Array, spare: Array, homes: Array
) -> None:
    """Share a node's part of `order` among its children, keeping the order within each."""
    if nodes[node, FIRST] == nodes[node, LAST]:
        return
    for child in range(nodes[node, FIRST], nodes[node, LAST]):
        # Until the child is visited, its LOW is where its next row goes.
        extras[child, PARENT], extras[child, LOW] = node, nodes[child, START]
        for i in range(nodes[child, START], nodes[child, STOP]):
            homes[rows[i]], spare[i] = child, order[i]
    for i in range(nodes[node, START], nodes[node, STOP]):
        child = homes[spare[i]]
        order[extras[child, LOW]] = spare[i]
        extras[child, LOW] += 1


@kernel
def _doubled(units: Array) -> Array:
    larger = np.zeros((2 * len(units), units.shape[1]), np.int32)
    for i in range(len(units)):
        for s in range(units.shape[1]):
            larger[i, s] = units[i, s]
    return larger


@kernel
def decide(
    stops: Array, extras: Array, units: Array, rests: Array, active: Array, classes: Array
) -> None:
    """Overwrite the class of each row that stops at a unit. `rests` are as in `_train`."""
    for i in range(len(stops)):
        unit, on = extras[stops[i], UNIT], 0
        if unit >= 0:
            for j in range(active.shape[1]):
                on += units[unit, np.uint32(active[i, j])]
            classes[i] = extras[stops[i], HIGH if rests[unit] + 2 * on > 0 else LOW]
