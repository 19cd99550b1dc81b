"""The models that drive the range coder: fixed weights, rows of weights, kt and ctw.

numba's cache does not see edits to the modules imported here: clear the cache after one.
"""

import math
from typing import Any

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from ...counting import fenwick
from ...universal import context_model
from .constants import FULL, REFUSED
from .machine import S, U, inlined, leading_zeros, peek_word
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

_count_below = inlined(fenwick.count_below)
_locate = inlined(fenwick.locate)
_add_to = inlined(fenwick.add_to)
_next_split = inlined(context_model.next_split)


# Weights in floating point become slots by operations that every machine rounds alike.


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
    """Give each symbol of one row of weights its start, size and halvings."""
    scale = _accumulate(row, 0, sums)
    for x in range(sums.size):
        table[3 * x] = _start(sums[x], scale, x)
        table[3 * x + 1], table[3 * x + 2] = _size(row[0, x], scale)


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
        row = x * U(3)
        if largest >= U(k) or not table[row + U(1)]:
            return REFUSED
        if is_full(digits, position):
            return FULL
        position, width = write_step(digits, position, width, table[row], table[row + U(1)])
        position += U(table[row + U(2)])
    return S(position)


@inlined
def _search(table: Array, low: int, offset: int, width: int) -> Any:
    """The last symbol that starts at or below the offset. The nearest to `low` are likeliest."""
    high, reach = U(table.size // 3), U(1)
    while low + U(1) < high:
        middle = min(low + reach, (low + high) >> U(1))
        if cut(width, table[middle * U(3)]) <= offset:
            low, reach = middle, min(reach + reach, high)
        else:
            high = middle
    return low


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

    `guide` has the first symbol in each of its equal parts of the slots. The lanes take turns,
    so that the processor works on one while another waits for a division.
    """
    bits, group = U(63) - leading_zeros(U(guide.size)), U(members.shape[1])
    state = scratch(3 * at.size).view(np.uint64)
    for lane in range(at.size):
        state[3 * lane], state[3 * lane + 2] = at[lane], WHOLE
        state[3 * lane + 1], at[lane] = peek_word(data, U(at[lane])), REFUSED
    stride, n = U(step) * group, min(U(first + at.size * step) * group, U(out.size))
    for turn in range(first, first + step):
        i, own = U(turn) * group, U(0)
        while i < n:
            position, offset, width = state[own], state[own + U(1)], state[own + U(2)]
            x = U(guide[offset // ((width >> bits) + U(1))])  # never past the right symbol
            row = x * U(3)
            inside, narrower = narrow(offset, width, table[row], table[row + U(1)])
            if inside >= narrower:
                x = _search(table, x, offset, width)
                row = x * U(3)
                inside, narrower = narrow(offset, width, table[row], table[row + U(1)])
                if inside >= narrower:
                    return
            position, offset, width = refill(data, position, inside, narrower)
            if table[row + U(2)]:
                position, offset = halve(data, position, offset, width, table[row + U(2)])
                if offset >= width:
                    return
            if group == 1:
                out[i] = x
            else:
                for j in range(S(group)):
                    out[i + U(j)] = members[x, U(j)]
            state[own], state[own + U(1)], state[own + U(2)] = position, offset, width
            i, own = i + stride, own + U(3)
    for lane in range(at.size):
        at[lane] = finish_reading(data, state[3 * lane], state[3 * lane + 1])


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


@kernel
def write_kt(weights: Array, tree: Array, symbols: Array, digits: Array) -> int:
    """Write symbols by the add-half rule. `weights` are all 1, and `tree` is their tally."""
    position, width = BEGIN, WHOLE
    for i in range(symbols.size):
        if is_full(digits, position):
            return FULL
        x, unit = S(symbols[i]), (2**63 - 1) // (2 * i + weights.size)
        start = _count_below(tree, x)
        position, width = write_step(digits, position, width, start * unit, weights[x] * unit)
        weights[x] += 2
        _add_to(tree, x, 2)
    return finish_writing(digits, position)


@kernel
def read_kt(weights: Array, tree: Array, data: Array, at: int, out: Array) -> int:
    """Read what `write_kt` wrote, and return where it ends."""
    position, offset, width = U(at), peek_word(data, U(at)), WHOLE
    for i in range(out.size):
        total = 2 * i + weights.size
        unit = (2**63 - 1) // total
        slot = min(S(offset // (cut(width, unit) + U(1))), total - 1)
        while slot + 1 < total and cut(width, (slot + 1) * unit) <= offset:
            slot += 1
        x, start = _locate(tree, slot)
        offset, width = narrow(offset, width, start * unit, weights[x] * unit)
        if offset >= width:
            return REFUSED
        position, offset, width = refill(data, position, offset, width)
        out[i] = x
        weights[x] += 2
        _add_to(tree, x, 2)
    return finish_reading(data, position, offset)


@kernel
def write_ctw(nodes: Array, path: Array, mixed: Array, bits: Array, digits: Array) -> int:
    """Write bits by context-tree weighting."""
    position, width = BEGIN, WHOLE
    for i in range(bits.size):
        if is_full(digits, position):
            return FULL
        split = _next_split(nodes, path, mixed, bits, i)
        start, size = (split, context_model.TOTAL - split) if bits[i] else (0, split)
        position, width = write_step(digits, position, width, start, size)
    return finish_writing(digits, position)


@kernel
def read_ctw(nodes: Array, path: Array, mixed: Array, data: Array, at: int, out: Array) -> int:
    """Read what `write_ctw` wrote, and return where it ends."""
    position, offset, width = U(at), peek_word(data, U(at)), WHOLE
    for i in range(out.size):
        split = _next_split(nodes, path, mixed, out, i)
        out[i] = offset >= cut(width, split)
        start, size = (split, context_model.TOTAL - split) if out[i] else (0, split)
        offset, width = narrow(offset, width, start, size)
        if offset >= width:
            return REFUSED
        position, offset, width = refill(data, position, offset, width)
    return finish_reading(data, position, offset)
