"""What `kt` and `ctw` share: a tuple of symbols from a model that learns as it goes."""

import sys
from typing import Any

import numpy as np
from bitarray import bitarray, frozenbitarray
from bitarray.util import int2ba

from ..._support.checks import Array
from ..bulk.blocks import BlockCode, as_bytes, as_symbols, kernels
from ..bulk.lanes import checked_end, write_lane
from ..core.coder import as_bits, shortest_ending

#: From this many symbols on, the code is a block. It is part of the format.
SEQUENTIAL_BLOCK = 1024
_WORTH_A_KERNEL = 32


class Sequential(BlockCode[tuple[int, ...]]):
    """`n` symbols from ``range(k)``. Each depends on all before it, so a block has one lane."""

    k: int
    _is_arithmetic = True
    #: The kernels are ``write_<model>`` and ``read_<model>``.
    _model: str

    def _new_state(self) -> tuple[Array, ...]:
        """The kernels' first arguments, which they change as they learn."""
        raise NotImplementedError

    @property
    def _is_block(self) -> bool:
        return self.n >= SEQUENTIAL_BLOCK

    def _member(self, x: Any) -> Any:
        return as_symbols(x, self.n, self.k)

    def encode(self, x: Any, *, limit: int | None = None) -> frozenbitarray:
        if limit is None and self._is_short_and_compiled:
            return frozenbitarray(self._run_short(np.array(self._member(x)), None))
        return super().encode(x, limit=limit)

    def decode(self, bits: Any, *, limit: int | None = None) -> tuple[int, ...]:
        if limit is None and self._is_short_and_compiled:
            symbols, bits = np.zeros(self.n, np.int64), as_bits(bits)
            if self._run_short(symbols, bits) == bits:
                return tuple(symbols.tolist())
        return super().decode(bits, limit=limit)

    @property
    def _is_short_and_compiled(self) -> bool:
        """A short message is worth a kernel, but not worth loading numba for."""
        return self.n >= _WORTH_A_KERNEL and not self._is_block and "numba" in sys.modules

    def _run_short(self, symbols: Array, message: bitarray | None) -> bitarray:
        """The codeword of `symbols`, which are first filled in from a `message` if there is one."""
        size = 8 * (self.n + 5)
        given = (bytes(24) + (message or bitarray()).tobytes())[:size].ljust(size, b"\0")
        words, run = np.frombuffer(given, ">u8").astype(np.uint64), f"run_{self._model}"
        state = *self._new_state(), symbols, words, message is not None
        end, (high, middle, low) = getattr(kernels("short"), run)(*state)
        moved = int.from_bytes(words[:end].astype(">u8").tobytes()) - int.from_bytes(
            given[: 8 * end]
        )
        index, free = shortest_ending(abs(moved), (high << 64 | middle) << 64 | low)
        return int2ba(index, length, "big") if (length := 64 * (end - 3) - free) else bitarray()

    def _pack(self, x: Any) -> bitarray:
        symbols, write = self._member(x), getattr(kernels("ranges"), f"write_{self._model}")
        return write_lane(lambda _, __, out: write(*self._new_state(), symbols, out), self.n)

    def _unpack(self, bits: bitarray, start: int) -> tuple[tuple[int, ...], int]:
        state, read = self._new_state(), getattr(kernels("ranges"), f"read_{self._model}")
        out = np.empty(self.n, np.int64)
        end = checked_end(read(*state, as_bytes(bits), start, out), bits)
        return tuple(out.tolist()), end
