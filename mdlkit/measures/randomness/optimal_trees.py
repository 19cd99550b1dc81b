"""Branch and bound for the cheapest tree that fits a set of inputs.

A subtree's cost does not depend on where it hangs, so bounds are memoised on the set of inputs
alone. A set is known by the sum of its inputs' random 128-bit keys. Costs are integers, and
count what the splits add to a single leaf.
"""

import numpy as np

from ..._support.budget import Budget
from ..._support.checks import Array
from ..._support.jit import kernel

#: The memo's most slots, of 32 bytes each. At most half are filled.
MAX_SLOTS = 1 << 23
_WORK_AT_A_TIME = 1_000_000
#: The steps that a call of the kernel takes beside its work.
_CALL_STEPS = 5_000
_NEVER = 1 << 62
_DONE, _PAUSED, _TOO_DEEP = range(3)

# A set of inputs: its key, a lower bound on its cost, and the test that attains it or else _OPEN.
# Outside the memo, it also has a place in the arena.
_KEY, _KEY2, _BOUND, _TEST, _START, _STOP = range(6)
_OPEN, _LEAF = -1, -2
# A frame adds: the cost to beat, the least bound of the tests that failed, the free part of the
# arena, the position of the next column, the end of that column's parts, and the parts of the
# test on trial with the next to solve, the test itself and its bound.
_BEST, _LEAST, _TOP, _NEXT, _END, _FIRST, _LAST, _PART, _TRIAL, _TOTAL = range(6, 16)


class Prover:
    """The search, with a memo that lasts from one call to the next.

    Parameters
    ----------
    cells : ndarray, (columns, inputs)
    ordered : ndarray of bool
        The columns that are cut at a threshold. The others get a branch for each value.
    columns : ndarray
        The columns to try, in order.
    price : ndarray of int
        What a test of each column adds to the cost.
    allowed : ndarray of int, (inputs, words)
        A bit for each label that an input may get.
    """

    _memo: Array
    _filled: int

    def __init__(
        self, cells: Array, ordered: Array, columns: Array, price: Array, allowed: Array
    ) -> None:
        n = cells.shape[1]
        self._keys = np.random.default_rng(0).integers(-(2**63), 2**63, (n, 2))
        self._arena = np.empty(min(n * n, 4_000_000) + 4 * n, np.int64)
        self._parts = np.empty((min(n * n, 1_000_000) + 4 * n, 6), np.int64)
        self._frames = np.empty((min(n, 10_000) + 2, 16), np.int64)
        self._data = (cells, ordered, columns, price, cells.max(axis=1), allowed, self._keys)
        self._floor = int(price[columns].min())
        self._forget()

    def solve(self, inputs: Array, limit: int, budget: Budget) -> int | None:
        """The least cost for inputs that need a split, or a bound on it of at least `limit`.

        None if the budget or the memory ran out.
        """
        self._arena[: len(inputs)] = inputs
        key = self._keys[inputs].sum(axis=0)
        root = (*key, self._floor, _OPEN, 0, len(inputs), limit, _NEVER, len(inputs))
        self._frames[0] = (*root, 0, 0, 0, 0, 0, _OPEN, 0)
        depth, space = 0, (self._arena, self._parts, self._frames)
        while budget.allows():
            if 2 * self._filled > len(self._memo):  # Earlier calls may have crowded it, too.
                if len(self._memo) >= MAX_SLOTS:
                    self._forget()
                    break
                self._memo = _rehash(self._memo, np.zeros((4 * len(self._memo), 4), np.int64))
            status, depth, self._filled, work = _search(
                *self._data, *space, self._memo, self._floor, depth, self._filled
            )
            budget.spend(_CALL_STEPS + work)
            if status == _DONE:
                return int(self._frames[0, _BOUND])
            if status == _TOO_DEEP:
                self._forget()
                break
        return None

    def best_test(self, inputs: Array) -> tuple[int, int]:
        """The column and the cut at the root of the cheapest tree for a solved set."""
        slot = _slot(self._memo, *self._keys[inputs].sum(axis=0))
        return divmod(int(self._memo[slot, _TEST]), 1 << 32)

    def _forget(self) -> None:
        self._memo, self._filled = np.zeros((1 << 13, 4), np.int64), 0


def compile_memo() -> None:
    """Load the kernels that a small search never reaches."""
    memo = np.zeros((1, 4), np.int64)
    _slot(_rehash(memo, memo), 0, 0)


