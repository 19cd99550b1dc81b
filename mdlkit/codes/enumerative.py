"""Enumerative codes."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import gmpy2

from .._support.checks import show, whole
from .choices import as_integer
from .code import Ranked


def subset(n: int, m: int) -> Ranked[tuple[int, ...]]:
    """One of the C(n, m) subsets of `m` indices from ``range(n)``, in increasing order."""
    if whole(m, "m") > whole(n, "n"):
        raise ValueError(f"m must be at most n, but m={show(m)} and n={show(n)}")
    return _Subset(int(n), int(m))


def log_binomial(n: int, m: int) -> float:
    """``log2 C(n, m)``."""
    return (math.lgamma(n + 1) - math.lgamma(m + 1) - math.lgamma(n - m + 1)) / math.log(2)


@dataclass(frozen=True)
class _Subset(Ranked[tuple[int, ...]]):
    n: int
    m: int

    @cached_property
    def total(self) -> int:
        return int(gmpy2.comb(self.n, self.m))

    @property
    def _size(self) -> int:
        return self.n

    def _member(self, x: Any) -> tuple[int, ...]:
        items = tuple(map(as_integer, x))
        if len(items) != self.m or any(a >= b for a, b in pairwise((-1, *items, self.n))):
            raise ValueError(f"{show(x)} is not {self.m} increasing indices below {self.n}")
        return items

    def _cost(self, x: tuple[int, ...]) -> float:
        return log_binomial(self.n, self.m)

    def rank(self, x: tuple[int, ...]) -> int:
        return int(sum(gmpy2.comb(c, i) for i, c in enumerate(self._member(x), 1)))

    def unrank(self, rank: int) -> tuple[int, ...]:
        items, c = [], self.n
        for i in range(self.m, 0, -1):
            c -= 1
            while (below := gmpy2.comb(c, i)) > rank:
                c -= 1
            rank -= below
            items.append(c)
        return tuple(reversed(items))
