"""Terms that hold inputs of one class only: all the prime ones, or those of a greedy tree.

A set of inputs is an integer, with a bit for each.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from operator import and_
from typing import TypeAlias

import numpy as np

from ..._support.budget import Budget
from ..._support.checks import Array
from .examples import Examples

#: A literal on coded cells: a column, a relation and the index of a value.
Condition: TypeAlias = tuple[int, str, int]
Conditions: TypeAlias = tuple[Condition, ...]

#: Prime implicants are listed only if the literals times the inputs are at most this.
MAX_LITERAL_CELLS = 50_000_000
#: The steps of a few calls of NumPy on short arrays.
_ARRAY_STEPS = 500
_OPERATIONS_AT_A_TIME = 10_000


class TooManyPrimes(Exception):
    """The prime implicants cannot all be listed within the budget or the memory."""


def as_set(members: Array) -> int:
    return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")


def as_indexes(members: int) -> Array:
    packed = np.frombuffer(members.to_bytes(members.bit_length() // 8 + 1, "little"), np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))


def literal_sets(examples: Examples) -> Callable[[Condition], int]:
    """A function that gives the inputs that a literal holds, and remembers the latest."""
    return lru_cache(maxsize=1024)(lambda literal: as_set(_holds(examples, literal)))


def _holds(examples: Examples, literal: Condition) -> Array:
    j, relation, value = literal
    cells = examples.cells[j]
    holds: Array = cells == value if relation == "==" else (cells <= value) ^ (relation == ">")
    return holds


class Implicants:
    """The terms that hold some `wanted` inputs, and none of the `forbidden`.

    `holders` is from `literal_sets`. All classes share it, as its memory would add up.
    """

    def __init__(
        self,
        examples: Examples,
        holders: Callable[[Condition], int],
        wanted: Array,
        forbidden: Array,
    ) -> None:
        self._examples, self._wanted, self._forbidden = examples, wanted, forbidden
        self._avoid, self._everything = as_set(forbidden), (1 << examples.n_inputs) - 1
        self._holders = holders
        #: The steps of one operation on sets of inputs, Python's share included.
        self.steps = 11 + examples.n_inputs // 700

    def widen(self, term: Conditions) -> tuple[Conditions, int]:
        """A prime implicant made of some of a term's literals, and the inputs that it holds."""
        sets = [self._holders(literal) for literal in term]
        later = list(accumulate(reversed(sets), and_, initial=self._avoid))[-2::-1]
        kept, held = [], self._everything
        for literal, holders, forbidden in zip(term, sets, later, strict=True):
            if held & forbidden:
                kept.append(literal)
                held &= holders
        return tuple(kept), held

    def primes(self, budget: Budget) -> Iterator[tuple[Conditions, int]]:
        """Every prime implicant that a cheapest cover may need, with the inputs that it holds.

        These are the minimal sets of literals that shut out every forbidden input. A term grows
        by a literal that shuts out one more, for as long as each of its literals is the only one
        to shut out some input. No term is reached twice, and inputs that never occur cost nothing.
        """
        if not budget.allows():
            raise TooManyPrimes
        literals = self._literals()
        holds = np.array([_holds(self._examples, literal) for literal in literals])
        budget.spend(holds.size // 4)
        sets, wanted = [as_set(row) for row in holds], as_set(self._wanted)
        shutting = lru_cache(maxsize=None)(lambda i: as_set(~holds[:, i]))
        waiting: list[tuple[Conditions, int, int, list[int]]]
        waiting = [((), self._everything, (1 << len(literals)) - 1, [])]
        operations = 0
        while waiting:
            if operations > _OPERATIONS_AT_A_TIME:
                budget.spend(self.steps * operations)
                if not budget.allows():
                    raise TooManyPrimes
                operations = 0
            term, held, usable, reasons = waiting.pop()
            if not (intruders := held & self._avoid):
                yield term, held
                continue
            options = usable & shutting(intruders.bit_length() - 1)
            usable ^= options
            operations += 10 + options.bit_count() * (3 + len(term))
            while options:
                i = options.bit_length() - 1
                options ^= 1 << i
                if (narrowed := held & sets[i]) & wanted:
                    still = [reason & sets[i] for reason in reasons]
                    if all(still):
                        still.append(intruders & ~narrowed)
                        waiting.append(((*term, literals[i]), narrowed, usable, still))
                usable |= 1 << i

    def apart(self, candidates: Array, budget: Budget) -> int:
        """How many candidates were found of which no term can hold two."""
        cells, ordered = self._examples.cells, self._examples.ordered
        forbidden, found = cells[:, self._forbidden], list[int]()

        def are_apart(a: int, b: int) -> bool:
            low, high = np.sort(cells[:, [a, b]]).T
            inside = np.arange(forbidden.shape[1])
            budget.spend(2 * _ARRAY_STEPS)
            for j in np.flatnonzero(ordered | (low == high)):
                values = forbidden[j, inside]
                budget.spend(_ARRAY_STEPS + len(values) // 2)
                if not len(inside := inside[(low[j] <= values) & (values <= high[j])]):
                    return False
            return len(inside) > 0 and budget.allows()

        for candidate in np.flatnonzero(candidates).tolist():
            if all(are_apart(candidate, other) for other in found):
                found.append(candidate)
            if not budget.allows():
                break
        return len(found)

    def _literals(self) -> list[Condition]:
        """Those true of a wanted input. A threshold moves out as far as the next forbidden one."""
        examples, literals = self._examples, list[Condition]()
        for j in examples.order.tolist():
            wanted = np.unique(examples.cells[j, self._wanted])
            if examples.ordered[j]:
                walls = np.unique(examples.cells[j, self._forbidden])
                above = np.unique(np.searchsorted(walls, wanted, "right"))
                below = np.unique(np.searchsorted(walls, wanted, "left")) - 1
                literals += [(j, "<=", v - 1) for v in walls[above[above < len(walls)]].tolist()]
                literals += [(j, ">", v) for v in walls[below[below >= 0]].tolist()]
            else:
                literals += [(j, "==", v) for v in wanted.tolist()]
            if len(literals) * examples.n_inputs > MAX_LITERAL_CELLS:
                raise TooManyPrimes
        return literals
