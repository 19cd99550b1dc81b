"""A code for the real constants of a hypothesis, in which rounder numbers are shorter."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from .._support.checks import show
from ..codes.core.choices import one_of
from ..codes.core.code import Code, Steps
from ..codes.core.language import named, reject

#: The significant digits that tell any two floats apart, and the largest power of ten.
MAX_DIGITS, MAX_EXPONENT = 17, 300

_SIGN = one_of((1, -1, 0), (47, 16, 1))
_EXPONENT = one_of(
    _powers := range(-MAX_EXPONENT, MAX_EXPONENT + 1), [10**6 // (abs(e) + 1) ** 2 for e in _powers]
)
_COUNT = one_of(range(1, MAX_DIGITS + 1), [2 ** (MAX_DIGITS - d) for d in range(MAX_DIGITS)])
#: Benford's law, in thousandths.
_FIRST = one_of(range(1, 10), (301, 176, 125, 97, 79, 67, 58, 51, 46))
_LAST = one_of(range(1, 10))


def constant() -> Code[float]:
    """A real number as it is written in decimal, so that each further digit costs about 4.3 bits.

    It sends the sign, the power of ten, the number of significant digits, and the digits.
    `find_shortest` fits such constants, and keeps the digits that pay for themselves.

    Examples
    --------
    >>> [round(constant().codelength(x), 1) for x in (2, 0.5, 9.8, 9.81, 6.674e-11)]
    [5.1, 8.3, 11.2, 15.6, 26.5]
    """
    return _Constant()


@dataclass(frozen=True, repr=False)
class _Constant(Code[float]):
    _is_number = _has_cost = True
    _name = "constant"
    _shortest = 4.0

    def _member(self, x: Any) -> float:
        if not isinstance(x, Real) or not (x == 0 or 1e-300 <= abs(x) < 1e301):  # type: ignore[operator]
            raise ValueError(f"{show(x)} is not 0 or a number of a size from 1e-300 to below 1e301")
        return float(x) + 0.0  # no negative zero

    def _cost(self, x: float) -> float:
        if not x:
            return _SIGN._cost(0)
        digits, exponent = _decimal(x)
        bits = _SIGN._cost(_sign(x)) + _EXPONENT._cost(exponent) + _COUNT._cost(len(digits))
        later = math.log2(9) + (len(digits) - 2) * math.log2(10) if len(digits) > 1 else 0.0
        return bits + _FIRST._cost(int(digits[0])) + later

    def _steps(self) -> Steps[float]:
        if not (sign := (yield _SIGN, named("sign", _sign))):
            return 0.0
        exponent = yield _EXPONENT, named("exponent", lambda x: _decimal(x)[1])
        count = yield _COUNT, named("digits", lambda x: len(_decimal(x)[0]))
        digits = str((yield _FIRST, named("first digit", lambda x: int(_decimal(x)[0][0]))))
        if count > 2:
            inner = named("inner digits", lambda x: int(_decimal(x)[0][1:-1]))
            digits += str((yield one_of(range(10 ** (count - 2))), inner)).zfill(count - 2)
        if count > 1:
            digits += str((yield _LAST, named("last digit", lambda x: int(_decimal(x)[0][-1]))))
        value = float(f"{digits[0]}.{digits[1:]}e{exponent}")
        if _decimal(value) != (digits, exponent):
            reject("fewer or other digits spell that float")
        return math.copysign(value, sign)

    def __repr__(self) -> str:
        return "constant()"


def _sign(x: float) -> int:
    return (x > 0) - (x < 0)


def _decimal(x: float) -> tuple[str, int]:
    """The fewest significant digits that give a float back, and the power of ten of the first."""
    mantissa, _, power = repr(abs(x)).partition("e")
    before, _, after = mantissa.partition(".")
    digits = (before + after).lstrip("0")
    return digits.rstrip("0"), int(power or 0) + len(digits) - len(after) - 1
