"""Rule lists over the columns of a table, and their code for a receiver who has the table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..._support.checks import Array, show
from ...codes.core.choices import one_of
from ...codes.core.code import Code, Steps
from ...codes.core.combinators import list_of, record
from ...codes.core.language import language, named, reject
from ...codes.counting.enumerative import subset
from ...codes.integers.classic import unary
from ...codes.integers.numbers import from_zero
from ...codes.symbols.weights import Counts
from ...data.distinct import Inputs
from ...data.table import Table

RELATIONS = ("<=", ">", "=", "!=")
#: A column of at most this many whole numbers may hold categories, so rules can name its values.
#: It is part of the format.
_FEW_VALUES = 12


class Condition(NamedTuple):
    """A test of one column of a `Table`. The `value` None stands for a missing cell.

    A missing number is neither above nor below a threshold.
    """

    column: int
    relation: str
    value: float | None

    def holds(self, cells: Array) -> Array:
        """Whether each cell of the column passes."""
        if self.relation in ("<=", ">"):
            return cells <= self.value if self.relation == "<=" else cells > self.value
        equal: Array = np.isnan(cells) if self.value is None else cells == self.value
        return equal if self.relation == "=" else ~equal


class Conjunction(NamedTuple):
    """A class for the rows that pass all the `conditions`, which are in the order of columns."""

    conditions: tuple[Condition, ...]
    label: int


@dataclass(frozen=True)
class Rules:
    """A row gets the label of the first rule that it passes, or else the `default`."""

    rules: tuple[Conjunction, ...]
    default: int

    def first(self, values: Array) -> Array:
        """For each row, the position of the rule that takes it. The default comes last."""
        taken, left = np.full(len(values), len(self.rules)), np.arange(len(values))
        for position, rule in enumerate(self.rules):
            rows = left
            for condition in rule.conditions:
                rows = rows[condition.holds(values[rows, condition.column])]
            taken[rows] = position
            left = left[taken[left] > position]
        return taken

    def classify(self, values: Array) -> Array:
        """The class of each row."""
        classes: Array = self.labels[self.first(values)]
        return classes

    @property
    def labels(self) -> Array:
        """The class at each position."""
        return np.array([*(rule.label for rule in self.rules), self.default])


@dataclass(frozen=True, eq=False)
class Column:
    """The conditions that can be put on one column.

    A cell is known by its rank among the `values` that occur, and a missing one by -1. Cut t
    lies between the ranks t - 1 and t.
    """

    index: int
    values: Array
    missing: bool
    numeric: bool

    @classmethod
    def of(cls, table: Table, j: int) -> "Column":
        missing = bool(np.isnan((values := table.distinct(j))[-1]))
        return cls(j, values[: len(values) - missing], missing, table.levels[j] is None)

    def ranks(self, table: Table) -> Array:
        return Inputs.of(np.c_[self.values])[0].find(np.c_[table.values[:, self.index]])

    @cached_property
    def named(self) -> range:
        """The ranks that "=" and "!=" can name."""
        count = len(self.values)
        few = count <= 2 or (count <= _FEW_VALUES and (self.values == np.floor(self.values)).all())
        return range(-self.missing, count if few or not self.numeric else 0)

    @cached_property
    def relations(self) -> tuple[str, ...]:
        if (count := len(self.values) + self.missing) <= 2:
            return ("=",) * (count - 1)
        return RELATIONS[0 if self.numeric else 2 : 4 if self.named else 2]

    def condition(self, relation: str, rank: int) -> Condition:
        """The condition on a value, or on a cut, by its rank."""
        if relation in ("<=", ">"):
            return Condition(self.index, relation, _between(*self.values[rank - 1 : rank + 1]))
        return Condition(self.index, relation, None if rank < 0 else float(self.values[rank]))

    def rank(self, condition: Condition) -> int:
        """The inverse of `condition`."""
        if condition.value is None:
            return -1
        if condition.relation in ("<=", ">"):
            return int(self.values.searchsorted(condition.value, "right"))
        if not (equal := self.values == condition.value).any():
            raise ValueError(f"{show(condition.value)} does not occur in column {self.index}")
        return int(equal.argmax())

    def nearest(self, condition: Condition) -> Condition | bool:
        """The condition here that agrees most with one from other rows, or else a constant."""
        passes = condition.holds(cells := np.append(self.values, [np.nan] * self.missing))
        if passes.all() or not passes.any():
            return bool(passes[0])
        cut = np.flatnonzero(np.diff(passes[: len(self.values)]))[:1] + 1
        ranks = [i for i in (int(passes.argmax()), int(passes.argmin())) if i in self.named]
        options = [
            self.condition(relation, rank)
            for relation in self.relations
            for rank in (cut if relation in ("<=", ">") else ranks + [-1] * self.missing)
        ]
        return max(
            options,
            key=lambda c: (np.sum(c.holds(cells) == passes), c.relation == condition.relation),
        )


def _between(low: float, high: float) -> float:
    """A number with few digits, at least `low`, near the middle and below `high`."""
    low, high = float(low), float(high)
    middle, slack = low / 2 + high / 2, high / 4 - low / 4
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next((x for x in rounded if abs(x - middle) <= slack and low <= x < high), low)


def columns_of(table: Table) -> tuple[Column, ...]:
    return tuple(Column.of(table, j) for j in range(len(table.names)))


def rules_code(columns: tuple[Column, ...], n_classes: int) -> Code[Rules]:
    """The number of rules in unary, each rule, and the default class.

    A rule sends how many conditions it has in unary, their columns as a multiset of those that
    vary, the relation and the value of each, and a class. A threshold sends how many halvings of
    the column's values it takes to reach it, and then which it is, so a rough one is cheap.
    """
    classes = one_of(range(n_classes))
    rule = _rule(tuple(column for column in columns if column.relations), classes)
    return record(Rules, rules=list_of(rule, from_zero(unary())), default=classes)


@language
def _rule(columns: tuple[Column, ...], classes: Code[int]) -> Steps[Conjunction]:
    if not columns:
        reject("no column varies")

    def places(rule: Conjunction) -> list[int]:
        indexes = [column.index for column in columns]
        return [indexes.index(c.column) + i for i, c in enumerate(rule.conditions)]

    count = yield unary(), named("count", lambda rule: len(rule.conditions))
    conditions = []
    for i, place in enumerate((yield subset(len(columns) + count - 1, count), places)):
        part = named(f"conditions[{i}]", lambda rule: rule.conditions[i])  # noqa: B023
        conditions.append((yield _condition(columns[place - i]), part))
    return Conjunction(tuple(conditions), (yield classes, "label"))


@language
def _condition(column: Column) -> Steps[Condition]:
    relation = yield one_of(column.relations), "relation"
    ranks = _cut(len(column.values) - 1) if relation in ("<=", ">") else one_of(column.named)
    return column.condition(relation, (yield ranks, named("value", column.rank)))


@language
def _cut(most: int) -> Steps[int]:
    """One of ``1 .. most``, as an odd multiple of a power of two."""
    power = yield one_of([1 << i for i in range(most.bit_length())]), lambda cut: cut & -cut
    return (yield one_of(range(power, most + 1, 2 * power)), int)  # type: ignore[no-any-return]


@language
def rules_and_labels(table: Table, n_classes: int) -> Steps[dict[str, Any]]:
    """The two-part message: rules, and then each row's label by the counts so far in its rule.

    With k classes, each class starts from a count of 1 / k, and the rule's own from one more.
    """
    rules = yield rules_code(columns_of(table), n_classes), "rules"
    weights = np.ones((len(rules.labels), n_classes), int)
    weights[np.arange(len(weights)), rules.labels] += n_classes
    labels: list[int] = []
    for rule in rules.first(table.values):
        part = named("label", lambda message: message["labels"][len(labels)])
        labels.append((yield Counts(weights[rule].tolist()), part))
        weights[rule, labels[-1]] += n_classes
    return {"rules": rules, "labels": tuple(labels)}
