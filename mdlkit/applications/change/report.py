"""The result of `classify_change`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..._support.plot import axes, legend_beside
from ..._support.report import Grid, Report
from ...measures.randomness.measure import plot_lengths
from .evidence import HEADLINES, Evidence, entropy_bits

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIDES = ("before", "after")


@dataclass(frozen=True)
class Change(Report):
    """The kind of a change of representation, and the evidence. Each pair is (before, after).

    Attributes
    ----------
    kind : {"dimensionality", "randomness", "lossy", "worse", "none", "undecided"}
    proven : bool
        Whether no longer search could give another kind.
    entropy : (int, int)
        The deterministic entropy H.
    entropy_bits : (float, float)
        The length of a lookup table with H entries.
    randomness : (float, float)
        The bits of the shortest hypothesis found, with its error list.
    error_bits : (float, float)
        The part of that which corrects rows.
    lower_bound : (float, float)
    optimal : (bool, bool)
        Whether `randomness` is exact. If not, it is an upper bound.
    size : pair of int or None
        The leaves, terms, spheres or entries of that hypothesis.
    merging_bits, regularity_bits : float
        The saving from merged rows, and that from exposed regularity. Both are 0 unless the
        kind is "dimensionality" or "randomness".
    variation_bits : float or None
        Where bounds overlap, the difference that the search's own variation could explain.
    inputs : (int, int)
        The distinct rows.
    conflicts : (int, int)
        The rows whose label is outvoted by rows with the same input.
    columns : (int, int)
    rows : int
    hypotheses : str
        What one hypothesis is called, such as "tree" or "formula".
    explanation, grounds : str
        The verdict in plain words, and what it rests on.
    """

    kind: str
    proven: bool
    entropy: tuple[int, int]
    entropy_bits: tuple[float, float] = field(repr=False)
    randomness: tuple[float, float]
    error_bits: tuple[float, float] = field(repr=False)
    lower_bound: tuple[float, float] = field(repr=False)
    optimal: tuple[bool, bool]
    size: tuple[int | None, int | None] = field(repr=False)
    merging_bits: float
    regularity_bits: float
    variation_bits: float | None = field(repr=False)
    inputs: tuple[int, int] = field(repr=False)
    conflicts: tuple[int, int] = field(repr=False)
    columns: tuple[int, int] = field(repr=False)
    rows: int = field(repr=False)
    hypotheses: str = field(repr=False)
    explanation: str = field(repr=False)
    grounds: str = field(repr=False)
    _unit: tuple[str, str] | None = field(repr=False)

    @classmethod
    def of(cls, evidence: Evidence) -> "Change":
        """The figures and the words, without the rows."""
        old, new, before, after = evidence.old, evidence.new, evidence.before, evidence.after
        return cls(
            kind=evidence.kind,
            proven=evidence.proven,
            entropy=(old.votes.entropy, new.votes.entropy),
            entropy_bits=(entropy_bits(old), entropy_bits(new)),
            randomness=(before.bits, after.bits),
            error_bits=(before.error_bits, after.error_bits),
            lower_bound=(before.lower_bound, after.lower_bound),
            optimal=(before.optimal, after.optimal),
            size=(before.size, after.size),
            merging_bits=evidence.merging_bits,
            regularity_bits=evidence.regularity_bits,
            variation_bits=evidence.variation_bits,
            inputs=(old.n_inputs, new.n_inputs),
            conflicts=(old.votes.errors, new.votes.errors),
            columns=(len(old.columns), len(new.columns)),
            rows=len(old.inputs),
            hypotheses=before._class.noun,
            explanation=evidence.explanation(),
            grounds=evidence.grounds(),
            _unit=before._class.unit,
        )

    def to_frame(self) -> pd.DataFrame:
        """Each pair of figures as a column, with the rows "before" and "after"."""
        pairs = {name: pair for name, pair in self.to_dict().items() if isinstance(pair, list)}
        return pd.DataFrame(pairs, index=pd.Index(_SIDES, name="representation"))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The bits before and after, and where the saving comes from."""
        ax = axes(ax, (7.5, 2.4))
        names = [f"{side}\nH = {h:,}" for side, h in zip(_SIDES, self.entropy, strict=True)]
        bounds = None if all(self.optimal) else self.lower_bound
        plot_lengths(ax, names, self.randomness, self.error_bits, bounds, self.hypotheses)
        left = self.randomness[1]
        for bits, label, color, hatch in (
            (self.regularity_bits, "saved by exposed regularity", "C2", "////"),
            (self.merging_bits, "saved by merged rows", "C1", "\\\\\\\\"),
        ):
            if bits >= 0.05:
                style: dict[str, Any] = {"fill": False, "edgecolor": color, "hatch": hatch}
                ax.barh(1, bits, 0.6, left=left, label=label, **style)
            left += bits
        ax.set_title(HEADLINES[self.kind], loc="left")
        legend_beside(ax)
        return ax

    def _sections(self) -> Iterable[str | Grid]:
        def row(name: str, pair: Iterable[Any], form: str = ",") -> tuple[str, ...]:
            return name, *(format(figure, form) for figure in pair)

        rows = [row("columns", self.columns), row("distinct inputs", self.inputs)]
        if any(self.conflicts):
            rows.append(row("rows with an outvoted label", self.conflicts))
        rows.append(row("inputs to memorise (deterministic entropy)", self.entropy))
        if all(self.optimal):
            rows.append(row(f"bits of the shortest {self.hypotheses}", self.randomness, ",.1f"))
        else:
            rows.append(row(f"bits of the best {self.hypotheses} found", self.randomness, ",.1f"))
        if self._unit:
            rows.append(row(f"its {self._unit[1]}", self.size))
        if any(self.lower_bound) and not all(self.optimal):
            rows.append(row("proven lower bound, in bits", self.lower_bound, ",.1f"))
        yield self.explanation
        yield Grid((f"{self.rows:,} rows", *_SIDES), rows)
        yield self.grounds
