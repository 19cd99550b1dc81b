"""An order of columns, values and classes that depends on a table's structure alone.

Colour refinement gives each value a hash of the rows that hold it, and each row a hash of its
values, until nothing more can be told apart. Values that still tie are almost always symmetric,
so it marks one of them and goes on.
"""

import numpy as np

from ..._support.checks import Array

#: Refinement stops after this many rounds, or visits of cells. Then the given order breaks ties.
_MAX_ROUNDS = 150
_MAX_VISITS = 10_000_000


def canonical_order(cells: Array, ordered: Array, labels: Array) -> tuple[Array, list[Array]]:
    """The columns in canonical order, and the canonical rank of each value.

    Parameters
    ----------
    cells : ndarray, (columns, rows)
        The index of each cell's value.
    ordered : ndarray of bool
        The columns whose values keep their order.
    labels : ndarray
        The class of each row. The ranks of the classes come last.
    """
    columns, width = [*cells, labels], len(cells)
    keeps_order = [*ordered, False]
    counts = [np.bincount(column) for column in columns]
    colours = [
        _mix(np.arange(len(count)) + 1 if keep else np.full(len(count), min(width - 1 - j, 0)))
        for j, (count, keep) in enumerate(zip(counts, keeps_order, strict=True))
    ]
    rounds = np.clip(_MAX_VISITS // (len(columns) * (cells.shape[1] + 2000)), 2, _MAX_ROUNDS)
    unmarked, told_apart = None, 0
    for _ in range(rounds):
        colours = _refine(columns, colours)
        movable = [c[:1] if keep else c for c, keep in zip(colours, keeps_order, strict=True)]
        found, copies = np.unique(np.concatenate(movable), return_counts=True)
        if copies.max() == 1:
            break
        if len(found) == told_apart:
            unmarked = unmarked or [colour.copy() for colour in colours]
            tied = found[copies > 1][0]
            first = next(colour for colour in movable if tied in colour)
            first[np.argmax(first == tied)] ^= np.uint64(1)
        told_apart = len(found)
    # Ranking by the unmarked colours gives symmetric columns the same order of values.
    ranks = [
        np.arange(len(count)) if keep else np.lexsort((colour, early, -count)).argsort()
        for count, keep, colour, early in zip(
            counts, keeps_order, colours, unmarked or colours, strict=True
        )
    ]
    return np.argsort([colour.min() for colour in colours[:width]], kind="stable"), ranks


def _refine(columns: list[Array], colours: list[Array]) -> list[Array]:
    rows = np.zeros(len(columns[0]), np.uint64)
    for column, colour in zip(columns, colours, strict=True):
        rows += colour.take(column)
    rows, refined = _mix(rows), []
    for column, colour in zip(columns, colours, strict=True):
        total = colour.copy()
        np.add.at(total, column, rows)
        total = _mix(total)
        refined.append(_mix(total + np.uint64(3) * total.sum(keepdims=True)))
    return refined


def _mix(x: Array) -> Array:
    """The SplitMix64 hash (Steele, Lea and Flood)."""
    x = x.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed: Array = x ^ x >> np.uint64(31)
    return mixed
