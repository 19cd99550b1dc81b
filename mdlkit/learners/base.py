"""What mdlkit's own estimators share: reading any table, and predicting class indexes."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.utils.validation import validate_data

from .._support.checks import Array
from ..data.alignment import check_aligned, count_rows
from ..data.containers import check_two_dimensional
from ..data.table import Table, as_table, check_finite
from ..data.targets import Labels, as_labels


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator for numbers, categories, text and missing values.

    The measures pass it rows of a `Table` and `Labels`, so that a user's data is read once.
    """

    def _read(self, X: Any, like: Table | None = None, name: str = "X") -> Any:
        """`X` as this estimator works on it."""
        return check_finite(X, name) if isinstance(X, Table) else as_table(X, name, like)

    def _read_rows(self, X: Any, y: Any) -> Any:
        """The training rows, after checking that `y` has one target for each."""
        check_two_dimensional(X)
        table = self._read(X)
        if hasattr(y, "__len__"):
            check_aligned({"X": X, "y": y})
        self._keep_columns(X, table)
        return table

    def _read_training(self, X: Any, y: Any) -> tuple[Table, Labels]:
        table = self._read_rows(X, y)
        return table, as_labels(y, count_rows(table, "X"))

    def _keep_columns(self, X: Any, table: Table) -> None:
        if (names := _names(X)) and len(set(names)) == len(names):
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(X, "columns") or hasattr(self, "feature_names_in_"):
            validate_data(self, X, skip_check_array=True)
        self.n_features_in_ = len(getattr(X, "columns", table.names))  # a vector is one
        self._header = table.header()

    def _read_new(self, X: Any) -> Table:
        """Rows with the columns and categories of the training rows."""
        self._check_fitted()
        if isinstance(X, Table):
            return X
        check_two_dimensional(X)
        # scikit-learn's check can take longer than predicting, so it sees only doubtful cases.
        if hasattr(self, "feature_names_in_"):
            expected = _names(X) == self.feature_names_in_.tolist()
        else:
            expected = isinstance(X, np.ndarray) and X.shape[1:] in ((), (self.n_features_in_,))
        if not expected:
            validate_data(self, X, skip_check_array=True, reset=False)
        table: Table = self._read(X, self._header)
        return table

    def _check_fitted(self) -> None:
        if not hasattr(self, "_header"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


class TableClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """A subclass gives `_fit` and `_predict`, which work on class indexes."""

    def fit(self, X: Any, y: Any) -> "TableClassifier":
        """Learn from the rows of `X` and their labels `y`."""
        table, labels = self._read_training(X, y)
        if getattr(y, "ndim", 1) == 2:
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        self.classes_ = labels.classes
        self._fit(table, labels)
        return self

    def predict(self, X: Any) -> Array:
        """The label of each row of `X`."""
        indexes = self._predict(self._read_new(X))
        labels: Array = self.classes_[indexes]
        return labels

    def _fit(self, table: Table, labels: Labels) -> None:
        raise NotImplementedError

    def _predict(self, table: Table) -> Array:
        """Indexes into `classes_`."""
        raise NotImplementedError


def _names(X: Any) -> list[str] | None:
    """The columns of a DataFrame, if all are named by strings."""
    names = X.columns.tolist() if isinstance(X, pd.DataFrame) else []
    return names if set(map(type, names)) == {str} else None
