"""Learning by remembering."""

from typing import Any

import numpy as np

from .._support.checks import Array
from ..data.distinct import Inputs, Votes
from ..data.table import Table
from ..data.targets import Labels
from ..languages.tables import LookupTable, lookup_table, lookup_table_bits
from .base import TableClassifier
from .pricing.description import Description


class Rote(TableClassifier):
    """Remember the label of each input, and generalise to no other (Saxena, chapter 5).

    An input that was seen gets its commonest label. One that was not gets the commonest label
    of all, which also settles ties. Only merging inputs can help this learner, so it tells a
    reduction of dimensionality from one of randomness.

    Attributes
    ----------
    n_inputs_ : int
        The distinct inputs remembered.
    default_class_ : label
        The prediction for any other input.

    Examples
    --------
    >>> model = Rote().fit([["a", 1], ["a", 2], ["b", 1]], ["no", "no", "yes"])
    >>> model.predict([["b", 1], ["b", 2]]).tolist(), model.knows([["b", 1], ["b", 2]]).tolist()
    (['yes', 'no'], [True, False])
    >>> round(model.codelength(), 3)
    5.585
    """

    def _fit(self, table: Table, labels: Labels) -> None:
        self._inputs, inputs = Inputs.of(table.values)
        by_frequency = np.argsort(-labels.counts(), kind="stable")
        self._labels = Votes.of(inputs, labels.codes).majority(by_frequency.argsort())
        self._default = int(by_frequency[0])
        self.n_inputs_ = len(self._labels)
        self.default_class_ = self.classes_[self._default]

    def knows(self, X: Any) -> Array:
        """Whether each row of `X` was among the training rows."""
        values = self._read_new(X).values
        return self._inputs.find(values) >= 0

    def codelength(self) -> float:
        """The bits of the `lookup_table` for a receiver who has the training rows."""
        self._check_fitted()
        return self._as_table(self._labels)[1]

    def _predict(self, table: Table) -> Array:
        places = self._inputs.find(table.values)
        return np.where(places >= 0, self._labels[places], self._default)

    def _as_table(self, labels: Array) -> tuple[Array, float]:
        """The inputs that need an entry if they are to have these labels, and the table's bits."""
        entries = np.flatnonzero(labels != self._default)
        return entries, lookup_table_bits(len(entries), len(labels), len(self.classes_))

    def _describe(self, table: Table) -> Description:
        distinct, inputs = Inputs.of(table.values)
        predictions, labels = self._predict(table), np.empty(len(distinct.values), np.intp)
        labels[inputs] = predictions
        entries, bits = self._as_table(labels)

        def write() -> LookupTable:
            pairs = zip(entries.tolist(), labels[entries].tolist(), strict=True)
            return LookupTable(tuple(pairs), self._default)

        def apply(hypothesis: LookupTable) -> Array:
            decoded = np.full(len(labels), hypothesis.default)
            for i, label in hypothesis.entries:
                decoded[i] = label
            return decoded[inputs]

        code = lookup_table(len(labels), len(self.classes_))
        return Description(code, write, apply, (bits, predictions))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
