"""Arithmetic coding with one fixed distribution."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from bitarray import bitarray

from ..._support.checks import Array
from ..bulk.blocks import Repeated, kernels
from ..bulk.kernels.constants import COLUMNS
from ..bulk.lanes import Laned, Write
from ..core.choices import integer_weights
from ..core.code import Choice
from ..core.coder import DAMAGED
from ..core.errors import DecodeError
from .alphabet import Alphabet, SymbolCode
from .weights import Counts, as_weights, in_unit_range


def categorical(p: Iterable[float] | Mapping[Any, float]) -> Choice[Any]:
    """A symbol from ``range(len(p))``, or a key of `p`, that costs ``-log2 p`` bits.

    `p` holds weights, which need not sum to 1. ``repeat(categorical(p), n)`` codes an array.

    Examples
    --------
    >>> from mdlkit import repeat
    >>> code = repeat(categorical([0.5, 0.25, 0.25]), 4)
    >>> code.codelength([0, 2, 0, 1]), code.decode(code.encode([0, 2, 0, 1]))
    (6.0, array([0, 2, 0, 1]))
    """
    return _Categorical(*Alphabet.of(p, "p"))


class _Categorical(SymbolCode):
    def __init__(self, alphabet: Alphabet, p: Any) -> None:
        self._alphabet, self._given = alphabet, np.array(p)
        self._weights = as_weights(p, "p", 1)[0]

    @cached_property
    def _costs(self) -> Array:  # type: ignore[override]
        with np.errstate(divide="ignore"):
            return np.log2(math.fsum(self._weights.tolist())) - np.log2(self._weights)  # type: ignore[no-any-return]

    @cached_property
    def _exact(self) -> Counts:
        return Counts(integer_weights(self._given.tolist(), "p"))

    @cached_property
    def _groups(self) -> "_Groups":
        return _Groups(self._weights)

    @property
    def total(self) -> int:
        return self._exact.total

    def span(self, x: Any) -> tuple[int, int]:
        return self._exact.span(self._index(x))

    def find(self, slot: int) -> tuple[Any, int, int]:
        i, start, stop = self._exact.find(slot)
        return self._alphabet.symbols[i], start, stop

    def _block(self, n: int) -> Repeated:
        return _Static(self, n)

    @property
    def _definition(self) -> Any:
        return "categorical", self._alphabet.symbols, in_unit_range(self._weights)

    def __repr__(self) -> str:
        return f"categorical({self._alphabet.shown(self._given)})"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Categorical)
            and self._alphabet == other._alphabet
            and np.array_equal(self._given, other._given)
        )

    def __hash__(self) -> int:
        return hash(self._alphabet)


class _Groups:
    """The kernels' tables. Symbols of a small alphabet go in groups, each coded in one step."""

    def __init__(self, weights: Array) -> None:
        k, shares = len(weights), weights / weights.max()
        self.k, self.size, self.pad = k, 1, int(weights.argmax())
        if shares[weights > 0].min() >= 2.0**-100:  # so that no product underflows
            self.size = max(size for size in range(1, 9) if size == 1 or k**size <= 256)
        row = reduce(np.multiply.outer, [shares] * self.size) if self.size > 1 else weights.copy()
        self.table = np.empty(COLUMNS * row.size, np.int64)
        kernels("weighted").fill_table(row.reshape(1, -1), np.empty(row.size), self.table)
        #: The symbols of each group; the reader does not look at them for groups of one.
        self.members = np.indices([min(k, 16)] * self.size).reshape(self.size, -1).T.copy()


class _Static(Laned, Repeated):
    @cached_property
    def _count(self) -> int:  # type: ignore[override]
        return -(-self.n // int(self.code._groups.size))

    @cached_property
    def _guide(self) -> Array:
        """A finer guide makes the reader guess better, but takes longer to build."""
        starts = self.code._groups.table[::COLUMNS]
        bits = min(max(len(starts).bit_length() + 2, 13), self.n.bit_length() + 3, 22)
        owned = np.diff(-(-starts >> 63 - bits), append=1 << bits)
        rows = COLUMNS * np.arange(len(starts))
        return np.repeat(rows.astype(np.min_scalar_type(max(rows[-1], 256))), owned)

    def _writer(self, symbols: Array) -> Write:
        groups, write = self.code._groups, kernels("weighted").write_static
        return partial(write, groups.table, groups.k, groups.size, groups.pad, symbols)

    def _reader(self) -> tuple[Callable[..., None], Array]:
        groups, read = self.code._groups, kernels("weighted").read_static
        out = np.empty(self._count * groups.size, np.int64)
        return partial(read, groups.table, self._guide, groups.members, out), out

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        self._check_room(bits, start, self.code._shortest * 0.999)
        symbols, end = super()._unpack(bits, start)
        if len(symbols) == self.n:
            return symbols, end
        if set(symbols[self.n :].tolist()) != {self.code._groups.pad}:
            raise DecodeError(DAMAGED)
        return symbols[: self.n], end
