"""Codes for arrays: ordinary languages while short, and blocks of compiled bits when long."""

import operator
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from bitarray import bitarray, frozenbitarray

from ..._support.checks import Array, show
from ..core.choices import as_integer
from ..core.code import Code, Steps
from ..core.coder import CUT_SHORT, as_bits
from ..core.errors import DecodeError

T = TypeVar("T")

#: From this many values on, an array is a block. It is part of the format.
BLOCK = 256
_MACHINE_INTEGERS = frozenset(map(np.dtype, "bBhHiIqQ"))


@cache
def kernels(name: str) -> Any:
    """A module of kernels. Loading numba waits until a block is written or read."""
    return import_module(f"{__package__}.kernels.{name}")


def as_bytes(bits: Any) -> Array:
    """The bytes under some bits, read-only so that kernels compile once."""
    return np.frombuffer(bits if bits.readonly else memoryview(bits).toreadonly(), np.uint8)


def frozen(data: Array, size: int) -> frozenbitarray:
    """The first bits of an array's bytes, in a single copy: a slice of frozen bits is frozen."""
    return frozenbitarray(None, "big", data.data.toreadonly())[:size]


def check_count(x: Any, n: int) -> None:
    """Refuse anything but a sequence of `n` values."""
    if type(x) in (list, tuple) and len(x) == n:
        return
    if not hasattr(x, "__len__") or isinstance(x, set | frozenset | Mapping):
        raise ValueError(f"expected a sequence of {show(n)} values, not {show(x)}")
    if getattr(x, "ndim", 1) != 1:
        raise ValueError(f"expected {show(n)} values in one dimension, not shape {np.shape(x)}")
    if len(x) != n:
        raise ValueError(f"expected {show(n)} values, not {len(x):,}")
    if hasattr(x, "recordmask") and np.any(x.recordmask):
        raise ValueError("masked values cannot be coded")


def as_integers(x: Any, n: int) -> Array:
    """`n` integers as a contiguous array, of Python ints if they need more than 64 bits."""
    if type(x) is np.ndarray and x.dtype in _MACHINE_INTEGERS and x.shape == (n,):
        return np.ascontiguousarray(x)
    check_count(x, n)
    if isinstance(x, bytes | bytearray | bitarray):
        return np.frombuffer(x.unpack() if isinstance(x, bitarray) else x, np.uint8)
    if hasattr(x, "dtype") and (x := np.asarray(x)).dtype.kind in "iub":
        return np.ascontiguousarray(x, f"{x.dtype.kind.replace('b', 'u')}{x.dtype.itemsize}")
    return integer_array(as_integer_list(x, n))


def as_integer_list(x: Any, n: int) -> list[int]:
    """`n` integers as Python ints."""
    check_count(x, n)
    items = x.tolist() if isinstance(x, np.ndarray) else x
    try:
        return list(map(operator.index, items))
    except TypeError:
        return list(map(as_integer, items))


def integer_array(values: list[int]) -> Array:
    """An array of int64 if that holds the values, and else of Python ints."""
    try:
        return np.array(values, np.int64)
    except OverflowError:
        return np.array(values, object)


def widened(values: Array) -> Array:
    """Integers in a type that can double them: int64, or else Python ints."""
    large = len(values) and max(-int(values.min()), int(values.max())) >> 61
    return values.astype(object if large else np.int64, copy=False)


def clipped(values: Array) -> Array:
    """Integers as int64, with 2**62 in place of any that are larger, of either sign."""
    return np.where(np.abs(values) >> 62, 2**62, values).astype(np.int64)


def narrowed(values: Array) -> Array:
    """Python ints as int64, if they fit."""
    return integer_array(values.tolist()) if values.dtype.hasobject else values


def as_symbols(x: Any, n: int, k: int) -> Array:
    """`n` symbols from ``range(k)``."""
    symbols = as_integers(x, n)
    if n and (symbols.min() < 0 or symbols.max() >= k):
        i = int(np.argmax((symbols < 0) | (symbols >= k)))
        raise ValueError(f"item {i}: {show(symbols[i])} is not in range({show(k)})")
    return symbols if k >> 63 else symbols.astype(np.int64, copy=False)


