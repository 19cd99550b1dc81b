"""Storing a message as bytes."""

import struct
import zlib
from typing import Any

from bitarray import bitarray, frozenbitarray

from ..._support.checks import show
from .coder import as_bits
from .compare import difference
from .digest import digest
from .errors import DecodeError, LimitError

_MARK, _VERSION = b"MDL", 1
#: The mark, the version, and the first bytes of the digests of the code and of the value.
_HEADER = struct.Struct("3sB4s8s")
#: CRC-32 of all before it. Every version begins with the mark and the version, and ends so.
_CHECKSUM = struct.Struct("<I")
_OTHER_VALUE = (
    "the bytes are intact, but this code does not read them as the value that was stored. It "
    "differs from the sender's: in its language or the names of its classes, or in the X, "
    "learner, seed or library versions that it depends on"
)


def dumps(code: Any, x: Any, limit: int | None) -> bytes:
    """See `Code.dumps`. What is checked is the value as it is received: perhaps rounded."""
    bits = code.encode(x, limit=limit)
    received = code.decode(bits, limit=limit)
    if (code._rounds or difference(x, received)) and code.encode(received, limit=limit) != bits:
        raise ValueError(
            f"{show(code)} does not read back what it wrote: it changes from one run to the next"
        )
    data = _HEADER.pack(_MARK, _VERSION, digest(code), digest(received)) + to_bytes(bits)
    return data + _CHECKSUM.pack(zlib.crc32(data))


def loads(code: Any, data: Any, limit: int | None) -> Any:
    """See `Code.loads`."""
    whole = _as_view(data)
    if whole[: len(_MARK)] != _MARK:
        raise DecodeError(
            "the bytes are damaged, or not from dumps; read those of to_bytes with from_bytes"
        )
    body, checksum = whole[: -_CHECKSUM.size], whole[-_CHECKSUM.size :]
    if len(body) <= len(_MARK) or checksum != _CHECKSUM.pack(zlib.crc32(body)):
        raise DecodeError("the bytes are damaged or cut short: their checksum is wrong")
    if (version := body[len(_MARK)]) != _VERSION or len(body) < _HEADER.size:
        raise DecodeError(f"the bytes are in format {version}, which needs a later mdlkit")
    _, _, of_code, of_value = _HEADER.unpack_from(body)
    if not digest(code).startswith(of_code):
        raise DecodeError(
            f"the bytes were written by another code than {show(code)}: its kind, its arguments "
            "or the order of its symbols differ"
        )
    try:
        x = code.decode(from_bytes(body[_HEADER.size :]), limit=limit)
    except LimitError:
        raise
    except DecodeError as error:
        raise DecodeError(_OTHER_VALUE) from error
    if not digest(x).startswith(of_value):
        raise DecodeError(_OTHER_VALUE)
    return x


def to_bytes(bits: Any) -> bytes:
    r"""The bits, then a 1, then zeros to the end of the byte. `Code.dumps` also adds checks.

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
    bits.frombytes(_as_view(data))  # type: ignore[arg-type]
    if not bits[-8:].any():
        raise DecodeError("the bytes are cut short, or not from to_bytes: they lack its end mark")
    del bits[bits.find(1, right=True) :]
    return frozenbitarray(bits)


def _as_view(data: Any) -> memoryview:
    try:
        return memoryview(data).cast("B")
    except TypeError:
        raise TypeError(f"data must be bytes, not {show(data)}") from None
