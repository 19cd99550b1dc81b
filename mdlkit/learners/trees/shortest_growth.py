"""Compiled growth of binary trees in which every test has a price in bits.

Each column is sorted once. A key holds a cell's rank above its row number, and a node owns the
same stretch of every column's keys, which stays sorted as nodes are split.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._support.checks import Array
from ..._support.jit import inlined, kernel
from ...data.table import Table

#: The fields of a node. Its children are LOW and LOW + 1, and come after it. A test of categories
#: sends ``members[FIRST:LAST]`` low. A test of numbers cuts between the rows BELOW and ABOVE.
#: HOLES says whether any of the node's cells in its column is missing.
COLUMN, LOW, START, STOP, BELOW, ABOVE, HOLES, MISSING_LOW, FIRST, LAST = range(10)
LEAF = -1
#: The rank of a missing cell.
MISSING = 2**31 - 1
_ROW = 2**32 - 1
#: So many columns are judged by looking a level ahead, which triples the work. It is spared in
#: nodes of up to _SMALL rows, and in tables of over _LARGE cells.
_RIVALS, _SMALL, _LARGE = 4, 16, 2**17
#: Savings within this many bits are equal, and the first test wins.
_TIE = 1e-7
# An unsigned index spares the check for a negative one.
_index = np.uint64


class Guide(NamedTuple):
    """What growth tries to predict: `labels` if there are `classes`, and otherwise `scores`."""

    classes: int
    labels: Array
    scores: Array
    #: What one more row adds to ``n lg n``.
    steps: Array


class Grown(NamedTuple):
    """A tree before pruning. A node owns ``rows[START:STOP]``."""

    nodes: Array
    #: The bits of each test: its column, and its threshold or categories.
    prices: Array
    rows: Array
    #: For each category that a test sends low, a row that holds it.
    members: Array


class _Work(NamedTuple):
    counts: Array
    gains: Array
    ends: Array
    waiting: Array
    lined: Array
    chosen: Array
    goes_low: Array
    trial: Array
    nets: Array
    categorical: Array
    rivals: int


def grow(table: Table, targets: Array, classes: int = 0) -> Iterator[Grown]:
    """Split each node by the test that saves most bits net of its price, even at a loss.

    `targets` are indexes of `classes`, or else numbers. A test that loses bits may open the way
    to tests that gain more, so growth ends only where the targets, or the rows, are all alike.
    One tree is greedy and one looks a level ahead, since either may prune to the shorter.
    """
    n, width = table.values.shape
    columns = table.values.T.copy()
    keys = columns.argsort(axis=1).astype(np.int64, copy=False)
    _add_ranks(columns, keys)
    del columns
    sizes, blank = np.arange(n + 1.0), np.zeros(n)
    labels, scores = (targets, blank) if classes else (blank, targets)
    steps = np.diff(sizes * np.log2(sizes.clip(min=1)))
    guide = Guide(classes, labels.astype(np.int32), scores.astype(float), steps)
    counts, gains, nets = np.zeros((2, max(classes, 1)), np.int64), np.empty(n), np.empty(width)
    ends, lined, chosen, goes_low, trial = np.empty((5, n), np.int64)
    scratch = counts, gains, ends, np.empty((32, 3)), lined, chosen, goes_low, trial, nets
    for rivals in (0, _RIVALS) if n * width <= _LARGE else (0,):
        work = _Work(*scratch, table.categorical, rivals)
        nodes, prices, own = np.zeros((2 * n, 10), np.int32), np.zeros(2 * n), keys.copy()
        nodes[0, STOP] = n
        count, members = _grow(own, guide, work, nodes, prices)
        yield Grown(nodes[:count], prices[:count] + math.log2(width), own[0] & _ROW, members)


@kernel
def _add_ranks(columns: Array, keys: Array) -> None:
    for j in range(len(keys)):
        rank, last = 0, columns[j, keys[j, 0]]
        for i in range(keys.shape[1]):
            x = columns[j, keys[j, i]]
            rank, last = rank + (x != last), x
            keys[j, i] |= (rank if x == x else MISSING) << 32


@kernel
def cut_bits(cut: int, cuts: int) -> float:
    """The price of one of `cuts` thresholds, which is found by halving their range.

    Each number of halvings is about as likely, so a rough threshold is cheaper than a fine one.
    """
    odds = 1.0
    while cuts > 1:
        levels, middle = math.frexp(cuts)[1], cuts // 2
        if cut == middle:
            return math.log2(odds * levels)
        odds *= levels / (levels - 1) * (2 if cuts > 2 else 1)
        cut, cuts = (cut, middle) if cut < middle else (cut - middle - 1, cuts - middle - 1)
    return math.log2(odds)


@kernel
def group_bits(size: int, categories: int) -> float:
    """The price of parting `size` categories from the others: the smaller number, then which."""
    ways = math.lgamma(categories + 1) - math.lgamma(size + 1) - math.lgamma(categories - size + 1)
    return math.log2(categories // 2) + ways / math.log(2) - (2 * size == categories)


@inlined
def _gains(
    keys: Array, guide: Guide, counts: Array, gains: Array, ends: Array
) -> tuple[int, float]:
    """Part the first ``ends[c]`` rows from the others wherever the rank changes.

    That saves ``gains[c]`` bits. Returns the number of such cuts, and the greatest saving.
    """
    n, labels, steps, scores = len(keys), guide.labels, guide.steps, guide.scores
    cuts, most = 0, 0.0
    if guide.classes:
        counts[:] = 0
        for i in range(n):
            label = _index(labels[_index(keys[i] & _ROW)])
            counts[0, label] += 1
        gain = 0.0
        for i in range(n - 1):
            label = _index(labels[_index(keys[i] & _ROW)])
            high, low = counts[0, label] - 1, counts[1, label]
            counts[0, label], counts[1, label] = high, low + 1
            gain += steps[_index(low)] - steps[_index(high)] + steps[_index(n - 1 - i)] - steps[i]
            gains[_index(cuts)], ends[_index(cuts)] = gain, i + 1
            cuts += keys[_index(i + 1)] >> 32 != keys[i] >> 32
            most = max(most, gain)
        return cuts, most
    origin, total, squares = scores[keys[0] & _ROW], 0.0, 0.0
    for i in range(n):
        x = scores[_index(keys[i] & _ROW)] - origin
        total, squares = total + x, squares + x * x
    mean, low_sum, scale = origin + total / n, 0.0, n / (squares - total * total / n)
    for i in range(1, n):
        low_sum += scores[_index(keys[i - 1] & _ROW)] - mean
        if keys[i] >> 32 != keys[i - 1] >> 32:
            gains[cuts], ends[cuts] = scale * low_sum * low_sum / (i * (n - i)), i
            cuts, most = cuts + 1, max(most, gains[cuts])
    # Explaining a share r of the variance saves -n/2 lg(1 - r). Its tangent at the best r spares
    # a logarithm for each row, and 1/n keeps it finite.
    left, half = 1 + 1 / n - most, n / (2 * math.log(2))
    nats = -math.log(left / (1 + 1 / n))
    for cut in range(cuts):
        gains[cut] = half * ((gains[cut] - most) / left + nats)
    return cuts, half * nats


@inlined
def _best_cut(gains: Array, most: float, floor: float, waiting: Array) -> tuple[int, float]:
    """The first threshold with the best net saving above `floor`, or -1; and its `cut_bits`.

    Each halving adds to the price, so a range is passed over once `most` could not pay it.
    """
    best, found, price, dearest = floor, -1, 0.0, 2.0 ** (most - floor + _TIE)
    start, cuts, odds, top = 0, len(gains), 1.0, 0
    while cuts or top:
        if not cuts:
            top -= 1
            start, cuts, odds = int(waiting[top, 0]), int(waiting[top, 1]), waiting[top, 2]
        levels, middle = math.frexp(cuts)[1], cuts // 2
        if odds * levels > dearest:
            cuts = 0
            continue
        cut = start + middle
        if gains[cut] > best - _TIE:
            bits = math.log2(odds * levels)
            if gains[cut] - bits > best + (-_TIE if cut < found else _TIE):
                best, found, price = gains[cut] - bits, cut, bits
                dearest = 2.0 ** (most - best + _TIE)
        odds *= levels / (levels - 1) * (2 if cuts > 2 else 1)
        waiting[top, 0], waiting[top, 1], waiting[top, 2] = cut + 1, cuts - middle - 1, odds
        cuts, top = middle, top + (cuts > 2)
    return found, price


@inlined
def _best_group(gains: Array, floor: float) -> tuple[int, float]:
    """As `_best_cut`, for categories that are lined up, at the price of `group_bits`."""
    best, found, price = floor, -1, 0.0
    for cut in range(len(gains)):
        if gains[cut] > best:
            bits = group_bits(cut + 1, len(gains) + 1)
            if gains[cut] - bits > best + _TIE:
                best, found, price = gains[cut] - bits, cut, bits
    return found, price


@inlined
def _by_share(keys: Array, guide: Guide, label: int, lined: Array) -> None:
    """Line up the rows with their categories in order of mean score, or of a label's share."""
    starts, means, count = np.empty(len(keys) + 1, np.int64), np.zeros(len(keys)), 0
    for i in range(len(keys)):
        if i == 0 or keys[i] >> 32 != keys[i - 1] >> 32:
            starts[count], count = i, count + 1
        row = _index(keys[i] & _ROW)
        means[count - 1] += (guide.labels[row] == label) if guide.classes else guide.scores[row]
    starts[count], end = len(keys), 0
    for c in range(count):
        means[c] /= starts[c + 1] - starts[c]
    for c in np.argsort(means[:count], kind="mergesort"):
        for i in range(starts[c], starts[c + 1]):
            lined[end], end = keys[i], end + 1


