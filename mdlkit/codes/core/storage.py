"""Storing a message as bytes."""

from typing import Any

from bitarray import bitarray, frozenbitarray

from ..._support.checks import show
from .coder import as_bits
from .errors import DecodeError


def to_bytes(bits: Any) -> bytes:
    r"""The bits, then a 1, then zeros to the end of the byte.

    Examples
    --------
    >>> to_bytes("101").hex(), from_bytes(b"\xb0")
    ('b0', frozenbitarray('101'))
    """
    return (as_bits(bits) + bitarray("1", endian="big")).tobytes()


def from_bytes(data: bytes | bytearray | memoryview) -> frozenbitarray:
    """The bits that `to_bytes` stored.

    Bytes that were cut short give a proper prefix of the message, which `decode` refuses.
    """
    bits = bitarray(endian="big")
    try:
        bits.frombytes(data)  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"data must be bytes, not {show(data)}") from None
    if not bits[-8:].any():
        raise DecodeError("the bytes are cut short, or not from to_bytes: they lack its end mark")
    del bits[bits.find(1, right=True) :]
    return frozenbitarray(bits)
