"""Codes made of codes."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import numpy as np

from ..._support.checks import show, whole
from ..integers.classic import elias_omega
from ..integers.numbers import from_zero, signed
from .choices import flag, one_of
from .code import Choice, Code, Steps, bits_for
from .errors import DecodeError, LimitError
from .fields import annotations, converters, fields_to_infer, holds_record, is_record
from .language import itself, language, named
from .lazy import Later, Lazy, as_code
from .walk import code_name, take_apart

T = TypeVar("T")


def repeat(code: Lazy[Any], n: int) -> Code[Any]:
    """`n` values, one after another, as a list.

    An integer, prefix or categorical code gives a NumPy array instead. A long array is a
    *block*, which a compiled kernel writes. A block may add 2 bits to a message, and an
    arithmetic-coded one another 0.01% plus 64 bits.

    Examples
    --------
    >>> from mdlkit import flag
    >>> repeat(flag(), 3).decode("101")
    [True, False, True]
    """
    code, n = as_code(code, "code"), whole(n, "n")
    return code._repeated(n) or _Repeat(code, n)


def list_of(code: Lazy[T], length: Code[int] | None = None) -> Code[list[T]]:
    """A list of any length: first the length, and then the items.

    `length` is the code of the length, by default ``from_zero(elias_omega())``. A set is sent
    as a list, in the order of its items' codewords.

    Examples
    --------
    >>> list_of(one_of("ab")).encode(["b", "a"])
    frozenbitarray('11010')
    """
    return _ListOf(as_code(code, "code"), _COUNT if length is None else as_code(length, "length"))


def record(cls: type[T], /, **codes: Lazy[Any]) -> Code[T]:
    """An instance of `cls`, field by field in the order given.

    `cls` is a dataclass, a named tuple, `dict`, or any class whose constructor takes its
    attributes by name. A field annotated as a tuple, list, set, string or array decodes as one.
    Fields that the constructor refuses with a ValueError spell no value, as after `reject`.

    If a field that the constructor needs has no code, the fields go in the order of the class,
    and those without a code take one from their annotations. That suffices for `bool`, `int`,
    `None`, enums, `Literal`, dataclasses and named tuples, and for unions, lists, tuples and sets
    of them. ``Annotated[float, real(0.1)]`` names a code in place.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> @dataclass
    ... class Word:
    ...     letters: tuple[str, ...]
    ...     size: int
    >>> code = record(Word, letters=list_of(one_of("ab")), size=one_of(range(8, 16)))
    >>> code.decode(code.encode(Word(("a", "b"), 12)))
    Word(letters=('a', 'b'), size=12)
    >>> @dataclass
    ... class Tree:
    ...     label: Literal["a", "b"]
    ...     children: "tuple[Tree, Tree] | None"
    >>> record(Tree).codelength(Tree("a", (Tree("b", None), Tree("a", None))))
    6.0
    """
    if not isinstance(cls, type):
        raise TypeError(f"record needs a class, not {show(cls)}")
    given = {name: as_code(code, name) for name, code in codes.items()}
    return _record(cls, fields_to_infer(cls, tuple(given)), given, {})  # type: ignore[arg-type]


def union(*codes: Lazy[Any], weights: Iterable[float] | None = None) -> Code[Any]:
    """A value of one of several codes: first which, and then the value.

    The codes are equally likely, or in proportion to `weights`. A value goes to the `record`
    of its class, or else to the first code that has it.

    Examples
    --------
    >>> from collections import namedtuple
    >>> Not = namedtuple("Not", "operand")
    >>> def formula():
    ...     return union(one_of("pq"), record(Not, operand=formula))
    >>> formula().codelength(Not(Not("q")))
    4.0
    """
    if not codes:
        raise ValueError("union needs at least one code")
    options = tuple(as_code(code, "each argument of union") for code in codes)
    return _Union(options, one_of(range(len(options)), weights), weights is not None)


class _Field(NamedTuple):
    cls: type
    name: str

    def __repr__(self) -> str:
        return f"{self.cls.__name__}.{self.name}"


def _record(
    cls: type, names: tuple[str, ...], given: dict[str, Code[Any]], made: dict[Any, Code[Any]]
) -> Code[Any]:
    """`made` has the codes so far. A field that holds records waits, as it may hold `cls`."""
    missing = [_Field(cls, name) for name in names if name not in given]
    hints = annotations(cls) if missing else {}
    codes: dict[str, Any] = dict.fromkeys(names) | given
    waiting = [field for field in missing if holds_record(hints.get(field.name))]
    for field in missing:
        hint = hints.get(field.name, Any)
        codes[field.name] = Later(field, made) if field in waiting else _implied(hint, field, made)
    converts = converters(cls, tuple(codes))
    made[cls] = _Record(cls, tuple(zip(codes, codes.values(), converts, strict=True)))
    for field in waiting:
        made[field] = _implied(hints[field.name], field, made)
    return made[cls]


def _implied(hint: Any, field: _Field, made: dict[Any, Code[Any]]) -> Code[Any]:
    """The code that an annotation implies. Stored messages depend on each of these choices."""
    kind, inner = get_origin(hint), get_args(hint)
    if kind is Annotated:
        codes = (note for note in inner if isinstance(note, Code))
        return next(codes, None) or _implied(inner[0], field, made)
    if hint is bool:
        return flag()
    if hint is int:
        return signed(elias_omega())
    if kind is Literal or hint is NoneType:
        return one_of(inner or [None])
    if isinstance(hint, type) and issubclass(hint, Enum):
        return one_of(hint)
    if is_record(hint):
        return made.get(hint) or _record(hint, fields_to_infer(hint), {}, made)
    if kind in (Union, UnionType):
        return union(*(_implied(option, field, made) for option in inner))
    if inner and (kind in (list, set, frozenset) or (kind is tuple and ... in inner)):
        return list_of(_implied(inner[0], field, made))
    if kind is tuple:
        return _tuple(*(_implied(item, field, made) for item in inner))
    raise ValueError(
        f"record needs a code for {field}, and no code follows from {show(hint)}. Pass one as "
        f"{field.name}=, or name it in the annotation, as in Annotated[float, real(0.01)]"
    )


@language
def _tuple(*codes: Code[Any]) -> Steps[tuple[Any, ...]]:
    items = []
    for i, code in enumerate(codes):
        items.append((yield code, i))
    return tuple(items)


def _items(x: Any) -> Any:
    if isinstance(x, Mapping) or not (hasattr(x, "__len__") and hasattr(x, "__getitem__")):
        raise ValueError(f"{show(x)} is not a sequence")
    if isinstance(x, list | tuple | np.ndarray):
        return x
    # pandas indexes by label, and a string is compared as a whole.
    return x.to_numpy() if getattr(x, "ndim", 1) == 2 and hasattr(x, "iloc") else list(x)


@dataclass(frozen=True, repr=False)
class _Repeat(Code[list[Any]]):
    code: Code[Any]
    n: int

    @property
    def _size(self) -> int:
        return self.n * max(self.code._size, 1)

    @property
    def _shortest(self) -> float:
        return self._after(-1)

    def _after(self, part: int) -> float:
        return (self.n - 1 - part) * self.code._shortest

    def _member(self, x: Any) -> Any:
        if len(items := _items(x)) != self.n:
            raise ValueError(f"expected {self.n:,} values, not {len(items):,}")
        return items

    def _steps(self) -> Steps[list[Any]]:
        code, items = self.code, []
        for i in range(self.n):
            items.append((yield code, i))
        return items

    @property
    def _definition(self) -> Any:
        return "repeat", self.code, self.n

    def __repr__(self) -> str:
        return f"repeat({self.code!r}, {show(self.n)})"


_COUNT, _LENGTH = from_zero(elias_omega()), named("length", len)


@dataclass(frozen=True, repr=False)
class _ListOf(Code[list[T]]):
    code: Code[T]
    length: Code[int]

    @property
    def _shortest(self) -> float:
        return self.length._shortest

    def _member(self, x: Any) -> Any:
        return sorted(x, key=self.code.encode) if isinstance(x, set | frozenset) else _items(x)

    def _steps(self) -> Steps[list[T]]:
        n = yield self.length, _LENGTH
        items = yield repeat(self.code, n), itself
        return items.tolist() if isinstance(items, np.ndarray) else items  # type: ignore[no-any-return]

    @property
    def _definition(self) -> Any:
        return "list_of", self.code, self.length

    def __repr__(self) -> str:
        length = "" if self.length == _COUNT else f", length={self.length!r}"
        return f"list_of({self.code!r}{length})"


@dataclass(frozen=True, repr=False)
class _Record(Code[T]):
    cls: type[T]
    #: Each field's name, its code, and what turns a decoded list into the annotated type.
    fields: tuple[tuple[str, Code[Any], Callable[[Any], Any] | None], ...]

    @cached_property
    def _size(self) -> int:
        return 1 + sum(code._size for _, code, _ in self.fields)

    @cached_property
    def _shortest(self) -> float:
        return sum(code._shortest for _, code, _ in self.fields)

    def _after(self, part: str) -> float:
        return self._rests[part]

    @cached_property
    def _rests(self) -> dict[str, float]:
        rests, bits = {}, 0.0
        for name, code, _ in reversed(self.fields):
            rests[name], bits = bits, bits + code._shortest
        return rests

    @property
    def _name(self) -> str:
        return self.cls.__name__

    def _member(self, x: Any) -> Any:
        if not isinstance(x, self.cls):
            raise ValueError(f"{show(x)} is not a {self._name}")
        return x

    def _steps(self) -> Steps[T]:
        values = {}
        for name, code, convert in self.fields:
            value = yield code.now() if type(code) is Later else code, name  # a frame fewer
            values[name] = value if convert is None else convert(value)
        try:
            return self.cls(**values)
        except ValueError as error:
            raise DecodeError(f"{self._name} refuses its fields: {error}") from error

    @property
    def _definition(self) -> Any:
        return "record", [code for _, code, _ in self.fields]

    def __repr__(self) -> str:
        fields = (f"{name}={code!r}" for name, code, _ in self.fields)
        return f"record({', '.join([self._name, *fields])})"


@dataclass(frozen=True, repr=False)
class _Union(Code[Any]):
    codes: tuple[Code[Any], ...]
    which: Choice[int]
    weighted: bool
    _is_union = True

    @cached_property
    def _shortest(self) -> float:
        spans = zip(map(self.which.span, range(len(self.codes))), self.codes, strict=True)
        total = self.which.total
        return min(bits_for(b - a, total) + code._shortest for (a, b), code in spans if a < b)

    def _steps(self) -> Steps[Any]:
        index = yield self.which, self.kind
        return (yield self.codes[index], itself)

    def kind(self, x: Any) -> int:
        """The index of the code that sends `x`."""
        fitting = self._records.get(type(x), self._others)
        if isinstance(x, str):
            # A string is a list only if it is nothing else, and a letter no list of itself.
            fitting = [i for i in fitting if i not in self._lists] + [
                i for i, item in self._lists.items() if len(x) != 1 or item._is_choice
            ]
        # Look from outside, then down to the next union, and only then at the whole value:
        # doing that at every level of a recursive value would take exponential time.
        for stop_at in ("_member", "_is_union", "_has_cost"):
            if len(fitting) > 1:
                fitting = [i for i in fitting if _has(self.codes[i], x, stop_at)]
        if not fitting:
            raise ValueError(f"it is in none of {', '.join(map(code_name, self.codes))}")
        return fitting[0]

    @cached_property
    def _records(self) -> dict[type, list[int]]:
        indexes: dict[type, list[int]] = {}
        for i, code in enumerate(self.codes):
            if isinstance(code, _Record):
                indexes.setdefault(code.cls, []).append(i)
        return indexes

    @cached_property
    def _others(self) -> list[int]:
        return [i for i, code in enumerate(self.codes) if not isinstance(code, _Record)]

    @cached_property
    def _lists(self) -> dict[int, Code[Any]]:
        """The codes that send sequences, each with the code of its items."""
        codes = (code.now() if isinstance(code, Later) else code for code in self.codes)
        return {i: code.code for i, code in enumerate(codes) if isinstance(code, _ListOf | _Repeat)}

    @property
    def _definition(self) -> Any:
        return "union", self.codes, self.which

    def __repr__(self) -> str:
        weights = [f"weights={show(self.which._weights)}"] if self.weighted else []  # type: ignore[attr-defined]
        return f"union({', '.join([*map(repr, self.codes), *weights])})"


def _has(code: Code[Any], x: Any, stop_at: str) -> bool:
    """Whether `code` sends `x`, taking on trust each part whose code has attribute `stop_at`."""
    try:
        deque(take_apart(code, x, stop_at, None), maxlen=0)
    except LimitError:
        raise
    except ValueError:
        return False
    return True
