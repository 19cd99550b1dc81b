"""What the receiver works out from X and the target's alphabet, whatever the model."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.utils.validation import check_array, validate_data

from ...._support.checks import Array
from ....codes.integers.classic import elias_omega
from ....codes.integers.numbers import signed
from ....data.targets import Labels, Target
from ..description import no_code

T = TypeVar("T")

INTEGER = signed(elias_omega())

# `acr` prices thousands of models on one X. A target lives for one call of a measure, during
# which X cannot change, so keying on it can neither go stale nor keep the user's data alive.
_known: WeakKeyDictionary[Target, dict[Any, tuple[Any, Any]]] = WeakKeyDictionary()


def once(work: Callable[[Any], T], X: Any, target: Target) -> T:
    """``work(X)``, remembered for as long as `target` lives."""
    known = _known.setdefault(target, {})
    if (key := (work, id(X))) not in known:
        known[key] = X, work(X)  # holding X keeps its id its own
    return known[key][1]  # type: ignore[no-any-return]


def check_columns(model: Any, X: Any) -> None:
    """Refuse an X with other columns than the model's, and a model with several targets."""
    if getattr(model, "n_outputs_", 1) > 1:
        raise no_code("a model with several targets")
    if hasattr(X, "columns") or getattr(X, "shape", ())[1:] != (model.n_features_in_,):
        validate_data(model, X, reset=False, skip_check_array=True)


def as_matrix(X: Any) -> Any:
    """X as a matrix of floats, dense or sparse."""
    return check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite="allow-nan")


def vote(ballots: list[Array], weights: Any, target: Labels) -> Array:
    """For each row the class with most weight, and the first of those that tie."""
    tally, rows = np.zeros((len(target), target.n_classes)), np.arange(len(target))
    for ballot, weight in zip(ballots, weights, strict=True):
        tally[rows, ballot] += weight
    winners: Array = tally.argmax(axis=1)
    return winners
