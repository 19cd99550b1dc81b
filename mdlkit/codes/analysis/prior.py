"""A code as a probability distribution: sampling and the Kraft sum."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from ..._support.checks import Seed, generator, show, whole
from ..._support.report import Grid, Report
from ..core.errors import DecodeError, LimitError
from ..core.walk import build
from .enumeration import MASSES, VALUE_LIMIT, Search

if TYPE_CHECKING:
    from ..core.code import Code

T = TypeVar("T")

SAMPLING_LIMIT = 10_000
SAMPLING_ATTEMPTS = 100_000
#: The draws in a row that must pass the usual limit before a higher one is tried.
_OVERRUNS = 16
#: The steps of a Kraft check that may stop anywhere.
SURVEY_LIMIT = 2_000_000


def sample(code: "Code[T]", rng: Seed, limit: int | None, usual: int = SAMPLING_LIMIT) -> T:
    """Draw until a value is neither rejected nor past the limit.

    Without a `limit`, draws that keep passing the `usual` one get two that are higher. After
    those it is the usual one again: a language that tends to grow for ever ends early or never.
    """
    random = Random(generator(rng).bytes(16))  # NumPy draws no integers past 64 bits
    if limit is not None:
        return _draw(code, random, [whole(limit, "limit")])
    steps = usual + 8 * code._size
    most = steps + VALUE_LIMIT
    return _draw(code, random, [*[steps] * _OVERRUNS, min(12 * steps, most), most, steps])


def _draw(code: "Code[T]", random: Random, limits: list[int]) -> T:
    """Each draw that passes its limit moves on to the next of `limits`."""
    choices = overruns = 0

    def choose(code: Any) -> Any:
        nonlocal choices
        choices += 1
        if code._is_choice:
            return code.find(random.randrange(int(code.total)))[0]
        return _draw(code, random, [SAMPLING_LIMIT])

    for attempt in range(SAMPLING_ATTEMPTS):
        before, steps = choices, limits[min(overruns, len(limits) - 1)]
        # Hundreds of Elias omega numbers almost never fit at once, so each is drawn by itself.
        apart = len(limits) > 1 and (overruns >= _OVERRUNS or attempt >= 8 * _OVERRUNS)
        try:
            return build(code, choose, steps, "_is_number" if apart else None)
        except LimitError as error:
            reason, overruns = str(error), overruns + 1
            certain = choices == before and steps == max(limits)
        except DecodeError as error:
            reason, certain = str(error), choices == before
            overruns = 0 if overruns < _OVERRUNS else overruns
        if certain or choices > max(limits) + VALUE_LIMIT:
            break
    raise LimitError(f"no draw gave a value. The last one failed: {reason}")


@dataclass(frozen=True, repr=False)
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
        Branches whose values are all longer than the search went.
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

    def __repr__(self) -> str:  # an exact mass can have more digits than Python will print
        masses = ", ".join(f"{name}={float(getattr(self, name)):.6g}" for name in MASSES)
        return f"KraftReport({masses}, count={self.count})"

    def _sections(self) -> Iterable[str | Grid]:
        masses = {name: getattr(self, name) for name in (*MASSES, "total")}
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


def kraft(code: "Code[Any]", max_bits: float | None, limit: int | None) -> KraftReport:
    """Sort a code's mass into used, wasted, unassigned and unexplored."""
    if max_bits is None:
        search = Search(code, math.inf, SURVEY_LIMIT if limit is None else limit, partial=True)
    else:
        search = Search(code, max_bits, limit)
    found = sum(1 for _ in search.values(complete=False))
    return KraftReport(**search.masses(), count=found, example=search.example)
