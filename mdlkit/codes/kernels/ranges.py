"""The range coder of arithmetic blocks, and the models that drive it.

The state is an interval of `width` units of ``2**-(position + 64)``, with `width` at least 2**63.
A symbol owns the slots ``[start, stop)`` of 2**63. The writer adds up where the intervals begin
in 32-bit digits, and carries once at the end. The reader keeps the `offset` of the message above
that sum. docs/formats.md gives the format.
"""

import math
from typing import Any

import numpy as np

from ..._support.checks import Array
from ..._support.jit import kernel
from .. import context_model, tally
from ..lanes import FULL, REFUSED
from .machine import U, high_product, leading_zeros, peek, peek_word

#: The fewest slots that a symbol is given. A rarer one uses a part of them.
_CELL = 2**20
_WHOLE = U(2**64 - 1)
_DIGIT = U(2**32 - 1)

_count_below = kernel(tally.count_below)
_locate = kernel(tally.locate)
_add_to = kernel(tally.add_to)
_next_split = kernel(context_model.next_split)


@kernel
def _cut(width: int, slot: int) -> int:
    return high_product(width, U(slot) << U(1))


@kernel
def _add(digits: Array, position: int, value: int) -> None:
    index, shift = position >> U(5), position & U(31)
    digits[index] += value >> U(32) >> shift
    digits[index + U(1)] += value >> shift & _DIGIT
    digits[index + U(2)] += value << (U(32) - shift) & _DIGIT


@kernel
def _write(digits: Array, position: int, width: int, start: int, stop: int) -> Any:
    below = _cut(width, start)
    _add(digits, position, below)
    width = _cut(width, stop) - below
    shift = leading_zeros(width)
    return position + shift, width << shift


@kernel
def _read(data: Array, position: int, offset: int, below: int, above: int) -> Any:
    shift = leading_zeros(above - below)
    fresh = peek(data, position + U(64)) >> U(1) >> (U(63) - shift)
    return position + shift, (offset - below) << shift | fresh, (above - below) << shift


@kernel
def _is_full(digits: Array, position: int) -> bool:
    return (position >> U(5)) + U(5) >= U(digits.size)  # type: ignore[no-any-return]


@kernel
def _finish_writing(digits: Array, position: int) -> int:
    """End on the first quarter-word inside the interval, and turn `digits` into the bytes."""
    if _is_full(digits, position):
        return FULL
    _add(digits, position, _WHOLE >> U(2))
    count, carry = np.int64(position >> U(5)) + 3, U(0)
    for i in range(count - 1, -1, -1):
        carry += digits[i]
        digits[i], carry = carry & _DIGIT, carry >> U(32)
    data = digits.view(np.uint8)
    for i in range(count):
        digit = digits[i]
        for j in range(4):
            data[U(4 * i) + U(j)] = digit >> U(24 - 8 * j)
    return np.int64(position) + 2  # type: ignore[return-value]


@kernel
def _finish_reading(data: Array, position: int, offset: int) -> int:
    """Where the message ends, if it ends as the writer ends it."""
    following = peek_word(data, position) & _WHOLE >> U(2)
    if offset < following or (offset - following) >> U(62):
        return REFUSED
    return np.int64(position) + 2  # type: ignore[return-value]


# Weights in floating point become slots by operations that every machine rounds alike.


@kernel
def _scale(weights: Array) -> float:
    """Slots per unit of weight, leaving room for rounding and for a cell each."""
    total = 0.0
    for j in range(weights.size):
        total += weights[j]
    return (2.0**63 - 2.0 * _CELL * weights.size) / total


@kernel
def _slots(weight: float, scale: float) -> Any:
    return max(np.int64(weight * scale), _CELL)


@kernel
def _rare(weight: float, scale: float) -> Any:
    """The slots that a symbol uses of its cell, and how often the interval is then halved."""
    if weight * scale >= _CELL:
        return _CELL, 0
    fraction, exponent = math.frexp(weight)
    fraction, more = math.frexp(fraction * scale)
    return np.int64(fraction * _CELL), 20 - exponent - more


