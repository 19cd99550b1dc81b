"""Bounds on the tail of a series, from the growth of its formula.

Past `FAR`, a formula is a sum of monomials in x, ln x, ln ln x, ... Their coefficients are exact,
or only bounded: ``ceiling(ln(x + 1))`` is ln x plus a number from 0 to a little over 1. The tail
is an integral over x, which ``u = ln x`` condenses to one of the same kind. After a few such steps
the integrand falls exponentially, or does not fall at all.
"""

import math
from collections import defaultdict
from fractions import Fraction
from functools import reduce
from itertools import accumulate, product
from operator import add, mul, sub
from typing import Any, TypeAlias

import numpy as np
import sympy

from ..bracket import Bracket
from . import boxes
from .intervals import (
    ONE,
    UNKNOWN,
    ZERO,
    Interval,
    Jet,
    LogGamma,
    Within,
    bounds,
    evaluate,
    outward,
    stirling,
    within,
)

FAR = 2.0**128
#: How many of x, ln x, ln ln x, ... are positive from `FAR` on.
_LEVELS = 5
_MOST_TERMS, _MOST_STEPS = 10, 4

#: The exponents of x, ln x, ... Tuples compare as their monomials grow.
Monomial: TypeAlias = tuple[Fraction, ...]
Terms: TypeAlias = dict[Monomial, Any]

_UNIT: Monomial = (Fraction(),) * _LEVELS
_X, _LN_X, *_ = _LOGS = [tuple(Fraction(i == j) for j in range(_LEVELS)) for i in range(_LEVELS)]
_AT_FAR = list(accumulate(range(_LEVELS - 1), lambda x, _: x.log(), initial=Interval(FAR, FAR)))
_NO_BOUNDS = Bracket(Fraction(), math.inf)


def tail(nats: Any, index: Any, tolerance: float) -> Bracket:
    """Bounds on the sum of ``exp(-nats)`` over an index from `FAR` on."""
    with np.errstate(all="ignore"):
        floor = {_X: within(outward(1.0, 1.0))}  # a sum over n is an integral with n = floor(x)
        return _integral(_expand(nats, {index: floor}), tolerance, _MOST_STEPS)


def far_bounds(formula: Any, index: Any) -> Interval:
    """Bounds on a formula for an index from `FAR` on."""
    with np.errstate(all="ignore"):
        return _ratio(_expand(formula, {index: {_X: sympy.S.One}}))


def _integral(nats: Terms, tolerance: float, steps: int) -> Bracket:
    """Bounds on the integral of ``exp(-nats)`` over x from `FAR` on."""
    nats = _add(nats, {_LN_X: sympy.S.NegativeOne})  # dx is x du
    growing = {monomial: c for monomial, c in nats.items() if monomial > _UNIT}
    level = _ratio({monomial: c for monomial, c in nats.items() if monomial <= _UNIT})
    highest = [bounds(growing[monomial]).hi for monomial in sorted(growing)]
    if all(hi < np.inf for hi in [level.hi, *highest]) and (not highest or highest[-1] < 0):
        return Bracket(math.inf, math.inf)
    rate = _ratio(growing, _LN_X)
    area = (-(level + rate * _AT_FAR[1])).exp() * rate.inverse()
    found = _bracket(area.where(rate.lo > 0, UNKNOWN))
    if not steps or np.isnan(_ratio(nats).lo) or found.width < tolerance * area.lo + 1e-100:
        return found

    t = sympy.Dummy(nonnegative=True)
    u = t + sympy.log(int(FAR))
    powers = [sympy.exp(u), *accumulate(range(_LEVELS - 2), lambda x, _: sympy.log(x), initial=u)]
    # Monomials are positive, so the extremes come with each coefficient fixed at one end.
    fading = {monomial: c for monomial, c in nats.items() if monomial[0] < 0}
    condensed = within(_ratio(fading)) + sum(
        c * sympy.Mul(*map(sympy.Pow, powers, monomial))
        for monomial, c in nats.items()
        if monomial not in fading
    )
    far = _integral(_expand(condensed, {t: {_X: sympy.S.One}}), tolerance, steps - 1)
    if far.lower == math.inf:
        return far
    near = boxes.total(sympy.exp(-condensed, evaluate=False), [(t, 0, FAR)], tolerance, far.width)
    closer = far + _bracket(near)
    return Bracket(max(found.lower, closer.lower), min(found.upper, closer.upper))


def _bracket(x: Interval) -> Bracket:
    return _NO_BOUNDS if np.isnan(x.lo) else Bracket.of_floats(max(float(x.lo), 0), float(x.hi))


def _expand(formula: Any, known: dict[Any, Terms]) -> Terms:
    """A formula as monomials. `known` has its symbols, and gains its other parts."""
    if formula not in known:
        if known.keys().isdisjoint(formula.free_symbols):
            known[formula] = _tidy({_UNIT: formula})
        elif formula.func is LogGamma:
            known[formula] = _expand(stirling(*formula.args), known)
        else:
            known[formula] = _apply(formula, [_expand(part, known) for part in formula.args])
    return known[formula]


