"""What a search is asked for, and what it returns."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ..._support.checks import Array
from ...codes.core.code import Code
from .examples import Examples


@dataclass(frozen=True, eq=False)
class Fit:
    """What a search found.

    Attributes
    ----------
    code, hypothesis
    bits : float
        The codelength of the hypothesis.
    size : int or None
    lower_bound : float
        On whichever of the two was minimised.
    predictions : ndarray
        The class that the hypothesis gives to each row.
    tested : collection of int
        The columns that a tree or a formula tests.
    hurried : bool
        Whether time ran out before even the greedy search had finished.
    """

    code: Code[Any]
    hypothesis: Any
    bits: float
    size: int | None
    lower_bound: float
    predictions: Array
    tested: Collection[int] = ()
    hurried: bool = False


@dataclass(frozen=True)
class Goal:
    """What to search for, and how hard.

    Attributes
    ----------
    deadline : float
        On the clock of `time.monotonic`.
    by_size : bool
        Whether to minimise the size instead of the bits.
    positive : label or None
        The class that a cover describes.
    greedy : bool
        Whether to stop at the first hypothesis that fits.
    """

    deadline: float
    by_size: bool = False
    positive: Any = None
    greedy: bool = False

    def until(self, share: float) -> float:
        """When that share of the time now left will have passed."""
        now = time.monotonic()
        return now + share * (self.deadline - now)


class HypothesisClass:
    """A kind of hypothesis, and how to search it.

    Attributes
    ----------
    noun : str
        What one hypothesis is called.
    unit : (str, str) or None
        What its size counts, in the singular and the plural.
    sees : {"equality", "order", "numbers"}
        What a hypothesis can tell about the values in a column.
    """

    noun: str
    unit: tuple[str, str] | None = None
    sees = "numbers"

    def compile(self) -> None:
        """Load the kernels, so that the first search does not spend its time on that."""

    def search(self, examples: Examples, goal: Goal) -> Fit:
        """The shortest hypothesis found that gives each input a commonest label."""
        raise NotImplementedError

    def tolerant_bits(self, examples: Examples, deadline: float) -> float:
        """A quick codelength for the labels that need not fit their noise, if there is one."""
        return math.inf
