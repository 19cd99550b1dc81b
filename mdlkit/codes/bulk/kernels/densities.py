"""Integers under a symmetric density: their slots, their costs, and their blocks.

An integer is sent as its distance from the integer nearest to the centre. Distances are grouped
into cells, as floats are: a cell is one integer wide, or about 2**-14 of the scale or of the
distance if that is more. The density picks the cell, and the place in it is sent as it is.
Every cell has spare slots, which absorb rounding and let any integer be sent.

Only operations that IEEE 754 rounds in one way decide the slots. docs/formats.md gives the format.
"""

import math
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from ...._support.checks import Array
from ...._support.jit import kernel
from .constants import FULL, REFUSED
from .floats import bits_of, exp2, log2, log2_ratio
from .machine import S, U, inlined, leading_zeros, peek_word
from .range_coder import (
    BEGIN,
    WHOLE,
    cut,
    finish_reading,
    finish_writing,
    is_full,
    narrow,
    refill,
    scratch,
    write_step,
)

#: Each doubling of the distance has 2**14 cells, and each cell has 2**14 spare slots.
_FINE, _SPARE = 14, 2**14
#: Distances from here on share the outermost cells. No cell's number is as large as `CELLS`.
FAR, CELLS = 2**62, 2**20
TOTAL = 2**63 - 1
#: The slots that the density shares out on each side of its centre.
_SIDE = 2**62 - CELLS * _SPARE
#: A table has 128 pieces for each of 64 doublings, so a float's top bits say which piece it is in.
PIECES, _REST = 64 * 128, 45
_FIRST_PIECE = 1023 * 128
_CHUNK = 512


@kernel
def round_all(values: Array, step: float, out: Array) -> bool:
    """Fill `out` with the nearest multiples of `step`. False if one is too close to call."""
    sure = True
    for i in range(values.size):
        steps = values[i] / step
        nearest = np.rint(steps)
        out[i] = S(nearest)
        sure &= abs(steps - nearest) + abs(steps) * 2.0**-50 < 0.5
    return sure


@inlined
def _height(df: float, z: float) -> float:
    """Student's density, up to a factor. With infinite `df` it is normal, and with 0 Laplace's."""
    if df == 0 or df == math.inf:
        return exp2(-1.4426950408889634 * (z if df == 0 else z * z / 2))
    u = z * z / df
    return exp2(-(df + 1) / 2 * (log2_ratio(u / (2 + u)) if u < 0.4 else log2(1 + u)))


@kernel
def fill_tails(df: float, tails: Array) -> None:
    """Put in each row of `tails` a cubic, for the slots beyond each point of one piece.

    It integrates the parabola through the density at the piece's ends and middle.
    """
    beyond = 0.0
    for piece in range(PIECES - 1, -1, -1):
        width = exp2(float((piece >> 7) - 7))
        z = (128 + (piece & 127)) * width - 1
        a, b, c = _height(df, z), _height(df, z + width / 2), _height(df, z + width)
        tails[piece, 1] = -width * a
        tails[piece, 2] = width * (3 * a - 4 * b + c) / 2
        tails[piece, 3] = width * (4 * b - 2 * a - 2 * c) / 3
        tails[piece, 0] = beyond = beyond + width * (a + 4 * b + c) / 6
    for piece in range(PIECES):
        for power in range(4):
            tails[piece, power] = tails[piece, power] / beyond * _SIDE


@inlined
def _piece(u: float) -> Any:
    """The piece of a table that holds ``u >= 1``, and how far into it `u` is."""
    word = min(bits_of(u) - (_FIRST_PIECE << _REST), (PIECES << _REST) - 1)
    return U(word >> _REST), (word & 2**_REST - 1) * 2.0**-_REST


@inlined
def frame(centre: float, scale: float) -> Any:
    """The nearest integer; the centre of the distances; the scale; log2 of the narrowest cell."""
    centre, scale = min(max(centre, -(2.0**60)), 2.0**60), min(max(scale, 2.0**-60), 2.0**60)
    nearest = np.rint(centre)
    return S(nearest), centre - nearest + 0.5, scale, max((bits_of(scale) >> 52) - 1023 - _FINE, 0)


@inlined
def _cell(distance: int, least: int) -> Any:
    """The cell of a distance, and log2 of its width. Negative cells mirror the others."""
    sign = distance >> 63
    size = min(distance ^ sign, FAR)
    shift = max(63 - _FINE - S(leading_zeros(U(size))), least)
    return ((shift - least << _FINE) + (size >> shift)) ^ sign, shift if size < FAR else 0


