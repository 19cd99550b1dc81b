"""Arithmetic coding with a distribution for each symbol."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..._support.checks import Array
from ..bulk.blocks import as_symbols, kernels
from ..bulk.lanes import Laned, Write
from ..core.choices import integer_weights
from ..core.code import Code, Steps
from .weights import Counts, as_weights, in_unit_range, row_sums


def categorical_rows(P: Any) -> Code[Array]:
    """An array with a symbol for each row of `P`: symbol i costs ``-log2 P[i, x[i]]`` bits.

    Each row holds weights, which need not sum to 1. With a classifier's `predict_proba` as `P`,
    the codelength is its log-loss. The receiver needs the very same floats.

    Examples
    --------
    >>> code = categorical_rows([[0.5, 0.5], [0.875, 0.125]])
    >>> code.codelength([0, 1]), code.decode(code.encode([0, 1]))
    (4.0, array([0, 1]))
    """
    return _Rows(as_weights(P, "P", 2))


class _Rows(Laned):
    def __init__(self, rows: Array) -> None:
        self._rows = rows
        self.n = self._count = len(rows)

    def _member(self, x: Any) -> Array:
        symbols = as_symbols(x, *self._rows.shape)
        if not (weights := self._weights_of(symbols)).all():
            i = np.argmin(weights)
            raise ValueError(f"item {i}: {symbols[i]} has probability 0")
        return symbols

    def _weights_of(self, symbols: Array) -> Array:
        return self._rows.ravel()[np.arange(self.n) * self._rows.shape[1] + symbols]  # type: ignore[no-any-return]

    def _cost(self, x: Array) -> float:
        return float(np.sum(np.log2(row_sums(self._rows)) - np.log2(self._weights_of(x))))

    def _steps(self) -> Steps[Array]:
        symbols = np.empty(self.n, np.int64)
        for i, row in enumerate(self._rows):
            symbols[i] = yield Counts(integer_weights(row.tolist())), i
        return symbols

    def _writer(self, symbols: Array) -> Write:
        return partial(kernels("weighted").write_rows, self._rows, symbols)

    def _reader(self) -> tuple[Callable[..., None], Array]:
        out = np.empty(self.n, np.int64)
        return partial(kernels("weighted").read_rows, self._rows, out), out

    @property
    def _definition(self) -> Any:
        return "categorical_rows", self.n, in_unit_range(self._rows).ravel()

    def __repr__(self) -> str:
        return "categorical_rows(<{:,} rows of {:,}>)".format(*self._rows.shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Rows) and np.array_equal(self._rows, other._rows)

    def __hash__(self) -> int:
        return hash(self._rows.shape)
