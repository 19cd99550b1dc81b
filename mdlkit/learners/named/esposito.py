"""The five learners of Esposito's study, for any table."""

from copy import deepcopy
from functools import cache
from typing import Any

from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import ThreadpoolController

from ..._support.checks import Array
from ...data.table import Table
from ...data.targets import Labels
from ..base import TableClassifier
from ..boosting import AdaBoost
from ..spheres.classifier import SphereCover
from ..spheres.space import Space

_thread_pools = cache(ThreadpoolController)


class OneHot(TableClassifier):
    """A scikit-learn classifier that sees a table as ``SphereCover(scale=True)`` does."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _fit(self, table: Table, labels: Labels) -> None:
        self._space = space = Space.of(table, scale=True)
        points = space.points(table)
        self._features = space.features(points)
        numbers = space.one_hot(self._features, points)
        self._origin = numbers.min(axis=0)  # trees work in float32, which a large offset swamps
        self._model = deepcopy(self.estimator).fit(numbers - self._origin, labels.codes)

    def _predict(self, table: Table) -> Array:
        numbers = self._space.one_hot(self._features, self._space.points(table))
        # Which of two equally near rows k-NN takes depends on its threads, and so on n_jobs.
        with _thread_pools().limit(limits=1, user_api="openmp"):
            votes = self._model.predict_proba(numbers - self._origin)  # quicker than `predict`
        codes: Array = self._model.classes_[votes.argmax(axis=1)]
        return codes


LEARNERS = {
    "adaboost-spheres": AdaBoost("spheres"),
    "adaboost-stumps": AdaBoost("stumps"),
    "gca": SphereCover(scale=True),
    "cart": OneHot(DecisionTreeClassifier()),
    "knn": OneHot(KNeighborsClassifier(3)),
}
