"""Sending the bins of a model to a receiver who has X but not the training rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import Array
from ...codes.core.choices import Bits
from ...codes.core.code import Code, Steps
from ...codes.core.language import language, named, reject
from ...codes.counting.enumerative import subset
from ...codes.counting.logarithms import log_binomial
from ...codes.integers.classic import elias_omega
from ...codes.integers.numbers import from_zero
from ...data.table import Table
from .bins import Binning

#: How a numeric column is read: ``(bins, low, high)``, or ``()`` for a branch for each value.
Cuts = tuple[Any, ...]


@dataclass(frozen=True)
class Binned:
    """A hypothesis over discrete attributes, and the `cuts` of the numeric columns that it uses."""

    cuts: Mapping[int, Cuts]
    hypothesis: Any


@dataclass(frozen=True, eq=False)
class Attributes:
    """The columns of X as a receiver sees them, once it has the cuts.

    Text, and columns of at most `max_categories` whole numbers, need no cuts: they have a
    branch for each value in X. Other columns are attributes only if they come with cuts.
    """

    table: Table
    max_categories: int

    @property
    def numeric(self) -> Array:
        """Whether each column needs cuts."""
        counts, integral, _ = self.table.census
        numeric: Array = ~self.table.categorical & ~(integral & (counts <= self.max_categories))
        return numeric

    def cuts(self, binning: Binning, used: Array) -> dict[int, Cuts]:
        """The cuts that a model with this binning must send for the columns that it uses."""
        return {
            j: (int(binning.sizes[j]), float(binning.low[j]), float(binning.high[j]))
            if binning.binned[j]
            else ()
            for j in np.unique(used[self.numeric[used]]).tolist()
        }

    def branches(self, cuts: Mapping[int, Cuts]) -> Array:
        """The number of branches of each column; 0 for one that is not an attribute."""
        counts, _, missing = self.table.census
        branches: Array = np.where(self.numeric, 0, counts + missing)
        for j, cut in cuts.items():
            branches[j] = (cut[0] if cut else counts[j]) + missing[j]
        return branches

    def arities(self, cuts: Mapping[int, Cuts]) -> dict[int, int]:
        return {j: count for j, count in enumerate(self.branches(cuts).tolist()) if count}

    def rows(self, cuts: Mapping[int, Cuts]) -> Array:
        """For each cell of X, the branch that it takes."""
        width = len(self.table.names)
        sizes, low, high = np.ones(width, int), np.zeros(width), np.zeros(width)
        for j, cut in cuts.items():
            sizes[j], low[j], high[j] = cut or (1, 0, 0)
        none = np.zeros(width, bool)
        binning = Binning(sizes, ~none, low, high, np.empty((width, 0)), none, none)
        rows = binning.codes(self.table).astype(np.int64)
        for j in self.arities(cuts):
            if not cuts.get(j):
                values = self.table.distinct(j)
                order = values.argsort()
                rows[:, j] = order[np.searchsorted(values[order], self.table.values[:, j])]
        return rows

    def translation(self, binning: Binning, cuts: Mapping[int, Cuts]) -> dict[int, Array]:
        """For each attribute, the model's own code for each branch; -1 if it has none."""
        rows, codes, translation = self.rows(cuts), binning.codes(self.table), {}
        for j, arity in self.arities(cuts).items():
            translation[j] = np.arange(arity)
            translation[j][rows[:, j]] = codes[:, j]
        return translation


@language
def binned(attributes: Attributes, inner: Callable[[dict[int, int]], Code[Any]]) -> Steps[Binned]:
    """The cuts, and then a hypothesis in the code that `inner` gives for the arities."""
    cuts = yield cuts_code(attributes), "cuts"
    return Binned(cuts, (yield inner(attributes.arities(cuts)), "hypothesis"))


@language
def cuts_code(attributes: Attributes) -> Steps[dict[int, Cuts]]:
    """Which numeric columns are used, and the cuts of each. It is empty if X has none."""
    numeric = np.flatnonzero(attributes.numeric)
    if not len(numeric):
        return {}
    count = yield from_zero(elias_omega()), named("count", len)
    if count > len(numeric):
        reject("X has fewer numeric columns")
    used = yield subset(len(numeric), count), named("columns", lambda c: numeric.searchsorted([*c]))
    cuts = {}
    for j in numeric[list(used)].tolist():
        values = attributes.table.distinct(j)
        cuts[j] = yield _cuts(values[: attributes.table.census[0][j]]), j
    return cuts


def own_cuts_bits(bins: Array, numeric: int) -> float:
    """The length under `cuts_code` for the training rows, whose ends are those of the bins."""
    if not numeric:
        return 0.0
    integers = [len(bins) + 1, *(bins + 1).tolist(), *[1, 1] * len(bins)]
    return log_binomial(numeric, len(bins)) + sum(map(elias_omega().codelength, integers))


@language
def _cuts(values: Array) -> Steps[Cuts]:
    """The number of bins and their range. Training rows reach near the ends of X's own range."""
    bins = yield from_zero(elias_omega()), named("bins", lambda cut: cut[0] if cut else 0)
    if not bins:
        return ()
    return bins, (yield _bound(values, False), 1), (yield _bound(values, True), 2)


@language
def _bound(values: Array, from_top: bool) -> Steps[float]:
    """A value by its rank from one end; the rank past the last is followed by a raw float."""

    def rank(x: float) -> int:
        i = int(values.searchsorted(x))
        if i == len(values) or values[i] != x:
            return len(values) + 1
        return len(values) - i if from_top else i + 1

    place = yield elias_omega(), rank
    if place <= len(values):
        return float(values[-place if from_top else place - 1])
    if place > len(values) + 1:
        reject("the column has fewer values")
    raw = yield Bits(64), named("float", lambda x: int(np.float64(x).view(np.uint64)))
    return float(np.uint64(raw).view(np.float64))
