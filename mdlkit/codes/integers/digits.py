"""The pieces that the codewords of integers are made of."""

from dataclasses import dataclass
from typing import Any

from ..._support.checks import show
from ..core.choices import flag
from ..core.code import Choice, Code, Steps

#: The longest run of equal bits that a codeword is written with.
MAX_RUN = 10**9


@dataclass(frozen=True)
class Digits(Code[list[bool]]):
    """Bits up to two ones in a row, without the second."""

    def _steps(self) -> Steps[list[bool]]:
        digits = [False]
        while True:
            digit = yield flag(), lambda x: len(digits) > len(x) or x[len(digits) - 1]
            if digit and digits[-1]:
                return digits[1:]
            digits.append(digit)


@dataclass(frozen=True)
class Run(Code[int]):
    """Some copies of `bit`, and then the other. Long runs take few steps."""

    bit: int

    def _member(self, x: Any) -> Any:
        if x > MAX_RUN:
            raise ValueError(
                f"the codeword would have a run of {show(x)} bits, and the limit is {MAX_RUN:,}; "
                "an Elias code suits large integers"
            )
        return x

    def _steps(self) -> Steps[int]:
        run: int = 0
        while True:
            most = min(run + 4, 4096)
            more: int = yield _Stretch(self.bit, most), lambda x: min(x - run, most)  # noqa: B023
            run += more
            if more < most:
                return run


@dataclass(frozen=True)
class _Stretch(Choice[int]):
    """Up to `most` copies of `bit`; and the other bit, if there are fewer."""

    bit: int
    most: int

    @property
    def total(self) -> int:
        return 1 << self.most

    @property
    def _size(self) -> int:
        return self.most

    def span(self, x: int) -> tuple[int, int]:
        start, stop = self.total >> x + 1, self.total >> x
        return (self.total - stop, self.total - start) if self.bit else (start, stop)

    def find(self, slot: int) -> tuple[int, int, int]:
        x = self.most - (self.total - 1 - slot if self.bit else slot).bit_length()
        return x, *self.span(x)

    def _member(self, x: Any) -> Any:
        return x


@dataclass(frozen=True)
class Remainder(Choice[int]):
    """Truncated binary for ``range(m)``: the first few values are a bit shorter."""

    m: int

    @property
    def total(self) -> int:
        return 1 << (self.m - 1).bit_length()

    def span(self, x: int) -> tuple[int, int]:
        short = self.total - self.m
        return (2 * x, 2 * x + 2) if x < short else (x + short, x + short + 1)

    def find(self, slot: int) -> tuple[int, int, int]:
        x = int(max(slot // 2, slot - (self.total - self.m)))
        return x, *self.span(x)

    def tiers(self) -> list[tuple[int, int, Any]]:
        short = self.total - self.m
        return [(2, short, range(short)), (1, self.m - short, range(short, self.m))]
