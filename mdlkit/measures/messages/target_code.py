"""What the two-part and the prequential message share: a user's y as the value that is sent."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from bitarray import frozenbitarray

from ..._support.checks import Array, show
from ...codes.core.code import Code, Steps
from ...codes.core.errors import DecodeError
from ...codes.core.language import named
from ...data.targets import Labels, Target, as_amounts, as_labels


def blank_target(rows: int, classes: Any, precision: float | None) -> Target:
    """Targets with the right alphabet and no information: what a receiver starts from."""
    if (classes is None) == (precision is None):
        raise ValueError("give either classes, the label alphabet, or precision, for regression")
    if precision is not None:
        return as_amounts(np.zeros(rows), precision).holding(np.arange(rows))
    labels = as_labels(classes)
    return labels.holding(np.arange(rows) % labels.n_classes)


def target_code(code: Code[Array], blank: Target, rehearsed: bool = False) -> Code[Array]:
    """A code for a user's `y`, from a code for its integers.

    A `rehearsed` code decodes each message before it hands it over. That is for codes that rest
    on someone else's learner, which may not do the same thing twice.
    """
    return _TargetCode(code, blank, rehearsed)


def format_loss(loss: float, name: str) -> str:
    if name == "error rate":
        return f"{loss:.1%}"
    return f"{loss:,.0f}" if 1e3 <= loss < 1e15 else f"{loss:.4g}"


def versus_baseline(bits: float, baseline: float) -> str:
    """How a codelength compares with using no features, as a phrase."""
    yardstick, gap = f"the {baseline:,.0f} bits needed with no features", abs(bits - baseline)
    if gap < 0.5:
        return f"the same as {yardstick}"
    amount = f"{gap / baseline:.0%}" if 0.01 * baseline <= gap <= baseline else f"{gap:,.0f}"
    return f"{amount} {'less' if bits < baseline else 'more'} than {yardstick}"


@dataclass(frozen=True, eq=False, repr=False)
class _TargetCode(Code[Array]):
    code: Code[Array]
    blank: Target
    rehearsed: bool

    def encode(self, x: Any, *, limit: int | None = None) -> frozenbitarray:
        bits = super().encode(x, limit=limit)
        if self.rehearsed:
            with suppress(DecodeError):
                if np.array_equal(self.code.decode(bits), self._integers(x)):
                    return bits
            raise ValueError(
                "the message would not decode, because the learner does not give the same "
                "forecasts each time that it is fitted. Give every part of it a seed"
            )
        return bits

    @property
    def _size(self) -> int:
        return len(self.blank)

    def _member(self, x: Any) -> Array:
        return self._values(self._integers(x))

    def _steps(self) -> Steps[Array]:
        return self._values((yield self.code, named("y", self._integers)))

    def _integers(self, y: Any) -> Array:
        blank: Any = self.blank
        if not isinstance(blank, Labels):
            return as_amounts(y, blank.precision, len(blank)).codes
        given, index = (
            as_labels(y, len(blank)),
            {c: i for i, c in enumerate(blank.classes.tolist())},
        )
        try:
            return np.array([index[label] for label in given.classes.tolist()])[given.codes]
        except KeyError as error:
            raise ValueError(f"{show(error.args[0])} is not among the classes") from None

    def _values(self, codes: Array) -> Array:
        if isinstance(self.blank, Labels):
            return self.blank.classes[codes]
        return self.blank.holding(codes).values()

    def __repr__(self) -> str:
        return f"targets({len(self.blank):,} rows)"
