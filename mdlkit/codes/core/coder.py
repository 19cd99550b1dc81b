"""The arithmetic coder that turns choices into bits.

The state is an interval ``[low, low + width)`` of integers, in units of ``2**-position``. A
choice keeps the slots ``[start, stop)`` of `total`. Invariants, the same in both directions:

- Before a choice, the units are refined until each slot is at least 2**63 of them wide. So
  rounding costs under 2**-62 bits a choice, and nothing when every total is a power of two.
- An interval ends with the shortest dyadic interval inside it. Whatever bits follow stay
  inside, which makes the code prefix-free and less than 2 bits longer than the ideal.
"""

from typing import TYPE_CHECKING, Any, TypeVar

from bitarray import bitarray
from bitarray.util import ba2int, int2ba
from gmpy2 import mpz

from ..._support.checks import show
from .errors import DecodeError

if TYPE_CHECKING:
    from .code import Choice

T = TypeVar("T")

_WORD = 64
#: From here on GMP does the arithmetic, since Python divides in quadratic time.
_HUGE = 2**2048
CUT_SHORT = "the message is cut short"
DAMAGED = "the bits are not a codeword: the message is cut short or damaged"


def as_bits(bits: Any) -> bitarray:
    """A big-endian bitarray, from a bitarray, a string such as "0110" or a sequence of bits."""
    if isinstance(bits, bitarray) and bits.endian == "big":
        return bits
    if isinstance(bits, bytes | bytearray | memoryview):
        raise TypeError("bits must be bits, not bytes; read stored bytes with loads or from_bytes")
    try:
        return bitarray(bits if isinstance(bits, str) else list(bits), endian="big")
    except (TypeError, ValueError) as error:
        raise type(error)(f"bits must be a sequence of 0 and 1, not {show(bits)}") from None


def _refinement(width: int, total: int) -> int:
    """How many bits to add to the state before a choice: whole words, as few as will do."""
    lacking = total.bit_length() + _WORD - width.bit_length()
    return -(-lacking // _WORD) * _WORD if lacking > 0 else 0


def _share(width: int, start: int, stop: int, total: int) -> tuple[int, int]:
    """Where the slots begin within an interval, and their width."""
    whole = width if total < _HUGE else mpz(width)
    below = whole * start // total
    return int(below), int(whole * stop // total - below)


def shortest_ending(low: int, width: int) -> tuple[int, int]:
    """The first of the widest intervals ``[i << k, (i + 1) << k)`` that fit, as (i, k)."""
    k = width.bit_length() - 1
    if (-(-low >> k) + 1) << k > low + width:
        k -= 1
    return -(-low >> k), k


class Writer:
    """Writes a message. Only the last `_held` bits of `low` are kept as a number."""

    def __init__(self) -> None:
        self._bits = bitarray(endian="big")
        self._low, self._width, self._held = 0, 1, 0

    def write(self, choice: "Choice[T]", x: T) -> None:
        """Narrow the interval to the slots of `x`."""
        (start, stop), total = choice.span(x), choice.total
        if shift := _refinement(self._width, total):
            keep = self._width.bit_length()
            if self._held - keep >= 8 * _WORD:
                self._emit(self._low >> keep, self._held - keep)
                self._low, self._held = self._low & ((1 << keep) - 1), keep
            self._low <<= shift
            self._width <<= shift
            self._held += shift
        below, self._width = _share(self._width, start, stop, total)
        self._low += below

    def finish(self) -> bitarray:
        """End the interval and return the message so far, to which a block may be appended."""
        index, k = shortest_ending(self._low, self._width)
        self._emit(index, self._held - k)
        self._low, self._width, self._held = 0, 1, 0
        return self._bits

    def _emit(self, value: int, count: int) -> None:
        if value >> count:  # a carry into the bits already written
            last_zero = self._bits.find(0, right=True)
            self._bits[last_zero:] = 0
            self._bits[last_zero] = 1
        if count:
            self._bits += int2ba(int(value & ((1 << count) - 1)), count, "big")


class Reader:
    """Reads a message. `_offset` is how far above `low` the bits up to `_position` point."""

    def __init__(self, bits: bitarray, start: int) -> None:
        self._bits = bits
        self.restart(start)

    def restart(self, start: int) -> None:
        """Begin a new interval at bit `start`."""
        self._start = self._position = start
        self._offset, self._width = 0, 1

    def read(self, choice: "Choice[T]") -> T:
        """The option whose slots the message points into."""
        unread = len(self._bits) - self._position + self._width.bit_length()
        if choice.least_bits > unread:
            raise DecodeError(CUT_SHORT)
        total = choice.total
        if shift := _refinement(self._width, total):
            self._offset = self._offset << shift | self._peek(self._position, shift)
            self._width <<= shift
            self._position += shift
        above = (self._offset + 1 if total < _HUGE else mpz(self._offset + 1)) * total
        x, start, stop = choice.find(int((above - 1) // self._width))
        below, self._width = _share(self._width, start, stop, total)
        self._offset -= below
        return x

    def finish(self) -> int:
        """Check that the interval ends as the writer ends it, and return where."""
        count = min(self._width.bit_length(), self._position - self._start)
        window = self._peek(self._position - count, count)
        index, k = shortest_ending(window - self._offset, self._width)
        if self._position - k > len(self._bits):
            raise DecodeError(CUT_SHORT)
        if window >> k != index:
            raise DecodeError(DAMAGED)
        return self._position - k

    def _peek(self, start: int, count: int) -> int:
        """Bits as a number. Zeros stand in past the end; `finish` refuses to rely on them."""
        found = self._bits[start : start + count]
        return ba2int(found) << (count - len(found)) if found else 0
