"""The shortest way to cut a line into pieces, each with a codelength of its own.

Histograms cut the line of values, and change points the line of time. Dynamic programming
(Bellman, 1961; Jackson and others, 2005) finds the best cuts among any candidates.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from ..._support.checks import Array
from ..._support.jit import kernel

#: ``price(edges, span)`` is a table of bits. Its row j is for the pieces that stop at
#: ``edges[span + j]``, and its column r for the one that starts ``r + 1`` edges before that.
Price: TypeAlias = Callable[[Array, int], Array]

#: The cells of a table that are priced at once, so that they stay in the cache.
_CELLS = 2**14
_MOST_ROUNDS = 12


class Partition(NamedTuple):
    """The total bits, and the edges of the pieces, with both ends of the line."""

    bits: float
    edges: Array


def ends(edges: Array, span: int) -> tuple[Array, Array]:
    """The starts and the stops of the pieces in the table of a `Price`."""
    shape, size = (len(edges) - span, span), edges.itemsize
    starts = np.ndarray(shape, edges.dtype, edges, (span - 1) * size, (size, -size))
    return starts, edges[span:, None]


def piece_bits(price: Price, edges: Array) -> Array:
    """The bits of each piece between neighbouring edges."""
    return price(edges, 1)[:, 0]


def shortest(price: Price, candidates: Array, span: int | None = None) -> Partition:
    """The best partition with edges among the sorted `candidates`, which include both ends.

    No piece covers more than `span` of the gaps between them. By default there is no such limit.
    """
    gaps = len(candidates) - 1
    span = gaps if span is None else min(span, gaps)
    padded = np.concatenate([np.repeat(candidates[:1], span - 1), candidates])
    bits, before = np.zeros(gaps + 1), np.zeros(gaps + 1, np.int64)
    for first in range(0, gaps, rows := max(_CELLS // span, 4)):
        stop = min(first + rows, gaps)
        back = min(span, stop)
        table = price(padded[first + span - back : stop + span], back)
        _extend(np.ascontiguousarray(table), first + 1, bits, before)
    return Partition(float(bits[-1]), candidates[_path(before)])


def thinned(price: Price, candidates: Array, span: int) -> Partition:
    """A short partition, in time that is linear in the candidates.

    A limit on the `span` forces some cuts, and they fall where cutting costs least. The cuts of
    each round are the candidates of the next, until no more go.
    """
    while True:
        found = shortest(price, candidates, span)
        if len(candidates) <= span + 1 or len(found.edges) == len(candidates):
            return found
        candidates = found.edges


def refined(price: Price, found: Partition, nearby: Callable[[Array], Array]) -> Partition:
    """Move, add and remove cuts while that saves bits. ``nearby(edges)`` offers new places."""
    for _ in range(_MOST_ROUNDS):
        edges = found.edges
        candidates = np.union1d(edges, nearby(edges).clip(edges[0], edges[-1]))
        places = np.searchsorted(candidates, edges)
        two_pieces = int((places[2:] - places[:-2]).max(initial=places[1]))
        found, before = shortest(price, candidates, two_pieces), found.bits
        if before - found.bits < 0.002 * len(edges):
            break
    return found


def nudged(price: Price, edges: Array) -> Array:
    """Move each cut by a few integers where that saves bits, pricing few pieces to do so."""
    bits = piece_bits(price, edges)
    for shift, first in product((4, -4, 2, -2, 1, -1), (1, 2)):
        cuts, moved = np.arange(first, len(edges) - 1, 2), edges.copy()
        cuts = cuts[
            (edges[cuts - 1] < edges[cuts] + shift) & (edges[cuts] + shift < edges[cuts + 1])
        ]
        if len(cuts):
            moved[cuts] += shift
            new = piece_bits(price, moved)
            stay = cuts[new[cuts - 1] + new[cuts] >= bits[cuts - 1] + bits[cuts]]
            moved[stay], new[stay - 1], new[stay] = edges[stay], bits[stay - 1], bits[stay]
            edges, bits = moved, new
    return edges


def doubling_steps(edges: Array) -> Array:
    """The integers 1, 2, 4, ... away from each edge, up to the middle of the piece."""
    halves = np.diff(edges)[:, None] // 2
    steps = 1 << np.arange(int(halves.max()).bit_length())
    inward = np.hstack(
        [edges[:-1, None] + steps, edges[1:, None] - steps, edges[:-1, None] + halves]
    )
    return inward[np.hstack([steps <= halves, steps <= halves, halves > 0])]


@kernel
def _extend(table: Array, first: int, bits: Array, before: Array) -> None:
    """Find the best last piece for each stop from `first` on. A tie goes to the longer piece."""
    for stop in range(first, first + table.shape[0]):
        least, best = math.inf, 0
        for back in range(min(table.shape[1], stop)):
            total = bits[stop - 1 - back] + table[stop - first, back]
            if total <= least:
                least, best = total, stop - 1 - back
        bits[stop], before[stop] = least, best


@kernel
def _path(before: Array) -> Array:
    taken, edge = np.zeros(before.size, np.bool_), before.size - 1
    while not taken[edge]:
        taken[edge], edge = True, before[edge]
    return taken
