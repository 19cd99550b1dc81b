"""What `kt` and `ctw` share: a tuple of symbols from a model that learns as it goes."""

from typing import Any

import numpy as np
from bitarray import bitarray

from ..._support.checks import Array
from ..bulk.blocks import BlockCode, as_bytes, as_symbols, kernels
from ..bulk.lanes import checked_end, write_lane

#: From this many symbols on, the code is a block. It is part of the format.
SEQUENTIAL_BLOCK = 1024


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

    def _pack(self, x: Any) -> bitarray:
        symbols, write = self._member(x), getattr(kernels("ranges"), f"write_{self._model}")
        return write_lane(lambda _, __, out: write(*self._new_state(), symbols, out), self.n)

    def _unpack(self, bits: bitarray, start: int) -> tuple[tuple[int, ...], int]:
        state, read = self._new_state(), getattr(kernels("ranges"), f"read_{self._model}")
        out = np.empty(self.n, np.int64)
        end = checked_end(read(*state, as_bytes(bits), start, out), bits)
        return tuple(out.tolist()), end
