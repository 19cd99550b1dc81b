"""A learner on one representation, ready to be fitted on any rows."""

import copy
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags

from ..._support.checks import Array, show
from ..._support.shuffle import draw_seed as draw_seed
from ...data.alignment import check_aligned
from ...data.table import Table, as_table
from ...data.targets import Labels, Target, as_amounts, as_labels
from ...learners.base import TableEstimator
from ...learners.trees.id3 import ID3


class LearnerError(ValueError):
    """A learner failed. The message says on what, and `__cause__` is its own error."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """`X` as the learner takes it, and an unfitted, seeded copy of the learner."""

    name: str
    X: Any
    learner: Any

    @classmethod
    def of(cls, name: str, X: Any, learner: Any) -> "Candidate":
        """Mdlkit's learners get X read once; others get its rows as the user gave them."""
        if isinstance(learner, TableEstimator):
            X = as_table(X, name)
        elif sparse.issparse(X) and X.format not in ("csr", "csc"):
            X = X.tocsr()
        return cls(name, X, learner)

    @classmethod
    def agreed(cls, name: str, X: Any, learner: Any, target: Target, seed: int) -> "Candidate":
        """From a user's arguments: what sender and receiver share."""
        if learner is None and not isinstance(target, Labels) and not sparse.issparse(X):
            X = as_table(X, name).values  # the default regressor takes whatever ID3 does
        return cls.of(name, X, seeded(learner, target, seed))

    @property
    def is_native(self) -> bool:
        """Whether the learner is mdlkit's own, and so works on indexes into all the classes."""
        return isinstance(self.X, Table)

    def fit(self, rows: Array, target: Target) -> Any:
        known = target[rows]
        y = known if self.is_native else known.values()
        model = copy.deepcopy(self.learner)
        model.fit(self.take(rows), y)
        return model

    def predict(self, model: Any, rows: Array, target: Target) -> Array:
        """Predictions, as the integer codes of the target."""
        X = self.take(rows)
        codes: Array = model._predict(X) if self.is_native else target.encode(model.predict(X))
        if len(codes) != len(rows):
            raise ValueError(f"it made {len(codes):,} predictions for {len(rows):,} rows")
        return codes

    def take(self, rows: Array) -> Any:
        """A copy of some rows, in the user's own container."""
        if hasattr(self.X, "iloc"):
            return self.X.iloc[rows]
        return [self.X[i] for i in rows] if isinstance(self.X, list | tuple) else self.X[rows]

    def failure(self, error: Exception, size: int) -> LearnerError:
        """The learner's error, with the representation and the sample size."""
        failure = LearnerError(
            f"{type(self.learner).__name__} failed on {self.name} with a sample of {size} "
            f"{'row' if size == 1 else 'rows'}: {type(error).__name__}: {error}"
        )
        failure.__cause__ = error
        return failure


def seeded(learner: Any, target: Target, seed: int) -> Any:
    """A clone of the learner (by default ID3), with `seed` for each `random_state` of None."""
    classifying = isinstance(target, Labels)
    if learner is None and classifying:
        return ID3()
    if learner is None:
        from sklearn.tree import DecisionTreeRegressor

        learner = DecisionTreeRegressor(min_samples_leaf=5)
    if isinstance(learner, type) or not all(hasattr(learner, m) for m in ("fit", "predict")):
        raise TypeError(
            "learner must be an estimator with fit and predict, such as ID3() or "
            f"LogisticRegression(), not {show(learner)}"
            + (". To rank several, pass {name: learner}" if isinstance(learner, list) else "")
        )
    kind = get_tags(learner).estimator_type if isinstance(learner, BaseEstimator) else None
    if kind == "regressor" and classifying:
        raise ValueError(
            f"{type(learner).__name__} is a regressor: pass precision=, the step to which the "
            "targets are sent (1 for integers)"
        )
    if kind == "classifier" and not classifying:
        raise ValueError(f"precision= is for regression, but {show(learner)} is a classifier")
    learner = clone(learner, safe=False)
    parameters = learner.get_params() if hasattr(learner, "get_params") else {}
    unseeded = [k for k, v in parameters.items() if k.endswith("random_state") and v is None]
    return learner.set_params(**dict.fromkeys(unseeded, seed)) if unseeded else learner


def read_target(y: Any, precision: float | None, inputs: dict[str, Any]) -> Target:
    """Class labels, or with `precision` amounts, after checking that all rows line up."""
    target = as_labels(y) if precision is None else as_amounts(y, precision)
    check_aligned({**inputs, "y": y})
    return target


@contextmanager
def small_samples() -> Iterator[None]:
    """Silence scikit-learn's guess that a sample with few rows for each class is regression."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes is greater", UserWarning)
        yield
