"""What the tree learners share: binning, prediction, printing and pricing."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ..._support.checks import Array, among
from ..._support.report import counted, printable
from ...codes.core.code import Code
from ...data.table import Table
from ...data.targets import Labels
from ...languages.trees import Split, additive_tree_bits, decision_tree_bits
from ..base import TableClassifier
from ..pricing.description import Description
from .binned_code import Attributes, Binned, binned, cuts_code, own_cuts_bits
from .bins import fit_binning
from .growth import CODE, COLUMN, DEPTH, FIRST, LABEL, LAST, LEAF, START, STOP, route, workspace


class TreeClassifier(TableClassifier):
    """A tree with multiway splits over binned columns, kept flat as in `growth`.

    A subclass gives `_grow` and `_language`. If its leaves hold more than a
    class, it also overrides the methods on leaves.
    """

    #: The kinds of leaf that the code has beside the classes.
    _other_leaves = 0

    def __init__(
        self, max_bins: int | None = None, max_categories: int = 12, code: str = "enumerative"
    ) -> None:
        self.max_bins = max_bins
        self.max_categories = max_categories
        self.code = code

    def export_text(self) -> str:
        """The tree, with column names and each leaf's number of training rows."""
        self._check_fitted()
        return "\n".join(map(printable, self._lines()))

    def get_depth(self) -> int:
        """The most tests on any path."""
        self._check_fitted()
        return int(self._nodes[:, DEPTH].max())

    def get_n_leaves(self) -> int:
        """The number of leaves that training rows reached."""
        self._check_fitted()
        return int((self._nodes[:, COLUMN] == LEAF).sum())

    def codelength(self) -> float:
        """The bits that send the tree, and its bins, to a receiver who has the training rows."""
        self._check_fitted()
        sizes, numeric = self._binning.sizes, self._binning.binned
        cut = numeric & np.isin(np.arange(len(sizes)), self._used_columns())
        branches = (sizes + self._binning.missing) * (cut | ~numeric)
        return self._bits(branches, None) + own_cuts_bits(sizes[cut], int(numeric.sum()))

    def __str__(self) -> str:
        return self.export_text() if hasattr(self, "_nodes") else repr(self)

    def _fit(self, table: Table, labels: Labels) -> None:
        among(self.code, "code", ("enumerative", "additive"))
        binning = self._binning = fit_binning(table, labels, self.max_bins, self.max_categories)
        work, nodes = workspace(binning.codes(table), binning.sizes, labels.codes)
        self._nodes: Array = nodes[: self._grow(work, nodes)].copy()

    def _predict(self, table: Table) -> Array:
        codes = self._binning.codes(table)
        return self._predict_at(route(self._nodes, codes), codes)

    def _lines(self) -> Iterator[str]:
        nodes, stack = self._nodes, [(0, "")]
        while stack:
            node, line = stack.pop()
            column = nodes[node, COLUMN]
            if column == LEAF:
                rows = counted(nodes[node, STOP] - nodes[node, START], "row")
                yield f"{line}{line and ': '}{self._leaf_text(node)} ({rows})"
            elif line:
                yield line
            for child in reversed(range(nodes[node, FIRST], nodes[node, LAST])):
                test = self._binning.condition(self._header, column, nodes[child, CODE])
                stack.append((child, "|  " * nodes[node, DEPTH] + test))

    def _describe(self, table: Table) -> Description:
        attributes, nodes = Attributes(table, self.max_categories), self._nodes
        used = self._used_columns()
        cuts = attributes.cuts(self._binning, used)
        codes = self._binning.codes(table)
        stops = route(nodes, codes)

        def write() -> Binned:
            return Binned(cuts, self._unflatten(attributes.translation(self._binning, cuts)))

        def apply(sent: Binned) -> Array:
            tree, rows = sent.hypothesis, attributes.rows(sent.cuts).tolist()
            return np.array([tree(row) if callable(tree) else tree for row in rows])

        # The closed form needs each node to stand once in the receiver's tree, as it does
        # whenever X includes the training rows.
        shortcut = None
        reached = np.bincount(stops, minlength=len(nodes))[nodes[:, COLUMN] == LEAF].all()
        if reached and not (self._binning.binned & ~attributes.numeric)[used].any():
            bits = self._bits(attributes.branches(cuts), codes)
            if attributes.numeric.any():
                bits += cuts_code(attributes).codelength(cuts)
            shortcut = bits, self._predict_at(stops, codes)
        inner = partial(self._language(), n_classes=len(self.classes_))
        return Description(binned(attributes, inner), write, apply, shortcut)

    def _bits(self, branches: Array, codes: Array | None) -> float:
        """The closed form of the tree code. `branches` is 0 for a column that is no attribute.

        `codes` are those of the receiver's rows, or None if they are the training rows.
        """
        splits = self._nodes[self._nodes[:, COLUMN] != LEAF]
        leaves = 1 + int((branches[splits[:, COLUMN]] - 1).sum())
        sizes = leaves, int(np.count_nonzero(branches)), len(self.classes_) + self._other_leaves
        if self.code == "additive":
            return additive_tree_bits(len(splits), *sizes)
        return decision_tree_bits(splits[:, DEPTH], *sizes)

    def _unflatten(self, translation: dict[int, Array]) -> Any:
        """The tree with a branch for each value in X. An empty one takes its parent's class."""
        nodes = self._nodes.tolist()
        trees: dict[int, Any] = {}
        for i, node in reversed(list(enumerate(nodes))):
            if node[COLUMN] == LEAF:
                trees[i] = self._leaf(i, translation)
            else:
                taken = {nodes[c][CODE]: trees.pop(c) for c in range(node[FIRST], node[LAST])}
                codes = translation[node[COLUMN]].tolist()
                trees[i] = Split(node[COLUMN], tuple(taken.get(c, node[LABEL]) for c in codes))
        return trees[0]

    def _grow(self, work: Any, nodes: Array) -> int:
        """Fill `nodes` from the `Workspace`, and return how many there are."""
        raise NotImplementedError

    def _language(self) -> Callable[..., Code[Any]]:
        """The factory of the tree code, which takes arities and `n_classes`."""
        raise NotImplementedError

    # Leaves.

    def _used_columns(self) -> Array:
        columns = self._nodes[:, COLUMN]
        used: Array = columns[columns != LEAF]
        return used

    def _predict_at(self, stops: Array, codes: Array) -> Array:
        classes: Array = self._nodes[stops, LABEL]
        return classes

    def _leaf_text(self, node: int) -> str:
        return str(self.classes_[self._nodes[node, LABEL]])

    def _leaf(self, node: int, translation: dict[int, Array]) -> Any:
        """A leaf as the tree code sends it."""
        return int(self._nodes[node, LABEL])
