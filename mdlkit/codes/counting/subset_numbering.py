"""Numbering subsets in lexicographic order, in big integers.

Ranks count down from the last subset. Item x, with i items left, has the *top* ``c = n - 1 - x``,
and C(c, i) subsets come after it. Each such binomial follows from the one before by a small ratio.
While they are long, the ratios of a run of items are multiplied together first.
"""

from collections.abc import Sequence
from math import log2, sqrt
from typing import Any

from gmpy2 import comb, divexact, fac, iroot, mpz

from .numbering import nested

#: Below this many bits, Python's overhead outweighs the arithmetic.
_SHORT = 1024
#: From this many bits on, items go in runs.
_LONG = 2**14
#: More than the error that truncating adds up to in a run.
_SLACK = 2**64


def rank_subset(n: int, items: Sequence[int], total: int) -> int:
    """The number of some increasing items among the `total` subsets of their size."""
    tops, m = [n - 1 - x for x in items], len(items)
    if total.bit_length() < _SHORT:
        return int(total - 1 - sum(map(comb, tops, range(m, 0, -1))))
    rank, c, i, binomial = mpz(total) - 1, n, m, mpz(total) * (n - m) // (m + 1)
    while i and binomial:
        run = tops[m - i : m - i + _run_length(binomial, c, i)]
        passed, binomial = _passed(binomial, c, i, run)
        rank, c, i = rank - passed, run[-1], i - len(run)
    return int(rank)


def unrank_subset(n: int, m: int, rank: int, total: int) -> list[int]:
    """The inverse of `rank_subset`. The first digits of a long rank decide the next run."""
    after, c, i, binomial = total - 1 - rank, n, m, total * (n - m) // (m + 1)
    tops: list[int] = []
    while i and after:
        size, run = binomial.bit_length(), list[int]()
        if (length := _run_length(binomial, c, i)) > 1:
            drop = max(size - size * length // i - 4 * _SLACK.bit_length(), 0)
            run = _descend(binomial >> drop, c, i, (after >> drop) + _SLACK, length, exact=False)[0]
        if run:
            passed, binomial = _passed(binomial, c, i, run)
            after -= passed
        else:
            run, after, binomial = _descend(binomial, c, i, after, 1 if size > _LONG else i)
        tops += run
        c, i = run[-1], i - len(run)
    return [*(n - 1 - top for top in tops), *range(n - i, n)]


def _descend(
    binomial: Any, c: int, first: int, after: Any, count: int, exact: bool = True
) -> tuple[list[int], Any, Any]:
    """The next `count` tops, what is then left of `after`, and the last binomial.

    Each top is guessed from logarithms, and corrected. Among short numbers and close items, going
    through every index is quicker. Unless `exact`, the numbers are truncated and `after` errs
    upwards, so a top is right if it leaves more than the error; the run ends at one that does not.
    """
    if guessing := not exact or binomial.bit_length() >= _SHORT or c > 16 * first:
        after, binomial = mpz(after), mpz(binomial)
    tops, least = [], 0 if exact else 2 * _SLACK
    for i in range(first, first - count, -1):
        if after <= least:
            break
        if not guessing or (guess := _upper_guess(binomial, c, i, after)) >= c:
            c, binomial = c - 1, binomial * (i + 1) // c
        elif exact:
            c, binomial = guess, _lowered(binomial, c, guess, i)
        else:
            above, below = _ratio(c, guess, i)
            c, binomial = guess, binomial * above // below
        while binomial > after:
            c, binomial = c - 1, binomial * (c - i) // c
        after -= binomial
        if after >= least:
            tops.append(c)
    return tops, after, binomial


def _run_length(binomial: Any, c: int, i: int) -> int:
    """How many items have ratios that, together, are about twice as long as the binomial."""
    if (size := binomial.bit_length()) <= _LONG or c >> 40:
        return 1
    return min(max(int(2 * size * i // (c * c.bit_length())), 1), i)


def _passed(binomial: Any, c: int, first: int, tops: Sequence[int]) -> tuple[Any, Any]:
    """The sum of the binomials of a run of tops, and the last of them."""
    if len(tops) == 1:
        last = _lowered(binomial, c, tops[0], first)
        return last, last
    terms = []
    for i, top in zip(range(first, 0, -1), tops, strict=False):
        (above, below), c = _ratio(c, top, i), top
        terms.append((above, above, below))
        if not above:  # the items from here on are the last of range(n)
            break
    passed, last, below = nested(terms)
    return divexact(binomial * passed, below), divexact(binomial * last, below)


def _ratio(c: int, lower: int, i: int) -> tuple[Any, Any]:
    """``C(lower, i) / C(c, i + 1)``, in few digits."""
    if (gap := c - lower) > i:
        return comb(lower, i), comb(c, i + 1)
    return (i + 1) * comb(c - i - 1, gap - 1), gap * comb(c, gap)


def _lowered(binomial: Any, c: int, lower: int, i: int) -> Any:
    """C(lower, i), from C(c, i + 1)."""
    if (gap := c - lower) > i // 2:
        return comb(lower, i)
    return divexact(binomial * ((i + 1) * comb(c - i - 1, gap - 1)), gap * comb(c, gap))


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
