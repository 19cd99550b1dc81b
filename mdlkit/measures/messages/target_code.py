"""What the two-part and the prequential message share: a user's y as the value that is sent."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import Array, show
from ...codes.core.code import Code, Steps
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


def target_code(code: Code[Array], blank: Target) -> Code[Array]:
    """A code for a user's `y`, from a code for its integers."""
    return _TargetCode(code, blank)


def format_loss(loss: float, name: str) -> str:
    return f"{loss:.1%}" if name == "error rate" else f"{loss:.4g}"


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
