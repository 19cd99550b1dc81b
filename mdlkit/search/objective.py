"""What a search minimises, and the record of one hypothesis that it tried."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .._support.checks import show
from ..codes.core.code import Code

#: Codelengths closer than this are equal.
TOLERANCE = 1e-9


class Tried(NamedTuple):
    """A hypothesis with its costs. `prior_bits` is for the mass of all that it stands for."""

    hypothesis: Any
    model_bits: float
    data_bits: float
    prior_bits: float

    @property
    def bits(self) -> float:
        return self.model_bits + self.data_bits


T = TypeVar("T", bound=Tried)


def ranked(tried: Iterable[T]) -> list[T]:
    """The best first. Of equals, the one that came first stays first."""
    return sorted(tried, key=lambda each: round(each.bits, 9))


@dataclass(eq=False)
class Objective:
    """``code.codelength(h) + data_bits(h)``, over the hypotheses of at most `max_bits` bits.

    Attributes
    ----------
    floor : float
        The least that `data_bits` may return.
    overflow : ArithmeticError or None
        The last error that was taken for an infinite cost.
    has_returned : bool
        Whether any call of `data_bits` has ended without one.
    """

    code: Code[Any]
    data_bits: Callable[[Any], float]
    floor: float
    max_bits: float
    overflow: ArithmeticError | None = field(default=None, init=False)
    has_returned: bool = field(default=False, init=False)

    def score(self, hypothesis: Any) -> float:
        """The bits of the data, which are infinite if the arithmetic fails."""
        try:
            given = self.data_bits(hypothesis)
        except ArithmeticError as error:
            self.overflow = error.with_traceback(None)
            return math.inf
        except Exception as error:
            error.add_note(f"for the hypothesis {show(hypothesis)}")
            raise
        self.has_returned = True
        try:
            bits = float(given)
        except OverflowError:
            return math.inf
        except (TypeError, ValueError):
            raise TypeError(
                f"data_bits must return a number, but for {show(hypothesis)} it gave {show(given)}"
            ) from None
        if bits < self.floor - TOLERANCE:
            raise ValueError(
                f"data_bits gave {bits:g} for {show(hypothesis)}, below least_data_bits="
                f"{self.floor:g}. A codelength is never negative; for a cost that can be, such as "
                "that of a density, pass a lower least_data_bits, or -inf"
            )
        return math.inf if bits != bits else bits


def fingerprint(value: Any) -> Any:
    """A key that is equal for equal outputs; TypeError if there is none."""
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, list | tuple):
        return type(value), *map(fingerprint, value)
    if isinstance(value, dict):
        return dict, fingerprint(list(value.items()))
    if isinstance(value, set):
        return set, frozenset(value)
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        array = np.asarray(value)
        return type(value), fingerprint(array.tolist() if array.dtype.hasobject else array)
    hash(value)
    return type(value), value
