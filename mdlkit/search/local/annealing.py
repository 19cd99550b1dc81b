"""One run of simulated annealing, from one starting point."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from ..._support.budget import Budget
from ...codes.core.errors import DecodeError
from ..costs import AmountCost
from ..objective import Objective, Tried, ranked
from .constants import Constants
from .derivation import Node, Spelling, restore, spelling
from .edits import Edit, Editor, Way
from .growth import Grower

#: How many hypotheses are kept for each one that is to be shown.
KEPT = 10
#: Each run draws, evenly in the logarithm: its first temperature, how often it adds a part and
#: improves that part by itself, and the temperature for that.
_HEAT, _GROWTH, _GROWTH_HEAT = (2, 24), (0.003, 0.02), (1, 8)
#: The edits in a row that must fail before a new part is judged.
_PATIENCE = 25
#: The share of new parts that are improved together with their surroundings.
_WIDE = 0.2
#: The share of runs that have an allowance, and the share of such a run for which it lasts.
_ALLOWANCE = 0.75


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
    """

    seed: int
    steps: int
    start: Spelling | None
    donors: Sequence[Spelling]
    top: int
    bar: float


class _State(NamedTuple):
    root: Node
    data_bits: float


def varied(tried: Iterable[Tried], top: int) -> list[Tried]:
    """The best few, without letting the spellings of one idea crowd out all the others."""
    kept, seen = [], Counter[float]()
    for each in ranked(tried):
        seen[cost := round(each.data_bits, 6)] += 1
        if seen[cost] <= top:
            kept.append(each)
    return kept[: KEPT * top]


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
        self._hottest, self._growth, self._growth_heat = (
            low * (high / low) ** random.random() for low, high in (_HEAT, _GROWTH, _GROWTH_HEAT)
        )
        #: Up to this length, the hypothesis costs nothing until the run nears its end. Spare
        #: parts that do nothing yet are how it gets from one good idea to a better one.
        self._allowance = 0.0
        if random.random() < _ALLOWANCE:
            self._allowance = (donors[0].bits if donors else 0) * random.uniform(1, 1.5) + 25
        self._free = 0.0
        #: By key: the bits of data, and the derivation if its constants were fitted.
        self._scores: dict[int, float] = {}
        self._fitted: dict[int, Node] = {}
        self._kept: list[Tried] = []
        self._best = self._bar = math.inf

    def found(self) -> list[Tried]:
        """The best so far, with spellings in the place of the hypotheses."""
        best = varied(self._kept, self._run.top)
        best[1:] = [each for each in best[1:] if each.bits < self._run.bar]
        return [each._replace(hypothesis=spelling(each.hypothesis)) for each in best]

    def search(self) -> None:
        """Spend the budget."""
        budget, random = self._budget, self._random.random
        state = self._start()
        while state and budget.allows():
            progress = budget.spent / budget.steps
            heat = self._hottest ** (1 - progress)
            # The prior is heated less than the data, or hypotheses would grow without end.
            weight = heat**0.3
            self._free = self._allowance if progress < _ALLOWANCE else 0.0
            if random() >= self._growth:
                state = self._step(state, heat, weight)
                continue
            grown = self._grow(state)
            if grown and grown.data_bits <= self._limit(state, grown.root, heat, weight):
                state = grown

    def _start(self) -> _State | None:
        code, given = self._objective.code, self._run.start
        if given is not None:
            return self._score(restore(code, given), math.inf)
        while self._budget.allows():
            self._budget.spend()
            self._grower.room = 100_000 + 8 * code._size
            try:
                return self._score(self._grower.short_draw(code), math.inf)
            except (DecodeError, RecursionError):
                self._budget.spend(100)
        return None

    def _limit(self, state: _State, root: Node, heat: float, weight: float) -> float:
        """Metropolis's rule, as the most bits of data at which `root` replaces the state."""
        saved = max(state.root.bits, self._free) - max(root.bits, self._free)
        return state.data_bits + weight * saved - heat * math.log2(1 - self._random.random())

    def _step(
        self,
        state: _State,
        heat: float,
        weight: float,
        focus: Way = (),
        idle: float | None = None,
    ) -> _State:
        """Try one edit. It may not bring the bits of data back to `idle`."""
        root = self._edited(self._editor.change, state.root, focus)
        self._editor.note(root is not None and root.key not in self._scores)
        if (
            root is None
            or (limit := self._limit(state, root, heat, weight)) < self._objective.floor
        ):
            return state
        new = self._score(root, limit, refit=bool(root.reals) and root.key == state.root.key)
        if new.root is not root:  # its constants were fitted, which changed its length
            limit += weight * (max(root.bits, self._free) - max(new.root.bits, self._free))
        return (
            new
            if new.data_bits <= limit and not new.data_bits == idle != state.data_bits
            else state
        )

    def _grow(self, state: _State) -> _State | None:
        """Add a part, and improve that part alone before it is judged.

        A random part nearly always does harm, and the quickest cure is to make it do nothing.
        So that cure is barred.
        """
        random = self._random.random
        root = self._edited(self._editor.enlarge, state.root)
        if root is None or root.size <= state.root.size:
            return None
        focus, patience = self._editor.added, _PATIENCE
        if random() < _WIDE:
            focus, patience = focus[: int(random() * len(focus))], 3 * patience
        grown, heat, left = self._score(root, math.inf), self._growth_heat, patience
        weight = 0.4 * heat * random()
        while left and self._budget.allows():
            before, grown = grown, self._step(grown, heat, weight, focus, state.data_bits)
            left = patience if grown.data_bits < before.data_bits - 1 else left - 1
        return grown

    def _edited(self, propose: Callable[..., Edit | None], root: Node, *more: Any) -> Node | None:
        self._budget.spend()
        self._grower.room = 300 + 2 * root.size
        try:
            edit = propose(root, *more)
            edited = edit and self._grower.put(*edit)
        except (DecodeError, RecursionError):
            return None
        return edited if edited and edited.bits <= self._objective.max_bits else None

    def _score(self, root: Node, enough: float, refit: bool = False) -> _State:
        """The state for a derivation. Bits of data above `enough` may be given as infinite."""
        if not refit and (known := self._scores.get(root.key)) is not None:
            return _State(self._fitted.get(root.key, root), known)
        objective = self._objective
        if root.reals or isinstance(objective.data_bits, AmountCost):
            state = self._fit(root, enough, False)
            if root.reals > 1 and state.root.bits + state.data_bits < self._best + 5:
                careful = self._fit(state.root, math.inf, True)
                state = min(state, careful, key=lambda s: s.root.bits + s.data_bits)
        else:
            state = _State(root, objective.score(root.value))
        root, data_bits = state
        self._scores[root.key] = data_bits
        if root.reals and data_bits < math.inf:
            self._fitted[root.key] = root
        if (bits := root.bits + data_bits) < self._bar and root.bits <= objective.max_bits:
            self._best = min(self._best, bits)
            self._kept.append(Tried(root, root.bits, data_bits, root.bits))
            if len(self._kept) > 4 * KEPT * self._run.top:
                self._kept = varied(self._kept, self._run.top)
                if len(self._kept) == KEPT * self._run.top:
                    self._bar = self._kept[-1].bits
        return state

    def _fit(self, root: Node, enough: float, careful: bool) -> _State:
        constants = Constants(self._objective, root)
        state = _State(*constants.fit(enough + 2 * root.reals * 4, careful))
        self._budget.spend(constants.evaluations - 1)
        return state
