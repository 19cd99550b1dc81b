"""Ready grammars for Boolean formulas and arithmetic expressions, with conversion to sympy."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..._support.checks import among, show, whole
from ...codes.core.code import Code
from ..constants import constant
from .expression import Expression, Production
from .grammar import Grammar
from .notation import Symbol


class _Operator(NamedTuple):
    """How an operator is written, with `_` for each operand; and what it is in NumPy and sympy."""

    pattern: str
    function: Callable[..., Any]
    symbolic: Callable[..., Any]


_BOOLEAN = {
    "and": _Operator("_ and _", np.logical_and, lambda sympy, a, b: sympy.And(a, b)),
    "or": _Operator("_ or _", np.logical_or, lambda sympy, a, b: sympy.Or(a, b)),
    "not": _Operator("not _", np.logical_not, lambda sympy, a: sympy.Not(a)),
    "xor": _Operator("_ xor _", np.logical_xor, lambda sympy, a, b: sympy.Xor(a, b)),
}
_ARITHMETIC = {
    "+": _Operator("_ + _", np.add, lambda sympy, a, b: a + b),
    "-": _Operator("_ - _", np.subtract, lambda sympy, a, b: a - b),
    "*": _Operator("_ * _", np.multiply, lambda sympy, a, b: a * b),
    "/": _Operator("_ / _", np.divide, lambda sympy, a, b: a / b),
    "**": _Operator("_ ** _", np.power, lambda sympy, a, b: a**b),
    "square": _Operator("square ( _ )", np.square, lambda sympy, a: a**2),
    "sqrt": _Operator("sqrt ( _ )", np.sqrt, lambda sympy, a: sympy.sqrt(a)),
    "exp": _Operator("exp ( _ )", np.exp, lambda sympy, a: sympy.exp(a)),
    "log": _Operator("log ( _ )", np.log, lambda sympy, a: sympy.log(a)),
    "sin": _Operator("sin ( _ )", np.sin, lambda sympy, a: sympy.sin(a)),
    "cos": _Operator("cos ( _ )", np.cos, lambda sympy, a: sympy.cos(a)),
    "tanh": _Operator("tanh ( _ )", np.tanh, lambda sympy, a: sympy.tanh(a)),
    "abs": _Operator("abs ( _ )", np.abs, lambda sympy, a: sympy.Abs(a)),
}
_OPERATORS = _BOOLEAN | _ARITHMETIC
_FORMULA, _NUMBER = Symbol("formula", False), Symbol("constant", False)


def boolean_formula(
    variables: int | Iterable[str], operators: Iterable[str] = ("and", "or", "not")
) -> "Formulas":
    """Formulas of Boolean variables. Each node is a variable with probability 1/2.

    A formula is called on a table with a column for each variable, on one row, or with keywords.

    Parameters
    ----------
    variables : int or names
        The columns, in order. A number n stands for ``x0``, ``x1`` and so on.
    operators : names, from "and", "or", "not" and "xor"
        They are equally likely.

    Examples
    --------
    >>> code = boolean_formula(["big", "red"])
    >>> formula = code.parse("big and not red")
    >>> formula([[1, 0], [1, 1]]).tolist(), code.to_sympy(formula)
    ([True, False], big & ~red)
    """
    shares = dict.fromkeys(_chosen(operators, _BOOLEAN), 1)
    return _formulas(variables, bool, shares, None)


def arithmetic(
    variables: int | Iterable[str],
    operators: Iterable[str] = ("+", "-", "*", "/", "square", "sqrt", "exp", "log", "sin", "cos"),
    *,
    constants: bool | Code[Any] = True,
) -> "Formulas":
    """Expressions in real variables and constants, for symbolic regression.

    A node is a variable or a constant with probability 1/2, and a third of those are constants.
    Among the operators, each of ``+ - * /`` is three times as likely as any other. An expression
    is called on a table with a column for each variable, on one row, or with keywords.

    Parameters
    ----------
    variables : int or names
        The columns, in order. A number n stands for ``x0``, ``x1`` and so on.
    operators : names
        From the default ones, and ``"**"``, ``"tanh"`` and ``"abs"``.
    constants : bool or Code
        Whether there are constants, or their code; by default `constant`.

    Examples
    --------
    >>> code = arithmetic(["m", "v"])
    >>> energy = code.parse("0.5 * (m * square(v))")
    >>> float(energy(m=2, v=3)), code.to_sympy(energy)
    (9.0, 0.5*m*v**2)
    """
    shares = {
        name: 3 if name in ("+", "-", "*", "/") else 1 for name in _chosen(operators, _ARITHMETIC)
    }
    numbers = constant() if constants is True else None if constants is False else constants
    return _formulas(variables, float, shares, numbers)


def _chosen(operators: Iterable[str], known: Mapping[str, _Operator]) -> list[str]:
    if not (chosen := [among(name, "each operator", known) for name in operators]):
        raise ValueError("operators must not be empty")
    return chosen


def _formulas(
    variables: int | Iterable[str], dtype: type, shares: dict[str, int], numbers: Code[Any] | None
) -> "Formulas":
    if not isinstance(variables, Iterable):
        variables = [f"x{i}" for i in range(whole(variables, "variables", 1))]
    columns = [_Column(i, name, dtype) for i, name in enumerate(variables)]
    functions: dict[str, Any] = {str(column.name): column for column in columns}
    if not columns or len(functions) < len(columns) or functions.keys() & {*_OPERATORS, "(", ")"}:
        raise ValueError(
            "variables must be one or more distinct names, and not those of operators, but they "
            f"are {show([column.name for column in columns])}"
        )
    each = Fraction(1, (2 if numbers is None else 3) * len(columns))
    rules: dict[tuple[Symbol, ...], Fraction] = {(Symbol(name, True),): each for name in functions}
    if numbers is not None:
        rules[_NUMBER,] = Fraction(1, 6)
    for name, share in shares.items():
        pattern, functions[name], _ = _OPERATORS[name]
        symbols = tuple(_FORMULA if word == "_" else Symbol(word, True) for word in pattern.split())
        rules[symbols] = Fraction(share, 2 * sum(shares.values()))
    codes = {} if numbers is None else {_NUMBER.text: numbers}
    return Formulas(_FORMULA.text, {_FORMULA.text: rules}, functions, codes)


@dataclass(frozen=True)
class _Column:
    """Takes one variable from a table, a row or keywords."""

    position: int
    name: Any
    dtype: type

    def __call__(self, X: Any = None, /, **values: Any) -> Any:
        X = values if X is None else X
        try:
            if type(X) is np.ndarray:
                column = X[..., self.position]
            elif isinstance(X, Mapping) or self.name in getattr(X, "columns", ()):
                column = X[self.name]
            else:
                column = np.asarray(X)[..., self.position]
        except LookupError:
            raise ValueError(f"the input has no column for the variable {self.name}") from None
        return np.asarray(column, self.dtype)


class Formulas(Grammar):
    """A `Grammar` whose values convert to and from sympy."""

    def to_sympy(self, expression: Expression) -> Any:
        """The same formula in sympy, which simplifies it as it sees fit."""
        import sympy

        def convert(production: Production, parts: list[Any]) -> Any:
            if production.name in _OPERATORS:
                return _OPERATORS[production.name].symbolic(sympy, *parts)
            return parts[0] if parts else sympy.Symbol(production.name)

        def number(x: float) -> Any:
            return sympy.Integer(x) if x % 1 == 0 and abs(x) < 1e6 else sympy.Float(x)

        return self._member(expression).fold(convert, number)

    def from_sympy(self, formula: Any) -> Expression:
        """A value that equals a sympy formula. It need not be the shortest such value."""
        import sympy

        if not isinstance(formula, sympy.Basic):
            raise TypeError(f"expected a sympy expression, not {show(formula)}; parse reads text")
        if formula.is_Symbol:
            return self._node(formula.name)
        if formula.is_number and formula.is_real:
            return self._node(None, float(formula))
        parts = formula.args
        if formula.is_Add or formula.is_Mul:
            return self._chain(formula)
        if formula.is_Pow:
            return self._power(*parts)
        name = type(formula).__name__.lower()
        if name not in _OPERATORS:
            raise ValueError(f"the language has no operator for {show(formula)}")
        first, *others = map(self.from_sympy, parts)
        return self._joined(name, [first, *others]) if others else self._node(name, first)

    def _chain(self, formula: Any) -> Expression:
        """A sum as its terms less its negative terms, or a product over its divisors."""
        join, undo = ("+", "-") if formula.is_Add else ("*", "/")
        plain, inverted = [], []
        for part in formula.args:
            if join == "+" and part.could_extract_minus_sign() and undo in self.functions:
                inverted.append(-part)
            elif join == "*" and part.is_Pow and part.exp.is_negative and undo in self.functions:
                inverted.append(1 / part)
            else:
                plain.append(part)
        first = [*map(self.from_sympy, plain)] or [self._node(None, float(formula.identity))]
        return self._joined(undo, [self._joined(join, first), *map(self.from_sympy, inverted)])

    def _power(self, base: Any, exponent: Any) -> Expression:
        has = self.functions.__contains__
        if exponent.is_negative and has("/"):
            return self._node("/", self._node(None, 1.0), self.from_sympy(base**-exponent))
        inner = self.from_sympy(base)
        if exponent.is_Rational and exponent.q == 2 and exponent > 0 and has("sqrt"):
            return self._node("sqrt", inner if exponent.p == 1 else self._power(base, 2 * exponent))
        if exponent == 2 and has("square"):
            return self._node("square", inner)
        if exponent.is_Integer and 1 < exponent <= 16 and not has("**"):
            return self._joined("*", [inner] * int(exponent))
        return self._node("**", inner, self.from_sympy(exponent))

    def _joined(self, name: str, parts: list[Expression]) -> Expression:
        return reduce(lambda left, right: self._node(name, left, right), parts)

    def _node(self, name: str | None, *children: Any) -> Expression:
        for production in self.productions[self.start]:
            if production.name == name:
                return Expression(production, children)
        raise ValueError(f"the language has no {'constants' if name is None else show(name)}")
