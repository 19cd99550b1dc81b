"""A hash of a value that is the same in every process and release. It is part of a format.

It rests on what a value holds and on public names. Modules, private names, addresses, the order
of a set and the kind of a sequence play no part.
"""

import inspect
import os
import re
import struct
import sys
from collections import UserString
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from enum import Enum
from functools import lru_cache
from hashlib import sha256
from numbers import Rational
from typing import Any, cast

import numpy as np

from .compare import attributes, field_names

_LIBRARIES = sys.stdlib_module_names | {"bitarray", "gmpy2", "numpy", "pandas", "sympy"}
_FLOATS = {float, np.float16, np.float32, np.float64}
_INTEGERS = {int, bool, *(np.dtype(letter).type for letter in "?bBhHiIlLqQ")}
#: A longer range is known by its ends.
_LISTED = 2**16


def digest(value: Any) -> bytes:
    """SHA-256 of a value's outline, followed by the digests of its parts, to any depth."""
    known: dict[int, bytes] = {}
    alive = []  # an id stays an object's own only while the object lives
    stack: list[tuple[int, Any, Iterator[Any]]] = [(0, sha256(), iter([value]))]
    while True:
        key, hasher, parts = stack[-1]
        for part in parts:
            if id(part) not in known:
                alive.append(part)
                known[id(part)] = bytes(32)  # stands for the part where it holds itself
                stack.append((id(part), *_outline(part)))
                break
            hasher.update(known[id(part)])
        else:
            stack.pop()
            if not stack:
                return known[id(value)]
            known[key] = hasher.digest()
            stack[-1][1].update(known[key])


def _outline(x: Any) -> tuple[Any, Iterator[Any]]:
    """A hasher that has had what kind of thing `x` is, and its own content; and its parts."""
    if isinstance(x, np.generic):
        x = x.item() if x.dtype.kind in "biufS" else str(x)
    if hasattr(cls := cast(Any, type(x)), "_definition"):
        return sha256(b"4:code"), iter([x._definition])
    kind, content, parts = _content(x, cls)
    head = _bytes(f"{kind} {_class_name(cls)} ")
    hasher = sha256(b"%d:%b" % (len(head) + memoryview(content).nbytes, head))
    hasher.update(content)
    return hasher, iter(parts)


def _content(x: Any, cls: Any) -> tuple[str, Any, Iterable[Any]]:
    if isinstance(x, Enum):
        return "member", _bytes(str(x.name)), ()
    if isinstance(x, str | bytes | UserString | os.PathLike):
        return ("bytes", x, ()) if isinstance(x, bytes) else ("text", _bytes(str(x)), ())
    if isinstance(x, float):
        return "float", struct.pack("<d", x if x == x else np.nan), ()
    if isinstance(x, Rational):
        return "ratio", b"%x/%x" % (int(x.numerator), int(x.denominator)), ()
    if (names := field_names(cls)) is not None:
        return _fields({name: getattr(x, name) for name in names})
    if isinstance(x, Mapping):
        pairs = sorted(((digest(key), item) for key, item in x.items()), key=lambda pair: pair[0])
        return "mapping", b"".join(key for key, _ in pairs), [item for _, item in pairs]
    if isinstance(x, Set):
        return "set", b"".join(sorted(map(digest, x))), ()
    if isinstance(x, range) and x[_LISTED:]:
        return "range", b"", (x.start, x.stop, x.step)
    if isinstance(x, Sequence | np.ndarray) or hasattr(x, "iloc"):
        return _sequence(x if isinstance(x, Sequence) else np.atleast_1d(np.asarray(x)))
    if callable(x) and hasattr(x, "__name__"):
        return "function", _bytes(_public(x.__name__)), ()
    if _is_library(cls) and isinstance(x, Hashable) and not _inherits(x, "__repr__"):
        return "printed", _bytes(re.sub(" at 0x[0-9a-fA-F]+", "", str(x))), ()
    held = attributes(x)
    if not _inherits(x, "__eq__"):  # it may ignore some, such as a cached hash
        asked = inspect.signature(cls.__init__).parameters
        held = {name: held[name] for name in held if name.lstrip("_") in (name, *asked)} or held
    return _fields(held)


def _fields(held: dict[str, Any]) -> tuple[str, bytes, Iterable[Any]]:
    names = sorted(held, key=_public)
    return "fields", _bytes(" ".join(map(_public, names))), [held[name] for name in names]


def _sequence(items: Any) -> tuple[str, Any, Iterable[Any]]:
    """Integers or floats are hashed in one piece, alike from an array and from a list."""
    is_flat = isinstance(items, np.ndarray) and items.ndim == 1 and items.dtype.kind in "biuf"
    kinds = {items.dtype.type} if is_flat else set(map(type, items))
    if len(items) and kinds <= _FLOATS:
        floats = np.asarray(items, "<f8")
        return "floats", np.where(np.isnan(floats), np.nan, floats).astype("<f8", copy=False), ()
    if len(items) and kinds <= _INTEGERS:
        numbers = items if is_flat else np.array(list(map(int, items)), object)
        if int(numbers.min()) >= -(2**63) and int(numbers.max()) < 2**63:
            return "integers", np.ascontiguousarray(numbers, "<i8"), ()
    return "sequence", b"", items


def _inherits(x: Any, method: str) -> bool:
    return getattr(type(x), method) is getattr(object, method)


def _is_library(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in _LIBRARIES


@lru_cache(maxsize=1024)
def _class_name(kind: type) -> str:
    """Classes of one shape, such as And and Or, differ by their names alone."""
    return "" if _is_library(kind) and not field_names(kind) else _public(kind.__name__)


def _public(name: str) -> str:
    return "" if name.startswith("_") else name


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
