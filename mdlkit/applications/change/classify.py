"""Saying why one representation is better than another (Saxena, chapter 5)."""

from typing import Any

import numpy as np

from ..._support.checks import Seed, as_seconds, between, generator
from ..._support.shuffle import draw_seed
from ...data.design import Design
from ...data.table import as_table
from ...measures.messages.candidate import precision_note, read_target, rows_of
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
#: Instances merge if the change loses this many dimensions more than it gains. Less will do if the
#: columns that changed have FEWER times fewer distinct rows, since no prediction can undo that.
MERGING, COARSENED, FEWER = 0.5, 0.05, 2**0.5
#: The most rows whose labels are sent, and on which dimensions are measured.
COMPARED_ROWS, RECOVERED_ROWS = 25_000, 2_000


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
    precision, groups, time, alpha, rng, n_jobs
        As for `rank_representations`.
    exact : bool, optional
        Whether the rows are the whole space of instances, without noise. If so, the shortest
        hypotheses that fit every row decide. By default that is assumed if one representation
        has every combination of its columns' values, and gives each a single label.
    time_limit : float
        The seconds for the exact searches, as for `randomness`. Where they do not decide, they
        get a twentieth of it.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(1000, 12))
    >>> change = classify_change(X, X[:, :2], X[:, 0] > X[:, 1])
    >>> change.kind, round(change.dimensions_lost)
    ('dimensionality', 10)
    """
    sides, alpha = dict(zip(SIDES, (before, after), strict=True)), between(alpha, "alpha")
    if any(rows_of(X) is not X for X in sides.values()):
        raise TypeError("before and after must be tables; pass the output of the transformer")
    target = read_target(y, precision, sides, [hypotheses])
    within = Hypotheses.of(hypotheses, target)
    views = [View(X, as_table(X, name, infinite=True)) for name, X in sides.items()]
    counts = Counts(views, target, within.searched, exact, as_seconds(time_limit))
    proof, design = counts.verdict(), Design.given(sides, groups, time)
    design, kept = design.examine({name: v.table for name, v in zip(SIDES, views, strict=True)})
    design = design.settled(design.has_copies(target.codes))
    pairs = zip(views, kept.values(), strict=True)  # a column that names the rows is left out
    old, new = (
        view if proof or table is view.table else View(view.X, table) for view, table in pairs
    )
    everything = np.arange(len(target))
    trial = Trial((old, new), target, design, everything, alpha, draw_seed(generator(rng)), n_jobs)
    trial, few = trial.sample(COMPARED_ROWS), trial.sample(RECOVERED_ROWS)
    verdict = proof or trial.verdict(within)
    if renames := old.seen(within.sees) == new.seen(within.sees):
        grounds = f"This is proven: nothing that a {within.noun} can see has changed."
        verdict = Verdict(0, (verdict.bits[0],) * 2, Gain(0.0, 0.0, 0.0), grounds)

    rows, folds = (everything, None) if proof else (few.rows, few.folds())
    lost, gained = recover(old, new, rows, folds), recover(new, old, rows, folds)
    is_coarser = 0 < FEWER * new.own_inputs(old) < old.own_inputs(new)
    lossier = lost.dimensions - gained.dimensions > (COARSENED if is_coarser else MERGING)
    kind = KINDS[verdict.sign][counts.merge(FEWER) if proof else lossier]

    saved, share = verdict.saving.bits if verdict.sign == 1 else 0.0, 0.0
    if kind == "dimensionality":
        share = min(max(counts.share() if proof else few.share(lost.recovered), 0.0), 1.0)
    notes = [*precision_note(target, precision), *design.notes]
    if len(target) > COMPARED_ROWS:
        notes.append(f"The learners were compared on a random {COMPARED_ROWS:,} of the rows.")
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
        grounds=" ".join([verdict.grounds, *notes]),
        timed_out=any(found.timed_out for found in counts.shortest),
        **counts.figures(),
    )
