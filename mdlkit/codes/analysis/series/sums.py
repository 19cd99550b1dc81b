"""The sum of ``exp(-nats)`` over one or two indices."""

import math
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy import oo

from ..bracket import Bracket
from . import boxes
from .closed_forms import closed_form
from .exact import TooLarge, applied, value_at
from .intervals import UNKNOWN, Interval, bounds, evaluate, within
from .tails import FAR, tail

#: A finite sum of up to this many terms is also tried term by term.
_FEW_TERMS = 256


class Index(NamedTuple):
    """A symbol with its first and last values. The last may depend on an earlier index."""

    symbol: Any
    first: int
    last: Any


def summed(nats: Any, indices: list[Index], tolerance: float = 2e-11) -> Bracket:
    """The sum: exact, or between bounds that aim for that relative width."""
    if len(indices) == 2:
        outer, inner = indices
        if not nats.has(inner.symbol) and inner.last != oo:
            return summed(nats - sympy.log(_count(inner)), [outer], tolerance)
        own, rest = sympy.expand_mul(nats).as_independent(inner.symbol, as_Add=True)
        if not rest.has(outer.symbol) and not inner.last.has(outer.symbol):
            first, second = summed(own, [outer], tolerance), summed(rest, [inner], tolerance)
            if None in (first.exact, second.exact):
                return first * second
            product = sympy.expand_mul(sympy.Mul(first.exact, second.exact))
            return _made_exact(first * second, product)
    found = _bounded(nats, indices, tolerance)
    if len(indices) == 2 or found.lower == math.inf:
        return found
    return _made_exact(found, _exactly(nats, *indices))


def step(x: Any) -> Any:
    """1 where `x` is positive, and 0 elsewhere."""
    return applied(sympy.Min, sympy.S.One, applied(sympy.Max, sympy.S.Zero, sympy.ceiling(x)))


def _count(index: Index) -> Any:
    return index.last - index.first + 1


def _inside(index: Index) -> Any:
    """1 up to an index's last value, and 0 past it, where that depends on the other index."""
    room = index.last - index.symbol + sympy.S.Half
    return step(room) if index.last.free_symbols else sympy.S.One


def _bounded(nats: Any, indices: list[Index], tolerance: float) -> Bracket:
    term = sympy.Mul(sympy.exp(-nats, evaluate=False), _inside(indices[-1]), evaluate=False)
    axes, known = [], dict[Any, Any]()
    for symbol, first, last in indices:
        stop = FAR if last == oo else np.ceil(evaluate(last + 1, known)[0].hi)
        if not stop < 2.0**512:
            return Bracket(Fraction(), math.inf)
        axes.append((symbol, float(first), max(float(stop), first + 1)))
        known[symbol] = (Interval(float(first), stop),)
    at_point = partial(_term_at, nats, indices)
    at_point([index.first for index in indices])
    if (far := _far(nats, indices, tolerance)).lower == math.inf:
        return far
    near = boxes.total(term, axes, tolerance, far.width, at_point)
    return far + Bracket.of_floats(near.lo, near.hi)


def _far(nats: Any, indices: list[Index], tolerance: float) -> Bracket:
    """The part of the sum in which an index is `FAR` or more."""
    total, beyond = Bracket.point(Fraction()), partial(tail, tolerance=tolerance)
    if len(indices) == 1:
        return beyond(nats, indices[0].symbol) if indices[0].last == oo else total
    for large, other in permutations(indices):
        if large.last != oo:
            continue
        start, depends = {other.symbol: sympy.Integer(other.first)}, other.last.free_symbols
        if not depends and beyond(nats.xreplace(start), large.symbol).lower == math.inf:
            return Bracket(math.inf, math.inf)
        # Count the values of the other index, up to this one; or sum its own share of the length.
        anywhere = {other.symbol: within(Interval(float(other.first), np.inf))}
        count = _count(other._replace(last=large.symbol) if other.last == oo else other)
        upper = beyond(nats.xreplace(anywhere) - sympy.log(count), large.symbol).upper
        own, rest = sympy.expand_mul(nats).as_independent(large.symbol, as_Add=True)
        if upper > 1e-30 and own.has(other.symbol):
            shares = _bounded(own, [other._replace(last=oo) if depends else other], tolerance)
            upper = min(upper, (shares * beyond(rest.xreplace(anywhere), large.symbol)).upper)
        total += Bracket(Fraction(), upper)
    return total


def _term_at(nats: Any, indices: list[Index], values: list[int]) -> Interval:
    """One term, with ties settled exactly; ValueError if the formula is no length there."""
    point = {index.symbol: value for index, value in zip(indices, values, strict=True)}
    try:
        if not (inside := bounds(value_at(_inside(indices[-1]), point))).hi:
            return inside
        value = value_at(nats, point)
    except TooLarge:
        return UNKNOWN
    except (ArithmeticError, ValueError):
        value = sympy.nan
    if value == -oo or value.has(sympy.nan, sympy.zoo, sympy.I):
        place = ", ".join(f"{symbol} = {value}" for symbol, value in point.items())
        raise ValueError(
            f"the formula gives no length at {place}; shift it, or sum over another range"
        )
    with np.errstate(all="ignore"):
        return (-bounds(value)).exp() * inside


def _exactly(nats: Any, index: Index) -> Any:
    if index.last == oo:
        return closed_form(nats, index.symbol, index.first)
    if _count(index) <= _FEW_TERMS:
        with suppress(TooLarge):
            values = (value_at(nats, {index.symbol: n}) for n in range(index.first, index.last + 1))
            total = sympy.Add(*(applied(sympy.exp, -sympy.expand_mul(value)) for value in values))
            return total if total.is_Rational else None
    return None


def _made_exact(found: Bracket, total: Any) -> Bracket:
    """The bracket of a closed form, if that agrees with the bounds that were proven without it."""
    if total is None:
        return found
    if total.is_Rational:
        exact = Bracket.point(Fraction(total.p, total.q))
    elif (value := total.evalf(60)).is_Float and 2.0**-1000 < value < 2.0**1000:
        middle = Fraction(sympy.Rational(value))
        exact = Bracket(middle - middle / 10**50, middle + middle / 10**50, total)
    else:
        return found
    return exact if found.lower <= exact.upper and exact.lower <= found.upper else found
