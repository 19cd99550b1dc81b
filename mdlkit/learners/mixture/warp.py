"""Amounts as they are best forecast: skewed ones by their logarithms, and a common one apart."""

from dataclasses import dataclass

import numpy as np

from ..._support.checks import Array
from ...codes.core.choices import flag, one_of
from ...codes.core.code import Steps
from ...codes.core.language import language, named, reject
from ...codes.integers.classic import elias_omega
from ...codes.integers.numbers import signed

#: The binary digits that a logarithmic scale may keep, and all that a target has.
_DIGITS, _ALL = range(4, 20), 54


@dataclass(frozen=True)
class Warp:
    """Integers as cells, which keep the first `digits` binary digits of each, as floats do.

    A cell's number grows with the logarithm of what it holds, and the other digits are sent as
    they are. By default each integer is a cell of its own.

    A `spike` is a value, often 0, that is far commoner than those beside it. Whether a target is
    that value is then forecast as a label is, and only the others need a density.
    """

    digits: int = _ALL
    spike: int | None = None

    @classmethod
    def worth_trying(cls, codes: Array) -> list["Warp"]:
        """The plain scale, and a logarithmic one if the targets are skewed."""
        values, counts = np.unique(codes, return_counts=True)
        mode, count = int(values[counts.argmax()]), int(counts.max())
        beside = int(counts[np.abs(values - mode) == 1].sum())
        spike = mode if max(len(codes) // 10, 4 * beside, 4) < count < len(codes) else None
        sizes = np.sort(np.abs(codes[codes != spike]))
        digits = int(sizes[len(sizes) // 20]).bit_length()
        warp = cls(min(max(digits, _DIGITS[0]), _DIGITS[-1]), spike)
        cells = warp.cells(sizes)
        # The bits of a normal density on each scale, less what they have in common.
        plain, warped = (np.log2(values.std() + 0.25) for values in (sizes, cells))
        is_skewed = warped + warp.dropped(cells).mean() < plain - 1 / 32
        return [cls(_ALL, spike), *[warp] * bool(is_skewed)]

    def cells(self, values: Array) -> Array:
        """The cell of each value, which is rounded to an integer."""
        sizes = np.abs(np.rint(values)).astype(np.int64)
        dropped = np.maximum(np.frexp(sizes)[1] - self.digits, 0).astype(np.int64)
        cells: Array = np.where(values < 0, -1, 1) * (
            (dropped << self.digits - 1) + (sizes >> dropped)
        )
        return cells

    def dropped(self, cells: Array) -> Array:
        """How many digits each cell leaves out."""
        return np.asarray(np.maximum((np.abs(cells) >> self.digits - 1) - 1, 0))

    def firsts(self, cells: Array) -> Array:
        """The value nearest to 0 in each cell."""
        dropped = self.dropped(cells)
        return np.asarray(
            np.sign(cells) * (np.abs(cells) - (dropped << self.digits - 1) << dropped)
        )

    @property
    def last(self) -> int:
        """The largest cell."""
        return int(self.cells(np.array([2**53]))[0])


PLAIN = Warp()


@language
def warp_code() -> Steps[Warp]:
    """How the sender names its choice."""
    digits, spike = _ALL, None
    if (yield flag(0.25), named("logarithmic", lambda warp: warp.digits != _ALL)):
        digits = yield one_of(_DIGITS), "digits"
    if (yield flag(0.25), named("has a spike", lambda warp: warp.spike is not None)):
        spike = yield signed(elias_omega()), "spike"
    if abs(spike or 0) > 2**53:
        reject("a target is out of range")
    return Warp(digits, spike)
