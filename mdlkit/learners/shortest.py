"""A scikit-learn learner for any language."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial
from numbers import Number
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from .._support.checks import Array, Seed, show
from .._support.report import counted
from ..codes.analysis.enumeration import Search
from ..codes.core.code import Code
from ..codes.core.walk import check_is_code
from ..data.alignment import check_aligned
from ..data.targets import Labels, Target, as_amounts, as_labels
from ..search.costs import AmountCost, LabelCost, class_indexes, for_each_row
from ..search.find import find_shortest
from ..search.result import Shortest
from .pricing.description import Description
from .pricing.dispatch import register_model

#: The steps of a search by default, which take about two seconds; and with `max_bits`.
DEFAULT_STEPS, BOUNDED_STEPS = 30_000, 1_000_000


class ShortestHypothesis(BaseEstimator):  # type: ignore[misc]
    """The hypothesis of a language that minimises ``L(hypothesis) + L(y | hypothesis)``.

    It runs `find_shortest` with a `prediction_cost`. It is a classifier, or with `precision` a
    regressor.

    Parameters
    ----------
    code : Code or callable
        The language, or a function that builds it from X.
    predict : callable, optional
        ``predict(hypothesis, X)`` gives a value for each row; by default ``hypothesis(X)``. X is
        as you gave it, except that a list becomes an array: of rows, or of strings or objects.
        Booleans stand for the first and last of two classes, and integers for the classes in
        sort order unless the labels are numbers.
    max_bits : float, optional
        The longest hypothesis to try.
    limit : int, optional
        The steps of the search. Unless `time_limit` is given, the default is 30,000, or a
        million with `max_bits`.
    time_limit : float, optional
        The seconds after which the search ends regardless. Its result then depends on the machine.
    precision : float, optional
        For regression: the step to which targets are rounded and sent.
    top : int
        How many hypotheses `search_` holds.
    random_state : seed or Generator
    n_jobs : int, optional

    Attributes
    ----------
    hypothesis_ : object
    bits_, model_bits_, error_bits_ : float
    baseline_bits_ : float
        The cost of y with no hypothesis. Unless `bits_` is less, no pattern was found.
    errors_ : int
        The rows that need a correction.
    optimal_ : bool
        Whether no hypothesis of the language, of any length, does better.
    lower_bound_ : float
        None does better than this. It equals `bits_` if `optimal_`.
    searched_bits_ : float
        Every hypothesis shorter than this was tried.
    search_ : Shortest
        The whole result, with the posterior.
    classes_ : ndarray

    Examples
    --------
    >>> from mdlkit import one_of
    >>> X = [[x] for x in range(16)]
    >>> learner = ShortestHypothesis(one_of(range(16)), lambda cut, X: X[:, 0] >= cut)
    >>> model = learner.fit(X, ["low"] * 11 + ["top"] * 5)
    >>> model.hypothesis_, model.bits_, model.optimal_, model.predict([[3], [12]]).tolist()
    (11, 5.0, True, ['low', 'top'])
    """

    def __init__(
        self,
        code: Code[Any] | Callable[[Any], Code[Any]],
        predict: Callable[[Any, Any], Any] | None = None,
        max_bits: float | None = None,
        limit: int | None = None,
        *,
        time_limit: float | None = None,
        precision: float | None = None,
        top: int = 1,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.code = code
        self._rule = predict  # the method has the name; get_params and set_params make up for it
        self.max_bits = max_bits
        self.limit = limit
        self.time_limit = time_limit
        self.precision = precision
        self.top = top
        self.random_state = random_state
        self.n_jobs = n_jobs

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), "predict": self._rule}

    def set_params(self, **params: Any) -> Self:
        self._rule = params.pop("predict", self._rule)
        super().set_params(**params)
        return self

    def fit(self, X: Any, y: Any) -> Self:
        """Search for the hypothesis that describes `y` in fewest bits."""
        X = self._read(X, reset=True)
        if getattr(y, "ndim", 1) == 2:
            y = column_or_1d(y, warn=True)
        target: Target
        cost: LabelCost | AmountCost
        if self.precision is None:
            cost = LabelCost(self.predictor(X), target := as_labels(y, X.shape[0]))
        else:
            cost = AmountCost(
                self.predictor(X), target := as_amounts(y, self.precision, X.shape[0])
            )
        if hasattr(X, "iloc"):
            check_aligned({"X": X, "y": y})
        steps = self.limit
        if steps is None and self.time_limit is None:
            steps = DEFAULT_STEPS if self.max_bits is None else BOUNDED_STEPS
        found = self.search(X, cost, steps, self.time_limit)
        if not found.top:
            raise ValueError(
                f"code has no hypothesis of under {found.searched_bits:.1f} bits whose predictions "
                "are finite, and the search found no other; raise max_bits or limit"
            )
        if isinstance(cost, LabelCost):
            _check_gives_labels(cost, self.code_for(X), found.hypothesis)
            self.classes_ = cost.labels.classes
        self.search_, self.hypothesis_, self.bits_ = found, found.hypothesis, found.bits
        self.model_bits_, self.error_bits_ = found.model_bits, found.data_bits
        self.baseline_bits_ = cost.baseline_bits
        self.errors_ = int(np.count_nonzero(cost.predictions(found.hypothesis) != target.codes))
        self.optimal_, self.lower_bound_ = found.optimal, found.lower_bound
        self.searched_bits_ = found.searched_bits
        if found.interrupted:  # the model is fitted, but a loop over many fits must end too
            raise KeyboardInterrupt
        return self

    def predict(self, X: Any) -> Array:
        """A value for each row of `X`; the first class where the hypothesis gives no label."""
        X = self._read(X)
        given = self._apply(X, self.hypothesis_)
        if self.precision is not None:
            return given.astype(float)
        labels: Array = self.classes_[class_indexes(given, self.classes_).clip(min=0)]
        return labels

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy, or for regression R squared."""
        measure = accuracy_score if self.precision is None else r2_score
        return float(measure(y, self.predict(X), sample_weight=sample_weight))

    def code_for(self, X: Any) -> Code[Any]:
        """The language for these rows."""
        built = callable(self.code) and not isinstance(self.code, Code | type)
        code: Any = self.code(_as_rows(X)) if built else self.code  # type: ignore[operator]
        check_is_code(code, "what code returns" if built else "code")
        return code  # type: ignore[no-any-return]

    def candidates(self, X: Any, classes: Array) -> Iterator[tuple[Any, float, Array]]:
        """Each hypothesis, shortest first, with its bits and its prediction for each row.

        A prediction is an index into the sorted `classes`, or -1 for a value not among them.
        """
        X, most = _as_rows(X), math.inf if self.max_bits is None else self.max_bits
        for hypothesis, bits in Search(self.code_for(X), most, self.limit, partial=True).values():
            yield hypothesis, bits, class_indexes(self._apply(X, hypothesis), classes)

    def predictor(self, X: Any) -> Callable[[Any], Any]:
        """The function from a hypothesis to what it predicts for these rows."""
        if not (self._rule is None or callable(self._rule)):
            raise TypeError(f"predict must be a function (hypothesis, X), not {show(self._rule)}")
        return partial(_applied, self._rule, _as_rows(X))

    def search(
        self, X: Any, data_bits: Callable[[Any], float], steps: int | None, seconds: float | None
    ) -> Shortest[Any]:
        """Search the language for these rows with any cost of data. The model stays as it is."""
        return find_shortest(
            self.code_for(X),
            data_bits,
            time_limit=seconds,
            steps=steps,
            top=self.top,
            rng=self.random_state,
            n_jobs=self.n_jobs,
            max_bits=self.max_bits,
            progress=None if self.time_limit else False,
        )

    def __str__(self) -> str:
        if not hasattr(self, "hypothesis_"):
            return repr(self)
        rest = counted(self.errors_, "error") if self.precision is None else "the residuals"
        return (
            f"{self.hypothesis_!r}\n{self.bits_:,.1f} bits: {self.model_bits_:,.1f} for the "
            f"hypothesis and {self.error_bits_:,.1f} for {rest}. {self.search_.verdict()}"
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.target_tags.required = True
        # It is as good as its language.
        if self.precision is None:
            tags.estimator_type, tags.classifier_tags = (
                "classifier",
                ClassifierTags(poor_score=True),
            )
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags(poor_score=True)
        return tags

    def _read(self, X: Any, reset: bool = False) -> Any:
        if not reset:
            check_is_fitted(self)
        if len((rows := _as_rows(X)).shape) == 2:
            validate_data(self, rows, skip_check_array=True, reset=reset)
        elif reset:
            self.__dict__.pop("n_features_in_", None)
            self.__dict__.pop("feature_names_in_", None)
        return rows

    def _apply(self, X: Any, hypothesis: Any) -> Array:
        return for_each_row(self.predictor(X)(hypothesis), X.shape[0])


@register_model(ShortestHypothesis)
def _describe(model: ShortestHypothesis, X: Any, target: Target) -> Description:
    X = model._read(X)

    def apply(hypothesis: Any) -> Array:
        with np.errstate(all="ignore"):
            given = model._apply(X, hypothesis)
        if isinstance(target, Labels):
            return class_indexes(given, target.classes).clip(min=0)
        return target.encode(np.nan_to_num(given.astype(float)))

    return Description(model.code_for(X), lambda: model.hypothesis_, apply)


def _applied(rule: Callable[[Any, Any], Any] | None, X: Any, hypothesis: Any) -> Any:
    if rule is not None:
        return rule(hypothesis, X)
    if not callable(hypothesis):
        raise TypeError(
            "predict must be a function (hypothesis, X), as a hypothesis is not callable"
        )
    return hypothesis(X)


def _check_gives_labels(cost: LabelCost, code: Code[Any], best: Any) -> None:
    """Refuse a `predict` that speaks of other classes than y has, such as 0 and 1 for 1 and 2."""
    seen, classes = set(cost.predictions(best).tolist()), cost.labels.classes
    draws = (code.sample(seed) for seed in range(32))
    while len(seen - {-1}) < 2 <= len(classes) and (other := next(draws, draws)) is not draws:
        with suppress(ArithmeticError):
            seen.update(cost.predictions(other).tolist())
    if -1 in seen and len(seen) < 3 <= len(classes) + 1:
        raise ValueError(
            f"predict must return the labels of y, {show(classes.tolist())}, or booleans for two "
            "classes; but it returns other values, and at most one of these"
        )


def _as_rows(X: Any) -> Any:
    """A copy, which the user's functions may write to."""
    rows = deepcopy(X) if hasattr(X, "shape") else _as_array(deepcopy(X))
    if len(rows.shape) == 1 and np.asarray(rows).dtype.kind in "OUS":
        return rows
    if len(rows.shape) != 2:
        raise ValueError(
            f"X must have rows and columns, or be a list of strings or objects, but it has shape "
            f"{rows.shape}. Reshape your data"
        )
    if not rows.shape[1]:
        raise ValueError(
            f"X has 0 feature(s) (shape={rows.shape}) while a minimum of 1 is required."
        )
    return rows


def _as_array(X: Any) -> Array:
    """Lists or tuples of one length are rows. Any other item stays as it is."""
    if not isinstance(X, list | tuple) or all(isinstance(item, Number) for item in X):
        return np.asarray(X)
    is_row = (type(item) in (list, tuple, np.ndarray) for item in X)
    if not all(is_row) or len(set(map(len, X))) > 1:
        return np.fromiter(X, object, len(X))
    rows = np.asarray(X)
    return np.array(X, object) if rows.dtype.kind in "US" else rows  # numbers beside text stay
