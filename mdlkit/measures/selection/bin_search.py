"""Where the edges of a histogram may go, and the search for the best of them."""

import math
from functools import partial

import numpy as np

from ..._support.checks import Array
from .bins import BinSender
from .partition import doubling_steps, refined, shortest, thinned

#: If the range has no more steps of the precision than this, every set of edges is weighed.
EXACT_RANGE = 500
#: The candidates that a bin may cover in one round of `thinned`.
_SPAN = 64


def best_cuts(sender: BinSender) -> tuple[tuple[int, ...], bool]:
    """The inner edges of the shortest message found, and whether none is shorter."""
    points = sender.points
    if sender.digits == 1:
        return (), True
    is_exact = sender.high - sender.low <= EXACT_RANGE and np.abs(points).max() < 2**52
    with np.errstate(divide="ignore", invalid="ignore"):  # `shortest` pads with empty bins
        if is_exact:
            found = shortest(sender.price, np.arange(sender.low, sender.high + 1.0))
        else:
            found = thinned(sender.price, _first_candidates(sender), _SPAN)
            found = refined(sender.price, found, partial(_nearby, points))
    return tuple(map(int, found.edges[1:-1])), bool(is_exact)


def _first_candidates(sender: BinSender) -> Array:
    """A round edge after every few values, and tight edges about ties and the widest gaps."""
    points, n = sender.points, sender.n
    below, above, stride = points[:-1], points[1:], math.isqrt(n) // 8 + 1
    gaps = above - below
    wide = np.flatnonzero(gaps > np.sort(gaps)[max(n - 3 - n // stride // 4, 0)])
    run = stride // 16 + 1  # among many values, chance makes short runs of ties
    tied = np.unique(points[run:][points[run:] == points[:-run]])
    candidates = [_roundest(below[::stride], above[::stride]), tied, _after(tied)]
    candidates += [above[wide], _after(below[wide]), np.array([points[0], sender.top])]
    return np.unique(np.concatenate(candidates).clip(points[0], sender.top))


def _nearby(points: Array, edges: Array) -> Array:
    """Round edges a few values and a few units from each edge, and tight ones beside it."""
    ranks = np.searchsorted(points, edges)
    others = doubling_steps(ranks).clip(1, len(points) - 1)
    below, above = points[np.maximum(ranks - 1, 0)], points[np.minimum(ranks, len(points) - 1)]
    candidates = [
        _roundest(points[others - 1], points[others]),
        _after(below),
        above,
        _after(above),
    ]
    units = np.ldexp(1.0, np.maximum(np.frexp(np.diff(edges))[1][:, None] - np.arange(1, 6), 0))
    for end in (edges[:-1, None], edges[1:, None]):
        candidates += [(np.floor(end / units) + 1) * units, (np.ceil(end / units) - 1) * units]
    return np.concatenate(candidates, axis=None)


def _after(points: Array) -> Array:
    """The next whole floats."""
    return np.maximum(points + 1, np.nextafter(points, np.inf))  # type: ignore[no-any-return]


def _roundest(below: Array, above: Array) -> Array:
    """A very round integer that is greater than `below` and at most `above`, if they differ."""
    unit = np.ldexp(1.0, np.frexp(np.maximum(above - below, 1))[1])
    coarse = np.floor(above / unit) * unit
    return np.where(coarse > below, coarse, np.floor(2 * above / unit) * unit / 2)  # type: ignore[no-any-return]
