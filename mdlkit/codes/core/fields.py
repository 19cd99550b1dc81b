"""What `record` reads from a class: the fields that it needs, and the containers that they hold."""

import inspect
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import lru_cache
from typing import Any

import numpy as np


@lru_cache(maxsize=1024)
def converters(cls: type, names: tuple[str, ...]) -> tuple[Callable[[Any], Any] | None, ...]:
    """For each field, what gives a decoded list its annotated type; None if nothing need."""
    if not issubclass(cls, dict):
        try:
            inspect.signature(cls).bind(**dict.fromkeys(names))
        except TypeError as error:
            raise ValueError(
                f"record({cls.__name__}) needs a code for each field of {cls.__name__} "
                f"and for no other, but was given {', '.join(names) or 'none'}: {error}"
            ) from None
    hints = annotations(cls)
    return tuple(_converter(hints.get(name)) for name in names)


@lru_cache(maxsize=1024)
def fields_to_infer(cls: type, given: tuple[str, ...] | None = None) -> tuple[str, ...]:
    """All the fields of a dataclass or named tuple, unless the `given` ones make an instance."""
    if not is_record(cls):
        return ()
    fields = inspect.signature(cls).parameters
    needed = {name for name, field in fields.items() if field.default is field.empty}
    return () if given is not None and needed.issubset(given) else tuple(fields)


def is_record(hint: Any) -> bool:
    """Whether an annotation is a dataclass or a named tuple."""
    return isinstance(hint, type) and (is_dataclass(hint) or hasattr(hint, "_fields"))


def holds_record(hint: Any) -> bool:
    return is_record(hint) or any(map(holds_record, typing.get_args(hint)))


def annotations(cls: type) -> dict[str, Any]:
    """The fields' types. Other classes that are local, or not defined yet, count as `Any`."""
    unknown: dict[str, Any] = {cls.__name__: cls}
    while True:
        try:
            return typing.get_type_hints(cls, localns=unknown, include_extras=True)
        except NameError as error:
            if error.name is None or error.name in unknown:
                return {}
            unknown[error.name] = Any
        except (AttributeError, SyntaxError, TypeError):
            return {}


def _converter(hint: Any) -> Callable[[Any], Any] | None:
    kind, inner = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind is typing.Annotated:
        return _converter(inner[0])
    if kind in (typing.Union, types.UnionType):
        # With two kinds of container there is no telling which one a list stands for.
        found = list(filter(None, map(_converter, inner)))
        return found[0] if len(found) == 1 else None
    if kind is np.ndarray:
        return _Container(kind, ())
    if kind not in (tuple, list, set, frozenset, str, bytes):
        return None
    return _Container(kind, tuple(_converter(item) for item in inner if item is not ...))


@dataclass(frozen=True)
class _Container:
    """Makes a `kind` of a sequence. Unlike a closure, it pickles and compares by value."""

    kind: Any
    inner: tuple[Callable[[Any], Any] | None, ...]

    def __call__(self, value: Any) -> Any:
        kind, inner = self.kind, self.inner
        if isinstance(value, np.ndarray):
            if kind is np.ndarray:
                return value
            value = value.tolist()
        if type(value) is not list and (type(value) is not tuple or kind in (str, bytes)):
            return value
        if any(inner):
            each = inner if len(inner) == len(value) else inner[:1] * len(value)
            value = [convert(x) if convert else x for convert, x in zip(each, value, strict=True)]
        return _MAKERS.get(kind, kind)(value)


_MAKERS: dict[type, Callable[[Any], Any]] = {str: "".join, np.ndarray: np.array}
