"""A code as a probability distribution: sampling, enumeration and the Kraft sum."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

from .._support.checks import Seed, generator, show, whole
from .._support.report import Grid, Report
from .errors import DecodeError, LimitError
from .walk import build, take_apart

if TYPE_CHECKING:
    import numpy as np

    from .code import Code

T = TypeVar("T")

SAMPLING_LIMIT = 10_000
SAMPLING_ATTEMPTS = 100_000
#: The steps that a search may take: when it runs to `max_bits`, and when it may stop anywhere.
SEARCH_LIMIT = 30_000_000
SURVEY_LIMIT = 1_500_000
#: The steps that one value may take in a search.
_VALUE_LIMIT = 1_000_000


def sample(code: "Code[T]", rng: Seed, limit: int | None, usual: int = SAMPLING_LIMIT) -> T:
    """Draw until a value is neither rejected nor past the limit.

    Without a `limit`, one starts at `usual` and grows while no draw fits it.
    """
    random = generator(rng)
    steps = usual + 8 * code._size if limit is None else whole(limit, "limit")
    most = steps + _VALUE_LIMIT if limit is None else steps
    choices = overruns = 0

    def choose(choice: Any) -> Any:
        nonlocal choices
        choices += 1
        return choice.find(random_slot(random, choice.total))[0]

    for _ in range(SAMPLING_ATTEMPTS):
        before = choices
        try:
            return build(code, choose, steps, blocks=False)
        except DecodeError as error:
            last = error
        overruns = overruns + 1 if isinstance(last, LimitError) else 0
        if overruns >= 8 and steps < most:
            steps = min(8 * steps, most)
        elif choices > max(most, _VALUE_LIMIT) or (choices == before and not 0 < overruns < 8):
            break
    raise LimitError(f"no draw gave a value. The last one failed with: {last}")


def random_slot(random: "np.random.Generator", total: int) -> int:
    """A uniform draw from ``range(total)``, of any size."""
    if total < 2**62:
        return int(random.integers(total))
    size = (total.bit_length() + 7) // 8 + 16  # the spare bytes leave a bias under 2**-128
    return int.from_bytes(random.bytes(size)) % total


@dataclass(frozen=True)
class KraftReport(Report):
    """Where a code's probability mass goes. The four masses are summed separately.

    Attributes
    ----------
    used : Fraction
        The Kraft sum of the values found.
    wasted : Fraction
        Messages that decode to a value whose codeword is another message.
    unassigned : Fraction
        Gaps in choices, and what the language rejects.
    unexplored : Fraction
        Messages longer than the search went.
    count : int
        The number of values found.
    example : object
        A value with a second spelling, if `wasted` is not 0.
    """

    used: Fraction
    wasted: Fraction
    unassigned: Fraction
    unexplored: Fraction
    count: int
    example: Any = None

    @property
    def total(self) -> Fraction:
        """1, unless a choice hands out a slot twice or miscounts."""
        return self.used + self.wasted + self.unassigned + self.unexplored

    def _sections(self) -> Iterable[str | Grid]:
        names = ("used", "wasted", "unassigned", "unexplored", "total")
        masses = {name: getattr(self, name) for name in names}
        yield Grid(
            ("mass", "share", "exactly"),
            [
                (name, f"{float(mass):.6f}", str(mass) if mass.denominator < 10**12 else "")
                for name, mass in masses.items()
            ],
        )
        yield f"Values found: {self.count:,}."
        if self.wasted:
            yield f"Mass is wasted on second spellings, for example of {show(self.example)}."
        if self.total != 1:
            yield "The masses do not sum to 1: a choice's spans overlap or miss its total."


def shortest_first(code: "Code[T]", max_bits: float, limit: int | None) -> Iterator[T]:
    """The values of a code, in order of length."""
    search = _Search(code, max_bits, SEARCH_LIMIT if limit is None else limit)
    return search.values(partial=False)


def kraft(code: "Code[Any]", max_bits: float | None, limit: int | None) -> KraftReport:
    """Sort a code's mass into used, wasted, unassigned and unexplored."""
    if limit is None:
        limit = SURVEY_LIMIT if max_bits is None else SEARCH_LIMIT
    search = _Search(code, math.inf if max_bits is None else max_bits, limit)
    found = sum(1 for _ in search.values(partial=max_bits is None))
    used, wasted, unassigned, unexplored = (
        sum((Fraction(int(n), int(d)) for d, n in search.mass[kind].items()), Fraction())
        for kind in ("used", "wasted", "unassigned", "unexplored")
    )
    return KraftReport(used, wasted, unassigned, unexplored, found, search.example)