@inlined
def _missing_first(keys: Array, lined: Array) -> None:
    present = len(keys)
    while keys[present - 1] >> 32 == MISSING:
        present -= 1
    for i in range(len(keys)):
        lined[i - present + (len(keys) if i < present else 0)] = keys[i]


@kernel
def _best_test(
    keys: Array, categorical: bool, guide: Guide, label: int, work: _Work, floor: float
) -> tuple[float, int, float]:
    """The net saving, number of low rows and price of a column's best test, if it beats `floor`.

    The rows are then left in `work.chosen`, in the order that the test cuts.
    """
    size, best, place, price, distinct = len(keys), floor, 0, 0.0, 1
    for i in range(1, size if categorical else 0):
        distinct += keys[i] >> 32 != keys[i - 1] >> 32
    holes = keys[-1] >> 32 == MISSING and not categorical
    for missing_low in range((1 + holes) * (keys[0] >> 32 != keys[-1] >> 32)):
        line = work.lined[:size]
        if missing_low:
            _missing_first(keys, line)
        elif distinct > 2:
            _by_share(keys, guide, label, line)
        else:
            line = keys
        cuts, most = _gains(line, guide, work.counts, work.gains, work.ends)
        if most <= best:
            continue
        if categorical:
            cut, bits = _best_group(work.gains[:cuts], best)
        else:
            cut, bits = _best_cut(work.gains[:cuts], most, best + holes, work.waiting)
        if cut >= 0:
            best, place, price = work.gains[cut] - (bits + holes), work.ends[cut], bits + holes
            for i in range(size):
                work.chosen[i] = line[i]
    return best, place, price


