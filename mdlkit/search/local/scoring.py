"""Scoring derivations during one run: each once, with its constants fitted, and the best kept."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..._support.budget import Budget
from ..costs import AmountCost
from ..objective import Objective, Tried, ranked
from .constants import Constants
from .derivation import Node

#: How many hypotheses are kept for each one that is to be shown.
KEPT = 10
#: A fit goes on while it is within this many bits of being of use.
_MARGIN = 20


class State(NamedTuple):
    """A derivation, and the bits of the data under it."""

    root: Node
    data_bits: float

    @property
    def bits(self) -> float:
        return self.root.bits + self.data_bits


def varied(tried: Iterable[Tried], top: int) -> list[Tried]:
    """The best few, without letting the spellings of one idea crowd out all the others."""
    kept, seen = [], Counter[float]()
    for each in ranked(tried):
        seen[cost := round(each.data_bits, 6)] += 1
        if seen[cost] <= top:
            kept.append(each)
    return kept[: KEPT * top]


class Scorer:
    """The scores of one run. Fitting constants spends the budget, an evaluation at a time."""

    def __init__(self, objective: Objective, budget: Budget, top: int) -> None:
        self._objective, self._budget, self._top = objective, budget, top
        self._has_residuals = isinstance(objective.data_bits, AmountCost)
        #: By key: the bits of data, or else a figure that they exceed; and fitted derivations.
        self._scores: dict[int, float] = {}
        self._above: dict[int, float] = {}
        self._fitted: dict[int, Node] = {}
        self._kept: list[Tried] = []
        self._least = self._bar = math.inf

    def best(self) -> list[Tried]:
        """The best so far, with derivations in the place of the hypotheses."""
        return varied(self._kept, self._top)

    def knows(self, root: Node) -> bool:
        """Whether the derivation has been scored, perhaps with other constants."""
        return root.key in self._scores or root.key in self._above

    def score(self, root: Node, enough: float = math.inf, refit: bool = False) -> State:
        """The state for a derivation. Bits of data above `enough` may be given as infinite."""
        if not refit and (known := self._scores.get(root.key)) is not None:
            return State(self._fitted.get(root.key, root), known)
        if not (root.reals or self._has_residuals):
            state = State(root, self._objective.score(root.value))
        elif self._above.get(root.key, -math.inf) >= enough:
            return State(root, math.inf)
        elif (state := self._fit(root, enough + _MARGIN, careful=False)).data_bits == math.inf:
            self._above[root.key] = enough + _MARGIN
            return state
        elif root.reals > 1 and state.bits < self._least + _MARGIN / 4:
            again = self._fit(state.root, math.inf, careful=True)
            state = again if again.bits < state.bits else state
        self._note(state)
        return state

    def _fit(self, root: Node, enough: float, careful: bool) -> State:
        constants = Constants(self._objective, root)
        state = State(*constants.fit(enough, careful))
        self._budget.spend(constants.evaluations - 1)
        return state

    def _note(self, state: State) -> None:
        root, data_bits = state
        self._scores[root.key] = data_bits
        if root.reals:
            self._fitted[root.key] = root
        if (bits := root.bits + data_bits) < self._bar and root.bits <= self._objective.max_bits:
            self._least = min(self._least, bits)
            self._kept.append(Tried(root, root.bits, data_bits, root.bits))
            if len(self._kept) > 4 * KEPT * self._top:
                self._kept = self.best()
                self._bar = self._kept[-1].bits if len(self._kept) == KEPT * self._top else math.inf
