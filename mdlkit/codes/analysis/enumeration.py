"""Visiting the messages of a code, shortest first, with an exact account of their mass."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any, TypeAlias

import gmpy2

from ..._support.checks import as_bit_count, whole
from ..core.errors import DecodeError, LimitError
from ..core.walk import Undecided, build, take_apart

MASSES = ("used", "wasted", "unassigned", "unexplored")
#: The steps that a search may take, and that any one value in it may take.
SEARCH_LIMIT, VALUE_LIMIT = 20_000_000, 1_000_000
#: The open branches that a search may hold, at about 500 bytes each.
MAX_FRONTIER = 1_000_000
#: The steps after which a search that cannot finish is refused. Its first values come anyway.
_TRIAL = 300_000

#: The choices so far, each as its option and first slot. Choices of one slot are left out.
Path: TypeAlias = tuple[tuple[Any, int], ...]


@dataclass(slots=True)
class _Tier:
    """Equally likely ways to go on from `path`, each with probability ``slots / total``."""

    path: Path
    choice: Any
    options: Iterator[Any]
    remaining: int
    slots: int
    total: int
    bits: float
    #: The steps that making one option takes: numbering a large choice is work of its own.
    work: int


class Search:
    """Best-first search over sequences of choices.

    A generator cannot be copied, so each sequence is replayed from the start. The heap holds
    one entry for each tier of options, whose members are drawn one at a time. Its order is that
    of A*: the bits so far, plus the least that the open records and lists still need. With
    `partial`, the limit ends the search instead of raising `LimitError`.
    """

    def __init__(self, code: Any, max_bits: Any, limit: int | None, partial: bool = False) -> None:
        self._max_bits = as_bit_count(max_bits, "max_bits")
        self._code, self._partial = code, partial
        self._limit = SEARCH_LIMIT if limit is None else whole(limit, "limit")
        self._room = max(MAX_FRONTIER, MAX_FRONTIER * self._limit // SEARCH_LIMIT)
        self._spent = self._pending = 0  # steps taken, and those that the heap still needs
        self._heap: list[tuple[float, float, int, _Tier]] = []
        self._order = count()
        #: For each kind of mass, numerators by denominator.
        self._mass: dict[str, Counter[int]] = {kind: Counter() for kind in MASSES}
        self._skipped = math.inf
        #: A value with a second spelling, once any mass is wasted.
        self.example: Any = None

    @property
    def frontier(self) -> float:
        """No value that is still to come, or that the search left out, is shorter than this."""
        return min(self._heap[0][0] if self._heap else math.inf, self._skipped)

    def values(self, *, complete: bool = True) -> Iterator[tuple[Any, float]]:
        """Each value with its length. Unless `complete`, enormous values are left out."""
        for visit in self.visits(complete=complete):
            yield from visit

    def visits(self, *, complete: bool = True) -> Iterator[list[tuple[Any, float]]]:
        """The same, one sequence of choices at a time. Most of those end in no value."""
        yield list(self._visit((), 1, 1, 0.0, complete))
        while self._heap and not self._must_stop():
            tier = self._heap[0][-1]
            tier.remaining -= 1
            self._pending -= tier.work + len(tier.path) + 2
            self._spent += tier.work
            if not tier.remaining:
                heapq.heappop(self._heap)
            option = next(tier.options)
            path = (*tier.path, (option, tier.choice.span(option)[0]))
            yield list(self._visit(path, tier.slots, tier.total, tier.bits, complete))
        if self._heap and not self._partial:
            raise LimitError(
                f"the search cannot finish within {self._limit:,} steps and {self._room:,} open "
                f"branches, and stopped at {self._heap[0][0]:.1f} bits; lower max_bits, or pass a "
                "higher limit="
            )

    def masses(self) -> dict[str, Fraction]:
        """Each kind of mass, summed from its own messages."""
        waiting = self._mass["unexplored"].copy()
        for *_, tier in self._heap:
            waiting[tier.total] += tier.slots * tier.remaining
        return {kind: _sum(n) for kind, n in {**self._mass, "unexplored": waiting}.items()}

    def _must_stop(self) -> bool:
        refusing = self._max_bits < math.inf and not self._partial and self._spent > _TRIAL
        needed = self._spent + (self._pending if refusing else 0)
        return needed >= self._limit or len(self._heap) > self._room

    def _visit(
        self, path: Path, slots: int, total: int, bits: float, complete: bool
    ) -> Iterator[tuple[Any, float]]:
        """Follow `path`, whose probability is slots / total, to a value or the next choice."""
        self._spent += 1 + total.bit_length() // 64
        ahead = iter(path)

        def choose(choice: Any) -> Any:
            self._spent += 1
            if choice.least_bits < 1 and choice.total == 1:
                return choice.find(0)[0]
            for option, _ in ahead:
                return option
            raise Undecided

        try:
            try:
                value = build(self._code, choose, VALUE_LIMIT + 8 * self._code._size)
            except Undecided as undecided:
                self._branch(path, undecided.choice, undecided.rest, slots, total)
                return
        except LimitError:
            if complete or not path:
                raise
            self._spent += VALUE_LIMIT // 10
            self._skip(slots, total, bits)
        except DecodeError:
            self._mass["unassigned"][total] += slots
        else:
            if self._is_codeword(path, value):
                self._mass["used"][total] += slots
                yield value, bits
            else:
                self.example = self.example if self._mass["wasted"] else value
                self._mass["wasted"][total] += slots

    def _branch(self, path: Path, choice: Any, rest: float, above: int, total: int) -> None:
        total, work = int(total * choice.total), choice.total.bit_length() // 2
        for each, many, options in choice.tiers():
            self._spent += 1 + total.bit_length() // 64  # an exact mass takes memory by the word
            if not (slots := int(above * each)) or not many:
                continue
            bits = math.log2(total) - math.log2(slots)
            if options is None:
                self._mass["unassigned"][total] += slots * many
            elif bits + rest > self._max_bits + 1e-9:
                self._skip(slots * many, total, bits + rest)
            else:
                tier = _Tier(path, choice, iter(options), many, slots, total, bits, work)
                self._pending += many * (work + len(path) + 2)
                # Among equals the nearest to its end goes first, so that values come at once.
                heapq.heappush(self._heap, (round(bits + rest, 11), rest, next(self._order), tier))

    def _skip(self, slots: int, total: int, bits: float) -> None:
        self._mass["unexplored"][total] += slots
        self._skipped = min(self._skipped, bits)

    def _is_codeword(self, path: Path, value: Any) -> bool:
        """Whether the encoder spells `value` with these choices."""
        try:
            choices = take_apart(self._code, value, None, None)
            spelling = [choice.span(x)[0] for choice, x, _, _ in choices if choice.total > 1]
        except ValueError:
            return False
        return spelling == [start for _, start in path]


def _sum(numerators: Counter[int]) -> Fraction:
    total = sum((gmpy2.mpq(n, d) for d, n in numerators.items()), gmpy2.mpq())
    return Fraction(int(total.numerator), int(total.denominator))