@kernel
def _search(
    cells: Array,
    ordered: Array,
    columns: Array,
    price: Array,
    highest: Array,
    allowed: Array,
    keys: Array,
    arena: Array,
    parts: Array,
    frames: Array,
    memo: Array,
    floor: int,
    depth: int,
    filled: int,
) -> tuple[int, int, int, int]:
    """Go on from the frame at `depth` for a while."""
    scratch, work = np.empty(max(17, allowed.shape[1]), np.int64), 0
    while work < _WORK_AT_A_TIME:
        frame = frames[depth]
        size, base = frame[_STOP] - frame[_START], frames[depth - 1, _END] if depth else 0
        work += 8
        exhausted = frame[_TRIAL] == _OPEN and frame[_LAST] == frame[_END]
        if frame[_BOUND] >= frame[_BEST] or (exhausted and frame[_NEXT] == len(columns)):
            # Finish the set, and tell its parent.
            if frame[_TEST] != _OPEN:
                frame[_BOUND] = frame[_BEST]
            elif frame[_BOUND] < frame[_BEST]:
                frame[_BOUND] = frame[_LEAST]
            slot = _slot(memo, frame[_KEY], frame[_KEY2])
            filled += memo[slot, _BOUND] == 0
            if memo[slot, _BOUND] == 0 or memo[slot, _TEST] == _OPEN:
                for field in range(4):
                    memo[slot, field] = frame[field]
            if depth == 0:
                return _DONE, depth, filled, work
            depth -= 1
            parent = frames[depth]
            parent[_TOTAL] += frame[_BOUND] - parts[parent[_PART], _BOUND]
            parts[parent[_PART], _BOUND] = frame[_BOUND]
            parent[_BOUND] = max(parent[_BOUND], frame[_BOUND])  # no subset costs more
            parent[_PART] += 1
            if 2 * filled > len(memo):
                return _PAUSED, depth, filled, work
        elif exhausted:
            # List the parts into which the next column divides the set.
            j, top = columns[frame[_NEXT]], frame[_TOP]
            frame[_NEXT] += 1
            if price[j] >= frame[_BEST]:
                frame[_LEAST] = min(frame[_LEAST], price[j])
                continue
            if top + 2 * size > len(arena) or base + 2 * size > len(parts):
                return _TOO_DEEP, depth, filled, work
            work += size // 2 if highest[j] == 1 else 3 * size
            frame[_LAST] = frame[_END] = base
            if _sort(cells, j, highest[j], arena, frame[_START], size, top, scratch):
                frame[_END] = _divide(ordered[j], allowed, keys, arena, frame, parts, scratch)
        elif frame[_TRIAL] == _OPEN:
            # Put the column's next test on trial, with what is known of its parts.
            j, first = columns[frame[_NEXT] - 1], frame[_LAST]
            frame[_FIRST] = frame[_PART] = first
            frame[_LAST] = first + 2 if ordered[j] else frame[_END]
            frame[_TRIAL] = j << 32 | arena[parts[first, _STOP] - 1] >> 32
            frame[_TOTAL] = price[j]
            for p in range(first, frame[_LAST]):
                if parts[p, _TEST] == _OPEN:
                    parts[p, _BOUND] = floor
                    slot = _slot(memo, parts[p, _KEY], parts[p, _KEY2])
                    if memo[slot, _BOUND]:
                        parts[p, _BOUND], parts[p, _TEST] = memo[slot, _BOUND], memo[slot, _TEST]
                    if p == first > base:  # The low side holds that of the cut before.
                        parts[p, _BOUND] = max(parts[p, _BOUND], parts[p - 2, _BOUND])
                    frame[_TOTAL] += parts[p, _BOUND]
                    frame[_BOUND] = max(frame[_BOUND], parts[p, _BOUND])
        elif frame[_TOTAL] >= frame[_BEST]:
            frame[_LEAST], frame[_TRIAL] = min(frame[_LEAST], frame[_TOTAL]), _OPEN
        elif frame[_PART] == frame[_LAST]:
            frame[_BEST], frame[_TEST], frame[_TRIAL] = frame[_TOTAL], frame[_TRIAL], _OPEN
        elif parts[frame[_PART], _TEST] != _OPEN:
            frame[_PART] += 1
        elif depth + 1 == len(frames):
            return _TOO_DEEP, depth, filled, work
        else:
            depth += 1
            child = frames[depth]
            for field in range(16):
                child[field] = parts[frame[_PART], field] if field < 6 else 0
            child[_BEST] = frame[_BEST] - frame[_TOTAL] + child[_BOUND]
            child[_LEAST], child[_TOP], child[_TRIAL] = _NEVER, frame[_TOP] + size, _OPEN
    return _PAUSED, depth, filled, work


