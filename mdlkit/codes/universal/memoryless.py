"""Universal codes for independent symbols whose distribution is unknown."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import mul
from typing import Any

import gmpy2
import numpy as np

from ..._support.checks import Array, show, whole
from ..bulk.blocks import as_symbols
from ..core.code import Code, Steps
from ..core.errors import LimitError
from ..core.language import itself, named
from ..counting.enumerative import arrangement
from ..counting.fenwick import tally
from ..counting.logarithms import log_rising
from ..symbols.weights import Counts
from .sequential import Sequential

#: The largest alphabet that `kt` writes and reads. Its codelength has no limit.
MAX_KT_SYMBOLS = 10**7
#: The most symbols that `nml` writes and reads, and the most of ``n * regret``.
MAX_NML_LENGTH, MAX_NML_WORK = 10**6, 5 * 10**8
#: From this ``n * k`` on, `kt` is a block however short. It is part of the format.
_KT_WORK = 2**20
#: The binary places of the weights with which `nml` sends counts. They are part of the format.
_PLACES = 96
#: Past this many terms of its series, the normaliser of `nml` is quicker as an integral.
_MOST_TERMS = 2**17


def kt(n: int, k: int = 2) -> Code[tuple[int, ...]]:
    """`n` symbols from ``range(k)``, by the add-half rule of Krichevsky and Trofimov (1981).

    A symbol seen c times among the first t has probability ``(c + 1/2) / (t + k/2)``.

    Examples
    --------
    >>> round(2 ** -kt(3, 2).codelength([1, 1, 0]), 6)
    0.0625
    """
    return _KT(whole(n, "n"), whole(k, "k", 1))


def nml(n: int, k: int = 2) -> "NML":
    """`n` symbols from ``range(k)``, by normalised maximum likelihood (Shtarkov, 1987).

    The codelength is ``sum(c * log2(n / c))`` over the counts c, plus the code's `regret`. No
    code has a smaller worst case over the best distribution in hindsight.

    Examples
    --------
    >>> round(2 ** nml(2, 2).regret, 6), round(2 ** -nml(2, 2).codelength([0, 1]), 6)
    (2.5, 0.1)
    """
    return NML(whole(n, "n"), whole(k, "k", 1))


def kt_bits(counts: Iterable[int], k: int) -> float:
    """The codelength under `kt` of any symbols with these counts. Zeros may be left out."""
    *others, most = sorted(map(int, counts)) or [0]
    # The log-gamma of the total is set against the larger of two that nearly cancel it.
    if k > most:
        total = log_rising(k / 2, most + sum(others)) - log_rising(0.5, most)
    else:
        total = log_rising(most + 0.5, sum(others) + (k - 1) / 2) - log_rising(0.5, (k - 1) / 2)
    return total - sum([log_rising(0.5, count) for count in others if count])


def _counts(symbols: Array, k: int) -> Array:
    """How often each symbol that occurs does."""
    if k > symbols.size + 256:
        return np.unique_counts(symbols).counts
    counts = np.bincount(symbols)
    return counts[counts > 0]


@dataclass(frozen=True, repr=False)
class _KT(Sequential):
    n: int
    k: int
    _model = "kt"

    @property
    def _size(self) -> int:
        return self.n + self.k

    @property
    def _is_block(self) -> bool:
        """A step outside a block takes time in proportion to k."""
        return self.k > 1 and (super()._is_block or self.n * self.k >= _KT_WORK)

    def _cost(self, x: Any) -> float:
        return kt_bits(_counts(np.asarray(x), self.k).tolist(), self.k)

    def _ones(self) -> Array:
        if self.k > MAX_KT_SYMBOLS:
            raise LimitError(f"{self} is past the limit of {MAX_KT_SYMBOLS:,} on k for coding")
        return np.ones(self.k, np.int64)

    def _steps(self) -> Steps[tuple[int, ...]]:
        weights, symbols = self._ones().tolist(), []
        for i in range(self.n):
            symbols.append((yield Counts(weights), i))
            weights[symbols[-1]] += 2
        return tuple(symbols)

    def _new_state(self) -> tuple[Array, ...]:
        return (weights := self._ones()), tally(weights)

    @property
    def _definition(self) -> Any:
        return "kt", self.n, self.k

    def __repr__(self) -> str:
        return f"kt({show(self.n)}, {show(self.k)})"


@dataclass(frozen=True, repr=False)
class NML(Code[tuple[int, ...]]):
    """The code that `nml` gives: first the counts, and then which arrangement has them."""

    n: int
    k: int
    _has_cost = True

    @cached_property
    def regret(self) -> float:
        """The parametric complexity: log2 of the sum of all sequences' maximum likelihoods.

        It takes ``O(sqrt(n k))`` terms of the series of Mononen and Myllymäki (2008), or an
        integral where those are too many.
        """
        n, k = self.n, self.k
        if not n or k == 1:
            return 0.0
        terms = min(n, math.isqrt(2 * n * k) + 14 * math.isqrt(n) + 14)
        if terms > _MOST_TERMS or k >> 1000:
            return _regret_by_integral(n, k)
        t = np.arange(terms, dtype=float)
        logs = np.cumsum(np.log1p(-t / float(n)) + np.log1p(float(k - 2) / (t + 1)))
        most = logs.max()
        return float(most + math.log(np.exp(logs - most).sum() + math.exp(-most))) / math.log(2)

    @property
    def _size(self) -> int:
        return self.n * self.k.bit_length()

    def _member(self, x: Any) -> Any:
        return as_symbols(x, self.n, self.k)

    def _cost(self, x: Any) -> float:
        counts = _counts(np.asarray(x), self.k)
        return (
            float(np.sum(counts * np.log1p((self.n - counts) / counts))) / math.log(2) + self.regret
        )

    def _steps(self) -> Steps[tuple[int, ...]]:
        if self.n > MAX_NML_LENGTH or self.n * self.regret > MAX_NML_WORK:
            raise LimitError(
                f"{self} is past the limits for coding, n <= {MAX_NML_LENGTH:,} and n * regret <= "
                f"{MAX_NML_WORK:,}. Its codelength has no limit, and kt codes any length"
            )
        counts = yield _Composition(self), named("counts", lambda x: Counter(x.tolist()))
        return (yield arrangement(counts), named("order", itself))  # type: ignore[no-any-return]

    @cached_property
    def _masses(self) -> dict[int, list[Any]]:
        """For some sizes j of alphabet and each m <= n, the normaliser times ``m**m / (m! e**m)``.

        That factor makes the list for a union of alphabets the convolution of their lists.
        """
        masses = {1: [gmpy2.mpz(1) << _PLACES]}
        with gmpy2.context(precision=_PLACES + 128):
            log_factorial = gmpy2.mpfr(0)
            for m in range(1, self.n + 1):
                log_factorial += (log := gmpy2.log(m))
                mass = gmpy2.exp(m * log - m - log_factorial)
                masses[1].append(gmpy2.mpz(gmpy2.floor(gmpy2.mul_2exp(mass, _PLACES))))
        for halvings in range(self.k.bit_length(), 0, -1):
            for j in sorted({self.k >> halvings, -(-self.k >> halvings)} - {0, *masses}):
                masses[j] = _convolved(masses[j // 2], masses[j - j // 2])
        return masses

    @property
    def _definition(self) -> Any:
        return "nml", self.n, self.k

    def __repr__(self) -> str:
        return f"nml({show(self.n)}, {show(self.k)})"


def _regret_by_integral(n: int, k: int) -> float:
    """The series is the mean of ``(1 + u/n)**n`` where u has the distribution Gamma(k - 1).

    Over ``log u`` the integrand is one smooth bell, about ``1 / sqrt(k)`` wide, on which the
    trapezoid rule is exact to the last digit of a float.
    """
    with gmpy2.context(precision=96 + (n + k).bit_length()):
        a = gmpy2.mpfr(k - 1)
        peak, step = (a + gmpy2.sqrt(a * (a + 4 * n))) / 2, gmpy2.rec_sqrt(a) / 8
        points = (peak * gmpy2.exp(step * j) for j in range(-320, 80))
        logs = [a * gmpy2.log(u) - u + n * gmpy2.log1p(u / n) for u in points]
        most = max(logs)
        area = step * sum(gmpy2.exp(log - most) for log in logs)
        return float(most + gmpy2.log(area) - gmpy2.lngamma(a)) / math.log(2)


def _convolved(a: list[Any], b: list[Any]) -> list[Any]:
    """The first terms of a convolution in fixed point, by one multiplication of big integers."""
    width = max(a).bit_length() + max(b).bit_length() + len(a).bit_length()
    product = gmpy2.f_mod_2exp(gmpy2.pack(a, width) * gmpy2.pack(b, width), width * len(a))
    return [term >> _PLACES for term in gmpy2.unpack(product, width)]


@dataclass(frozen=True)
class _Composition(Code[dict[int, int]]):
    """The counts that are not 0: halve the alphabet, and say how many fall in the lower half."""

    code: NML

    def _steps(self) -> Steps[dict[int, int]]:
        masses, counts = self.code._masses, {}
        pending, occurring = [(0, self.code.k, self.code.n)], list[int]()

        def lower(x: dict[int, int]) -> int:
            occurring[:] = occurring or sorted(x)
            ends = (bisect_left(occurring, end) for end in (first, first + half))
            return sum(x[symbol] for symbol in occurring[slice(*ends)])

        while pending:
            first, size, m = pending.pop()
            if m and size == 1:
                counts[first] = m
            elif m:
                half = size // 2
                weights = map(mul, masses[half][: m + 1], masses[size - half][m::-1])
                below = yield Counts(map(int, weights)), lower
                pending += [(first + half, size - half, m - below), (first, half, below)]
        return counts
