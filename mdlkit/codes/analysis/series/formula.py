"""A user's formula for lengths: its indices, their ranges, and its parameter."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import sympy
from sympy import exp, oo

from ...._support.checks import show, whole
from ...._support.report import listed
from ..bracket import Bracket, LeastValue, short_text
from .exact import applied
from .intervals import LogGamma
from .notation import parse
from .parameter import least_value
from .sums import Index, step, summed

#: Among several symbols, these are the indices unless the user says otherwise.
_INDEX_NAMES = tuple("ijklmn")
#: The largest first or last value of an index, up to which floats count exactly.
MAX_END = 10**15


@dataclass(frozen=True)
class Formula:
    """Lengths in `nats`, written in the few functions that the bounds know."""

    nats: Any
    indices: list[Index]
    parameter: Any

    @classmethod
    def of(cls, length: Any, radix: int, over: Any) -> Self:
        given = parse(length) if isinstance(length, str) else length
        symbols = {symbol.name: symbol for symbol in sorted(given.free_symbols, key=str)}
        if not isinstance(over, Mapping):
            over = dict.fromkeys(_index_names(symbols), 1 if over is None else over)
        if not 1 <= len(over) <= 2:
            raise ValueError(
                f"lengths must be a formula in one or two indices, not {show(length)}; "
                f"the indices are those that over names, or else {listed(_INDEX_NAMES)}"
            )
        indices: list[Index] = []
        for name, values in over.items():
            indices.append(_index(getattr(name, "name", name), values, indices))
        named = {index.symbol.name: index.symbol for index in indices}
        others = [sympy.Symbol(name, real=True) for name in symbols if name not in named]
        if len(others) > 1:
            raise ValueError(f"lengths may have one parameter, but they have {listed(others)}")
        named |= {other.name: other for other in others}
        nats = sympy.expand_log(_plain(given, named)) * sympy.expand_log(sympy.log(radix))
        return cls(nats, indices, others[0] if others else None)

    def sum(self) -> Bracket:
        if self.parameter is not None:
            raise ValueError(
                f"lengths has the parameter {self.parameter}: kraft_check finds its least value, "
                "and over= makes it an index"
            )
        return summed(self.nats, self.indices)

    def value(self) -> Any:
        """The sum, as `kraft_sum` gives it."""
        total = self.sum()
        if total.exact is not None:
            return total.exact
        if total.upper == math.inf:
            return oo if total.lower == math.inf else "unknown"
        if (digits := total.digits(most=15)) in (None, 1):
            return sympy.Interval(*total.floats())
        return sympy.Float(str(digits), len(digits.as_tuple().digits))

    def least(self) -> LeastValue:
        lower, upper, exact = least_value(self.nats, self.indices, self.parameter)
        return LeastValue(self.parameter.name, float(lower), float(upper), short_text(exact))

    @property
    def is_partial(self) -> bool:
        """Whether an index stops at a fixed value."""
        return any(index.last.is_Integer for index in self.indices)

    @property
    def ranges(self) -> str:
        """The values of the indices, as a phrase."""
        return " and ".join(
            f"{x} = {first}, {first + 1}, ..." if last == oo else f"{x} = {first} to {last}"
            for x, first, last in self.indices
        )


def _index_names(symbols: dict[str, Any]) -> list[str]:
    usual = [name for name, x in symbols.items() if name in _INDEX_NAMES or x.is_integer]
    return list(symbols) if len(symbols) == 1 else usual


def _index(name: str, values: Any, earlier: list[Index]) -> Index:
    """From a first value, a `range`, or a pair of the first and the last."""
    if isinstance(values, range) and values.step == 1:
        values = values.start, values.stop - 1
    first, last = values if isinstance(values, tuple) and len(values) == 2 else (values, oo)
    first = whole(first, f"the first value of {name}", -MAX_END)
    last = parse(last) if isinstance(last, str) else sympy.sympify(last, strict=True)
    known = {index.symbol.name: index.symbol for index in earlier}
    if any(symbol.name not in known for symbol in last.free_symbols):
        raise ValueError(f"the last value of {name} may depend only on an index named before it")
    last = oo if last == oo else sympy.floor(_plain(last, known))
    fixed = last != oo and not last.free_symbols
    if first > MAX_END or (fixed and not (last.is_Integer and first <= last <= MAX_END)):
        raise ValueError(f"{name} must run upwards, and only infinity may be past {MAX_END:.0e}")
    sign = {"positive": True} if first > 0 else {} if first else {"nonnegative": True}
    return Index(sympy.Symbol(name, integer=True, **sign), first, last)


def _plain(formula: Any, named: dict[str, Any]) -> Any:
    """With decimals as fractions, factorials by `LogGamma` and cases by `step`."""
    if formula.is_Symbol:
        return named.get(formula.name, formula)
    if formula.is_Float:
        return sympy.Rational(repr(float(formula)))
    if formula.func is sympy.Piecewise:
        total = sympy.nan
        for value, condition in reversed(formula.args):
            holds = _indicator(condition, named)
            total = _plain(value, named) * holds + (0 if holds == 1 else total * (1 - holds))
        return total
    parts = [_plain(part, named) for part in formula.args]
    if formula.func is sympy.loggamma:
        return LogGamma(*parts)
    if formula.func in (sympy.gamma, sympy.factorial):
        return exp(LogGamma(parts[0] + int(formula.func is sympy.factorial)))
    if formula.func is sympy.binomial:
        n, k = parts
        return exp(LogGamma(n + 1) - LogGamma(k + 1) - LogGamma(n - k + 1))
    if formula.is_Pow and parts[0] == -1 and parts[1].is_integer:
        return 1 - 2 * applied(sympy.Mod, parts[1], sympy.Integer(2))
    if formula.func is sympy.log and parts[0].func is exp:
        return parts[0].exp
    return applied(formula.func, *parts) if parts else formula


def _indicator(condition: Any, named: dict[str, Any]) -> Any:
    if condition.func in (sympy.And, sympy.Or):
        join = sympy.Min if condition.func is sympy.And else sympy.Max
        return applied(join, *(_indicator(part, named) for part in condition.args))
    if not condition.is_Relational:
        return sympy.Integer(bool(condition))
    gap = _plain(condition.lhs - condition.rhs, named)
    signs = {">": step(gap), "<": step(-gap), "!=": step(abs(gap))}
    opposite = condition.negated.rel_op
    return signs[condition.rel_op] if condition.rel_op in signs else 1 - signs[opposite]
