"""Checks of scalar arguments, and safe ways to quote a value in an error."""

import operator
import reprlib
from collections.abc import Collection
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]
Seed: TypeAlias = "int | np.random.Generator | None"


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print an integer of more than 4,300 digits.
        return repr(x) if x.bit_length() <= 128 else f"<integer of {x.bit_length()} bits>"

    def repr_instance(self, x: Any, level: int) -> str:
        return super().repr_instance(x.item() if isinstance(x, np.generic) else x, level)


_brief = _Brief()
_brief.maxother = _brief.maxstring = 80
_brief.maxlevel = 3


def show(value: object) -> str:
    """A short repr that survives huge integers and deep structures."""
    return _brief.repr(value)


def whole(value: Any, name: str, least: int | None = 0) -> int:
    """`value` as an int of at least `least`, or an error that names the argument."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {show(value)}") from None
    if least is not None and number < least:
        raise ValueError(f"{name} must be at least {least}, not {show(number)}")
    return number


def between(value: Any, name: str, low: float = 0.0, high: float = 1.0) -> float:
    """`value` as a float strictly between `low` and `high`."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {show(value)}")
    if not low < float(value) < high:
        bounds = f"above {low:g}" if high == np.inf else f"between {low:g} and {high:g}"
        raise ValueError(f"{name} must be {bounds}, not {show(value)}")
    return float(value)


def as_bit_count(value: Any, name: str) -> float:
    """`value` as a number of bits: at least 0, and perhaps infinite."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {show(value)}")
    if not float(value) >= 0:
        raise ValueError(f"{name} must be at least 0, not {show(value)}")
    return float(value)


def as_seconds(time_limit: Any) -> float:
    """A user's time limit. With 0 a search stops at its first answer, and with infinity, never."""
    if not isinstance(time_limit, Real):
        raise TypeError(f"time_limit must be a number of seconds, not {show(time_limit)}")
    if not float(time_limit) >= 0:
        raise ValueError(f"time_limit must be 0 or more, not {show(time_limit)}")
    return float(time_limit)


def among(value: T, name: str, options: Collection[T]) -> T:
    """`value`, if it is one of the named options."""
    if value not in list(options):
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}, not {show(value)}")
    return value


def generator(rng: Any, name: str = "rng") -> "np.random.Generator":
    """A NumPy generator from a seed, a generator or None."""
    if isinstance(rng, np.random.RandomState):
        rng = rng.randint(2**31 - 1)
    try:
        if isinstance(rng, np.random.Generator | np.random.BitGenerator):
            return np.random.default_rng(rng)
        return np.random.Generator(np.random.PCG64(rng))  # stored messages rest on this stream
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"{name} must be a non-negative integer, a Generator or None, not {show(rng)}"
        ) from None
