"""Rounds of runs that build on each other's results, on any number of workers."""

import math
from collections.abc import Iterable, Iterator
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from ..._support.budget import Budget
from ..._support.parallel import Workers
from ..objective import TOLERANCE, Objective, Tried, ranked
from .annealing import Annealing, Run
from .derivation import Spelling, restore, spell
from .scoring import KEPT, varied

#: The steps of each run in the first round, and the most in any round.
FIRST_STEPS, MOST_STEPS = 1500, 5000
#: Runs shorter than this are not worth starting other processes for.
_REMOTE_STEPS = 2000
#: How many of the best results of runs are kept to start from, and to copy parts from.
_ELITE = 8
#: How much longer than the shortest of those a cap lets a hypothesis be.
_CAPS = (22, 50)


class _Outcome(NamedTuple):
    found: list[Tried]
    spent: float
    timed_out: bool
    interrupted: bool


class Population:
    """The local search. Each round is `chains` runs, which depend on earlier rounds alone."""

    def __init__(self, objective: Objective, seed: int, chains: int, top: int) -> None:
        self._objective, self._random = objective, Random(seed)
        self._chains, self._top = chains, top
        self._steps, self._turns = FIRST_STEPS, count()
        #: With spellings for hypotheses: the best of all, and the best results by bits of data.
        self._spelled: list[Tried] = []
        self._elite: dict[float, Tried] = {}
        self._drifted: dict[float, bool] = {}

    def best(self) -> list[Tried]:
        """The best hypotheses so far, each once."""
        found = self._checked([*self._elite.values(), *self._spelled])
        return list(dict(found).values())

    def totals(self) -> list[float]:
        """The least totals, in order. Hypotheses that might predict alike count as one."""
        least = min((each.bits for each in self._elite.values()), default=math.inf)
        totals = {round(each.data_bits, 6): max(each.bits, least) for each in self._spelled[::-1]}
        return [least, *sorted(totals.values())[1:]]

    def adopt(self, found: Tried) -> None:
        """Take a hypothesis as one to build on."""
        known = self._elite.get(cost := round(found.data_bits, 6))
        if known is None or found.bits < known.bits:
            self._elite[cost] = found._replace(
                hypothesis=spell(self._objective.code, found.hypothesis)
            )

    def round(self, budget: Budget, workers: Workers[Objective]) -> Iterator[None]:
        """Run one round, and pause after taking in each run's results."""
        runs = self._plan(budget)
        # A batch shares one clock, which runs that queued for a worker would each start afresh.
        n = min(workers.count, len(runs))
        if n > 1 and runs[0].steps >= _REMOTE_STEPS:
            batches = [(runs[i::n], Budget(math.inf, budget.seconds_left)) for i in range(n)]
            done = workers.map(_run_batch, batches)
            outcomes = (done[i % n][i // n] for i in range(len(runs)))
        else:
            outcomes = (_run(self._objective, run, budget.seconds_left) for run in runs)
        for run, outcome in zip(runs, outcomes, strict=True):
            budget.spend(outcome.spent, timed_out=outcome.timed_out)
            self._absorb(outcome.found, run)
            if outcome.interrupted:
                raise KeyboardInterrupt
            yield

    def _plan(self, budget: Budget) -> list[Run]:
        """A quarter of the runs go on from the best, a quarter from the elite; half start afresh.

        Fitted constants let a long hypothesis approximate anything, which hides the short one
        that is right. Where there are some, most runs get a cap on the length instead.
        """
        elite, random = _elite(self._elite.values()), self._random
        self._elite = {round(each.data_bits, 6): each for each in elite}
        donors = [each.hypothesis for each in elite]
        has_constants = any(type(leaf) is float for donor in donors for leaf in donor)
        # The style of run that found more of the elite gets more of the runs.
        styles = [
            self._drifted[cost] for cost in list(self._elite)[:_ELITE] if cost in self._drifted
        ]
        drifting = (sum(styles) + 1.5) / (len(styles) + 3)
        steps = math.ceil(min(self._steps, budget.left / self._chains))
        self._steps = min(self._steps * 3 // 2, MOST_STEPS)
        is_full = len(self._spelled) == KEPT * self._top
        runs, bar = [], self._spelled[-1].bits if is_full else math.inf
        for _ in range(self._chains):
            start, cap, turn = None, math.inf, next(self._turns)
            if has_constants and turn % 8:
                cap = min(each.model_bits for each in elite) + random.uniform(*_CAPS)
                short = [each.hypothesis for each in elite if each.model_bits <= cap]
                start = random.choice(short[:3]) if turn % 4 == 3 else None
            elif donors and turn % 4 in (0, 3):
                start = random.choice(donors[:_ELITE]) if turn % 4 else donors[0]
            seed, drifts = random.getrandbits(64), cap < math.inf or random.random() < drifting
            runs.append(Run(seed, steps, start, donors, self._top, bar, cap, drifts))
        return runs

    def _absorb(self, found: list[Tried], run: Run) -> None:
        known = {each.hypothesis: each for each in (*self._spelled, *found)}
        self._spelled = varied(known.values(), self._top)
        if leader := next(self._checked(found), None):
            self.adopt(leader[1])
            self._drifted.setdefault(round(leader[1].data_bits, 6), run.drifts)

    def _checked(self, found: Iterable[Tried]) -> Iterator[tuple[Spelling, Tried]]:
        """Hypotheses as the encoder spells them: a language may have other spellings as well."""
        code = self._objective.code
        for spelled, _, data_bits, _ in found:
            hypothesis = restore(code, spelled).value
            try:
                bits = code.codelength(hypothesis)
            except ValueError:
                continue
            if bits <= self._objective.max_bits + TOLERANCE:
                yield spell(code, hypothesis), Tried(hypothesis, bits, data_bits, bits)


def _elite(results: Iterable[Tried]) -> list[Tried]:
    """The best few, and each other one that is shorter than all that beat it."""
    elite, shortest = list[Tried](), math.inf
    for each in ranked(results):
        if len(elite) < _ELITE or each.model_bits < shortest - 2:
            elite.append(each)
            shortest = min(shortest, each.model_bits)
    return elite


def _run_batch(objective: Objective, batch: tuple[list[Run], Budget]) -> list[_Outcome]:
    runs, clock = batch
    return [_run(objective, run, clock.seconds_left) for run in runs]


def _run(objective: Objective, run: Run, seconds: float) -> _Outcome:
    budget, interrupted = Budget(run.steps, seconds), False
    annealing = Annealing(objective, run, budget)
    try:
        with np.errstate(all="ignore"):
            annealing.search()
    except KeyboardInterrupt:
        interrupted = True
    return _Outcome(annealing.found(), budget.spent, budget.timed_out, interrupted)
