"""The message of a histogram: its range, each bin's count and end, and then the values.

A bin covers the integers from its edge up to the next. An edge costs less the rounder it is in
binary, so a smooth density pays for no digits that it does not need, and a sharp step can.
The least and the greatest value are known from the range, so the message only says which they are.
"""

# A part is called before its loop goes on.
# ruff: noqa: B023

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ..._support.checks import Array, show
from ...codes.bulk.blocks import as_integer_list, integer_array, narrowed, widened
from ...codes.core.choices import Bits, one_of
from ...codes.core.code import Code, Steps
from ...codes.core.combinators import repeat
from ...codes.core.language import named, reject
from ...codes.counting.enumerative import arrangement
from ...codes.counting.logarithms import log_rising
from ...codes.reals.centred import COUNT, INTEGER
from ...codes.reals.grid import Grid
from ...codes.symbols.weights import Counts
from .column import Column, presence
from .partition import ends
from .sizes import Size

#: The range of the values has fewer binary digits than this.
_MOST_DIGITS = 1000


class Binned(NamedTuple):
    """Values, and the first multiple of the precision in each bin after the first."""

    cuts: tuple[int, ...]
    values: Array


def _peaked(size: int, peak: float, width: int) -> tuple[int, ...]:
    """Weights that fall with the fourth power of the distance from the peak, down to a floor."""
    bells = (width / (width + (i - peak) * (i - peak)) for i in range(size))
    return tuple(int(512 * bell * bell) + 1 for bell in bells)


class BinCodes:
    """The codes for the bins of `n` values whose range has that many `digits`.

    An edge is a multiple of ``2**unit``. The message gives the unit, which is likeliest to be the
    `usual` one, and says how many multiples further on the edge is. A count is likely to be
    small where few values lie to one side of the bin's start, as in the tails of a density.
    Small counts are never very unlikely, since gaps and ties make them anywhere.
    """

    def __init__(self, n: int, digits: int, usual: int) -> None:
        units = np.array(_peaked(digits, usual, 3))
        units[:usual] += 256 // np.arange(usual, 0, -1) ** 2
        units[0] += 96  # for an edge that hugs a value
        self.unit, self.unit_bits = Counts(units.tolist()), np.log2(units.sum() / units)
        self._fine = usual - 2
        self._multiples = Size(_peaked(digits + 1, 0, 1)), Size((digits, *[1] * digits))
        self._multiple_bits = np.array([code.costs for code in self._multiples])
        self._n, most = n, (n + 1).bit_length()
        weights = np.array([_peaked(most + 1, (3 * side - 2) / 4, 3) for side in range(most + 1)])
        self._counts = weights + 128 // np.arange(1, most + 2)
        # The first bin may have any size. The more values, the less likely that it is the only one.
        self._counts[0] = np.where(np.arange(most + 1) < n.bit_length(), min(n, 100), 4)
        beyond = self._counts[:, ::-1].cumsum(axis=1)[:, ::-1]
        self._last_bits = np.log2(beyond[:, :1] / beyond)
        self._count_bits = np.log2(beyond[:, :1] / self._counts) + np.arange(most + 1)

    def multiples(self, unit: int) -> Size:
        """The code for how many units on an edge is. Of a fine unit there may be any number."""
        return self._multiples[unit < self._fine]

    def edge_bits(self, units: Array, multiples: Array) -> Array:
        """The lengths under `unit` and `multiples`."""
        digits = np.frexp(multiples)[1].clip(max=len(self.unit_bits) + 1)
        further = self._multiple_bits[(units < self._fine).astype(int), digits]
        return self.unit_bits.take(units, mode="clip") + further  # type: ignore[no-any-return]

    def count_digits(self, before: int) -> Counts:
        """The digits that follow the first, in one more than the count of the next bin.

        The numbers that too few values are left for are one option, which marks the last bin.
        """
        left = self._n - before
        weights = self._counts[min(before, left).bit_length()].tolist()
        return Counts([*weights[: left.bit_length()], sum(weights[left.bit_length() :])])

    def count_bits(self, before: Array, counts: Array) -> Array:
        """The bits of the counts of bins that have `before` values below them."""
        sides = np.frexp(np.minimum(before, left := self._n - before))[1]
        bits: Array = self._count_bits[sides, np.frexp(counts + 1)[1] - 1]
        last = counts == left
        bits[last] = self._last_bits[sides[last], np.frexp(left[last])[1]]
        return bits


