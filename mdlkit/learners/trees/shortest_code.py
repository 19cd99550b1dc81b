"""The code for binary trees whose tests are named among the rows of X that reach them.

A tree is a tuple of its nodes in preorder: a `Question`, or the integer at a leaf.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from operator import eq, lt
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._support.checks import Array
from ...codes.core.choices import flag, one_of
from ...codes.core.code import Code, Steps
from ...codes.core.language import itself, language, named, reject
from ...codes.counting.enumerative import subset
from ...data.table import Table
from ..pricing.description import Description
from .shortest_growth import COLUMN, LEAF, LOW, cut_bits, group_bits
from .shortest_pruning import Pruned

#: The code of a leaf, given the leaf that is its sibling, or None.
Leaves: TypeAlias = Callable[[Any], Code[int]]


class Question(NamedTuple):
    """A test of `column`, in terms of the distinct cells that reach it, in their order.

    Of numbers, the first `low` values go low; missing cells count as the first value if
    `missing_low`, and else as the last. Of categories, `low` lists those that go low.
    """

    column: int
    low: int | tuple[int, ...]
    missing_low: bool = False


class _Message:
    """Nodes in preorder, with the bits of each. A test between equal leaves becomes one leaf."""

    def __init__(self, leaves: Leaves) -> None:
        self.nodes: list[Any] = []
        self.prices: list[float] = []
        self._leaf_bits = cache(lambda sibling, leaf: leaves(sibling).codelength(leaf))

    def add(self, node: Any, bits: float) -> None:
        self.nodes.append(node)
        self.prices.append(1 + bits)

    def add_leaf(self, leaf: int) -> None:
        while (sibling := _sibling(self.nodes)) == leaf:
            del self.nodes[-2:], self.prices[-2:]
        self.add(leaf, self._leaf_bits(sibling, leaf))


def describe_tree(tree: Pruned, outputs: Array, table: Table, leaves: Leaves) -> Description:
    """A tree with `outputs` at its leaves, less the tests that make no difference on `table`."""
    message = _Message(leaves)
    predictions = np.empty(len(table), np.int64)
    stack = [(0, np.arange(len(table)))]
    while stack:
        node, rows = stack.pop()
        column, low = int(tree.nodes[node, COLUMN]), int(tree.nodes[node, LOW])
        if column == LEAF:
            predictions[rows] = leaf = int(outputs[node])
            message.add_leaf(leaf)
            continue
        cells = table.values[rows, column]
        values = _distinct(table, column, cells)
        sides = tree.goes_low(node, values)
        if sides.all() or not sides.any():
            stack.append((low + (not sides[0]), rows))
            continue
        question, price, swapped = _ask(table, column, values, sides)
        message.add(question, math.log2(len(table.names)) + price)
        goes_low = tree.goes_low(node, cells)
        stack += [(low + 1, rows[~goes_low]), (low, rows[goes_low])][:: -1 if swapped else 1]
    return Description(
        question_tree(table, leaves),
        lambda: tuple(message.nodes),
        lambda sent: _apply(sent, table),
        (math.fsum(message.prices), predictions),
    )


def training_bits(tree: Pruned, outputs: Array, prices: Array, leaves: Leaves) -> float:
    """The bits of `describe_tree` on the training rows, from the `prices` that growth found."""
    message, columns = _Message(leaves), tree.nodes[:, COLUMN].tolist()
    for node, _, _ in tree.walk():
        if columns[node] == LEAF:
            message.add_leaf(int(outputs[node]))
        else:
            message.add(Question(columns[node], ()), prices[node])
    return math.fsum(message.prices)


@language
def question_tree(table: Table, leaves: Leaves) -> Steps[tuple[Any, ...]]:
    """For each node a flag, and then a leaf, or a column and a way to part its cells."""
    nodes: list[Any] = []
    stack = [np.arange(len(table))]
    while stack:
        rows = stack.pop()
        node = yield _node(table, rows, leaves, _sibling(nodes)), len(nodes)
        nodes.append(node)
        if isinstance(node, Question):
            stack += _children(node, table, rows)
    return tuple(nodes)


@language
def _node(table: Table, rows: Array, leaves: Leaves, sibling: Any) -> Steps[Any]:
    if not (yield flag(), named("split?", lambda node: isinstance(node, Question))):
        return (yield leaves(sibling), named("leaf", itself))
    column = yield one_of(range(len(table.names))), "column"
    values = _distinct(table, column, table.values[rows, column])
    if len(values) < 2:
        reject("the column is constant in these rows")
    if table.categorical[column]:
        return Question(column, (yield _group(len(values)), "low"))
    missing_low = bool(np.isnan(values[-1])) and (yield flag(), "missing_low")
    return Question(column, (yield _cut(1, len(values)), "low"), missing_low)


@language
def _cut(start: int, stop: int) -> Steps[int]:
    """One of ``range(start, stop)``, by halving it, at the price of `cut_bits`."""
    while stop - start > 1:
        middle, levels = (start + stop) // 2, (stop - start).bit_length()
        if (yield flag(Fraction(1, levels)), named("here?", partial(eq, middle))):
            return middle
        above = named("above?", partial(lt, middle))
        is_above = stop - start > 2 and (yield flag(), above)
        start, stop = (middle + 1, stop) if is_above else (start, middle)
    return start


@language
def _group(categories: int) -> Steps[tuple[int, ...]]:
    """At most half of the categories, and if just half, not the last one."""
    size = yield one_of(range(1, categories // 2 + 1)), named("size", len)
    return tuple((yield subset(categories - (2 * size == categories), size), itself))


def _ask(table: Table, column: int, values: Array, sides: Array) -> tuple[Question, float, bool]:
    """The question that parts `values` as `sides` does, its price, and whether low is high."""
    count, lows = len(values), int(np.count_nonzero(sides))
    if table.categorical[column]:
        swapped = bool(2 * lows + sides[-1] > count)
        group = tuple(np.flatnonzero(sides != swapped).tolist())
        return Question(column, group), group_bits(lows, count), swapped
    holes = math.isnan(values[-1])
    return Question(column, lows, bool(sides[-1])), cut_bits(lows - 1, count - 1) + holes, False


def _distinct(table: Table, column: int, cells: Array) -> Array:
    """The distinct cells, in an order that does not depend on the training rows."""
    if column not in table.unseen:
        return np.unique(cells)
    values = table.distinct(column)
    return values[_among(values, cells)]


def _among(cells: Array, values: Array) -> Array:
    found: Array = np.isin(cells, values) | (np.isnan(cells) & np.isnan(values).any())
    return found


def _children(question: Question, table: Table, rows: Array) -> list[Array]:
    """The rows that go high, and those that go low."""
    cells = table.values[rows, question.column]
    values = np.roll(_distinct(table, question.column, cells), question.missing_low)
    low = question.low
    goes_low = _among(cells, values[list(low)] if isinstance(low, tuple) else values[:low])
    return [rows[~goes_low], rows[goes_low]]


def _sibling(nodes: list[Any]) -> Any:
    """The leaf whose sibling comes next, if there is one."""
    twin = len(nodes) > 1 and isinstance(nodes[-2], Question)
    return nodes[-1] if twin and not isinstance(nodes[-1], Question) else None


def _apply(nodes: tuple[Any, ...], table: Table) -> Array:
    predictions, stack = np.empty(len(table), np.int64), [np.arange(len(table))]
    for node in nodes:
        rows = stack.pop()
        if isinstance(node, Question):
            stack += _children(node, table, rows)
        else:
            predictions[rows] = node
    return predictions
