"""A code for the scale of some noise, as finely as the values can tell it."""

import math
from dataclasses import dataclass

from ..._support.checks import show
from ..core.code import Ranked

#: The scales run from 2**-4 through this many doublings.
_LEAST, _DOUBLINGS = -4, 64


@dataclass(frozen=True)
class Scales(Ranked[float]):
    """Floats with about ``log2(n) / 2`` binary places: `n` values fix a scale no better."""

    n: int

    @property
    def places(self) -> int:
        """The binary places after the first digit."""
        return self.n.bit_length() // 2

    @property
    def total(self) -> int:
        return _DOUBLINGS << self.places

    def rank(self, x: float) -> int:
        if self.unrank(rank := self.nearest_rank(x)) != x:
            raise ValueError(f"{show(x)} is not one of the scales")
        return rank

    def unrank(self, rank: int) -> float:
        doublings, fraction = divmod(rank, 1 << self.places)
        return math.ldexp(1 + fraction / (1 << self.places), doublings + _LEAST)

    def nearest_rank(self, x: float) -> int:
        """The rank of the scale that is nearest to any `x`."""
        fraction, exponent = math.frexp(max(x, 2.0**_LEAST))
        rank = (exponent - 2 - _LEAST << self.places) + round(math.ldexp(fraction, self.places + 1))
        return min(rank, self.total - 1)

    def nearest(self, x: float) -> float:
        """That scale."""
        return self.unrank(self.nearest_rank(x))
