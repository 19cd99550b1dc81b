"""The mixture as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import RegressorMixin
from sklearn.utils.validation import column_or_1d, validate_data

from ..._support.checks import Array, Seed, generator
from ...data.alignment import count_rows
from ...data.precision import recorded_precision
from ...data.schedule import Schedule
from ...data.table import Table, as_table
from ...data.targets import Amounts, Labels, Target, as_amounts
from ..base import TableClassifier, TableEstimator
from .experts.panel import Panel
from .inputs.features import Features
from .online import Forecaster
from .warp import PLAIN, Warp


class MixtureEstimator(TableEstimator):
    """Fitting is one prequential pass, so the mixer weighs the experts on rows new to them."""

    random_state: Seed

    def _read(self, X: Any, like: Table | None = None, name: str = "X") -> Any:
        if not sparse.issparse(X) or (like is not None and not self._was_sparse):
            return as_table(X, name, like, infinite=True)
        return sparse.csr_array(X)

    def _keep_columns(self, X: Any, table: Any) -> None:
        self._was_sparse = sparse.issparse(table)
        if self._was_sparse:
            validate_data(self, X, skip_check_array=True)
            width = X.shape[1]
            self._header = Table(np.empty((0, width)), ("",) * width, (None,) * width)
        else:
            super()._keep_columns(X, table)

    def _learn(self, X: Any, target: Target, warp: Warp = PLAIN) -> None:
        random = generator(self.random_state, "random_state")
        n_classes = target.n_classes if isinstance(target, Labels) else None
        schedule, features = Schedule.draw(len(target), None, random), Features.of(X)
        self._layout = features.layout
        self._forecaster = Forecaster(Panel(features, n_classes, random, warp), target, schedule)
        for _ in self._forecaster.run(target.codes, to_the_end=True):
            pass

    def _forecast(self, X: Any, what: str) -> Array:
        if self._was_sparse and isinstance(X, Table):
            X = sparse.csr_array(X.values)
        features = Features.like(self._layout, X)
        parts = self._forecaster.on(features).forecast(np.arange(len(features)))
        return np.concatenate([getattr(forecast, what) for _, forecast in parts])


class Mixture(MixtureEstimator, TableClassifier):
    """mdlkit's default learner: trees, linear and quadratic models and neighbours, mixed.

    It has nothing to tune, and its probabilities are calibrated. It takes numbers in any unit,
    categories, dates, prose, missing and infinite cells, and sparse matrices, which stay sparse.

    Parameters
    ----------
    random_state : seed or Generator
        Shuffles the rows, and seeds the trees.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> Mixture(random_state=0).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.95
    True
    """

    def __init__(self, random_state: Seed = None) -> None:
        self.random_state = random_state

    def predict_proba(self, X: Any) -> Array:
        """The chance of each of `classes_`, for each row of `X`."""
        return self._forecast(self._read_new(X), "chances")

    def _fit(self, table: Table, labels: Labels) -> None:
        self._learn(table, labels)

    def _predict(self, table: Table) -> Array:
        return self._forecast(table, "guesses")


class MixtureRegressor(RegressorMixin, MixtureEstimator):  # type: ignore[misc]
    """`Mixture` for real targets. A few wild targets do not sway it.

    Parameters
    ----------
    random_state : seed or Generator

    Examples
    --------
    >>> X = np.linspace(0, 9, 400)[:, None]
    >>> model = MixtureRegressor(random_state=0).fit(X, np.sin(X[:, 0]))
    >>> model.predict([[np.pi / 2]]).round(2)
    array([1.])
    """

    def __init__(self, random_state: Seed = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of `X` and their targets `y`."""
        table = self._read_rows(X, y)
        if not isinstance(y, Amounts):
            y = column_or_1d(y, warn=True)
            y = as_amounts(y, recorded_precision(y), count_rows(table, "X"))
        self.precision_ = y.precision
        self._learn(table, y, Warp.worth_trying(y.codes)[0])
        return self

    def predict(self, X: Any) -> Array:
        """The forecast of each row's target."""
        return np.asarray(self._forecast(self._read_new(X), "means") * self.precision_)

    def _predict(self, table: Table) -> Array:
        """In steps of the precision."""
        return np.rint(self._forecast(table, "guesses")).astype(np.int64)
