"""Arithmetic blocks whose weights are known beforehand: one row for all symbols, or one each.

Weights in floating point become slots by operations that every machine rounds alike.
"""

import math
from typing import Any

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from .constants import COLUMNS, FULL, REFUSED
from .machine import S, U, high_product, inlined, leading_zeros, peek_word
from .range_coder import (
    BEGIN,
    WHOLE,
    cut,
    finish_reading,
    finish_writing,
    halve,
    is_full,
    narrow,
    refill,
    scratch,
    write_step,
)

#: The spare slots after each symbol. They absorb rounding, and hold a symbol that is rarer.
_SPARE = 2**20
_COLUMNS = U(COLUMNS)


@inlined
def _accumulate(rows: Array, i: int, sums: Array) -> float:
    """Put in `sums` the weight before each symbol, and return the slots per unit of weight."""
    total = 0.0
    for j in range(sums.size):
        sums[U(j)] = total
        total += rows[U(i), U(j)]
    return (2.0**63 - _SPARE * (sums.size + 1.0)) / total


@inlined
def _start(before: float, scale: float, x: int) -> Any:
    return S(before * scale) + S(x) * _SPARE


@inlined
def _size(weight: float, scale: float) -> Any:
    """A symbol's slots, and how often its interval is then halved."""
    if weight * scale >= _SPARE or weight == 0:
        return S(weight * scale), 0
    fraction, exponent = math.frexp(weight)
    fraction, more = math.frexp(fraction * scale)
    return S(fraction * _SPARE), 20 - exponent - more


@kernel
def fill_table(row: Array, sums: Array, table: Array) -> None:
    """Give each symbol its start, size and halvings; and its start and 1 / size in 32 bits."""
    scale = _accumulate(row, 0, sums)
    for x in range(sums.size):
        i, start, (size, halvings) = COLUMNS * x, _start(sums[x], scale, x), _size(row[0, x], scale)
        table[i], table[i + 1], table[i + 2] = start, size, halvings
        table[i + 3], table[i + 4] = start >> 31, S(2.0**95 / max(size, 2**34))


@kernel
def write_static(
    table: Array, k: int, group: int, pad: int, symbols: Array, first: int, stop: int, digits: Array
) -> int:
    """Write symbols below `k` that share one distribution, `group` of them in each step."""
    if group == 1:  # a constant gives this case a loop of its own
        position = _write_groups(table, k, S(1), pad, symbols, first, stop, digits)
    else:
        position = _write_groups(table, k, group, pad, symbols, first, stop, digits)
    return position if position < 0 else finish_writing(digits, U(position))


@inlined
def _write_groups(
    table: Array, k: int, group: int, pad: int, symbols: Array, first: int, stop: int, digits: Array
) -> Any:
    position, width = BEGIN, WHOLE
    for step in range(first, stop):
        if group == 1:
            x = largest = U(symbols[U(step)])
        else:
            x = largest = U(0)
            for i in range(step * group, (step + 1) * group):
                symbol = U(symbols[U(i)]) if i < symbols.size else U(pad)
                x, largest = x * U(k) + symbol, max(largest, symbol)
        row = x * _COLUMNS
        if largest >= U(k) or not table[row + U(1)]:
            return REFUSED
        if is_full(digits, position):
            return FULL
        position, width = write_step(digits, position, width, table[row], table[row + U(1)])
        position += U(table[row + U(2)])
    return S(position)


@inlined
def _search(table: Array, row: int, offset: int, width: int) -> Any:
    """The last row that starts at or below the offset. The nearest to `row` are likeliest."""
    low, high, reach = row // _COLUMNS, U(table.size) // _COLUMNS, U(1)
    while low + U(1) < high:
        middle = min(low + reach, (low + high) >> U(1))
        if cut(width, table[middle * _COLUMNS]) <= offset:
            low, reach = middle, min(reach + reach, high)
        else:
            high = middle
    return low * _COLUMNS


@kernel
def read_static(
    table: Array,
    guide: Array,
    members: Array,
    out: Array,
    data: Array,
    at: Array,
    first: int,
    step: int,
) -> None:
    """Read lanes of `step` groups that begin at the bits `at`, and put there where they end.

    `guide` has the row of the first symbol in each of its equal parts of the slots. To find the
    part takes a division. Many lanes take turns, so that the processor works on one while another
    waits for it. A few lanes guess the part instead, from a division that began two steps before.
    """
    state = scratch(5 * at.size).view(np.uint64)
    for lane in range(at.size):
        state[5 * lane], state[5 * lane + 1] = at[lane], peek_word(data, U(at[lane]))
        state[5 * lane + 2], state[5 * lane + 3], state[5 * lane + 4] = WHOLE, 0, 0
        at[lane] = REFUSED
    # A constant gives each case a loop of its own.
    if at.size <= 2:
        is_read = _read_turns(table, guide, members, out, data, state, first, step, S(1))
    else:
        is_read = _read_turns(table, guide, members, out, data, state, first, step, S(0))
    for lane in range(at.size if is_read else 0):
        at[lane] = finish_reading(data, state[5 * lane], state[5 * lane + 1])


