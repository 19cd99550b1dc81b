"""The search for a short rule list.

Rules are first sketched one after another, each on the rows that the earlier ones leave. Then
the list is revised for as long as that shortens the message: a rule is regrown, moved or
dropped, an exception is put before it, or a rule is added at the end.
"""

import heapq
import math
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from ..._support.budget import Budget
from ..._support.checks import Array
from ...data.table import Table
from ...data.targets import Labels
from .growth import (
    ABOVE,
    BINS,
    RANK,
    Sample,
    best_cut,
    grow,
    label_bits,
    passing,
    rule_bits,
    savings,
)
from .language import RELATIONS, Column, Conjunction, Rules, columns_of

#: The steps that a second of `time_limit` stands for.
STEPS_PER_SECOND = 200_000_000
_NO_CONDITIONS = np.empty((0, 3), np.int64)
_ANY_COLUMN = -1
_TOLERANCE = 1e-6
#: Revision ends with a round that saves less than this share of the message.
_WORTHWHILE = 1e-3
#: The steps of a call from Python, and the most for trying each column as a rule's first.
_CALL_STEPS, _SWEEP_STEPS = 3_000, 20_000_000


class Found(NamedTuple):
    """A rule list, the labels that each rule took (the default last), and the two parts' bits."""

    rules: Rules
    counts: Array
    model_bits: float
    data_bits: float


