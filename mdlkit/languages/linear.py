"""Linear threshold units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._support.checks import Array
from ..codes.core.code import Code
from ..codes.core.combinators import record, repeat
from ..codes.integers.classic import elias_omega
from ..codes.integers.numbers import signed


@dataclass(frozen=True)
class LinearUnit:
    """True where ``weights . row + bias > 0``."""

    weights: tuple[float, ...]
    bias: float

    def __call__(self, X: Any) -> Array:
        """The unit's answer for one row, or for each row of a matrix."""
        answers: Array = np.dot(X, np.array(self.weights, float)) + self.bias > 0
        return answers


def linear_unit(n: int, weight: Code[Any] | None = None) -> Code[LinearUnit]:
    """A `LinearUnit` over `n` inputs: each weight, and then the bias, in the code `weight`.

    By default they are integers of any size, in ``signed(elias_omega())``.

    Examples
    --------
    >>> both = LinearUnit((1, 1), -1)
    >>> linear_unit(2).codelength(both), both([[0, 1], [1, 1]]).tolist()
    (9.0, [False, True])
    """
    weight = signed(elias_omega()) if weight is None else weight
    return record(LinearUnit, weights=repeat(weight, n), bias=weight)
