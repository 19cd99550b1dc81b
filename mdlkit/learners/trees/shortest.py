"""Decision trees that are pruned to the least two-part codelength."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.special import gammaln
from sklearn.base import RegressorMixin
from sklearn.utils.validation import column_or_1d

from ..._support.checks import Array, among
from ..._support.report import counted, printable
from ...codes.core.choices import one_of
from ...codes.core.code import Code
from ...codes.universal.labels import error_list_bits
from ...data.precision import recorded_precision
from ...data.table import Table, as_table
from ...data.targets import Amounts, Labels, Target, as_amounts
from ..base import TableClassifier, TableEstimator
from ..pricing.description import Description
from ..pricing.dispatch import register_model
from .shortest_code import describe_tree, training_bits
from .shortest_growth import COLUMN, LEAF, LOW, START, STOP, Grown, grow
from .shortest_pruning import Pruned, kept, prune, tally
from .shortest_regression import describe_regression, fit_regression


class _BinaryTree(TableEstimator):
    """What the classifier and the regressor share. A subclass gives `_leaf_text`."""

    _tree: Pruned
    _model_bits: float

    def codelength(self) -> float:
        """The bits that send the tree to a receiver who has the training rows."""
        self._check_fitted()
        return self._model_bits

    def export_text(self) -> str:
        """The tree, with column names and each leaf's number of training rows."""
        self._check_fitted()
        return "\n".join(map(printable, self._lines()))

    def get_depth(self) -> int:
        """The most tests on any path."""
        self._check_fitted()
        return max(depth for _, _, depth in self._tree.walk())

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        self._check_fitted()
        return len(self._tree.nodes) // 2 + 1

    def apply(self, X: Any) -> Array:
        """The number of the leaf that each row of `X` reaches."""
        table = self._read_new(X)
        return self._tree.route(table)

    def __str__(self) -> str:
        return self.export_text() if hasattr(self, "_tree") else repr(self)

    def _read(self, X: Any, like: Table | None = None, name: str = "X") -> Table:
        return as_table(X, name, like, infinite=True)

    def _lines(self) -> Iterator[str]:
        tree = self._tree
        for node, parent, depth in tree.walk():
            line = "|  " * (depth - 1) + tree.condition(self._header, parent, node) if depth else ""
            if tree.nodes[node, COLUMN] == LEAF:
                rows = counted(tree.nodes[node, STOP] - tree.nodes[node, START], "row")
                yield f"{line}{line and ': '}{self._leaf_text(node, rows)}"
            elif depth:
                yield line

    def _leaf_text(self, node: int, rows: str) -> str:
        raise NotImplementedError


class ShortestTree(_BinaryTree, TableClassifier):
    """A decision tree of the size at which it and the labels together take fewest bits.

    There is nothing to tune and no cross-validation. Each test compares a number with a
    threshold, or parts the categories of a column in two, and sends missing cells whichever way
    suits them. Only the order of a column's numbers matters, so skew and outliers do no harm.

    Trees are grown by information gain less the price of the test, greedily and with lookahead. Of
    all the trees that pruning can make from them, the one of least codelength is kept.

    Parameters
    ----------
    code : {"errors", "probabilities"}
        How the labels are sent. With ``"errors"`` each leaf names a class, and a list of the
        errors follows (after Quinlan and Rivest, 1989): that is `two_part_codelength`, and it
        suits accuracy. With ``"probabilities"`` each leaf's labels go by their own frequencies
        (after Wallace and Patrick, 1993), so a test that only shifts the odds can pay its way.
        Use that for `predict_proba` when a class is rare.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 80), "town": ["Ely", "Rye", "Wem"] * 20})
    >>> tree = ShortestTree().fit(X, np.where((X.age >= 50) & (X.town != "Rye"), "yes", "no"))
    >>> print(tree)
    age <= 49.5: no (30 rows)
    age > 49.5
    |  town = Rye: no (10 rows)
    |  town != Rye: yes (20 rows)
    >>> round(tree.codelength(), 1)
    13.2
    """

    def __init__(self, code: str = "errors") -> None:
        self.code = code

    def predict_proba(self, X: Any) -> Array:
        """Each leaf's shares of the classes, with one more row shared out as in the node above."""
        leaves = self.apply(X)
        shares: Array = self._shares[leaves]
        return shares

    def _fit(self, table: Table, labels: Labels) -> None:
        choose = _PRUNINGS[among(self.code, "code", _PRUNINGS)]
        k = labels.n_classes
        codes = labels.codes.astype(np.int64)
        found = [(*choose(grown, codes[grown.rows], k), grown) for grown in grow(table, codes, k)]
        splits, _, grown = min(found, key=lambda pruning: round(pruning[1], 6))
        tree = self._tree = Pruned.of(grown, splits, table)
        counts = np.bincount(tree.route(table) * k + labels.codes, minlength=len(tree.nodes) * k)
        self._counts = counts = counts.reshape(-1, k)
        self._shares = tree.smoothed(counts)
        self._labels = self._shares.argmax(axis=1)
        prices = grown.prices[kept(grown, splits)]
        self._model_bits = training_bits(tree, self._labels, prices, partial(_class, k))

    def _predict(self, table: Table) -> Array:
        labels: Array = self._labels[self._tree.route(table)]
        return labels

    def _describe(self, table: Table) -> Description:
        return describe_tree(self._tree, self._labels, table, partial(_class, len(self.classes_)))

    def _leaf_text(self, node: int, rows: str) -> str:
        label, counts = self._labels[node], self._counts[node]
        errors = counts.sum() - counts[label]
        return f"{self.classes_[label]} ({rows}{f', {errors:,} wrong' if errors else ''})"


