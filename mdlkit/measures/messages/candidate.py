"""A learner on one representation, ready to be fitted on any rows."""

import copy
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing, get_tags  # the first is in scikit-learn's public API

from ..._support.checks import Array, show
from ...data.alignment import check_aligned
from ...data.precision import recorded_precision
from ...data.table import Table
from ...data.targets import Amounts, Labels, Target, as_amounts, as_labels
from ...learners.base import TableEstimator
from ...learners.mixture.estimators import MixtureEstimator
from ...learners.mixture.inputs.features import Features
from ...learners.named.registry import as_learner, names_regressor
from .seeding import one_thread, seeded_copy, shifted_copy


class LearnerError(ValueError):
    """A learner failed. The message says on what, and `__cause__` is its own error."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model, and how to ask it about other rows of its `candidate`.

    Attributes
    ----------
    train : ndarray
        The rows that it was fitted on.
    classes : ndarray or None
        If the model knows the classes as 0, 1, 2 and so on: what each stands for.
    """

    candidate: "Candidate"
    model: Any
    target: Target
    train: Array
    classes: Array | None

    def predict(self, rows: Array) -> Array:
        """Predictions, as the integer codes of the target."""
        X = self.candidate.take(rows, self.train)
        native = self.candidate.is_native
        codes = self.model._predict(X) if native else self._codes(self.model.predict(X))
        if len(codes) != len(rows):
            raise ValueError(f"it made {len(codes):,} predictions for {len(rows):,} rows")
        return np.asarray(codes)

    def chances(self, rows: Array) -> Array:
        """Rows by classes. A model with no probabilities is certain of its predictions."""
        assert isinstance(self.target, Labels)
        chances = np.zeros((len(rows), self.target.n_classes))
        if not hasattr(self.model, "predict_proba"):
            chances[np.arange(len(rows)), self.predict(rows)] = 1
            return chances
        columns = slice(None) if self.candidate.is_native else self._codes(self.model.classes_)
        chances[:, columns] = self.model.predict_proba(self.candidate.take(rows, self.train))
        if not ((chances >= 0).all() and (chances.sum(axis=1) > 0).all()):
            raise ValueError("predict_proba gave a row that is not a distribution")
        return chances

    def _codes(self, labels: Any) -> Array:
        if self.classes is None:
            return self.target.encode(labels)
        codes: Array = self.classes[np.asarray(labels, int).ravel()]
        return codes


@dataclass(frozen=True, eq=False)
class Candidate:
    """`X` as the learner takes it, and an unfitted, seeded copy of the learner.

    Attributes
    ----------
    renumbers : bool
        Whether a learner that refuses the labels is tried again with 0, 1, 2 and so on.
    shift : int
        What is added to each of the learner's seeds.
    columns : ndarray, optional
        The only columns of `X` to use. They are cut out by `narrowed`, when they are needed.
    """

    name: str
    X: Any
    learner: Any
    renumbers: bool = True
    shift: int = 0
    columns: Array | None = None
    _shared: dict[str, Features] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, name: str, X: Any, learner: Any) -> Self:
        """Mdlkit's learners get X read once; others get its rows as the user gave them."""
        if isinstance(learner, TableEstimator):
            X = learner._read(X, name=name)
        elif getattr(X, "ndim", 2) == 1 and getattr(X.dtype, "kind", "O") in "biuf":
            X = X.to_frame() if isinstance(X, pd.Series) else X[:, None]
        if sparse.issparse(X) and X.format not in ("csr", "csc"):
            X = X.tocsr()
        return cls(name, X, learner)

    @classmethod
    def agreed(cls, name: str, X: Any, learner: Any, target: Target, seed: int) -> Self:
        """From a user's arguments: what sender and receiver share.

        `X` may be a pair of the rows and a learner, or a transformer, of their own.
        """
        if rows_of(X) is not X:
            X, own = X
            if hasattr(own, "predict"):
                learner = own
            else:
                X, learner = _transformed(X, seeded_copy(own, seed), seeded(learner, target, seed))
        return cls.of(name, X, seeded(learner, target, seed))

    @property
    def is_native(self) -> bool:
        """Whether the learner is mdlkit's own, and so works on the targets' integer codes."""
        return isinstance(self.learner, TableEstimator) and hasattr(self.learner, "_predict")

    @property
    def is_mixture(self) -> bool:
        return isinstance(self.learner, MixtureEstimator)

    @property
    def title(self) -> str:
        """The learner, as a report names it."""
        if self.is_mixture:
            return "the mixture"
        return type(getattr(self.learner, "steps", [(None, self.learner)])[-1][1]).__name__

    @property
    def features(self) -> Features:
        """What the mixture reads. It is made on first use, and so by the worker that needs it."""
        if not self._shared:
            self._shared["features"] = Features.of(self.X)
        return self._shared["features"]

    def holding(self, X: Any) -> Self:
        return self if X is self.X else replace(self, X=X)

    def narrowed(self) -> Self:
        if self.columns is None:
            return self
        if isinstance(self.X, Table):
            X = self.X.without(set(range(len(self.X.names))).difference(self.columns.tolist()))
        else:
            X = _safe_indexing(self.X, self.columns, axis=1)
        return replace(self, X=X, columns=None)

    def reseeded(self, shift: int) -> Self:
        return replace(self, shift=shift)

    def fit(self, rows: Array, target: Target) -> Any:
        """A model of some rows."""
        known = target[rows]
        return self._fit(rows, known if self.is_native else known.values())

    def trained(self, rows: Array, target: Target) -> Fitted:
        """A model of some rows, ready to forecast others."""
        try:
            return Fitted(self, self.fit(rows, target), target, rows, None)
        except ValueError as error:
            if self.is_native or not (self.renumbers and isinstance(target, Labels)):
                raise
            known = target[rows]
            classes, numbers = np.unique(known.codes, return_inverse=True)
            if np.array_equal(numbers, known.values()):
                raise
            try:  # XGBoost, for one, takes no other labels
                return Fitted(self, self._fit(rows, numbers), target, rows, classes)
            except ValueError:
                raise error from None

    def take(self, rows: Array, train: Array | None = None) -> Any:
        """A copy of some rows, in the user's own container.

        Of a precomputed kernel or distance, only the columns of the rows `train`.
        """
        if isinstance(self.X, Table):
            return self.X[rows]
        X = self.X[rows] if isinstance(self.X, np.ndarray) else _safe_indexing(self.X, rows)
        is_square = (
            isinstance(self.learner, BaseEstimator) and get_tags(self.learner).input_tags.pairwise
        )
        return _safe_indexing(X, train, axis=1) if is_square and train is not None else X

    def failure(self, error: Exception, size: int) -> LearnerError:
        """The learner's error, with the representation and the sample size."""
        failure = LearnerError(
            f"{type(self.learner).__name__} failed on {self.name} with a sample of {size} "
            f"{'row' if size == 1 else 'rows'}: {type(error).__name__}: {error}"
        )
        failure.__cause__ = error
        return failure

    def _fit(self, rows: Array, y: Any) -> Any:
        model = shifted_copy(self.learner, self.shift)
        model.fit(self.take(rows, rows), y)
        return model


