"""Making every column discrete: categories as they are, and numbers in bins of equal width."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..._support.checks import Array, whole
from ..._support.jit import kernel
from ...codes.integers.classic import elias_omega
from ...data.table import Table
from ...data.targets import Labels

MAX_BINS = 1000
#: How many numbers of bins past the best so far are tried.
_PATIENCE = 8


@dataclass(frozen=True, eq=False)
class Binning:
    """For each column, how a cell becomes a code.

    A column with `sizes` values has the codes ``0 .. size - 1``, and `size` for a missing cell.
    A category that training did not have gets -1.

    Attributes
    ----------
    sizes : ndarray
    binned : ndarray of bool
        Whether the column is cut into bins, between `low` and `high`.
    low, high : ndarray
    integers : ndarray, (columns, max_categories)
        The values of a numeric column that is read as categories, padded with NaN.
    categorical : ndarray of bool
        Whether the cells already are indexes of categories.
    missing : ndarray of bool
        Whether a training cell was missing.
    """

    sizes: Array
    binned: Array
    low: Array
    high: Array
    integers: Array
    categorical: Array
    missing: Array

    def codes(self, table: Table) -> Array:
        """The codes of all cells, as bytes where they fit."""
        codes = np.empty(table.values.shape, np.int8 if self.sizes.max() < 128 else np.int32)
        columns = (self.sizes, self.binned, self.low, self.high, self.integers, self.categorical)
        _encode(table.values, *columns, codes)
        return codes

    def edges(self, column: int) -> Array:
        """The edges of a binned column, the outer two included."""
        return 2 * np.linspace(self.low[column] / 2, self.high[column] / 2, self.sizes[column] + 1)

    def condition(self, header: Table, column: int, code: int) -> str:
        """What a code says of a row, such as ``age < 30``."""
        name, size = header.names[column], self.sizes[column]
        if code == size:
            return f"{name} is missing"
        if not self.binned[column]:
            cell = code if self.categorical[column] else self.integers[column, code]
            return f"{name} = {header.spell(column, cell)}"
        if size == 1:
            return f"{name} is present"
        edges = self.edges(column)
        digits = 3 + math.ceil(math.log10(max(np.abs(edges).max() / (edges[1] - edges[0] or 1), 9)))
        low, high = (header.spell(column, edge, digits) for edge in edges[code : code + 2])
        if code == 0:
            return f"{name} < {high}"
        return f"{name} >= {low}" if code == size - 1 else f"{low} <= {name} < {high}"


def fit_binning(table: Table, labels: Labels, max_bins: int | None, max_categories: int) -> Binning:
    """Choose each numeric column's number of bins by codelength.

    A column of at most `max_categories` whole numbers is read as categories. Any other gets
    the number of bins, from 2 to `max_bins`, that takes fewest bits to send with the labels
    of each bin.
    """
    most = 2 if max_bins is None else whole(max_bins, "max_bins", 2)
    if max(most, whole(max_categories, "max_categories")) > MAX_BINS:
        raise ValueError(f"max_bins and max_categories must be at most {MAX_BINS:,}")
    width = len(table.names)
    binning = Binning(
        sizes=np.array([len(levels or ()) for levels in table.levels]),
        binned=np.zeros(width, bool),
        low=np.full(width, np.inf),
        high=np.full(width, -np.inf),
        integers=np.full((width, max_categories), np.nan),
        categorical=table.categorical,
        missing=np.zeros(width, bool),
    )
    sizes, binned, low, high = binning.sizes, binning.binned, binning.low, binning.high
    _survey(
        table.values, table.categorical, binning.missing, sizes, binned, low, high, binning.integers
    )
    if binned.any():
        binning.integers[binned] = np.nan
        # Fine bins in many columns scatter the rows before a tree has used most of them.
        prices = _prices(max_bins or int(min(max(len(table) ** (1.5 / binned.sum()), 5), 32)))
        _choose_bins(table.values, labels.codes, labels.n_classes, prices, sizes, binned, low, high)
    binning.integers.sort(axis=1)
    return binning


@cache
def _prices(max_bins: int) -> Array:
    """What it costs, in nats, to name each number of bins."""
    return np.array([elias_omega().codelength(b + 1) * math.log(2) for b in range(max_bins + 1)])


@kernel
def bin_of(x: float, low: float, high: float, size: int) -> int:
    """The bin of `x`. Values outside the range fall in the outer bins."""
    if x <= low:
        return 0
    if high - low == np.inf:
        x, low, high = x / 2, low / 2, high / 2
    return size - 1 if x >= high else min(int((x - low) / (high - low) * size), size - 1)


@kernel
def _survey(
    values: Array,
    categorical: Array,
    missing: Array,
    sizes: Array,
    binned: Array,
    low: Array,
    high: Array,
    integers: Array,
) -> None:
    """Find each numeric column's range, and its values if they are few whole numbers."""
    met = np.zeros((values.shape[1], 64), np.bool_)  # small integers skip the search below
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            x = values[i, j]
            small = 0 <= x < 64 and x == int(x)
            if small and met[j, int(x)]:
                continue
            if x != x or categorical[j]:
                missing[j] |= x != x
                continue
            if small:
                met[j, int(x)] = True
            low[j], high[j] = min(low[j], x), max(high[j], x)
            if binned[j]:
                continue
            known = False
            for v in range(sizes[j]):
                known |= integers[j, v] == x
            if known:
                continue
            if sizes[j] == integers.shape[1] or x != np.floor(x):
                binned[j] = True
            else:
                integers[j, sizes[j]] = x
                sizes[j] += 1


