"""Proven bounds on a sum, and the digits that they allow."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Any, Self

#: The most digits that are printed, and the fewest that make a figure instead of two bounds.
_MOST_DIGITS, _FEWEST_DIGITS = 10, 5


@dataclass(frozen=True)
class Bracket:
    """``lower <= sum <= upper``. Each end is a fraction or infinity.

    `exact` is the sum itself, as a `Fraction` or a sympy number, where that is known.
    """

    lower: Any
    upper: Any
    exact: Any = None

    @classmethod
    def point(cls, value: Fraction) -> Self:
        return cls(value, value, value)

    @classmethod
    def of_floats(cls, lower: float, upper: float) -> Self:
        return cls(*(end if end == math.inf else Fraction(end) for end in (lower, upper)))

    def __add__(self, other: "Bracket") -> "Bracket":
        return Bracket(_sum(self.lower, other.lower), _sum(self.upper, other.upper))

    def __mul__(self, other: "Bracket") -> "Bracket":
        return Bracket(_product(self.lower, other.lower), _product(self.upper, other.upper))

    @property
    def holds(self) -> bool | None:
        """Whether the sum is at most 1; None if the bounds do not say."""
        return True if self.upper <= 1 else False if self.lower > 1 else None

    @property
    def is_one(self) -> bool | None:
        if not self.lower <= 1 <= self.upper:
            return False
        return True if self.lower == self.upper else None

    @property
    def width(self) -> float:
        return math.inf if self.upper == math.inf else _float(self.upper - self.lower)

    def floats(self) -> tuple[float, float]:
        """The bounds, rounded outwards."""
        lower, upper = _float(self.lower), _float(self.upper)
        return (
            math.nextafter(lower, 0) if lower > self.lower else lower,
            math.nextafter(upper, math.inf) if upper < self.upper else upper,
        )

    def digits(self, most: int = _MOST_DIGITS) -> Decimal | None:
        """The sum, to as many digits as both bounds round to, if they are enough for a figure."""
        for count in range(most, _FEWEST_DIGITS - 1, -1):
            figure = _rounded(self.lower, count, ROUND_HALF_EVEN)
            if figure == _rounded(self.upper, count, ROUND_HALF_EVEN):
                return figure
        return None

    def __str__(self) -> str:
        if self.upper == math.inf:
            if self.lower == math.inf:
                return "infinite"
            if not self.lower:
                return "unknown"
            return f"at least {_text(_rounded(self.lower, _FEWEST_DIGITS, ROUND_FLOOR))}"
        if (figure := self.digits()) == 1 and not self.is_one:
            return {True: "just under 1", False: "just over 1", None: "very near 1"}[self.holds]
        if figure is not None:
            return _text(figure)
        lower = _rounded(self.lower, _FEWEST_DIGITS + 1, ROUND_FLOOR)
        upper = _rounded(self.upper, _FEWEST_DIGITS + 1, ROUND_CEILING)
        return f"between {_text(lower)} and {_text(upper)}"


@dataclass(frozen=True)
class LeastValue:
    """The least value of a formula's parameter for which Kraft's inequality holds.

    Attributes
    ----------
    name : str
    lower, upper : float
        The inequality fails for every value below `lower`, and holds for every value from `upper`
        on. Where nothing is proven they are -inf and inf. Both are inf if no value will do.
    exact : str or None
        The least value as text, where it is exact and short.
    """

    name: str
    lower: float
    upper: float
    exact: str | None = None

    def __str__(self) -> str:
        if self.lower == math.inf:
            return f"Kraft's inequality fails for every {self.name}: the sum is infinite."
        lower, upper = (
            _text(Context(7, rounding).create_decimal(repr(end)))
            for end, rounding in ((self.lower, ROUND_FLOOR), (self.upper, ROUND_CEILING))
        )
        claims = [f"holds for {self.name} >= {upper}"] * (self.upper < math.inf)
        claims += [f"fails for {self.name} < {lower}"] * (self.lower > -math.inf)
        if not claims:
            return f"The least {self.name} for which Kraft's inequality holds was not found."
        exactly = f" The least value is exactly {self.exact}." if self.exact else ""
        return f"Kraft's inequality {', and '.join(claims)}.{exactly}"


def short_text(exact: Any) -> str | None:
    """An exact number as text, if it is short."""
    if isinstance(exact, Fraction) and max(exact.as_integer_ratio()) >> 128:
        return None
    return None if exact is None or len(text := str(exact)) > 80 else text


def _sum(a: Any, b: Any) -> Any:
    return math.inf if math.inf in (a, b) else a + b


def _product(a: Any, b: Any) -> Any:
    return Fraction() if 0 in (a, b) else math.inf if math.inf in (a, b) else a * b


def _float(end: Any) -> float:
    return float(end) if end < 2**1023 else math.inf


def _rounded(end: Any, digits: int, rounding: str) -> Decimal:
    if end in (0, math.inf):
        return Decimal(float(end))
    # Decimal takes quadratic time over a long integer, so all but 60 digits are cut first.
    shift = 60 - int((end.numerator.bit_length() - end.denominator.bit_length()) * math.log10(2))
    whole, rest = divmod(
        end.numerator * 10 ** max(shift, 0), end.denominator * 10 ** max(-shift, 0)
    )
    context = Context(digits, rounding, Emin=-(10**8), Emax=10**8)
    return context.create_decimal(f"{10 * whole + bool(rest)}e{-shift - 1}")


def _text(figure: Decimal) -> str:
    digits, mark, exponent = f"{figure:{'f' if -5 < figure.adjusted() < 5 else 'e'}}".partition("e")
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits) + mark + exponent
