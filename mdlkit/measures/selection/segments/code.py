"""The message for a series: what is missing, a model, the lengths of the segments, the segments."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...._support.checks import Array, show
from ....codes.bulk.blocks import as_integer_list
from ....codes.core.choices import flag
from ....codes.core.code import Code, Steps
from ....codes.core.language import named, reject
from ....codes.integers.classic import golomb
from ....codes.reals.grid import Grid
from ..column import Column, Labels, presence
from ..partition import Price, ends
from ..sizes import Size
from .discrete import CountSender, SymbolSender, count_segments, symbol_segments
from .model import SPACINGS, Model, Sender, model_bits, model_code
from .reals import RealSender, Untied, real_segments

#: The fewest values in a segment of a series that has several. One odd value is an outlier.
SHORTEST = 2
_LAST = flag(1 / 16)


class Segmented(NamedTuple):
    """A series, the positions at which its later segments start, and the model of its values."""

    points: tuple[int, ...]
    values: Array
    model: Model


class Lengths:
    """The code for the length of each segment of `n` values, other than the last.

    With a `spacing`, it is Golomb's code for that mean. With None, half of the mass goes evenly to
    the lengths, and half evenly to their numbers of digits.
    """

    def __init__(self, n: int, spacing: int | None) -> None:
        self.n, self.spacing, digits = n, spacing, n.bit_length()
        self._any = Size(tuple((digits << d) + (1 << digits) for d in range(digits)))
        self.code: Code[int] = self._any if spacing is None else golomb(spacing)

    @staticmethod
    def spacings(n: int) -> list[int | None]:
        """The spacings that can pay in a series of `n` values."""
        return [None, *(spacing for spacing in SPACINGS if spacing <= n // 4)]

    def bits(self, lengths: Array) -> Array:
        """The bits of each length, with those that say that another segment follows."""
        if self.spacing is None:
            bits = self._any.bits(lengths)
        else:
            bits = lengths // self.spacing + float(self.spacing.bit_length())
        return np.where(lengths < min(SHORTEST, self.n), np.inf, bits + _LAST._cost(False))

    @cached_property
    def _table(self) -> Array:
        return self.bits(np.arange(self.n + 1))

    def added_to(self, price: Price) -> Price:
        """The price of segments together with their lengths."""

        def whole(edges: Array, span: int) -> Array:
            starts, stops = ends(edges, span)
            bits = self._table[stops - starts]
            if edges[-1] == self.n:
                bits[-1, np.isfinite(bits[-1])] = _LAST._cost(True)
            return bits + price(edges, span)  # type: ignore[no-any-return]

        return whole


def sender_for(column: Column, model: Model) -> Sender:
    """The column under a model; ValueError if the model cannot send it."""
    if model.kind == "real":
        return RealSender(Untied(column.integers, column.rows, model.ties), model)
    return (CountSender if model.kind == "counts" else SymbolSender)(column.integers)


def fixed_bits(column: Column, model: Model, sender: Sender) -> float:
    """The bits of a message that belong to no segment."""
    return column.missing_bits + model_bits(model) + sender.shared_bits


def edges_of(points: Any, column: Column) -> Array:
    """The edges of the segments that start at the rows `points`, counted in values present."""
    rows, n = as_integer_list(points, len(points)), len(column.present)
    for row in rows:
        if not (0 < row < n and column.present[row]):
            raise ValueError(f"a segment cannot start at {show(row)}: no later value is there")
    edges = np.array([0, *np.searchsorted(column.rows, rows), len(column.rows)])
    if rows and np.diff(edges).min() < SHORTEST:
        raise ValueError(
            f"points must increase and leave {SHORTEST} values in each segment, not {show(points)}"
        )
    return edges


class _Draft(NamedTuple):
    """A `Segmented`, as the sender works on it."""

    column: Column
    model: Model
    edges: Array
    sender: Sender


@dataclass(frozen=True, repr=False)
class SegmentCode(Code[Segmented]):
    """A `Segmented` of `n` values, which are on the `grid` or missing."""

    n: int
    grid: Grid | Labels

    @property
    def _size(self) -> int:
        return self.n

    @property
    def _definition(self) -> Any:
        return "change_points", self.n, self.grid.definition

    def _member(self, x: Any) -> _Draft:
        points, values, model = x
        column = Column.on(self.grid, values, self.n)
        model = model_code().decode(model_code().encode(model))
        edges, sender = edges_of(points, column), sender_for(column, model)
        if isinstance(sender, RealSender) and np.isinf(sender.untied.mark_bits(edges, 1)).any():
            raise ValueError("where repeats are marked, no segment starts with one")
        return _Draft(column, model, edges, sender)

    def _steps(self) -> Steps[Segmented]:
        present = yield presence(self.n), named("missing", lambda draft: draft.column.present)
        model = yield model_code(), "model"
        rows, edges = np.flatnonzero(present), [0]
        lengths = Lengths(len(rows), model.spacing).code
        while not (yield _LAST, named("points", lambda d: len(d.edges) == len(edges) + 1)):
            length = named("points", lambda draft: draft.edges[len(edges)] - edges[-1])
            edges.append(edges[-1] + (yield lengths, length))
            if min(edges[-1] - edges[-2], len(rows) - edges[-1]) < SHORTEST:
                reject("a segment is too short")
        points, edges = tuple(rows[edges[1:]].tolist()), [*edges, len(rows)]
        if model.kind == "real":
            segments = real_segments(edges, rows, model)
        else:
            segments = (count_segments if model.kind == "counts" else symbol_segments)(edges)
        integers = yield segments, named("series", lambda draft: draft.sender)
        message = Segmented(points, Column(integers, present, self.grid).values(), model)
        try:
            self._member(message)
        except ValueError as error:
            reject(str(error))
        return message

    def __repr__(self) -> str:
        return f"segment_code({self.n}, precision={self.grid.precision})"