@inlined
def _best_column(keys: Array, start: int, stop: int, guide: Guide, label: int, work: _Work) -> int:
    """The column to test, or LEAF. The best few are judged with the tests that would follow."""
    size, width, kinds, nets = stop - start, len(keys), work.categorical, work.nets
    for j in range(width):
        nets[j] = _best_test(keys[j, start:stop], kinds[j], guide, label, work, -np.inf)[0]
    column = nets.argmax() if nets.max() > -np.inf else LEAF
    best, toll, own = -np.inf, 2.0 + math.log2(width), work.trial[:size]
    for _ in range(work.rivals if size > _SMALL else 0):
        j = int(nets.argmax())
        if nets[j] == -np.inf:
            break
        net, place, _ = _best_test(keys[j, start:stop], kinds[j], guide, label, work, -np.inf)
        for i in range(size):
            work.goes_low[work.chosen[i] & _ROW] = i < place
        low, high, nets[j] = toll, toll, -np.inf
        split_low = not _alike(work.chosen[:place], guide)
        split_high = not _alike(work.chosen[place:size], guide)
        for other in range(width):
            _partition(keys[other, start:stop], work.goes_low, own, work.lined)
            if split_low:
                low = _best_test(own[:place], kinds[other], guide, label, work, low)[0]
            if split_high:
                high = _best_test(own[place:], kinds[other], guide, label, work, high)[0]
        if net + low + high > best + _TIE:
            best, column = net + low + high, j
    return int(column)


