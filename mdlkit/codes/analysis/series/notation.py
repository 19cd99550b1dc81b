"""Reading a formula as people write it, such as ``lg n + 2 lg lg(n + 1)``. Nothing is run."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

import sympy

from ...._support.checks import show
from .exact import applied

MAX_CHARACTERS, MAX_NESTING = 500, 16

_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3}(?!\d))?|[A-Za-z]\w*|\*\*|\S", re.ASCII)
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E}


def _log(x: Any, base: Any) -> Any:
    return sympy.log(x) / sympy.log(base)


#: Each function, with the number of its arguments; None for two or more.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], int | None]] = {
    "lg": (lambda x: _log(x, 2), 1),
    "log2": (lambda x: _log(x, 2), 1),
    "log10": (lambda x: _log(x, 10), 1),
    "ln": (sympy.log, 1),
    "log": (_log, 2),
    "sqrt": (sympy.sqrt, 1),
    "ceil": (partial(applied, sympy.ceiling), 1),
    "abs": (partial(applied, sympy.Abs), 1),
    "min": (partial(applied, sympy.Min), None),
    "max": (partial(applied, sympy.Max), None),
    "mod": (partial(applied, sympy.Mod), 2),
    "binomial": (partial(applied, sympy.binomial), 2),
    **{
        name: (partial(applied, getattr(sympy, name)), 1)
        for name in ("exp", "floor", "ceiling", "factorial", "sin", "cos")
    },
}


def parse(text: str) -> Any:
    """The sympy expression that `text` spells, or a ValueError that says where it goes wrong."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"a formula may have at most {MAX_CHARACTERS} characters")
    parser = _Parser(text)
    try:
        formula = parser.sum()
    except ZeroDivisionError:
        formula = sympy.nan
    if formula.has(sympy.nan, sympy.zoo, sympy.I, sympy.oo, -sympy.oo):
        raise ValueError(f"the formula {show(text)} has a part that is not a real number")
    if parser.next:
        parser.refuse("expected an operator")
    return formula


class _Parser:
    """Recursive descent. A product may leave out its sign, and a function its brackets."""

    def __init__(self, text: str) -> None:
        self._text, self._depth = text, 0
        self._tokens = [(found[0], found.start()) for found in _TOKEN.finditer(text)]
        self._tokens = [("", len(text)), *reversed(self._tokens)]

    @property
    def next(self) -> str:
        return self._tokens[-1][0]

    def refuse(self, cause: str) -> NoReturn:
        token, place = self._tokens[-1]
        where = f"{show(token)}, character {place + 1}" if token else "its end"
        raise ValueError(f"cannot read the formula {show(self._text)} at {where}: {cause}")

    def _take(self, *tokens: str) -> str:
        return self._tokens.pop()[0] if self.next in tokens else ""

    def sum(self) -> Any:
        total = self._product()
        while sign := self._take("+", "-"):
            total = applied(sympy.Add, total, self._product() * (1 if sign == "+" else -1))
        return total

    def _product(self) -> Any:
        total = self._signed()
        while (sign := self._take("*", "/")) or self.next == "(" or self.next[:1].isalpha():
            factor = self._signed()
            total = applied(sympy.Mul, total, 1 / factor if sign == "/" else factor)
        return total

    def _signed(self) -> Any:
        self._depth += 1
        if self._depth > MAX_NESTING:
            self.refuse(f"it may be nested at most {MAX_NESTING} deep")
        if sign := self._take("+", "-"):
            value = self._signed() * (1 if sign == "+" else -1)
        else:
            value = self._atom()
            if self._take("!"):
                value = applied(sympy.factorial, value)
            if self._take("^", "**"):
                value = applied(sympy.Pow, value, self._signed())
        self._depth -= 1
        return value

    def _atom(self) -> Any:
        token = self.next
        if token.lower() in _FUNCTIONS:
            return self._call(self._take(token).lower())
        if self._take("("):
            return self._closed(self.sum())
        if re.match(r"\.?[0-9]", token):
            return sympy.Rational(Fraction(self._take(token)))
        if token in _CONSTANTS:
            return _CONSTANTS[self._take(token)]
        if not token[:1].isalpha():
            self.refuse("expected a number, a letter, a function or a bracket")
        if len(token) > 1:
            self.refuse(f"a variable is one letter, and the functions are {', '.join(_FUNCTIONS)}")
        return sympy.Symbol(self._take(token))

    def _call(self, name: str) -> Any:
        function, count = _FUNCTIONS[name]
        if self._take("("):
            arguments = [self.sum()]
            while self._take(","):
                arguments.append(self.sum())
            self._closed(arguments)
        else:
            arguments = [self._signed()]
            if self.next == "(" or (self.next.isalpha() and self.next.lower() not in _FUNCTIONS):
                self.refuse(f"put the argument of {name} in brackets")
        if name == "log" and len(arguments) == 1:
            self.refuse("log needs a base: write lg x for bits, ln x, or log(x, base)")
        if len(arguments) != (count or max(len(arguments), 2)):
            self.refuse(
                f"{name} takes {count or 'at least 2'} in its brackets, not {len(arguments)}"
            )
        return function(*arguments)

    def _closed(self, inside: Any) -> Any:
        if not self._take(")"):
            self.refuse("expected a closing bracket")
        return inside
