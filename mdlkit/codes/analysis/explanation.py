"""Where the bits of one value go."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Number
from typing import TYPE_CHECKING, Any

from ..._support.checks import show
from ..._support.report import Grid, Report
from ..core.walk import Frame, code_name, itself, part_name, take_apart

if TYPE_CHECKING:
    import pandas as pd

_PRINTED_ROWS, _PRINTED_TOTALS = 60, 12


@dataclass(frozen=True)
class Item:
    """One part of a value. Its `bits` include those of the deeper parts that follow it."""

    depth: int
    part: str
    value: str
    bits: float


@dataclass(frozen=True)
class Explanation(Report):
    """A codelength, part by part.

    Attributes
    ----------
    bits : float
    parts : tuple of Item
        The tree of parts, flat and in the order of the message.
    totals : dict
        The bits of the innermost parts, added up by name, largest first.
    """

    bits: float
    parts: tuple[Item, ...] = field(repr=False)
    totals: dict[str, float]

    def to_frame(self) -> "pd.DataFrame":
        """One row for each part: depth, part, value and bits."""
        import pandas as pd

        return pd.DataFrame(self.parts)

    def _sections(self) -> Iterable[str | Grid]:
        depths = sorted(item.depth for item in self.parts)
        deepest = max(depths[_PRINTED_ROWS] - 1, 1) if len(depths) > _PRINTED_ROWS else math.inf
        shown = [item for item in self.parts if item.depth <= deepest][:_PRINTED_ROWS]
        rows = [("  " * item.depth + item.part, item.value, f"{item.bits:,.3f}") for item in shown]
        yield Grid(("part", "value", "bits"), rows, left=2)
        if len(shown) < len(self.parts):
            yield f"{len(self.parts) - len(shown):,} more parts are in to_frame(). In total:"
            largest = list(self.totals.items())[:_PRINTED_TOTALS]
            yield Grid(("part", "bits"), [(name, f"{bits:,.3f}") for name, bits in largest])


def explain(code: Any, x: Any, limit: int | None) -> Explanation:
    """Price each choice in `x`, and add the prices up the tree of parts."""
    rows: list[list[Any]] = []  # depth, part, value, bits, the row above
    opened: dict[int, tuple[Frame, int]] = {}  # holding a frame keeps its id its own
    totals: defaultdict[str, float] = defaultdict(float)

    def add(above: int | None, part: Any, code: Any, value: str, bits: float) -> int:
        depth = 0 if above is None else rows[above][0] + 1
        name = None if above is None else part_name(part)
        rows.append([depth, name or code_name(code), value, bits, above])
        return len(rows) - 1

    for leaf, value, part, frame in take_apart(code, x, "_has_cost", limit):
        fresh = []
        while frame is not None and id(frame) not in opened:
            fresh.append(frame)
            frame = frame[4]
        above = None if frame is None else opened[id(frame)][1]
        for frame in reversed(fresh):
            if above is None or frame[3] is not itself:  # the same value needs no second row
                above = add(above, frame[3], frame[2], _outline(frame[1]), 0.0)
            opened[id(frame)] = frame, above
        row = rows[add(above, part, leaf, show(value), leaf._cost(value))]
        totals[code_name(leaf) if row[1].startswith("[") else row[1]] += row[3]

    bits = math.fsum(row[3] for row in rows)
    for row in reversed(rows[1:]):
        rows[row[4]][3] += row[3]
    parts = tuple(Item(*row[:4]) for row in rows) or (Item(0, code_name(code), _outline(x), 0.0),)
    return Explanation(bits, parts, dict(sorted(totals.items(), key=lambda total: -total[1])))


def _outline(value: Any) -> str:
    """A value that has parts of its own, in a word."""
    return show(value) if isinstance(value, Number | str | None) else type(value).__name__