@kernel
def _choose_bins(
    values: Array,
    labels: Array,
    k: int,
    prices: Array,
    sizes: Array,
    binned: Array,
    low: Array,
    high: Array,
) -> None:
    """Minimise the price of the number of bins plus the add-half code of each bin's labels."""
    n = values.shape[0]
    cell_cost, bin_cost = np.zeros(n + 1), np.zeros(n + 1)
    for count in range(n):
        cell_cost[count + 1] = cell_cost[count] + math.log(count + 0.5)
        bin_cost[count + 1] = bin_cost[count] + math.log(count + k / 2)
    counts, column = np.zeros((len(prices), k), np.int64), np.empty(n)
    for j in range(values.shape[1]):
        if not binned[j]:
            continue
        for i in range(n):
            column[i] = values[i, j]
        sizes[j], best = 1, np.inf
        for size in range(2, len(prices) if low[j] < high[j] else 0):
            if size > sizes[j] + _PATIENCE:
                break
            for i in range(n):
                if column[i] == column[i]:
                    counts[bin_of(column[i], low[j], high[j], size), labels[i]] += 1
            cost = prices[size]
            for b in range(size):
                total = 0
                for c in range(k):
                    total += counts[b, c]
                    cost -= cell_cost[counts[b, c]]
                    counts[b, c] = 0
                cost += bin_cost[total]
            if cost < best - 1e-6:
                sizes[j], best = size, cost


@kernel
def _encode(
    values: Array,
    sizes: Array,
    binned: Array,
    low: Array,
    high: Array,
    integers: Array,
    categorical: Array,
    codes: Array,
) -> None:
    for start in range(0, len(values), 128):  # a batch of rows stays in the cache
        rows = range(np.uint64(start), np.uint64(min(start + 128, len(values))))
        for j in range(values.shape[1]):
            size, least, most = sizes[j], low[j], high[j]
            if categorical[j]:
                for i in rows:
                    x = values[i, j]
                    codes[i, j] = size if x != x else max(int(x), -1)
            elif binned[j]:
                for i in rows:
                    x = values[i, j]
                    codes[i, j] = size if x != x else bin_of(x, least, most, size)
            else:
                for i in rows:
                    x = values[i, j]
                    code = int(x - least) if 0 <= x - least < size else size
                    if code == size or integers[j, np.uint64(code)] != x:  # not consecutive
                        code = size if x != x else -1
                        for v in range(size):
                            code = v if integers[j, v] == x else code
                    codes[i, j] = code
