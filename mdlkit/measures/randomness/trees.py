"""The shortest decision tree that fits.

A greedy tree gives the first upper bound. Its subtrees are then solved exactly from the smallest
up, and the last of them is the whole tree. If steps run out first, searches under a rising limit
give the lower bound.
"""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..._support.budget import Budget
from ..._support.checks import Array
from ...data.alignment import as_data
from ...languages.thresholds import Threshold, threshold_tree
from ...languages.trees import Split, Tree, preorder
from .examples import Examples
from .greedy_trees import BRANCH, COLUMN, CUT, LABEL, PARENT, START, STOP, Grown, Prices, grow
from .hypothesis_class import Fit, Goal, HypothesisClass
from .optimal_trees import Prover, compile_memo

#: The exact search counts in steps of 1 / _SCALE.
_SCALE = 2**36
#: For each greedy tree, how many splits one bit of label entropy is taken to need.
_SPLITS_PER_BIT = (0.3, 0.15, 0.6, 0.3, 0.15, 0.6, 0.3, 0.3)


class Trees(HypothesisClass):
    """Decision trees under the additive code, with thresholds on ordered columns."""

    noun = "tree"
    unit = ("leaf", "leaves")

    def compile(self) -> None:
        _compile(self)

    def search(self, examples: Examples, goal: Goal) -> Fit:
        prices, budget = tree_prices(examples, goal.by_size), goal.budget
        search = _Search(examples, greedy_tree(examples, examples.majority, prices, budget))
        search.deepen(budget.part(0.1), rounds=2)
        restarts = budget.part(0.05)
        for seed in range(1, len(_SPLITS_PER_BIT)):
            if not search.is_proven and restarts.allows():
                search.offer(greedy_tree(examples, examples.majority, prices, restarts, seed))
        search.polish(budget.part(0.85))
        search.deepen(budget)
        tree, predictions = search.tree()
        tested, in_bits = _tested(tree, examples), tree_prices(examples)
        bits = in_bits.leaf + math.fsum(in_bits.split[tested])
        size = 1 + int(tree_prices(examples, by_size=True).split[tested].sum())
        bound = prices.leaf + search.bound / _SCALE
        if search.is_proven:
            bound = size if goal.by_size else bits
        code = threshold_tree(examples.tests(), examples.labels.n_classes)
        by_row = predictions[examples.inputs]
        return Fit(code, tree, bits, size, bound, by_row, np.unique(tested).tolist())


def tree_prices(examples: Examples, by_size: bool = False) -> Prices:
    """The costs in bits, or in leaves."""
    added_leaves = np.where(examples.ordered, 1.0, examples.arities - 1)
    if by_size:
        return Prices(1.0, added_leaves)
    leaf = 1 + math.log2(examples.labels.n_classes)
    cuts = np.where(examples.ordered, examples.arities - 1, 1)
    return Prices(leaf, 1 + math.log2(len(cuts)) + np.log2(cuts) + leaf * added_leaves)


def greedy_tree(
    examples: Examples, labels: Array, prices: Prices, budget: Budget, seed: int = 0
) -> Grown:
    """A tree that gives the inputs these labels. Each seed gives another."""
    splits = _SPLITS_PER_BIT[seed % len(_SPLITS_PER_BIT)]
    weight = splits * max(float(np.median(prices.split)), 1.0)
    columns = (examples.cells, examples.ordered, examples.order)
    grown = grow(*columns, examples.class_rank[labels], prices, budget, weight=weight, seed=seed)
    nodes = grown.nodes.copy()
    nodes[:, LABEL] = examples.class_rank.argsort()[nodes[:, LABEL]]
    return replace(grown, nodes=nodes)


