"""Trying every hypothesis of any language, in order of length."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from ...codes.analysis.enumeration import SEARCH_LIMIT, Search
from ...codes.core.compare import difference
from ...codes.core.errors import LimitError
from ..objective import Objective, Tried


class ShortestFirst:
    """An exhaustive search that can be taken up again.

    Attributes
    ----------
    tried : list of Tried
        Every hypothesis so far whose cost is finite.
    evaluations : int
        The number of hypotheses so far.
    frontier : float
        Any hypothesis that could add to `tried` has at least this many bits.
    ended : bool
        Whether it can go no further.
    outputs : callable or None
        What a hypothesis computes on the data, if the search knows.
    """

    outputs: Callable[[Any], Any] | None = None

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._search = Search(objective.code, objective.max_bits, SEARCH_LIMIT, partial=True)
        self._visits = self._search.visits(complete=False)
        self.tried: list[Tried] = []
        self.evaluations, self.frontier, self.ended = 0, 0.0, False
        self._scoring = math.inf  # the bits of a hypothesis that Ctrl-C would leave unexplored

    def advance(self) -> float:
        """Do a little more, and return the steps that it counts for."""
        try:
            visit = next(self._visits, None)
        except LimitError:  # the first choice has too many options to list
            visit = None
        if visit is None:
            self.ended = True
            return 0
        for hypothesis, bits in visit:
            self.evaluations, self._scoring = self.evaluations + 1, bits
            if (data_bits := self._objective.score(hypothesis)) < math.inf:
                self.tried.append(Tried(hypothesis, bits, data_bits, bits))
            self._scoring = math.inf
        self.frontier = self._search.frontier
        return 1

    def account(self) -> tuple[list[Tried], float]:
        """All that was tried, and the prior mass of all that was not."""
        if not self.frontier:
            return self.tried, 1.0
        unexplored = float(self._search.masses()["unexplored"]) + 2**-self._scoring
        return self.tried, min(unexplored, 1.0)

    def unseen(self, others: Iterable[Tried]) -> list[Tried]:
        """Those of some hypotheses that are not in `tried`."""
        equals = defaultdict(list)
        for each in self.tried:
            equals[each.data_bits].append(each)
        return [
            other
            for other in others
            if other.model_bits >= self.frontier - 1e-6
            and not any(
                math.isclose(each.model_bits, other.model_bits, abs_tol=1e-6)
                and not difference(each.hypothesis, other.hypothesis)
                for each in equals[other.data_bits]
            )
        ]