class BinSender:
    """The integers of a column in order, and what any bins for them cost."""

    def __init__(self, column: Column) -> None:
        self.column, self.n = column, len(column.integers)
        self.ordered = ordered = _sorted(widened(column.integers))
        self.low, self.high = int(ordered[0]), int(ordered[-1]) + 1
        self.digits = (self.high - self.low).bit_length()
        # About the width that Freedman and Diaconis (1981) give a bin.
        quartiles = int(ordered[3 * self.n // 4]) - int(ordered[self.n // 4])
        usual = quartiles.bit_length() - self.n.bit_length() // 3 + 1
        self.usual = min(max(usual, 0), self.digits - 1)
        self.codes = BinCodes(self.n, self.digits, self.usual)
        #: For the search, each rounded down to a float. That moves none across a float edge.
        self.points = _floats_below(ordered)
        self.top = max(float(self.high), math.nextafter(self.points[-1], math.inf))

    def counts(self, cuts: tuple[int, ...]) -> Array:
        """How many values each bin holds."""
        return np.diff([0, *np.searchsorted(self.ordered, integer_array(list(cuts))), self.n])

    def bits(self, cuts: tuple[int, ...]) -> float:
        """The length of the whole message."""
        edges, counts, codes = [self.low, *cuts, self.high], self.counts(cuts), self.codes
        bits = [self.column.missing_bits, INTEGER._cost(self.low), math.log2(self.digits)]
        bits += [COUNT._cost(self.high - self.low - 1), log_rising(1, self.n)]
        for (start, stop), count in zip(pairwise(edges), counts.tolist(), strict=True):
            known = (start == self.low) + (stop == self.high) if self.digits > 1 else 0
            bits.append((count - known) * math.log2(stop - start) - log_rising(1, count))
            bits.append(known and known * math.log2(count))
        units, multiples = np.array(list(map(_spelling, edges, cuts)), float).reshape(-1, 2).T
        bits.extend(codes.edge_bits(units.astype(int), multiples))
        return math.fsum([*bits, *codes.count_bits(counts.cumsum() - counts, counts)])

    def price(self, edges: Array, span: int) -> Array:
        """The terms of `bits` that depend on the bins, as a `Price` of edges that are floats."""
        starts, stops = ends(edges, span)
        before, after = ends(np.searchsorted(self.points, edges), span)
        counts, widths, codes = after - before, stops - starts, self.codes
        unit = np.minimum(np.frexp(widths)[1] - 1, _roundness(stops))
        scale = np.ldexp(1.0, -unit)
        spelled = codes.edge_bits(unit, stops * scale - np.floor(starts * scale))
        places = counts * np.log2(widths) - gammaln(counts + 1) / math.log(2)
        if edges[0] == self.points[0]:
            first = starts == edges[0]
            places[first] += np.log2(counts[first] / widths[first])
        if edges[-1] == self.top:
            spelled[-1] = np.log2(counts[-1] / widths[-1])
        return spelled + codes.count_bits(before, counts) + places  # type: ignore[no-any-return]


def _sorted(integers: Array) -> Array:
    """Python's integers sort slowly, unless they are nearly in order."""
    if integers.dtype != object:
        return np.sort(integers)
    return np.sort(integers[np.argsort(integers.astype(float))], kind="stable")


def _floats_below(integers: Array) -> Array:
    floats = integers.astype(float)
    for i in np.flatnonzero(np.abs(floats) >= 2**53).tolist():
        if int(floats[i]) > int(integers[i]):
            floats[i] = math.nextafter(floats[i], -math.inf)
    return floats


def _roundness(edges: Array) -> Array:
    """The zeros at the end of each whole float, in binary."""
    fraction, exponent = np.frexp(edges)
    digits = np.ldexp(fraction, 53).astype(np.int64)
    return np.where(edges, np.frexp(digits & -digits)[1] + exponent - 54, _MOST_DIGITS)


def _spelling(start: int, stop: int) -> tuple[int, int]:
    """The largest unit that divides `stop` and fits in the bin; its multiples past `start`."""
    marks = stop | 1 << (stop - start).bit_length() - 1
    unit = (marks & -marks).bit_length() - 1
    return unit, (stop >> unit) - (start >> unit)


@dataclass(frozen=True, repr=False)
class BinCode(Code[Binned]):
    """A `Binned` of `n` values, which are on the `grid` or missing."""

    n: int
    grid: Grid

    @property
    def _size(self) -> int:
        return self.n * (1 + self.n.bit_length())

    @property
    def _definition(self) -> Any:
        return "histogram", self.n, self.grid.definition

    def _member(self, x: Any) -> tuple[BinSender, tuple[int, ...]]:
        given, values = x
        sender = BinSender(Column.on(self.grid, values, self.n))
        cuts = tuple(as_integer_list(given, len(given)))
        if not all(a < b for a, b in pairwise([sender.low, *cuts, sender.high])):
            raise ValueError(f"cuts must increase, within the range of the values: {show(cuts)}")
        return sender, cuts

    def _steps(self) -> Steps[Binned]:
        present = yield presence(self.n), named("missing", lambda x: x[0].column.present)
        n, edges = int(present.sum()), [(yield INTEGER, named("range", lambda x: x[0].low))]
        high = edges[0] + 1 + (yield COUNT, named("range", lambda x: x[0].high - x[0].low - 1))
        if (digits := (high - edges[0]).bit_length()) >= _MOST_DIGITS:
            reject("the range is too wide")
        usual = yield one_of(range(digits)), named("edges", lambda x: x[0].usual)
        codes, counts, left = BinCodes(n, digits, usual), list[int](), n
        tally = cache(lambda x: x[0].counts(x[1]).tolist())

        def spelling(x: Any) -> tuple[int, int]:
            return _spelling(edges[-1], x[1][len(edges) - 1])

        def count_digits(x: Any) -> int:
            count: int = tally(x)[len(counts)]
            return left.bit_length() if count == left else (count + 1).bit_length() - 1

        while True:
            size = yield codes.count_digits(n - left), named("counts", count_digits)
            if size == left.bit_length():
                break
            rest = named("counts", lambda x: tally(x)[len(counts)] + 1 - (1 << size))
            counts.append((1 << size) + (yield Bits(size), rest) - 1)
            left -= counts[-1]
            unit = yield codes.unit, named("edges", lambda x: spelling(x)[0])
            multiples = yield codes.multiples(unit), named("edges", lambda x: spelling(x)[1])
            edges.append((edges[-1] >> unit) + multiples << unit)
            if left <= 0 or edges[-1] >= high:
                reject("the bins go past the values")
        counts.append(left)

        bin_of = cache(
            lambda x: np.searchsorted(integer_array(edges[1:]), x[0].column.integers, "right")
        )
        order = np.argsort((yield arrangement(counts), named("bins", bin_of)), kind="stable")
        integers, rows = np.empty(n, object), np.split(order, np.cumsum(counts[:-1]))
        for value, end in ((edges[0], 0), (high - 1, -1)) if digits > 1 else ():
            first = named("range", lambda x: (x[0].column.integers == value).argmax())
            integers[(yield one_of(rows[end].tolist() or reject("an empty end")), first)] = value
        for (start, stop), own in zip(pairwise([*edges, high]), rows, strict=True):
            own = own[pd.isna(integers[own])]
            places = repeat(one_of(range(start, stop)), len(own))
            integers[own] = yield places, named("places", lambda x: x[0].column.integers[own])
        if integers.min() != edges[0] or integers.max() != high - 1:
            reject("the values do not fill their range")
        return Binned(tuple(edges[1:]), Column(narrowed(integers), present, self.grid).values())

    def __repr__(self) -> str:
        return f"histogram_code({self.n}, precision={self.grid.precision})"
