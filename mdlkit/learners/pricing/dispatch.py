"""The codelength of a fitted model."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from sklearn.base import is_regressor
from sklearn.utils.validation import check_is_fitted

from ..._support.checks import Array, show
from ...codes.core.code import Code, Steps
from ...codes.core.combinators import record
from ...data.alignment import count_rows
from ...data.targets import Labels, Target, as_amounts, as_labels
from ..base import TableClassifier
from .description import Describer, Description, no_code, some_of

D = TypeVar("D", bound=Describer)

_registered: dict[type, Describer] = {}


def model_codelength(model: Any, X: Any, y: Any = None, *, precision: float | None = None) -> float:
    """The bits that it takes to send a fitted model to a receiver who has `X`.

    Parameters
    ----------
    model
        One of mdlkit's estimators; a scikit-learn tree, forest, AdaBoost classifier, linear
        model or nearest-neighbour model; a pipeline that ends in one; a model of a class given
        to `register_model`; or any object with a ``codelength()`` method.
    X
        The rows that the receiver has, in the form that the model takes.
    y : optional
        Their targets. Real weights are rounded so that the model and its errors on `y` take
        fewest bits together. By default the model's own predictions stand in.
    precision : float, optional
        For a regressor, the step to which targets are rounded.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X = [[x] for x in range(9)]
    >>> model_codelength(DecisionTreeClassifier().fit(X, [x > 3 for (x,) in X]), X)
    8.0
    """
    if _describer(model) is _describe_stated:
        return _stated_bits(model)
    check_describable(model)
    if hasattr(model, "__sklearn_tags__"):
        check_is_fitted(model)
        if is_regressor(model) and precision is None:
            raise ValueError("a regressor needs precision=, the step to which targets are rounded")
    rows, own = count_rows(X, "X"), y is None
    if own and np.size(y := model.predict(deepcopy(X))) > rows:
        raise no_code("a model with several targets")
    if precision is not None:
        target: Target = as_amounts(y, precision, rows)
    elif own and hasattr(model, "classes_"):
        alphabet = Labels(np.empty(0, int), np.asarray(model.classes_))
        target = Labels(alphabet.encode(y), alphabet.classes)
    else:
        target = as_labels(y, rows)
    return describe(model, X, target).bits


def register_model(cls: type) -> Callable[[D], D]:
    """Give the models of a class a code, for `model_codelength`, `two_part_codelength` and `acr`.

    Decorate a function ``(model, X, target) -> Description``. For class labels, `target` has
    `n_classes`, and ``encode(labels)``, which gives their indexes. For a regressor it has
    `precision`, and ``encode(amounts)``, which counts multiples of it.

    Examples
    --------
    >>> from sklearn.base import BaseEstimator
    >>> from mdlkit import one_of
    >>> class Constant(BaseEstimator):
    ...     def fit(self, X, y):
    ...         self.classes_, self.label_ = np.unique(y), y[0]
    ...         return self
    ...     def predict(self, X):
    ...         return np.full(len(X), self.label_)
    >>> @register_model(Constant)
    ... def describe_constant(model, X, target):
    ...     return Description(
    ...         code=one_of(range(target.n_classes)),
    ...         write=lambda: target.encode([model.label_])[0],
    ...         apply=lambda label: np.full(len(X), label),
    ...     )
    >>> X = [[0], [1], [2], [3]]
    >>> model_codelength(Constant().fit(X, list("abcd")), X)
    2.0
    """
    if not isinstance(cls, type):
        raise TypeError(f"register_model needs a class, not {show(cls)}")

    def register(describer: D) -> D:
        _registered[cls] = describer
        return describer

    return register


def describe(model: Any, X: Any, target: Target) -> Description:
    """A fitted model as a message to a receiver who has `X` and the alphabet of `target`.

    What is worked out from `X` is kept for as long as `target` lives, so `X` must not change
    between calls that share a target.
    """
    return _describer(model)(model, X, target)


def check_describable(learner: Any) -> None:
    """Raise `TypeError` if the models of a learner, fitted or not, have no code."""
    if _describer(learner) not in (_describe_stated, _describe_ours):
        from . import scikit

        for part in scikit.inner_learners(learner):
            check_describable(part)


def _describer(model: Any) -> Describer:
    """The nearest of a model's classes that has a code, or that states a length, decides."""
    if isinstance(model, type):
        raise TypeError(f"expected a model, not the class {model.__name__}; call it to get one")
    for cls in type(model).__mro__:
        if cls in _registered:
            return _registered[cls]
        if issubclass(cls, TableClassifier) and "_describe" in vars(cls):
            return _describe_ours
        if "codelength" in vars(cls):
            break
        if cls.__module__.startswith("sklearn."):
            from . import scikit  # it loads much of scikit-learn

            if describer := scikit.describers(describe).get(cls):
                return describer
    if callable(getattr(model, "codelength", None)) and not isinstance(model, Code):
        return _describe_stated
    raise no_code(type(model).__name__)


def _describe_ours(model: Any, X: Any, target: Labels) -> Description:
    own: Description = model._describe(model._read_new(X))
    if model.classes_ is target.classes:
        return own
    known = target.encode(model.classes_)
    if np.array_equal(known, np.arange(target.n_classes)):
        return own
    classes = some_of(target.n_classes)

    def apply(sent: dict[str, Any]) -> Array:
        labels: Array = np.array(sent["classes"])[own.apply(sent["model"])]
        return labels

    return Description(
        record(dict, classes=classes, model=own.code),
        lambda: {"classes": known, "model": own.hypothesis},
        apply,
        (classes.codelength(known) + own.bits, known[own.predictions]),
    )


def _describe_stated(model: Any, X: Any, target: Target) -> Description:
    code = _Stated(type(model).__name__)
    predictions = target.encode(model.predict(deepcopy(X)))  # a model may write to its input
    return Description(
        code, lambda: model, lambda _: predictions, (_stated_bits(model), predictions)
    )


def _stated_bits(model: Any) -> float:
    bits = model.codelength()
    if not (isinstance(bits, Real) and 0 <= float(bits) < math.inf):
        raise ValueError(
            f"{type(model).__name__}.codelength() must return a finite number of bits, "
            f"at least 0, not {show(bits)}"
        )
    return float(bits)


@dataclass(frozen=True)
class _Stated(Code[Any]):
    """The code of a model that only states its length."""

    model: str

    def _steps(self) -> Steps[Any]:
        raise TypeError(f"{self.model} states its codelength, but has no code; see register_model")
