"""The result of `classify_change`, and how to say it to someone new to the subject."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from ..._support.budget import TIMED_OUT
from ..._support.plot import axes
from ..._support.report import Grid, Report, listed, plain
from ...measures.randomness.measure import TOLERANCE
from ..ranking.gain import Gain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIDES = ("before", "after")
#: For each kind, its headline and what it means.
_WORDS = {
    "dimensionality": ("reduces dimensionality", "It discards detail that the labels do not need."),
    "randomness": ("reduces randomness", "It makes the pattern in the labels easier to state."),
    "lossy": ("is lossy", "It discards detail that the labels depend on."),
    "worse": ("is for the worse", "It makes the pattern in the labels harder to state."),
    "none": ("makes no difference", "To a {noun}, the two are equally good."),
    "undecided": ("is undecided", "These rows do not show which representation is better."),
}
_EFFECTS = {1: "helps", -1: "hurts", None: "has no clear effect"}


class Verdict(NamedTuple):
    """Whether the labels got cheaper (1), dearer (-1) or neither (0); None if that is unknown."""

    sign: int | None
    bits: tuple[float, float]
    saving: Gain
    grounds: str


def direction(gain: Gain) -> int | None:
    """1 for a clear gain, -1 for a clear loss, and None if the interval reaches 0."""
    return 1 if gain.low > TOLERANCE else -1 if gain.high < -TOLERANCE else None


@dataclass(frozen=True)
class Change(Report):
    """The kind of a change of representation, and the evidence. Each pair is (before, after).

    Attributes
    ----------
    kind : {"dimensionality", "randomness", "lossy", "worse", "none", "undecided"}
    proven : bool
        Whether the exact counts decided, or the change only renames. If not, a test decided.
    bits : (float, float)
        The lengths of the labels that the verdict rests on.
    saving : Gain
        Their difference, with a confidence interval or with proven bounds.
    merging_bits, regularity_bits : float
        The parts of the saving that are due to merged instances, and to exposed regularity.
        Both are 0 unless the kind is "dimensionality" or "randomness".
    dimensions_lost, dimensions_gained : float
        How much of `before` cannot be recovered from `after`, in columns; and the reverse.
    lost_columns, gained_columns : dict
        The share of each column that cannot be recovered, where that is a tenth or more.
    learners : dict
        The `Gain` of each kind of learner in the default mixture, such as "trees" or "linear".
    columns, inputs : (int, int)
        The columns, and the distinct rows.
    entropy, entropy_bits, conflicts : pairs, or None for numeric targets
        The deterministic entropy H; the length of a lookup table with H entries; and the rows
        whose label is outvoted by rows with the same input.
    randomness, error_bits, lower_bound, optimal, size : pairs, or None without a code
        As in `Randomness`, of the shortest hypothesis found that fits every row, noise included.
    timed_out : bool
        Whether the clock ended a search for such a hypothesis.
    rows : int
    hypotheses : str
        What one hypothesis is called, such as "tree" or "formula".
    grounds : str
        What the verdict rests on, and what was done about groups, time and row numbers.
    """

    kind: str
    proven: bool
    bits: tuple[float, float]
    saving: Gain
    merging_bits: float
    regularity_bits: float
    dimensions_lost: float
    dimensions_gained: float
    lost_columns: Mapping[str, float] = field(repr=False)
    gained_columns: Mapping[str, float] = field(repr=False)
    learners: Mapping[str, Gain] = field(repr=False)
    columns: tuple[int, int] = field(repr=False)
    inputs: tuple[int, int] = field(repr=False)
    entropy: tuple[int, int] | None = field(repr=False)
    entropy_bits: tuple[float, float] | None = field(repr=False)
    conflicts: tuple[int, int] | None = field(repr=False)
    randomness: tuple[float, float] | None = field(repr=False)
    error_bits: tuple[float, float] | None = field(repr=False)
    lower_bound: tuple[float, float] | None = field(repr=False)
    optimal: tuple[bool, bool] | None = field(repr=False)
    size: tuple[int | None, int | None] | None = field(repr=False)
    timed_out: bool = field(repr=False)
    rows: int = field(repr=False)
    hypotheses: str = field(repr=False)
    grounds: str = field(repr=False)

    @property
    def variation_bits(self) -> float | None:
        """Half the width of the saving's interval, unless the verdict is proven."""
        return None if self.proven else (self.saving.high - self.saving.low) / 2

    @property
    def explanation(self) -> str:
        """The verdict, and what it means."""
        text = "The change {}. {} ".format(*_WORDS[self.kind]).format(noun=self.hypotheses)
        text += "Sending the labels takes {:,.1f} bits before and {:,.1f} after. ".format(
            *self.bits
        )
        if self.kind == "dimensionality":
            text += f"Of that saving, {self.merging_bits:,.1f} bits come from merged instances and "
            text += f"{self.regularity_bits:,.1f} from exposed regularity. "
        text += f"It loses {self.dimensions_lost:.1f} dimensions{_named(self.lost_columns)} and "
        return f"{text}gains {self.dimensions_gained:.1f}{_named(self.gained_columns)}."

    def to_dict(self) -> dict[str, Any]:
        """The result's attributes as plain data, ready for `json.dumps`."""
        derived = {"variation_bits": self.variation_bits, "explanation": self.explanation}
        return super().to_dict() | dict(plain(derived))

    def to_frame(self) -> pd.DataFrame:
        """Each pair of figures as a column, with the rows "before" and "after"."""
        pairs = {name: pair for name, pair in vars(self).items() if isinstance(pair, tuple)}
        return pd.DataFrame(pairs, index=pd.Index(SIDES, name="representation"))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The bits saved, with their intervals: for the verdict, and for each kind of learner."""
        ax = axes(ax, (7.5, 3.0))
        savings = {f"{self.hypotheses} (the verdict)": self.saving, **self.learners}
        for place, saving in enumerate(savings.values()):
            color = {1: "C2", -1: "C3", None: "C7"}[direction(saving)]
            ax.barh(place, saving.bits, 0.6, color=color, alpha=0.5 if place else 1)
            ax.plot([saving.low, saving.high], [place] * 2, "k|-")
        ax.axvline(0, color="k", linewidth=0.8)
        ax.set_yticks(range(len(savings)), list(savings))
        ax.set(xlabel="bits saved by the change", ylim=(len(savings) - 0.5, -0.5))
        dimensions = f"{self.dimensions_lost:.1f} lost, {self.dimensions_gained:.1f} gained"
        ax.set_title(f"The change {_WORDS[self.kind][0]}\nDimensions: {dimensions}", loc="left")
        return ax

    def _sections(self) -> Iterable[str | Grid]:
        yield self.explanation
        yield self.grounds
        rows: list[tuple[str, ...]] = [
            (kind, _EFFECTS[direction(gain)], f"{round(gain.bits):,}", gain.interval)
            for kind, gain in self.learners.items()
        ]
        if rows:
            yield Grid(("kind of learner", "the change", "bits saved", "interval"), rows, left=2)
        exact = bool(self.optimal and all(self.optimal))
        best = f"shortest {self.hypotheses}" if exact else f"best {self.hypotheses} found"
        counts = {
            "columns": self.columns,
            "distinct inputs": self.inputs,
            "rows with an outvoted label": self.conflicts,
            "inputs to memorise (deterministic entropy)": self.entropy,
            f"bits of the {best} that fits exactly": self.randomness,
            "proven lower bound on those bits": None if exact else self.lower_bound,
        }
        rows = [(n, *(f"{x:,.0f}" for x in two)) for n, two in counts.items() if two and any(two)]
        yield Grid((f"{self.rows:,} rows", *SIDES), rows)
        if self.timed_out:
            yield TIMED_OUT


def _named(shares: Mapping[str, float]) -> str:
    parts = [name if share > 0.9 else f"{share:.0%} of {name}" for name, share in shares.items()]
    return f" ({listed(parts, most=5)})" if parts else ""
