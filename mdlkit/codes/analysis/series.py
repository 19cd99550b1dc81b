"""Kraft sums over all positive integers: by sympy where it can, and else by mpmath."""

from fractions import Fraction
from typing import Any

import mpmath
import sympy
from sympy import ceiling, floor, log, oo

from ..._support.checks import show

UNKNOWN = "unknown"
_N = sympy.Symbol("n", integer=True, positive=True)
_X = sympy.Symbol("x", positive=True)
#: What sympy and mpmath raise when a problem is beyond them.
_GIVING_UP = (ArithmeticError, NotImplementedError, TypeError, ValueError, sympy.PoleError)


def infinite_kraft_sum(length: Any, radix: int) -> Any:
    """The sum of ``radix**-length`` as its symbol runs through 1, 2, ..."""
    if len(length.free_symbols) != 1:
        raise ValueError(f"lengths must be a formula in exactly one symbol, not {show(length)}")
    length = length.subs(*length.free_symbols, _N)
    length = length.xreplace({x: sympy.Rational(str(x)) for x in length.atoms(sympy.Float)})
    for n in range(1, 5):
        if (value := length.subs(_N, n)).is_extended_real is False or value in (-oo, sympy.nan):
            raise ValueError(f"the formula is not a length at {n}, where it gives {value}")
    try:
        total = _sum(length * log(radix), radix)
    except _GIVING_UP:
        return UNKNOWN
    if total is None:
        return UNKNOWN
    return Fraction(int(total.p), int(total.q)) if total.is_Rational else total


def _sum(nats: Any, radix: int) -> Any:
    """The sum of ``exp(-nats)``, or None."""
    nats = sympy.expand(nats)
    if grouped := _by_digits(nats):
        first, rest = grouped[0], _sum(grouped[1], radix)
        return None if rest is None else sympy.simplify(first + rest)

    converges = _converges(nats)
    if converges is False:
        return oo
    if not nats.has(floor, ceiling):
        # sympy knows 2**-n for a geometric term, but not exp(-n log 2).
        term = sympy.exp(-nats).replace(sympy.exp, lambda x: radix ** (x / log(radix)))
        total = sympy.summation(term, (_N, 1, oo))
        if not total.has(sympy.Sum) and total.is_extended_positive:
            return sympy.simplify(total)
    return _numerically(nats) if converges else None


def _by_digits(nats: Any) -> tuple[Any, Any] | None:
    """Group the integers by their number of digits, if nothing else about them matters.

    Returns the mass of the first group, and the nats of the nth group after it.
    """
    a, b = (sympy.Wild(name, properties=[lambda x: x.is_Integer]) for name in "ab")
    for step in nats.atoms(floor, ceiling):
        found = step.args[0].match(log(_N + a) / log(b))
        by_group = nats.subs(step, _X)
        if found and found[a] >= 0 and not by_group.has(_N):
            shift, base, first = found[a], found[b], step.subs(_N, 1)
            top = base ** (first + 1) if step.func is floor else base**first
            size = top - shift - (1 if step.func is floor else 0)
            later = by_group.subs(_X, first + _N) - log(top * (base - 1)) - (_N - 1) * log(base)
            return size * sympy.exp(-by_group.subs(_X, first)), later
    return None


def _converges(nats: Any) -> bool | None:
    """Compare with Bertrand's series, the sums of 1 / (n log n log log n ...)."""
    # Rounding a summand changes each term by a bounded factor, which convergence ignores.
    summands = (summand.as_independent(_N, as_Add=False) for summand in sympy.Add.make_args(nats))
    smooth: Any = sum(c * (x.args[0] if x.func in (floor, ceiling) else x) for c, x in summands)
    if smooth.has(floor, ceiling):
        return None
    excess, scale = smooth.subs(_N, _X), log(_X)
    for _ in range(3):
        power = sympy.limit(excess / scale, _X, oo)
        if not power.is_comparable:
            return None
        if power != 1:
            return bool(power > 1)
        excess, scale = excess - scale, log(scale)
    return None


def _numerically(nats: Any) -> Any:
    """A convergent sum to 12 digits, if cutting it at two distant places gives the same."""
    nats_at = sympy.lambdify(_N, nats, "mpmath")
    smooth = all(call.func in (log, sympy.exp) for call in nats.atoms(sympy.Function))
    exponential = any(x.exp.has(_N) for x in nats.atoms(sympy.Pow, sympy.exp))

    def f(n: Any) -> Any:
        value = nats_at(mpmath.mpf(n))
        return mpmath.exp(-value) if value < 10**40 else mpmath.mpf(0)

    def total(cut: int) -> Any:
        head = mpmath.fsum(map(f, range(1, cut)))
        if not smooth or not f(cut):
            return head
        if exponential:
            return head + mpmath.sumem(f, [cut, mpmath.inf])
        # A slow tail is integrated over log n, where it is short.
        area = mpmath.quad(lambda u: f(mpmath.exp(u)) * mpmath.exp(u), [mpmath.ln(cut), mpmath.inf])
        return head + mpmath.sumem(f, [cut, mpmath.inf], integral=area)

    with mpmath.workdps(25):
        near, far = total(300), total(3000)
        return sympy.Float(far, 15) if abs(near - far) < 1e-13 * far else None
