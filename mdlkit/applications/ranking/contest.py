"""Reading the arguments that all the rankings share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._support.checks import Array, show, whole
from ..._support.shuffle import draw_seed
from ...data.design import Design
from ...data.targets import Labels, Target
from ...measures.messages.candidate import Candidate, precision_note, read_target, rows_of
from ...measures.messages.corrections import Corrections, corrections_for
from ...measures.messages.passes import header_bits

#: The most rows in a sample drawn with replacement, beyond ten times the rows of the data.
MAX_SAMPLE = 10_000_000


@dataclass(frozen=True, eq=False)
class Contest:
    """The candidates by name, and the targets that each must send. Workers get it once."""

    candidates: dict[Any, Candidate]
    target: Target
    code: str
    design: Design
    seed: int
    notes: tuple[str, ...]
    #: The bits before the targets in each prequential message.
    header_bits: int

    @property
    def groups(self) -> Array | None:
        return self.design.groups

    @property
    def corrections(self) -> Corrections:
        return corrections_for(self.target, self.code)

    @cached_property
    def baseline_bits(self) -> float:
        return self.corrections.baseline(self.target.codes)

    @property
    def pairs(self) -> int:
        """How many comparisons share a test's level."""
        return max(len(self.candidates) * (len(self.candidates) - 1) // 2, 1)

    @property
    def classes(self) -> int | None:
        return self.target.n_classes if isinstance(self.target, Labels) else None

    @property
    def advice(self) -> str:
        """What to try instead, for labels that this ranking measures poorly."""
        target = self.target
        if not isinstance(target, Labels):
            return ""
        if target.classes.dtype.kind in "iuf" and target.n_classes > max(30, len(target) / 20):
            return (
                f"The labels are {target.n_classes:,} different numbers, each read as a class. "
                "If they are amounts, rank by regression: set precision to 1."
            )
        if (
            self.code in ("errors", "two-part")
            and 0.9 < (share := target.counts().max() / len(target)) < 1
        ):
            return (
                f"One class holds {share:.1%} of the rows, so errors say little. The default "
                "ranking, by prequential codelength, sees more."
            )
        return ""


def read_contest(
    representations: Mapping[Any, Any],
    y: Any,
    learner: Any,
    random: np.random.Generator,
    *,
    groups: Any = None,
    time: Any = None,
    precision: float | None = None,
    code: str = "errors",
    implied: Collection[str] = ("time", "copies"),
) -> Contest:
    """One candidate for each representation, or for each with each learner of a mapping.

    `implied` is what the method can respect, if the rows turn out to have it.
    """
    if not isinstance(representations, Mapping):
        raise TypeError(
            f"representations must be a mapping {{name: X}}, not a {type(representations).__name__}"
        )
    if not representations or (isinstance(learner, Mapping) and not learner):
        raise ValueError(f"{'learner' if representations else 'representations'} is empty")
    inputs = {f"representation {show(name)}": X for name, X in representations.items()}
    several = isinstance(learner, Mapping)
    learners = learner if several else {None: learner}
    target = read_target(y, precision, inputs, learners.values())
    design = Design.given({title: rows_of(X) for title, X in inputs.items()}, groups, time)
    seed = draw_seed(random)
    candidates = {
        f"{name} + {suffix}" if several else name: Candidate.agreed(title, X, one, target, seed)
        for name, (title, X) in zip(representations, inputs.items(), strict=True)
        for suffix, one in learners.items()
    }
    if len(candidates) < len(representations) * len(learners):
        raise ValueError("two pairs of representation and learner have the same joined name")
    design, kept = design.examine({n: one.X for n, one in candidates.items()}, "time" in implied)
    candidates = {name: one.holding(kept[name]) for name, one in candidates.items()}
    header = max(header_bits(one, code, design) for one in candidates.values())
    design = design.settled("copies" in implied and design.has_copies(target.codes))
    notes = (*precision_note(target, precision), *design.notes)
    return Contest(candidates, target, code, design, seed, notes, header)


def sample_sizes(rows: int, start: int | None, stop: int | None, step: int | None) -> list[int]:
    """Sizes from `start` to `stop`: `step` apart, or by default each a fifth above the last."""
    last = max(2 * rows, start or 0) if stop is None else whole(stop, "stop", 1)
    if step is not None:
        step = whole(step, "step", 1)
    first = min(step or min(16, rows // 2 + 1), last) if start is None else whole(start, "start", 1)
    if first > last:
        raise ValueError(f"start must be at most stop, but start={first} and stop={last}")
    if last > MAX_SAMPLE + 10 * rows:
        raise ValueError(f"stop must be at most {MAX_SAMPLE + 10 * rows:,}, not {show(last)}")
    if step is not None:
        return list(range(first, last + 1, step))
    sizes = [first]
    while sizes[-1] < last:
        sizes.append(min(sizes[-1] + max(sizes[-1] // 5, first // 2, 1), last))
    return sizes