@inlined
def _read_turns(
    table: Array,
    guide: Array,
    members: Array,
    out: Array,
    data: Array,
    state: Array,
    first: int,
    step: int,
    guessing: int,
) -> bool:
    """`share` is near offset / width in 32 bits, and `guess` a rougher figure for it in 64."""
    bits, group = U(63) - leading_zeros(U(guide.size)), U(members.shape[1])
    stride, n = U(step) * group, min(U(first + state.size // 5 * step) * group, U(out.size))
    for turn in range(first, first + step):
        i, own = U(turn) * group, U(0)
        while i < n:
            position, offset, width = state[own], state[own + U(1)], state[own + U(2)]
            part = state[own + U(4)] >> (U(64) - bits) if guessing else _part(offset, width, bits)
            row = U(guide[part])
            inside, narrower = narrow(offset, width, table[row], table[row + U(1)])
            if inside >= narrower:
                if guessing and offset < cut(width, table[row]):
                    row = U(guide[_part(offset, width, bits)])
                row = _search(table, row, offset, width)
                inside, narrower = narrow(offset, width, table[row], table[row + U(1)])
                if inside >= narrower:
                    return False
            if guessing:
                zoom, inverse = U(table[row + U(4)]), WHOLE // (width >> U(32)) << U(30)
                state[own + U(4)] = (state[own + U(3)] - U(table[row + U(3)])) * zoom
                state[own + U(3)] = high_product(inside, high_product(inverse, zoom << U(2)))
            position, offset, width = refill(data, position, inside, narrower)
            if table[row + U(2)]:
                position, offset = halve(data, position, offset, width, table[row + U(2)])
                if offset >= width:
                    return False
            if group == 1:
                out[i] = row // _COLUMNS
            else:
                for j in range(S(group)):
                    out[i + U(j)] = members[row // _COLUMNS, U(j)]
            state[own], state[own + U(1)], state[own + U(2)] = position, offset, width
            i, own = i + stride, own + U(5)
    return True


@inlined
def _part(offset: int, width: int, bits: int) -> Any:
    """The part of the guide that the offset is in, or the one before."""
    return offset // ((width >> bits) + U(1))


@kernel
def write_rows(rows: Array, symbols: Array, first: int, stop: int, digits: Array) -> int:
    """Write each symbol with its own row of weights."""
    position, width, sums = BEGIN, WHOLE, scratch(rows.shape[1])
    for i in range(first, stop):
        x = U(symbols[U(i)])
        if x >= U(sums.size) or rows[U(i), x] == 0:
            return REFUSED
        if is_full(digits, position):
            return FULL
        scale = _accumulate(rows, i, sums)
        size, halvings = _size(rows[U(i), x], scale)
        position, width = write_step(digits, position, width, _start(sums[x], scale, x), size)
        position += U(halvings)
    return finish_writing(digits, position)


@kernel
def read_rows(rows: Array, out: Array, data: Array, at: Array, first: int, step: int) -> None:
    """Read lanes of `step` rows that begin at the bits `at`, and put there where they end."""
    sums = scratch(rows.shape[1])
    for lane in range(at.size):
        position, offset, width = U(at[lane]), peek_word(data, U(at[lane])), WHOLE
        at[lane] = REFUSED
        for i in range(first + lane * step, min(first + (lane + 1) * step, out.size)):
            scale, x, before = _accumulate(rows, i, sums), U(0), 0.0
            # A search would mispredict, and a loop over `sums` would be vectorised at a loss.
            for j in range(1, sums.size):
                before += rows[U(i), U(j - 1)]
                x += U(cut(width, _start(before, scale, j)) <= offset)
            size, halvings = _size(rows[U(i), x], scale)
            offset, width = narrow(offset, width, _start(sums[x], scale, x), size)
            if offset >= width:
                return
            position, offset, width = refill(data, position, offset, width)
            position, offset = halve(data, position, offset, width, halvings)
            if offset >= width:
                return
            out[U(i)] = x
        at[lane] = finish_reading(data, position, offset)
