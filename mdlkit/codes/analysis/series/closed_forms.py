"""Exact sums. sympy is asked only about the kinds of series on which it is quick."""

from typing import Any

import sympy
from sympy import ceiling, floor, log, oo

from .intervals import LogGamma

_N = sympy.Symbol("n", integer=True, positive=True)
_GROUP = sympy.Symbol("g", positive=True)
#: The most factors in a term, and the largest number in one of them.
_MOST_FACTORS, _LARGEST = 6, 100
#: What sympy raises when a problem is beyond it.
_GIVING_UP = (ArithmeticError, NotImplementedError, TypeError, ValueError, sympy.PoleError)


def closed_form(nats: Any, index: Any, first: int) -> Any:
    """The sum of ``exp(-nats)`` over an index from `first` on, or None."""
    if any(abs(number) > 2**12 for number in nats.atoms(sympy.Rational)):
        return None
    try:
        return _sum(nats.xreplace({index: _N + first - 1}))
    except _GIVING_UP:
        return None


def _sum(nats: Any) -> Any:
    nats = sympy.expand_mul(sympy.expand_log(nats))
    if grouped := _by_digits(nats):
        first, rest = grouped[0], _sum(grouped[1])
        return None if rest is None else sympy.expand_mul(first + rest)
    constant, varying = nats.as_independent(_N, as_Add=True)
    if (term := _term(varying)) is None:
        return None
    total = sympy.summation(term, (_N, 1, oo))
    if total.has(sympy.Sum, sympy.hyper, sympy.Piecewise, sympy.I) or not total.is_finite:
        return None
    return sympy.expand_mul(sympy.exp(-constant) * total)


def _term(nats: Any) -> Any:
    """``exp(-nats)``, if it is a power of n + a, or a short product of powers and factorials."""
    factors, count = [], 0
    for summand in sympy.Add.make_args(nats):
        power, part = summand.as_independent(_N, as_Add=False)
        if part == _N:
            factors.append(sympy.exp(-power) ** _N)
            continue
        inside = part.args[0].as_poly(_N) if part.func in (log, LogGamma) else None
        if inside is None or not power.is_Rational or inside.degree() > 2:
            return None
        if not all(c.is_Rational and max(abs(c.p), c.q) <= _LARGEST for c in inside.coeffs()):
            return None
        if summand == nats and part.func is log and inside.degree() == 1:
            return part.args[0] ** -power
        count += abs(power) * inside.degree() if power.is_Integer else oo
        factors.append(
            (sympy.gamma(*part.args) if part.func is LogGamma else part.args[0]) ** -power
        )
    return sympy.Mul(*factors) if count <= _MOST_FACTORS else None


def _by_digits(nats: Any) -> tuple[Any, Any] | None:
    """Group the integers by their number of digits, if nothing else about them matters.

    Returns the mass of the first group, and the nats of the nth group after it.
    """
    a, b = (sympy.Wild(name, properties=[lambda x: x.is_Integer]) for name in "ab")
    for step in nats.atoms(floor, ceiling):
        found = step.args[0].match(log(_N + a) / log(b))
        by_group = nats.subs(step, _GROUP)
        if found and found.get(a, -1) >= 0 and not by_group.has(_N):
            shift, base, first = found[a], found[b], step.subs(_N, 1)
            top = base ** (first + 1) if step.func is floor else base**first
            size = top - shift - (1 if step.func is floor else 0)
            later = by_group.subs(_GROUP, first + _N) - log(top) - log(base - 1)
            return size * sympy.exp(-by_group.subs(_GROUP, first)), later - (_N - 1) * log(base)
    return None