@inlined
def _commonest(keys: Array, guide: Guide, counts: Array) -> int:
    counts[:] = 0
    for key in keys:
        counts[guide.labels[key & _ROW]] += 1
    return int(counts.argmax())


@inlined
def _alike(keys: Array, guide: Guide) -> bool:
    first = keys[0] & _ROW
    for key in keys:
        row = key & _ROW
        if guide.labels[row] != guide.labels[first] or guide.scores[row] != guide.scores[first]:
            return False
    return True


@inlined
def _partition(keys: Array, goes_low: Array, out: Array, spare: Array) -> None:
    """Put the low rows first in `out`, which may be `keys`, keeping the order on each side."""
    low, high = 0, 0
    for i in range(len(keys)):
        key = keys[i]
        out[_index(low)] = spare[_index(high)] = key
        side = goes_low[_index(key & _ROW)]
        low, high = low + side, high + 1 - side
    for i in range(high):
        out[low + i] = spare[i]


@kernel
def _grow(keys: Array, guide: Guide, work: _Work, nodes: Array, prices: Array) -> tuple[int, Array]:
    """Fill in the nodes; return their number, and a row for each category that is sent low."""
    chosen, goes_low, members = work.chosen, work.goes_low, [np.int64(0)][:0]
    waiting, top, count = np.zeros(len(nodes), np.int64), 1, 1
    while top:
        top -= 1
        node = waiting[top]
        start, stop = nodes[node, START] + 0, nodes[node, STOP] + 0
        size, nodes[node, COLUMN] = stop - start, LEAF
        if _alike(keys[0, start:stop], guide):
            continue
        label = _commonest(keys[0, start:stop], guide, work.counts[0])
        column = nodes[node, COLUMN] = _best_column(keys, start, stop, guide, label, work)
        if column == LEAF:
            continue
        own, categorical = keys[column, start:stop], work.categorical[column]
        _, place, prices[node] = _best_test(own, categorical, guide, label, work, -np.inf)
        # What training did not see goes to the larger side, and for categories that is high.
        flip = categorical and 2 * place > size
        lows, last = size - place if flip else place, keys[column, stop - 1]
        nodes[node, BELOW], nodes[node, ABOVE] = chosen[place - 1] & _ROW, chosen[place] & _ROW
        for i in range(size):
            goes_low[chosen[i] & _ROW] = (i < place) != flip
        seen = nodes[node, HOLES] = last >> 32 == MISSING
        nodes[node, MISSING_LOW] = goes_low[last & _ROW] if seen else 2 * lows > size
        nodes[node, FIRST] = len(members)
        for i in range(start, stop if categorical else start):
            key = keys[column, i]
            if goes_low[key & _ROW] and (i == start or key >> 32 != keys[column, i - 1] >> 32):
                members.append(key & _ROW)
        nodes[node, LAST], nodes[node, LOW] = len(members), count
        for j in range(len(keys)):
            _partition(keys[j, start:stop], goes_low, keys[j, start:stop], work.lined)
        nodes[count, START], nodes[count, STOP] = start, start + lows
        nodes[count + 1, START], nodes[count + 1, STOP] = start + lows, stop
        waiting[top], waiting[top + 1] = count + 1, count
        top, count = top + 2, count + 2
    return count, np.array(members)
