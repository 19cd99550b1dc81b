"""Universal codes for symbols that depend on the few symbols before them."""

# A part is called before its loop goes on.
# ruff: noqa: B023

from dataclasses import dataclass
from typing import Any

import numpy as np
from bitarray import bitarray

from ..._support.checks import Array, show, whole
from ..bulk.blocks import BlockCode, as_bytes, as_symbols, kernels
from ..bulk.lanes import checked_end, write_lane
from ..core.code import Code, Steps
from ..core.errors import LimitError
from ..symbols.weights import Counts

MAX_DEPTH, MAX_SYMBOLS = 1024, 2**32
#: The most nodes that a model may need, at 24 bytes for each one that occurs.
MAX_NODES = 2 * 10**8
#: From this many symbols on, the code is a block. It is part of the format.
_BLOCK = 32


def markov(n: int, k: int, order: int) -> Code[tuple[int, ...]]:
    """`n` symbols from ``range(k)``, as a Markov chain whose transitions are unknown.

    After each context of `order` symbols, the next one has the add-half rule of `kt`. The symbols
    before the first count as zeros. The order with the shortest message is the MDL estimate.

    Examples
    --------
    >>> x = [0, 1, 0, 2] * 50
    >>> [round(markov(200, 3, order).codelength(x)) for order in range(4)]
    [308, 128, 30, 32]
    """
    return context_code(n, k, whole(order, "order"), weighs=False)


def context_code(n: int, k: int, depth: int, weighs: bool) -> Code[tuple[int, ...]]:
    """The code that `weighs` all contexts up to that depth, or else uses the longest alone."""
    if whole(k, "k", 1) > MAX_SYMBOLS:
        raise ValueError(f"k must be at most {MAX_SYMBOLS:,}, not {show(k)}")
    if depth > MAX_DEPTH:
        name = "depth" if weighs else "order"
        raise ValueError(f"{name} must be at most {MAX_DEPTH:,}, not {show(depth)}")
    return _Contexts(whole(n, "n"), int(k), depth, weighs)


@dataclass(frozen=True, repr=False)
class _Contexts(BlockCode[tuple[int, ...]]):
    n: int
    k: int
    depth: int
    weighs: bool
    _is_arithmetic = True

    @property
    def _digits(self) -> int:
        return (self.k - 1).bit_length()

    @property
    def _size(self) -> int:
        return self.n * (1 + self._digits * (1 + self.depth // 8))

    @property
    def _is_block(self) -> bool:
        return self.n >= _BLOCK and self.k > 1

    @property
    def _definition(self) -> Any:
        if self.weighs:
            return "ctw", self.n, self.depth, self.k
        return "markov", self.n, self.k, self.depth

    def _member(self, x: Any) -> Any:
        return as_symbols(x, self.n, self.k)

    def _model(self) -> Any:
        levels, widest = self._digits * (self.depth + 1), self.n + self.depth + 1
        full = min(levels, widest.bit_length())
        if (nodes := (1 << full) + widest * (levels - full)) > MAX_NODES:
            raise LimitError(f"{self} may need more than {MAX_NODES:,} nodes; use less context")
        return kernels("contexts").new_model(self.k, self.depth, self.weighs, nodes)

    def _run(
        self, task: int, symbols: Array, digits: Any = (), bits: Any = b"", at: int = 0
    ) -> Any:
        arrays = np.require(symbols, np.int64, "W"), np.asarray(digits, np.uint64)
        data = np.frombuffer(bits, np.uint8) if isinstance(bits, bytes) else as_bytes(bits)
        top = 1 << self._digits >> 1
        return kernels("contexts").run(self._model(), top, task, *arrays, data, at)

    def _cost(self, x: Any) -> float:
        return float(self._run(kernels("contexts").MEASURE, x)[1])

    def _pack(self, x: Any) -> bitarray:
        symbols, write = self._member(x), kernels("contexts").WRITE
        room = self.n * self._digits
        return write_lane(
            lambda _, __, digits: self._run(write, symbols, digits)[0], room // 8 + self.n
        )

    def _unpack(self, bits: bitarray, start: int) -> tuple[tuple[int, ...], int]:
        symbols = np.empty(self.n, np.int64)
        end = checked_end(self._run(kernels("contexts").READ, symbols, (), bits, start)[0], bits)
        return tuple(symbols.tolist()), end

    def _steps(self) -> Steps[tuple[int, ...]]:
        contexts, model, symbols = kernels("contexts"), self._model(), []
        for i in range(self.n):
            low = 0
            for half in (1 << place for place in reversed(range(self._digits))):
                split, digit = contexts.predict(model, low, half), 0
                if is_open := split < contexts.TOTAL:
                    digit = yield (
                        Counts((split, contexts.TOTAL - split)),
                        lambda x: x[i] >= low + half,
                    )
                contexts.learn(model, digit, is_open, half == 1)
                low += digit * half
            symbols.append(low)
        return tuple(symbols)

    def __repr__(self) -> str:
        name, *arguments = self._definition
        return f"{name}({', '.join(map(show, arguments))})"
