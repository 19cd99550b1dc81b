"""Writing and reading codewords one after another, for integer and prefix codes.

Short codewords go through tables, and longer ones through a formula. A kernel stops at whatever
it cannot handle (an integer past 63 bits, a value outside the code, a damaged message) and
leaves that one value to the code itself, which deals with it or raises the error.
"""

from typing import Any

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from .constants import LONGEST_IN_TABLE, WINDOW, Kind
from .machine import S, U, inlined, leading_zeros, peek, peek_word, store

LISTED, UNARY, GAMMA, DELTA, OMEGA, FIBONACCI, GOLOMB = map(int, Kind)

#: The reader gets up to this many values from each look-up.
_BATCH = 3
_ONES = U(2**64 - 1)
_FIBONACCI = np.array([1, 2] * 45, np.uint64)
for _i in range(2, _FIBONACCI.size):
    _FIBONACCI[_i] = _FIBONACCI[_i - 1] + _FIBONACCI[_i - 2]
#: The integers from here on are left to Python.
_TOO_LARGE = U(2**62)


@inlined
def _bit_length(x: int) -> Any:
    return U(64) - leading_zeros(x)


@inlined
def _spell(kind: int, m: int, x: int) -> Any:
    """The last 128 bits of a codeword as (high, low), and its length; 0 if it has none.

    Any earlier bits are ones.
    """
    nothing = U(0), U(0), U(0)
    if kind == LISTED or x >= _TOO_LARGE or (x == 0 and kind != GOLOMB):
        return nothing
    if kind == UNARY:
        return _ONES, _ONES << U(1), x
    size = _bit_length(x)
    if kind == GAMMA:
        return U(0), x, size + size - U(1)
    if kind == DELTA:
        head, rest = size - U(1), size - U(1)  # the leading 1 of x completes the head
        high = size >> U(1) >> (U(63) - rest)
        return high, (head << rest) + x, rest + U(2) * _bit_length(size) - U(1)
    if kind == OMEGA:
        high, low, length = U(0), U(0), U(1)
        while x > 1:
            low |= x << length if length < 64 else U(0)
            high |= x >> (U(64) - length) if length < 64 else x << (length - U(64))
            length, x = length + _bit_length(x), _bit_length(x) - U(1)
        return high, low, length
    if kind == FIBONACCI:
        top = min(S(size) * 3 // 2, _FIBONACCI.size - 1)
        while _FIBONACCI[top] > x:
            top -= 1
        high, low = U(0), U(1)
        for place in range(1, top + 2):
            digit = U(_FIBONACCI[top + 1 - place] <= x)
            x -= digit * _FIBONACCI[top + 1 - place]
            if place < 64:
                low |= digit << U(place)
            else:
                high |= digit << U(place - 64)
        return high, low, U(top + 2)
    quotient, remainder, width = x // m, x % m, _bit_length(m - U(1))
    short = (U(1) << width) - m
    if remainder < short:
        width -= U(1)
    else:
        remainder += short
    return _ONES, _ONES << U(1) << width | remainder, quotient + width + U(1)


@inlined
def _skip(data: Array, at: int, window: int, used: int, wanted: int) -> Any:
    """The word `used` bits after `window`, which is at `at`. Its first `wanted` bits are right."""
    return window << used if used + wanted <= 64 else peek_word(data, at + used)


@inlined
def _parse(kind: int, m: int, listed: Array, data: Array, at: int, window: int) -> Any:
    """The value and length of the codeword at bit `at`; a length of 0 if it cannot be read.

    `window` has the 64 bits from there. `listed` has a column for each codeword, in order: its
    bits at the top of a word, its length and its symbol.
    """
    nothing = U(0), U(0)
    if kind in (GAMMA, DELTA):
        zeros = leading_zeros(window)
        if zeros > 61:
            return nothing
        x = _skip(data, at, window, zeros, zeros + U(1)) >> (U(63) - zeros)
        used = zeros + zeros + U(1)
        if kind == GAMMA:
            return x, used
        if x > 62:
            return nothing
        digits = _skip(data, at, window, used, x) >> U(1) | U(1) << U(63)
        return digits >> (U(64) - x), used + x - U(1)
    if kind == OMEGA:
        x, used, rest = U(1), U(0), window
        while rest >> U(63):
            if x > 61:
                return nothing
            x, used = _skip(data, at, window, used, x + U(1)) >> (U(63) - x), used + x + U(1)
            rest = _skip(data, at, window, used, U(1))
        return x, used + U(1)
    if kind == LISTED:
        i, count = 0, listed.shape[1]
        while count > 1:
            half = count >> 1
            i += half if listed[0, i + half] <= window else 0
            count -= half
        if count == 0 or leading_zeros(window ^ listed[0, i]) < listed[1, i]:
            return nothing
        return listed[2, i], listed[1, i]
    if kind == FIBONACCI:
        ends = window & window << U(1)
        digits = leading_zeros(ends) + U(1)
        if not ends:
            later = peek_word(data, at + U(63))
            digits = leading_zeros(later & later << U(1)) + U(64)
        if digits > _FIBONACCI.size:
            return nothing
        x = U(0)
        for place in range(S(digits)):
            if place == 64:
                window = peek_word(data, at + U(64))
            x, window = x + (window >> U(63)) * _FIBONACCI[place], window << U(1)
        return x, digits + U(1)
    quotient, rest = U(0), window
    while rest == _ONES:
        quotient += U(64)
        rest = peek_word(data, at + quotient)
    quotient += leading_zeros(~rest)
    used, width = quotient + U(1), _bit_length(m - U(1))
    if kind == UNARY:
        return used, used
    if _bit_length(quotient) + width > 62:
        return nothing
    remainder = _skip(data, at, window, used, width + U(1)) >> U(1) >> (U(63) - width)
    short = (U(1) << width) - m
    if remainder >> U(1) < short:
        return quotient * m + (remainder >> U(1)), used + width - U(1)
    return quotient * m + remainder - short, used + width


@kernel
def fill_writing(kind: int, m: int, table: Array) -> None:
    """Give each small integer its ``codeword << 8 | length``, if that fits."""
    for x in range(table.size):
        _, low, length = _spell(kind, U(m), U(x))
        if 0 < length <= LONGEST_IN_TABLE:
            table[x] = (low & ((U(1) << length) - U(1))) << U(8) | length


@kernel
def fill_reading(listed: Array, steps: Array, batches: Array) -> None:
    """Give each window the bits of the codewords that it holds, and their values.

    A batch has 16 bits for each value, and above them the number of values.
    """
    firsts = np.zeros(steps.size, np.uint64)
    for i in range(listed.shape[1]):
        start, length, value = listed[0, i] >> U(64 - WINDOW), listed[1, i], listed[2, i]
        if length <= WINDOW and value < 2**16:
            for rest in range(1 << WINDOW - S(length)):
                firsts[start + U(rest)] = value << U(8) | length
    for window in range(firsts.size):
        used = count = batch = U(0)
        while count < _BATCH:
            entry = firsts[U(window) << used & U(firsts.size - 1)]
            if not entry or used + (entry & U(255)) > WINDOW:
                break
            batch |= entry >> U(8) << U(16) * count
            used, count = used + (entry & U(255)), count + U(1)
        steps[window], batches[window] = used, batch | count << U(16 * _BATCH)


@inlined
def _put(out: Array, position: int, pending: int, word: int, length: int) -> Any:
    """Append 1 to 56 bits. `pending` holds the latest bits, so that `out` is never read."""
    pending = pending << length | word
    store(out, position >> U(3), pending << (U(64) - (position & U(7)) - length))
    return position + length, pending


@kernel
def write(kind: int, m: int, table: Array, values: Array, start: int, out: Array) -> Any:
    """Write values from `start` while they fit. Returns the index reached and the bits written."""
    position = pending = U(0)
    room = U(8 * out.size - 128)
    for i in range(start, values.size):
        x = U(values[U(i)])
        entry = table[x] if x < U(table.size) else U(0)
        if entry and position < room:
            position, pending = _put(out, position, pending, entry >> U(8), entry & U(255))
            continue
        high, low, length = _spell(kind, U(m), x)
        if length == 0 or position + length > room:
            return i, position
        if length <= LONGEST_IN_TABLE:
            position, pending = _put(out, position, pending, low & ~(_ONES << length), length)
            continue
        while length:
            piece = (length - U(1) & U(31)) + U(1)
            length -= piece
            word = _ONES if length >= 128 else (high if length >= 64 else low) >> (length & U(63))
            position, pending = _put(out, position, pending, word & _ONES >> (U(64) - piece), piece)
    return values.size, position


@kernel
def read(
    kind: int,
    m: int,
    listed: Array,
    steps: Array,
    batches: Array,
    data: Array,
    start: int,
    out: Array,
    done: int,
) -> Any:
    """Fill `out` from index `done`. Returns the index and the bit position reached.

    The position may lie past the end of the message, which the caller must refuse. The next
    look-up waits only for `steps`, which is small enough for the first cache.
    """
    i, position, n = U(done), U(start), U(out.size)
    window = peek_word(data, position)
    while i < n and position <= U(8 * data.size):
        following = peek(data, position + U(64))
        if steps[window >> U(64 - WINDOW)] and i + U(4 * _BATCH) <= n:
            used = U(0)
            for _ in range(4):
                step, batch = U(steps[window >> U(64 - WINDOW)]), batches[window >> U(64 - WINDOW)]
                for j in range(_BATCH):  # all of them, since a count is costly to branch on
                    out[i + U(j)] = batch >> U(16 * j) & U(0xFFFF)
                i, used, window = i + (batch >> U(16 * _BATCH)), used + step, window << step
        else:
            out[i], used = _parse(kind, U(m), listed, data, position, window)
            if not used:
                break
            i, window = i + U(1), window << (used & U(63))
        position += used
        window = window | following >> (U(64) - used) if used < 58 else peek_word(data, position)
    return i, position
