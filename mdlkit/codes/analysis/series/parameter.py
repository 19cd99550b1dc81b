"""The least value of a parameter for which a formula satisfies Kraft's inequality."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from ..bracket import Bracket
from . import boxes
from .exact import value_at
from .intervals import Interval, bounds
from .sums import Index, summed
from .tails import FAR, far_bounds

#: The search goes by these steps, and up to this size.
_STEP, _LARGEST = Fraction(1, 10**6), 2**12
_TOLERANCE = 1e-7
_RISING = (sympy.Add, sympy.Max, sympy.Min, sympy.floor, sympy.ceiling, sympy.log, sympy.exp)


def least_value(nats: Any, indices: list[Index], parameter: Any) -> tuple[Any, Any, Any]:
    """Bounds on the least value, and that value as a sympy number if it is known exactly.

    The inequality fails below the first bound, and holds from the second on. An infinite bound
    claims nothing, except that the first is +inf where no value will do.
    """
    fixed, rest = sympy.expand_mul(nats).as_independent(parameter, as_Add=True)
    if (scale := sympy.expand_mul(rest / parameter)).is_number and scale.is_positive:
        return _offset(summed(fixed, indices), scale)
    if not _never_falls(nats, indices, parameter):
        return -math.inf, math.inf, None

    ends = {False: -math.inf, True: math.inf}  # by verdict, in steps
    while (trials := _trials(ends[False], ends[True])) is not None:
        for trial in trials:
            value = sympy.Rational(trial * _STEP)
            try:
                verdict = summed(nats.xreplace({parameter: value}), indices, _TOLERANCE).holds
            except ValueError:  # no length for this value
                continue
            if verdict is not None:
                ends[verdict] = trial
                break
        else:
            break
    return ends[False] * _STEP, ends[True] * _STEP, None


def _offset(total: Bracket, scale: Any) -> tuple[Any, Any, Any]:
    """Adding ``scale * c`` to every length divides the sum by ``exp(scale * c)``."""
    if total.lower == math.inf:
        return math.inf, math.inf, None
    exact = None if total.exact is None else sympy.expand_log(sympy.log(total.exact)) / scale
    if exact is not None and exact.is_Rational:
        return Fraction(exact), Fraction(exact), exact
    with np.errstate(all="ignore"):
        found = Interval(*total.floats()).log() * bounds(scale).inverse()
    return float(found.lo), float(found.hi), exact


def _trials(fails: Any, holds: Any) -> list[int] | None:
    """The next value to try, and others in case it is undecided; None when the search is over."""
    one = int(1 / _STEP)
    if fails == -math.inf and holds == math.inf:
        return [one, 2 * one, 16 * one]
    if holds - fails == math.inf:
        known, sign = (fails, 1) if holds == math.inf else (holds, -1)
        reach = max(abs(known), one)
        return None if reach > _LARGEST * one else [known + sign * reach, known + sign * reach // 2]
    inner = (fails + (holds - fails) * share // 8 for share in (4, 7, 1))
    return [trial for trial in dict.fromkeys(inner) if trial > fails] or None


def _never_falls(formula: Any, indices: list[Index], parameter: Any) -> bool:
    """Whether a larger parameter plainly makes no length shorter."""
    if formula == parameter or not formula.has(parameter):
        return True
    if formula.func in _RISING:
        return all(_never_falls(part, indices, parameter) for part in formula.args)
    factor, rest = formula.as_independent(parameter, as_Add=False)
    if formula.is_Mul and not rest.is_Mul:
        return _never_negative(factor, indices) and _never_falls(rest, indices, parameter)
    if formula.is_Pow and not formula.base.has(parameter):
        return _never_falls(formula.exp * sympy.log(formula.base), indices, parameter)
    return False


def _never_negative(formula: Any, indices: list[Index]) -> bool:
    used = [index for index in indices if formula.has(index.symbol)]
    if formula.is_nonnegative or len(used) != 1:
        return bool(formula.is_nonnegative)
    symbol, first, _ = used[0]
    start = sympy.expand_mul(value_at(formula, {symbol: first}))  # often 0, which floats blur
    near = boxes.least(formula, (symbol, first + 1, FAR))
    return bool(bounds(start).lo >= 0 and near >= 0 and far_bounds(formula, symbol).lo >= 0)
