"""The binning of the tree learners, as a scikit-learn transformer."""

from typing import Any

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from ..._support.checks import Array
from ..base import TableEstimator
from .bins import fit_binning


class Discretizer(OneToOneFeatureMixin, TransformerMixin, TableEstimator):  # type: ignore[misc]
    """Turn every column into small integers, choosing bins of equal width by codelength.

    Each numeric column gets the number of bins that takes fewest bits to send together with
    the training labels, bin by bin. Text and categories are numbered in sort order. A missing
    cell gets the code after the column's last, and a category not seen in training gets -1.

    Parameters
    ----------
    max_bins : int, optional
        The most bins for a column. One that varies gets at least 2. By default it is
        ``rows ** (1.5 / numeric columns)``, kept between 5 and 32.
    max_categories : int
        A column with at most this many values, all whole numbers, is read as categories.

    Attributes
    ----------
    n_bins_ : ndarray
        The number of bins or categories of each column.
    bin_edges_ : list
        The edges of each column's bins; None for categories.

    Examples
    --------
    >>> X = [[x / 10] for x in range(90)]
    >>> discretizer = Discretizer().fit(X, [3 <= x < 6 for (x,) in X])
    >>> discretizer.n_bins_.tolist(), discretizer.transform([[1.0], [4.5], [99]]).tolist()
    ([3], [[0], [1], [2]])
    """

    def __init__(self, max_bins: int | None = None, max_categories: int = 12) -> None:
        self.max_bins = max_bins
        self.max_categories = max_categories

    def fit(self, X: Any, y: Any = None) -> "Discretizer":
        """Choose the bins from the rows of `X` and their labels `y`."""
        table, labels = self._read_training(X, y)
        binning = self._binning = fit_binning(table, labels, self.max_bins, self.max_categories)
        self.n_bins_ = binning.sizes.copy()
        self.bin_edges_ = [binning.edges(j) if b else None for j, b in enumerate(binning.binned)]
        return self

    def transform(self, X: Any) -> Array:
        """The code of each cell."""
        table = self._read_new(X)
        return self._binning.codes(table).astype(np.int64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags
