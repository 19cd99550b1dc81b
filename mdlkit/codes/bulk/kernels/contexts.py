"""Symbols predicted from the symbols before them, one binary digit at a time.

A single binary trie holds all the counts. A node stands for some whole symbols, which are a
context, and the first digits of the next. So the node that a context reaches at the end of a
symbol is the next context that is one symbol longer, and no context is ever looked up.

Only +, * and / touch the floats, in a fixed order, so every machine predicts the same.
"""

from typing import Any

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from .constants import FULL, REFUSED
from .floats import log2
from .machine import U, inlined, peek_word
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

TOTAL = 2**63 - 1
MEASURE, WRITE, READ = range(3)
#: A node has two counts, two children, and the odds of its own estimate against longer contexts'.
#: Node 0 is the root, and the cell after the path says how many others there are.
_CHILD, _ODDS = 2, 2
_MOST_ODDS = 2.0**500
#: Weighting adds 1 / k to each count, and at least this. In text most digits are certain.
_LEAST_PRIOR = 1 / 16


@inlined
def _predict(model: Any, low: int, half: int) -> int:
    """The slots of a 0 as the digit that picks ``half`` of the symbols from `low` on."""
    nodes, odds, path, own, mixed, k, weighs = model
    depth = own.size - 1
    if low + half >= k:
        return TOTAL
    prior = max(1 / k, _LEAST_PRIOR)
    zero, one = (prior, prior) if weighs else (half / 2, min(half, k - low - half) / 2)
    chance = 0.0
    for d in range(depth, -1 if weighs else depth - 1, -1):
        i = U(path[d])
        own[d] = (nodes[i, 0] + zero) / (nodes[i, 0] + nodes[i, 1] + (zero + one))
        ratio = odds[i, _ODDS]
        mixed[d] = chance = own[d] if d == depth else (ratio * own[d] + chance) / (ratio + 1)
    return int(chance * 2.0**63)


@inlined
def _learn(model: Any, digit: int, counts: bool, is_last: bool) -> None:
    """Go on to the next digit, and count this one unless it was certain."""
    nodes, odds, path, own, mixed, _, weighs = model
    depth = own.size - 1
    for d in range(depth, -1, -1):
        i = U(path[d])
        nodes[i, digit] += counts
        if counts and weighs and d < depth:
            gain = (1 - own[d]) / (1 - mixed[d + 1]) if digit else own[d] / mixed[d + 1]
            odds[i, _ODDS] = min(max(odds[i, _ODDS] * gain, 1 / _MOST_ODDS), _MOST_ODDS)
        if d + is_last <= depth:
            if not nodes[i, _CHILD + digit]:
                path[-1] += 1
                nodes[i, _CHILD + digit], odds[path[-1], _ODDS] = path[-1], 1
            path[d + is_last] = nodes[i, _CHILD + digit]
    if is_last:
        path[0] = 0


@kernel
def predict(model: Any, low: int, half: int) -> int:
    """`_predict`, for Python."""
    return _predict(model, low, half)


@kernel
def learn(model: Any, digit: int, counts: bool, is_last: bool) -> None:
    """`_learn`, for Python."""
    _learn(model, digit, counts, is_last)


@kernel
def _begin(model: Any, digits: int) -> None:
    model[1][0, _ODDS] = 1
    for i in range((model[3].size - 1) * digits):
        _learn(model, 0, False, (i + 1) % digits == 0)


def new_model(k: int, depth: int, weighs: bool, most_nodes: int) -> Any:
    """A model that has seen nothing, and whose context is all zeros."""
    nodes, path = np.zeros((most_nodes, 6), np.int32), np.zeros(depth + 2, np.int64)
    model = nodes, nodes.view(float), path, np.zeros(depth + 1), np.zeros(depth + 1), k, weighs
    _begin(model, (k - 1).bit_length())
    return model


@kernel
def run(
    model: Any, top: int, task: int, symbols: Array, digits: Array, data: Array, at: int
) -> Any:
    """Measure `symbols`, write them to `digits`, or read them from `data`, as `task` says.

    `top` is the value of a symbol's first digit. It returns the length or the end, and the bits.
    """
    position, width, bits = BEGIN if task == WRITE else U(at), WHOLE, 0.0
    offset = peek_word(data, position)
    for i in range(symbols.size):
        low, half = 0, top
        while half:
            split, digit = _predict(model, low, half), 0
            if split < TOTAL:
                digit = int(
                    offset >= cut(width, split) if task == READ else symbols[i] >= low + half
                )
                start, size = (split, TOTAL - split) if digit else (0, split)
                if task == MEASURE:
                    bits -= log2(size * 2.0**-63)
                elif task == WRITE:
                    if is_full(digits, position):
                        return FULL, bits
                    position, width = write_step(digits, position, width, start, size)
                else:
                    offset, width = narrow(offset, width, start, size)
                    if offset >= width:
                        return REFUSED, bits
                    position, offset, width = refill(data, position, offset, width)
            _learn(model, digit, split < TOTAL, half == 1)
            low, half = low + digit * half, half >> 1
        if task == READ:
            symbols[i] = low
    if task == WRITE:
        return finish_writing(digits, position), bits
    return finish_reading(data, position, offset), bits
