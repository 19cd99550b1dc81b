"""How far an unproven difference between two searches can be trusted."""

import math
import time
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..codes.labels import label_bits
from ..measures.randomness import measure
from ..measures.search.base import Goal, HypothesisClass
from ..measures.search.examples import Examples

#: Each trial searches half of the rows, up to this many.
MAX_TRIAL_ROWS = 4_000
_MOST_TRIALS, _FEWEST_TRIALS = 12, 3
#: Past the deadline, the fewest trials may still take this many seconds of processor time.
_GRACE = 0.5
_ALPHA = 0.05


@dataclass(frozen=True)
class Trials:
    """Greedy searches of both representations, on the same random samples of rows.

    Attributes
    ----------
    count : int
    gain : float
        The mean of log(bits before / bits after).
    margin : float
        Half the width of its 95% interval, by the corrected resampled t-test (Nadeau and Bengio),
        which allows for samples that overlap. It is infinite if there were too few trials.
    """

    count: int
    gain: float
    margin: float


def run_trials(before: Examples, after: Examples, kind: HypothesisClass, deadline: float) -> Trials:
    """As many trials as there is time for. Neither the samples nor their order depend on it."""
    rows = np.lexsort((before.class_rank[before.labels.codes], after.inputs, before.inputs))
    size, random = min((len(rows) + 1) // 2, MAX_TRIAL_ROWS), np.random.default_rng(0)
    gains: list[float] = []
    grace_ends = time.thread_time() + _GRACE
    while len(gains) < _MOST_TRIALS and (
        time.monotonic() < deadline
        or (len(gains) < _FEWEST_TRIALS and time.thread_time() < grace_ends)
    ):
        sample, goal = random.permutation(rows)[:size], Goal(deadline + _GRACE, greedy=True)
        old, new = (measure(side.sample(sample), kind, goal) for side in (before, after))
        if old._hurried or new._hurried:
            break
        gains.append(log_ratio(old.bits, new.bits))
    if (count := len(gains)) < _FEWEST_TRIALS:
        return Trials(count, 0.0, math.inf)
    error = np.std(gains, ddof=1) * math.sqrt(1 / count + size / max(len(rows) - size, 1))
    margin = special.stdtrit(count - 1, 1 - _ALPHA / 2) * error
    return Trials(count, float(np.mean(gains)), float(margin))


def compresses(examples: Examples, bits: float, kind: HypothesisClass, deadline: float) -> bool:
    """Whether a hypothesis of so many bits, or one that may err, beats the labels sent alone."""
    if bits < _baseline(examples):
        return True
    rows = np.random.default_rng(0).permutation(examples.canonical_rows)
    sample = examples.sample(rows[: 2 * MAX_TRIAL_ROWS])
    return kind.tolerant_bits(sample, deadline) < _baseline(sample) + math.log2(_ALPHA)


def log_ratio(before: float, after: float) -> float:
    """The gain from one length to another. A bit is added to each, as a length can be 0."""
    return math.log((before + 1) / (after + 1))


def _baseline(examples: Examples) -> float:
    return label_bits(examples.labels.counts().tolist())
