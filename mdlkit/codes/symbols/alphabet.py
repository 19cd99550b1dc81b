"""Users' symbols, and the indices that codes work with."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import numpy as np

from ..._support.checks import Array, show
from ..bulk.blocks import (
    Repeated,
    Translated,
    as_integers,
    check_count,
    clipped,
    integer_array,
    refuse,
)
from ..core.choices import as_integer
from ..core.code import Choice, Code


@dataclass(frozen=True)
class Alphabet:
    """A `range` from 0, or the keys of a mapping."""

    symbols: Sequence[Any]

    @classmethod
    def of(cls, table: Any, name: str) -> tuple[Self, Any]:
        """The symbols of a sequence, mapping or Series, and the sequence of their entries.

        Keys are sorted if they can be, so that equal mappings give the same code. Others keep
        the mapping's order, on which stored messages depend.
        """
        if isinstance(table, str | set | frozenset) or not isinstance(table, Iterable):
            raise TypeError(f"{name} must be a sequence or a mapping, not {show(table)}")
        if not hasattr(table, "items"):
            entries = table if isinstance(table, np.ndarray | list | tuple) else list(table)
            return cls(range(len(entries))), entries
        pairs = [(k.item() if isinstance(k, np.generic) else k, v) for k, v in table.items()]
        if len(dict(pairs)) < len(pairs):
            raise ValueError(f"{name} has a repeated symbol")
        with suppress(TypeError):
            pairs = sorted(pairs, key=lambda pair: pair[0])
        symbols: Sequence[Any] = tuple(symbol for symbol, _ in pairs)
        if all(type(symbol) is int and symbol == i for i, symbol in enumerate(symbols)):
            symbols = range(len(symbols))
        return cls(symbols), [entry for _, entry in pairs]

    def index(self, x: Any) -> int:
        """The position of a symbol."""
        if isinstance(self.symbols, range):
            if 0 <= (i := as_integer(x)) < len(self.symbols):
                return i
        else:
            with suppress(KeyError, TypeError):
                return self._positions[x]
        raise ValueError(f"{show(x)} is not one of {show(self.symbols)}")

    def indices(self, x: Any, n: int) -> Array:
        """The positions of `n` symbols, and -1 for anything else."""
        check_count(x, n)
        if self._by_offset is None:
            items = x.tolist() if hasattr(x, "tolist") else x
            try:
                return np.fromiter(map(self._positions.get, items, repeat(-1)), np.int64, n)
            except TypeError as error:
                raise ValueError(f"the values are not all symbols: {error}") from None
        values, below = as_integers(x, n), self.symbols[0] - 1
        if not np.can_cast(values.dtype, np.int64):
            values = clipped(values)
        offsets: Array = np.subtract(values, below, dtype=np.int64)
        return self._by_offset.take(offsets, mode="clip")

    def shown(self, entries: Any) -> str:
        """The argument that `of` would take apart into this alphabet and those entries."""
        if isinstance(self.symbols, range):
            return show(list(entries[:99]))
        return show(dict(zip(self.symbols[:99], entries, strict=False)))

    @cached_property
    def array(self) -> Array:
        """The symbols: int64 if they are integers that fit, and else objects."""
        if all(type(symbol) is int for symbol in self.symbols):
            return integer_array(list(self.symbols))
        return np.fromiter(self.symbols, object)

    @cached_property
    def _positions(self) -> dict[Any, int]:
        return {symbol: i for i, symbol in enumerate(self.symbols)}

    @cached_property
    def _by_offset(self) -> Array | None:
        """For small integers, each one's position, from below the least to above the most."""
        if self.array.dtype.hasobject or max(-self.symbols[0], self.symbols[-1]) > 2**20:
            return None
        table = np.full(self.symbols[-1] - self.symbols[0] + 3, -1, np.int32)
        table[self.array - self.symbols[0] + 1] = np.arange(len(self.symbols))
        return table


class SymbolCode(Choice[Any]):
    """A choice among the symbols of an alphabet, with a bulk path over their indices."""

    _alphabet: Alphabet
    #: The codelength of each symbol; infinite for one that cannot be sent.
    _costs: Array

    def _block(self, n: int) -> Repeated:
        """The code of `n` indices."""
        raise NotImplementedError

    @cached_property
    def _shortest(self) -> float:
        return float(self._costs.min())

    def _index(self, x: Any) -> int:
        i = self._alphabet.index(x)
        if self._costs[i] == np.inf:
            raise ValueError(f"{show(x)} has probability 0")
        return i

    def _member(self, x: Any) -> Any:
        return self._alphabet.symbols[self._index(x)]

    def _cost(self, x: Any) -> float:
        return float(self._costs[self._alphabet.index(x)])

    def _repeated(self, n: int) -> Code[Any]:
        if isinstance(self._alphabet.symbols, range):
            return self._block(n)
        return Translated(self, self._numbered()._block(n))

    def _numbered(self) -> Self:
        """The same code for the indices."""
        numbered = copy(self)
        numbered._alphabet = Alphabet(range(len(self._costs)))
        return numbered

    def _inward_all(self, x: Any, n: int) -> Array:
        indices = self._alphabet.indices(x, n)
        if n and (i := self._first_outsider(indices)) is not None:
            refuse(self, list(x)[i], i)
        return indices

    def _outward_all(self, indices: Array) -> Array:
        return self._alphabet.array.take(indices)

    def _first_outsider(self, indices: Array) -> int | None:
        k = len(self._costs)
        if indices.min() < 0 or indices.max() >= k:
            return int(np.argmax((indices < 0) | (indices >= k)))
        usable = self._costs < np.inf
        if usable.all() or (sent := usable[indices.astype(np.intp, copy=False)]).all():
            return None
        return int(np.argmin(sent))

    def _total_length(self, indices: Array) -> float:
        counts = np.bincount(indices.astype(np.intp, copy=False))
        used = np.flatnonzero(counts)
        return float(np.sum(counts[used] * self._costs[used]))