class _Undecided(Exception):
    """A replay reached a choice that its path does not cover."""


class _Search:
    """Best-first search over sequences of choices.

    A generator cannot be copied, so each sequence is replayed from the start. The heap holds
    one entry for each tier of options, whose members are drawn one at a time.
    """

    def __init__(self, code: "Code[Any]", max_bits: float, limit: int) -> None:
        if not max_bits >= 0:
            raise ValueError(f"max_bits must be at least 0, not {show(max_bits)}")
        self.code, self.max_bits, self.left = code, max_bits, whole(limit, "limit")
        #: For each kind of mass, numerators by denominator.
        self.mass: dict[str, Counter[int]] = {
            kind: Counter() for kind in ("used", "wasted", "unassigned", "unexplored")
        }
        self.example: Any = None
        self.heap: list[Any] = []
        self.order = count()

    def values(self, *, partial: bool) -> Iterator[Any]:
        """Yield each value at its own codeword. With `partial`, the limit just ends the search."""
        yield from self.visit((), 1, 1)
        while self.heap and self.left > 0:
            bits, _, tier = self.heap[0]
            path, choice, above, total, _, remaining, options = tier
            if remaining > self.left and not partial and self.max_bits < math.inf:
                break
            tier[5] -= 1
            if remaining == 1:
                heapq.heappop(self.heap)
            option = next(options)
            start, stop = choice.span(option)
            yield from self.visit((*path, (option, start)), above * (stop - start), total)
        if self.heap and not partial:
            raise LimitError(
                f"the search reached its limit at {self.heap[0][0]:.1f} bits; "
                "lower max_bits, or pass a higher limit="
            )
        for bits, _, (_, _, above, total, slots, remaining, _) in self.heap:  # noqa: B007
            self.mass["unexplored"][total] += above * slots * remaining

    def visit(self, path: tuple[tuple[Any, int], ...], slots: int, total: int) -> Iterator[Any]:
        """Follow `path`, whose probability is slots / total, to a value or the next choice."""
        self.left -= len(path) + 1
        pending = iter(path)

        def choose(choice: Any) -> Any:
            for option, _ in pending:
                return option
            raise _Undecided(choice)

        try:
            value = build(self.code, choose, _VALUE_LIMIT + 8 * self.code._size, blocks=False)
        except _Undecided as undecided:
            self.branch(path, undecided.args[0], slots, total)
        except LimitError:
            self.left -= _VALUE_LIMIT // 10
            self.mass["unexplored"][total] += slots
        except DecodeError:
            self.mass["unassigned"][total] += slots
        else:
            if self.is_codeword(path, value):
                self.mass["used"][total] += slots
                yield value
            else:
                self.example = self.example if self.mass["wasted"] else value
                self.mass["wasted"][total] += slots

    def branch(self, path: tuple[Any, ...], choice: Any, above: int, total: int) -> None:
        total = int(total * choice.total)
        for slots, many, options in choice.tiers():
            if not slots * many:
                continue
            bits = math.log2(total) - math.log2(int(above * slots))
            if options is None:
                self.mass["unassigned"][total] += above * slots * many
            elif bits > self.max_bits + 1e-9:
                self.mass["unexplored"][total] += above * slots * many
            else:
                tier = [path, choice, above, total, slots, many, iter(options)]
                heapq.heappush(self.heap, (bits, next(self.order), tier))

    def is_codeword(self, path: tuple[tuple[Any, int], ...], value: Any) -> bool:
        """Whether the encoder spells `value` with these choices."""
        try:
            spelling = [c.span(x)[0] for c, x, _, _ in take_apart(self.code, value, None, None)]
        except ValueError:
            return False
        return spelling == [start for _, start in path]
