"""Integers under a density, which gives each the mass within a half of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from bitarray import bitarray

from ..._support.checks import Array
from ..bulk.blocks import as_integers, integer_array, kernels, narrowed
from ..bulk.lanes import Laned, Write
from ..core.choices import Bits, as_integer
from ..core.code import Code, Steps
from ..core.language import named
from ..integers.classic import elias_delta
from ..symbols.weights import Counts
from .shapes import quantiles, tails

#: Centres and scales are cut off here.
LARGEST = 2.0**60
#: A distance from the centre counts as one of these if it is past them. The rest follows it.
_NEAR = -(2**62) - 1, 2**62
_REST = elias_delta()
#: A cell's number is sent as three digits of this base.
_BASE = 128


@dataclass(frozen=True)
class Discrete(Code[int]):
    """Any integer, under the density of a `shape` at that `centre` and `scale`."""

    shape: float
    centre: float
    scale: float
    _has_cost = True

    def _member(self, x: Any) -> int:
        return as_integer(x)

    def _cost(self, x: int) -> float:
        return Discretes(self.shape, self.centre, self.scale, 1)._cost(integer_array([x]))

    def _steps(self) -> Steps[int]:
        model, at = kernels("densities"), (self.centre, self.scale)
        nearest = round(min(max(self.centre, -LARGEST), LARGEST))

        def digit(x: int) -> int:
            distance = min(max(x - nearest, _NEAR[0]), _NEAR[1])
            return int(model.cell_of(*at, distance) - cell) // stride

        cell, starts = -model.CELLS, np.empty(_BASE + 1, np.int64)
        for stride in (_BASE**2, _BASE, 1):
            model.fill_starts(tails(self.shape), *at, cell, stride, starts)
            slots = Counts((starts[1:] - starts[:-1]).tolist())
            cell += stride * (yield slots, named("cell", digit))
        distance, width = model.extent(*at, cell)
        first: int = nearest + distance
        if distance in _NEAR:
            rest: int = (yield _REST, named("beyond", lambda x: abs(x - first) + 1)) - 1
            return first + rest if distance > 0 else first - rest
        return first + (yield Bits(width), named("place", lambda x: x - first)) if width else first


class Discretes(Laned):
    """`n` integers as an array. The centre and the scale are one for all, or one for each."""

    def __init__(self, shape: float, centres: Any, scales: Any, n: int) -> None:
        self.shape, self.n, self._count = shape, n, n
        self.centres, self.scales = (np.ascontiguousarray(a, float) for a in (centres, scales))

    def costs(self, values: Array) -> Array:
        """The bits of each value."""
        near, far, rests = self._split(values)
        model, bits = kernels("densities"), np.empty(self.n)
        model.fill_costs(tails(self.shape), self.centres, self.scales, near, bits)
        for i, rest in zip(far, rests, strict=True):
            bits[i] += _REST._cost(rest)
        return bits

    def _member(self, x: Any) -> Array:
        return as_integers(x, self.n)

    def _cost(self, x: Array) -> float:
        return float(self.costs(x).sum())

    def _steps(self) -> Steps[Array]:
        centres, scales = (np.broadcast_to(a, self.n).tolist() for a in (self.centres, self.scales))
        values = []
        for i in range(self.n):
            values.append((yield Discrete(self.shape, centres[i], scales[i]), i))
        return integer_array(values)

    def _far(self, values: Array) -> list[tuple[int, int]]:
        """The index of each value that is as far out as `_NEAR`, and the integer that is there."""
        if values.min(initial=0) > -(2**61) and values.max(initial=0) < 2**61:
            return []
        nearest = np.rint(self.centres.clip(-LARGEST, LARGEST)).astype(np.int64)
        low, high = (np.broadcast_to(nearest + end, self.n) for end in _NEAR)
        ends = np.where(values < 0, low, high)
        return [(int(i), int(ends[i])) for i in np.flatnonzero((values <= low) | (values >= high))]

    def _split(self, values: Array) -> tuple[Array, list[int], list[int]]:
        """The values cut off to 64 bits, the indices of those that were cut, and their rests."""
        far = dict(self._far(values))
        rests = [abs(int(values[i]) - end) + 1 for i, end in far.items()]
        if far:
            values = values.astype(object)
            values[list(far)] = list(far.values())
        return values.astype(np.int64, copy=False), list(far), rests

    def _writer(self, symbols: Array) -> Write:
        write = kernels("densities").write_all
        return partial(write, tails(self.shape), self.centres, self.scales, symbols)

    def _reader(self) -> tuple[Callable[..., None], Array]:
        tables, out = (tails(self.shape), quantiles(self.shape)), np.empty(self.n, np.int64)
        return partial(kernels("densities").read_all, *tables, self.centres, self.scales, out), out

    def _pack(self, x: Any) -> bitarray:
        near, _, rests = self._split(self._member(x))
        bits = super()._pack(near)
        return bits + bitarray("".join(_REST.encode(r).to01() for r in rests)) if rests else bits

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        values, end = super()._unpack(bits, start)
        if far := self._far(values):
            values = values.astype(object)
        for i, first in far:
            rest, end = _REST.read(bits, end)
            values[i] += rest - 1 if first > 0 else 1 - rest
        return narrowed(values), end

    def __repr__(self) -> str:
        return f"discretes(<{self.n:,} values>)"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Discretes)
            and (self.shape, self.n) == (other.shape, other.n)
            and np.array_equal(self.centres, other.centres)
            and np.array_equal(self.scales, other.scales)
        )

    def __hash__(self) -> int:
        return hash((self.shape, self.n))
