"""Reading the arguments that all the rankings share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import Array, show, whole
from ...data.alignment import check_aligned
from ...data.targets import Labels, Target, as_groups
from ...measures.messages.candidate import Candidate, draw_seed, read_target
from ...measures.messages.corrections import Corrections, corrections_for

#: The most rows in a sample drawn with replacement, beyond ten times the rows of the data.
MAX_SAMPLE = 10_000_000


@dataclass(frozen=True, eq=False)
class Contest:
    """The candidates by name, and the targets that each must send. Workers get it once."""

    candidates: dict[Any, Candidate]
    target: Target
    corrections: Corrections
    groups: Array | None

    @property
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
        """What to try instead, for labels that errors are a poor measure of."""
        target = self.target
        if not isinstance(target, Labels) or self.corrections.loss_name != "error rate":
            return ""
        if target.classes.dtype.kind in "iuf" and target.n_classes > max(30, len(target) / 20):
            return (
                f"The labels are {target.n_classes:,} different numbers, each read as a class. "
                "If they are amounts, rank by regression: set precision to 1."
            )
        if 0.9 < (share := target.counts().max() / len(target)) < 1:
            return (
                f"One class holds {share:.1%} of the rows, so errors say little. The prequential "
                "ranking sees more with code set to 'probabilities'."
            )
        return ""


def read_contest(
    representations: Mapping[Any, Any],
    y: Any,
    learner: Any,
    random: np.random.Generator,
    *,
    groups: Any = None,
    precision: float | None = None,
    code: str = "errors",
) -> Contest:
    """One candidate for each representation, or for each with each learner of a mapping."""
    if not isinstance(representations, Mapping):
        raise TypeError(
            f"representations must be a mapping {{name: X}}, not a {type(representations).__name__}"
        )
    if not representations or (isinstance(learner, Mapping) and not learner):
        raise ValueError(f"{'learner' if representations else 'representations'} is empty")
    inputs = {f"representation {show(name)}": X for name, X in representations.items()}
    target = read_target(y, precision, inputs)
    if groups is not None:
        check_aligned({**inputs, "groups": groups})

    seed, several = draw_seed(random), isinstance(learner, Mapping)
    learners = learner if several else {None: learner}
    candidates = {
        f"{name} + {suffix}" if several else name: Candidate.agreed(title, X, one, target, seed)
        for name, (title, X) in zip(representations, inputs.items(), strict=True)
        for suffix, one in learners.items()
    }
    if len(candidates) < len(representations) * len(learners):
        raise ValueError("two pairs of representation and learner have the same joined name")
    return Contest(candidates, target, corrections_for(target, code), as_groups(groups))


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
