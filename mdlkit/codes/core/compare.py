"""Comparing values of any depth, with lists, tuples and arrays treated alike."""

import dataclasses
from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import chain
from numbers import Number
from typing import Any

import numpy as np

from ..._support.checks import show
from .roundings import Roundings

_SEQUENCES = (list, tuple, np.ndarray, range)
_ATOMS = frozenset({int, float, bool, str, type(None)})
_EXACT = _ATOMS - {float}  # for these `==` is enough, as none is NaN
_NONE = Roundings()


def difference(given: Any, rebuilt: Any, rounded: Roundings = _NONE) -> str | None:
    """Say where two values differ; None if they do not. `rounded` lists pairs that may."""
    stack: list[tuple[Any, Any, Any]] = [(given, rebuilt, None)]
    while stack:
        a, b, path = stack.pop()
        if a is b:
            continue
        kind: Any = type(a)
        if (names := field_names(kind)) is not None and kind is type(b):
            for name in names:
                if (x := getattr(a, name)) is not (y := getattr(b, name)):
                    stack.append((x, y, (path, name)))
            continue
        if (kind in _ATOMS or isinstance(a, Number)) and type(b) in _ATOMS:
            if a == b or (a, b) in rounded or (a != a and b != b):
                continue
        elif (pairs := _paired_parts(a, b, rounded)) is not None:
            stack.extend((x, y, (path, key)) for key, x, y in pairs if x is not y)
            continue
        return (
            f"{_spell(path)} is {show(a)}, but the receiver would get {show(b)}: the value is "
            "outside the language, or the language forgets a field"
        )
    return None


def all_equal(first: tuple[Any, ...], second: tuple[Any, ...]) -> bool:
    """Whether two tuples have no `difference`. Searches need it to be quick on scalars."""
    if len(first) != len(second):
        return False
    for i, a in enumerate(first):
        if a is not (b := second[i]):
            items = a + b if type(a) is type(b) is tuple else (a, b)
            if a != b if _EXACT.issuperset(map(type, items)) else difference(a, b):
                return False
    return True


def count_parts(value: Any) -> int:
    """The number of objects, array cells and integer bits in a value."""
    count, seen, stack = 0, set(), [value]
    while stack:
        x = stack.pop()
        count += 1
        if isinstance(x, int):
            count += x.bit_length()
        elif isinstance(x, str | bytes):
            count += len(x)
        elif _is_array(x) and np.asarray(x).dtype != object:
            count += x.size
        elif id(x) not in seen:
            seen.add(id(x))
            if isinstance(x, dict):
                stack.extend(x.values())
            elif isinstance(x, (*_SEQUENCES, set, frozenset)):
                stack.extend(x)
            else:
                stack.extend(attributes(x).values())
    return count


@lru_cache(maxsize=1024)
def field_names(kind: type) -> tuple[str, ...] | None:
    """The fields that count in a dataclass or a named tuple; None for other classes."""
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind) if field.compare)
    return getattr(kind, "_fields", None) if issubclass(kind, tuple) else None


def _paired_parts(a: Any, b: Any, rounded: Roundings) -> Iterable[tuple[Any, Any, Any]] | None:
    """The matching parts that remain to compare, or None if `a` and `b` already differ."""
    if rounded.covers(a, b):
        return ()
    if _is_array(a) or _is_array(b):
        if type(a) is type(b) is np.ndarray and a.dtype != object and np.array_equal(a, b):
            return ()
        a, b = (_as_list(x) if _is_array(x) else x for x in (a, b))
        return [(None, a, b)]
    if isinstance(a, (*_SEQUENCES, str, bytes)) and isinstance(b, _SEQUENCES):
        other_record = type(a) is not type(b) and hasattr(a, "_fields") and hasattr(b, "_fields")
        if len(a) != len(b) or other_record:
            return None
        if _ATOMS.issuperset(map(type, chain(a, b))) and list(a) == list(b):
            return ()
        return zip(range(len(a)), a, b, strict=True)
    if isinstance(a, set | frozenset) and isinstance(b, (*_SEQUENCES, set, frozenset)):
        if len(a) != len(b) or not all(isinstance(x, Hashable) for x in b):
            return None
        received = dict(rounded.numbers()) if a != set(b) else {}
        return () if {received.get(x, x) for x in a} == set(b) else None
    kind: Any = type(a)
    by_identity = kind.__eq__ is object.__eq__ and kind is not object and not callable(a)
    if by_identity and kind is type(b):
        a, b = attributes(a), attributes(b)
    if isinstance(a, dict) and isinstance(b, dict):
        return [(key, a[key], b[key]) for key in a] if a.keys() == b.keys() else None
    return () if np.all(a == b) else None


def _is_array(x: Any) -> bool:
    """Whether `x` is a NumPy array or scalar, or a pandas Series or DataFrame."""
    is_array = hasattr(x, "iloc") or (hasattr(x, "dtype") and hasattr(x, "tolist"))
    return is_array and not isinstance(x, type)


def _as_list(x: Any) -> Any:
    return (x if hasattr(x, "tolist") else x.to_numpy()).tolist()


def attributes(x: Any) -> dict[str, Any]:
    """What an object holds in its slots and its dictionary."""
    slots = (name for kind in type(x).__mro__ for name in getattr(kind, "__slots__", ()))
    return {name: getattr(x, name, None) for name in slots} | dict(getattr(x, "__dict__", {}))


def _spell(path: Any) -> str:
    keys = []
    while path is not None:
        path, key = path
        if key is not None:
            keys.append(f".{key}" if isinstance(key, str) else f"[{show(key)}]")
    if len(keys) > 12:
        keys[6:-5] = [f".({len(keys) - 11:,} more)"]
    return "value" + "".join(reversed(keys))
