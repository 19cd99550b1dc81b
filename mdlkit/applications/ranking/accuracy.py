"""Ranking representations by measured accuracy: the yardstick for the codelength methods."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from ..._support.checks import Array, Seed, among, between, generator, whole
from ..._support.parallel import Workers
from ..._support.shuffle import draw_seed
from ...codes.universal.labels import error_list_bits
from ...data.schedule import deal
from ...measures.messages.candidate import LearnerError, small_samples
from ...measures.messages.seeding import one_thread
from .accuracy_report import AccuracyRanking
from .contest import Contest, read_contest, sample_sizes
from .gain import GainEstimate
from .held_out import cross_validate, held_out_losses
from .result import Comparison
from .statistics import holm, sign_test

#: The hold-out procedure stops sampling at one size after this many samples.
_MAX_SAMPLES = 100
_LEVELS = {"cv": 0.05, "holdout": 0.01}


def rank_by_accuracy(
    representations: Mapping[Any, Any],
    y: Any,
    learner: Any = None,
    *,
    method: str = "cv",
    folds: int = 10,
    test_rows: Any = None,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    alpha: float | None = None,
    groups: Any = None,
    precision: float | None = None,
    rng: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> AccuracyRanking:
    """Rank representations by the learner's accuracy on rows that it was not fitted on.

    Parameters
    ----------
    representations, y, learner, groups, precision, rng, n_jobs, progress
        As for `rank_representations`. Regression is ranked by mean absolute error. For
        "holdout", which fits thousands of models, the default learner is the dissertation's ID3.
    method : {"cv", "holdout"}
        "cv" is stratified cross-validation, with a paired test on the rows' errors. "holdout"
        is the procedure of Saxena (4.1): hold out one fold; at each sample size draw samples
        until a sign test separates the representations, or 100 times; and prefer the one whose
        learning curve reaches highest. Its verdict holds for that test set only.
    folds : int
    test_rows : array of row numbers, optional
        For "holdout": the rows to hold out, in place of a fold.
    start, stop, step : int, optional
        For "holdout": the sample sizes, as for `acr`.
    alpha : float, optional
        The level of the test: by default 0.05, and for "holdout" the dissertation's 0.01.

    Examples
    --------
    >>> from mdlkit import tasks
    >>> task = tasks.clumps()
    >>> ranking = rank_by_accuracy(task.representations, task.y, rng=0)
    >>> ranking.best, ranking.accuracy["edge"] > 0.99
    ('edge', True)
    """
    level = _LEVELS[among(method, "method", _LEVELS)]
    alpha, random = between(level if alpha is None else alpha, "alpha"), generator(rng)
    if method == "cv" and any(x is not None for x in (test_rows, start, stop, step)):
        raise ValueError("test_rows, start, stop and step are for method='holdout'")
    if learner is None and method == "holdout":
        learner = "id3" if precision is None else "shortest-tree"
    implied = ["copies"] if method == "cv" else []
    contest = read_contest(
        representations, y, learner, random, groups=groups, precision=precision, implied=implied
    )
    fold = deal(contest.target.codes, contest.groups, whole(folds, "folds", 2), random)
    if test_rows is not None:
        fold = _held_out(test_rows, contest)
    workers = Workers(contest, n_jobs=n_jobs, progress=progress, title="Accuracy")
    with small_samples(), one_thread(), workers:
        if method == "cv":
            curves, comparisons = _cross_validate(workers, contest, fold, alpha)
        else:
            sizes = sample_sizes(int(np.count_nonzero(fold)), start, stop, step)
            held = fold == 0
            jobs = [(held, size, draw_seed(random), alpha, size == sizes[-1]) for size in sizes]
            curves, comparisons = _read_curves(sizes, workers.map(_sample, jobs), contest, alpha)

    rows, classes = len(fold), contest.classes
    loss = {name: min(curve.values()) for name, curve in curves.items()}
    bits = {
        name: error_list_bits(rows, round(rate * rows), classes) if classes else np.nan
        for name, rate in loss.items()
    }
    truth = contest.target.codes
    guess = np.bincount(truth).argmax() if classes else np.sort(truth)[rows // 2]
    return AccuracyRanking(
        bits,
        contest.baseline_bits,
        comparisons,
        alpha,
        rows,
        notes=contest.notes,
        advice=contest.advice,
        method=method,
        loss=loss,
        loss_name=contest.corrections.loss_name,
        curves=curves,
        baseline_loss=float(contest.target.losses(guess).mean()),
    )


#: Each name's mean loss by training size, and the comparisons.
_Findings = tuple[dict[Any, dict[int, float]], tuple[Comparison, ...]]


def _held_out(test_rows: Any, contest: Contest) -> Array:
    fold, groups = np.ones(len(contest.target), int), contest.groups
    try:
        fold[np.asarray(test_rows) if len(test_rows) else []] = 0
    except (IndexError, TypeError) as error:
        raise ValueError(f"test_rows must be row numbers: {error}") from None
    if fold.all() or not fold.any():
        raise ValueError("test_rows must hold some of the rows, and not all")
    if groups is not None and np.isin(groups[fold == 0], groups[fold == 1]).any():
        raise ValueError("test_rows must hold whole groups, but one has rows on both sides")
    return fold


def _cross_validate(
    workers: Workers[Contest], contest: Contest, fold: Array, alpha: float
) -> _Findings:
    losses = cross_validate(workers, contest.candidates, fold)
    means = {name: float(rows.mean(dtype=float)) for name, rows in losses.items()}
    pairs = combinations(sorted(means, key=means.__getitem__), 2)
    gains = {(a, b): losses[b] - losses[a] for a, b in pairs}
    tests = holm(
        {p: GainEstimate.of_folds(g, fold, contest.groups).p_value for p, g in gains.items()}
    )
    comparisons = tuple(Comparison(a, b, p, p <= alpha) for (a, b), p in tests.items())
    size = len(fold) - len(fold) // (int(fold.max()) + 1)
    return {name: {size: mean} for name, mean in means.items()}, comparisons


def _sample(contest: Contest, job: tuple[Array, int, int, float, bool]) -> Array:
    """Test losses, samples by names, until the sign test separates every pair of names."""
    held_out, size, seed, alpha, is_last = job
    train, test, random = np.flatnonzero(~held_out), np.flatnonzero(held_out), generator(seed)
    table = np.empty((_MAX_SAMPLES, len(contest.candidates)))
    for i in range(_MAX_SAMPLES):
        sample = random.choice(train, size)
        try:
            table[i] = [
                held_out_losses(contest, (n, sample, test, i)).mean() for n in contest.candidates
            ]
        except LearnerError as error:
            if is_last or not isinstance(error.__cause__, ValueError):
                raise
            return table[:0]  # too few rows for the learner
        pairs = combinations(table[: i + 1].T, 2)
        if i >= 6 and all(min(_signs(a, b), _signs(b, a)) < alpha for a, b in pairs):
            break
    return table[: i + 1]


def _signs(better: Array, worse: Array) -> float:
    return sign_test(int((better < worse).sum()), int((better > worse).sum()))


def _read_curves(
    sizes: list[int], tables: list[Array], contest: Contest, alpha: float
) -> _Findings:
    """A name beats another if its curve reaches lower, and the sign test there agrees."""
    measured = {size: table for size, table in zip(sizes, tables, strict=True) if len(table)}
    column = {name: j for j, name in enumerate(contest.candidates)}
    curves = {
        name: {size: float(table[:, j].mean()) for size, table in measured.items()}
        for name, j in column.items()
    }
    comparisons = []
    for better, worse in combinations(sorted(curves, key=lambda n: min(curves[n].values())), 2):
        table = measured[min(curves[better], key=curves[better].__getitem__)]
        p = _signs(table[:, column[better]], table[:, column[worse]])
        comparisons.append(Comparison(better, worse, p, p < alpha))
    return curves, tuple(comparisons)
