"""Making a user's learner repeatable, so that a receiver can fit it and get the same model."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache, partial
from numbers import Integral, Real
from types import FunctionType
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.frozen import FrozenEstimator
from threadpoolctl import ThreadpoolController


def seeded_copy(learner: Any, seed: int) -> Any:
    """An unfitted copy, with `seed` for every `random_state` of None, however deep it lies.

    That includes those of score functions, of splitters and of estimators in a grid, which
    scikit-learn's `get_params` does not reach.
    """
    return _reseed(clone(learner, safe=False), lambda state: seed if state is None else state)


def shifted_copy(learner: Any, shift: int) -> Any:
    """A copy of a seeded learner, with `shift` added to each of its seeds."""

    def move(state: Any) -> Any:
        return (int(state) + shift) % (2**31 - 1) if isinstance(state, Integral) else state

    return _reseed(deepcopy(learner), move) if shift else deepcopy(learner)


def _reseed(part: Any, change: Callable[[Any], Any]) -> Any:
    """The part, or one in its place, after `change` has been applied to each `random_state`."""
    if isinstance(part, FrozenEstimator):
        raise ValueError(
            f"the learner holds a frozen {type(part.estimator).__name__}, which may have seen "
            "these labels, and then they would seem to cost nothing. Pass it unfitted; or, if it "
            "was fitted on other data, pass its output as the representation"
        )
    if isinstance(part, type | str | Real | None):
        return part
    if hasattr(part, "get_params"):
        shallow = isinstance(part, BaseEstimator)
        for name, value in (part.get_params(deep=False) if shallow else part.get_params()).items():
            new = change(value) if name.endswith("random_state") else _reseed(value, change)
            if new is not value:
                part.set_params(**{name: new})
    elif type(part) in (list, tuple, dict):
        keys = list(part) if isinstance(part, dict) else range(len(part))
        items = [_reseed(part[key], change) for key in keys]
        if any(new is not part[key] for key, new in zip(keys, items, strict=True)):
            return dict(zip(keys, items, strict=True)) if type(part) is dict else type(part)(items)
    elif hasattr(part, "split") and hasattr(part, "random_state"):
        part.random_state = change(part.random_state)
    elif isinstance(part, FunctionType | partial) and (
        state := inspect.signature(part).parameters.get("random_state")
    ):
        return partial(part, random_state=change(state.default))
    return part


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep libraries to one thread. With more, ties and rounding depend on how many there are."""
    with _thread_pools(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding the pools takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
