"""Saying why one representation is better than another (Saxena, chapter 5)."""

import math
import time
from typing import Any

import numpy as np

from ..._support.checks import Array, as_seconds
from ...data.alignment import check_aligned
from ...data.distinct import Votes, rank_rows
from ...data.table import as_table
from ...data.targets import as_labels
from ...measures.randomness.examples import Examples
from ...measures.randomness.hypothesis_class import Goal, HypothesisClass
from ...measures.randomness.measure import (
    TOLERANCE,
    Randomness,
    compile_time,
    hypothesis_class,
    measure,
)
from .columns import Overlap, identifiers
from .evidence import Evidence, Reason
from .report import Change as Change
from .trials import (
    Trials,
    baseline_bits,
    compresses,
    informs,
    log_ratio,
    noise_does_as_well,
    run_trials,
)

#: A shuffle of integer codes is a mere renaming, unless it changes the bits by this factor.
ORDER_MATTERS = 3.0
#: Merging less than this share of the inputs is incidental to a change.
FEW_MERGED = 0.1


def classify_change(
    before: Any, after: Any, y: Any, hypotheses: Any = "tree", *, time_limit: float = 10
) -> Change:
    """Tell whether a change of representation reduces dimensionality or randomness.

    The change is an improvement if it shortens the shortest hypothesis that fits, R_M. Rows that
    it makes equal account for the saving down to R_M of the old representation on one row from
    each such group. The rest is due to regularity that it exposes. The larger share names the
    kind: ``"dimensionality"`` or ``"randomness"``.

    Parameters
    ----------
    before, after : array, list of rows or DataFrame
        The same rows in two representations.
    y : labels
    hypotheses : {"tree", "dnf", "spheres", "table"}, ShortestHypothesis or estimator
        As for `randomness`.
    time_limit : float
        The seconds for all the searches together, compilation aside.

    Examples
    --------
    >>> from mdlkit.tasks import clumps
    >>> task = clumps()
    >>> change = classify_change(*task.representations.values(), task.y)
    >>> change.kind, change.entropy, [round(bits) for bits in change.randomness]
    ('dimensionality', (495, 45), [1449, 893])
    """
    deadline = time.monotonic() + as_seconds(time_limit)
    kind = hypothesis_class(hypotheses)
    tables, labels = (as_table(before, "before"), as_table(after, "after")), as_labels(y)
    check_aligned({"before": before, "after": after, "y": y})
    deadline += compile_time(kind)
    old, new = Examples.of(before, tables[0], labels), Examples.of(after, tables[1], labels)
    return _Inquiry(old, new, kind, Goal(deadline)).change()


