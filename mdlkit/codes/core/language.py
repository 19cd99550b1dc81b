"""Writing a code as a generator."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NoReturn, ParamSpec, TypeVar

from ..._support.checks import show
from .code import Code, Steps
from .compare import all_equal, difference
from .errors import DecodeError
from .walk import itself as itself

P = ParamSpec("P")
T = TypeVar("T")


def language(function: Callable[P, Steps[T]]) -> Callable[P, Code[T]]:
    """Turn a decoder, written as a generator, into a factory of codes.

    Each ``yield code, part`` reads one value with `code`. `part` says which part of a finished
    value that is: an attribute name, a key, an index or a function. That is all that encoding
    needs, so the codelength, encoder, sampler and Kraft check follow from the one text.

    Examples
    --------
    >>> from mdlkit import one_of
    >>> @language
    ... def interval(n):
    ...     low = yield one_of(range(n)), 0
    ...     high = yield one_of(range(low, n)), 1
    ...     return low, high
    >>> interval(8).codelength((4, 6))
    5.0
    >>> interval(8).decode(interval(8).encode((4, 6)))
    (4, 6)
    """
    if not inspect.isgeneratorfunction(function):
        raise TypeError(f"@language needs a generator function; {show(function)} has no yield")

    @functools.wraps(function)
    def factory(*args: P.args, **kwargs: P.kwargs) -> Code[T]:
        return _Language((factory, args, kwargs))

    return factory


def reject(reason: str = "no value has these bits") -> NoReturn:
    """Inside a language: the choices so far spell no value. Their mass stays unassigned."""
    raise DecodeError(reason)


class _Named(functools.partial[Any]):
    """joblib's processes pickle a plain `partial` without its attributes, but not a subclass."""

    __name__: str


def named(name: str, part: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Give a part that is a function the name to show in `explain` and in errors."""
    labelled = _Named(part)
    labelled.__name__ = name
    return labelled


class _Language(Code[T]):
    """A call of a language. It is made once for each node of a value, so it is kept light."""

    __slots__ = ("_call",)
    _size = 1
    _is_block = False

    def __init__(self, call: tuple[Any, tuple[Any, ...], dict[str, Any]]) -> None:
        self._call = call

    def _steps(self) -> Steps[T]:
        factory, args, kwargs = self._call
        return factory.__wrapped__(*args, **kwargs)  # type: ignore[no-any-return]

    @property
    def _name(self) -> str:
        return str(self._call[0].__name__).lstrip("_")

    def __repr__(self) -> str:
        _, args, kwargs = self._call
        shown = [*map(show, args), *(f"{key}={show(value)}" for key, value in kwargs.items())]
        return f"{self._name}({', '.join(shown)})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Language) or self._call[0] is not other._call[0]:
            return False
        (_, args, kwargs), (_, others, more) = self._call, other._call
        return all_equal(args, others) and not ((kwargs or more) and difference(kwargs, more))

    def __hash__(self) -> int:
        return hash(self._call[0])
