"""Which columns and rows two representations share, whatever their values are called."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array
from ...data.distinct import rank_rows
from ...data.table import Table


@dataclass(frozen=True, eq=False)
class View:
    """A representation, reduced to the order of the cells in each column.

    Attributes
    ----------
    X
        As the user gave it.
    table : Table
    ranks : ndarray, (columns, rows)
        Each cell's place among the distinct values of its column. Missing cells come last.
    inputs : ndarray
        Each row's place among the distinct rows.
    orders : list of bytes
        A fingerprint of each column that renaming categories, or a monotone function, keeps.
    """

    X: Any
    table: Table
    ranks: Array
    inputs: Array
    orders: list[bytes]

    @classmethod
    def of(cls, X: Any, table: Table) -> "View":
        ranks, orders = np.empty(table.values.shape[::-1], np.int32), []
        for j, cells in enumerate(table.values.T):
            values, ranks[j] = np.unique(cells, return_inverse=True)
            top = len(values) - 1 - np.isnan(values[-1])
            if table.categorical[j] or len(values) <= 2:
                orders.append(_digest(pd.factorize(ranks[j])[0]))
            else:
                reversed_ = np.where(ranks[j] > top, ranks[j], top - ranks[j])
                orders.append(min(_digest(ranks[j]), _digest(reversed_)) + b"ordered")
        return cls(X, table, ranks, rank_rows(ranks), orders)

    def holding(self, table: Table) -> "View":
        """The same representation, with some columns left out of its table."""
        return self if table is self.table else View.of(self.X, table)

    @property
    def n_inputs(self) -> int:
        return int(self.inputs.max()) + 1

    @property
    def is_complete(self) -> bool:
        """Whether the rows hold every combination of the values of two or more columns."""
        sizes = self.ranks.max(axis=1) + 1
        return bool(np.prod(sizes, dtype=float) == self.n_inputs and np.sum(sizes > 1) != 1)

    def renames(self, other: "View", sees: str) -> bool:
        """Whether the two are one problem to hypotheses that see "rows", "order" or "numbers"."""
        return sorted(self._keys(sees)) == sorted(other._keys(sees))

    def _keys(self, sees: str) -> list[bytes]:
        if sees == "rows":
            return [_digest(pd.factorize(self.inputs)[0])]
        columns = zip(self.orders, self.table.values.T, self.table.categorical, strict=True)
        return [key if named or sees == "order" else _digest(x) for key, x, named in columns]


def _digest(numbers: Array) -> bytes:
    return hashlib.sha256(np.nan_to_num(numbers + 0.0, nan=np.inf).tobytes()).digest()
