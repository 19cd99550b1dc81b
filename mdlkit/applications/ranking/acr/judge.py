"""Repeating ACR's runs until a sign test names a winner."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import permutations
from statistics import fmean
from typing import Any

from ...._support.checks import Array, Seed, among, between, generator, whole
from ...._support.parallel import Workers
from ...._support.shuffle import draw_seed
from ....data.schedule import deal
from ....learners.pricing.dispatch import check_describable
from ....measures.messages.candidate import small_samples
from ....measures.messages.seeding import one_thread
from ..contest import Contest, read_contest, sample_sizes
from ..gain import GainEstimate
from ..held_out import cross_validate
from ..result import Comparison
from ..statistics import repeated_sign_test, sign_test
from .report import ACRRanking, count_wins
from .runs import INDEPENDENCE_TESTS, Curve, Rules, run

MAX_RUNS = 1000
#: A winner must make fewer errors in cross-validation with this many folds, at this level.
_FOLDS, _AGREEMENT = 5, 0.05


def acr(
    representations: Mapping[Any, Any],
    y: Any,
    learner: Any = None,
    *,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    max_runs: int = 25,
    alpha: float = 0.01,
    as_published: bool = False,
    trend_alpha: float = 0.01,
    independence: str | None = None,
    independence_alpha: float = 0.05,
    precision: float | None = None,
    rng: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> ACRRanking:
    """Rank representations by the shortest model and error list that a learner finds in each.

    This is Table 3.1 of Saxena (1991). A run fits the learner on samples of growing size,
    drawn with replacement, and prices each model with its errors on all the rows, until the
    codelength is rising. Runs repeat until a sign test names a winner; a representation is
    dropped once it loses.

    By default the result does not depend on the order of the rows, the sign test's level
    covers every look and pair, and a winner must beat `baseline_bits` and make fewer errors
    on held-out rows.

    Parameters
    ----------
    representations : mapping of name to X
    y : labels, or numbers if `precision` is given
    learner : estimator, name, or mapping of name to estimator
        One that `model_codelength` can price. By default it is `ShortestTree`, which skew and
        outliers do not mislead, and as published it is ID3. A mapping ranks each pair, as
        ``"representation + learner"``.
    start, stop, step : int, optional
        The sample sizes. By default they grow by a fifth, from 16 to twice the rows.
    max_runs : int
        After this many runs the rest is undecided.
    alpha : float
        The level of the sign test.
    as_published : bool
        Use the dissertation's rules for stopping and for verdicts. They read structure from
        the order of the rows, and so fail on shuffled data.
    trend_alpha : float
        The level of Kendall's test that the codelength is rising.
    independence : {"none", "serial", "frequency", "both"}, optional
        Also end a run when the errors, in row order, look independent (3.1.3 and 3.3). "both"
        uses the frequency test as a filter for the serial one. By default "none", and
        "serial" as published.
    independence_alpha : float
        The level of those tests.
    precision : float, optional
        For regression: the step to which targets are rounded and sent.
    rng, n_jobs, progress
        As for `rank_representations`.

    Examples
    --------
    >>> from mdlkit import tasks
    >>> task = tasks.clumps()
    >>> ranking = acr(task.representations, task.y, "id3")
    >>> ranking.best, ranking.runs[0]["pixel"].stopped
    ('edge', 'trend')
    """
    alpha, random = between(alpha, "alpha"), generator(rng)
    if whole(max_runs, "max_runs", 1) > MAX_RUNS:
        raise ValueError(f"max_runs must be at most {MAX_RUNS:,}, not {max_runs:,}")
    if independence is None:
        independence = "serial" if as_published else "none"
    if learner is None:
        learner = "id3" if as_published and precision is None else "shortest-tree"
    contest = read_contest(
        representations,
        y,
        learner,
        random,
        precision=precision,
        code="two-part",
        implied=["copies"],
    )
    for candidate in contest.candidates.values():
        check_describable(candidate.learner)
    rules = Rules(
        sample_sizes(len(contest.target), start, stop, step),
        between(trend_alpha, "trend_alpha"),
        among(independence, "independence", INDEPENDENCE_TESTS),
        between(independence_alpha, "independence_alpha"),
        as_published,
    )
    seeds = [draw_seed(random) for _ in range(max_runs)]
    workers = Workers(contest, n_jobs=n_jobs, progress=progress, title="ACR")

    @cache
    def folds() -> Array:
        return deal(contest.target.codes, contest.groups, _FOLDS, random)

    @cache
    def losses(name: Any) -> Array:
        return cross_validate(workers, [name], folds())[name]

    def errs_less(a: Any, b: Any) -> bool:
        estimate = GainEstimate.of_folds(losses(b) - losses(a), folds(), contest.groups)
        return estimate.mean > 0 and estimate.p_value < _AGREEMENT

    judge = _Judge(contest, alpha, max_runs, as_published, cache(errs_less))
    with small_samples(), one_thread(), workers:
        # Batches do not depend on n_jobs, so neither does the result.
        while batch := seeds[len(judge.runs) :][: judge.runs_needed()]:
            for curves in workers.map(run, [(rules, seed, judge.standing) for seed in batch]):
                judge.record(curves)
    return ACRRanking(
        {name: judge.bits(name) for name in contest.candidates},
        contest.baseline_bits,
        tuple(judge.comparisons.values()),
        alpha,
        len(contest.target),
        tuple(judge.runs),
        as_published,
        notes=contest.notes,
        advice=contest.advice,
    )


class _Judge:
    """The tally of runs, and the verdicts that it supports."""

    def __init__(
        self,
        contest: Contest,
        alpha: float,
        max_runs: int,
        as_published: bool,
        errs_less: Callable[[Any, Any], bool],
    ) -> None:
        self.contest, self.alpha, self.errs_less = contest, alpha, errs_less
        self.max_runs, self.as_published = max_runs, as_published
        self.runs: list[dict[Any, Curve]] = []
        self.standing = list(contest.candidates)
        self.comparisons: dict[tuple[Any, Any], Comparison] = {}

    def record(self, curves: dict[Any, Curve]) -> None:
        """Add a run, and drop each representation that has now lost."""
        self.runs.append(curves)
        beaten = set()
        for pair in permutations(self.standing, 2):
            wins, losses = count_wins(self.runs, *pair)
            self.comparisons.pop(pair, None)
            if wins > losses:
                p = self.p_value(wins, losses)
                decided = p < self.alpha and (self.as_published or self.is_safe(*pair))
                self.comparisons[pair] = Comparison(*pair, p, decided)
                if decided:
                    beaten.add(pair[1])
        self.standing = [name for name in self.standing if name not in beaten]

    def runs_needed(self) -> int:
        """The fewest further runs that could give a verdict; 0 if there is none to give."""
        left = self.max_runs - len(self.runs)
        # More runs cannot help a pair that has passed the sign test and is not safe.
        stuck = [set(pair) for pair, c in self.comparisons.items() if c.p_value < self.alpha]
        pairs = (pair for pair in permutations(self.standing, 2) if set(pair) not in stuck)
        tallies = {count_wins(self.runs, *pair) for pair in pairs}
        for more in range(1, left + 1):
            if any(self.p_value(wins + more, losses) < self.alpha for wins, losses in tallies):
                return more
        if not self.runs:
            return min(left, 10)
        return left if tallies and self.as_published else 0

    def p_value(self, wins: int, losses: int) -> float:
        p = sign_test(wins, losses)
        if self.as_published:
            return p
        return min(repeated_sign_test(p, self.max_runs) * self.contest.pairs, 1.0)

    def is_safe(self, winner: Any, loser: Any) -> bool:
        """Runs share their rows, and a small model can be shortest yet predict worst."""
        shorter = self.bits(winner) < min(self.contest.baseline_bits, self.bits(loser))
        return shorter and self.errs_less(winner, loser)

    def bits(self, name: Any) -> float:
        return fmean(curves[name].minimum for curves in self.runs if name in curves)
