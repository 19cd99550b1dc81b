"""A code for sizes whose length can be looked up for a whole table of them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._support.checks import Array
from ...codes.core.choices import Bits, as_integer
from ...codes.core.code import Code, Steps
from ...codes.symbols.weights import Counts


@dataclass(frozen=True)
class Size(Code[int]):
    """An integer from 1: how many binary digits follow its first, by `weights`; then those."""

    weights: tuple[int, ...]

    def bits(self, sizes: Array) -> Array:
        """The codelength of each size."""
        return self.costs[np.frexp(sizes)[1]]

    @cached_property
    def _digits(self) -> Counts:
        return Counts(self.weights)

    @cached_property
    def costs(self) -> Array:
        """The codelength for each number of binary digits."""
        total = math.log2(sum(self.weights))
        return np.array([np.inf, *(d + total - math.log2(w) for d, w in enumerate(self.weights))])

    def _member(self, x: Any) -> int:
        return as_integer(x)

    def _steps(self) -> Steps[int]:
        digits: int = yield self._digits, lambda size: size.bit_length() - 1
        rest: int = yield Bits(digits), lambda size: size - (1 << digits)
        return (1 << digits) + rest
