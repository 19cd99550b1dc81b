"""Prefix codes for integers of any size."""

import math
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, ClassVar

import gmpy2
import numpy as np

from ..._support.checks import Array, show, whole
from ..bulk.codewords import Tables, Words
from ..bulk.kernels.constants import Kind
from ..core.choices import Bits, as_integer, flag
from ..core.code import Code, Steps
from ..core.language import named
from .digits import Digits, Remainder, Run

#: The sum of ``2**-(log n + log log n + ...)``, as Rissanen prints it. It is really 2.865108.
RISSANEN = 2.865064


def unary() -> Code[int]:
    """The integers from 1: ``n - 1`` ones and a zero.

    Examples
    --------
    >>> unary().encode(4)
    frozenbitarray('1110')
    """
    return _Unary()


def elias_gamma() -> Code[int]:
    """The integers from 1: a zero for each binary digit after the first, and then the digits.

    The length is ``2 floor(log n) + 1`` (Elias, 1975).

    Examples
    --------
    >>> elias_gamma().encode(12)
    frozenbitarray('0001100')
    """
    return _Gamma()


def elias_delta() -> Code[int]:
    """The integers from 1: the number of digits in gamma, and the digits after the first.

    The length is about ``log n + 2 log log n`` (Elias, 1975).

    Examples
    --------
    >>> elias_delta().encode(12)
    frozenbitarray('00100100')
    """
    return _Delta()


def elias_omega() -> Code[int]:
    """The integers from 1: groups of digits that each give the size of the next, and a zero.

    The length is about ``log n + log log n + ...`` (Elias, 1975).

    Examples
    --------
    >>> elias_omega().encode(12), elias_omega().codelength(10**100)
    (frozenbitarray('1111000'), 349.0)
    """
    return _Omega()


def fibonacci() -> Code[int]:
    """The integers from 1: which of 1, 2, 3, 5, 8, ... the greedy sum takes, and a one.

    The length is about ``1.44 log n`` (Apostolico and Fraenkel, 1987).

    Examples
    --------
    >>> fibonacci().encode(12)
    frozenbitarray('101011')
    """
    return _Fibonacci()


def golomb(m: int) -> Code[int]:
    """The integers from 0: ``n // m`` ones, a zero, and ``n % m`` in truncated binary.

    It suits a geometric distribution with median near `m` (Golomb, 1966). Where `m` is a power
    of two it is the Rice code.

    Examples
    --------
    >>> golomb(10).encode(42)
    frozenbitarray('11110010')
    """
    return _Golomb(whole(m, "m", 1))


def log_star(n: float) -> float:
    """Rissanen's universal length, ``log 2.865064 + log n + log log n + ...`` (1983).

    The sum takes the positive terms. It is a length only, with no codewords. The constant is
    the published one, which makes each length 0.00002 bits too short for Kraft's inequality.

    Examples
    --------
    >>> round(log_star(1), 6), round(log_star(16), 6)
    (1.518567, 8.518567)
    """
    if not isinstance(n, Real):
        raise TypeError(f"n must be a number, not {show(n)}")
    if not 1 <= n < math.inf:
        raise ValueError(f"n must be finite and at least 1, not {show(n)}")
    bits = math.log2(RISSANEN)
    while (n := math.log2(n)) > 0:
        bits += n
    return bits


@dataclass(frozen=True, repr=False)
class _Integer(Code[int]):
    """A code with a codeword for each integer from `_first`, whose lengths never fall."""

    _has_cost = _is_number = True
    _shortest = 1
    _first: ClassVar[int] = 1
    _kind: ClassVar[Kind]
    _name: ClassVar[str]

    def _length(self, x: int) -> int:
        raise NotImplementedError

    def _lengths(self, values: Array) -> Array:
        """`_length` of each of some int64. Here it depends on the number of digits alone."""
        # Without its second digit, no number rounds up to a power of two as a float.
        digits = np.frexp(values & ~(values >> 1))[1]
        return np.array([0, *(self._length(1 << i) for i in range(63))], np.uint8)[digits]

    def _member(self, x: Any) -> int:
        if (n := as_integer(x)) < self._first:
            raise ValueError(f"{self} codes integers from {self._first}, not {show(x)}")
        return n

    def _cost(self, x: int) -> float:
        try:
            return float(self._length(x))
        except OverflowError:
            raise ValueError(f"the length of {show(x)} in {self} is too large a float") from None

    def _repeated(self, n: int) -> Code[Any] | None:
        return Words(self, n)

    @cached_property
    def _tables(self) -> Tables:
        return _tables(self._kind, 1)

    def _first_outsider(self, values: Array) -> int | None:
        return int(np.argmax(values < self._first)) if values.min() < self._first else None

    def _total_length(self, values: Array) -> float:
        if values.size < 32 or (most := int(values.max())) >> 62:
            return math.fsum(map(self._cost, values.tolist()))
        if most < values.size // 4:
            counts = np.bincount(values.astype(np.intp, copy=False))
            return float(counts @ self._lengths(np.arange(most + 1)).astype(np.int64))
        pieces = (values[i : i + 2**15] for i in range(0, values.size, 2**15))  # in the cache
        return math.fsum(self._lengths(x.astype(np.int64)).sum(dtype=float) for x in pieces)

    def __reduce__(self) -> tuple[Any, ...]:  # without the tables
        return type(self), astuple(self)

    @property
    def _definition(self) -> Any:
        return self._name, *astuple(self)

    def __repr__(self) -> str:
        return f"{self._name}()"


