"""Decision trees, with each threshold named among the rows of X that reach its node."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_array

from ...._support.checks import Array
from ...._support.jit import kernel
from ....codes.core.choices import flag, one_of
from ....codes.core.code import Code, Steps
from ....codes.core.combinators import record
from ....codes.core.language import language, named, reject
from ....data.targets import Labels, Target
from ....languages.thresholds import Threshold, leaf_class
from ....languages.trees import is_split, preorder
from ..description import Description
from .receiver import INTEGER, check_columns, once


def describe_tree(model: Any, X: Any, target: Target) -> Description:
    """A classification or regression tree."""
    check_columns(model, X)
    return describe_nodes(model.tree_, getattr(model, "classes_", None), X, target)


def describe_nodes(tree: Any, classes: Array | None, X: Any, target: Target) -> Description:
    """A `sklearn.tree._tree.Tree`, without the splits that send all of X one way."""
    matrix = once(_as_single, X, target)
    value = tree.value[:, 0]
    if classes is None:
        outputs = target.encode(value[:, 0])
    else:
        outputs = target.encode(classes)[value.argmax(axis=1)]

    columns, features = matrix, tree.feature
    if sparse.issparse(matrix):  # only the columns that the tree tests are made dense
        used, features = np.unique(features.clip(min=0), return_inverse=True)
        columns = matrix[:, used].toarray(order="C")
    low, high, missing_low = tree.children_left, tree.children_right, tree.missing_go_to_left
    nodes = np.column_stack([low, high, features, missing_low])
    reached, sizes, cuts, below = _survey(columns, nodes, tree.threshold.copy())

    splits, leaves = cuts > 0, (sizes > 0) & (low < 0)
    flags, n_leaves = int(((splits | leaves) & (sizes > 1)).sum()), int(leaves.sum())
    bits = flags + float(np.log2(cuts[splits] * matrix.shape[1]).sum())

    def write() -> Any:
        built: dict[int, Any] = {}
        for i in np.flatnonzero(sizes)[::-1].tolist():  # a child's number is above its parent's
            children = [built.pop(child) for child in (low[i], high[i]) if child in built]
            if splits[i]:
                threshold, missing = below[i].tolist()
                built[i] = Threshold(int(tree.feature[i]), threshold, *children, bool(missing))  # type: ignore[call-arg]
            else:
                built[i] = children[0] if children else int(outputs[i])
        return built[0]

    if isinstance(target, Labels):
        code = _node(matrix, np.arange(len(target)), one_of(range(target.n_classes)))
        bits += n_leaves * math.log2(target.n_classes)
        return Description(code, write, lambda t: _apply(t, matrix), (bits, outputs[reached]))

    span = int(outputs[leaves].min()), int(outputs[leaves].max())
    bits += _SPAN.codelength(_spanning(*span))
    bits += n_leaves * math.log2(span[1] - span[0] + 1)
    return Description(
        _regression_tree(matrix),
        lambda: {"leaves": _spanning(*span), "tree": write()},
        lambda sent: _apply(sent["tree"], matrix),
        (bits, outputs[reached]),
    )


_SPAN = record(dict, least=INTEGER, width=INTEGER)


def _spanning(least: int, most: int) -> dict[str, int]:
    return {"least": least, "width": most - least}


@language
def _regression_tree(matrix: Any) -> Steps[dict[str, Any]]:
    span = yield _SPAN, "leaves"
    if span["width"] < 0:
        reject("the leaves have no range")
    leaf = one_of(range(span["least"], span["least"] + span["width"] + 1))
    return {"leaves": span, "tree": (yield _node(matrix, np.arange(matrix.shape[0]), leaf), "tree")}


@language
def _node(matrix: Any, rows: Array, leaf: Code[int]) -> Steps[Any]:
    """A flag, unless the node has one row; then a leaf, or a column and a way to cut the rows."""
    if len(rows) < 2 or not (yield flag(), is_split):
        return (yield leaf, leaf_class)
    attribute = yield one_of(range(matrix.shape[1])), "attribute"
    cells = _cells(matrix, rows, attribute)
    values = np.unique(cells[~np.isnan(cells)]).tolist()
    cuts = [(value, False) for value in values]
    if np.isnan(cells).any() and values:
        cuts += [(value, True) for value in (-math.inf, *values)]
    if len(cuts) < 2:
        reject("the column is constant in these rows")
    # The last cut would send every row low.
    cut = yield one_of(cuts[:-1]), named("threshold", lambda t: (t.threshold, t.missing_low))
    test = Threshold(attribute, cut[0], None, None, cut[1])
    goes_high = test.branch(cells)
    low = yield _node(matrix, rows[~goes_high], leaf), "low"
    return replace(test, low=low, high=(yield _node(matrix, rows[goes_high], leaf), "high"))


def _apply(tree: Any, matrix: Any) -> Array:
    predictions, waiting = np.empty(matrix.shape[0], np.int64), [np.arange(matrix.shape[0])]
    for node in preorder(tree):
        rows = waiting.pop()
        if isinstance(node, Threshold):
            high = node.branch(_cells(matrix, rows, node.attribute))
            waiting += rows[high], rows[~high]
        else:
            predictions[rows] = node
    return predictions


def _cells(matrix: Any, rows: Array, column: Any) -> Array:
    dense = not sparse.issparse(matrix)
    cells: Array = matrix[rows, column] if dense else matrix[:, [column]].toarray()[rows, 0]
    return cells


def _as_single(X: Any) -> Any:
    """X as scikit-learn's trees see it, in single precision."""
    return check_array(
        X,
        accept_sparse="csc",
        dtype=np.float32,
        order="C",
        ensure_all_finite="allow-nan",
        force_writeable=True,  # a read-only array would compile the kernel again
    )


