"""Ranking representations by prequential codelength."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._support.checks import Array, Seed, between, generator
from ..._support.parallel import Workers
from ..._support.plot import literal
from ..._support.report import counted
from ...measures.messages.candidate import small_samples
from ...measures.messages.prequential import PrequentialCodelength, plot_curves, summarize
from ...measures.messages.schedule import Schedule, assemble
from ...measures.messages.target_code import format_loss
from .contest import Contest, read_contest
from .held_out import cross_validate, deal, price
from .result import Comparison, Ranking
from .statistics import holm, paired_test

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: A pair gets a second look, and then a third, while its one-sided p-value is below these.
_PROMISING = (0.5, 0.17)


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
    is undecided, up to two random splits into halves, each testing the other, add evidence.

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
    schedule = Schedule.draw(len(contest.target), contest.groups, random)
    workers = Workers(contest, n_jobs=n_jobs, progress=progress, title="Ranking")
    with small_samples(), workers:
        results, first = _run_pass(workers, contest, schedule)
        bits = {name: result.bits for name, result in results.items()}
        pairs = list(combinations(sorted(bits, key=bits.__getitem__), 2))
        later: dict[Any, Any] = dict.fromkeys(bits, 0)

        def test(better: Any, worse: Any) -> float:
            if bits[better] == bits[worse]:
                return 1.0
            gains = np.nan_to_num(first[worse] - first[better]) + later[worse] - later[better]
            return paired_test(gains, contest.groups)

        p = {pair: test(*pair) for pair in pairs}
        open_pairs = pairs
        for promising in _PROMISING:
            corrected = holm(p)
            open_pairs = [x for x in open_pairs if corrected[x] > alpha and p[x] < promising]
            if not open_pairs:
                break
            names = dict.fromkeys(name for pair in open_pairs for name in pair)
            for name, more in cross_validate(workers, names, deal(contest, 2, random)).items():
                later[name] += more
            p |= {pair: test(*pair) for pair in open_pairs}
    comparisons = tuple(Comparison(a, b, p, p <= alpha) for (a, b), p in holm(p).items())
    groups = None if contest.groups is None else int(contest.groups.max()) + 1
    return PrequentialRanking(
        bits,
        contest.baseline_bits,
        comparisons,
        alpha,
        len(contest.target),
        results,
        groups,
        advice=contest.advice,
    )


def _run_pass(
    workers: Workers[Contest], contest: Contest, schedule: Schedule
) -> tuple[dict[Any, PrequentialCodelength], dict[Any, Array]]:
    """Each name's codelength, and each row's loss: NaN where it had no model."""
    order, spans = schedule.order, schedule.spans()[1:]
    keys = [(name, span) for span in reversed(spans) for name in contest.candidates]
    jobs = [(name, order[:start], order[start:stop]) for name, (start, stop) in keys]
    outcomes = dict(zip(keys, workers.map(price, jobs), strict=True))  # the largest go first
    results, losses = {}, {}
    for name in contest.candidates:
        own = [outcomes[name, span] for span in spans]
        curve, losses[name] = assemble(own, contest.corrections, contest.target, schedule)
        results[name] = summarize(curve, contest.corrections, contest.target)
    return results, losses


@dataclass(frozen=True)
class PrequentialRanking(Ranking):
    """A `Ranking` by prequential codelength.

    Attributes
    ----------
    results : dict
        Each representation's `PrequentialCodelength`.
    groups : int or None
        The number of groups, if the rows have any.
    """

    results: Mapping[Any, PrequentialCodelength] = field(repr=False)
    groups: int | None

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

    @property
    def _test(self) -> str:
        units = f"errors of the {self.groups:,} groups" if self.groups else "rows' errors"
        return f"a paired test on the {units}"

    def _evidence(self, winner: Any, second: Any) -> str:
        lead = counted(round(self.bits[second] - self.bits[winner]), "bit")
        p = self._p_value(winner, second)
        return f"It takes {lead} fewer than {second}, and {self._test} agrees ({p})."

    def _doubt(self, leader: Any, rival: Any) -> str:
        lead = self.bits[rival] - self.bits[leader]
        if lead < 0.5:
            return f"{leader} and {rival} take the same number of bits."
        text = f"{leader} takes {counted(round(lead), 'bit')} fewer than {rival}"
        losses = self._columns()["loss"]
        if losses[rival] < losses[leader]:
            return f"{text}, but {rival} does better on the last and largest block."
        few = " So few groups show only a large difference." if 0 < (self.groups or 0) < 6 else ""
        return (
            f"{text}, but by {self._test} that may be chance "
            f"({self._p_value(leader, rival)}; a verdict needs {self.alpha:g}).{few}"
        )
