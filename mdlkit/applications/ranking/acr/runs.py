"""One run of ACR: codelengths from samples of growing size, until a test says to stop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...._support.checks import Array
from ....measures.messages.candidate import LearnerError
from ....measures.messages.two_part import price_sample
from ..contest import Contest
from ..statistics import frequency_test, serial_test, trend_test

INDEPENDENCE_TESTS = {
    "none": (),
    "serial": (serial_test,),
    "frequency": (frequency_test,),
    "both": (frequency_test, serial_test),
}


@dataclass(frozen=True)
class Curve:
    """One representation's codelengths in one run.

    Attributes
    ----------
    sizes : tuple of int
        The sample sizes tried.
    bits, model_bits : tuple of float
        The two-part codelength at each size, and the model's part of it.
    errors : tuple of int
        The rows that each model gets wrong.
    stopped : str
        "trend" (the codelength is rising), "independent" (so are the errors), "no errors",
        "ahead" (all the others have stopped behind it) or "last size".
    """

    sizes: tuple[int, ...]
    bits: tuple[float, ...]
    model_bits: tuple[float, ...]
    errors: tuple[int, ...]
    stopped: str

    @property
    def minimum(self) -> float:
        return min(self.bits)


@dataclass(frozen=True)
class Rules:
    """The sample sizes of a run, and when it stops."""

    sizes: Sequence[int]
    trend_alpha: float
    independence: str
    independence_alpha: float
    as_published: bool


@dataclass
class _Track:
    """A curve in the making."""

    points: list[tuple[int, float, float, int]] = field(default_factory=list)
    minimum: float = math.inf
    since_minimum: list[float] = field(default_factory=list)
    stopped: str | None = None

    def advance(self, contest: Contest, name: Any, sample: Array, rules: Rules) -> None:
        try:
            found, losses = price_sample(contest.candidates[name], sample, contest.target)
        except LearnerError as error:
            # A learner may refuse the first samples, and any that misses all classes but one.
            if self.points:
                excused = np.ptp(contest.target.codes[sample]) == 0
            else:
                excused = len(sample) < rules.sizes[-1]
            if excused and isinstance(error.__cause__, ValueError):
                return
            raise
        self.points.append((len(sample), found.bits, found.model_bits, found.errors))
        if found.bits < self.minimum:
            self.minimum, self.since_minimum = found.bits, []
        self.since_minimum.append(found.bits)

        tests = INDEPENDENCE_TESTS[rules.independence]
        if not found.errors:
            self.stopped = "no errors"
        elif trend_test(self.since_minimum) < rules.trend_alpha:
            self.stopped = "trend"
        elif tests and all(test(losses, rules.independence_alpha) for test in tests):
            self.stopped = "independent"


def run(contest: Contest, job: tuple[Rules, int, Sequence[Any]]) -> dict[Any, Curve]:
    """The curve of each name, from the same draws (Table 3.1, `run`)."""
    rules, seed, names = job
    random, tracks = np.random.default_rng(seed), {name: _Track() for name in names}
    for size in rules.sizes:
        sample = random.integers(len(contest.target), size=size)
        for name, track in tracks.items():
            if not track.stopped:
                track.advance(contest, name, sample, rules)
        going = [track for track in tracks.values() if not track.stopped]
        if not going:
            break
        behind = [t.minimum > going[0].minimum for t in tracks.values() if t is not going[0]]
        if rules.as_published and len(going) == 1 and behind and all(behind):
            going[0].stopped = "ahead"
            break
    return {name: _curve(track) for name, track in tracks.items()}


def _curve(track: _Track) -> Curve:
    sizes, bits, model_bits, errors = zip(*track.points, strict=True)
    return Curve(sizes, bits, model_bits, errors, track.stopped or "last size")
