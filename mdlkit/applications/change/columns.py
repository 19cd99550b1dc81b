"""Which columns and rows two representations share, whatever their values are called."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array
from ...data.distinct import rank_rows
from ...data.table import Table


class View:
    """A representation `X`, read as `table`, and reduced to the order of each column's cells."""

    def __init__(self, X: Any, table: Table) -> None:
        self.X, self.table, self.ranks = X, table, np.empty(table.values.shape[::-1], np.int32)
        #: A fingerprint of each column that a monotone function, or renaming categories, keeps.
        self.orders: list[bytes] = []
        for cells, ranks, named in zip(table.values.T, self.ranks, table.categorical, strict=True):
            values, ranks[:] = np.unique(cells, return_inverse=True)
            top = len(values) - 1 - np.isnan(values[-1])
            both = ranks, np.where(ranks > top, ranks, top - ranks)
            forms = [pd.factorize(ranks)[0] + 0.5] if named or len(values) <= 2 else both
            self.orders.append(min(map(_digest, forms)))
        self.inputs = rank_rows(self.ranks)
        self.n_inputs = int(self.inputs.max()) + 1

    def is_complete(self) -> bool:
        """Whether the rows hold every combination of the values of two or more columns."""
        sizes = self.ranks.max(axis=1) + 1
        return bool(np.log2(sizes).sum() < np.log2(self.n_inputs + 0.5) and np.sum(sizes > 1) != 1)

    def own_inputs(self, other: "View") -> int:
        """The number of distinct rows in the columns that `other` lacks; 0 if there are none."""
        own = self.ranks[[key not in other.orders for key in self.orders]]
        return int(rank_rows(own).max()) + 1 if len(own) else 0

    def seen(self, sees: str) -> list[bytes]:
        """A fingerprint of the table, to hypotheses that see "rows", "order" or "numbers"."""
        if sees == "rows":
            return [_digest(pd.factorize(self.inputs)[0])]
        columns = zip(self.orders, self.table.values.T, self.table.categorical, strict=True)
        return sorted(key if named or sees == "order" else _digest(x) for key, x, named in columns)


def _digest(numbers: Array) -> bytes:
    return hashlib.sha256(np.where(numbers == numbers, numbers + 0.0, np.nan).tobytes()).digest()