@kernel
def _survey(X: Array, nodes: Array, thresholds: Array) -> tuple[Array, Array, Array, Array]:
    """Send the rows down a tree whose `nodes` are (low, high, column, missing goes low).

    Returns the leaf of each row; and for each node its number of rows, the number of ways to
    cut them (0 unless it does cut them), and its cut as `_node` names it.
    """
    n, count = len(X), len(nodes)
    rows, reached = np.arange(n), np.zeros(n, np.int64)
    starts, sizes = np.zeros(count, np.int64), np.zeros(count, np.int64)
    cuts, below = np.zeros(count, np.int64), np.zeros((count, 2))
    cells, seen = np.empty(n, np.float32), np.empty(4 * n, np.uint32)
    keys = cells.view(np.uint32)
    sizes[0] = n
    for node in range(count):
        start, size = starts[node], sizes[node]
        low, high, column, missing_low = nodes[node]
        if low < 0:
            for i in range(start, start + size):
                reached[rows[i]] = node
            continue
        for i in range(size):
            cells[i] = X[rows[start + i], column] + np.float32(0)  # -0.0 becomes 0.0
        # A hash set counts the distinct cells without sorting. Its empty slots hold a NaN.
        slots = 2
        while slots < 2 * size:
            slots *= 2
        for i in range(slots):
            seen[i] = 0xFFFFFFFF
        distinct, missing, lows, largest = 0, 0, 0, -np.inf
        for i in range(size):
            x = cells[i]
            if x != x:
                missing = 1
            else:
                slot = (np.int64(keys[i]) * 0x2545F4914F6CDD1D >> 31) & (slots - 1)
                while seen[slot] != keys[i] and seen[slot] != 0xFFFFFFFF:
                    slot = (slot + 1) & (slots - 1)
                distinct += seen[slot] != keys[i]
                seen[slot] = keys[i]
            if x <= thresholds[node] or (x != x and missing_low):
                largest = x if x > largest else largest
                rows[start + i], rows[start + lows] = rows[start + lows], rows[start + i]
                lows += 1
        starts[low], sizes[low], starts[high], sizes[high] = start, lows, start + lows, size - lows
        if 0 < lows < size:
            cuts[node] = 2 * distinct if missing else distinct - 1
            below[node, 0], below[node, 1] = largest, missing * missing_low
    return reached, sizes, cuts, below
