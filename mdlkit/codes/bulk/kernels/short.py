"""`kt` and `ctw` below the size of a block, with the very bits of the coder in core/coder.py.

That coder's interval is under 2**192 wide while each total is under 2**63, so its width is three
words here, the highest first. `words` holds the low end while writing. While reading it holds the
message less the low end. Its last three words in use line up with the width.

numba's cache does not see edits to context_model.py or fenwick.py: clear the cache after one.
"""

from typing import Any

from ...._support.checks import Array
from ...._support.jit import kernel
from ...counting import fenwick
from ...universal import context_model
from .machine import S, U, high_product, inlined, leading_zeros

_HALF, _LOW = U(32), U(2**32 - 1)

_count_below = inlined(fenwick.count_below)
_locate = inlined(fenwick.locate)
_add_to = inlined(fenwick.add_to)
_next_split = inlined(context_model.next_split)


@inlined
def _divide_half(rest: int, half: int, divisor: int) -> Any:
    """One step of long division in base 2**32, by a divisor whose top bit is set."""
    digit = min(rest // (divisor >> _HALF), _LOW)
    high, low = rest >> _HALF, rest << _HALF | half
    while (high_product(digit, divisor), digit * divisor) > (high, low):
        digit -= U(1)
    return digit, low - digit * divisor


@inlined
def _divide(high: int, low: int, divisor: int) -> Any:
    """The quotient and the remainder of two words, where ``high < divisor < 2**63``."""
    if not high:
        return low // divisor, low % divisor
    shift = leading_zeros(divisor)
    high, low, divisor = high << shift | low >> U(64) - shift, low << shift, divisor << shift
    first, rest = _divide_half(high, low >> _HALF, divisor)
    second, rest = _divide_half(rest, low & _LOW, divisor)
    return first << _HALF | second, rest >> shift


@inlined
def _plus(a: Any, b: Any) -> Any:
    low, middle = a[2] + b[2], a[1] + b[1]
    carried = middle + U(low < b[2])
    return a[0] + b[0] + U(middle < b[1] or carried < middle), carried, low


@inlined
def _minus(a: Any, b: Any) -> Any:
    return _plus(_plus(a, (~b[0], ~b[1], ~b[2])), (U(0), U(0), U(1)))


@inlined
def _refine(width: Any, end: int, total: int) -> Any:
    """Add words as the coder does. Also gives the width in whole slots, and what is left over."""
    while not (width[0] or (width[1] and leading_zeros(width[1]) <= leading_zeros(total))):
        width, end = (width[1], width[2], U(0)), end + 1
    high, rest = _divide(U(0), width[0], total)
    middle, rest = _divide(rest, width[1], total)
    low, rest = _divide(rest, width[2], total)
    return end, width, (high, middle, low, rest, total)


@inlined
def _share(unit: Any, slots: int) -> Any:
    """``width * slots // total``."""
    high, middle, low, rest, total = unit
    count = U(slots)
    extra = _divide(high_product(rest, count), rest * count, total)[0]
    carries = high_product(middle, count), high_product(low, count), extra
    return _plus((high * count, middle * count, low * count), carries)


@inlined
def _window(words: Array, end: int) -> Any:
    return words[end - 3], words[end - 2], words[end - 1]


@inlined
def _move(words: Array, end: int, below: Any, reads: bool) -> None:
    """Raise the low end of the interval."""
    before = _window(words, end)
    after = _minus(before, below) if reads else _plus(before, below)
    words[end - 3], words[end - 2], words[end - 1] = after
    carries, i = not reads and after < before, end - 4
    while carries:
        words[i] += U(1)
        carries, i = words[i] == 0, i - 1


@inlined
def _roughly(x: Any) -> float:
    return (x[0] * 2.0**64 + x[1]) * 2.0**64 + x[2]  # type: ignore[no-any-return]


@kernel
def run_kt(weights: Array, tree: Array, symbols: Array, words: Array, reads: bool) -> Any:
    """Write `symbols` or fill them in. It returns the words in use, and the last width."""
    end, width = 3, (U(0), U(0), U(1))
    for i in range(symbols.size):
        total = 2 * i + weights.size
        end, width, unit = _refine(width, end, U(total))
        x, offset = S(symbols[i]), _window(words, end)
        if reads:
            x, _ = _locate(tree, min(S(_roughly(offset) / _roughly(width) * total), total - 1))
        while True:
            start = _count_below(tree, x)
            below, above = _share(unit, start), _share(unit, start + weights[x])
            if not reads or (below <= offset and offset < above):
                break
            x += 1 if below <= offset else -1
        _move(words, end, below, reads)
        width = _minus(above, below)
        if reads:
            symbols[i] = x
        weights[x] += 2
        _add_to(tree, x, 2)
    return end, width


@kernel
def run_ctw(nodes: Array, path: Array, mixed: Array, bits: Array, words: Array, reads: bool) -> Any:
    """The same for context-tree weighting."""
    end, width = 3, (U(0), U(0), U(1))
    for i in range(bits.size):
        end, width, unit = _refine(width, end, U(context_model.TOTAL))
        zero = _share(unit, _next_split(nodes, path, mixed, bits, i))
        if reads:
            bits[i] = zero <= _window(words, end)
        if bits[i]:
            _move(words, end, zero, reads)
        width = _minus(width, zero) if bits[i] else zero
    return end, width
