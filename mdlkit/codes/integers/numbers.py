"""Codes for other numbers, made from a code for the integers from 1."""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, TypeVar

import numpy as np

from ..._support.checks import Array, between, show
from ..bulk.blocks import (
    Repeated,
    Translated,
    as_integers,
    check_count,
    integer_array,
    narrowed,
    refuse,
    widened,
)
from ..core.choices import as_integer
from ..core.code import Code, Steps
from ..core.errors import DecodeError
from ..core.walk import check_is_code
from ..symbols.weights import simplest
from .classic import elias_omega

T = TypeVar("T")


def from_zero(code: Code[int]) -> Code[int]:
    """The integers from 0: n has the codeword of ``n + 1``.

    A code that starts at 0 already, such as `golomb`, stays as it is.

    Examples
    --------
    >>> from mdlkit import elias_gamma
    >>> from_zero(elias_gamma()).encode(0), from_zero(elias_gamma()).encode(3)
    (frozenbitarray('1'), frozenbitarray('00100'))
    """
    return _FromZero(code, 1) if _first_of(code) else code


def signed(code: Code[int]) -> Code[int]:
    """All integers: 0, 1, -1, 2, -2, ... take the codewords of `code` in turn.

    Examples
    --------
    >>> from mdlkit import unary
    >>> [signed(unary()).encode(n).to01() for n in (0, 1, -1, 2)]
    ['0', '10', '110', '1110']
    """
    return _Signed(code, _first_of(code))


def real(precision: float, code: Code[int] | None = None) -> Code[float]:
    """A real number, rounded to the nearest multiple of `precision`; a tie goes to the even one.

    Which multiple is sent by ``signed(code)``, and `code` is `elias_omega` by default. The
    receiver gets the float nearest to that multiple, with 0.1 read as exactly a tenth.

    Examples
    --------
    >>> code = real(0.1)
    >>> code.codelength(0.26), code.decode(code.encode(0.26))
    (6.0, 0.3)
    """
    between(precision, "precision", 0, math.inf)
    step = precision if isinstance(precision, Rational) else simplest(float(precision))
    integers = signed(elias_omega() if code is None else code)
    return _Real(integers, -math.inf, Fraction(int(step.numerator), int(step.denominator)))


def _first_of(code: Any) -> int:
    check_is_code(code, "code")
    if isinstance(code, _Signed | _Real):
        raise ValueError(f"code must be a code for the integers from 1 or from 0, not {code}")
    if code._is_choice:
        with suppress(ValueError):
            code._member(0)
            return 0
    return getattr(code, "_first", 1)


@dataclass(frozen=True, repr=False)
class _Mapped(Code[T]):
    """Numbers that are sent as the integers of another code, from `first` on."""

    code: Code[int]
    first: float
    _is_number = True

    def _inward(self, x: Any) -> Any:
        raise NotImplementedError

    def _outward(self, n: Any) -> Any:
        raise NotImplementedError

    @property
    def _has_cost(self) -> bool:  # type: ignore[override]
        return self.code._has_cost

    @property
    def _shortest(self) -> float:
        return self.code._shortest

    def _member(self, x: Any) -> Any:
        number = as_integer(x)
        self.code._member(self._inward(number))
        return number

    def _cost(self, x: T) -> float:
        return self.code._cost(self._inward(x))

    def _steps(self) -> Steps[T]:
        self._check_least(n := (yield self.code, self._inward))
        return self._outward(n)  # type: ignore[no-any-return]

    def _check_least(self, n: int) -> None:
        if n < self.first:
            raise DecodeError(f"{self} has no value for the integer {show(n)}")

    def _repeated(self, n: int) -> Code[Any] | None:
        inner = self.code._repeated(n)
        return Translated(self, inner) if isinstance(inner, Repeated) else None

    def _inward_all(self, x: Any, n: int) -> Array:
        return self._inward(widened(as_integers(x, n)))  # type: ignore[no-any-return]

    def _outward_all(self, integers: Array) -> Array:
        self._check_least(integers.min(initial=1))
        return narrowed(self._outward(integers))


