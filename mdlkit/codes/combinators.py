"""Codes made of codes."""

from dataclasses import dataclass
from typing import Any, TypeVar

from .._support.checks import show, whole
from .choices import one_of
from .code import Code, Steps
from .integers import elias_omega
from .language import language, named
from .numbers import from_zero

T = TypeVar("T")


def repeat(code: Code[Any], n: int) -> Code[Any]:
    """`n` values, one after another."""
    n = whole(n, "n")
    return code._repeated(n) or _Repeat(code, n)


@dataclass(frozen=True, repr=False)
class _Repeat(Code[list[Any]]):
    code: Code[Any]
    n: int

    @property
    def _size(self) -> int:
        return self.n * max(self.code._size, 1)

    def _member(self, x: Any) -> Any:
        if len(x) != self.n:
            raise ValueError(f"expected {self.n} values, not {len(x)}")
        return x

    def _steps(self) -> Steps[list[Any]]:
        items = []
        for i in range(self.n):
            items.append((yield self.code, i))
        return items

    def __repr__(self) -> str:
        return f"repeat({self.code!r}, {show(self.n)})"


@language
def list_of(code: Code[T]) -> Steps[list[T]]:
    """A list of any length: the length in Elias omega, and then the items."""
    n = yield from_zero(elias_omega()), named("length", len)
    items = yield repeat(code, n), lambda items: items
    return list(items.tolist() if hasattr(items, "tolist") else items)


@language
def record(cls: type[T], /, **codes: Code[Any]) -> Steps[T]:
    """An instance of `cls`, field by field."""
    fields = {}
    for name, code in codes.items():
        fields[name] = yield code, name
    return cls(**fields)


@language
def union(*records: Any) -> Steps[Any]:
    """One of several records."""
    by_class = {code._call[1][0]: code for code in records}
    cls = yield one_of(by_class), type
    return (yield by_class[cls], lambda x: x)
