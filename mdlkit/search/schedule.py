"""How the exhaustive search and the local search share one budget, and when they stop."""

import bisect
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from .._support.budget import Budget
from .._support.parallel import Workers
from ..codes.core.errors import DecodeError, LimitError
from ..languages.grammars.grammar import Grammar
from .exact.bottom_up import BottomUp
from .exact.shortest_first import ShortestFirst
from .exact.watching import Opaque
from .local.growth import Grower
from .local.population import Population
from .objective import TOLERANCE, Objective, Tried
from .result import Shortest, best_few, mixture_bits

#: The exhaustive search goes first, for this many hypotheses, unless there are few, or steps.
_OPENING_HYPOTHESES, _OPENING_STEPS = 400, 5000
#: A proof is within reach if the hypotheses that it still needs are at most this much longer.
_REACH = 12
#: The steps of the exhaustive search for each of the local one: out of reach, and within it.
_SHARES = (0.08, 3.0)
#: A language of about this many hypotheses, or fewer, is searched to its end.
_SMALL = 2**15
#: The steps that go to the runners-up after a proof, even if theirs is out of reach.
_ENCORE = 600


class Schedule:
    """Turns of the two searches. The turns depend on steps alone, never on the clock."""

    def __init__(
        self, objective: Objective, budget: Budget, top: int, chains: int, seed: int
    ) -> None:
        self._objective, self._budget, self._top = objective, budget, top
        self._exact: ShortestFirst | BottomUp = ShortestFirst(objective)
        self._local = Population(objective, seed, chains, top)
        self._size = _estimated_size(objective)
        #: The best of the exhaustive search, in order; and the least totals of the local one.
        self._leaders: list[Tried] = []
        self._totals: list[float] = []
        self._proven_at = math.inf

    def run(self, workers: Workers[Objective]) -> Iterator[float]:
        """Search, and give the best total from time to time."""
        budget, objective = self._budget, self._objective
        if isinstance(objective.code, Grammar):
            with suppress(Opaque, LimitError):
                self._exact = BottomUp(objective, objective.code)
        # However small the budget, there should be an answer.
        self._exhaust(Budget(_OPENING_STEPS // 10), hypotheses=1)
        opening = math.inf if self._size < _OPENING_STEPS else _OPENING_HYPOTHESES
        self._exhaust(budget.part(0.5, at_most=_OPENING_STEPS), opening)
        while not self._is_finished() and budget.allows():
            if self._gap(1) <= TOLERANCE:  # only the runners-up are left to prove
                self._exhaust(budget.part(at_most=_ENCORE))
                yield self._total(1)
                continue
            before = budget.spent
            for each in (*self._leaders[:4], *self._exact.tried[:1]):
                self._local.adopt(each)
            for _ in self._local.round(budget, workers):
                self._totals = self._local.totals()
                yield self._total(1)
            share = _SHARES[self._size <= _SMALL or self._gap(1) <= _REACH]
            self._exhaust(budget.part(at_most=share * (budget.spent - before)))

    def result(self, predict: Callable[[Any], Any] | None, interrupted: bool) -> Shortest[Any]:
        """What the search has come to."""
        exact, floor = self._exact, self._objective.floor
        tried, unexplored = exact.account()
        tried = [*tried, *exact.unseen(self._local.best())]
        top = best_few(tried, self._top, predict or exact.outputs)
        best = top[0] if top else Tried(None, math.inf, math.inf, math.inf)
        least = math.inf if exact.frontier == math.inf else exact.frontier + floor
        optimal = bool(top) and least >= best.bits - TOLERANCE
        if exact.frontier == math.inf:  # what is left of the prior predicts as something tried does
            floor = min((each.data_bits for each in tried), default=math.inf)
        mixture = mixture_bits(tried)
        rest = math.log2(unexplored) - floor if unexplored else -math.inf
        return Shortest(
            hypothesis=best.hypothesis,
            bits=best.bits,
            model_bits=best.model_bits,
            data_bits=best.data_bits,
            optimal=optimal,
            lower_bound=best.bits if optimal else least,
            searched_bits=exact.frontier,
            top=top,
            mixture_bits=mixture,
            mixture_lower_bound=-float(np.logaddexp2(-mixture, rest)),
            unexplored=unexplored,
            baseline_bits=getattr(self._objective.data_bits, "baseline_bits", None),
            steps=math.ceil(self._budget.spent),
            timed_out=self._budget.timed_out,
            interrupted=interrupted,
        )

    def _exhaust(self, budget: Budget, hypotheses: float = math.inf) -> None:
        while self._exact.evaluations < hypotheses and not self._exact.ended:
            if self._is_finished() or not budget.allows():
                return
            known = len(self._exact.tried)
            try:
                budget.spend(self._exact.advance())
            except Opaque:
                self._exact, self._leaders = ShortestFirst(self._objective), []
            for each in self._exact.tried[known:]:
                bisect.insort(self._leaders, each, key=lambda t: t.bits)
                del self._leaders[self._top :]

    def _total(self, rank: int) -> float:
        """At most the total of the hypothesis with that rank, by either search."""
        exact = self._leaders[rank - 1].bits if rank <= len(self._leaders) else math.inf
        return min(exact, self._totals[rank - 1] if rank <= len(self._totals) else math.inf)

    def _gap(self, rank: int) -> float:
        """How much further the exhaustive search must go to prove the hypothesis of that rank."""
        if self._exact.frontier == math.inf:
            return -math.inf
        aim = min(self._total(rank) - self._objective.floor, self._objective.max_bits + 1e-6)
        return aim - self._exact.frontier

    def _is_finished(self) -> bool:
        exact = self._exact
        if exact.ended and exact.frontier > self._objective.max_bits - TOLERANCE:
            return True
        if self._gap(1) > TOLERANCE:
            return False
        if self._top == 1 or exact.ended:
            return True
        self._proven_at = min(self._proven_at, self._budget.spent)
        encore = _ENCORE + (32 * self._size if self._size <= _SMALL else 0)
        if self._budget.spent < self._proven_at + encore:
            return False
        return not TOLERANCE < self._gap(self._top) <= _REACH


def _estimated_size(objective: Objective, draws: int = 256) -> float:
    """About how many hypotheses there are: the mean of ``2**bits`` under the prior (Knuth, 1975).

    It is infinite as soon as that is clearly more than `_SMALL`. The two longest draws are left
    out: in an endless language whose long values are rare, they would decide it.
    """
    grower, sizes = Grower(Random(0)), []
    most = math.log2(_SMALL * draws)
    for _ in range(draws):
        grower.room = 1000
        try:
            sizes.append(2 ** grower.draw(objective.code, min(most, objective.max_bits)).bits)
        except (LimitError, RecursionError):
            if objective.max_bits > most:
                return math.inf
        except DecodeError:
            continue
    return math.fsum(sorted(sizes)[:-2]) / draws