_tables = lru_cache(maxsize=32)(Tables)


class _Unary(_Integer):
    _kind, _name = Kind.UNARY, "unary"

    def _length(self, x: int) -> int:
        return x

    def _lengths(self, values: Array) -> Array:
        return values

    def _steps(self) -> Steps[int]:
        return int((yield Run(1), named("ones", lambda x: x - 1))) + 1


class _Gamma(_Integer):
    _kind, _name = Kind.GAMMA, "elias_gamma"

    def _length(self, x: int) -> int:
        return 2 * x.bit_length() - 1

    def _steps(self) -> Steps[int]:
        width = yield Run(0), lambda x: x.bit_length() - 1
        return int((yield Bits(width), lambda x: x - (1 << width)) + (1 << width))


class _Delta(_Integer):
    _kind, _name = Kind.DELTA, "elias_delta"

    def _length(self, x: int) -> int:
        return x.bit_length() + 2 * x.bit_length().bit_length() - 2

    def _steps(self) -> Steps[int]:
        width = (yield _Gamma(), int.bit_length) - 1
        return int((yield Bits(width), lambda x: x - (1 << width)) + (1 << width))


class _Omega(_Integer):
    _kind, _name = Kind.OMEGA, "elias_omega"

    def _length(self, x: int) -> int:
        length = 1
        while x > 1:
            length, x = length + x.bit_length(), x.bit_length() - 1
        return length

    def _steps(self) -> Steps[int]:
        n = 1

        def next_group(x: int) -> int:
            while x.bit_length() - 1 > n:
                x = x.bit_length() - 1
            return x - (1 << n)

        while (yield flag(), lambda x: x != n):  # noqa: B023
            n = (yield Bits(n), next_group) + (1 << n)
        return n


class _Fibonacci(_Integer):
    _kind, _name = Kind.FIBONACCI, "fibonacci"

    def _length(self, x: int) -> int:
        # The codeword has i bits where F(i) <= x < F(i + 1).
        i = int((x.bit_length() - 1) / math.log2((1 + math.sqrt(5)) / 2)) + 1
        while gmpy2.fib(i + 1) <= x:
            i += 1
        return i

    def _lengths(self, values: Array) -> Array:
        return np.searchsorted([int(gmpy2.fib(i)) for i in range(1, 93)], values, "right")

    def _steps(self) -> Steps[int]:
        x = shifted = gmpy2.mpz(0)
        for digit in reversed((yield Digits(), self._digits)):
            x, shifted = x + shifted + digit, x + digit
        return int(x)

    def _digits(self, x: int) -> list[bool]:
        digits, count = [], self._length(x) - 1
        term, below = gmpy2.fib2(count + 1)
        for _ in range(count):
            digits.append(term <= x)
            x, term, below = x - term if term <= x else x, below, term - below
        return digits[::-1]


@dataclass(frozen=True, repr=False)
class _Golomb(_Integer):
    m: int
    _first, _kind, _name = 0, Kind.GOLOMB, "golomb"

    def _length(self, x: Any) -> Any:
        width = (self.m - 1).bit_length()
        return x // self.m + width + (x % self.m >= (1 << width) - self.m)

    def _lengths(self, values: Array) -> Array:
        return self._length(values.astype(object) if self.m >> 62 else values)  # type: ignore[no-any-return]

    def _steps(self) -> Steps[int]:
        quotient = yield Run(1), named("quotient", lambda x: x // self.m)
        return int(quotient * self.m + (yield Remainder(self.m), lambda x: x % self.m))

    @cached_property
    def _tables(self) -> Tables:
        return _tables(Kind.LISTED, 1) if self.m >> 62 else _tables(self._kind, self.m)

    def __repr__(self) -> str:
        return f"golomb({show(self.m)})"
