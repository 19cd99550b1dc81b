"""scikit-learn's learners, made to take any table and any training block, however small."""

from functools import cache
from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import ThreadpoolController

from ..._support.checks import Array
from ...data.encoder import Encoder

_thread_pools = cache(ThreadpoolController)


def cart(regression: bool = False) -> Any:
    tree = TreeRegressor(min_samples_leaf=5) if regression else DecisionTreeClassifier()
    return make_pipeline(Encoder(), tree)


def forest(regression: bool = False) -> Any:
    return make_pipeline(Encoder(), ForestRegressor() if regression else RandomForestClassifier())


def knn(regression: bool = False, neighbors: int = 3) -> Any:
    return make_pipeline(Encoder(), (NeighborsRegressor if regression else Neighbors)(neighbors))


def logistic() -> Any:
    return make_pipeline(Encoder(), Logistic(max_iter=1000))


def linear() -> Any:
    return make_pipeline(Encoder(), Ridge())


class _FewNeighbors:
    """Repeats the rows, if there are fewer of them than neighbours."""

    n_neighbors: int

    def fit(self, X: Any, y: Array) -> Any:
        if len(y) < self.n_neighbors:
            rows = np.arange(len(y)).repeat(-(-self.n_neighbors // len(y)))
            X, y = X[rows], np.asarray(y)[rows]
        return super().fit(X, y)  # type: ignore[misc]


class Neighbors(_FewNeighbors, KNeighborsClassifier):  # type: ignore[misc]
    """The vote of the nearest rows."""


class NeighborsRegressor(_FewNeighbors, KNeighborsRegressor):  # type: ignore[misc]
    """The mean of the nearest rows."""

    def predict(self, X: Any) -> Any:
        # Which of two equally near rows is taken depends on the threads, and so on n_jobs.
        with _thread_pools().limit(limits=1, user_api="openmp"):
            return super().predict(X)


class _AnyUnit:
    """Grows trees on targets from 0 to 1, as scikit-learn takes a small variance for none."""

    def fit(self, X: Any, y: Array) -> Self:
        least, span = np.min(y), np.ptp(y) or 1.0
        # Rounding makes the targets, and so the choice among equal splits, the same in any unit.
        super().fit(X, np.round((y - least) / span * 2**40) / 2**40)  # type: ignore[misc]
        trees: list[Any] = getattr(self, "estimators_", [self])
        for tree in trees:
            tree.tree_.value[:] = tree.tree_.value * span + least
        return self


class TreeRegressor(_AnyUnit, DecisionTreeRegressor):  # type: ignore[misc]
    """A regression tree for targets in any unit."""


class ForestRegressor(_AnyUnit, RandomForestRegressor):  # type: ignore[misc]
    """A random forest for targets in any unit."""


class Logistic(LogisticRegression):  # type: ignore[misc]
    """Logistic regression that predicts the only class, if it has seen only one."""

    def fit(self, X: Array, y: Array) -> Any:
        classes = np.unique(y)
        if len(classes) > 1:
            return super().fit(X, y)
        self.classes_, self.n_features_in_ = classes, X.shape[1]
        self.coef_, self.intercept_ = np.zeros((1, X.shape[1])), np.array([-1.0])
        return self