@kernel
def _read_rare(
    data: Array, position: int, offset: int, width: int, start: int, weight: float, scale: float
) -> Any:
    """As `_read`; the width is 0 if the message points into the unused part of the cell."""
    slots, halvings = _rare(weight, scale)
    below, above = _cut(width, start), _cut(width, np.int64(start) + slots)
    if offset >= above:
        return position, offset, U(0)
    position, offset, width = _read(data, position, offset, below, above)
    for _ in range(halvings):
        doubled = offset << U(1) | peek(data, position + U(64)) >> U(63)
        if offset >> U(63) or doubled >= width:
            return position, offset, U(0)
        position, offset = position + U(1), doubled
    return position, offset, width


@kernel
def static_bounds(weights: Array) -> Array:
    """Where each symbol's slots begin, and where the last ones end."""
    bounds, scale = np.zeros(weights.size + 1, np.int64), _scale(weights)
    for j in range(weights.size):
        bounds[j + 1] = bounds[j] + _slots(weights[j], scale)
    return bounds


@kernel
def static_guide(bounds: Array, bits: int) -> Array:
    """The owner of the first slot in each of ``2**bits`` equal parts."""
    guide, symbol = np.empty(1 << bits, np.uint32), 0
    for part in range(guide.size):
        while symbol < bounds.size - 2 and bounds[symbol + 1] <= part << (63 - bits):
            symbol += 1
        guide[part] = symbol
    return guide


@kernel
def write_static(weights: Array, bounds: Array, symbols: Array, digits: Array) -> int:
    """Write symbols that share one distribution."""
    position, width, scale = U(0), _WHOLE, _scale(weights)
    for i in range(symbols.size):
        x = U(symbols[i])
        if x >= U(weights.size):
            return REFUSED
        if _is_full(digits, position):
            return FULL
        start, stop, halvings = bounds[x], bounds[x + U(1)], 0
        if stop - start == _CELL:
            if weights[x] == 0:
                return REFUSED
            slots, halvings = _rare(weights[x], scale)
            stop = start + slots
        position, width = _write(digits, position, width, start, stop)
        position += U(halvings)
    return _finish_writing(digits, position)


