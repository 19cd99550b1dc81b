"""Choosing how finely to round a model's real numbers."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

import numpy as np

from ...._support.checks import Array
from ....codes.universal.labels import error_list_bits
from ....data.targets import Labels, Target
from .receiver import INTEGER

T = TypeVar("T")

#: The largest weight is tried as each of these integers: 1, 2, 3, 4, 6, 8, 11, 16, ...
LEVELS = sorted({round(2 ** (i / 2)) for i in range(81)})

_integer_bits = lru_cache(maxsize=4096)(INTEGER.codelength)


def integer_bits(integers: Array) -> float:
    """The bits for each of some integers in turn."""
    return math.fsum(map(_integer_bits, integers.ravel().tolist()))


def scaled(weights: Array, level: int) -> Array:
    """Integers in nearly the proportions of `weights`, the largest being `level`."""
    integers: Array = np.rint(weights * (level / (np.abs(weights).max() or 1))).astype(np.int64)
    return integers


def shortest(
    roundings: Iterable[tuple[T, float, Array]], exact: Array, target: Target
) -> tuple[T, float, Array]:
    """The ``(hypothesis, bits, predictions)`` that is shortest together with its errors.

    The roundings grow finer. The search ends when one predicts as the `exact` model does, or
    costs more by itself than the best so far with its errors.
    """
    least = math.inf
    for rounding in roundings:
        _, bits, predictions = rounding
        if bits >= least:
            break
        if (total := bits + _error_bits(predictions, target)) < least:
            least, best = total, rounding
        if np.array_equal(predictions, exact):
            break
    return best


def _error_bits(predictions: Array, target: Target) -> float:
    if isinstance(target, Labels):
        errors = int(np.count_nonzero(predictions != target.codes))
        return error_list_bits(len(target), errors, target.n_classes)
    # The entropy of geometric residuals. It guides the choice, and is never charged.
    mean = 2 * float(np.abs(predictions - target.codes).mean())
    return len(target) * (math.log2(1 + mean) + mean * math.log2(1 + 1 / mean)) if mean else 0.0
