"""Exact arithmetic in sympy, kept to numbers that it can finish."""

import math
from typing import Any

import sympy

from .intervals import LogGamma, bounds

#: The most bits in the numerator or the denominator of a number in a formula.
MAX_BITS = 1000
_FACTORIALS = (sympy.factorial, LogGamma, sympy.binomial)
#: sympy works these out from floats of its own, so it is left to do only those of fractions.
_COMPARING = (sympy.floor, sympy.ceiling, sympy.Max, sympy.Min, sympy.Abs, sympy.Mod)


class TooLarge(ValueError):
    """A number would have more than `MAX_BITS` bits."""

    def __init__(self) -> None:
        super().__init__(f"the numbers in a formula may have at most {MAX_BITS:,} bits")


def applied(function: Any, *parts: Any) -> Any:
    """``function(*parts)``, or `TooLarge` before sympy sets out on something like 9**9**9."""
    if function in (sympy.Pow, sympy.exp):
        # sympy multiplies out the constant factors of a base, and those of exp(c log x).
        power = max((abs(x) for x in parts[-1].atoms(sympy.Rational)), default=1)
        if power * _bits(parts[0]) > MAX_BITS:
            raise TooLarge
    if function in _FACTORIALS and any(x.is_Rational and abs(x) > MAX_BITS for x in parts):
        raise TooLarge
    if function in (*_COMPARING, sympy.sin, sympy.cos) and not all(x.is_Number for x in parts):
        return function(*parts, evaluate=False)
    result = function(*parts)
    is_irrational = result.is_number and not result.is_Number
    if _bits(result) > MAX_BITS or (is_irrational and abs(bounds(result)).lo > 2.0**MAX_BITS):
        raise TooLarge
    return result


def value_at(formula: Any, point: dict[Any, Any]) -> Any:
    """A formula at a point, in a form that shows ties: ``log(8) / log(2)`` becomes 3."""
    if not formula.args:
        return sympy.sympify(point.get(formula, formula), strict=True)
    parts = [value_at(part, point) for part in formula.args]
    if formula.func is sympy.log:
        return -sympy.oo if parts[0] == 0 else sympy.expand_log(sympy.log(*parts))
    if formula.func in _COMPARING:
        parts = [sympy.expand_mul(part) for part in parts]
    return applied(formula.func, *parts)


def _bits(formula: Any) -> float:
    sizes = (max(abs(x.p), x.q) for x in formula.atoms(sympy.Rational))
    return math.log2(max(sizes, default=1))
