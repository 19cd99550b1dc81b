"""One run of simulated annealing, from one starting point."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from ..._support.budget import Budget
from ...codes.core.errors import DecodeError
from ..costs import AmountCost
from ..objective import Objective, Tried
from .derivation import Node, Spelling, restore, spelling
from .edits import Edit, Editor, Way
from .growth import Grower
from .scoring import Scorer, State

#: Each run draws, evenly in the logarithm, its first temperature and that for new parts.
_HEAT, _GROWTH_HEAT = (2, 24), (1, 8)
#: A cap on the length keeps a run from growing without end, so it can be this much hotter.
_CAPPED_HEAT = 6
#: The share of capped runs that look for a shape first, where the data are amounts.
_BY_SHAPE = 0.8
#: The share of new parts that are improved together with their surroundings.
_WIDE = 0.2
#: The share of a run for which an allowance lasts.
_ALLOWANCE = 0.75
#: The ways to join a shape with a constant that are tried.
_SCALINGS = 50


class _Style(NamedTuple):
    """How often a run adds a part, and how many edits in a row must fail before it is judged."""

    growth: float
    patience: int


#: The first suits hypotheses that are sums of parts, such as rules. The second suits those whose
#: parts work only together, such as the states of an automaton.
_BUILDING, _DRIFTING = _Style(0.04, 50), _Style(0.005, 25)


class Run(NamedTuple):
    """The orders for one run. They and the objective settle its result.

    Attributes
    ----------
    seed, steps : int
    start : spelling or None
        Without one, the run starts from a short draw.
    donors : sequence of spellings
        Good hypotheses from earlier runs, the best first.
    top : int
        How many of the best hypotheses are wanted.
    bar : float
        The total that any but the best must beat to be wanted.
    cap : float
        The bits past which this run lets no hypothesis grow.
    drifts : bool
        Whether it drifts among spare parts, or builds part by part.
    """

    seed: int
    steps: int
    start: Spelling | None
    donors: Sequence[Spelling]
    top: int
    bar: float
    cap: float
    drifts: bool


class Annealing:
    """Runs edits at a falling temperature, and keeps the best hypotheses that it meets.

    No one setting suits every language, so each run draws its own.
    """

    def __init__(self, objective: Objective, run: Run, budget: Budget) -> None:
        self._objective, self._run, self._budget = objective, run, budget
        self._random = random = Random(run.seed)
        self._grower = Grower(random)
        donors = [restore(objective.code, donor) for donor in run.donors]
        self._editor = Editor(random, self._grower, donors)
        self._scorer = self._results = Scorer(objective, budget, run.top)
        self._cap = min(run.cap, objective.max_bits)
        self._hottest, self._growth_heat = (
            low * (high / low) ** random.random() for low, high in (_HEAT, _GROWTH_HEAT)
        )
        self._style = _DRIFTING if run.drifts else _BUILDING
        #: Up to this length, the hypothesis costs nothing until the run nears its end. Spare
        #: parts that do nothing yet are how it gets from one good idea to a better one.
        self._allowance = self._free = 0.0
        if run.cap < math.inf:
            self._hottest *= _CAPPED_HEAT
        elif run.drifts:
            self._allowance = (donors[0].bits if donors else 0) * random.uniform(1, 1.5) + 25

    def found(self) -> list[Tried]:
        """The best so far, with spellings in the place of the hypotheses."""
        best = self._results.best()
        best[1:] = [each for each in best[1:] if each.bits < self._run.bar]
        return [each._replace(hypothesis=spelling(each.hypothesis)) for each in best]

    def search(self) -> None:
        """Spend the budget."""
        if (root := self._start()) is None:
            return
        cost = self._objective.data_bits
        by_shape = self._run.cap < math.inf and self._random.random() < _BY_SHAPE
        if not (by_shape and isinstance(cost, AmountCost)):
            self._anneal(root, self._hottest, share=0.88)
            # The best may have been met while it was hot, or had spare parts.
            self._allowance = 0.0
            best = self._scorer.best()
            self._anneal(best[0].hypothesis if best else root, 1.0, grows=False)
            return
        # The right shape at the wrong scale fits badly. So first any scale and offset are free,
        # and then the best shapes get constants of their own.
        self._scorer = Scorer(replace(self._objective, data_bits=cost.shapes()), self._budget, 1)
        self._anneal(root, self._hottest, share=0.8)
        shapes, self._scorer = self._scorer.best(), self._results
        self._cap = min(self._cap + 40, self._objective.max_bits)
        if shapes:
            self._anneal(self._scaled(self._scaled(shapes[0].hypothesis)), 1.0)

    def _anneal(self, root: Node, hottest: float, share: float = 1.0, grows: bool = True) -> None:
        budget, random = self._budget, self._random.random
        state, first, steps = self._scorer.score(root), budget.spent, share * budget.left
        while budget.allows() and (progress := (budget.spent - first) / steps) < 1:
            heat = hottest ** (1 - progress)
            # The prior is heated less than the data, or hypotheses would grow without end.
            weight = heat**0.3
            self._free = self._allowance if progress < _ALLOWANCE else 0.0
            if not grows or random() >= self._style.growth:
                state = self._step(state, heat, weight)
                continue
            grown = self._grow(state)
            if grown and grown.data_bits <= self._limit(state, grown.root, heat, weight):
                state = grown

    def _start(self) -> Node | None:
        code = self._objective.code
        if self._run.start is not None:
            return restore(code, self._run.start)
        while self._budget.allows():
            self._grower.room = 100_000 + 8 * code._size
            try:
                return self._grower.short_draw(code)
            except (DecodeError, RecursionError):
                self._budget.spend(100)
        return None

    def _limit(self, state: State, root: Node, heat: float, weight: float) -> float:
        """Metropolis's rule, as the most bits of data at which `root` replaces the state."""
        saved = max(state.root.bits, self._free) - max(root.bits, self._free)
        return state.data_bits + weight * saved - heat * math.log2(1 - self._random.random())

    def _step(
        self, state: State, heat: float, weight: float, focus: Way = (), idle: float | None = None
    ) -> State:
        """Try one edit. It may not bring the bits of data back to `idle`."""
        root = self._edited(self._editor.change, state.root, focus)
        self._editor.note(root is not None and not self._scorer.knows(root))
        if (
            root is None
            or (limit := self._limit(state, root, heat, weight)) < self._objective.floor
        ):
            return state
        new = self._scorer.score(root, limit, root.reals > 0 and root.key == state.root.key)
        if new.root is not root:  # its constants were fitted, which changed its length
            limit += weight * (max(root.bits, self._free) - max(new.root.bits, self._free))
        is_idle = new.data_bits == idle != state.data_bits
        return new if new.data_bits <= limit and not is_idle else state

    def _grow(self, state: State) -> State | None:
        """Add a part, and improve that part alone before it is judged.

        A random part nearly always does harm, and the quickest cure is to make it do nothing.
        So that cure is barred.
        """
        random = self._random.random
        root = self._edited(self._editor.enlarge, state.root)
        if root is None or root.size <= state.root.size:
            return None
        focus, patience = self._editor.added, self._style.patience
        if random() < _WIDE:
            focus, patience = focus[: int(random() * len(focus))], 3 * patience
        grown, heat, left = self._scorer.score(root), self._growth_heat, patience
        weight = 0.4 * heat * random()
        while left and self._budget.allows():
            before, grown = grown, self._step(grown, heat, weight, focus, state.data_bits)
            left = patience if grown.data_bits < before.data_bits - 1 else left - 1
        return grown

    def _scaled(self, root: Node) -> Node:
        """The best of some ways to join the whole hypothesis with a real constant, or none."""
        best = self._scorer.score(root)
        for _ in range(_SCALINGS):
            if joined := self._edited(self._editor.add_constant, root):
                state = self._scorer.score(joined, best.data_bits)
                best = state if state.bits < best.bits else best
        return best.root

    def _edited(self, propose: Callable[..., Edit | None], root: Node, *more: Any) -> Node | None:
        self._budget.spend()
        self._grower.room = 300 + 2 * root.size
        try:
            edit = propose(root, *more)
            edited = edit and self._grower.put(*edit)
        except (DecodeError, RecursionError):
            return None
        return edited if edited and edited.bits <= max(self._cap, root.bits) else None
