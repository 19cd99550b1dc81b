"""Utgoff's perceptron trees, as Saxena's experiments use them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..._support.checks import Array
from ...codes.core.code import Code
from ...codes.counting.logarithms import log_binomial
from ...languages.perceptrons import Perceptron, count_inputs, perceptron_tree, weights_bits
from .base import TreeClassifier
from .growth import COLUMN, Workspace
from .pt1_growth import PARENT, UNIT, decide, fingerprints, grow

#: A column with more values than this, such as an id, can be tested but feeds no unit.
MAX_INPUT_VALUES = 256


class PT1(TreeClassifier):
    """A perceptron tree: a decision tree whose leaves may be linear threshold units.

    Columns are made discrete as for `ID3`. A node whose rows have two classes trains a unit
    over the columns not yet tested, with integer weights, by absolute error correction. If the
    weights stop reaching new extremes before the unit fits, the node splits as `ID3` would. So
    does a node with more than two classes. The tree fits every training row, except where equal
    rows disagree, and does not depend on the order of the rows.

    In print, ``[test]`` is 1 if the test holds and 0 if not.

    Parameters
    ----------
    max_bins, max_categories
        As for `Discretizer`.
    code : {"enumerative", "additive"}
        How `languages.perceptron_tree` prices the splits. It does not change the tree.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> print(PT1().fit(X, ["no", "no", "no", "yes"]))
    yes if [x0 = 1] + [x1 = 1] > 1 else no (4 rows)
    """

    _other_leaves = 1

    def _grow(self, work: Workspace, nodes: Array) -> int:
        inputs = self._inputs = _Inputs(work.codes, self._binning.sizes)
        active, extras = inputs.active(work.codes), np.zeros((len(nodes), 4), np.int32)
        keys = fingerprints(active)
        count, units = grow(work, nodes, extras, active, inputs.columns, keys, keys.argsort())
        self._extras, self._units = extras[:count].copy(), units.copy()
        # Each unit's sum when every input is -1. An input that is +1 adds twice its weight.
        self._rests = units[:, -1] - units[:, :-1].sum(axis=1, dtype=np.int64)
        return count

    def _predict_at(self, stops: Array, codes: Array) -> Array:
        classes = super()._predict_at(stops, codes)
        decide(stops, self._extras, self._units, self._rests, self._inputs.active(codes), classes)
        return classes

    def _leaf_text(self, node: int) -> str:
        _, unit, low, high = self._extras[node]
        if unit < 0:
            return super()._leaf_text(node)
        terms = []
        for s in np.flatnonzero(self._units[unit, :-1]):
            weight, inputs = self._units[unit, s], self._inputs
            test = self._binning.condition(self._header, inputs.columns[s], inputs.codes[s])
            factor = "" if abs(weight) == 1 else f"{abs(weight)} "
            terms.append(f"{'+' if weight > 0 else '-'} {factor}[{test}]")
        total, threshold = " ".join(terms).removeprefix("+ "), -self._rests[unit] // 2
        return f"{self.classes_[high]} if {total} > {threshold} else {self.classes_[low]}"

    # The tree as a message. The receiver has an input for each value in its X, and those need
    # not be the values of the training rows, so weights are restated to give the same sums.

    def _language(self) -> Callable[..., Code[Any]]:
        return partial(perceptron_tree, additive=self.code == "additive")

    def _used_columns(self) -> Array:
        weighted = self._inputs.columns[self._units[:, :-2].any(axis=0)]
        return np.concatenate([super()._used_columns(), weighted])

    def _leaf(self, node: int, translation: dict[int, Array]) -> Any:
        _, unit, low, high = self._extras[node].tolist()
        if unit < 0:
            return super()._leaf(node, translation)
        tested = set()
        while node:
            node = self._extras[node, PARENT]
            tested.add(self._nodes[node, COLUMN])
        bias, weights = int(self._rests[unit]), {}
        for j, codes in translation.items():
            if j not in tested:
                by_value = self._units[unit, self._inputs.of(j, codes)]
                if len(codes) <= 2:  # the first value has no input, so the bias stands in
                    bias, by_value = bias + 2 * int(by_value[0]), by_value[1:] - by_value[0]
                bias, weights[j] = bias + int(by_value.sum()), tuple(by_value.tolist())
        return Perceptron(bias, weights, (low, high))

    def _bits(self, branches: Array, codes: Array | None) -> float:
        units = self._unit_bits(branches, codes) if len(self._units) else 0.0
        return super()._bits(branches, codes) + units

    def _unit_bits(self, branches: Array, codes: Array | None) -> float:
        """The length of what `_leaf` gives for all units, without building them."""
        binning, inputs = self._binning, self._inputs
        is_bin = binning.binned[inputs.columns] & (inputs.codes < binning.sizes[inputs.columns])
        known = np.flatnonzero(is_bin | (codes is None or inputs.occur(codes)))
        weights, columns = self._units[:, known], inputs.columns[known]

        arities = branches[columns]
        biases = self._rests + weights @ np.where(arities == 1, 2, 1)
        # Two values that share the receiver's one input send the difference of their weights.
        pairs = np.flatnonzero((arities[1:] == 2) & (columns[1:] == columns[:-1]))
        weights[:, pairs] -= weights[:, pairs + 1]
        weights[:, pairs + 1] = weights[:, arities == 1] = 0

        per_column, above = count_inputs(branches), np.flatnonzero(self._extras[:, UNIT] >= 0)
        count = len(above) * int(per_column.sum())
        while len(above := self._extras[above[above > 0], PARENT]):
            count -= int(per_column[self._nodes[above, COLUMN]].sum())
        classes = len(biases) * log_binomial(len(self.classes_), 2)
        return classes + weights_bits(biases, len(biases)) + weights_bits(weights, count)


class _Inputs:
    """The inputs of the units: input ``s`` is +1 where ``columns[s]`` has the code ``codes[s]``."""

    def __init__(self, codes: Array, sizes: Array) -> None:
        # A column has a slot for each code from -1 (unseen) to its size (missing).
        self._zeros = (np.cumsum(sizes + 2) - sizes - 1).astype(np.int32)
        owners = np.repeat(np.arange(len(sizes)), sizes + 2)
        seen = np.zeros(len(owners), bool)
        seen[codes + self._zeros] = True
        slots = np.flatnonzero(seen)
        columns = owners[slots]
        values, is_first = np.bincount(columns)[columns], np.diff(columns, prepend=-1) > 0
        slots = slots[(values <= MAX_INPUT_VALUES) & ~(is_first & (values <= 2))]
        self.columns = owners[slots]
        self.codes = slots - self._zeros[self.columns]
        self._by_slot = np.full(len(owners), len(slots), np.int32)
        self._by_slot[slots] = np.arange(len(slots))

    def of(self, column: int, codes: Array) -> Array:
        """The input of each code of a column; the number of inputs where it has none."""
        found: Array = self._by_slot[codes + self._zeros[column]]
        return found

    def active(self, codes: Array) -> Array:
        """The same for every cell of some rows."""
        found: Array = self._by_slot.take(codes + self._zeros)
        return found

    def occur(self, codes: Array) -> Array:
        """Whether each input is +1 in any of the rows."""
        return np.bincount(self.active(codes).ravel(), minlength=len(self.columns) + 1)[:-1] > 0
