"""Interval arithmetic on arrays, and bounds on a formula and its derivatives.

Every result is widened past the rounding of floats. For exp, log and sin that assumes an error
of under 8 units in the last place; NumPy documents at most 4. An interval whose ends are both NaN
bounds nothing: the formula may be undefined there, or have no derivative.
"""

from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import sympy

_LARGEST, _TINY = np.finfo(float).max, 1e-300
_ARITHMETIC, _LIBRARY = 2.0**-51, 2.0**-49


class Interval:
    """The numbers from `lo` to `hi`, for one interval or an array of them."""

    __slots__ = ("hi", "lo")

    def __init__(self, lo: Any, hi: Any) -> None:
        self.lo, self.hi = lo, hi

    def __add__(self, other: "Interval") -> "Interval":
        return outward(self.lo + other.lo, self.hi + other.hi)

    def __neg__(self) -> "Interval":
        return Interval(-self.hi, -self.lo)

    def __mul__(self, other: "Interval") -> "Interval":
        # Zero times infinity is NaN, which fmin and fmax pass over.
        ends = self.lo * other.lo, self.lo * other.hi, self.hi * other.lo, self.hi * other.hi
        return outward(reduce(np.fmin, ends), reduce(np.fmax, ends))

    def __abs__(self) -> "Interval":
        least = np.maximum(np.maximum(self.lo, -self.hi), 0)
        return Interval(least, np.maximum(-self.lo, self.hi))

    def where(self, condition: Any, other: "Interval") -> "Interval":
        """The interval where `condition` holds, and else the other."""
        return Interval(
            np.where(condition, self.lo, other.lo), np.where(condition, self.hi, other.hi)
        )

    def inverse(self) -> "Interval":
        inverse = outward(np.divide(1, self.hi), np.divide(1, self.lo))
        return inverse.where((self.lo > 0) | (self.hi < 0), UNKNOWN)

    def exp(self) -> "Interval":
        wide = outward(np.exp(self.lo), np.exp(self.hi), _LIBRARY)
        return Interval(np.maximum(wide.lo, 0), wide.hi)

    def log(self) -> "Interval":
        wide = outward(np.log(self.lo), np.log(self.hi + _TINY), _LIBRARY)
        return wide.where(self.lo >= 0, UNKNOWN)


def outward(lo: Any, hi: Any, error: float = _ARITHMETIC) -> Interval:
    """An interval that holds the true ends, given floats within that relative error of them."""
    lo, hi = np.minimum(lo, _LARGEST), np.maximum(hi, -_LARGEST)
    return Interval(lo - (abs(lo) * error + _TINY), hi + (abs(hi) * error + _TINY))


UNKNOWN, ZERO, ONE = Interval(np.nan, np.nan), Interval(0.0, 0.0), Interval(1.0, 1.0)


class Within(sympy.Dummy):  # type: ignore[misc]
    """A number of which only the bounds are known."""

    bounds: Interval


def within(bounds: Interval) -> Any:
    number = Within()
    number.bounds = bounds
    return number


class LogGamma(sympy.Function):  # type: ignore[misc]
    """ln of the gamma function. sympy's own becomes ``log(gamma(n))``, which overflows."""

    is_real = True

    @classmethod
    def eval(cls, x: Any) -> Any:
        return sympy.loggamma(x) if x.is_Integer else None


def stirling(x: Any) -> Any:
    """`LogGamma` for any positive x. The series errs by less than its next term."""
    rest = 1 / (12 * x) - within(Interval(0.0, 1.0)) / (360 * x**3)
    return (x - sympy.S.Half) * sympy.log(x) - x + sympy.log(2 * sympy.pi) / 2 + rest


#: Bounds on a value and on its first two derivatives; or on the value alone, for a constant.
Jet: TypeAlias = tuple[Interval, ...]


def bounds(formula: Any) -> Interval:
    """Bounds on a formula that has no symbols but those `within` bounds."""
    return evaluate(formula, {})[0]


def evaluate(formula: Any, known: dict[Any, Jet]) -> Jet:
    """Bounds on a sympy formula. `known` has its symbols, and gains its other parts."""
    if formula not in known:
        parts = [evaluate(part, known) for part in formula.args]
        with np.errstate(all="ignore"):
            known[formula] = _apply(formula, parts) if parts else (_constant(formula),)
    return known[formula]


def _constant(number: Any) -> Interval:
    if isinstance(number, Within):
        return number.bounds
    if not (number.is_number and number.is_extended_real):
        return UNKNOWN
    value = float(number)
    return (
        Interval(value, value)
        if number.is_Integer and abs(value) < 2**53
        else outward(value, value)
    )


