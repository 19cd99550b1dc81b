"""The prequential codelength: what the labels cost when sender and receiver both learn."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..._support.checks import Array, Seed, between, generator
from ..._support.plot import axes
from ..._support.report import Grid, Report
from ...codes.core.code import Code
from ...data.alignment import check_aligned, count_rows
from ...data.targets import Target, as_groups
from .candidate import Candidate, draw_seed, read_target, small_samples
from .corrections import Corrections, corrections_for
from .schedule import Block, Schedule, assemble, blocks, price_block
from .target_code import blank_target, format_loss, target_code, versus_baseline

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    curve : tuple of Block
        Each block's `trained_on`, `rows`, `bits` and `loss`.
    loss_name : str
        What the losses are.
    """

    bits: float
    baseline_bits: float
    curve: tuple[Block, ...]
    loss_name: str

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
        """Bits a row against training rows, with the baseline."""
        ax = plot_curves({"learner": self}, ax)
        ax.legend(frameon=False)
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
        yield f"That is {self.bits:,.0f} bits, {versus_baseline(self.bits, self.baseline_bits)}."


def plot_curves(results: dict[str, PrequentialCodelength], ax: "Axes | None") -> "Axes":
    """Several curves over the same rows, by their legend labels."""
    ax = axes(ax)
    for label, result in results.items():
        later = result.curve[1:]
        ax.plot([b.trained_on for b in later], [b.bits / b.rows for b in later], "o-", label=label)
    per_row = result.baseline_bits / sum(block.rows for block in result.curve)
    ax.axhline(per_row, color="0.4", linestyle="--", label="no features")
    ax.set(xscale="log", xlabel="training rows", ylabel="bits a row, on rows not yet seen")
    sizes = [block.trained_on for block in later][::-1][:: 1 + len(later) // 8]
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.minorticks_off()
    ax.set_ylim(bottom=0)
    return ax


def prequential_codelength(
    X: Any,
    y: Any,
    learner: Any = None,
    *,
    groups: Any = None,
    precision: float | None = None,
    code: str = "errors",
    rng: Seed = None,
) -> PrequentialCodelength:
    """The bits to send `y` to a receiver who has `X`, the learner and the seed.

    The rows are shuffled and cut into blocks that double up to half of them. The first block
    goes by the label-only code. For each later block both sides fit the learner on all earlier
    rows, and only the corrections to its predictions are sent. No model is sent, so any
    classifier works, and the bits compare across learners.

    Parameters
    ----------
    X : anything that the learner takes
    y : labels, or numbers if `precision` is given
    learner : estimator, default ID3
        It is cloned, and a `random_state` of None is seeded. Blocks that come before it has
        enough rows to work go by the label-only code.
    groups : array, optional
        Rows of one group never train the model that codes that group.
    precision : float, optional
        For regression: the step to which targets are rounded and sent. The default learner
        is then a regression tree.
    code : {"errors", "probabilities"}
        Send error lists, which follow accuracy, or calibrated `predict_proba`, which follows
        log-loss.
    rng : seed or Generator

    Examples
    --------
    >>> from mdlkit import tasks
    >>> task = tasks.clumps()
    >>> result = prequential_codelength(task.representations["edge"], task.y, rng=0)
    >>> result.bits < result.baseline_bits / 2, [block.rows for block in result.curve]
    (True, [16, 16, 32, 64, 128, 256, 512, 1024])
    """
    target = read_target(y, precision, {"X": X})
    candidate, corrections, schedule = _agree(X, target, learner, groups, code, rng)
    order = schedule.order
    with small_samples():
        outcomes = [
            price_block(candidate, corrections, target, order[:start], order[start:stop])
            for start, stop in schedule.spans()[1:]
        ]
    return summarize(assemble(outcomes, corrections, target, schedule)[0], corrections, target)


def prequential_code(
    X: Any,
    classes: Any = None,
    learner: Any = None,
    *,
    groups: Any = None,
    precision: float | None = None,
    code: str = "errors",
    rng: Seed = 0,
) -> Code[Array]:
    """The code whose length `prequential_codelength` gives, from what the receiver knows.

    Its values are whole vectors `y`. Give the label alphabet `classes`, or `precision`.

    Examples
    --------
    >>> X = [[i % 2] for i in range(100)]
    >>> message = prequential_code(X, ["even", "odd"]).encode(["even", "odd"] * 50)
    >>> len(message) < 40, prequential_code(X, ["even", "odd"]).decode(message)[:3].tolist()
    (True, ['even', 'odd', 'even'])
    """
    blank = blank_target(count_rows(X, "X"), classes, precision)
    candidate, corrections, schedule = _agree(X, blank, learner, groups, code, rng)
    return target_code(blocks(candidate, corrections, blank, schedule), blank)


def summarize(
    curve: tuple[Block, ...], corrections: Corrections, target: Target
) -> PrequentialCodelength:
    bits = math.fsum(block.bits for block in curve)
    baseline = corrections.baseline(target.codes)
    return PrequentialCodelength(bits, baseline, curve, corrections.loss_name)


def _agree(
    X: Any, target: Target, learner: Any, groups: Any, code: str, rng: Seed
) -> tuple[Candidate, Corrections, Schedule]:
    """What sender and receiver share."""
    if groups is not None:
        check_aligned({"X": X, "groups": groups})
    random = generator(rng)
    candidate = Candidate.agreed("X", X, learner, target, draw_seed(random))
    schedule = Schedule.draw(len(target), as_groups(groups), random)
    return candidate, corrections_for(target, code), schedule
