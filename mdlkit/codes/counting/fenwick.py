"""Running sums of counts that change (Fenwick's tree), for Python and for the kernels alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._support.checks import Array


def tally(counts: Sequence[int] | Array) -> Array:
    """The tree, padded to a power of two: entry i sums the ``i & -i`` counts before i."""
    sums = np.zeros(1 << len(counts).bit_length(), np.int64)
    sums[1 : len(counts) + 1] = counts
    index = np.arange(np.cumsum(sums, out=sums).size)
    return sums - sums[index & (index - 1)]  # type: ignore[no-any-return]


def count_below(tree: Any, symbol: int) -> int:
    """The sum of the counts of the symbols before this one."""
    total = 0
    while symbol:
        total += tree[symbol]
        symbol &= symbol - 1
    return total


def locate(tree: Any, slot: int) -> tuple[int, int]:
    """The symbol whose count covers a slot, and the sum of the counts before it."""
    symbol, below, step = 0, 0, len(tree) >> 1
    while step:
        if below + tree[symbol + step] <= slot:
            symbol += step
            below += tree[symbol]
        step >>= 1
    return symbol, below


def add_to(tree: Any, symbol: int, amount: int) -> None:
    """Change a symbol's count."""
    symbol += 1
    while symbol < len(tree):
        tree[symbol] += amount
        symbol += symbol & -symbol
