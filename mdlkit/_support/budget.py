"""The budget of a search: counted in steps, with the clock as an outer stop.

A search that its steps end gives the same result on every machine. One that the clock ends does
not, so its result must say so. No other module reads the clock.
"""

import math
import time
from typing import Any

from .checks import as_seconds

#: The rate for searches whose step is about one visit to a cell in compiled code.
STEPS_PER_SECOND = 125_000_000
#: What a report says if the clock fired.
TIMED_OUT = "The time limit ended a search, so another run may give other figures."


class Budget:
    """The steps that a search may take, and the seconds after which it stops regardless.

    Each search decides what a step is. The clock starts at once, so compile kernels first.

    Attributes
    ----------
    steps, spent : float
    timed_out : bool
        Whether the clock has stopped this budget, or a part of it, while steps were left.

    Examples
    --------
    >>> budget = Budget(100, time_limit=60)
    >>> stage = budget.part(0.25)
    >>> while stage.allows():
    ...     stage.spend(10)
    >>> budget.left, budget.timed_out
    (70, False)
    """

    def __init__(self, steps: float = math.inf, time_limit: float = math.inf) -> None:
        self.steps = steps
        self.spent: float = 0
        self.timed_out = False
        self._deadline = time.monotonic() + as_seconds(time_limit)
        self._whole: Budget | None = None

    @classmethod
    def lasting(cls, time_limit: float, steps_per_second: float = STEPS_PER_SECOND) -> "Budget":
        """The budget for a user's `time_limit`, at a fixed rate that most machines exceed."""
        return cls(as_seconds(time_limit) * steps_per_second, time_limit)

    @property
    def left(self) -> float:
        """The steps that remain."""
        return max(self.steps - self.spent, 0)

    @property
    def seconds_left(self) -> float:
        """The time until the outer stop, for a solver that watches the clock by itself."""
        return max(self._deadline - time.monotonic(), 0.0)

    def allows(self) -> bool:
        """Whether the search may go on. Ask only if there is more to do."""
        if self.left and not self.seconds_left:
            self.spend(0, timed_out=True)
        return self.left > 0 and not self.timed_out

    def spend(self, steps: float = 1, *, timed_out: bool = False) -> None:
        """Count work that was done. `timed_out` passes on that the clock cut it short."""
        self.spent += steps
        self.timed_out |= timed_out
        if self._whole is not None:
            self._whole.spend(steps, timed_out=timed_out)

    def part(self, share: float = 1.0, *, at_most: float = math.inf) -> "Budget":
        """A share of the steps left, under the same clock. What it spends, this budget spends."""
        part = Budget(min(share * self.left, at_most))
        part._deadline, part._whole = self._deadline, self
        return part

    def __reduce__(self) -> tuple[Any, ...]:
        # Another machine has another clock, so a copy gets what is left, and stands alone.
        return Budget, (self.left, self.seconds_left)