class _FromZero(_Mapped[int]):
    _first = 0

    def _inward(self, x: Any) -> Any:
        return x + 1

    def _outward(self, n: Any) -> Any:
        return n - 1

    def _member(self, x: Any) -> Any:
        if as_integer(x) < 0:
            raise ValueError(f"{self} codes integers from 0, not {show(x)}")
        return super()._member(x)

    def _inward_all(self, x: Any, n: int) -> Array:
        shifted = super()._inward_all(x, n)
        if n and shifted.min() < 1:
            refuse(self, shifted.min() - 1, int(shifted.argmin()))
        return shifted

    @property
    def _definition(self) -> Any:
        return "from_zero", self.code

    def __repr__(self) -> str:
        return f"from_zero({self.code!r})"


class _Signed(_Mapped[int]):
    def _inward(self, x: Any) -> Any:
        return 2 * abs(x) + self.first - (x > 0)

    def _outward(self, n: Any) -> Any:
        place = n - self.first
        return -((place >> 1) ^ -(place & 1))

    @property
    def _definition(self) -> Any:
        return "signed", self.code

    def __repr__(self) -> str:
        return f"signed({self.code!r})"


@dataclass(frozen=True, repr=False)
class _Real(_Mapped[float]):
    step: Fraction
    _rounds = True

    def _inward(self, x: Any) -> int:
        if not isinstance(x, Real) or x != x or x in (math.inf, -math.inf):
            raise ValueError(f"{show(x)} is not a finite float, integer or fraction")
        try:
            return round(Fraction(float(x)) / self.step)
        except OverflowError:
            raise ValueError(f"{show(x)} is too large for a float") from None

    def _outward(self, n: int) -> float:
        try:
            x = n * self.step.numerator / self.step.denominator
        except OverflowError:
            raise DecodeError(f"{show(n)} times the precision is too large for a float") from None
        if abs(n) >> 50 and self._inward(x) != n:
            raise DecodeError(f"no float rounds to {show(n)} times the precision")
        return x

    def _member(self, x: Any) -> float:
        return self._outward(self.code._member(self._inward(x)))

    def _inward_all(self, x: Any, n: int) -> Array:
        """Divide in floats, and go back to exact arithmetic where that is too close to call."""
        check_count(x, n)
        values = np.asarray(x)
        integers, unsure = np.zeros(n, np.int64), np.ones(n, bool)
        if values.ndim == 1 and values.dtype.kind in "fiu" and 1e-290 < self.step < 1e290:
            with np.errstate(all="ignore"):
                steps = np.divide(values, float(self.step), dtype=float)
                integers = np.rint(steps).astype(np.int64)
                unsure = ~(abs(steps - integers) + abs(steps) * 2.0**-50 < 0.5)
        items, exact = x if isinstance(x, list | tuple | np.ndarray) else values, []
        for i in np.flatnonzero(unsure).tolist():
            refuse(self, items[i], i)
            exact.append(self._inward(items[i]))
        patch = integer_array(exact)
        integers = integers.astype(patch.dtype, copy=False)
        integers[unsure] = patch
        return integers

    def _outward_all(self, integers: Array) -> Array:
        above, below = self.step.as_integer_ratio()
        most = max(-int(integers.min(initial=0)), int(integers.max(initial=1)))
        if most * above < 2**50 and below < 2**53:  # one rounding, as in Python's division
            return integers * float(above) / float(below)
        return np.array(list(map(self._outward, integers.tolist())), float)

    @property
    def _definition(self) -> Any:
        return "real", self.step, self.code

    def __repr__(self) -> str:
        inner = self.code.code  # type: ignore[attr-defined]
        return f"real({float(self.step)!r}{'' if inner == elias_omega() else f', {inner!r}'})"
