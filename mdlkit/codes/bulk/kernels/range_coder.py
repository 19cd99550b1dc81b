"""The range coder of arithmetic blocks.

The state is an interval of `width` units of ``2**-(position + 64)``, with `width` at least 2**63.
A symbol owns `size` of 2**63 slots, from `start`. The writer adds up where the intervals begin
in 32-bit digits, and carries once at the end. The reader keeps the `offset` of the message above
that sum. docs/formats.md gives the format.

numba's cache does not see edits to this file from its callers: clear the cache after one.
"""

from typing import Any

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from .constants import FULL, REFUSED
from .machine import S, U, high_product, inlined, leading_zeros, peek, peek_word

WHOLE = U(2**64 - 1)
_DIGIT = U(2**32 - 1)
#: The writer counts its position from here, which puts the first 32 bits in the first digit.
BEGIN = U(31)


@kernel
def scratch(size: int) -> Array:
    """Floats that share no cache line with another thread's, which would slow both fourfold."""
    return np.empty(size + 32)[16:-16]


@inlined
def cut(width: int, slots: int) -> int:
    """The share of `width` that so many of the 2**63 slots take."""
    return high_product(width, U(slots) << U(1))


@inlined
def _add(digits: Array, position: int, value: int) -> None:
    index, shift = position >> U(5), position & U(31)
    digits[index] += value >> U(1) >> shift  # intervals nest, so these sum to less than 2**63
    digits[index + U(1)] += value << (U(31) - shift) & _DIGIT


@inlined
def write_step(digits: Array, position: int, width: int, start: int, size: int) -> Any:
    _add(digits, position, cut(width, start))
    width = cut(width, size)
    shift = leading_zeros(width)
    return position + shift, width << shift


@inlined
def narrow(offset: int, width: int, start: int, size: int) -> Any:
    """The offset and width within a symbol. If the message points elsewhere, offset >= width."""
    return offset - cut(width, start), cut(width, size)


@inlined
def refill(data: Array, position: int, offset: int, width: int) -> Any:
    shift = leading_zeros(width)
    fresh = peek(data, position + U(64)) >> U(1) >> (U(63) - shift)
    return position + shift, offset << shift | fresh, width << shift


@inlined
def halve(data: Array, position: int, offset: int, width: int, times: int) -> Any:
    """Keep the lower half of the interval, `times` over."""
    while times and offset < width:
        doubled = offset << U(1) | peek(data, position + U(64)) >> U(63)
        position, offset, times = position + U(1), WHOLE if offset >> U(63) else doubled, times - 1
    return position, offset


@inlined
def is_full(digits: Array, position: int) -> bool:
    return (position >> U(5)) + U(2) >= U(digits.size)  # type: ignore[no-any-return]


@kernel
def finish_writing(digits: Array, position: int) -> int:
    """End on the first quarter-word inside the interval, and turn `digits` into the bytes."""
    if is_full(digits, position):
        return FULL
    _add(digits, position, WHOLE >> U(2))
    count, carry = S(position >> U(5)) + 2, U(0)
    for i in range(count - 1, -1, -1):
        carry += digits[U(i)]
        digits[U(i)], carry = carry & _DIGIT, carry >> U(32)
    data = digits.view(np.uint8)
    for i in range(count):
        digit = digits[U(i)]
        for j in range(4):
            data[U(4 * i) + U(j)] = digit >> U(24 - 8 * j)
    return S(position - BEGIN) + 2  # type: ignore[no-any-return]


@inlined
def finish_reading(data: Array, position: int, offset: int) -> int:
    """Where the message ends, if it ends as the writer ends it."""
    following = peek_word(data, position) & WHOLE >> U(2)
    if offset < following or (offset - following) >> U(62):
        return REFUSED
    return S(position) + 2  # type: ignore[no-any-return]
