"""Enumerative codes: number the possibilities in lexicographic order, and send the number."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import lt
from typing import Any

import gmpy2
import numpy as np

from ..._support.checks import show, whole
from ..bulk.blocks import as_integer_list, check_count
from ..core.code import Ranked
from ..core.errors import LimitError
from ..symbols.alphabet import Alphabet
from . import numbering
from .logarithms import log_binomial, log_rising
from .subset_numbering import rank_subset, unrank_subset

#: The most bits that a rank may have. A codelength has no limit.
MAX_RANK_BITS = 10**8


def subset(n: int, m: int) -> Ranked[tuple[int, ...]]:
    """`m` indices from ``range(n)``, as a set or in increasing order, in ``log2 C(n, m)`` bits.

    The ranks are the order of `itertools.combinations` (Cover, 1973).

    Examples
    --------
    >>> code = subset(5, 2)
    >>> code.total, code.rank([1, 3]), code.unrank(9)
    (10, 5, (3, 4))
    """
    if whole(m, "m") > whole(n, "n"):
        raise ValueError(f"m must be at most n, but m={show(m)} and n={show(n)}")
    return _Subset(int(n), int(m))


def permutation(n: int) -> Ranked[tuple[int, ...]]:
    """An order of ``range(n)``, in ``log2 n!`` bits.

    The ranks are the order of `itertools.permutations`.

    Examples
    --------
    >>> code = permutation(4)
    >>> code.total, code.rank([1, 0, 3, 2]), code.unrank(23)
    (24, 7, (3, 2, 1, 0))
    """
    return _Permutation(whole(n, "n"))


def arrangement(counts: Mapping[Any, int] | Iterable[int]) -> Ranked[tuple[Any, ...]]:
    """A sequence that has each symbol as often as `counts` says, in ``log2 n! / prod(c!)`` bits.

    The symbols are the keys of a mapping, in sorted order, or 0, 1, ...

    Examples
    --------
    >>> code = arrangement({"a": 3, "b": 1, "n": 2})
    >>> code.total, code.rank("banana"), "".join(code.unrank(0))
    (60, 34, 'aaabnn')
    """
    alphabet, given = Alphabet.of(counts, "counts")
    return _Arrangement(alphabet, tuple(whole(count, "each count") for count in given))


def check_rank(rank: Any, total: int) -> int:
    """`rank` as an int in ``range(total)``."""
    if (number := whole(rank, "rank")) >= total:
        raise ValueError(f"rank must be below {show(total)}, not {show(rank)}")
    return number


def check_countable(code: Any, bits: float) -> None:
    """Refuse to build ranks of that many bits. GMP ends the process when memory runs out."""
    if bits > MAX_RANK_BITS:
        raise LimitError(
            f"the ranks of {code} have {bits:.3g} bits, and the limit is {MAX_RANK_BITS:,}. "
            "Its codelength has no limit"
        )


class _Counted(Ranked[tuple[Any, ...]]):
    """Tuples of `_length` items that all cost `_bits`, which is known without `total`."""

    _length: int
    _bits: float

    def _count(self) -> Any:
        raise NotImplementedError

    @cached_property
    def total(self) -> int:
        check_countable(self, self._bits)
        return int(self._count())

    @property
    def least_bits(self) -> float:
        return self._bits * (1 - 1e-9)

    @property
    def _size(self) -> int:
        return self._length + math.ceil(self._bits)

    def _cost(self, x: tuple[Any, ...]) -> float:
        return self._bits


@dataclass(frozen=True, repr=False)
class _Subset(_Counted):
    n: int
    _length: int

    @property
    def _bits(self) -> float:  # type: ignore[override]
        return log_binomial(self.n, self._length)

    def _count(self) -> Any:
        return gmpy2.comb(self.n, min(self._length, self.n - self._length))

    def _member(self, x: Any) -> tuple[int, ...]:
        indices = as_integer_list(sorted(x) if isinstance(x, (set, frozenset)) else x, self._length)
        if not all(map(lt, (-1, *indices), (*indices, self.n))):
            raise ValueError(f"{show(x)} is not increasing indices from range({show(self.n)})")
        return tuple(indices)

    def rank(self, x: Any) -> int:
        return rank_subset(self.n, self._member(x), self.total)

    def unrank(self, rank: int) -> tuple[int, ...]:
        rank = check_rank(rank, self.total)
        return tuple(unrank_subset(self.n, self._length, rank, self.total))

    @property
    def _definition(self) -> Any:
        return "subset", self.n, self._length

    def __repr__(self) -> str:
        return f"subset({show(self.n)}, {show(self._length)})"


@dataclass(frozen=True, repr=False)
class _Permutation(_Counted):
    _length: int

    @property
    def _bits(self) -> float:  # type: ignore[override]
        n = self._length
        return math.log2(math.factorial(n)) if n < 32 else log_rising(1, n)

    def _count(self) -> Any:
        return gmpy2.fac(self._length)

    def _member(self, x: Any) -> tuple[int, ...]:
        items = as_integer_list(x, self._length)
        if sorted(items) != list(range(self._length)):
            raise ValueError(f"{show(x)} is not an order of range({self._length})")
        return tuple(items)

    def rank(self, x: Any) -> int:
        check_countable(self, self._bits)
        return numbering.rank_permutation(self._member(x))

    def unrank(self, rank: int) -> tuple[int, ...]:
        return tuple(numbering.unrank_permutation(self._length, check_rank(rank, self.total)))

    @property
    def _definition(self) -> Any:
        return "permutation", self._length

    def __repr__(self) -> str:
        return f"permutation({show(self._length)})"


@dataclass(frozen=True, repr=False)
class _Arrangement(_Counted):
    alphabet: Alphabet
    counts: tuple[int, ...]

    @cached_property
    def _length(self) -> int:  # type: ignore[override]
        return sum(self.counts)

    @cached_property
    def _bits(self) -> float:  # type: ignore[override]
        return math.fsum(map(log_binomial, accumulate(self.counts), self.counts))

    def _count(self) -> Any:
        return numbering.product(list(map(gmpy2.comb, accumulate(self.counts), self.counts)))

    def _indices(self, x: Any) -> list[int]:
        check_count(x, self._length)
        indices = list(map(self.alphabet.index, x.tolist() if isinstance(x, np.ndarray) else x))
        found = Counter(indices)
        for i, count in enumerate(self.counts):
            if found[i] != count:
                symbol = show(self.alphabet.symbols[i])
                raise ValueError(f"{show(x)} has {found[i]:,} of {symbol}, not {count:,}")
        return indices

    def _symbols(self, indices: list[int]) -> tuple[Any, ...]:
        return tuple(map(self.alphabet.symbols.__getitem__, indices))

    def _member(self, x: Any) -> tuple[Any, ...]:
        return self._symbols(self._indices(x))

    def rank(self, x: Any) -> int:
        check_countable(self, self._bits)
        return numbering.rank_arrangement(self.counts, self._indices(x))

    def unrank(self, rank: int) -> tuple[Any, ...]:
        rank = check_rank(rank, self.total)
        return self._symbols(numbering.unrank_arrangement(self.counts, rank, self.total))

    @property
    def _definition(self) -> Any:
        return "arrangement", self.alphabet.symbols, self.counts

    def __repr__(self) -> str:
        return f"arrangement({self.alphabet.shown(self.counts)})"