class _Search:
    """A greedy tree, better subtrees for some of its nodes, and a `bound` on any tree's `cost`."""

    def __init__(self, examples: Examples, grown: Grown) -> None:
        self._examples = examples
        self._price = np.rint(grown.prices.split * _SCALE).astype(np.int64)
        votes = examples.votes
        inputs, labels = votes.inputs[votes.winning], votes.labels[votes.winning]
        self._allowed = np.zeros((examples.n_inputs, labels.max() // 64 + 1), np.int64)
        np.bitwise_or.at(self._allowed, (inputs, labels // 64), np.int64(1) << labels % 64)
        self._columns = examples.order[np.ptp(examples.cells, axis=1)[examples.order] > 0]
        self._prover: Prover | None = None
        self.cost, self.bound = math.inf, 0
        self.offer(grown)
        if self._leaf(grown.rows) is not None:
            self._replace(0, grown.rows, self.cost)
        else:  # Every class that some input demands needs a leaf.
            demanded = np.unique(labels[np.bincount(inputs)[inputs] == 1])
            branches = np.where(examples.ordered, 1, examples.arities - 1)[self._columns]
            per_leaf = int((self._price[self._columns] // branches).min())
            self._floor = int(self._price[self._columns].min())
            self.bound = max(self._floor, per_leaf * (len(demanded) - 1))

    @property
    def is_proven(self) -> bool:
        return self.bound >= self.cost

    def offer(self, grown: Grown) -> None:
        """Start again from this tree, if it is cheaper."""
        tested = grown.nodes[:, COLUMN]
        if (cost := int(self._price[tested[tested >= 0]].sum())) < self.cost:
            self._grown, self.cost = grown, cost
            self._better: dict[int, tuple[Any, Array, Array]] = {}

    def polish(self, budget: Budget) -> None:
        """Solve the subtrees of the greedy tree exactly, the smallest first."""
        nodes, rows = self._grown.nodes, self._grown.rows
        inner = np.flatnonzero(nodes[:, COLUMN] >= 0)
        below = [0] * len(nodes)
        for i in inner[np.argsort(nodes[inner, STOP] - nodes[inner, START], kind="stable")]:
            if 0 in self._better or self.is_proven or not budget.allows():
                return
            inputs = rows[nodes[i, START] : nodes[i, STOP]]
            least = cost = below[i] + int(self._price[nodes[i, COLUMN]])
            if self._leaf(inputs) is not None:
                least = 0
            elif cost > self._floor:
                if (solved := self._solve(inputs, cost, budget)) is None:
                    return
                least = min(solved, cost)
            if least < cost:
                self._replace(int(i), inputs, cost - least)
            self.bound = max(self.bound, least)  # No subset needs more than the whole.
            below[nodes[i, PARENT]] += least

    def deepen(self, budget: Budget, rounds: float = math.inf) -> None:
        """Raise the bound, by looking for trees that cost little more."""
        while rounds and not self.is_proven and budget.allows():
            limit = int(min(self.cost, self.bound + max(self._floor, self.bound // 4)))
            if (solved := self._solve(self._grown.rows, limit, budget)) is None:
                return
            self.bound, rounds = solved, rounds - 1
            if solved < limit:
                self._replace(0, self._grown.rows, self.cost - solved)

    def tree(self) -> tuple[Any, Array]:
        """The best tree, and the class that it gives to each input."""
        nodes = self._grown.nodes[: 1 if 0 in self._better else None]
        fields = nodes[::-1, [PARENT, BRANCH, COLUMN, CUT, LABEL]].T.tolist()
        branches: dict[int, dict[int, Any]] = {}
        predictions = self._examples.majority.copy()
        for i, parent, branch, j, cut, label in zip(range(len(nodes))[::-1], *fields, strict=True):
            children = branches.pop(i, {})
            if i in self._better:
                tree, inputs, predictions[inputs] = self._better[i]
            else:
                tree = label if j < 0 else self._split(j, cut, children, label)
            branches.setdefault(parent, {})[branch] = tree
        return tree, predictions

    def _solve(self, inputs: Array, limit: int, budget: Budget) -> int | None:
        if self._prover is None:
            cells, ordered = self._examples.cells, self._examples.ordered
            self._prover = Prover(cells, ordered, self._columns, self._price, self._allowed)
        return self._prover.solve(inputs, limit, budget)

    def _leaf(self, inputs: Array) -> int | None:
        """A class that suits all the inputs."""
        for word, shared in enumerate(np.bitwise_and.reduce(self._allowed[inputs]).tolist()):
            if shared:
                return 64 * word + int(shared & -shared).bit_length() - 1
        return None

    def _replace(self, node: int, inputs: Array, saving: float) -> None:
        """Put the solved subtree for these inputs in the place of a node."""
        examples, predictions = self._examples, np.empty(len(inputs), np.intp)
        root: dict[int, Any] = {}
        waiting, splits = [(np.arange(len(inputs)), root, 0)], []
        while waiting:
            places, siblings, branch = waiting.pop()
            part = inputs[places]
            if (label := self._leaf(part)) is not None:
                siblings[branch] = predictions[places] = label
                continue
            assert self._prover is not None
            j, cut = self._prover.best_test(part)
            values = (
                examples.cells[j, part] > cut if examples.ordered[j] else examples.cells[j, part]
            )
            children: dict[int, Any] = {}
            splits.append((siblings, branch, j, cut, children, int(examples.majority[part[0]])))
            order = np.argsort(values, kind="stable")
            for group in np.split(order, np.flatnonzero(np.diff(values[order])) + 1):
                waiting.append((places[group], children, int(values[group[0]])))
        for siblings, branch, *split in reversed(splits):
            siblings[branch] = self._split(*split)
        self._better[node] = (root[0], inputs, predictions)
        self.cost -= saving

    def _split(self, j: int, cut: int, children: dict[int, Any], otherwise: int) -> Any:
        column = self._examples.columns[j]
        if column.ordered:
            return Threshold(column.attribute, float(column.values[cut]), children[0], children[1])
        subtrees = [otherwise] * column.arity
        for value, child in children.items():
            subtrees[value] = child
        return Split(column.attribute, tuple(subtrees))


@cache
def _compile(kind: Trees) -> None:
    """Exclusive or is enough to make a search call its kernels."""
    table, labels = as_data([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    kind.search(Examples.of(table, table, labels), Goal(Budget()))
    compile_memo()


def _tested(tree: Any, examples: Examples) -> Array:
    """The column of each split."""
    position = {column.attribute: j for j, column in enumerate(examples.columns)}
    splits = (node for node in preorder(tree) if isinstance(node, Tree))
    return np.array([position[node.attribute] for node in splits], np.intp)