def refuse(code: Code[Any], value: Any, i: int) -> None:
    """Raise the code's own error for item `i` of an array, if it has one."""
    try:
        code._member(value)
    except ValueError as error:
        raise ValueError(f"item {i}: {error}") from None


class BlockCode(Code[T]):
    """A code for `n` values that has a closed form, and is a block when `n` is large.

    A block on its own skips the walk, and goes straight to `_pack` and `_unpack`. So `_pack`
    gets the user's value as it is, and must refuse what `_member` refuses.
    """

    n: int
    _has_cost = True

    @property
    def _size(self) -> int:
        return self.n

    @property
    def _is_block(self) -> bool:
        return self.n >= BLOCK

    def encode(self, x: Any, *, limit: int | None = None) -> frozenbitarray:
        if limit is None and self._is_block:
            bits = self._pack(x)
            return bits if isinstance(bits, frozenbitarray) else frozenbitarray(bits)
        return super().encode(x, limit=limit)

    def decode(self, bits: Any, *, limit: int | None = None) -> T:
        if limit is None and self._is_block:
            x, end = self._unpack(bits := as_bits(bits), 0)
            if end == len(bits):
                return x
        return super().decode(bits, limit=limit)


class Repeated(BlockCode[Array]):
    """`n` values of one code, as an array.

    For an array of integers, `code` gives `_first_outsider` (an index, or None) and
    `_total_length`.
    """

    def __init__(self, code: Any, n: int) -> None:
        self.code, self.n = code, n

    @property
    def _shortest(self) -> float:
        return self._after(-1)

    def _after(self, part: int) -> float:
        return float((self.n - 1 - part) * self.code._shortest)

    def _steps(self) -> Steps[Array]:
        return integer_array((yield from self._each()))

    def _each(self) -> Steps[list[Any]]:
        values = []
        for i in range(self.n):
            values.append((yield self.code, i))
        return values

    def _member(self, x: Any) -> Array:
        values = as_integers(x, self.n)
        if self.n and (i := self.code._first_outsider(values)) is not None:
            refuse(self.code, values[i], i)
        return values

    def _cost(self, x: Array) -> float:
        return float(self.code._total_length(x))

    def _check_room(self, bits: bitarray, start: int, each: float) -> None:
        """Before allocating: the message must hold `n` values of at least `each` bits."""
        if each and self.n > (len(bits) - start + 64) / each:
            raise DecodeError(CUT_SHORT)

    @property
    def _definition(self) -> Any:
        return "repeat", self.code, self.n

    def __repr__(self) -> str:
        return f"repeat({self.code!r}, {show(self.n)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Repeated) and (self.code, self.n) == (other.code, other.n)

    def __hash__(self) -> int:
        return hash((self.code, self.n))


class Translated(Repeated):
    """An array that is translated into the array of another code.

    `code` gives ``_inward_all(x, n)`` and ``_outward_all(array)``.
    """

    def __init__(self, code: Any, inner: Repeated) -> None:
        super().__init__(code, inner.n)
        self.inner, self._rounds = inner, code._rounds
        self._is_arithmetic = inner._is_arithmetic

    @property
    def _shortest(self) -> float:
        return self.inner._shortest

    def _after(self, part: Any) -> float:
        return super()._after(part) if self._rounds else 0.0

    def _inward(self, x: Any) -> Any:
        return self.code._inward_all(x, self.n)

    def _member(self, x: Any) -> Any:
        return self.code._outward_all(self.inner._member(self._inward(x)))

    def _cost(self, x: Array) -> float:
        return self.inner._cost(self._inward(x))

    def codelength(self, x: Any, *, limit: int | None = None) -> float:
        return self.inner.codelength(self._inward(x), limit=limit)

    def _steps(self) -> Steps[Array]:
        if self._rounds:  # not every integer stands for a real, so `sample` redraws each real
            return np.array((yield from self._each()), float)
        return self.code._outward_all((yield self.inner, self._inward))  # type: ignore[no-any-return]

    def _pack(self, x: Array) -> bitarray:
        return self.inner._pack(self._inward(x))

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        values, end = self.inner._unpack(bits, start)
        return self.code._outward_all(values), end
