"""The shapes of densities, as the tables that the kernels read."""

import math
from functools import lru_cache

import numpy as np

from ..._support.checks import Array
from ..bulk.blocks import kernels

#: A shape is the degrees of freedom of Student's density, or one of these.
NORMAL, LAPLACE = math.inf, 0.0


@lru_cache(maxsize=64)
def tails(shape: float) -> Array:
    """The slots beyond each point, as a cubic on each piece. They are part of the format."""
    table = np.empty((kernels("densities").PIECES, 4))
    kernels("densities").fill_tails(float(shape), table)
    return table


@lru_cache(maxsize=64)
def quantiles(shape: float) -> Array:
    """The points that have ``1 / u`` of a side beyond them, for the `u` that bound the pieces.

    They only tell a reader where to look first.
    """
    beyond = tails(shape)[:, 0]
    piece = np.arange(len(beyond) + 1)
    bounds = np.ldexp(1 + piece % 128 / 128, piece // 128)
    rarity = np.log(beyond[0] / np.maximum(beyond, 2.0**-100))
    return np.interp(np.log(bounds), rarity, bounds[:-1] - 1)  # type: ignore[no-any-return]