@inlined
def _edge(cell: int, least: int) -> Any:
    """The least distance in a cell."""
    doublings = max((abs(cell) >> _FINE) - 1, 0)
    size = abs(cell) - (doublings << _FINE) << least + doublings
    return size if cell >= 0 else -size


@inlined
def _start(tails: Array, at: Any, cell: int) -> Any:
    """A cell's first slot. The outermost cells reach to the ends, and none lies beyond them."""
    _, centre, scale, least = at
    z = (_edge(cell, least) - centre) / scale
    i, t = _piece(1 + abs(z))
    inner = _SIDE - S(tails[i, 0] + t * (tails[i, 1] + t * (tails[i, 2] + t * tails[i, 3])))
    start = 2**62 + cell * _SPARE + (inner if z >= 0 else -inner)
    return start if abs(cell) <= 63 - _FINE - least << _FINE else TOTAL * (cell > 0)


@inlined
def _place(tails: Array, at: Any, value: int) -> Any:
    """The first slot and the slots of a value's cell, and log2 of the cell's width."""
    cell, shift = _cell(value - at[0], at[3])
    start = _start(tails, at, cell)
    return start, _start(tails, at, cell + 1) - start, shift


@inlined
def cost(tails: Array, at: Any, value: int) -> float:
    """The bits of one value, apart from what lies beyond `FAR`."""
    _, size, shift = _place(tails, at, value)
    return shift - log2(size * 2.0**-63)  # type: ignore[no-any-return]


@inlined
def _frame_of(centres: Array, scales: Array, i: int) -> Any:
    """One centre, or one scale, stands for all."""
    return frame(centres[U(min(i, centres.size - 1))], scales[U(min(i, scales.size - 1))])


@kernel
def fill_costs(tails: Array, centres: Array, scales: Array, values: Array, out: Array) -> None:
    """The `cost` of each value."""
    for i in range(values.size):
        out[i] = cost(tails, _frame_of(centres, scales, i), values[i])


@kernel
def cell_of(centre: float, scale: float, distance: int) -> Any:
    """The cell of a distance."""
    return _cell(distance, frame(centre, scale)[3])[0]


@kernel
def extent(centre: float, scale: float, cell: int) -> Any:
    """A cell's least distance, and log2 of its width. An outermost cell gives its innermost."""
    least = frame(centre, scale)[3]
    distance = _edge(cell, least) if cell >= -(63 - _FINE - least << _FINE) else -FAR - 1
    return distance, _cell(distance, least)[1]


@kernel
def fill_starts(
    tails: Array, centre: float, scale: float, first: int, stride: int, out: Array
) -> None:
    """The first slots of evenly spaced cells."""
    at = frame(centre, scale)
    for i in range(out.size):
        out[i] = _start(tails, at, first + i * stride)


@inlined
def _guess(quantiles: Array, at: Any, offset: int, width: int) -> Any:
    """The cell that the message probably points into. It is no part of the format."""
    _, centre, scale, least = at
    above = width - offset
    i, t = _piece(0.5 * S(width >> U(1)) / max(S(min(offset, above) >> U(1)), 1))
    z = quantiles[i] + t * (quantiles[i + U(1)] - quantiles[i])
    distance = min(z * scale, float(FAR))
    return _cell(math.floor(centre + (distance if offset > above else -distance)), least)[0]


@inlined
def read_one(
    tails: Array, quantiles: Array, at: Any, data: Array, position: int, offset: int, width: int
) -> Any:
    """A value, and the reader's new state. If the message is damaged, its offset >= width."""
    low = _guess(quantiles, at, offset, width)
    high, reach = low + 1, 1
    start, stop = _start(tails, at, low), _start(tails, at, high)
    while cut(width, start) > offset:
        low, high, stop, reach = low - reach, low, start, 2 * reach
        start = _start(tails, at, low)
    while cut(width, stop) <= offset:
        if stop == TOTAL:
            return 0, position, width, width
        low, high, start, reach = high, high + reach, stop, 2 * reach
        stop = _start(tails, at, high)
    while high - low > 1:
        middle = (low + high) >> 1
        slot = _start(tails, at, middle)
        if cut(width, slot) <= offset:
            low, start = middle, slot
        else:
            high, stop = middle, slot
    offset, width = narrow(offset, width, start, stop - start)
    if offset >= width:
        return 0, position, offset, width
    position, offset, width = refill(data, position, offset, width)

    distance = _edge(low, at[3]) if start else -FAR - 1
    shift = _cell(distance, at[3])[1]
    if shift:
        size = 1 << 63 - shift
        place = min(S(offset / width * (1 << shift)), (1 << shift) - 1)
        place -= cut(width, place * size) > offset
        place += place + 1 < 1 << shift and cut(width, (place + 1) * size) <= offset
        offset, width = narrow(offset, width, place * size, size)
        if offset < width:
            position, offset, width = refill(data, position, offset, width)
        distance += place
    return at[0] + distance, position, offset, width


