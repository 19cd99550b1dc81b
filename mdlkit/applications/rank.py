"""Ranking representations by prequential codelength."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.checks import Array, Seed, between, generator
from .._support.parallel import Workers
from .._support.plot import literal
from ..measures.blocks import Block, Outcome, Schedule, assemble, price_block
from ..measures.candidate import small_samples
from ..measures.prequential import PrequentialCodelength, plot_curves, summarize
from .contest import Contest, read_contest
from .ranking import Comparison, Ranking, format_loss
from .statistics import paired_test

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: How the first pass, and the two passes together, share the test's level.
_SHARES = (0.1, 0.9)


def rank_representations(
    representations: Mapping[Any, Any],
    y: Any,
    learner: Any = None,
    *,
    alpha: float = 0.05,
    groups: Any = None,
    precision: float | None = None,
    code: str = "errors",
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> "PrequentialRanking":
    """Rank representations by the bits that a learner needs to send the labels with each.

    The bits and the order come from one pass of `prequential_codelength`, in the same row
    order for all. A verdict also needs a paired test on the rows' errors to agree. Where it
    is undecided, a second pass in the reverse order adds evidence.

    Parameters
    ----------
    representations : mapping of name to X
        The same rows, in the same order, in each representation.
    y : labels, or numbers if `precision` is given
    learner : estimator or mapping of name to estimator, default ID3
        Any scikit-learn classifier or pipeline; it is cloned. A mapping ranks each pair,
        under the name ``"representation + learner"``.
    alpha : float
        The chance of any verdict between equally good representations.
    groups, precision, code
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
    >>> ranking = rank_representations(task.representations, task.y, rng=0)
    >>> ranking.best, ranking.beats("edge", "pixel")
    ('edge', True)
    """
    alpha, random = between(alpha, "alpha"), generator(rng)
    contest = read_contest(
        representations, y, learner, random, groups=groups, precision=precision, code=code
    )
    forward = Schedule.draw(len(contest.target), contest.groups, random)
    schedules = forward, forward.reversed()
    workers = Workers((contest, schedules), n_jobs=n_jobs, progress=progress, title="Ranking")
    with small_samples(), workers:
        first = _run_pass(workers, contest, schedules, 0, list(contest.candidates))
        results = {
            name: summarize(curve, contest.corrections, contest.target)
            for name, (curve, _) in first.items()
        }
        bits = {name: result.bits for name, result in results.items()}

        def test(pair: tuple[Any, Any], *passes: _Pass) -> Comparison:
            p = paired_test(sum(_gains(*pair, one) for one in passes), contest.groups)
            p = min(2 * p * contest.pairs / _SHARES[len(passes) - 1], 1.0)
            return Comparison(*pair, p, p <= alpha and bits[pair[0]] < bits[pair[1]])

        pairs = combinations(sorted(bits, key=bits.__getitem__), 2)
        comparisons = {pair: test(pair, first) for pair in pairs}
        if undecided := [pair for pair, found in comparisons.items() if not found.decided]:
            names = list(dict.fromkeys(name for pair in undecided for name in pair))
            second = _run_pass(workers, contest, schedules, 1, names)
            comparisons |= {pair: test(pair, first, second) for pair in undecided}
    return PrequentialRanking(
        bits,
        contest.baseline_bits,
        tuple(comparisons.values()),
        alpha,
        len(contest.target),
        results,
    )


#: For each name, the curve and each row's loss.
_Pass = dict[Any, tuple[tuple[Block, ...], Array]]
_Shared = tuple[Contest, tuple[Schedule, Schedule]]


def _run_pass(
    workers: Workers[_Shared],
    contest: Contest,
    schedules: Sequence[Schedule],
    which: int,
    names: list[Any],
) -> _Pass:
    spans = schedules[which].spans()[1:]
    jobs = [(name, which, span) for span in reversed(spans) for name in names]  # largest first
    outcomes = dict(zip(jobs, workers.map(_price, jobs), strict=True))
    return {
        name: assemble(
            [outcomes[name, which, span] for span in spans],
            contest.corrections,
            contest.target,
            schedules[which],
        )
        for name in names
    }


def _price(shared: _Shared, job: tuple[Any, int, tuple[int, int]]) -> Outcome:
    (contest, schedules), (name, which, (start, stop)) = shared, job
    order, candidate = schedules[which].order, contest.candidates[name]
    return price_block(
        candidate, contest.corrections, contest.target, order[:start], order[start:stop]
    )


def _gains(better: Any, worse: Any, one: _Pass) -> Array:
    """By how much each row's loss is lower with `better`; 0 where either had no model."""
    gains: Array = np.nan_to_num(one[worse][1] - one[better][1])
    return gains


@dataclass(frozen=True)
class PrequentialRanking(Ranking):
    """A `Ranking` whose `results` hold each representation's `PrequentialCodelength`."""

    results: Mapping[Any, PrequentialCodelength] = field(repr=False)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        labels = {name: f"{literal(name)} ({self.bits[name]:,.0f} bits)" for name in self.order}
        ax = plot_curves({labels[name]: self.results[name] for name in self.order}, ax)
        return self._finish(ax)

    def _columns(self) -> dict[str, Mapping[Any, Any]]:
        return {"loss": {name: result.curve[-1].loss for name, result in self.results.items()}}

    def _table(self) -> tuple[Sequence[str], Mapping[Any, Sequence[str]]]:
        losses, loss_name = self._columns()["loss"], self.results[self.order[0]].loss_name
        return ("bits", "bits a row", f"final {loss_name}"), {
            name: (f"{bits:,.0f}", f"{bits / self.rows:.3f}", format_loss(losses[name], loss_name))
            for name, bits in self.bits.items()
        }

    def _evidence(self, winner: Any, second: Any) -> str:
        return (
            f"It takes {self.bits[second] - self.bits[winner]:,.0f} bits fewer than {second}, and "
            f"a paired test on the rows' errors agrees ({self._p_value(winner, second)})."
        )

    def _doubt(self, leader: Any, rival: Any) -> str:
        lead = self.bits[rival] - self.bits[leader]
        if lead < 0.5:
            return f"{leader} and {rival} take the same number of bits."
        return (
            f"{leader} takes {lead:,.0f} bits fewer than {rival}, but by a paired test on the "
            f"rows' errors that may be chance ({self._p_value(leader, rival)}; a verdict needs "
            f"{self.alpha:g})."
        )
