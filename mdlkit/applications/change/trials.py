"""Whether a difference between two searches is more than chance."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..._support.checks import Array
from ...codes.universal.labels import label_bits
from ...measures.randomness.examples import Examples
from ...measures.randomness.hypothesis_class import Goal, HypothesisClass
from ...measures.randomness.measure import TOLERANCE, Randomness, measure

#: Each trial searches half of the rows, up to this many.
MAX_TRIAL_ROWS = 4_000
_MOST_TRIALS, _FEWEST_TRIALS = 12, 3
#: Past the deadline, the fewest trials may still take this many seconds of processor time.
_GRACE = 0.5
_ALPHA = 0.05
#: Columns are no better than noise if two of this many shuffles of them do as well,
_SHUFFLES = 19
#: which is to come within this share of their saving.
_SLACK = 0.05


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
    rows = _paired_rows(before, after)
    size, random = min((len(rows) + 1) // 2, MAX_TRIAL_ROWS), np.random.default_rng(0)
    gains: list[float] = []
    grace_ends = time.thread_time() + _GRACE
    while len(gains) < _MOST_TRIALS and (
        time.monotonic() < deadline
        or (len(gains) < _FEWEST_TRIALS and time.thread_time() < grace_ends)
    ):
        sample, goal = random.permutation(rows)[:size], Goal(deadline + _GRACE, greedy=True)
        if not np.ptp(before.labels.codes[sample]):  # Many learners refuse a single class.
            gains.append(0.0)
            continue
        old, new = (measure(side.sample(sample), kind, goal) for side in (before, after))
        if old._hurried or new._hurried:
            break
        gains.append(log_ratio(old.bits, new.bits))
    if (count := len(gains)) < _FEWEST_TRIALS:
        return Trials(count, 0.0, math.inf)
    error = np.std(gains, ddof=1) * math.sqrt(1 / count + size / max(len(rows) - size, 1))
    margin = special.stdtrit(count - 1, 1 - _ALPHA / 2) * error
    return Trials(count, float(np.mean(gains)), float(margin))


def noise_does_as_well(
    examples: Examples,
    attributes: Collection[Any],
    found: Randomness,
    saving: float,
    deadline: float,
) -> bool:
    """Whether the columns that brought a saving bring about as much when shuffled among the rows.

    A search finds chance agreements with any column. They shorten a long hypothesis, such as a
    tree for parity or for a majority, by more than it costs to name the column.
    """
    random, goal = np.random.default_rng(0), Goal(deadline)

    def bits(examples: Examples, share: float) -> float:
        # An unproven length depends on the time spent, so then greedy is compared with greedy.
        limited = Goal(goal.until(min(share, 1)), greedy=not found.optimal)
        return measure(examples, found._class, limited).bits

    actual = found.bits if found.optimal else bits(examples, 1)
    wins = tried = 0
    while wins < 2 and tried < _SHUFFLES and (not tried or time.monotonic() < deadline):
        excess = bits(examples.shuffled(attributes, random), 3 / (_SHUFFLES - tried)) - actual
        # On a tiny table, a tie is a shuffle that changed nothing.
        wins += abs(excess) > TOLERANCE and excess < _SLACK * saving
        tried += 1
    return wins / tried > 0.1


def compresses(examples: Examples, bits: float, kind: HypothesisClass, deadline: float) -> bool:
    """Whether a hypothesis of so many bits, or one that may err, beats the labels sent alone."""
    if bits < baseline_bits(examples):
        return True
    rows = np.random.default_rng(0).permutation(examples.canonical_rows)
    sample = examples.sample(rows[: 2 * MAX_TRIAL_ROWS])
    return kind.tolerant_bits(sample, deadline) < baseline_bits(sample) + math.log2(_ALPHA)


def informs(before: Examples, after: Examples, kind: HypothesisClass, deadline: float) -> bool:
    """Whether a change shortens the labels for hypotheses that need not fit every row."""
    rows = np.random.default_rng(0).permutation(_paired_rows(before, after))[: 2 * MAX_TRIAL_ROWS]
    old, new = (kind.tolerant_bits(side.sample(rows), deadline) for side in (before, after))
    return new < old + math.log2(_ALPHA)


def log_ratio(before: float, after: float) -> float:
    """The gain from one length to another. A bit is added to each, as a length can be 0."""
    return math.log((before + 1) / (after + 1))


def baseline_bits(examples: Examples) -> float:
    """The cost of the labels with no features at all."""
    return label_bits(examples.labels.counts().tolist())


def _paired_rows(before: Examples, after: Examples) -> Array:
    """The rows, in an order that does not depend on the one given."""
    return np.lexsort((before.class_rank[before.labels.codes], after.inputs, before.inputs))