def _apply(formula: Any, parts: list[Terms]) -> Terms:
    function, x = formula.func, parts[0]
    if function in (sympy.Add, sympy.Mul):
        return reduce(_add if function is sympy.Add else _multiply, parts)
    if function is sympy.Pow and formula.exp.is_Rational:
        first = max(x, default=_UNIT)
        factor = x[first] if len(x) == 1 else within(_ratio(x, first))
        return _tidy({tuple(a * Fraction(formula.exp) for a in first): factor**formula.exp})
    if function is sympy.Pow:
        return _exp(_multiply(parts[1], _log(x)))
    if function in (sympy.exp, sympy.log):
        return _exp(x) if function is sympy.exp else _log(x)
    if function in (sympy.Max, sympy.Min):
        return reduce(lambda a, b: _extreme(a, b, 1 if function is sympy.Max else -1), parts)
    if function is sympy.Abs:
        return _extreme(x, _scaled(x, -1), 1)
    if function in (sympy.floor, sympy.ceiling) and max(x, default=_UNIT) > _UNIT:
        return _add(x, _between(-1.0, 0.0) if function is sympy.floor else _between(0.0, 1.0))
    ranges: dict[Any, Jet] = {arg: (_ratio(x),) for arg, x in zip(formula.args, parts, strict=True)}
    return {_UNIT: within(evaluate(formula, ranges)[0])}


def _between(lo: float, hi: float) -> Terms:
    return {_UNIT: within(Interval(lo, hi))}


def _tidy(terms: Terms) -> Terms:
    """Without zeros, with the least terms merged, and each coefficient exact or one symbol."""
    order = sorted(terms, reverse=True)
    if rest := order[_MOST_TERMS:]:
        merged = within(_ratio({monomial: terms[monomial] for monomial in rest}, rest[0]))
        terms = {monomial: terms[monomial] for monomial in order[:_MOST_TERMS]} | {rest[0]: merged}
    tidy = (
        (monomial, within(bounds(c)) if c.has(Within) else sympy.expand_mul(c))
        for monomial, c in terms.items()
    )
    return {monomial: c for monomial, c in tidy if c != 0}


def _add(a: Terms, b: Terms) -> Terms:
    return _tidy({monomial: a.get(monomial, 0) + b.get(monomial, 0) for monomial in a | b})


def _scaled(x: Terms, factor: Any) -> Terms:
    return _tidy({monomial: c * factor for monomial, c in x.items()})


def _multiply(a: Terms, b: Terms) -> Terms:
    terms: Terms = defaultdict(int)
    for first, second in product(a, b):
        terms[tuple(map(add, first, second))] += a[first] * b[second]
    return _tidy(terms)


def _extreme(a: Terms, b: Terms, sign: int) -> Terms:
    """The larger of two, or with a negative sign the smaller."""
    gap = _scaled(_add(b, _scaled(a, -1)), sign)
    first = max(gap, default=_UNIT)
    size = _ratio(gap, first)
    if size.lo >= 0 or size.hi <= 0:
        return a if size.hi <= 0 else b
    return _add(a, {first: sign * within(Interval(np.minimum(size.hi, 0), size.hi))})


def _log(x: Terms) -> Terms:
    first = max(x, default=_UNIT)
    if first[-1]:
        return _between(np.nan, np.nan)
    logs = dict(zip(_LOGS[1:], map(sympy.Rational, first), strict=False))
    scale = within(bounds(x.get(first, sympy.S.Zero)))
    excess = _tidy({tuple(map(sub, m, first)): c / scale for m, c in x.items() if m != first})
    if not abs(size := _ratio(excess)).hi < 0.5:
        return _tidy({**logs, _UNIT: within(_ratio(x, first).log())})
    # ln(1 + d) by Taylor's theorem, since an excess such as 1 / ln x fades too slowly to ignore.
    series = {_UNIT: -1 / (4 * (1 + within(size * Interval(0.0, 1.0))) ** 4)}
    for coefficient in (sympy.Rational(1, 3), -sympy.S.Half, sympy.S.One):
        series = _add({_UNIT: coefficient}, _multiply(series, excess))
    return _add({**logs, _UNIT: within(bounds(scale).log())}, _multiply(series, excess))


def _exp(x: Terms) -> Terms:
    """Multiples of logarithms become powers. What grows faster is at least a high power of x."""
    powers = {log: x[log] for log in _LOGS[1:] if log in x and x[log].is_Rational}
    rest = {monomial: c for monomial, c in x.items() if monomial not in powers}
    rate = _ratio({monomial: c for monomial, c in rest.items() if monomial > _UNIT}, _LN_X)
    least = min(rate.lo, 8) if rate.lo > 0 else max(rate.hi, -8) if rate.hi < 0 else 0
    more = sympy.Rational(math.trunc(1024 * least * (1 - 1e-9)), 1024)
    powers[_LN_X] = powers.get(_LN_X, 0) + more
    monomial = (*(Fraction(powers.get(log, 0)) for log in _LOGS[1:]), Fraction())
    return {monomial: within(_ratio(_add(rest, {_LN_X: -more})).exp())}


def _ratio(terms: Terms, below: Monomial = _UNIT) -> Interval:
    """Bounds on the terms over a monomial, for every x from `FAR` on."""
    if not terms:
        return ZERO
    first = max(terms)
    shares = (bounds(c) * _size(monomial, first) for monomial, c in terms.items())
    return reduce(add, shares) * _size(first, below)


def _size(above: Monomial, below: Monomial) -> Interval:
    """Bounds on a ratio of monomials: its value at `FAR` is one, if it only grows or falls."""
    if above == below:
        return ONE
    exponents = [bounds(sympy.Rational(a)) for a in map(sub, above, below)]
    i, grows = next(i for i in range(_LEVELS) if above[i] != below[i]), above > below
    # Against ln of level i, the ratio's logarithm has the slope a(i) + a(i+1) / level(i+1) + ...
    divisors = accumulate(_AT_FAR[i + 1 :], mul)
    later = (abs(a) * d.inverse() for a, d in zip(exponents[i + 1 :], divisors, strict=True))
    if not abs(exponents[i]).lo > reduce(add, later, ZERO).hi:
        return Interval(0.0, np.inf)
    start = reduce(add, (a * x.log() for a, x in zip(exponents, _AT_FAR, strict=True))).exp()
    return Interval(start.lo, np.inf) if grows else Interval(0.0, start.hi)
