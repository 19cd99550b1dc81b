"""Ranking representations by prequential codelength."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from ..._support.checks import Seed, among, between, generator
from ...measures.messages.curve import PrequentialCodelength
from ...measures.messages.passes import CODES, baseline_bits
from .contest import read_contest
from .prequential_report import PrequentialRanking
from .result import Comparison
from .trials import NO_FEATURES, Pair, run_trials


def rank_representations(
    representations: Mapping[Any, Any],
    y: Any,
    learner: Any = None,
    *,
    alpha: float = 0.05,
    groups: Any = None,
    time: Any = None,
    precision: float | None = None,
    code: str = "mixer",
    rng: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> PrequentialRanking:
    """Rank representations by the bits that a learner needs to send the labels with each.

    The bits and the order come from one pass of `prequential_codelength`, in the same row order
    for all. One representation beats another if its gain is more than both the choice of rows and
    the luck of a fit explain. To measure that luck, a pair that is not plain from the first pass
    gets up to five more, with other orders and seeds.

    Parameters
    ----------
    representations : mapping of name to X
        The same rows, in the same order, in each representation. In place of X, a pair
        ``(X, estimator)`` gives it a transformer or a learner of its own.
    y : labels, or numbers for regression
    learner : estimator, name, or mapping of name to estimator; default `Mixture`
        Any scikit-learn estimator or pipeline; it is cloned. A mapping ranks each pair,
        under the name ``"representation + learner"``.
    alpha : float
        The chance of any verdict between equally good representations.
    groups, time, precision, code
        As for `prequential_codelength`.
    rng : seed or Generator
    n_jobs : int, optional
        As in joblib. The result does not depend on it.
    progress : bool, optional
        By default a bar shows on long work, on a terminal or in a notebook.

    Examples
    --------
    >>> from mdlkit import tasks
    >>> task = tasks.clumps()
    >>> ranking = rank_representations(task.representations, task.y)
    >>> ranking.best, ranking.beats("edge", "pixel"), ranking.gain("edge", "pixel").low > 100
    ('edge', True, True)
    """
    alpha, random, code = between(alpha, "alpha"), generator(rng), among(code, "code", CODES)
    contest = read_contest(
        representations,
        y,
        learner,
        random,
        groups=groups,
        time=time,
        precision=precision,
        code=code,
    )
    trials = run_trials(
        contest, _families, alpha, random, n_jobs=n_jobs, progress=progress, title="Ranking"
    )
    baseline = baseline_bits(contest.target, code, lambda: trials.passes[NO_FEATURES][0])
    shared = {"baseline_bits": baseline, "loss_name": contest.corrections.loss_name}
    results = {
        name: PrequentialCodelength.of(
            trials.passes[name][0], contest.target, trials.units, learner=one.title, **shared
        )
        for name, one in contest.candidates.items()
    }
    comparisons = tuple(
        Comparison(a, b, p, p <= alpha)
        for (a, b), p in trials.p_values.items()
        if b is not NO_FEATURES
    )
    return PrequentialRanking(
        {name: result.bits for name, result in results.items()},
        baseline,
        comparisons,
        alpha,
        len(contest.target),
        results,
        None if groups is None or contest.groups is None else int(contest.groups.max()) + 1,
        trials,
        notes=contest.notes,
        advice=contest.advice,
    )


def _families(bits: Mapping[Any, float]) -> list[list[Pair]]:
    """Every pair, with the shorter first; and the shortest of all against no features."""
    names = sorted((name for name in bits if name is not NO_FEATURES), key=bits.__getitem__)
    is_shorter = bits[names[0]] < bits[NO_FEATURES]
    return [list(combinations(names, 2)), [(names[0], NO_FEATURES)] * is_shorter]