@intrinsic  # type: ignore[untyped-decorator]
def _on_the_stack(_: Any) -> Any:
    """Room for a chunk. The compiler knows that no table overlaps it, and so uses vectors."""

    def generate(context: Any, builder: Any, *unused: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_value_type(numba.int64), 4 * _CHUNK)

    return numba.types.CPointer(numba.int64)(), generate


@kernel
def write_all(
    tails: Array, centres: Array, scales: Array, values: Array, first: int, stop: int, digits: Array
) -> int:
    """Write each value with its own centre and scale."""
    position, width, places = BEGIN, WHOLE, numba.carray(_on_the_stack(), (4, _CHUNK))
    for begin in range(first, stop, _CHUNK):
        size = min(_CHUNK, stop - begin)
        for i in range(size):
            at, value = _frame_of(centres, scales, begin + i), values[U(begin + i)]
            start, slots, shift = _place(tails, at, value)
            places[0, U(i)], places[1, U(i)], places[2, U(i)] = start, slots, shift
            places[3, U(i)] = value - at[0] & (1 << shift) - 1
        for i in range(size):
            if is_full(digits, position + U(64)):
                return FULL
            position, width = write_step(digits, position, width, places[0, U(i)], places[1, U(i)])
            shift, low = places[2, U(i)], places[3, U(i)]
            if shift:
                position, width = write_step(
                    digits, position, width, low << 63 - shift, 1 << 63 - shift
                )
    return finish_writing(digits, position)


@kernel
def read_all(
    tails: Array,
    quantiles: Array,
    centres: Array,
    scales: Array,
    out: Array,
    data: Array,
    ends: Array,
    first: int,
    step: int,
) -> None:
    """Read lanes of `step` values that begin at the bits `ends`, and put there where they end.

    The lanes take turns, so that the processor works on one while another waits for a division.
    """
    state = scratch(3 * ends.size).view(np.uint64)
    for lane in range(ends.size):
        state[3 * lane], state[3 * lane + 2] = ends[lane], WHOLE
        state[3 * lane + 1], ends[lane] = peek_word(data, U(ends[lane])), REFUSED
    stop = min(first + ends.size * step, out.size)
    for turn in range(first, first + step):
        i, own = turn, U(0)
        while i < stop:
            position, offset, width = state[own], state[own + U(1)], state[own + U(2)]
            out[U(i)], position, offset, width = read_one(
                tails, quantiles, _frame_of(centres, scales, i), data, position, offset, width
            )
            if offset >= width:
                return
            state[own], state[own + U(1)], state[own + U(2)] = position, offset, width
            i, own = i + step, own + U(3)
    for lane in range(ends.size):
        ends[lane] = finish_reading(data, state[3 * lane], state[3 * lane + 1])


@kernel
def best_scale(
    tails: Array, centre: float, values: Array, counts: Array, digits: int, most: int, index: int
) -> Any:
    """The index, below `most`, of a scale that suits the values, and their bits under it.

    Index i stands for the float with those leading bits, counted from 1/16, whose fraction has
    `digits` bits. The search goes downhill from `index`, in steps that halve.
    """
    least, trial, step = math.inf, index, 1 << digits
    while step:
        bits = math.inf
        if 0 <= trial < most:
            at = frame(centre, S((1019 << 52) + (trial << 52 - digits)).view(np.float64))
            bits = 0.0
            for i in range(values.size):
                bits += counts[i] * cost(tails, at, values[i])
        if bits < least:
            least, index = bits, trial
        else:
            step = -step if step > 0 else -step >> 1
        trial = index + step
    return index, least
