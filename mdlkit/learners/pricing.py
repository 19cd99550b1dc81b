"""The codelength of a fitted model."""

from typing import Any

import numpy as np

from .._support.table import Table
from .._support.targets import Labels, Target
from .base import TableEstimator
from .description import Description


def model_codelength(model: Any, X: Any) -> float:
    """The bits that it takes to send a fitted model to a receiver who has `X`."""
    classes = np.asarray(model.classes_)
    target = Labels(np.empty(0, int), classes)
    return describe(model, X, Labels(target.encode(model.predict(X)), classes)).bits


def describe(model: Any, X: Any, target: Target) -> Description:
    """A fitted model as a message to a receiver who has `X` and the alphabet of `target`."""
    if isinstance(model, TableEstimator):
        table: Table = model._read_new(X)
        description: Description = model._describe(table)
        return description
    raise TypeError(f"mdlkit has no code for {type(model).__name__}")
