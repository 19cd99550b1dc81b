"""The trees: a randomised forest whose oldest trees are grown afresh as rows come in."""

import numpy as np

from ...._support.checks import Array
from ...._support.jit import inlined, kernel
from ...._support.shuffle import draw_seed

_TREES = 24
#: The most rows that a tree is grown on, and those that a cut is judged on, besides an eighth.
_SAMPLE, _JUDGED = 1 << 16, 128
#: How many rows of its own a node needs before they count as much as its parent's forecast.
_SHRINKAGES = (0.5, 32.0)
#: The fields of a node. A row goes to `_NEXT + 1` if its level is from `_LOW` to `_HIGH`, and
#: otherwise to `_NEXT`. A leaf has the column -1, and `_NEXT` is its number among the leaves.
_COLUMN, _LOW, _HIGH, _NEXT = range(4)


class Forest:
    """Each split is the best of a few random cuts, each between two rows with different targets.

    A node's forecast is its own mean, shrunk towards its parent's forecast, so the trees need no
    pruning. A row's target is an amount for one of the outputs: 1 for its class, or its value.
    """

    def __init__(self, ordered: Array, n_outputs: int, random: np.random.Generator) -> None:
        self._ordered, self._n_outputs, self._seed = ordered, n_outputs, draw_seed(random)
        self._trees: list[tuple[Array, Array, Array]] = []
        self._due, self._grown = 0.0, 0

    def learn(self, levels: Array, outputs: Array, amounts: Array, added: int) -> None:
        """Replace trees in proportion to the rows that are new, and more while trees are cheap."""
        rows, root = len(levels), np.sqrt(len(self._ordered))
        sample = min(rows, _SAMPLE, max(16 * _SAMPLE // self._n_outputs, 256))
        count, self._due = divmod(min(self._due + _TREES * (1.25 * added + 8) / rows, _TREES), 1)
        menus = self._menus()
        for _ in range(int(count)):
            tries = int(2 + root * 2 ** (self._grown % 4) / 2)  # some are greedy, and some not
            given = self._ordered, menus[self._grown % 2], outputs, amounts, self._n_outputs
            seed = (self._seed * 2**32 + self._grown) * 0x9E3779B97F4A7C15 % 2**63
            self._trees.append(_grow(levels, *given, sample, tries, seed))
            self._grown += 1
        del self._trees[:-_TREES]

    def _menus(self) -> tuple[Array, Array]:
        """Two lists of columns to draw from. One favours those that the trees have found useful."""
        columns = np.arange(len(self._ordered))
        if not self._trees or not (gains := self.importance().cumsum())[-1]:
            return columns, columns
        picks = (np.arange(2 * len(columns)) + 0.5) / (2 * len(columns))
        return np.append(columns, gains.searchsorted(picks * gains[-1])), columns

    def forecast(self, levels: Array) -> Array:
        """Rows by shrinkages by outputs."""
        votes = np.zeros((len(levels), 2 * self._n_outputs))
        for nodes, leaves, _ in self._trees:
            _vote(nodes, leaves, levels, votes)
        return votes.reshape(len(levels), 2, -1) / len(self._trees)

    def importance(self) -> Array:
        """How much the splits on each column have reduced the squared error."""
        gains: Array = np.cumsum([gains for _, _, gains in self._trees], axis=0)[-1]
        return gains


@inlined
def _below(state: Array, n: int) -> int:
    """A random number below `n`, from the top bits of Knuth's congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64((state[0] >> np.uint64(32)) * np.uint64(n) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def _within(level: int, low: int, high: int) -> bool:
    return np.uint64(level - low) <= np.uint64(high - low)  # type: ignore[return-value]


@kernel
def _grow(
    levels: Array,
    ordered: Array,
    menu: Array,
    outputs: Array,
    amounts: Array,
    k: int,
    sample: int,
    tries: int,
    seed: int,
) -> tuple[Array, Array, Array]:
    """One tree's nodes, its leaves' forecasts, and each column's gain."""
    state, rows, spare = (
        np.empty(1, np.uint64),
        np.empty(sample, np.uint32),
        np.empty(sample, np.uint32),
    )
    state[0] = seed
    # Distinct rows spread evenly over all, and shuffled: the first few of a node are a fair sample.
    for i in range(sample):
        other, first = _below(state, i + 1), i * len(levels) // sample
        rows[i] = rows[other]
        rows[other] = first + _below(state, (i + 1) * len(levels) // sample - first)
    nodes, leaves = np.empty((2 * sample, 4), np.int32), np.empty((sample, 2 * k))
    gains, sums = np.zeros(len(ordered)), np.zeros((2, k))
    # The smaller child goes first, so at most log2(rows) nodes wait, with their parents' forecasts.
    waiting, forecasts = np.empty((32, 3), np.int64), np.zeros((32, 2 * k))
    waiting[0, 0], waiting[0, 1], waiting[0, 2] = 0, 0, sample
    top, n_nodes, n_leaves = 0, 1, 0
    while top >= 0:
        node, start, stop = waiting[top, 0], waiting[top, 1], waiting[top, 2]
        size, is_mixed = stop - start, _add_up(rows, start, stop, outputs, amounts, sums)
        for s in range(2):
            prior = _SHRINKAGES[s] if node else 0.0
            for c in range(k):
                total = sums[0, c] + prior * forecasts[top, s * k + c]
                forecasts[top, s * k + c] = total / (size + prior)
        gain, column, low, high = 0.0, -1, 0, 0
        if is_mixed:
            gain, column, low, high = _best_cut(
                levels, ordered, menu, outputs, amounts, rows, start, stop, tries, state, sums
            )
        nodes[node, _COLUMN], nodes[node, _LOW], nodes[node, _HIGH] = column, low, high
        nodes[node, _NEXT] = n_leaves if column < 0 else n_nodes
        if column < 0:
            for c in range(2 * k):
                leaves[n_leaves, c] = forecasts[top, c]
            top, n_leaves = top - 1, n_leaves + 1
            continue
        gains[column] += gain
        middle, moved = start, 0
        for i in range(start, stop):
            row = rows[i]
            taken = _within(levels[row, column], low, high)
            rows[middle] = spare[moved] = row
            middle, moved = middle + 1 - taken, moved + taken
        for i in range(moved):
            rows[middle + i] = spare[i]
        outside, inside = (top + 1, top) if 2 * moved > size else (top, top + 1)
        waiting[outside, 0], waiting[outside, 1], waiting[outside, 2] = n_nodes, start, middle
        waiting[inside, 0], waiting[inside, 1], waiting[inside, 2] = n_nodes + 1, middle, stop
        for c in range(2 * k):
            forecasts[top + 1, c] = forecasts[top, c]
        top, n_nodes = top + 1, n_nodes + 2
    return nodes[:n_nodes], leaves[:n_leaves], gains


@inlined
def _add_up(
    rows: Array, start: int, stop: int, outputs: Array, amounts: Array, sums: Array
) -> bool:
    """Put the rows' total for each output in ``sums[0]``, and say whether their targets differ."""
    for c in range(sums.shape[1]):
        sums[0, c] = 0.0
    is_mixed, first = False, rows[start]
    for i in range(start, stop):
        row = rows[i]
        sums[0, outputs[row]] += amounts[row]
        is_mixed |= (outputs[row] != outputs[first]) | (amounts[row] != amounts[first])
    return is_mixed


@inlined
def _best_cut(
    levels: Array,
    ordered: Array,
    menu: Array,
    outputs: Array,
    amounts: Array,
    rows: Array,
    start: int,
    stop: int,
    tries: int,
    state: Array,
    sums: Array,
) -> tuple[float, int, int, int]:
    """The gain, the column and the range of levels; the column is -1 if no cut was found."""
    size, width = stop - start, len(menu)
    judged = min(size, _JUDGED + size // 8)
    if judged < size:
        _add_up(rows, start, start + judged, outputs, amounts, sums)
    best, column, low, high = -1.0, -1, 0, 0
    for _ in range(min(tries, 2 * size)):
        a = b = rows[start + _below(state, size)]
        at, j = _below(state, size), menu[_below(state, width)]
        while outputs[a] == outputs[b] and amounts[a] == amounts[b]:
            b, at = rows[start + at], at + 1 if at + 1 < size else 0
        for _ in range(2 * width):
            if levels[a, j] != levels[b, j]:
                break
            j = menu[_below(state, width)]
        one, other = levels[a, j] + 0, levels[b, j] + 0  # as 64-bit integers
        if one == other:
            continue
        first, last = 0, min(one, other) + _below(state, abs(one - other))
        if max(one, other) >= ordered[j]:
            first = last = one if one >= ordered[j] else other
        count, gain = 0, 0.0
        for c in range(sums.shape[1]):
            sums[1, c] = 0.0
        for i in range(start, start + judged):
            row = rows[i]
            taken = _within(levels[row, j], first, last)
            sums[1, outputs[row]] += amounts[row] * taken
            count += taken
        if 0 < count < judged:
            share = count / judged
            for c in range(sums.shape[1]):
                gap = sums[1, c] - share * sums[0, c]
                gain += gap * gap
            gain /= count * (1 - share)
        if gain > best:
            best, column, low, high = gain, j, first, last
    return best * size / judged, column, low, high


@kernel
def _vote(nodes: Array, leaves: Array, levels: Array, votes: Array) -> None:
    for i in range(len(levels)):
        node = np.uint64(0)
        while nodes[node, _COLUMN] >= 0:
            level = levels[i, np.uint64(nodes[node, _COLUMN])]
            taken = _within(level, nodes[node, _LOW], nodes[node, _HIGH])
            node = np.uint64(nodes[node, _NEXT] + taken)
        for c in range(votes.shape[1]):
            votes[i, c] += leaves[nodes[node, _NEXT], c]
