"""Estimates of the bits of real-valued segments, in constant time each, to propose cuts with."""

import math
from typing import Any

import numpy as np
from scipy.ndimage import median_filter

from ...._support.checks import Array
from ...._support.jit import inlined, kernel
from ....codes.bulk.kernels.floats import bits_of, log2

#: A normal density of this variance has no entropy.
_FLOOR = 1 / (2 * math.pi * math.e)


def without_spikes(values: Array) -> Array:
    """Hampel's filter: outliers are pulled in, and steps of three values or more stay sharp."""
    x = values.astype(float)
    middle = median_filter(x, 5, mode="mirror")
    leeway = 3 * median_filter(np.abs(np.diff(x, prepend=x[:1])), 31, mode="mirror")
    return x.clip(middle - leeway, middle + leeway)


@kernel
def normal_bits(y: Array, t: Array, edges: Array, span: int, model: Any) -> Array:
    """A `Price` like that of `fit_all`, but for normal noise and with no rounding.

    Sums are taken about each block's first value and then moved, which keeps them accurate
    however far apart the levels are.
    """
    _, spread, _, apart, _ = model
    blocks = np.zeros((edges.size - 1, 5))
    for b in range(edges.size - 1):
        for i in range(edges[b] + 1, edges[b + 1]):
            dy, dt = y[i] - y[edges[b]], t[i] - t[edges[b]]
            for j, term in enumerate((dy, dt, dy * dy, dt * dt, dy * dt)):
                blocks[b, j] += term

    table = np.zeros((edges.size - span, span))
    for row in range(table.shape[0]):
        stop = edges[span + row]
        n = sy = st = yy = tt = yt = dy = dt = bits = 0.0
        for back in range(span):
            b = span + row - 1 - back
            first, size = edges[b], edges[b + 1] - edges[b]
            if size:
                dy, dt = y[first] - y[stop - 1], t[first] - t[stop - 1]
                by, bt = blocks[b, 0] + size * dy, blocks[b, 1] + size * dt
                yy += blocks[b, 2] + dy * (blocks[b, 0] + by)
                tt += blocks[b, 3] + dt * (blocks[b, 1] + bt)
                yt += blocks[b, 4] + dy * bt + dt * blocks[b, 0]
                n, sy, st = n + size, sy + by, st + bt
                if apart:
                    sums = (n - 1, sy - dy, st - dt, yy - dy * dy, tt - dt * dt, yt - dy * dt)
                    bits = _roughly(_rarity(y[first], spread))
                else:
                    sums, bits = (n, sy, st, yy, tt, yt), 0.0
                bits += _segment(sums, y[stop - 1], -dt, model) if sums[0] else 0.0
            table[row, back] = bits
    return table


@inlined
def _roughly(x: float) -> float:
    """log2, within 0.05."""
    return bits_of(x) * 2.0**-52 - 1022.957  # type: ignore[no-any-return]


@inlined
def _rarity(value: float, spread: float) -> float:
    """One over Cauchy's density."""
    return math.pi * (spread + value * value * (1 / spread))


@inlined
def _segment(sums: Any, origin: float, duration: float, model: Any) -> Any:
    (n, sy, st, yy, tt, yt), (_, spread, noise, _, trends) = sums, model
    mean, root = sy / n, math.sqrt(n)
    yy, tt, yt = yy - sy * mean, tt - st * st / n, yt - st * mean
    level = _rarity(origin + mean, spread)
    if yy < 0.25 or n < 2:
        return 4 + _roughly(level)
    bits = _noise(yy, n - 1, root, noise)
    if trends and n > 2 and yt * yt * n > 3 * yy * tt:
        rise = _roughly(_rarity(yt / tt * duration, spread) * root) - 1.5
        bits = min(bits, _noise(max(yy - yt * yt / tt, 0.0), n - 2, root, noise) + rise)
    return bits + _roughly(level * root) + trends


@inlined
def _noise(squares: float, n: float, root: float, usual: float) -> float:
    """The bits of `n` residuals, with the usual scale or with one of their own."""
    variance = squares / n + _FLOOR
    ratio = variance * (1 / (usual * usual + _FLOOR))
    misfit = 0.36 * n * (ratio - 1) ** 2 / ratio
    return n / 2 * log2(variance * (1 / _FLOOR)) + min(misfit, _roughly(root) + 1)