class _Inquiry:
    """The searches behind one verdict. Each takes a share of the time that is left."""

    def __init__(self, old: Examples, new: Examples, kind: HypothesisClass, goal: Goal) -> None:
        self._old, self._new, self._kind, self._goal = old, new, kind, goal
        self._overlap = Overlap.of(old, new, kind.sees)
        both = Votes.of(rank_rows([old.inputs, new.inputs]), old.labels.codes)
        self._lost = new.votes.errors - both.errors
        self._merged = int(both.inputs[-1]) + 1 - new.n_inputs
        self._trials: Trials | None = None
        if self._overlap.renames:
            self._before = self._after = self._search(old, 1)
        elif new.cells.size <= old.cells.size:  # What the smaller leaves goes to the larger.
            self._after, self._before = self._search(new, 0.3), self._search(old, 0.6)
        else:
            self._before, self._after = self._search(old, 0.3), self._search(new, 0.6)

    def change(self) -> Change:
        kind, reason = self._direction()
        saving = merging = 0.0
        if kind == "better":
            saving = self._before.bits - self._after.bits
            merging, doubt = self._merging(saving)
            kind = "dimensionality" if 2 * merging >= saving - TOLERANCE else "randomness"
            if doubt is Reason.SPLIT_UNKNOWN:
                kind, reason, saving, merging = "undecided", doubt, 0.0, 0.0
            elif doubt and reason is Reason.PROOF:
                reason = doubt
        evidence = Evidence(
            kind=kind,
            reason=reason,
            old=self._old,
            new=self._new,
            before=self._before,
            after=self._after,
            overlap=self._overlap,
            merged=self._merged,
            lost=self._lost,
            trials=self._trials,
            merging_bits=merging,
            regularity_bits=saving - merging,
        )
        return Change.of(evidence)

    def _search(self, examples: Examples, share: float) -> Randomness:
        return measure(examples, self._kind, Goal(self._goal.until(share)))

    def _direction(self) -> tuple[str, Reason]:
        """The kind, with "better" for both improvements."""
        before, after, overlap = self._before, self._after, self._overlap
        gain = log_ratio(before.bits, after.bits)
        if overlap.renames:
            return "none", Reason.RENAMED
        if self._lost and self._new.votes.errors >= self._old.votes.errors:
            return "lossy", Reason.CONFLICTS
        if overlap.recoded and abs(gain) < math.log(ORDER_MATTERS):
            return "none", Reason.RECODED
        if before.optimal and after.optimal and abs(before.bits - after.bits) <= TOLERANCE:
            return "none", Reason.PROOF
        verdict, examples, winner, loser = (
            ("better", self._new, after, before)
            if gain > 0
            else ("worse", self._old, before, after)
        )
        if winner._unfinished:
            return "undecided", Reason.NO_TIME
        if set(winner.tested) & set(identifiers(examples)):
            return "undecided", Reason.IDENTIFIER
        own, others = (overlap.added, overlap.dropped)[:: 1 if gain > 0 else -1]
        reason = Reason.PROOF
        if winner.bits >= loser.lower_bound - TOLERANCE:
            reason = self._weigh(gain, examples, winner.bits, is_narrower=not own)
            if reason not in (Reason.TRIALS, Reason.NESTED):
                return "undecided", reason
        # Listing a row as an error is often cheaper than fitting it, though it teaches nothing.
        resolves = gain < 0 and self._new.votes.errors < self._old.votes.errors
        if resolves and informs(self._old, self._new, self._kind, self._goal.until(0.3)):
            return "undecided", Reason.INFORMS
        is_plain = winner.bits < min(loser.bits / 2, baseline_bits(examples))
        if not (others or is_plain) and self._kind.unit:
            saving = loser.bits - winner.bits
            if noise_does_as_well(examples, own, winner, saving, self._goal.until(0.6)):
                return "none", Reason.LUCK
        return verdict, reason

    def _weigh(self, gain: float, winner: Examples, bits: float, is_narrower: bool) -> Reason:
        """What a gain between bounds that overlap rests on, or why it cannot be trusted."""
        trials = self._trials = run_trials(self._old, self._new, self._kind, self._goal.until(0.6))
        if math.isinf(trials.margin):
            return Reason.NO_TIME
        support = trials.gain * np.sign(gain)
        if min(abs(gain), support) > trials.margin:
            if is_narrower or compresses(winner, bits, self._kind, self._goal.until(0.5)):
                return Reason.TRIALS
            return Reason.NOISE
        # Further columns cost bits to name, so it is they that must show a gain.
        if is_narrower and gain and support >= -trials.margin:
            return Reason.NESTED
        return Reason.VARIATION

    def _merging(self, saving: float) -> tuple[float, Reason | None]:
        """The part of the saving that is due to merged rows, and any doubt about that."""
        old, before = self._old, self._before
        if not self._merged:
            return 0.0, None
        share = self._merged / (self._merged + self._new.n_inputs)
        if share >= FEW_MERGED and self._overlap.only_drops:
            return saving, None  # Columns that were there already expose nothing.
        if share < FEW_MERGED and not before.optimal:
            # One more search would differ from the first by more than these rows cost.
            return min(share * before.model_bits, saving), Reason.SPLIT_FOUND
        kept = old.sample(self._representatives())
        middle = self._search(kept.narrowed() if share >= FEW_MERGED else kept, 1)
        found, most, least = (
            min(max(upper - before.error_bits - (lower - middle.error_bits), 0.0), saving)
            for upper, lower in (
                (before.bits, middle.bits),
                (before.bits, middle.lower_bound),
                (before.lower_bound, middle.bits),
            )
        )
        narrowest = before.lower_bound - self._after.bits
        widest = before.bits - self._after.lower_bound
        if 2 * least >= widest - TOLERANCE or 2 * most < narrowest - TOLERANCE:
            return found, None
        hurried = before._hurried or middle._hurried or self._after._hurried
        return found, Reason.SPLIT_UNKNOWN if hurried else Reason.SPLIT_FOUND

    def _representatives(self) -> Array:
        """For each new input, the lexicographically first old row that has its commonest label."""
        old, new = self._old, self._new
        rank = rank_rows(old.cells)[old.inputs]
        dissents = new.labels.codes != new.majority[new.inputs]
        rows = np.lexsort((rank, dissents, new.inputs))
        return rows[np.flatnonzero(np.diff(new.inputs[rows], prepend=-1))]
