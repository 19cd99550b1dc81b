"""Prefix codes for integers of any size."""

from dataclasses import dataclass
from typing import Any

from .._support.checks import show
from .choices import Bits, as_integer, flag
from .code import Code, Steps


def elias_omega() -> Code[int]:
    """Elias's omega code for the integers from 1."""
    return _Omega()


@dataclass(frozen=True, repr=False)
class _Omega(Code[int]):
    _has_cost = True

    def _member(self, x: Any) -> int:
        if (n := as_integer(x)) < 1:
            raise ValueError(f"{self} codes integers from 1, not {show(x)}")
        return n

    def _cost(self, x: int) -> float:
        return 1.0 + sum(group.bit_length() for group in _groups(x))

    def _steps(self) -> Steps[int]:
        n = 1
        while (yield flag(), lambda x: x != n):  # noqa: B023
            n = (yield Bits(n), lambda x: _next_group(x, n)) + (1 << n)  # noqa: B023
        return n

    def __repr__(self) -> str:
        return "elias_omega()"


def _groups(x: int) -> list[int]:
    return [] if x == 1 else [*_groups(x.bit_length() - 1), x]


def _next_group(x: int, n: int) -> int:
    return next(group for group in _groups(x) if group > n) - (1 << n)
