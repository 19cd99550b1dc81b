"""The bulk path of integer and prefix codes: their codewords, one after another."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from bitarray import bitarray

from .._support.checks import Array
from .blocks import Repeated, as_bytes, as_integers, kernels, refuse
from .coder import CUT_SHORT
from .errors import DecodeError

#: The longest codeword that a kernel takes from a table.
LONGEST_IN_TABLE = 56
#: The most bytes that the writer fills at a time, so that they stay in the cache.
_BUFFER = 1 << 18


class Kind(IntEnum):
    """Which formula the kernels use for a codeword that is not in their tables."""

    LISTED, UNARY, GAMMA, DELTA, OMEGA, FIBONACCI, GOLOMB = range(7)


class Tables(NamedTuple):
    """A code as the kernels take it."""

    kind: int
    m: int
    listed: Array
    writing: Array
    reading: Array


class Words(Repeated):
    """`n` codewords. `code` gives its `_tables` and the `_shortest` length."""

    def _pack(self, x: Any) -> bitarray:
        values = machine = as_integers(x, self.n)
        if values.dtype.hasobject:
            machine = np.where(abs(values) >> 62, -1, values).astype(np.int64)
        kind, m, _, table, _ = self.code._tables
        write = kernels("words").write
        out = np.empty(min(16 * self.n, _BUFFER), np.uint8)
        done, size = write(kind, m, table, machine, 0, out)
        bits = bitarray(buffer=out, endian="big")[:size]
        while done < self.n:
            reached, size = write(kind, m, table, machine, done, out)
            if reached > done:
                bits += bitarray(buffer=out, endian="big")[:size]
            else:
                refuse(self.code, values[done], done)
                bits += self.code.encode(values[done])
            done = max(reached, done + 1)
        return bits

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        self._check_room(bits, start, self.code._shortest)
        kind, m, listed, _, table = self.code._tables
        read = kernels("words").read
        values, done, large = np.empty(self.n, np.int64), 0, {}
        while True:
            done, start = read(kind, m, listed, table, as_bytes(bits), start, values, done)
            if start > len(bits):
                raise DecodeError(CUT_SHORT)
            if done == self.n:
                break
            large[done], start = self.code.read(bits, start)
            done += 1
        if large:
            values = values.astype(object) if max(large.values()) >> 63 else values
            values[list(large)] = np.array(list(large.values()), values.dtype)
        return values, start
