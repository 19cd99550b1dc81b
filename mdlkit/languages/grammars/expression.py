"""The values of a grammar: trees of productions that print and evaluate."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from ..._support.checks import show
from .notation import Symbol, written

T = TypeVar("T")

NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,3})?")
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}", ",", ".", ";")


@dataclass(frozen=True, repr=False)
class Production:
    """One way to rewrite the nonterminal `head`.

    Attributes
    ----------
    head : str
    symbols : tuple of Symbol
    name : str or None
        The terminal under which `function` was given.
    function : callable or object
    """

    head: str
    symbols: tuple[Symbol, ...]
    name: str | None = field(compare=False)
    function: Any = field(compare=False)

    @classmethod
    def of(cls, head: str, symbols: tuple[Symbol, ...], functions: Mapping[str, Any]) -> Any:
        """The production, with the function of the first of its terminals that has one."""
        name = next((s.text for s in symbols if s.is_terminal and s.text in functions), None)
        return cls(head, symbols, name, None if name is None else functions[name])

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """The nonterminals on the right."""
        return tuple(symbol.text for symbol in self.symbols if not symbol.is_terminal)

    @property
    def only_renames(self) -> bool:
        """Whether the right side is one nonterminal and nothing else."""
        return len(self.symbols) == len(self.parts) == 1

    @cached_property
    def apply(self) -> Callable[..., Any]:
        """From the values of the parts to that of the whole. Without parts, from the inputs."""
        if self.name is not None:
            return self.function if callable(self.function) else self._constant
        if len(self.parts) == 1:
            return _unchanged
        return self._terminal if len(self.symbols) == 1 else self._undefined

    @cached_property
    def open_ends(self) -> tuple[bool, bool]:
        """For an operator: whether its text starts with an operand, and whether it ends so."""
        if self.name is None:
            return False, False
        return not self.symbols[0].is_terminal, not self.symbols[-1].is_terminal

    def needs_parentheses(self, position: int, ends: tuple[bool, bool]) -> bool:
        """Whether a part with those `open_ends` could be misread at a position among `symbols`."""
        first, last = position == 0, position == len(self.symbols) - 1
        return self.name is not None and ((first and ends[1]) or (last and ends[0]))

    def _constant(self, *_: Any, **__: Any) -> Any:
        return self.function

    def _terminal(self, /, *args: Any, **kwargs: Any) -> Any:
        text = self.symbols[0].text
        if NUMBER.fullmatch(text):
            return as_number(text)
        try:
            return (args[0] if args else kwargs)[text]
        except (LookupError, TypeError):
            raise ValueError(
                f"the terminal {show(text)} has no value. Give it one in the grammar's functions, "
                "or pass it by name, as a keyword or as a key of the first argument"
            ) from None

    def _undefined(self, *_: Any, **__: Any) -> Any:
        raise ValueError(
            f"{self} cannot be evaluated: none of its terminals is among the functions"
        )

    def __repr__(self) -> str:
        return written(self.head, self.symbols)


def as_number(text: str) -> float:
    """The integer or float that a match of `NUMBER` spells."""
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def _unchanged(value: T) -> T:
    return value


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Expression:
    """A value of a `grammar`. Print it to read it, and call it to evaluate it.

    The arguments of a call go to the terminals that stand alone, such as variables.

    Attributes
    ----------
    production : Production
        The rule at the top, with its `head`, its `symbols` and the `name` of its function.
    children : tuple
        An expression for each nonterminal of that rule, or a plain value where a code sends it.
    """

    production: Production
    children: tuple[Any, ...] = ()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        # This is `fold`, without a further call for each node: searches spend their time here.
        values: list[Any] = []
        for node in self.postorder():
            if type(node) is not Expression:
                values.append(node)
            elif count := len(node.children):
                values[-count:] = [node.production.apply(*values[-count:])]
            else:
                values.append(node.production.apply(*args, **kwargs))
        return values[0]

    def postorder(self) -> list[Any]:
        """Every part, each after its own parts. No depth is too great for this."""
        stack, order = [self], []
        while stack:
            order.append(node := stack.pop())
            if type(node) is Expression:
                stack += node.children
        return order[::-1]

    def fold(self, combine: Callable[[Production, list[T]], T], plain: Callable[[Any], T]) -> T:
        """Work upwards: `combine` joins the results for the parts, and `plain` takes a value."""
        results: list[T] = []
        for node in self.postorder():
            if type(node) is Expression:
                first = len(results) - len(node.children)
                results[first:] = [combine(node.production, results[first:])]
            else:
                results.append(plain(node))
        return results[0]

    def _outline(self) -> tuple[Any, ...]:
        return tuple(n.production if type(n) is Expression else n for n in self.postorder())

    def __eq__(self, other: object) -> bool:
        return type(other) is Expression and self._outline() == other._outline()

    def __hash__(self) -> int:
        return hash(tuple(node for node in self._outline() if type(node) is Production))

    def __reduce__(self) -> tuple[Any, ...]:
        return _assemble, (self._outline(),)

    def __repr__(self) -> str:
        return self.fold(_spell, lambda value: (_plain_text(value), (False, False)))[0]


def _assemble(outline: Sequence[Any]) -> Any:
    made: list[Any] = []
    for node in outline:
        if type(node) is Production:
            first = len(made) - len(node.parts)
            made[first:] = [Expression(node, tuple(made[first:]))]
        else:
            made.append(node)
    return made[0]


def _plain_text(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _spell(
    production: Production, parts: list[tuple[str, tuple[bool, bool]]]
) -> tuple[str, tuple[bool, bool]]:
    """The text of a node and its open ends, from those of its parts."""
    if production.only_renames:
        return parts[0]
    pieces: list[str] = []
    ahead = iter(parts)
    for position, (word, is_terminal) in enumerate(production.symbols):
        is_call = position == 1 and word == "(" and production.symbols[0].is_terminal
        if not is_terminal:
            word, ends = next(ahead)
            word = f"({word})" if production.needs_parentheses(position, ends) else word
        if word:
            joined = not pieces or is_call or word in _CLOSING or pieces[-1].endswith(_OPENING)
            pieces.append(word if joined else f" {word}")
    return "".join(pieces), production.open_ends
