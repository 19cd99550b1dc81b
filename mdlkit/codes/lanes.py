"""Arithmetic blocks: running the range coder, and splitting a long array into lanes.

Lanes are coded independently, so they can run side by side and on several cores. Their number
depends on the message alone.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, TypeAlias, TypeVar

import numpy as np
from bitarray import bitarray
from bitarray.util import ba2int, int2ba

from .._support.checks import Array
from .coder import CUT_SHORT
from .errors import DecodeError

J = TypeVar("J")
R = TypeVar("R")

#: From this many symbols on, a block begins with a header. Each lane has at least half as many.
HEADED = 2**16
_MOST_LANES = 32
#: The header's fields: log2 of the lanes, and the width of each lane's length.
_LANES_FIELD, _WIDTH_FIELD = 3, 6
#: What a writing kernel returns in place of a length; a reading kernel returns `REFUSED`.
REFUSED, FULL = -1, -2

#: ``write(first, stop, digits)`` codes those symbols into `digits`, and returns their length.
Write: TypeAlias = Callable[[int, int, Array], int]
#: ``read(at, first, out, step)`` fills `out` from lanes of `step` symbols, the first of which is
#: symbol `first`. It changes each of the bit positions `at` from a lane's start to its end.
Read: TypeAlias = Callable[[Array, int, Array, int], Any]


class Refused(ValueError):
    """A kernel met a symbol that cannot be sent. The caller finds out which."""


def write_lane(write: Write, first: int, stop: int) -> bitarray:
    """One run of the coder, with more room until it fits."""
    room = (stop - first) // 3 + 8
    while (size := write(first, stop, digits := np.zeros(room, np.uint64))) == FULL:
        room *= 4
    if size == REFUSED:
        raise Refused
    return bitarray(buffer=digits, endian="big")[:size]


def write_lanes(write: Write, n: int) -> bitarray:
    """A block of `n` symbols, in as many lanes as 0.01% of its length pays for."""
    if n < HEADED:
        return write_lane(write, 0, n)
    count = _affordable(n, 64 * len(write_lane(write, 0, n // 64)))
    while True:
        step = -(-n // count)
        lanes = _in_threads(lambda i: write_lane(write, i, min(i + step, n)), range(0, n, step))  # noqa: B023
        if count <= (fewer := _affordable(n, sum(map(len, lanes)))):
            break
        count = fewer
    bits = int2ba(count.bit_length() - 1, _LANES_FIELD, "big")
    if count > 1:
        width = max(map(len, lanes[:-1])).bit_length()
        bits += int2ba(width, _WIDTH_FIELD, "big")
        for lane in lanes[:-1]:
            bits += int2ba(len(lane), width, "big")
    for lane in lanes:
        bits += lane
    return bits


def read_lanes(read: Read, bits: bitarray, start: int, n: int) -> tuple[Array, int]:
    """The symbols of a block, and where it ends."""
    if n < HEADED:
        at, out = np.array([start]), np.empty(n, np.int64)
        read(at, 0, out, n)
        return out, checked_end(at.item(), bits)

    def field(width: int) -> int:
        nonlocal start
        start = checked_end(start + width, bits)
        return ba2int(bits[start - width : start]) if width else 0

    count = 1 << field(_LANES_FIELD)
    if count > _most_lanes(n):
        raise DecodeError(f"the message is damaged: {n:,} symbols cannot have {count} lanes")
    width = field(_WIDTH_FIELD) if count > 1 else 0
    lengths = [field(width) for _ in range(count - 1)]
    starts = list(accumulate(lengths, initial=start))
    checked_end(starts[-1], bits)

    at, out, step = np.array(starts), np.empty(n, np.int64), -(-n // count)
    group = min(max(count // _threads(), 1), 4)
    _in_threads(
        lambda i: read(at[i : i + group], i * step, out[i * step : (i + group) * step], step),
        range(0, count, group),
    )
    return out, checked_end(int(at[-1]) if at[:-1].tolist() == starts[1:] else REFUSED, bits)


def checked_end(end: int, bits: bitarray) -> int:
    """Where a kernel says that a block ends, if that is right and within the message."""
    if end == REFUSED:
        raise DecodeError("the bits are not a codeword: the message is cut short or damaged")
    if end > len(bits):
        raise DecodeError(CUT_SHORT)
    return end


def _most_lanes(n: int) -> int:
    return min(2 * n // HEADED, _MOST_LANES)


def _affordable(n: int, size: int) -> int:
    """The most lanes, a power of two, whose lengths and endings take 0.01% of `size` bits."""
    most = min(_most_lanes(n), size // 10_000 // (size.bit_length() + 2))
    return 1 << max(most.bit_length() - 1, 0)


def _threads() -> int:
    """The cores that this process may use, unless NUMBA_NUM_THREADS says fewer."""
    from numba import config

    return int(config.NUMBA_NUM_THREADS)


def _in_threads(function: Callable[[J], R], jobs: Sequence[J]) -> list[R]:
    if min(len(jobs), _threads()) == 1:
        return list(map(function, jobs))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_threads()) as pool:
        return list(pool.map(function, jobs))
