"""The bulk path of integer and prefix codes: their codewords, one after another."""

from functools import cached_property
from typing import Any

import numpy as np
from bitarray import bitarray

from ..._support.checks import Array
from ..core.coder import CUT_SHORT
from ..core.errors import DecodeError
from .blocks import Repeated, as_bytes, as_integers, clipped, frozen, kernels, refuse
from .kernels.constants import WINDOW, Kind

#: The writer fills as many bytes at a time as the values take, and at least these.
_LEAST_BUFFER = 2**14


class Tables:
    """A code as the kernels take it.

    `words` has ``codeword << 8 | length`` for each small value, or 0. A code with a formula
    leaves it to the kernels.
    """

    def __init__(self, kind: Kind, m: int = 1, words: Array | None = None) -> None:
        if words is None:
            kernels("words").fill_writing(int(kind), m, words := np.zeros(2**WINDOW, np.uint64))
        self.writing = int(kind), m, words

    @cached_property
    def reading(self) -> tuple[Any, ...]:
        kind, m, words = self.writing
        values = np.flatnonzero(words).astype(np.uint64)
        lengths = words[values] & 255
        starts = words[values] >> 8 << 64 - lengths
        listed = np.array([starts, lengths, values]).take(np.argsort(starts), axis=1)
        steps, batches = np.empty(2**WINDOW, np.uint8), np.empty(2**WINDOW, np.uint64)
        kernels("words").fill_reading(listed, steps, batches)
        return kind, m, listed, steps, batches


class Words(Repeated):
    """`n` codewords. `code` gives its `_tables` and the `_shortest` length."""

    def _pack(self, x: Any) -> bitarray:
        values = machine = as_integers(x, self.n)
        if values.dtype.hasobject:
            machine = clipped(values)
        kind, m, table = self.code._tables.writing
        write = kernels("words").write
        out = np.empty(max(machine.nbytes, _LEAST_BUFFER), np.uint8)
        done, size = write(kind, m, table, machine, 0, out)
        if done == self.n:
            return frozen(out, size)
        bits = bitarray(None, "big", out)[:size]
        while done < self.n:
            reached, size = write(kind, m, table, machine, done, out)
            if reached > done:
                bits += bitarray(None, "big", out)[:size]
            else:
                refuse(self.code, values[done], done)
                bits += self.code.encode(values[done])
            done = max(reached, done + 1)
        return bits

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        self._check_room(bits, start, self.code._shortest)
        tables, read, data = self.code._tables.reading, kernels("words").read, as_bytes(bits)
        values, done, large = np.empty(self.n, np.int64), 0, {}
        while True:
            done, start = read(*tables, data, start, values, done)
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
