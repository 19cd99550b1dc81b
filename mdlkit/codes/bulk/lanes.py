"""Arithmetic blocks: running the range coder, and splitting a long array into lanes.

Lanes are coded independently, so they can run side by side and on several cores. Their number
depends on the message alone.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from bitarray import bitarray
from bitarray.util import ba2int, int2ba

from ..._support.checks import Array
from ..core.coder import CUT_SHORT, DAMAGED
from ..core.errors import DecodeError, LimitError
from .blocks import BlockCode, as_bytes, as_integers, frozen
from .kernels.constants import FULL, REFUSED
from .threads import in_threads, thread_count

#: The most steps in one run of the range coder. More could overflow one of the writer's digits.
MAX_STEPS = 2 * 10**9
#: From this many steps on, a block begins with a header. Each lane has at least half as many.
HEADED = 2**16
_MOST_LANES = 32
#: The header's fields: log2 of the lanes, and the width of each lane's length.
_LANES_FIELD, _WIDTH_FIELD = 3, 6

#: ``write(first, stop, digits)`` codes those steps into `digits`, and returns their length.
Write: TypeAlias = Callable[[int, int, Array], int]


class Laned(BlockCode[Array]):
    """An array of symbols whose distributions are known beforehand."""

    _is_arithmetic = True
    #: The steps of the coder, which are fewer than `n` where it takes symbols in groups.
    _count: int

    def _writer(self, symbols: Array) -> Write:
        raise NotImplementedError

    def _reader(self) -> tuple[Callable[..., None], Array]:
        """``read(data, at, first, step)``, and the array that it fills.

        It reads lanes of `step` steps from step `first` on, and changes each of the bit
        positions `at` from a lane's start to its end.
        """
        raise NotImplementedError

    def _pack(self, x: Any) -> bitarray:
        symbols, n = as_integers(x, self.n), self._count
        write = self._writer(self._member(symbols) if symbols.dtype.hasobject else symbols)
        try:
            return write_lane(write, n) if n < HEADED else _write_lanes(write, n)
        except _Refused:
            self._member(symbols)
            raise

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        read, out = self._reader()
        if self._count >= HEADED:
            return out, _read_lanes(read, bits, start, self._count)
        read(as_bytes(bits), at := np.array([start]), 0, self._count)
        return out, checked_end(at.item(), bits)


class _Refused(ValueError):
    """A kernel met a symbol that cannot be sent. The code finds out which."""


def write_lane(write: Write, n: int) -> bitarray:
    """The first `n` steps in one run of the coder."""
    digits, size = _run(write, 0, n, np.zeros(n // 2 + 8, np.uint64))
    return bitarray(None, "big", digits)[:size]


def _run(write: Write, first: int, stop: int, digits: Array) -> tuple[Array, int]:
    """A lane's bytes and its length in bits, with more room until it fits."""
    if stop - first > MAX_STEPS:
        raise LimitError(f"an arithmetic block takes at most {MAX_STEPS:,} symbols; split it")
    while (size := write(first, stop, digits)) == FULL:
        digits = np.zeros(4 * len(digits), np.uint64)
    if size == REFUSED:
        raise _Refused
    return digits, size


def checked_end(end: int, bits: bitarray) -> int:
    """Where a kernel says that a block ends, if that is right and within the message."""
    if not 0 <= end <= len(bits):
        raise DecodeError(DAMAGED if end == REFUSED else CUT_SHORT)
    return end


def _write_lanes(write: Write, n: int) -> bitarray:
    """As many lanes as 0.01% of the length pays for, judged first from a sample.

    Large buffers come from NumPy, whose huge pages are quicker to fill than many small ones.
    """

    def run(lane: int) -> tuple[Array, int]:
        return _run(write, lane * step, min((lane + 1) * step, n), digits[lane])

    size, count = 64 * len(write_lane(write, n // 64)), _MOST_LANES + 1
    while (fewer := _affordable(n, size)) < count:
        count, step = fewer, -(-n // fewer)
        digits = np.zeros((count, (size + n) // (24 * count)), np.uint64)
        lanes, lengths = zip(*in_threads(run, range(count), n), strict=True)
        size = sum(lengths)

    header = int2ba(count.bit_length() - 1, _LANES_FIELD, "big")
    if count > 1:
        width = max(lengths[:-1]).bit_length()
        header += int2ba(width, _WIDTH_FIELD, "big")
        for length in lengths[:-1]:
            header += int2ba(length, width, "big")
    bits = bitarray(None, "big", data := np.empty((len(header) + size) // 8 + 16, np.uint8))
    bits[: (end := len(header))] = header
    for lane, length in zip(lanes, lengths, strict=True):
        whole = bitarray(None, "big", lane[: length // 64 + 1])  # the next lane covers the excess
        bits[end : end + len(whole)] = whole
        end += length
    return frozen(data, end)


def _read_lanes(read: Callable[..., None], bits: bitarray, start: int, n: int) -> int:
    def field(width: int) -> int:
        nonlocal start
        start = checked_end(start + width, bits)
        return ba2int(bits[start - width : start]) if width else 0

    count = 1 << field(_LANES_FIELD)
    if count > _most_lanes(n):
        raise DecodeError(f"the message is damaged: its block cannot have {count} lanes")
    width = field(_WIDTH_FIELD) if count > 1 else 0
    lengths = [field(width) for _ in range(count - 1)]
    starts = list(accumulate(lengths, initial=start))
    checked_end(starts[-1], bits)

    data, at, step = as_bytes(bits), np.array(starts), -(-n // count)
    together = min(max(count // thread_count(n), 1), 8)
    in_threads(
        lambda i: read(data, at[i : i + together], i * step, step), range(0, count, together), n
    )
    return checked_end(int(at[-1]) if at[:-1].tolist() == starts[1:] else REFUSED, bits)


def _most_lanes(n: int) -> int:
    return min(2 * n // HEADED, _MOST_LANES)


def _affordable(n: int, size: int) -> int:
    """The most lanes, a power of two, whose lengths and endings take 0.01% of `size` bits."""
    most = min(_most_lanes(n), size // 10_000 // (size.bit_length() + 2))
    return 1 << max(most.bit_length() - 1, 0)
