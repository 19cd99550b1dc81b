"""Numbering subsets, arrangements and digit strings in lexicographic order, in big integers."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from math import log2, perm, prod, sqrt
from typing import Any, TypeAlias

from gmpy2 import comb, divexact, fac, iroot, mpz

from .tally import add_to, count_below, locate, tally

#: A part ``[start, start + width) / total`` of the unit interval.
Interval: TypeAlias = tuple[Any, Any, Any]

#: How many symbols are taken one at a time, between operations on the big integers.
_BATCH = 48
#: The bits beyond those that matter which a truncated number keeps.
_GUARD = 32
#: Below this many bits, Python's overhead outweighs the arithmetic.
_SHORT = 1024
#: Drawing a symbol from an urn takes as long as passing over this many bits. Subsets and
#: permutations are numbered as arrangements once their own, quadratic, methods take longer.
_URN_STEP = 2**16


def rank_subset(n: int, items: Sequence[int], total: int) -> int:
    """Count down from the last subset: item x, with i items left, has C(n - 1 - x, i) after it."""
    m = len(items)
    if total.bit_length() < _SHORT:
        return int(total - 1 - sum(map(comb, [n - 1 - x for x in items], range(m, 0, -1))))
    if m * total.bit_length() > _URN_STEP * n:
        chosen = set(items)
        return rank_arrangement((m, n - m), [int(x not in chosen) for x in range(n)])
    rank, c, binomial = mpz(total) - 1, n, mpz(total) * (n - m) // (m + 1)
    for i, x in zip(range(m, 0, -1), items, strict=True):
        if n - 1 - x < i:
            break
        c, binomial = n - 1 - x, _lowered(binomial, c, n - 1 - x, i)
        rank -= binomial
    return int(rank)


def unrank_subset(n: int, m: int, rank: int, total: int) -> list[int]:
    """The inverse of `rank_subset`: guess each item from logarithms, and correct the guess.

    Among short numbers and close items, going through every index is quicker than guessing.
    """
    if m * total.bit_length() > _URN_STEP * n:
        return [x for x, out in enumerate(unrank_arrangement((m, n - m), rank, total)) if not out]
    guessing = total.bit_length() >= _SHORT or n > 16 * m
    after, items = total - 1 - rank, list[int]()
    c, binomial = n, total * (n - m) // (m + 1)
    if guessing:
        after, binomial = mpz(after), mpz(binomial)
    for i in range(m, 0, -1):
        if not after:
            return [*items, *range(n - i, n)]
        if guessing and (guess := _upper_guess(binomial, c, i, after)) < c:
            c, binomial = guess, _lowered(binomial, c, guess, i)
        else:
            c, binomial = c - 1, binomial * (i + 1) // c
        while binomial > after:
            c, binomial = c - 1, binomial * (c - i) // c
        after -= binomial
        items.append(n - 1 - c)
    return items


def _lowered(binomial: Any, c: int, lower: int, i: int) -> Any:
    """C(lower, i), from C(c, i + 1)."""
    if (gap := c - lower) > i // 2:
        return comb(lower, i)
    return divexact(binomial * ((i + 1) * perm(c - i - 1, gap - 1)), perm(c, gap))


def _upper_guess(binomial: Any, c: int, i: int, target: Any) -> int:
    """At least the largest x with C(x, i) <= target, and seldom more. `binomial` is C(c, i + 1)."""
    if c >> 40:  # beyond the precision of floats
        root = int(iroot(target * fac(i), i)[0])
        return root + (i // 2 + 2 if root > i * i else i)
    # C(x, i) / C(c, i) is a product of i ratios, and at least what its two end ratios suggest.
    drop, more = binomial.bit_length() - 60, target.bit_length() - 60
    if drop < 0 or more < 0:
        drop, more = max(drop, 0), max(more, 0)
    ratio = float(target >> more) / float(binomial >> drop) * (c - i) / (i + 1)
    shrink, half = 4.0 ** ((log2(ratio) + (more - drop)) / i), (i - 1) / 2
    guess = int((half + sqrt(half * half + shrink * c * (c - i + 1))) * (1 + 1e-13))
    return guess if guess > i else i


def rank_permutation(items: Sequence[int]) -> int:
    """Lehmer's digits: how many later items are smaller."""
    if len(items) > 8 * _URN_STEP:
        return rank_arrangement([1] * len(items), items)
    seen, digits = array("i"), []
    for x in reversed(items):
        digits.append(place := bisect_left(seen, x))
        seen.insert(place, x)
    return from_digits(digits[::-1], range(len(items), 0, -1))


def unrank_permutation(n: int, rank: int) -> list[int]:
    """The inverse of `rank_permutation`."""
    if n > 8 * _URN_STEP:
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
    start, width, _ = _nested(batches)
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
            step = _nested(_follow(urn, *_truncated(low, high, scale, known // 2)))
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


def _nested(intervals: Sequence[Interval]) -> Interval:
    """Each interval taken inside the one before, by halves so that products stay balanced."""
    if len(intervals) < 2:
        return intervals[0] if intervals else (mpz(0), mpz(1), mpz(1))
    half = len(intervals) // 2
    (a, b, c), (start, width, total) = _nested(intervals[:half]), _nested(intervals[half:])
    return a * total + b * start, b * width, c * total


def from_digits(digits: Sequence[int], radices: Sequence[int]) -> int:
    """A number from its digits in a mixed radix, the most significant first."""
    batches = []
    for first in range(0, len(digits), _BATCH):
        number, part = 0, slice(first, first + _BATCH)
        for digit, radix in zip(digits[part], radices[part], strict=True):
            number = number * radix + digit
        batches.append((mpz(number), 1, mpz(prod(radices[part]))))
    return int(_nested(batches)[0])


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
