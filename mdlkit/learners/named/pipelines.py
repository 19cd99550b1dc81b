"""scikit-learn's learners, made to take any table and any training block, however small."""

from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..._support.checks import Array
from ...data.table import as_table
from ..base import TableEstimator

NEIGHBORS = 5
#: The most categories of one column that get an indicator.
INDICATORS = 64


def pipeline(name: str, regression: bool) -> Pipeline:
    """The learner called `name`, behind its preprocessing."""
    classifier, regressor = {
        "cart": (DecisionTreeClassifier(), DecisionTreeRegressor(min_samples_leaf=5)),
        "knn": (Neighbors(), NeighborsRegressor()),
        "logistic": (Logistic(max_iter=1000), None),
        "linear": (None, Ridge()),
        "forest": (RandomForestClassifier(), RandomForestRegressor()),
    }[name]
    return make_pipeline(Encoder(), regressor if regression else classifier)


class Encoder(TransformerMixin, TableEstimator):  # type: ignore[misc]
    """Any table as finite numbers, using only the rows that it is fitted on.

    A numeric column is standardised, and a missing cell gets the mean and an indicator. A
    category gets an indicator if it occurs twice, so an identifier gives nothing to learn.
    """

    #: It never reads the labels, so a receiver can fit it too, and it costs no bits.
    label_free = True

    def fit(self, X: Any, y: Any = None) -> Self:
        table = as_table(X)
        self._keep_columns(X, table)
        self.numeric_ = [j for j, levels in enumerate(table.levels) if levels is None]
        numbers = np.ma.masked_invalid(table.values[:, self.numeric_], copy=False)
        self.mean_ = numbers.mean(axis=0).filled(0.0)
        varies = (numbers.max(axis=0) > numbers.min(axis=0)).filled(False)
        self.scale_ = np.where(varies, numbers.std(axis=0).filled(1.0), np.inf)
        self.gaps_ = np.flatnonzero(np.isnan(table.values).any(axis=0))
        self.indicators_ = [
            (j, level)
            for j, levels in enumerate(table.levels)
            if levels is not None
            for level in _common(table.values[:, j])
        ]
        return self

    def transform(self, X: Any) -> Array:
        values = self._read_new(X).values
        numbers = np.nan_to_num((values[:, self.numeric_] - self.mean_) / self.scale_, copy=False)
        indicators = [values[:, j] == level for j, level in self.indicators_]
        encoded = np.column_stack([numbers, np.isnan(values[:, self.gaps_]), *indicators])
        # Trees work in float32, where an outlier must stay finite; and each learner needs a column.
        return encoded.clip(-1e30, 1e30) if encoded.shape[1] else np.zeros((len(values), 1))


def _common(column: Array) -> Array:
    levels, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    order = np.argsort(-counts, kind="stable")[:INDICATORS]
    return np.sort(levels[order[counts[order] > 1]])


class _FewNeighbors:
    """Takes as many neighbours as there are rows, if there are fewer than usual."""

    def fit(self, X: Array, y: Array) -> Any:
        self.n_neighbors = min(NEIGHBORS, len(X))
        return super().fit(X, y)  # type: ignore[misc]


class Neighbors(_FewNeighbors, KNeighborsClassifier):  # type: ignore[misc]
    """The vote of the five nearest rows."""


class NeighborsRegressor(_FewNeighbors, KNeighborsRegressor):  # type: ignore[misc]
    """The mean of the five nearest rows."""


class Logistic(LogisticRegression):  # type: ignore[misc]
    """Logistic regression that predicts the only class, if it has seen only one."""

    def fit(self, X: Array, y: Array) -> Any:
        classes = np.unique(y)
        if len(classes) > 1:
            return super().fit(X, y)
        self.classes_, self.n_features_in_ = classes, X.shape[1]
        self.coef_, self.intercept_ = np.zeros((1, X.shape[1])), np.array([-1.0])
        return self
