"""Arithmetic coding with one fixed distribution."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from bitarray import bitarray

from .._support.checks import Array
from .alphabet import Alphabet, SymbolCode
from .blocks import Repeated, as_bytes, as_integers, kernels
from .choices import integer_weights
from .code import Choice
from .lanes import Refused, read_lanes, write_lanes
from .weights import Counts, as_weights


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
        (self._weights,), _ = as_weights(p, "p", 1)

    @cached_property
    def _costs(self) -> Array:  # type: ignore[override]
        with np.errstate(divide="ignore"):
            return np.log2(math.fsum(self._weights.tolist())) - np.log2(self._weights)  # type: ignore[no-any-return]

    @cached_property
    def _exact(self) -> Counts:
        return Counts(integer_weights(self._given.tolist(), "p"))

    @cached_property
    def _bounds(self) -> Array:
        return kernels("ranges").static_bounds(self._weights)  # type: ignore[no-any-return]

    @cached_property
    def _shortest(self) -> float:
        return float(self._costs.min())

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


class _Static(Repeated):
    _is_arithmetic = True

    @cached_property
    def _guide(self) -> Array:
        """A finer guide makes the reader guess better, but takes longer to build."""
        bits = min(max(len(self.code._weights).bit_length() + 3, 14), self.n.bit_length() + 1, 22)
        return kernels("ranges").static_guide(self.code._bounds, bits)  # type: ignore[no-any-return]

    def _pack(self, x: Any) -> bitarray:
        symbols, weights, bounds = as_integers(x, self.n), self.code._weights, self.code._bounds
        if symbols.dtype.hasobject:
            symbols = self._member(symbols).astype(np.int64)
        write = kernels("ranges").write_static
        try:
            return write_lanes(lambda i, j, out: write(weights, bounds, symbols[i:j], out), self.n)
        except Refused:
            self._member(symbols)
            raise

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        self._check_room(bits, start, self.code._shortest * 0.999)
        model, read = (self.code._weights, self.code._bounds, self._guide), kernels("ranges").read_static
        return read_lanes(
            lambda at, _, out, step: read(*model, as_bytes(bits), at, out, step), bits, start, self.n
        )
