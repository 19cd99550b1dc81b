"""The shortest lookup table that fits."""

import numpy as np

from ...languages.tables import LookupTable, lookup_table, lookup_table_bits
from .examples import Examples
from .hypothesis_class import Fit, Goal, HypothesisClass


class Tables(HypothesisClass):
    """Lookup tables over the distinct inputs, numbered as they first appear."""

    noun = "table"
    unit = ("entry", "entries")

    def search(self, examples: Examples, goal: Goal) -> Fit:
        votes, n, k = examples.votes, examples.n_inputs, examples.labels.n_classes
        default = int(np.bincount(votes.labels[votes.winning]).argmax())
        predictions = np.where(examples.allows(default), default, examples.majority)
        listed = predictions[examples.first_rows.argsort()].tolist()
        entries = tuple((i, label) for i, label in enumerate(listed) if label != default)
        bits, size = lookup_table_bits(len(entries), n, k), len(entries)
        table, bound = LookupTable(entries, default), size if goal.by_size else bits
        return Fit(lookup_table(n, k), table, bits, size, bound, predictions[examples.inputs])
