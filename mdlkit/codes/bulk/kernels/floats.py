"""Logarithms and powers that every machine rounds alike, since they use only +, -, * and /.

The system's own differ in the last digit from one library to the next, so no format may use them.
numba's cache does not see edits to this file from its callers: clear the cache after one.
"""

import math
from typing import Any

import numpy as np

from .machine import inlined

_LN2 = 0.6931471805599453
_ONE, _ROOT_HALF = 0x3FF0000000000000, 0x3FE6A09E667F3BCD


@inlined
def bits_of(x: float) -> Any:
    """The 64 bits of a float, which grow with a positive `x` nearly as its logarithm does."""
    return np.float64(x).view(np.int64)


@inlined
def log2_ratio(s: float) -> float:
    """``log2((1 + s) / (1 - s))`` for ``|s| <= 0.18``, by the series of atanh."""
    a = s * s
    b = a * a
    even = 1 + b * (1 / 5 + b * (1 / 9 + b * (1 / 13 + b * (1 / 17))))
    odd = 1 / 3 + b * (1 / 7 + b * (1 / 11 + b * (1 / 15 + b * (1 / 19))))
    return 2 / _LN2 * s * (even + a * odd)


@inlined
def log2(x: float) -> float:
    """The logarithm of a positive float that is not subnormal."""
    exponent = bits_of(x) - _ROOT_HALF >> 52
    near_one = np.int64(bits_of(x) - (exponent << 52)).view(np.float64)
    return exponent + log2_ratio((near_one - 1) / (near_one + 1))  # type: ignore[no-any-return]


@inlined
def exp2(x: float) -> float:
    """``2**x`` for ``x <= 1023``, or 0 where that is under ``2**-1000``."""
    if not x > -1000:
        return 0.0
    whole = math.floor(x + 0.5)
    rest, power = (x - whole) * _LN2, 1.0
    for term in range(13, 0, -1):
        power = 1 + power * rest * (1 / term)
    return power * np.int64(_ONE + (whole << 52)).view(np.float64)
