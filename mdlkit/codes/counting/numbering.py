"""Numbering permutations, arrangements and digit strings in lexicographic order."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from math import prod
from typing import Any, TypeAlias

from gmpy2 import divexact, fac, mpz

from .fenwick import add_to, count_below, locate, tally

#: A part ``[start, start + width) / total`` of the unit interval.
Interval: TypeAlias = tuple[Any, Any, Any]

#: How many symbols are taken one at a time, between operations on the big integers.
_BATCH = 48
#: The bits beyond those that matter which a truncated number keeps.
_GUARD = 32
#: From this many items on, a permutation is numbered as an arrangement, which is not quadratic.
_LONG_PERMUTATION = 2**19


def rank_permutation(items: Sequence[int]) -> int:
    """Lehmer's digits: how many later items are smaller."""
    if len(items) > _LONG_PERMUTATION:
        return rank_arrangement([1] * len(items), items)
    seen, digits = array("i"), []
    for x in reversed(items):
        digits.append(place := bisect_left(seen, x))
        seen.insert(place, x)
    return from_digits(digits[::-1], range(len(items), 0, -1))


def unrank_permutation(n: int, rank: int) -> list[int]:
    """The inverse of `rank_permutation`."""
    if n > _LONG_PERMUTATION:
        return unrank_arrangement([1] * n, rank, fac(n))
    return list(map(array("i", range(n)).pop, to_digits(rank, range(n, 0, -1))))


def rank_arrangement(counts: Sequence[int], symbols: Sequence[int]) -> int:
    """Drawing the symbols from an urn narrows the unit interval to ``[rank, rank + 1) / total``."""
    urn = _Urn(counts)
    batches = []
    for first in range(0, len(symbols), _BATCH):
        start, width, total = 0, 1, 1
        for symbol in symbols[first : first + _BATCH]:
            start = start * urn.size + width * count_below(urn.tree, symbol)
            width, total = width * urn.counts[symbol], total * urn.size
            urn.draw(symbol)
        batches.append((mpz(start), mpz(width), mpz(total)))
    start, width, _ = nested(batches)
    return int(divexact(start, width))


def unrank_arrangement(counts: Sequence[int], rank: int, total: int) -> list[int]:
    """The inverse of `rank_arrangement`, in less than quadratic time."""
    urn, middle = _Urn(counts), (2 * mpz(rank) + 1) << _GUARD
    _follow(urn, middle, middle + 1, mpz(total) << _GUARD + 1)
    return urn.drawn


class _Urn:
    def __init__(self, counts: Sequence[int]) -> None:
        self.counts, self.size, self.tree = list(counts), sum(counts), tally(counts).tolist()
        self.drawn: list[int] = []

    def draw(self, symbol: int) -> None:
        self.counts[symbol] -= 1
        self.size -= 1
        add_to(self.tree, symbol, -1)
        self.drawn.append(symbol)


def _follow(urn: _Urn, low: Any, high: Any, scale: Any) -> list[Interval]:
    """Draw the symbols that all points of ``[low, high) / scale`` agree on.

    The first half of the digits decides the first half of the symbols, so that is a smaller
    problem of the same kind.
    """
    steps = []
    while urn.size:
        size, known = urn.size, scale.bit_length() - (high - low).bit_length()
        if known > 1024:
            step = nested(_follow(urn, *_truncated(low, high, scale, known // 2)))
        if urn.size == size:
            step = _draw_batch(urn, *_truncated(low, high, scale, max(known, 0) + _GUARD))
        if urn.size == size:
            break
        start, width, total = step
        steps.append(step)
        low, high, scale = low * total - start * scale, high * total - start * scale, scale * width
        known = scale.bit_length() - (high - low).bit_length()
        low, high, scale = _truncated(low, high, scale, max(known, 0) + _GUARD)
    return steps


def _draw_batch(urn: _Urn, low: Any, high: Any, scale: Any) -> Interval:
    start, width, total = 0, 1, 1
    for size in range(urn.size, max(urn.size - _BATCH, 0), -1):
        low *= size
        symbol, below = locate(urn.tree, int(low // scale))
        count, passed = urn.counts[symbol], below * scale
        low, high, scale = low - passed, high * size - passed, scale * count
        if high > scale:
            break
        start, width, total = start * size + width * below, width * count, total * size
        urn.draw(symbol)
    return mpz(start), mpz(width), mpz(total)


def _truncated(low: Any, high: Any, scale: Any, digits: int) -> tuple[Any, Any, Any]:
    """A slightly wider interval, in numbers of `digits` bits."""
    if (drop := scale.bit_length() - digits) <= 0:
        return low, high, scale
    return max((low >> drop) - 1, 0), min((high >> drop) + 1, scale >> drop), scale >> drop


def nested(intervals: Sequence[Interval]) -> Interval:
    """Each interval taken inside the one before, by halves so that products stay balanced."""
    if len(intervals) < 2:
        return intervals[0] if intervals else (mpz(0), mpz(1), mpz(1))
    half = len(intervals) // 2
    (a, b, c), (start, width, total) = nested(intervals[:half]), nested(intervals[half:])
    return a * total + b * start, b * width, c * total


def from_digits(digits: Sequence[int], radices: Sequence[int]) -> int:
    """A number from its digits in a mixed radix, the most significant first."""
    batches = []
    for first in range(0, len(digits), _BATCH):
        number, part = 0, slice(first, first + _BATCH)
        for digit, radix in zip(digits[part], radices[part], strict=True):
            number = number * radix + digit
        batches.append((mpz(number), 1, mpz(prod(radices[part]))))
    return int(nested(batches)[0])


def to_digits(number: Any, radices: Sequence[int]) -> list[int]:
    """The inverse of `from_digits`."""
    if len(radices) > 2 * _BATCH:
        half = len(radices) // 2
        high, low = divmod(mpz(number), product(radices[half:]))
        return to_digits(high, radices[:half]) + to_digits(low, radices[half:])
    digits, number = [], int(number)
    for radix in reversed(radices):
        number, digit = divmod(number, radix)
        digits.append(digit)
    return digits[::-1]


def product(factors: Sequence[int]) -> Any:
    """The product, by halves so that the operands stay balanced."""
    half = len(factors) // 2
    return product(factors[:half]) * product(factors[half:]) if half > 32 else mpz(prod(factors))
