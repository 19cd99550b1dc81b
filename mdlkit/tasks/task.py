"""A labelled data set in several representations."""

from dataclasses import dataclass, field
from typing import Any

from .._support.checks import Array
from .._support.report import listed


@dataclass(frozen=True, eq=False)
class Task:
    """The same rows in several representations, and their labels.

    Attributes
    ----------
    description : str
    representations : dict of str to DataFrame
    y : ndarray
    groups : ndarray or None
        Who or what produced each row, where rows are not independent.
    """

    description: str
    representations: dict[str, Any] = field(repr=False)
    y: Array = field(repr=False)
    groups: Array | None = field(default=None, repr=False)

    def __str__(self) -> str:
        shapes = (f"{name} ({X.shape[1]} columns)" for name, X in self.representations.items())
        return f"{self.description}: {len(self.y):,} rows as {listed(shapes)}."