def seeded(learner: Any, target: Target, seed: int) -> Any:
    """An unfitted copy of a learner, or the one with that name; by default the mixture."""
    classifying = isinstance(target, Labels)
    learner = as_learner("mixture" if learner is None else learner, not classifying)
    if isinstance(learner, type) or not all(hasattr(learner, m) for m in ("fit", "predict")):
        raise TypeError(
            "learner must be an estimator with fit and predict, such as LogisticRegression(), "
            f"or a name such as 'forest', not {show(learner)}"
            + (". To rank several, pass {name: learner}" if isinstance(learner, list) else "")
        )
    kind = _kind(learner)
    if kind == "regressor" and classifying:
        raise ValueError(
            f"{type(learner).__name__} is a regressor: pass precision=, the step to which the "
            "targets are sent (1 for integers)"
        )
    if kind == "classifier" and not classifying:
        raise ValueError(f"precision= is for regression, but {show(learner)} is a classifier")
    return seeded_copy(learner, seed)


def _kind(learner: Any) -> str | None:
    """Whether a learner is a "classifier" or a "regressor", if it says."""
    return get_tags(learner).estimator_type if isinstance(learner, BaseEstimator) else None


def rows_of(X: Any) -> Any:
    """A representation without the learner or transformer that it may bring."""
    return X[0] if isinstance(X, tuple) and len(X) == 2 and hasattr(X[1], "fit") else X


def read_target(
    y: Any, precision: float | None, inputs: dict[str, Any], learners: Iterable[Any] = ()
) -> Target:
    """Class labels or amounts, after checking that all rows line up.

    They are amounts if there is a `precision`, or if a learner is a regressor. Then the
    precision is by default the step that they were recorded with.
    """
    own = (X[1] for X in inputs.values() if rows_of(X) is not X)
    if precision is None and any(map(_is_regressor, (*learners, *own))):
        precision = recorded_precision(y)
    target = as_labels(y) if precision is None else as_amounts(y, precision)
    check_aligned({**{name: rows_of(X) for name, X in inputs.items()}, "y": y})
    return target


def precision_note(target: Target, given: float | None) -> tuple[str, ...]:
    """What a report says of a precision that the user did not give."""
    if isinstance(target, Amounts) and given is None:
        return (f"The targets were sent in steps of {target.precision:g}, as they are recorded.",)
    return ()


def _is_regressor(learner: Any) -> bool:
    return names_regressor(learner) if isinstance(learner, str) else _kind(learner) == "regressor"


@contextmanager
def small_samples() -> Iterator[None]:
    """Silence two warnings of scikit-learn's that fitting samples side by side brings on.

    It guesses that a sample with few rows for each class is regression. And its threads empty
    the warning filters for a moment, which another thread then takes for a misuse of `delayed`.
    """

    def display(message: Any, *where: Any, **more: Any) -> None:
        if not str(message).startswith("`sklearn.utils.parallel.delayed`"):
            shown(message, *where, **more)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes is greater", UserWarning)
        shown, warnings.showwarning = warnings.showwarning, display
        yield


def _transformed(X: Any, transformer: Any, learner: Any) -> tuple[Any, Any]:
    """X after a transformer that needs no labels, which a receiver can fit on all its rows too.

    One that does need them is refitted on each block, in a pipeline with the learner.
    """
    from sklearn.pipeline import make_pipeline

    try:
        with one_thread():
            return copy.deepcopy(transformer).fit_transform(copy.deepcopy(X)), learner
    except (TypeError, ValueError):
        return X, make_pipeline(transformer, learner)
