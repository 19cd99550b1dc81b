"""Operations on 64-bit words that the kernels share.

numba's cache does not see edits to this file from its callers: clear the cache after one.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ...._support.checks import Array
from ...._support.jit import F, kernel

#: numba turns a sum of signed and unsigned into a float, so constants are cast. An unsigned
#: index also spares the test for a negative one.
U: Any = np.uint64
S: Any = np.int64


def inlined(function: F) -> F:
    """A part of kernels, which allocates nothing and which Python never calls.

    `_nrt` is private to numba, hence the bound on its version. Without it numba counts references
    to the arrays in each call, and decoding takes from 1.6 to 40 times as long.
    """
    return kernel(function, _nrt=False, forceinline=True)


if TYPE_CHECKING:

    def leading_zeros(word: int) -> int: ...
    def high_product(a: int, b: int) -> int: ...

else:

    @intrinsic
    def leading_zeros(_, word):
        """The zeros above the highest 1; 64 for 0."""

        def generate(context, builder, signature, arguments):
            return builder.ctlz(arguments[0], ir.Constant(ir.IntType(1), 0))

        return types.uint64(types.uint64), generate

    @intrinsic
    def high_product(_, a, b):
        """``a * b >> 64``."""

        def generate(context, builder, signature, arguments):
            wide = ir.IntType(128)
            product = builder.mul(*(builder.zext(x, wide) for x in arguments))
            return builder.trunc(builder.lshr(product, ir.Constant(wide, 64)), ir.IntType(64))

        return types.uint64(types.uint64, types.uint64), generate


@inlined
def store(data: Array, index: int, word: int) -> None:
    """Write eight bytes, the highest first. LLVM makes one instruction of it."""
    for i in range(8):
        data[index + U(i)] = word >> U(56 - 8 * i)


@inlined
def peek(data: Array, position: int) -> int:
    """At least 57 bits from `position`, at the top of a word. Zeros stand in past the end."""
    index, word = position >> U(3), U(0)
    if index + U(8) <= U(len(data)):
        for i in range(8):
            word |= U(data[index + U(i)]) << U(56 - 8 * i)
    else:
        place = U(56)
        while index < U(len(data)):
            word |= U(data[index]) << place
            index, place = index + U(1), place - U(8)
    return word << (position & U(7))  # type: ignore[no-any-return]


@inlined
def peek_word(data: Array, position: int) -> int:
    """All 64 bits from `position`."""
    return peek(data, position) | peek(data, position + U(32)) >> U(32)  # type: ignore[no-any-return]
