"""Binary trees that compare a numeric attribute with a threshold at each split."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from .._support.checks import whole
from ..codes.choices import flag, one_of
from ..codes.code import Code, Steps
from ..codes.language import itself, language, named


@dataclass(frozen=True)
class Threshold:
    """A split: rows with ``row[attribute] <= threshold`` go to `low`, and the others to `high`.

    A subtree is another `Threshold` or a leaf. Missing values go low if `missing_low`.
    """

    attribute: Hashable
    threshold: float
    low: Any
    high: Any
    missing_low: bool = False

    def __call__(self, row: Any) -> Any:
        """The leaf that `row` reaches."""
        node: Any = self
        while isinstance(node, Threshold):
            x = row[node.attribute]
            low = node.missing_low if math.isnan(x) else x <= node.threshold
            node = node.low if low else node.high
        return node


is_split = named("split?", lambda node: isinstance(node, Threshold))


@language
def threshold_tree(
    thresholds: Mapping[Any, Code[Any]], n_classes: int = 2, *, missing: bool = False
) -> Steps[Any]:
    """A flag for each node; then a split's attribute and threshold, or a leaf's class.

    Parameters
    ----------
    thresholds : mapping
        For each attribute, the code of its thresholds, such as `real` or `one_of`.
    n_classes : int
    missing : bool
        Whether each split spends a bit on `Threshold.missing_low`.

    Examples
    --------
    >>> code = threshold_tree({"age": one_of(range(128)), "dose": one_of([0.5, 1.5])})
    >>> tree = Threshold("age", 64, 0, Threshold("dose", 1.5, 0, 1))
    >>> code.codelength(tree), tree({"age": 70, "dose": 2.0})
    (18.0, 1)
    """
    if not (thresholds and (yield flag(), is_split)):
        return (yield one_of(range(whole(n_classes, "n_classes", 1))), itself)
    attribute = yield one_of(thresholds), "attribute"
    threshold = yield thresholds[attribute], "threshold"
    missing_low = missing and (yield flag(), "missing_low")
    subtree = threshold_tree(thresholds, n_classes, missing=missing)
    low, high = (yield subtree, "low"), (yield subtree, "high")
    return Threshold(attribute, threshold, low, high, missing_low)