class ShortestTreeRegressor(RegressorMixin, _BinaryTree):  # type: ignore[misc]
    """`ShortestTree` for numeric targets: the tree and its residuals take fewest bits.

    It is grown on targets whose tails are drawn in, and its residuals go by a code that allows
    heavy tails, so a wild target misleads it no more than a wild cell. Its leaves hold means
    or medians, whichever is shorter, with no more digits than the data can tell.

    Parameters
    ----------
    precision : float, optional
        The step to which targets are sent. By default it is the step at which they are recorded.

    Examples
    --------
    >>> x = np.arange(200.0)
    >>> y = np.where(x < 80, 10, 25) + np.random.default_rng(0).normal(0, 2, 200)
    >>> y[7] = 1e9
    >>> print(ShortestTreeRegressor().fit(x[:, None], y))
    x0 <= 79.5: 10.2 (80 rows)
    x0 > 79.5: 25 (120 rows)
    """

    def __init__(self, precision: float | None = None) -> None:
        self.precision = precision

    def fit(self, X: Any, y: Any) -> "ShortestTreeRegressor":
        """Learn from the rows of `X` and their targets `y`."""
        table = self._read_rows(X, y)
        if not isinstance(y, Amounts):
            numbers = column_or_1d(y, warn=True)
            step = recorded_precision(numbers) if self.precision is None else self.precision
            y = as_amounts(numbers, step, len(table))
        self._amounts = y[:0]
        self._model = fit_regression(table, y)
        self._tree, self._model_bits = self._model.tree, self._model.bits
        return self

    def predict(self, X: Any) -> Array:
        """The value at the leaf that each row of `X` reaches."""
        leaves = self.apply(X)
        values: Array = self._model.ruler.values(self._model.multiples[leaves])
        return values

    def _predict(self, table: Table) -> Array:
        codes: Array = self._amounts.encode(self.predict(table))
        return codes

    def _leaf_text(self, node: int, rows: str) -> str:
        return f"{self._model.ruler.values(self._model.multiples[node]):.15g} ({rows})"


@register_model(ShortestTreeRegressor)
def _describe_regressor(model: ShortestTreeRegressor, X: Any, target: Target) -> Description:
    table = model._read_new(X)
    return describe_regression(model._model, table, target)


def _class(k: int, sibling: int | None) -> Code[int]:
    """The class of a leaf. It differs from that of a sibling, or they would be one leaf."""
    return one_of(range(k) if sibling is None else [c for c in range(k) if c != sibling])


def _by_errors(grown: Grown, labels: Array, k: int) -> tuple[Array, float]:
    """The splits of the subtree that is shortest with its list of errors, and the bits of both.

    The length of that list is concave in the number of errors. So the best subtree is also the
    best at some fixed price for an error, and each such price takes one pass over the tree.
    """
    n, nodes = len(labels), grown.nodes
    commonest, most, _ = tally(nodes, labels, k, np.empty((n + 1, 0)))
    errors = nodes[:, STOP] - nodes[:, START] - most
    lows = nodes[:, LOW].clip(max=len(nodes) - 2)
    twin_bits = (commonest[lows] != commonest[lows + 1]) * math.log2(k / max(k - 1, 1))
    mended = errors - errors[lows] - errors[lows + 1]
    best, least = np.zeros(len(nodes), bool), math.inf
    for price in np.arange(0, math.log2(n * k) + 2, 0.5):
        splits, bits = prune(grown, math.log2(k) + price * errors, twin_bits)
        wrong = int(errors[0] - mended @ splits)
        # A higher price gives a tree that is no shorter, so each further total is at least this.
        if (tree_bits := bits - price * wrong) >= least:
            break
        if (total := tree_bits + error_list_bits(n, wrong, k)) < least - 1e-9:
            best, least = splits, total
    return best, least


def _by_probabilities(grown: Grown, labels: Array, k: int) -> tuple[Array, float]:
    """The splits of the subtree that is shortest with each leaf's labels in a Dirichlet code.

    The sender picks that code's concentration, which is low where most leaves are pure.
    """
    weights, counts = 2.0 ** np.arange(-6, 4), np.arange(len(labels) + 1)[:, None]
    _, _, cells = tally(
        grown.nodes, labels, k, gammaln(counts + weights / k) - gammaln(weights / k)
    )
    sizes = grown.nodes[:, STOP] - grown.nodes[:, START]
    nats = gammaln(sizes + weights[:, None]) - gammaln(weights[:, None]) - cells
    return min((prune(grown, leaf / math.log(2)) for leaf in nats), key=lambda found: found[1])


_PRUNINGS = {"errors": _by_errors, "probabilities": _by_probabilities}
