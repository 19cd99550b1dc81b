"""Codes that are made when they are needed, which lets a code hold itself."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from ..._support.checks import show
from .code import Code, Steps
from .walk import check_is_code, itself

T = TypeVar("T")

#: A code, or a function of no arguments that gives one when it is needed, for recursion.
Lazy: TypeAlias = Code[T] | Callable[[], Code[T]]


def as_code(code: Any, name: str) -> Code[Any]:
    """The code for an argument that is `Lazy`."""
    if callable(code) and not isinstance(code, Code | type):
        return Later(code, _MADE.get({}))
    check_is_code(code, name)
    return code  # type: ignore[no-any-return]


#: While a lazy code is being made: the table that the lazy codes inside it share with it.
_MADE: ContextVar[dict[Any, Code[Any]]] = ContextVar("made")
#: Whether the `_shortest` of a lazy code is being found. The lazy codes inside it count as 0.
_BOUNDING = ContextVar("bounding", default=False)
#: A table stops growing here, for a recursion that makes a new function at every level.
_MOST_MADE = 256


@dataclass(frozen=True, repr=False)
class Later(Code[T]):
    """The code that `make` gives. A recursion builds it once, and not at every level."""

    #: A function, or any key that is in `made` already.
    make: Any
    made: dict[Any, Code[Any]] = field(compare=False)

    def now(self) -> Code[T]:
        if (code := self.made.get(self.make)) is None:
            token = _MADE.set(self.made)
            try:
                code = self.make()
            finally:
                _MADE.reset(token)
            check_is_code(code, f"what {self!r} returns")
            if len(self.made) < _MOST_MADE:
                self.made[self.make] = code
        return code

    @property
    def _shortest(self) -> float:
        if _BOUNDING.get():
            return 0.0
        token = _BOUNDING.set(True)
        try:
            return self.now()._shortest
        finally:
            _BOUNDING.reset(token)

    def _steps(self) -> Steps[T]:
        return (yield self.now(), itself)  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return getattr(self.make, "__name__", None) or show(self.make)
