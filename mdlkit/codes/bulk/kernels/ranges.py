"""The models that drive the range coder: kt and ctw.

numba's cache does not see edits to the modules imported here: clear the cache after one.
"""

from ...._support.checks import Array
from ...._support.jit import kernel
from ...counting import fenwick
from ...universal import context_model
from .constants import FULL, REFUSED
from .machine import S, U, inlined, peek_word
from .range_coder import (
    BEGIN,
    WHOLE,
    cut,
    finish_reading,
    finish_writing,
    is_full,
    narrow,
    refill,
    write_step,
)

_count_below = inlined(fenwick.count_below)
_locate = inlined(fenwick.locate)
_add_to = inlined(fenwick.add_to)
_next_split = inlined(context_model.next_split)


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
