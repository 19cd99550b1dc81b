"""Numbers at the leaves of a shortest tree: their code, and the pruning that suits them."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from ..._support.checks import Array
from ...codes.core.choices import one_of
from ...codes.core.code import Steps
from ...codes.core.combinators import record
from ...codes.core.language import language, reject
from ...codes.integers.classic import elias_delta
from ...codes.integers.numbers import signed
from ...codes.reals.discrete import Discrete, Discretes
from ...codes.reals.residuals import residual_code
from ...data.table import Table
from ...data.targets import Amounts, Target
from ..pricing.description import Description
from .shortest_code import describe_tree, question_tree
from .shortest_growth import START, STOP, Grown, grow
from .shortest_pruning import Pruned, kept, prune

#: The degrees of freedom of the Student density under which leaves are sent.
_TAILS = 2.0
#: About what a leaf's value costs. It only shapes the candidates, which are then priced exactly.
_LEAF_BITS = 5.0
#: How many larger trees past the best so far are priced.
_PATIENCE = 3


class Ruler(NamedTuple):
    """What a leaf's integer means: a number of steps from `centre`, which is also in steps.

    `step` numbers the series 1, 2, 5, 10, 20 and so on both ways. Leaves lie about
    ``2**spread`` steps from the centre.
    """

    step: int
    centre: int
    spread: int

    def values(self, multiples: Any) -> Array:
        exponent, digit = divmod(self.step, 3)
        whole: Array = (np.asarray(multiples, float) + self.centre) * (1, 2, 5)[digit]
        return whole * 10.0**exponent if exponent >= 0 else whole / 10.0**-exponent

    def leaf(self, sibling: Any) -> Discrete:
        return Discrete(_TAILS, 0.0, 2.0**self.spread)


_INTEGER = signed(elias_delta())
_RULER = record(Ruler, step=_INTEGER, centre=_INTEGER, spread=one_of(range(64)))


class Regression(NamedTuple):
    """A fitted tree, the integer at each of its nodes, and the bits of the two."""

    tree: Pruned
    ruler: Ruler
    multiples: Array
    bits: float


def fit_regression(table: Table, amounts: Amounts) -> Regression:
    """Grow trees, and keep the pruning that is shortest with its residuals."""
    scores = _scores(amounts.codes)
    found = (
        (*pruning, grown)
        for grown in grow(table, scores)
        for pruning in _priced(grown, scores[grown.rows], amounts[grown.rows])
    )
    _, splits, ruler, outputs, grown = min(found, key=lambda pruning: round(pruning[0], 6))
    model = Regression(Pruned.of(grown, splits, table), ruler, outputs, 0.0)
    return model._replace(bits=describe_regression(model, table, amounts).bits)


def describe_regression(model: Regression, table: Table, target: Target) -> Description:
    """The ruler, and then the tree."""
    ruler = model.ruler
    tree = describe_tree(model.tree, model.multiples, table, ruler.leaf)
    return Description(
        _regression_tree(table),
        lambda: (ruler, tree.hypothesis),
        lambda sent: target.encode(sent[0].values(tree.apply(sent[1]))),
        (_RULER.codelength(ruler) + tree.bits, target.encode(ruler.values(tree.predictions))),
    )


@language
def _regression_tree(table: Table) -> Steps[tuple[Ruler, tuple[Any, ...]]]:
    ruler = yield _RULER, 0
    if abs(ruler.step) > 3 * 308 or abs(ruler.centre) >= 2**62:
        reject("the leaves are beyond the range of a float")
    return ruler, (yield question_tree(table, ruler.leaf), 1)


def _scores(y: Array) -> Array:
    """Targets of about unit variance with no long tail, to grow a tree on.

    Normal scores keep the order in the tails, and clipped values keep the gaps between clusters.
    """
    _, inverse, counts = np.unique(y, return_inverse=True, return_counts=True)
    low, high = np.sort(y)[[len(y) // 10, -1 - len(y) // 10]]
    clipped = (y.clip(low, high) - low) / max(high - low, 1)
    scores: Array = ndtri((counts.cumsum() - counts / 2) / len(y))[inverse] / 2 + 1.5 * clipped
    return scores


def _priced(
    grown: Grown, scores: Array, amounts: Amounts
) -> Iterator[tuple[float, Array, Ruler, Array]]:
    """The total bits, splits, ruler and integers of each pruning, until they only get longer."""
    totals = []
    for splits in _prunings(grown, scores):
        stay = kept(grown, splits)
        leaves = stay[~splits[stay]]
        leaves = leaves[grown.nodes[leaves, START].argsort()]
        bits, ruler, multiples = min(_fillings(grown.nodes[leaves], amounts), key=lambda f: f[0])
        outputs = np.zeros(len(splits), np.int64)
        outputs[leaves] = multiples
        totals.append(bits + len(stay) + grown.prices[splits].sum())
        yield totals[-1], splits, ruler, outputs[stay]
        if np.argmin(totals) < len(totals) - _PATIENCE:
            return


def _prunings(grown: Grown, scores: Array) -> Iterator[Array]:
    """Ever larger subtrees: the best for Gaussian scores, at ever smaller variances."""
    starts, stops = grown.nodes[:, START], grown.nodes[:, STOP]
    sums, squares = (np.concatenate([[0], x.cumsum()]) for x in (scores, scores**2))
    scatter = (
        squares[stops] - squares[starts] - (sums[stops] - sums[starts]) ** 2 / (stops - starts)
    )
    last = -1
    for precision in (0, *2 ** np.arange(-1, 28, 0.5)):
        splits, _ = prune(grown, _LEAF_BITS + scatter * (precision / (2 * math.log(2))))
        if (size := int(splits.sum())) > last:
            last = size
            yield splits


def _fillings(leaves: Array, amounts: Amounts) -> Iterator[tuple[float, Ruler, Array]]:
    """The leaves' medians, and then their means, each with its bits and those of the residuals."""
    n, y, starts = len(amounts), amounts.values(), leaves[:, START]
    sizes = leaves[:, STOP] - starts
    owner = np.repeat(np.arange(len(leaves)), sizes)
    ordered = y[np.lexsort((y, owner))]
    medians = ordered[starts + sizes // 2] / 2 + ordered[starts + (sizes - 1) // 2] / 2
    # A leaf's value is known only to within its standard error, so finer steps would be wasted.
    error = 2 * np.median(np.abs(y - medians[owner])) * math.sqrt(len(leaves) / n)
    step = math.floor(3 * math.log10(max(error, amounts.precision)) + 0.1)
    for centres in (medians, np.add.reduceat(y, starts) / sizes):
        multiples = np.rint(centres / Ruler(step, 0, 0).values(1)).astype(np.int64)
        centre = int(np.median(multiples))
        multiples -= centre
        ruler = Ruler(step, centre, max(int(np.median(np.abs(multiples))).bit_length() - 1, 0))
        bits = Discretes(_TAILS, 0.0, 2.0**ruler.spread, len(leaves)).costs(multiples).sum()
        residuals = amounts.codes - amounts.encode(ruler.values(multiples))[owner]
        yield (
            _RULER.codelength(ruler) + bits + residual_code(n).codelength(residuals),
            ruler,
            multiples,
        )