class Search:
    """A rule list in the making, and the position of the rule that owns each row."""

    def __init__(self, table: Table, labels: Labels) -> None:
        self._columns = [column for column in columns_of(table) if column.relations]
        self._sample = _sample(self._columns, table, labels)
        self._rules: list[Array] = []
        self._owners = np.zeros(len(table), np.int64)
        self._counts = labels.counts()[None].astype(np.int64)
        self._without_rules = self._found()

    def sketch(self) -> None:
        """Make a first list, however long that takes."""
        self._extend(Budget(), sketch=True)

    def revise(self, budget: Budget) -> Found:
        """Shorten the list. With no budget, rules are only moved or dropped."""
        bits = self._bits()
        while True:
            enough, position = bits * (1 - _WORTHWHILE), 0
            for _ in range(len(self._rules)):
                position += self._regrow(position, budget)
            self._add(budget)
            if self._bits() > enough:
                # Where columns tell only together, as in parity, no first condition stands out.
                sweep = budget.part(at_most=_SWEEP_STEPS)
                for column in range(len(self._columns)):
                    self._add(sweep, column)
            if (bits := self._bits()) >= enough or not budget.allows():
                return min(
                    self._without_rules, self._found(), key=lambda f: f.model_bits + f.data_bits
                )

    def _add(self, budget: Budget, column: int = _ANY_COLUMN) -> None:
        """Add exceptions and last rules, each with a first new condition on this column."""
        for position in reversed(range(len(self._rules))):
            self._add_exception(position, budget, column)
        self._extend(budget, column)

    def _extend(self, budget: Budget, column: int = _ANY_COLUMN, sketch: bool = False) -> None:
        """Add rules at the end while one pays. Each class's last saving stands for its next."""
        waiting = [(-math.inf, label) for label in np.flatnonzero(self._counts[-1] > 1).tolist()]
        while waiting and budget.allows():
            label, rows = heapq.heappop(waiting)[1], self._reaching(end := len(self._rules))
            rule, bits = self._grow(rows, label, _NO_CONDITIONS, budget, column, sketch)
            if len(rule):
                if not waiting or -bits <= waiting[0][0]:
                    self._insert(end, self._recut(rule, rows, budget))
                heapq.heappush(waiting, (-bits, label))

    def _regrow(self, position: int, budget: Budget) -> bool:
        """Replace a rule by its best variant, at the best position; return whether one pays."""
        label = int(self._counts[position].argmax())
        old, rows = self._remove(position), self._reaching(position)
        budget.spend(_CALL_STEPS * len(self._rules) // 8 + 3 * len(self._owners))
        droppable = range(len(old) if len(old) > 1 and budget.allows() else 0)
        shorter = [old[np.arange(len(old)) != c] for c in droppable]
        starts = (old, *shorter, _NO_CONDITIONS)
        grown = [self._grow(rows, label, start, budget) for start in starts if budget.allows()]
        best = max(grown, key=itemgetter(1), default=(old, 0))[0]
        recut = self._recut(best if len(best) else old, rows, budget)
        variants = {rule.tobytes(): rule for rule in (old, best, recut, *shorter) if len(rule)}
        placed = (self._placed(rule, position, budget) for rule in variants.values())
        bits, place, rule = max(placed, key=itemgetter(0))
        if pays := bool(bits > 0):
            self._insert(place, rule)
        return pays

    def _recut(self, rule: Array, rows: Array, budget: Budget) -> Array:
        """Move each threshold to where it saves most. Growth judges one only roughly."""
        rule, cells = rule.copy(), self._sample.cells
        for c, (j, relation, _) in enumerate(rule.tolist()):
            if relation <= ABOVE and self._sample.cuts[j] > 1 and budget.allows():
                kept = passing(cells, rows, rule[np.arange(len(rule)) != c])
                kept = kept[(ranks := cells[kept, j]) >= 0]
                kept = kept[
                    np.argsort(ranks[ranks >= 0] * (-1 if relation == ABOVE else 1), kind="stable")
                ]
                rule[c, RANK] = best_cut(self._sample, kept, self._owners, self._counts, rule[c])
                budget.spend(2 * _CALL_STEPS + len(rows) + 25 * len(kept))
        return rule

    def _placed(self, rule: Array, position: int, budget: Budget) -> tuple[float, int, Array]:
        """The most bits that a rule can save, and where; at `position` on a tie."""
        rows = passing(self._sample.cells, np.arange(len(self._owners)), rule)
        budget.spend(_CALL_STEPS + 2 * len(self._owners) + self._counts.size)
        bits = savings(self._sample, rows, self._owners, self._counts)
        place = int(bits.argmax()) if bits.max() > bits[position] + _TOLERANCE else position
        return bits[place] - rule_bits(self._sample, rule), place, rule

    def _add_exception(self, position: int, budget: Budget, column: int) -> None:
        """Put a rule before this one, for the class that it most often gets wrong, if that pays."""
        label = int(np.argsort(-self._counts[position], kind="stable")[1])
        if self._counts[position, label] > 1 and budget.allows():
            rows, starts = self._reaching(position), (_NO_CONDITIONS, self._rules[position])
            grown = [self._grow(rows, label, start, budget, column) for start in starts]
            rule, _ = max(grown, key=itemgetter(1))
            if len(rule):
                self._insert(position, rule)

    def _grow(
        self,
        rows: Array,
        label: int,
        start: Array,
        budget: Budget,
        column: int = _ANY_COLUMN,
        sketch: bool = False,
    ) -> tuple[Array, float]:
        state = passing(self._sample.cells, rows, start), self._owners, self._counts
        rule, bits, steps = grow(self._sample, *state, label, start, column, sketch)
        budget.spend(_CALL_STEPS + steps + len(rows))
        return rule, bits

    def _reaching(self, position: int) -> Array:
        return np.flatnonzero(self._owners >= position)

    def _insert(self, position: int, rule: Array) -> None:
        rows = self._reaching(position)
        self._owners[rows] += 1
        self._owners[passing(self._sample.cells, rows, rule)] = position
        self._rules.insert(position, rule)
        self._count()

    def _remove(self, position: int) -> Array:
        removed, rows = self._rules.pop(position), np.flatnonzero(self._owners == position)
        self._owners -= self._owners > position
        self._owners[rows] = len(self._rules)
        for later in reversed(range(position, len(self._rules))):
            self._owners[passing(self._sample.cells, rows, self._rules[later])] = later
        self._count()
        return removed

    def _count(self) -> None:
        k = self._counts.shape[1]
        pairs = self._owners * k + self._sample.labels
        self._counts = np.bincount(pairs, minlength=(len(self._rules) + 1) * k).reshape(-1, k)

    def _parts(self) -> tuple[float, float]:
        """The bits of the rules, and of the labels given them."""
        classes = len(self._counts) * math.log2(self._counts.shape[1])
        rules = 1 + sum(rule_bits(self._sample, rule) for rule in self._rules)
        labels = sum(label_bits(self._sample, counts) for counts in self._counts)
        return rules + classes, max(labels - classes, 0.0)

    def _bits(self) -> float:
        return sum(self._parts())

    def _found(self) -> Found:
        *labels, default = self._counts.argmax(axis=1).tolist()
        conditions = (
            tuple(self._columns[j].condition(RELATIONS[r], rank) for j, r, rank in sorted(rule))
            for rule in map(np.ndarray.tolist, self._rules)
        )
        rules = Rules(tuple(map(Conjunction, conditions, labels)), default)
        return Found(rules, self._counts, *self._parts())


def _sample(columns: list[Column], table: Table, labels: Labels) -> Sample:
    cells = np.empty((len(table), len(columns)), np.int32)
    for j, column in enumerate(columns):
        cells[:, j] = column.ranks(table)
    fields = [
        (len(c.values) - 1, "<=" in c.relations, c.named.start, c.named.stop, len(c.relations))
        for c in columns
    ]
    highest, ordered, *named, relations = np.array(fields, np.int64).reshape(-1, 5).T.copy()
    shifts = ordered * np.frexp(highest // BINS)[1]
    offsets = np.r_[0, np.cumsum((highest >> shifts) + 2)]
    counts, prior = np.arange(len(table) + 2), 1 / labels.n_classes
    for_rows, for_class = ((gammaln(counts + a) - gammaln(a)) / math.log(2) for a in (1, prior))
    by_column = highest * ordered, np.column_stack(named), relations, shifts, offsets
    return Sample(cells, labels.codes.astype(np.int64), *by_column, for_rows, for_class)