def _apply(formula: Any, parts: list[Jet]) -> Jet:
    function, x = formula.func, parts[0]
    if function in _FOLDS:
        return reduce(_FOLDS[function], parts)
    if function is sympy.Pow:
        if formula.exp.is_Integer and abs(formula.exp) < 2**16:
            return _power(x, int(formula.exp))
        return _exp(_times(parts[1], _log(x)))
    return _FUNCTIONS[function](x) if function in _FUNCTIONS else _rough(UNKNOWN, *parts)


def _rough(value: Interval, *parts: Jet) -> Jet:
    """A function of `parts` whose derivatives are not known."""
    return (value, UNKNOWN, UNKNOWN)[: max(map(len, parts))]


def _plus(a: Jet, b: Jet) -> Jet:
    return (*map(Interval.__add__, a, b), *a[len(b) :], *b[len(a) :])


def _times(a: Jet, b: Jet) -> Jet:
    if len(a) != len(b) or len(a) == 1:
        (constant,), other = sorted((a, b), key=len)
        return tuple(constant * part for part in other)
    cross = a[1] * b[1]
    return a[0] * b[0], a[0] * b[1] + a[1] * b[0], a[0] * b[2] + cross + cross + a[2] * b[0]


def _exp(x: Jet) -> Jet:
    value = x[0].exp()
    return (value, value * x[1], value * (x[1] * x[1] + x[2])) if x[1:] else (value,)


def _log(x: Jet) -> Jet:
    if not x[1:]:
        return (x[0].log(),)
    slope = x[1] * (inverse := x[0].inverse())
    return x[0].log(), slope, x[2] * inverse + -(slope * slope)


def _power(x: Jet, exponent: int) -> Jet:
    if exponent < 0:
        inverse = (x[0].inverse(),)
        if x[1:]:
            slope = x[1] * inverse[0]
            bend = slope * slope + slope * slope + -(x[2] * inverse[0])
            return _power(_times(inverse, (ONE, -slope, bend)), -exponent)
        return _power(inverse, -exponent)
    if exponent <= 1:
        return x if exponent else (ONE,)
    half = _power(x, exponent // 2)
    square = abs(abs(half[0]) * abs(half[0])), *_times(half, half)[1:]
    return _times(square, x) if exponent % 2 else square


def _negative(x: Jet) -> Jet:
    return tuple(-part for part in x)


def _larger(a: Jet, b: Jet) -> Jet:
    value = Interval(np.maximum(a[0].lo, b[0].lo), np.maximum(a[0].hi, b[0].hi))
    if len(a) == len(b) == 1:
        return (value,)
    pairs = zip(a[1:] or (ZERO, ZERO), b[1:] or (ZERO, ZERO), strict=True)
    first, second = a[0].lo >= b[0].hi, b[0].lo >= a[0].hi
    return value, *(da.where(first, db.where(second, UNKNOWN)) for da, db in pairs)


def _abs(x: Jet) -> Jet:
    return abs(x[0]), *_larger(x, _negative(x))[1:]


def _floor(x: Jet) -> Jet:
    value = Interval(np.floor(x[0].lo), np.floor(x[0].hi))
    return value, *[ZERO.where(value.lo == value.hi, UNKNOWN)] * (len(x) - 1)


def _modulo(a: Jet, b: Jet) -> Jet:
    value = _plus(a, _negative(_times(b, _floor(_times(a, _power(b, -1))))))[0]
    value = Interval(np.maximum(value.lo, 0), np.minimum(value.hi, b[0].hi))
    return _rough(value.where(b[0].lo > 0, UNKNOWN), a, b)


def _wave(wave: Any, x: Jet) -> Jet:
    """A sine or a cosine, which moves no faster than its argument."""
    start, reach = np.clip(x[0].lo, -_LARGEST, _LARGEST), (x[0] + -x[0]).hi
    value = outward(wave(start), wave(start), _LIBRARY) + Interval(-reach, reach)
    return _rough(Interval(np.maximum(value.lo, -1), np.minimum(value.hi, 1)), x)


_X = sympy.Dummy()
_STIRLING = stirling(_X)
_FOLDS: dict[Any, Any] = {
    sympy.Add: _plus,
    sympy.Mul: _times,
    sympy.Max: _larger,
    sympy.Min: lambda a, b: _negative(_larger(_negative(a), _negative(b))),
    sympy.Mod: _modulo,
}
_FUNCTIONS: dict[Any, Any] = {
    sympy.exp: _exp,
    sympy.log: _log,
    sympy.Abs: _abs,
    sympy.floor: _floor,
    sympy.ceiling: lambda x: _negative(_floor(_negative(x))),
    sympy.sin: lambda x: _wave(np.sin, x),
    sympy.cos: lambda x: _wave(np.cos, x),
    LogGamma: lambda x: _rough(evaluate(_STIRLING, {_X: x[:1]})[0], x),
}