@kernel
def _sort(
    cells: Array, j: int, highest: int, arena: Array, start: int, size: int, top: int, place: Array
) -> bool:
    """Radix-sort a set into ``arena[top:]`` as ``value << 32 | input``, unless `j` is constant."""
    if highest == 1:  # One pass does it, filling from both ends.
        low, high = top, top + size - 1
        for i in range(start, start + size):
            row = arena[i] & 0xFFFFFFFF
            value = np.int64(cells[j, row])
            arena[low] = arena[high] = value << 32 | row
            low, high = low + 1 - int(value), high - int(value)
        return top < low < top + size
    source, target, varying = top + size, top, 0
    for i in range(size):
        row = arena[start + i] & 0xFFFFFFFF
        arena[source + i] = np.int64(cells[j, row]) << 32 | row
        varying |= (arena[source + i] ^ arena[source]) >> 32
    shift, digits = 32, min(highest, 15) + 1
    while varying:
        for digit in range(digits + 1):
            place[digit] = 0
        for i in range(source, source + size):
            place[(arena[i] >> shift & 15) + 1] += 1
        for digit in range(digits):
            place[digit + 1] += place[digit]
        for i in range(source, source + size):
            digit = arena[i] >> shift & 15
            arena[target + place[digit]] = arena[i]
            place[digit] += 1
        source, target, shift, varying = target, source, shift + 4, varying >> 4
    if shift > 32 and source != top:
        for i in range(size):
            arena[top + i] = arena[source + i]
    return shift > 32


@kernel
def _divide(
    by_cuts: bool,
    allowed: Array,
    keys: Array,
    arena: Array,
    frame: Array,
    parts: Array,
    bits: Array,
) -> int:
    """List a part for each value of the sorted set, or two for each cut; return where they end."""
    start, end = frame[_TOP], frame[_END]
    stop = start + frame[_STOP] - frame[_START]
    low_leaf = start + _agreeing(allowed, arena, start, stop, 1, bits) if by_cuts else 0
    high_leaf = stop - _agreeing(allowed, arena, stop - 1, start - 1, -1, bits) if by_cuts else 0
    key = key2 = 0
    for i in range(start + 1, stop + 1):
        key += keys[arena[i - 1] & 0xFFFFFFFF, 0]
        key2 += keys[arena[i - 1] & 0xFFFFFFFF, 1]
        if i < stop and arena[i] >> 32 == arena[i - 1] >> 32:
            continue
        if not by_cuts:
            is_leaf = _agreeing(allowed, arena, start, i, 1, bits) == i - start
            _put(parts, end, key, key2, start, i, is_leaf)
            end, start, key, key2 = end + 1, i, 0, 0
        elif i < stop:
            if i <= low_leaf:  # Of the cuts that leave a leaf on one side, the widest is best.
                end = frame[_END]
            _put(parts, end, key, key2, start, i, i <= low_leaf)
            _put(parts, end + 1, frame[_KEY] - key, frame[_KEY2] - key2, i, stop, i >= high_leaf)
            end += 2
            if i >= high_leaf:
                break
    return int(end)


@kernel
def _put(parts: Array, p: int, key: int, key2: int, start: int, stop: int, is_leaf: bool) -> None:
    parts[p, _KEY], parts[p, _KEY2], parts[p, _START], parts[p, _STOP] = key, key2, start, stop
    parts[p, _BOUND], parts[p, _TEST] = 0, _LEAF if is_leaf else _OPEN


@kernel
def _agreeing(allowed: Array, arena: Array, start: int, stop: int, step: int, bits: Array) -> int:
    """How many inputs in a row, from `start` on, can share a label."""
    i = start
    while i != stop:
        shared = 0
        for word in range(allowed.shape[1]):
            bits[word] = allowed[arena[i] & 0xFFFFFFFF, word] & (-1 if i == start else bits[word])
            shared |= bits[word]
        if not shared:
            break
        i += step
    return abs(i - start)


@kernel
def _slot(memo: Array, key: int, key2: int) -> int:
    """The slot that holds a key, or the empty one where it belongs."""
    slot = key & (len(memo) - 1)
    while memo[slot, _BOUND] and (memo[slot, _KEY] != key or memo[slot, _KEY2] != key2):
        slot = (slot + 1) & (len(memo) - 1)
    return slot


@kernel
def _rehash(memo: Array, larger: Array) -> Array:
    for old in range(len(memo)):
        if memo[old, _BOUND]:
            slot = _slot(larger, memo[old, _KEY], memo[old, _KEY2])
            for field in range(4):
                larger[slot, field] = memo[old, field]
    return larger
