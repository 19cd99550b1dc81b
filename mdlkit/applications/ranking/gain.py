"""How many bits one representation saves over another, and how much of that may be luck."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from ..._support.checks import Array

#: The luck of fits is measured on this many parts of a pass: its last half, the quarter before,
#: and so on, and then all the rest.
_PARTS = 5


@dataclass(frozen=True)
class Gain:
    """The bits that one representation saves over another. It is negative for a loss.

    Attributes
    ----------
    bits : float
        The difference between the lengths of their messages; for a column, its mean over passes.
    low, high : float
        A confidence interval for the gain on other data like this, with another seed. A narrow
        one around 0 means that there is no gain; a wide one, that the rows are too few to tell.
    """

    bits: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.bits

    def __neg__(self) -> "Gain":
        return Gain(-self.bits, -self.high, -self.low)

    def __str__(self) -> str:
        return f"{round(self.bits):,} bits ({self.interval})"

    @property
    def interval(self) -> str:
        """The interval, as text."""
        return (
            "unknown" if math.isinf(self.high) else f"{round(self.low):,} to {round(self.high):,}"
        )


@dataclass(frozen=True)
class GainEstimate:
    """A total gain over the rows, with its standard error.

    Two things make a gain vary. One is which rows were drawn, and it shows in the spread between
    rows, or between `units` of rows that are not independent. The other is the luck of a fit,
    which all the rows that it forecasts share, and it shows only between fits.

    Attributes
    ----------
    first, mean : float
        The gain in the first pass, and the mean over all passes.
    sampling_error : float
        The standard error without the luck of fits.
    is_overtaken : bool
        Whether the gain has the other sign on the last half of the rows.
    """

    first: float
    mean: float
    standard_error: float = math.inf
    freedom: float = 1.0
    sampling_error: float = math.inf
    is_overtaken: bool = False

    @classmethod
    def of_passes(
        cls, gains: Sequence[Array], orders: Sequence[Array], units: Array | None
    ) -> Self:
        """From each prequential pass's gain on each row, and its order of the rows.

        Luck is how much the same part differs between passes. With one pass it is how much the
        parts differ from each other, which also counts their trend and so errs on the safe side.
        """
        rows, passes = len(gains[0]), len(gains)
        first, mean = float(gains[0].sum()), math.fsum(map(np.sum, gains)) / passes
        starts = np.unique([0, *(rows >> part for part in range(1, _PARTS))])
        count, each = _sampling(gains[0], units)
        if count < 2 or len(starts) < 3:
            return cls(first, mean)
        parts = np.array(
            [np.add.reduceat(g[o], starts) for g, o in zip(gains, orders, strict=True)]
        )
        is_overtaken = bool(parts[:, -1].sum() * mean < 0)
        if passes == 1:
            # Units lie within parts, so their spread already holds some of the luck.
            plain = _sampling(gains[0], None)[1]
            variance = max(each, plain + _excess(parts[0], np.diff(starts, append=rows), plain))
            freedom = min(len(starts) - 1, count // 2)
            return cls(first, mean, math.sqrt(variance), freedom, math.sqrt(each), is_overtaken)
        each = (each + sum(_sampling(g, units)[1] for g in gains[1:])) / passes
        averaged = _sampling(np.mean(gains, axis=0), units)[1]
        fleeting = min((each - averaged) * passes / (passes - 1), each)  # what a new pass changes
        sampling = min(each, _MUTUAL * (each - fleeting) + fleeting / passes)
        # A part also differs between passes because other rows fall into it.
        shares, spread = np.diff(starts, append=rows) / rows, parts.var(axis=0, ddof=1)
        luck = max(spread.sum() - each + (each - fleeting) * (shares @ shares), 0)
        doubt = spread @ spread / (passes - 1) / passes**2
        estimate = cls._of(first, mean, sampling, count, luck / passes, doubt)
        return replace(estimate, is_overtaken=is_overtaken)

    @classmethod
    def of_folds(cls, gains: Array, fold: Array, units: Array | None) -> Self:
        """From each row's gain in cross-validation. Luck is how much the folds differ."""
        gains = gains / (np.abs(gains).max() or 1)  # losses come in any unit
        total, sizes, (count, sampling) = gains.sum(), np.bincount(fold), _sampling(gains, units)
        luck = _excess(np.bincount(fold, gains), sizes, sampling)
        return cls._of(total, total, _MUTUAL * sampling, count, luck, luck**2 / (len(sizes) - 1))

    @classmethod
    def _of(
        cls, first: float, mean: float, rows: float, count: int, luck: float, doubt: float
    ) -> Self:
        """Add the variances. `doubt` is the luck's term in Satterthwaite's degrees of freedom."""
        variance, doubt = rows + luck, rows**2 / (count - 1) + doubt
        # Each unit also trains the models of the others, so only about half count as independent.
        freedom = min(variance**2 / doubt if doubt else count, count // 2)
        return cls(float(first), float(mean), math.sqrt(variance), float(freedom), math.sqrt(rows))

    @property
    def p_value(self) -> float:
        """Two-sided, that the true gain is 0. It is 1 unless all the evidence points one way."""
        if self.is_overtaken or not self.first * self.mean > 0:
            return 1.0
        score = abs(self.mean) / self.standard_error if self.standard_error else math.inf
        return 2 * float(special.stdtr(self.freedom, -score))

    def gain(self, alpha: float) -> Gain:
        """The first pass's gain, in an interval around the mean that is stretched to hold it."""
        margin = self.standard_error * float(special.stdtrit(self.freedom, 1 - alpha / 2))
        low, high = min(self.mean - margin, self.first), max(self.mean + margin, self.first)
        return Gain(self.first, low, high)


#: Over several passes or folds, row i trains the model for row j and j trains that for i. Their
#: gains then go together, which at most doubles the variance of the total.
_MUTUAL = 2


def _sampling(gains: Array, units: Array | None) -> tuple[int, float]:
    """The number of independent units, and the variance of the total that their spread implies."""
    totals = gains if units is None else np.bincount(units, gains)
    return len(totals), len(totals) * float(totals.var(ddof=1)) if len(totals) > 1 else math.inf


def _excess(totals: Array, sizes: Array, sampling: float) -> float:
    """The variance that parts add to their sum beyond `sampling` (DerSimonian and Laird)."""
    rows = float(sizes.sum())
    spread = np.square(totals / sizes - totals.sum() / rows) @ sizes
    between = max(spread - (len(sizes) - 1) * sampling / rows, 0) / (rows - sizes @ sizes / rows)
    return float(between * (sizes @ sizes))
