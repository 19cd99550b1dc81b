"""What a verdict on a change rests on, and how to say it to someone new to the subject."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from ..._support.report import counted, listed
from ...languages.tables import lookup_table_bits
from ...measures.randomness.examples import Examples
from ...measures.randomness.measure import Randomness
from .columns import Overlap, identifiers
from .trials import Trials

HEADLINES = {
    "dimensionality": "The change reduces dimensionality",
    "randomness": "The change reduces randomness",
    "lossy": "The change is lossy",
    "worse": "The change is for the worse",
    "none": "The change makes no difference",
    "undecided": "The change is undecided",
}


class Reason(Enum):
    """What a verdict rests on, or why there is none. `Evidence.grounds` puts each in words."""

    PROOF = auto()
    CONFLICTS = auto()
    RENAMED = auto()
    RECODED = auto()
    LUCK = auto()
    TRIALS = auto()
    NESTED = auto()
    SPLIT_FOUND = auto()
    SPLIT_UNKNOWN = auto()
    VARIATION = auto()
    NO_TIME = auto()
    NOISE = auto()
    INFORMS = auto()
    IDENTIFIER = auto()


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that was found out about a change.

    Attributes
    ----------
    old, new : Examples
    before, after : Randomness
    merged : int
        How many more distinct inputs there would be with the old columns beside the new.
    lost : int
        How many more rows a hypothesis could then get right.
    merging_bits, regularity_bits : float
    """

    kind: str
    reason: Reason
    old: Examples
    new: Examples
    before: Randomness
    after: Randomness
    overlap: Overlap
    merged: int
    lost: int
    trials: Trials | None
    merging_bits: float
    regularity_bits: float

    @property
    def proven(self) -> bool:
        if self.reason is Reason.RECODED:
            return self.before.optimal and self.after.optimal
        return self.reason in (Reason.PROOF, Reason.CONFLICTS, Reason.RENAMED)

    @property
    def variation_bits(self) -> float | None:
        if self.trials is None or math.isinf(self.trials.margin):
            return None
        return (min(self.before.bits, self.after.bits) + 1) * math.expm1(self.trials.margin)

    def explanation(self) -> str:
        """The verdict, and what it means."""
        return " ".join([f"{HEADLINES[self.kind]}.", *self._meaning(), *self._asides()])

    def grounds(self) -> str:
        """How sure the verdict is."""
        noun, trials = self.before._class.noun, self.trials.count if self.trials else 0
        samples = f"{counted(trials, 'random sample')} of the rows"
        variation = f"the search's own variation of {self.variation_bits or 0:,.1f} bits"
        rests = "The bounds overlap, so the verdict rests on the best that the searches found"
        match self.reason:
            case Reason.PROOF if self.before.optimal and self.after.optimal:
                return f"This is proven: no {noun} that fits is shorter than these."
            case Reason.PROOF:
                return "This is proven, as the bounds do not overlap."
            case Reason.CONFLICTS:
                return "This follows from the rows alone, whatever the hypotheses."
            case Reason.RENAMED:
                return "Both are the same problem, so it was searched once."
            case Reason.RECODED:
                return (
                    f"A {noun} reads numbers as amounts, so the figures can differ with the codes "
                    "chosen. Pass codes as text or as pandas categories to prevent that."
                )
            case Reason.LUCK:
                return (
                    f"The {noun} is shorter with the further columns, but shuffling them among the "
                    "rows does as well, so the gain is a chance fit to noise."
                )
            case Reason.TRIALS:
                return f"{rests}. They differ by more than {variation}, and {samples} agree."
            case Reason.NESTED:
                return (
                    f"{rests}. Further columns cost bits to name. These did not make up for it on "
                    f"all the rows, nor on {samples} by more than {variation}."
                )
            case Reason.SPLIT_FOUND:
                return "The saving is proven. Its split rests on the best that the searches found."
            case Reason.SPLIT_UNKNOWN:
                return "It is an improvement, but time ran out on its kind. Raise the time limit."
            case Reason.VARIATION:
                return (
                    f"The bounds overlap, and {samples} show no difference that stands out from "
                    f"{variation}."
                )
            case Reason.NO_TIME:
                return (
                    "The bounds overlap, and time ran out before the search's own variation was "
                    "known. Raise the time limit."
                )
            case Reason.NOISE:
                return (
                    "The bounds overlap, and even the better representation does not compress the "
                    "labels: the searches find no pattern, and differ in what memorising costs."
                )
            case Reason.INFORMS:
                return (
                    "The evidence conflicts: fitting every row now costs more, but the new columns "
                    f"carry information, and a {noun} that may make errors gets shorter."
                )
            case Reason.IDENTIFIER:
                better = self.new if self.after.bits < self.before.bits else self.old
                return (
                    f"The shorter {noun} looks rows up by {_columns(identifiers(better))}, where "
                    "each has a value of its own. That exposes no pattern. Leave identifiers out."
                )

    def _meaning(self) -> Iterator[str]:
        before, after, noun = self.before, self.after, self.before._class.noun
        best = f"shortest {noun}" if before.optimal and after.optimal else f"best {noun} found"
        lengths = f"from {before.bits:,.1f} to {after.bits:,.1f} bits"
        goes = f"The {best} for the labels goes {lengths}."
        if self.reason in (Reason.RENAMED, Reason.RECODED):
            yield "It only renames values or reorders columns."
        elif self.kind == "lossy":
            yield (
                "It makes rows with different labels look the same, so that any learner must get "
                f"{counted(self.lost, 'row')} wrong that the old columns told apart. With a list "
                f"of corrections, the {best} goes {lengths}."
            )
            if after.bits < before.bits:
                yield "That is shorter, so the loss may be worth it, as when those rows are noise."
        elif self.kind == "undecided" or self.reason is Reason.LUCK:
            yield goes
        elif self.kind == "none":
            yield f"The {best} for the labels takes {before.bits:,.1f} bits either way."
        elif self.kind == "worse":
            yield f"It makes the labels harder for a {noun} to express. {goes}"
        else:
            if self.kind == "dimensionality":
                yield "It makes rows that share a label look the same, leaving fewer cases."
            elif self.overlap.only_drops:
                yield "It makes the pattern in the labels cheaper to state, by leaving less choice."
            else:
                yield f"It exposes a pattern in the labels that a {noun} can use."
            yield goes
            yield (
                f"Of that saving, {self.merging_bits:,.1f} bits come from merged rows and "
                f"{self.regularity_bits:,.1f} from exposed regularity."
            )

    def _asides(self) -> Iterator[str]:
        old, new, overlap = self.old, self.new, self.overlap
        if overlap.only_drops:
            yield f"It drops {_columns(overlap.dropped)}."
        elif overlap.only_adds:
            yield f"It adds {_columns(overlap.added)}."
        if len(new.columns) < len(old.columns) and not self.merged:
            yield (
                "There are fewer columns, but no rows merge, so this is not dimensionality "
                "reduction in the sense meant here: there are as many cases to learn as before."
            )
        if new.votes.errors < old.votes.errors:
            yield (
                "It tells apart rows whose labels conflicted, so that "
                f"{old.votes.errors - new.votes.errors:,} fewer need correcting."
            )
        if self.kind == "dimensionality" and entropy_bits(new) < self.before.lower_bound:
            yield (
                f"Even a plain lookup table ({entropy_bits(new):,.1f} bits) is now shorter than "
                f"any {self.before._class.noun} was before."
            )


def entropy_bits(examples: Examples) -> float:
    """The deterministic entropy, times the cost of naming an input and its label."""
    return lookup_table_bits(examples.votes.entropy, examples.n_inputs, examples.labels.n_classes)


def _columns(attributes: tuple[object, ...]) -> str:
    return f"column{'s' if attributes[1:] else ''} {listed(attributes, most=5)}"
