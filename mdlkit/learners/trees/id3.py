"""Quinlan's ID3, as Saxena's experiments use it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._support.checks import Array
from ...codes.core.code import Code
from ...languages.trees import additive_tree, decision_tree
from .base import TreeClassifier
from .growth import START, STOP, Workspace, grow, route


class ID3(TreeClassifier):
    """A decision tree with multiway splits, chosen by information gain and never pruned.

    It takes numbers, categories, text and missing values, which are a value of their own.
    Numeric columns are binned as by `Discretizer`. A node splits even at zero gain, but never
    on a column that is constant there, and ties go to the first column. An empty branch, or a
    value not seen in training, takes the majority of the node above.

    Parameters
    ----------
    max_bins, max_categories : int
        As for `Discretizer`.
    code : {"enumerative", "additive"}
        How the tree is priced: by `languages.decision_tree`, the dissertation's code, or by
        `languages.additive_tree`. It does not change the tree.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"sky": ["sun", "sun", "rain", "rain"], "wind": [0, 1, 0, 1]})
    >>> print(ID3().fit(X, ["out", "out", "out", "in"]))
    sky = rain
    |  wind = 0: out (1 row)
    |  wind = 1: in (1 row)
    sky = sun: out (2 rows)
    """

    def predict_proba(self, X: Any) -> Array:
        """The share of each class among the training rows of the node at which each row stops."""
        table = self._read_new(X)
        stops = self._nodes[route(self._nodes, self._binning.codes(table))]
        counts = np.empty((len(table), len(self.classes_)))
        for label in range(len(self.classes_)):
            before = np.concatenate([[0], np.cumsum(self._labels == label)])
            counts[:, label] = before[stops[:, STOP]] - before[stops[:, START]]
        shares: Array = counts / counts.sum(axis=1, keepdims=True)
        return shares

    def _grow(self, work: Workspace, nodes: Array) -> int:
        count = grow(work, nodes)
        self._labels = work.labels[work.rows]  # each node's are those from START to STOP
        return count

    def _language(self) -> Callable[..., Code[Any]]:
        return additive_tree if self.code == "additive" else decision_tree
