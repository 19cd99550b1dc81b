"""Fitting a level or a line to a segment of integers, and the exact bits that it then takes.

A fit decides the bits that are written, so only operations that every machine rounds alike
take part. `reals.py` has the steps that these lengths belong to.
"""

import math
from typing import Any

import numpy as np

from ...._support.checks import Array
from ...._support.jit import inlined, kernel
from ....codes.bulk.kernels.densities import cost, frame
from ....codes.bulk.kernels.floats import exp2, log2
from ....codes.bulk.kernels.machine import S

CONSTANT, LEVEL, TREND = range(3)
#: The weights of those kinds, in a series without trends and in one with them.
KINDS = ((1, 15, 0), (1, 8, 7))
#: The least scale. Below it nearly all the mass is on one integer already.
_LEAST_SCALE = 0.2
#: A fit starts from the median of this many values, and settles on the next many before on all.
_FEW, _MANY = 15, 1024


@kernel
def steps_of(size: int, spread: float, noise: float, index: int) -> Any:
    """The indices for each doubling of the scale; that scale; the steps of the level and the rise.

    Each step is about twice the standard error of what it rounds.
    """
    root = math.sqrt(size)
    per_doubling = math.ceil(root / 2)
    scale = noise * exp2(min(max(index / per_doubling, -80.0), 80.0))
    step = max(2 * scale / root, spread * 2.0**-40)
    return per_doubling, scale, step, 3.5 * step


@inlined
def _median(values: Array, size: int) -> float:
    for i in range(1, size):
        value = values[i]
        while i and values[i - 1] > value:
            values[i], i = values[i - 1], i - 1
        values[i] = value
    return (values[size // 2] + values[(size - 1) // 2]) / 2  # type: ignore[no-any-return]


@kernel
def _settle(y: Array, t: Array, df: float, line: Any, tilts: bool, stride: int) -> Any:
    """Reweighted least squares under Student's density, from `line`: a level, a rise and a scale.

    It returns those, and the square of the score of a further rise in standard errors.
    """
    level, rise, scale = line
    middle, per_span, score = (t[0] + t[-1]) / 2, 1 / (t[-1] - t[0]), 0.0
    size = (y.size + stride - 1) // stride
    for _ in range(24):
        w = wu = wuu = wr = wur = wrr = 0.0
        inverse = 1 / (df * scale * scale)
        for i in range(0, y.size, stride):
            u = (t[i] - middle) * per_span
            r = y[i] - (level + rise * u)
            weight = 1 / (1 + r * r * inverse)
            w, wu, wuu = w + weight, wu + weight * u, wuu + weight * u * u
            wr, wur, wrr = wr + weight * r, wur + weight * r * u, wrr + weight * r * r
        uu, ur, rr = max(wuu - wu * wu / w, 1e-9 * w), wur - wu * wr / w, wrr - wr * wr / w
        tilt, score = ur / uu if tilts else 0.0, ur * ur / uu / (scale * scale)
        shift, variance = (wr - tilt * wu) / w, (rr - tilt * ur) / w * size / (size - 1 - tilts)
        wider = math.sqrt(max(variance, _LEAST_SCALE**2)) - scale
        level, rise, scale = level + shift, rise + tilt, max(scale + wider, _LEAST_SCALE)
        if (shift * shift + tilt * tilt / 12 + 2 * wider * wider) * size < 0.05 * scale * scale:
            break
    return (level, rise, scale), score


@inlined
def _nearest(x: float) -> int:
    return int(np.rint(min(max(x, -(2.0**60)), 2.0**60)))


@kernel
def fit_all(
    y: Array, t: Array, starts: Array, stops: Array, model: Any, tails: Array, prior: Array
) -> Any:
    """The bits of each segment, the integers that describe it, and its line before rounding.

    The integers are the kind and the indices of the scale, the level and the rise. `prior` is the
    density of the indices, and `model` holds the degrees of freedom, the typical sizes of a
    value and of its noise, whether the first value goes by itself, and whether trends are allowed.
    """
    df, spread, noise, apart, trends = model
    bits, indices = np.zeros(starts.size), np.zeros((starts.size, 4), np.int64)
    kinds = KINDS[int(trends)]
    lines, few, alone = np.zeros((starts.size, 3)), np.empty(_FEW), frame(0.0, spread)
    for k in range(starts.size):
        first, stop = starts[k], stops[k]
        if apart and first < stop:
            bits[k], first = cost(prior, alone, y[first]), first + 1
        if first == stop:
            continue
        ys, ts, size, same = y[first:stop], t[first:stop], stop - first, 1
        while same < size and ys[same] == ys[0]:
            same += 1
        if same == size:
            bits[k] += log2(16 / kinds[CONSTANT]) + cost(prior, alone, ys[0])
            indices[k, 2] = lines[k, 0] = ys[0]
            continue

        count = min(size, _FEW)
        for i in range(count):
            few[i] = ys[(2 * i + 1) * size // (2 * count)]
        level = _median(few, count)
        for i in range(count):
            few[i] = abs(few[i] - level)
        line, least = (level, 0.0, max(1.5 * _median(few, count), _LEAST_SCALE)), math.inf
        middle, span = (ts[0] + ts[-1]) / 2, ts[-1] - ts[0]
        for kind in (LEVEL, TREND):
            if size >= 4 * _MANY:
                line, _ = _settle(ys, ts, df, line, kind == TREND, size // _MANY)
            line, score = _settle(ys, ts, df, line, kind == TREND, S(1))
            per_doubling = steps_of(size, spread, noise, S(0))[0]
            doublings = log2(line[2] / noise)
            index = _nearest(doublings * per_doubling)
            own = cost(prior, frame(0.0, per_doubling / 2), index)
            if own > size * doublings * doublings * 0.7 * df / (df + 3):  # what the usual one loses
                index, own = 0, 0.0
            _, scale, step, rise_step = steps_of(size, spread, noise, index)
            height, rise = _nearest(line[0] / step), _nearest(line[1] / rise_step)
            total = log2(16 / kinds[kind]) + 1 + (own if index else 0.0)
            total += cost(prior, frame(0.0, spread / step), height)
            if kind == TREND:
                total += cost(prior, frame(0.0, spread / rise_step), rise)
            for i in range(size):
                centre = height * step + rise * rise_step / span * (ts[i] - middle)
                total += cost(tails, frame(centre, scale), ys[i])
            if total < least:
                least = total
                indices[k, 0], indices[k, 1], indices[k, 2], indices[k, 3] = (
                    kind,
                    index,
                    height,
                    rise,
                )
                lines[k, 0], lines[k, 1], lines[k, 2] = line
            if not trends or score < 3 or size < 3:
                break
        bits[k] += least
    return bits, indices, lines
