"""A learner for any language: try its hypotheses, shortest first."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import lru_cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from .._support.checks import Array, show
from .._support.report import counted
from ..codes.analysis.enumeration import Search
from ..codes.core.code import Code
from ..codes.core.walk import check_is_code
from ..codes.universal.labels import error_list_bits
from ..data.alignment import check_aligned
from ..data.targets import Labels, as_labels
from .pricing.description import Description
from .pricing.dispatch import register_model

#: The steps of a search without `max_bits`: enough for some tens of thousands of hypotheses.
DEFAULT_STEPS = 1_000_000
_TOLERANCE = 1e-9


class ShortestHypothesis(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The hypothesis of a language that minimises ``L(hypothesis) + L(errors | hypothesis)``.

    Hypotheses are tried shortest first, and the first of equals wins. The search ends with a
    certificate once the next one would lose even with no errors. Errors are sent by `error_list`,
    except that more of them than chance makes cost no less than chance does: a hypothesis that
    is always wrong compresses well, but must not win.

    Parameters
    ----------
    code : Code or callable
        The language, or a function that builds it from X.
    predict : callable
        ``predict(hypothesis, X)`` gives a label for each row. X is as you gave it, except that a
        list becomes an array. Booleans stand for the first and last of two classes, and integers
        for the classes in sort order unless the labels are numbers.
    max_bits : float, optional
        The longest hypothesis to try. By default the search goes as far as a million steps
        take it, which is a second or two.
    limit : int, optional
        The steps after which the search ends anyway: twenty million where `max_bits` is given.

    Attributes
    ----------
    hypothesis_ : object
    bits_, model_bits_, error_bits_ : float
    errors_ : int
    optimal_ : bool
        Whether no hypothesis of the language, of any length, does better.
    lower_bound_ : float
        None does better than this. It equals `bits_` if `optimal_`.
    searched_bits_ : float
        Every hypothesis shorter than this was tried.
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
        predict: Callable[[Any, Any], Any],
        max_bits: float | None = None,
        limit: int | None = None,
    ) -> None:
        self.code = code
        self._rule = predict  # the method has the name; get_params and set_params make up for it
        self.max_bits = max_bits
        self.limit = limit

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), "predict": self._rule}

    def set_params(self, **params: Any) -> Self:
        self._rule = params.pop("predict", self._rule)
        super().set_params(**params)
        return self

    def fit(self, X: Any, y: Any) -> Self:
        """Search for the hypothesis that describes `y` in fewest bits."""
        validate_data(self, X := _as_rows(X), skip_check_array=True)
        if getattr(y, "ndim", 1) == 2:
            y = column_or_1d(y, warn=True)
        labels = as_labels(y, X.shape[0])
        if hasattr(X, "iloc"):
            check_aligned({"X": X, "y": y})
        n, k = len(labels), max(labels.n_classes, 2)
        search, flawless = self._search(X), _error_bits(n, 0, k)
        best, least, seen = None, math.inf, np.zeros(labels.n_classes + 1, bool)
        for hypothesis, bits in search.values():
            indexes = self._indexes(hypothesis, X, labels.classes)
            if not seen[:-1].all():
                seen[indexes] = True
            errors = int(np.count_nonzero(indexes != labels.codes))
            if (total := bits + _error_bits(n, errors, k)) < least - _TOLERANCE:
                best, least = (hypothesis, errors), total
            if search.frontier + flawless >= least - _TOLERANCE:
                break
        if best is None:
            raise ValueError(
                f"code has no hypothesis of under {search.frontier:.1f} bits, where the search "
                "ended; raise max_bits or limit"
            )
        if seen[-1] and seen.sum() < 3 <= len(seen):
            raise ValueError(
                f"predict must return the labels of y, {show(labels.classes.tolist())}, or "
                "booleans for two classes; but it returns other values, and at most one of these"
            )
        self.classes_, (self.hypothesis_, self.errors_) = labels.classes, best
        self.model_bits_ = self.code_for(X).codelength(self.hypothesis_)
        self.error_bits_ = _error_bits(n, self.errors_, k)
        self.bits_ = self.model_bits_ + self.error_bits_
        self.searched_bits_ = search.frontier
        self.optimal_ = search.frontier + flawless >= least - _TOLERANCE
        self.lower_bound_ = self.bits_ if self.optimal_ else search.frontier + flawless
        return self

    def predict(self, X: Any) -> Array:
        """The label of each row of `X`; the first class where the hypothesis gives no label."""
        X = self._checked(X)
        labels: Array = self.classes_[self._indexes(self.hypothesis_, X, self.classes_).clip(min=0)]
        return labels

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
        X = _as_rows(X)
        for hypothesis, bits in self._search(X).values():
            yield hypothesis, bits, self._indexes(hypothesis, X, classes)

    def __str__(self) -> str:
        if not hasattr(self, "hypothesis_"):
            return repr(self)
        proof = (
            "No hypothesis of the language does better."
            if self.optimal_
            else f"That is an upper bound: the search ended at {self.searched_bits_:,.1f} bits."
        )
        return (
            f"{show(self.hypothesis_)}\n{self.bits_:,.1f} bits: {self.model_bits_:,.1f} for the "
            f"hypothesis and {self.error_bits_:,.1f} for {counted(self.errors_, 'error')}. {proof}"
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.classifier_tags.poor_score = True  # it is as good as its language
        return tags

    def _search(self, X: Any) -> Search:
        if not callable(self._rule):
            raise TypeError(f"predict must be a function (hypothesis, X), not {show(self._rule)}")
        if self.max_bits is None:
            limit = DEFAULT_STEPS if self.limit is None else self.limit
            return Search(self.code_for(X), math.inf, limit, partial=True)
        return Search(self.code_for(X), self.max_bits, self.limit, partial=True)

    def _checked(self, X: Any) -> Any:
        check_is_fitted(self)
        validate_data(self, X := _as_rows(X), skip_check_array=True, reset=False)
        return X

    def _indexes(self, hypothesis: Any, X: Any, classes: Array) -> Array:
        try:
            given = np.asarray(self._rule(hypothesis, X))
        except Exception as error:
            error.add_note(f"in predict(hypothesis, X), for the hypothesis {show(hypothesis)}")
            raise
        if given.shape not in ((), X.shape[:1]):
            raise ValueError(
                f"predict(hypothesis, X) must return a label for each of the {X.shape[0]:,} rows "
                f"of X, but for {show(hypothesis)} its shape is {given.shape}"
            )
        return np.broadcast_to(_as_indexes(given, classes), X.shape[:1])


@register_model(ShortestHypothesis)
def _describe(model: ShortestHypothesis, X: Any, target: Labels) -> Description:
    X = model._checked(X)
    return Description(
        model.code_for(X),
        lambda: model.hypothesis_,
        lambda hypothesis: model._indexes(hypothesis, X, target.classes).clip(min=0),
    )


def _as_rows(X: Any) -> Any:
    """A copy, which the user's functions may write to."""
    rows = deepcopy(X) if hasattr(X, "shape") else np.asarray(X).copy()
    if isinstance(X, list | tuple) and rows.dtype.kind in "US":
        rows = np.array(X, object)  # keep the numbers in rows that also hold text
    if len(rows.shape) != 2:
        raise ValueError(f"X must have rows and columns, not shape {rows.shape}. Reshape your data")
    if not rows.shape[1]:
        raise ValueError(
            f"X has 0 feature(s) (shape={rows.shape}) while a minimum of 1 is required."
        )
    return rows


def _as_indexes(given: Array, classes: Array) -> Array:
    k, numeric = len(classes), classes.dtype.kind in "biuf"
    if given.dtype == bool and k <= 2 and not (k == 1 and numeric and classes[0] in (0, 1)):
        return given * (k - 1)
    if given.dtype.kind in "iu" and not numeric:
        return np.where((given >= 0) & (given < k), given.astype(np.int64), -1)
    if object in (given.dtype, classes.dtype):
        index = {label: i for i, label in enumerate(classes.tolist())}
        found = [index.get(label, -1) for label in given.ravel().tolist()]
        return np.reshape(found, given.shape)
    indexes = np.full(given.shape, -1)
    for i, label in enumerate(classes):
        indexes[given == label] = i
    return indexes


@lru_cache(maxsize=4096)
def _error_bits(n: int, errors: int, k: int) -> float:
    chance = n - n // k
    return max(error_list_bits(n, errors, k), error_list_bits(n, min(errors, chance), k))
