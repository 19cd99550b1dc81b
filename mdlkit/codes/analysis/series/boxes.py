"""Bounds on a sum or an integral over a finite region, which is cut into boxes.

The mean of f over a box is f at its centre, plus for each axis half the variance along it times
the second derivative somewhere in the box. Where f is not smooth, the mean lies within its range.
The boxes with the widest bounds are cut again, which also finds any narrow bump or jump.
"""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ...._support.checks import Array
from .intervals import ONE, ZERO, Interval, evaluate, outward

#: In each round, at most this many boxes are cut into four.
_ROUNDS, _AT_ONCE = 48, 1024
#: The single terms that may be worked out exactly, as where a ceiling meets a whole number.
_EXACT_TERMS = 150
_HUGE = 1e300

#: A symbol that runs from a start up to, but not including, a stop.
Axis = tuple[Any, float, float]


def total(
    term: Any,
    axes: Sequence[Axis],
    tolerance: float,
    beside: float,
    at_point: Callable[[list[int]], Interval] | None = None,
) -> Interval:
    """Bounds on the sum of a term that is never negative; without `at_point`, on its integral.

    `at_point` bounds one term more closely. The work ends when the bounds are within a relative
    `tolerance`, or far closer than `beside`, the width of the bounds that they will be added to.
    """
    symbols, discrete = [symbol for symbol, _, _ in axes], at_point is not None
    corners = np.array(list(product(*(_doubling(start, stop) for _, start, stop in axes))))
    boxes = _bounded(term, symbols, corners[:, :, 0], corners[:, :, 1], discrete)
    exact_terms, before = _EXACT_TERMS, math.inf
    with np.errstate(all="ignore"):
        for _ in range(_ROUNDS):
            widths, found = boxes["hi"] - boxes["lo"], _added(boxes)
            width = found.hi - found.lo
            enough = max(tolerance * found.lo, min(beside, 1e-4 * found.lo) / 100)
            if width <= enough or before * 0.97 < width < before:
                break
            before = width
            worst = np.flatnonzero((widths > enough / len(boxes)) & ~boxes["final"])
            worst = worst[np.argsort(-widths[worst], kind="stable")[:_AT_ONCE]]
            if not len(worst):
                break
            single = (boxes["stop"][worst] - boxes["start"][worst] <= 1).all(axis=1) & discrete
            for i in worst[single]:
                boxes["final"][i] = True
                if at_point and exact_terms and not widths[i] < 1e-9 * boxes["lo"][i]:
                    exact_terms, close = exact_terms - 1, at_point([*map(int, boxes["start"][i])])
                    boxes["lo"][i] = np.fmax(boxes["lo"][i], close.lo)
                    boxes["hi"][i] = np.fmin(boxes["hi"][i], close.hi)
            pieces = _bounded(term, symbols, *_quarters(boxes[worst[~single]], discrete), discrete)
            boxes = np.concatenate([np.delete(boxes, worst[~single]), pieces])
        return _added(boxes)


def least(formula: Any, axis: Axis) -> float:
    """A lower bound on a formula along an axis; NaN if it may be undefined."""
    start, stop = np.array(_doubling(*axis[1:])).T
    return float(np.min(evaluate(formula, {axis[0]: (Interval(start, stop),)})[0].lo))


def _added(boxes: Array) -> Interval:
    # Each end is cut to a size at which no sum of them overflows.
    lo, hi = boxes["lo"].clip(0, _HUGE), np.where(boxes["hi"] > _HUGE, np.inf, boxes["hi"])
    wide = outward(math.fsum(lo.tolist()), math.fsum(hi.tolist()))
    return Interval(max(float(wide.lo), 0.0), float(wide.hi))


def _doubling(start: float, stop: float) -> list[tuple[float, float]]:
    edges = [start + (2.0**k - 1) for k in range(math.ceil(math.log2(stop - start + 1)) + 1)]
    edges = [edge for edge in edges if edge < stop]
    return list(zip(edges, [*edges[1:], stop], strict=True))


def _quarters(boxes: Array, discrete: bool) -> tuple[Array, Array]:
    """The starts and stops of the pieces of each box, cut along its `axis`."""
    start, stop = (np.repeat(boxes[end], 4, axis=0) for end in ("start", "stop"))
    along = np.arange(len(start)), np.repeat(boxes["axis"], 4)
    first, last = start[along][::4, None], stop[along][::4, None]
    inner = np.minimum(first + (last - first) * [0.25, 0.5, 0.75], last)
    edges = np.hstack([first, np.floor(inner) if discrete else inner, last])
    start[along], stop[along] = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    kept = start[along] < stop[along]
    return start[kept], stop[kept]


def _bounded(term: Any, symbols: list[Any], start: Array, stop: Array, discrete: bool) -> Array:
    """A record for each box: its corners, bounds on its total, and the axis to cut it along."""
    last = np.where(stop <= 2**53, stop - discrete, stop)
    spans = {x: (Interval(start[:, i], last[:, i]),) for i, x in enumerate(symbols)}
    centres = ((x, span.lo / 2 + span.hi / 2) for x, (span,) in spans.items())
    mean = evaluate(term, {x: (outward(centre, centre),) for x, centre in centres})[0]
    volume, doubts = ONE, []
    with np.errstate(all="ignore"):
        for i, x in enumerate(symbols):
            # Derivatives are taken in units of the box's size, so that they do not underflow.
            size = outward(stop[:, i] - start[:, i], stop[:, i] - start[:, i])
            extent, *slopes = evaluate(term, {**spans, x: (*spans[x], size, ZERO)})
            variance = ONE + -(size * size).inverse() if discrete else ONE
            error = (slopes[1] if slopes else ZERO) * variance * outward(1 / 24, 1 / 24)
            mean, volume = mean + error, volume * size
            # Cut where the error is largest; if that is unknown, where the box is widest.
            spread = (last[:, i] - start[:, i]) / (abs(start[:, i]) + 1)
            doubts.append(np.where(spread > 0, np.fmin(error.hi - error.lo, 1e200 * spread), -1))
        lo = np.fmax(np.fmax(mean.lo, extent.lo), 0)
        hi = np.fmin(np.fmin(mean.hi, extent.hi), np.inf)
        found = Interval(lo, hi) * volume
    corner = (float, (len(symbols),))
    fields = [("start", *corner), ("stop", *corner), ("lo", float), ("hi", float)]
    boxes = np.zeros(len(start), [*fields, ("axis", int), ("final", bool)])
    boxes["start"], boxes["stop"], boxes["lo"], boxes["hi"] = start, stop, found.lo, found.hi
    boxes["axis"] = np.argmax(doubts, axis=0)
    return boxes
