"""Saying why one representation is better than another (Saxena, chapter 5)."""

import math
from typing import Any

import numpy as np

from ..._support.checks import Seed, as_seconds, between, generator
from ..._support.shuffle import draw_seed
from ...measures.messages.candidate import read_target
from .columns import View
from .comparison import Hypotheses, Trial
from .counts import Counts
from .recovery import recover
from .report import Change as Change
from .report import Saving

#: By the sign of the saving, and by whether instances merge.
KINDS: dict[tuple[int | None, bool], str] = {
    (1, True): "dimensionality",
    (1, False): "randomness",
    (-1, True): "lossy",
    (-1, False): "worse",
}
#: Instances merge if the change loses this many dimensions more than it gains. Halving the number
#: of distinct rows loses one dimension too.
MERGING = 0.5
#: Dimensions, the kinds of learner that gain and the split of the saving take this many rows.
SAMPLE = 5_000


def classify_change(
    before: Any,
    after: Any,
    y: Any,
    hypotheses: Any = "tree",
    *,
    precision: float | None = None,
    groups: Any = None,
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
    precision, groups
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
    >>> y = X[:, 0] + X[:, 1] + X[:, 2] / 3 > 0
    >>> change = classify_change(np.delete(X, 2, axis=1), X[:, :2], y)
    >>> change.kind, round(change.dimensions_lost)
    ('dimensionality', 9)
    """
    seconds, sides = as_seconds(time_limit), {"before": before, "after": after}
    target = read_target(y, precision, sides if groups is None else {**sides, "groups": groups})
    within = Hypotheses.of(hypotheses, target)
    old, new = (View.of(X, name) for name, X in sides.items())
    trial = Trial(target, groups, between(alpha, "alpha"), draw_seed(generator(rng)), n_jobs)
    sample, renames = trial.sample(SAMPLE), old.renames(new, within.sees)
    counts = Counts.of(old, new, target, within.searched, exact, seconds)

    if proof := counts.proof():
        saving, rows, folds = proof, np.arange(len(target)), None
    else:
        saving, rows, folds = (
            trial.compare(old.X, new.X, within),
            sample.rows,
            sample.folds(old, new),
        )
    sign = counts.sign if proof else saving.sign
    lost, gained = recover(old, new, rows, folds), recover(new, old, rows, folds)
    fewer = math.log2(old.n_inputs / new.n_inputs)
    merges = max(fewer, 0 if proof else lost.dimensions - gained.dimensions) > MERGING
    kind = "none" if renames or sign == 0 else KINDS.get((sign, merges), "undecided")

    gain, share = saving.bits * (kind in ("dimensionality", "randomness")), 0.0
    if kind == "dimensionality":
        share = counts.share() if proof else sample.share(old, lost.recovered, new, within)
    merging = gain * min(max(share, 0.0), 1.0)
    return Change(
        kind=kind,
        proven=renames or bool(proof),
        saving=saving,
        merging_bits=merging,
        regularity_bits=gain - merging,
        dimensions_lost=lost.dimensions,
        dimensions_gained=gained.dimensions,
        lost_columns=lost.columns,
        gained_columns=gained.columns,
        learners=sample.by_learner(old, new),
        columns=(len(old.orders), len(new.orders)),
        inputs=(old.n_inputs, new.n_inputs),
        rows=len(target),
        alpha=trial.alpha,
        hypotheses=within.noun,
        grounds=_grounds(within.noun, saving, trial.alpha, renames, bool(proof)),
        **counts.figures(),
    )


def _grounds(noun: str, saving: Saving, alpha: float, renames: bool, proven: bool) -> str:
    if renames:
        return f"This is proven: to a {noun}, the change only renames values or reorders columns."
    if proven:
        return (
            "This is proven, taking the rows as the whole space of instances and the labels as "
            f"free of noise. The bits are those of the shortest {noun} found that fits."
        )
    return (
        f"The {100 * (1 - alpha):g}% interval for the saving runs from {saving.low:,.1f} to "
        f"{saving.high:,.1f} bits, so the difference {'is more than' if saving.sign else 'may be'} "
        f"chance. Each label was sent with a {noun} learned from the rows before it."
    )
