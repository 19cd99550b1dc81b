"""What a search is asked for, and what it returns."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ..._support.budget import STEPS_PER_SECOND, Budget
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
    """

    code: Code[Any]
    hypothesis: Any
    bits: float
    size: int | None
    lower_bound: float
    predictions: Array
    tested: Collection[int] = ()


@dataclass(frozen=True)
class Goal:
    """What to search for, and how hard.

    Attributes
    ----------
    budget : Budget
        With no steps, a search stops at the first hypothesis that fits.
    by_size : bool
        Whether to minimise the size instead of the bits.
    positive : label or None
        The class that a cover describes.
    """

    budget: Budget
    by_size: bool = False
    positive: Any = None


class HypothesisClass:
    """A kind of hypothesis, and how to search it.

    Attributes
    ----------
    noun : str
        What one hypothesis is called.
    unit : (str, str) or None
        What its size counts, in the singular and the plural.
    steps_per_second : float
        The steps of the search that a second of `time_limit` stands for.
    """

    noun: str
    unit: tuple[str, str] | None = None
    steps_per_second: float = STEPS_PER_SECOND

    def budget(self, time_limit: float) -> Budget:
        """The budget for a user's time limit, which does not count compiling."""
        self.compile()
        return Budget.lasting(time_limit, self.steps_per_second)

    def compile(self) -> None:
        """Load the kernels, so that the first search does not spend its time on that."""

    def search(self, examples: Examples, goal: Goal) -> Fit:
        """The shortest hypothesis found that gives each input a commonest label."""
        raise NotImplementedError
