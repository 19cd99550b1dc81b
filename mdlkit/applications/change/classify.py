"""Saying why one representation is better than another (Saxena, chapter 5)."""

import math
from typing import Any

import numpy as np

from ..._support.checks import Seed, as_seconds, between, generator
from ..._support.shuffle import draw_seed
from ...data.design import Design
from ...data.table import as_table
from ...measures.messages.candidate import precision_note, read_target
from ..ranking.gain import Gain
from .columns import View
from .comparison import Hypotheses, Trial
from .counts import Counts
from .recovery import recover
from .report import SIDES, Verdict
from .report import Change as Change

#: By the sign of the saving: the kind if no instances merge, and if they do.
KINDS = {
    1: ("randomness", "dimensionality"),
    -1: ("worse", "lossy"),
    0: ("none", "none"),
    None: ("undecided", "undecided"),
}
#: Instances merge if the change loses this many dimensions more than it gains. Halving the number
#: of distinct rows loses one dimension too.
MERGING = 0.5
#: The most rows whose labels are sent, and on which dimensions are measured.
COMPARED_ROWS, RECOVERED_ROWS = 30_000, 3_000


def classify_change(
    before: Any,
    after: Any,
    y: Any,
    hypotheses: Any = "tree",
    *,
    precision: float | None = None,
    groups: Any = None,
    time: Any = None,
    exact: bool | None = None,
    alpha: float = 0.05,
    time_limit: float = 10,
    rng: Seed = 0,
    n_jobs: int | None = None,
) -> Change:
    """Tell whether a change of representation reduces dimensionality or randomness.

    Two questions decide. Did the labels get cheaper to send, beyond chance? And did the change
    merge instances, so that `before` can no longer be recovered from `after`? Cheaper labels mean
    ``"dimensionality"`` if instances merge and ``"randomness"`` if not; dearer labels mean
    ``"lossy"`` and ``"worse"``. Otherwise the kind is ``"none"`` if the two representations are
    the same to these hypotheses, and ``"undecided"`` if the data cannot tell.

    Parameters
    ----------
    before, after : array, list of rows or table
        The same rows in two representations.
    y : labels, or numbers if `precision` is given
    hypotheses : {"tree", "dnf", "spheres", "table"}, ShortestHypothesis or estimator
        What the labels are sent with. Any learner will do, or its name, such as ``"logistic"``.
    precision, groups, time
        As for `rank_representations`.
    exact : bool, optional
        Whether the rows are the whole space of instances, without noise. If so, the shortest
        hypotheses that fit every row decide. By default that is assumed if one representation
        has every combination of its columns' values, and gives each a single label.
    alpha : float
        The chance of a verdict between equally good representations.
    time_limit : float
        The seconds for the exact searches, as for `randomness`. Where they do not decide, they
        get a tenth of it.
    rng : seed or Generator
    n_jobs : int, optional
        As in joblib. The result does not depend on it.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(1000, 12))
    >>> change = classify_change(X, X[:, :2], X[:, 0] > X[:, 1])
    >>> change.kind, round(change.dimensions_lost)
    ('dimensionality', 10)
    """
    sides, alpha = dict(zip(SIDES, (before, after), strict=True)), between(alpha, "alpha")
    target = read_target(y, precision, sides, [hypotheses])
    within = Hypotheses.of(hypotheses, target)
    old, new = (View.of(X, as_table(X, name, infinite=True)) for name, X in sides.items())
    counts = Counts.of(old, new, target, within.searched, exact, as_seconds(time_limit))
    proof = counts.verdict()

    design = Design.given(sides, groups, time)
    design, tables = design.examine({"before": old.table, "after": new.table})
    design = design.settled(design.has_copies(target.codes))
    if proof is None:
        old, new = old.holding(tables["before"]), new.holding(tables["after"])
    everything = np.arange(len(target))
    trial = Trial((old, new), target, design, everything, alpha, draw_seed(generator(rng)), n_jobs)
    trial, few = trial.sample(COMPARED_ROWS), trial.sample(RECOVERED_ROWS)
    verdict = proof or trial.verdict(within)
    if renames := old.renames(new, within.sees):
        grounds = f"This is proven: to a {within.noun}, only names and their order have changed."
        verdict = Verdict(0, (verdict.bits[0],) * 2, Gain(0.0, 0.0, 0.0), grounds)

    rows, folds = (everything, None) if proof else (few.rows, few.folds())
    lost, gained = recover(old, new, rows, folds), recover(new, old, rows, folds)
    halvings = math.log2(old.n_inputs / new.n_inputs)
    merges = max(halvings, 0 if proof else lost.dimensions - gained.dimensions) > MERGING
    kind = KINDS[verdict.sign][merges]

    saved, share = verdict.saving.bits if verdict.sign == 1 else 0.0, 0.0
    if kind == "dimensionality":
        share = min(max(counts.share() if proof else few.share(lost.recovered), 0.0), 1.0)
    notes = [f"The labels were sent for a random {COMPARED_ROWS:,} of the rows."]
    return Change(
        kind=kind,
        proven=renames or proof is not None,
        bits=verdict.bits,
        saving=verdict.saving,
        merging_bits=saved * share,
        regularity_bits=saved * (1 - share),
        dimensions_lost=lost.dimensions,
        dimensions_gained=gained.dimensions,
        lost_columns=lost.columns,
        gained_columns=gained.columns,
        learners=trial.learners,
        columns=(len(old.orders), len(new.orders)),
        inputs=(old.n_inputs, new.n_inputs),
        rows=len(target),
        hypotheses=within.noun,
        grounds=verdict.grounds,
        notes=[
            *precision_note(target, precision),
            *design.notes,
            *notes * (len(target) > COMPARED_ROWS),
        ],
        **counts.figures(),
    )