@kernel
def read_static(
    weights: Array, bounds: Array, guide: Array, data: Array, at: Array, out: Array, step: int
) -> None:
    """Read lanes of `step` symbols that begin at the bits `at`, and put there where they end.

    The lanes take turns, so that the processor works on one while another waits for a division.
    """
    scale, bits = _scale(weights), U(63) - leading_zeros(U(guide.size))
    state = np.empty((at.size, 3), np.uint64)
    for lane in range(at.size):
        state[lane] = U(at[lane]), peek_word(data, U(at[lane])), _WHOLE
    at[:] = REFUSED
    for first in range(step):
        for lane in range(at.size):
            i = U(first + lane * step)
            if i >= U(out.size):
                break
            position, offset, width = state[lane, 0], state[lane, 1], state[lane, 2]
            x = U(guide[offset // ((width >> bits) + U(1))])  # never past the right symbol
            above = _cut(width, bounds[x + U(1)])
            if offset >= above:
                x = _search(bounds, x + U(1), offset, width)
                if x == U(weights.size):
                    return
                above = _cut(width, bounds[x + U(1)])
            if bounds[x + U(1)] - bounds[x] == _CELL:
                position, offset, width = _read_rare(
                    data, position, offset, width, bounds[x], weights[x], scale
                )
                if not width:
                    return
            else:
                below = _cut(width, bounds[x])
                position, offset, width = _read(data, position, offset, below, above)
            out[i] = x
            state[lane, 0], state[lane, 1], state[lane, 2] = position, offset, width
    for lane in range(at.size):
        at[lane] = _finish_reading(data, state[lane, 0], state[lane, 1])


@kernel
def _search(bounds: Array, low: int, offset: int, width: int) -> Any:
    """The last bound at or below the offset, from `low`, which is the likeliest."""
    high, middle = U(bounds.size), low + U(1)
    while low + U(1) < high:
        if _cut(width, bounds[middle]) <= offset:
            low = middle
        else:
            high = middle
        middle = (low + high) >> U(1)
    return low


@kernel
def write_rows(rows: Array, symbols: Array, digits: Array) -> int:
    """Write each symbol with its own row of weights."""
    position, width = U(0), _WHOLE
    for i in range(symbols.size):
        row, x = rows[i], U(symbols[i])
        if x >= U(row.size) or row[x] == 0:
            return REFUSED
        if _is_full(digits, position):
            return FULL
        scale, start = _scale(row), 0
        for j in range(row.size):
            start += _slots(row[j], scale) * (U(j) < x)
        slots, halvings = _slots(row[x], scale), 0
        if slots == _CELL:
            slots, halvings = _rare(row[x], scale)
        position, width = _write(digits, position, width, start, start + slots)
        position += U(halvings)
    return _finish_writing(digits, position)


@kernel
def read_rows(rows: Array, data: Array, at: int, out: Array) -> int:
    """Read what `write_rows` wrote, and return where it ends."""
    position, offset, width = U(at), peek_word(data, U(at)), _WHOLE
    bounds = np.zeros(rows.shape[1] + 1, np.int64)
    for i in range(out.size):
        row, x, stop = rows[i], U(0), 0
        scale = _scale(row)
        for j in range(row.size):
            stop += _slots(row[j], scale)
            bounds[j + 1] = stop
            x += U(_cut(width, stop) <= offset)
        if x == U(row.size):
            return REFUSED
        start, stop = bounds[x], bounds[x + U(1)]
        if stop - start == _CELL:
            position, offset, width = _read_rare(
                data, position, offset, width, start, row[x], scale
            )
            if not width:
                return REFUSED
        else:
            below, above = _cut(width, start), _cut(width, stop)
            position, offset, width = _read(data, position, offset, below, above)
        out[i] = x
    return _finish_reading(data, position, offset)


@kernel
def write_kt(weights: Array, tree: Array, symbols: Array, digits: Array) -> int:
    """Write symbols by the add-half rule. `weights` are all 1, and `tree` is their tally."""
    position, width = U(0), _WHOLE
    for i in range(symbols.size):
        if _is_full(digits, position):
            return FULL
        x, unit = np.int64(symbols[i]), (2**63 - 1) // (2 * i + weights.size)
        start = _count_below(tree, x)
        position, width = _write(digits, position, width, start * unit, (start + weights[x]) * unit)
        weights[x] += 2
        _add_to(tree, x, 2)
    return _finish_writing(digits, position)


@kernel
def read_kt(weights: Array, tree: Array, data: Array, at: int, out: Array) -> int:
    """Read what `write_kt` wrote, and return where it ends."""
    position, offset, width = U(at), peek_word(data, U(at)), _WHOLE
    for i in range(out.size):
        total = 2 * i + weights.size
        unit = (2**63 - 1) // total
        if offset >= _cut(width, total * unit):
            return REFUSED
        slot = min(np.int64(offset // (_cut(width, unit) + U(1))), total - 1)
        while _cut(width, (slot + 1) * unit) <= offset:
            slot += 1
        x, start = _locate(tree, slot)
        below, above = _cut(width, start * unit), _cut(width, (start + weights[x]) * unit)
        position, offset, width = _read(data, position, offset, below, above)
        out[i] = x
        weights[x] += 2
        _add_to(tree, x, 2)
    return _finish_reading(data, position, offset)


@kernel
def write_ctw(nodes: Array, path: Array, mixed: Array, bits: Array, digits: Array) -> int:
    """Write bits by context-tree weighting."""
    position, width = U(0), _WHOLE
    for i in range(bits.size):
        if _is_full(digits, position):
            return FULL
        split = _next_split(nodes, path, mixed, bits, i)
        start, stop = (split, context_model.TOTAL) if bits[i] else (0, split)
        position, width = _write(digits, position, width, start, stop)
    return _finish_writing(digits, position)


@kernel
def read_ctw(nodes: Array, path: Array, mixed: Array, data: Array, at: int, out: Array) -> int:
    """Read what `write_ctw` wrote, and return where it ends."""
    position, offset, width = U(at), peek_word(data, U(at)), _WHOLE
    for i in range(out.size):
        middle = _cut(width, _next_split(nodes, path, mixed, out, i))
        out[i] = offset >= middle
        below, above = (middle, _cut(width, context_model.TOTAL)) if out[i] else (U(0), middle)
        if offset >= above:
            return REFUSED
        position, offset, width = _read(data, position, offset, below, above)
    return _finish_reading(data, position, offset)
