"""The result of a prequential pass: its length, and the learning curve behind it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from scipy import stats

from ..._support.checks import Array, between
from ..._support.plot import axes, legend_beside
from ..._support.report import Grid, Report, listed
from ...codes.core.code import Code
from ...data.targets import Target
from .passes import Pass
from .target_code import format_loss, versus_baseline

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The most curves that get a colour of their own in a plot.
COLORED = 6


@dataclass(frozen=True)
class CurvePoint:
    """One block of a prequential pass.

    Attributes
    ----------
    trained_on, rows : int
        The rows before the block, and in it.
    bits : float
    loss : float
        The mean loss, such as the error rate. NaN if the block was sent without a model.
    standard_error : float
        Of the block's bits a row.
    """

    trained_on: int
    rows: int
    bits: float
    loss: float
    standard_error: float = 0.0


@dataclass(frozen=True)
class Estimate:
    """A figure read off a curve. If the curve ends too soon, it is only a lower bound."""

    value: float
    is_bound: bool

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        return f"{'at least ' if self.is_bound else ''}{self.value:,.0f}"


@dataclass(frozen=True)
class PrequentialCodelength(Report):
    """The length of one prequential message.

    Attributes
    ----------
    bits : float
    baseline_bits : float
        The cost of the targets with no features at all.
    curve : tuple of CurvePoint
        Each block's `trained_on`, `rows`, `bits` and `loss`.
    loss_name : str
        What the losses are.
    learner : str
    experts : dict
        For each kind of expert, what the message would take if the mixer had only that kind.
    auc : float or None
        For two classes, the area under the ROC curve on the last block.
    notes : tuple of str
        What was done about groups, time, copied rows and row numbers.
    row_bits : ndarray
        What each row cost, in the order of X. They sum to `bits`.
    code : Code or None
        The code of the message, from `prequential_codelength`.
    """

    bits: float
    baseline_bits: float
    curve: tuple[CurvePoint, ...]
    loss_name: str
    learner: str = ""
    experts: Mapping[str, float] = field(default_factory=dict)
    auc: float | None = None
    notes: tuple[str, ...] = ()
    _row_bits: Any = field(default=None, repr=False, compare=False)
    _code: Any = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, found: Pass, target: Target, units: Array | None, **more: Any) -> Self:
        curve, order = [], found.schedule.order
        for start, stop in found.schedule.spans():
            rows = order[start:stop]
            bits, loss = found.bits[rows], float(found.losses[rows].mean(dtype=float))
            gaps = bits - bits.mean()
            gaps = gaps if units is None else np.bincount(units[rows], gaps)
            error = math.sqrt(gaps @ gaps) / len(rows)
            curve.append(CurvePoint(start, len(rows), float(bits.sum()), loss, error))
        auc = None if found.scores is None else _auc(found.scores[rows], target.codes[rows] == 1)
        experts = {kind: float(bits.sum(dtype=float)) for kind, bits in found.experts.items()}
        found.bits.flags.writeable = False
        total = math.fsum(point.bits for point in curve)
        return cls(
            total, curve=tuple(curve), experts=experts, auc=auc, _row_bits=found.bits, **more
        )

    @property
    def row_bits(self) -> Array:
        return self._row_bits  # type: ignore[no-any-return]

    @property
    def code(self) -> Code[Array] | None:
        return self._code  # type: ignore[no-any-return]

    def surplus_description_length(self, epsilon: float) -> Estimate:
        """The bits spent above `epsilon` bits a row (Whitney et al., 2020)."""
        epsilon = between(epsilon, "epsilon", 0, math.inf)
        surplus = [max(block.bits - epsilon * block.rows, 0.0) for block in self.curve]
        return Estimate(math.fsum(surplus), is_bound=surplus[-1] > 0)

    def sample_complexity(self, epsilon: float) -> Estimate:
        """The training rows from which each block costs at most `epsilon` bits a row."""
        epsilon = between(epsilon, "epsilon", 0, math.inf)
        above = [block for block in self.curve if block.bits > epsilon * block.rows]
        if above and above[-1] is self.curve[-1]:
            return Estimate(above[-1].trained_on, is_bound=True)
        return Estimate(above[-1].trained_on + above[-1].rows if above else 0, is_bound=False)

    def to_frame(self) -> pd.DataFrame:
        """One row for each block."""
        return pd.DataFrame(self.curve)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Bits a row against training rows, with a 95% band and the baseline."""
        ax = plot_curves([(self.learner or "learner", self)], ax)
        legend_beside(ax)
        return ax

    def _sections(self) -> Iterable[str | Grid]:
        rows = [
            (
                f"{block.trained_on:,}",
                f"{block.rows:,}",
                f"{block.bits:,.1f}",
                f"{block.bits / block.rows:.3f}",
                "no model" if math.isnan(block.loss) else format_loss(block.loss, self.loss_name),
            )
            for block in self.curve
        ]
        yield Grid(("trained on", "rows sent", "bits", "bits a row", self.loss_name), rows, left=0)
        text = f"That is {self.bits:,.0f} bits, {versus_baseline(self.bits, self.baseline_bits)}."
        if len(self.experts) > 1:
            ranked = sorted(self.experts.items(), key=lambda item: item[1])
            alone = listed(f"{bits:,.0f} ({kind})" for kind, bits in ranked)
            text += f" The learner is {self.learner}, whose experts alone take {alone}."
        elif self.learner:
            text += f" The learner is {self.learner}."
        yield text
        if self.notes:
            yield " ".join(self.notes)


def plot_curves(results: list[tuple[str, PrequentialCodelength]], ax: "Axes | None") -> "Axes":
    """Curves over the same rows, with their legend labels. All but the first few are grey."""
    ax, grey = axes(ax), len(results) - COLORED if len(results) > COLORED + 1 else 0
    for place, (label, result) in enumerate(results):
        later = result.curve[1:]
        sizes = [block.trained_on for block in later]
        rates = np.array([block.bits / block.rows for block in later])
        if grey and place >= COLORED:
            label = f"{grey} others" if place == COLORED else "_"
            ax.plot(sizes, rates, color="0.75", linewidth=0.8, label=label, zorder=1)
            continue
        (line,) = ax.plot(sizes, rates, "o-", markersize=4, label=label, zorder=3 - place / 10)
        margins = 1.96 * np.array([block.standard_error for block in later])
        band = sizes, rates - margins, rates + margins
        ax.fill_between(*band, color=line.get_color(), alpha=0.12, linewidth=0)
    per_row = result.baseline_bits / sum(block.rows for block in result.curve)
    ax.axhline(per_row, color="0.4", linestyle="--", label="no features")
    ax.set(xscale="log", xlabel="training rows", ylabel="bits a new row, with a 95% band")
    ticks = sizes[::-1][:: 1 + len(sizes) // 8]
    ax.set_xticks(ticks, [f"{size:,}" for size in ticks])
    ax.minorticks_off()
    if result.loss_name != "mean absolute error":  # amounts cost many bits with any features
        ax.set_ylim(bottom=0)
    return ax


def _auc(scores: Array, positive: Array) -> float | None:
    count = int(np.count_nonzero(positive))
    if count in (0, len(positive)):
        return None
    above = stats.rankdata(scores)[positive].sum() - count * (count + 1) / 2
    return float(above / (count * (len(positive) - count)))
