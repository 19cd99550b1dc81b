"""A user's learner, fitted afresh on all the rows before each block."""

import pickle
import random
from collections.abc import Callable

import numpy as np

from ..._support.checks import Array
from ...data.schedule import Schedule
from ...data.targets import Labels, Target
from ...learners.mixture.arithmetic import total
from ...learners.mixture.experts.panel import Experts
from ...learners.mixture.warp import Warp
from .candidate import Candidate, Fitted, LearnerError

#: Chances are rounded to this step, which hides the order in which a learner's threads added up.
_STEP = 2.0**-20


class Refits:
    """The forecasts of one learner, block after block.

    A learner may refuse the first few blocks, which then go without a model. Once it has been
    fitted, and on the last block, a refusal is a `LearnerError`, unless it is `lenient`. With a
    `seed`, each block moves the learner's own seeds by another number.
    """

    def __init__(
        self,
        candidate: Candidate,
        schedule: Schedule,
        ask: Callable[[Fitted, Array], Array],
        seed: int | None,
        lenient: bool = False,
    ) -> None:
        self._candidate, self._order, self._ask = candidate, schedule.order, ask
        self._seed, self._lenient, self._has_fitted = seed, lenient, False
        # Any other learner is fitted twice on its first block, to see that it repeats itself.
        self._is_known = type(candidate.learner).__module__.startswith(("sklearn.", "mdlkit."))

    def forecast(self, target: Target, start: int, stop: int) -> Array | None:
        """For the rows from `start` to `stop`. Of `target`, only the earlier rows are read."""
        train, test = self._order[:start], self._order[start:stop]
        candidate = self._candidate.reseeded(0 if self._seed is None else self._seed + start)

        def fit_and_ask() -> Array:
            return self._ask(candidate.trained(train, target), test)

        try:
            before = _global_draws()
            forecasts = fit_and_ask()
            is_safe = (self._has_fitted or self._is_known) and before == _global_draws()
            repeats = is_safe or np.array_equal(forecasts, fit_and_ask())
        except Exception as error:
            if self._lenient or not (self._has_fitted or stop == len(target)):
                return None
            raise self._candidate.failure(error, start) from error
        if not repeats:
            raise LearnerError(
                f"{self._candidate.title} gave different forecasts when it was fitted twice on the "
                f"same rows of {self._candidate.name}. It draws random numbers that no "
                "random_state reaches; give every part of it a seed"
            )
        self._has_fitted = True
        return forecasts


class OneExpert(Experts):
    """A user's learner as the mixer's only expert."""

    def __init__(
        self, candidate: Candidate, blank: Target, schedule: Schedule, seed: int, warp: Warp
    ) -> None:
        super().__init__(warp)
        self.kinds = (candidate.title,)
        self._refits = Refits(candidate, schedule, _opinion, seed)
        self._target, self._stops = blank.holding(np.zeros(len(blank), int)), dict(schedule.spans())
        self._positions = np.empty_like(schedule.order)
        self._positions[schedule.order] = np.arange(len(blank))
        self._known: set[int] = set()
        self._forecasts: Array | None = None
        self._seen, self._start, self._away = 0, 0, 0.0

    def forecast(self, rows: Array) -> Array | None:
        if self._forecasts is None:
            return None
        forecasts = self._forecasts[self._positions[rows] - self._start, None]
        is_label = isinstance(self._target, Labels)
        return forecasts if is_label else self.warp.cells(forecasts).astype(float)

    def forecast_spike(self, rows: Array) -> Array | None:
        """The further a prediction is from the spike, the likelier is some other value."""
        if self._forecasts is None or self.warp.spike is None:
            return None
        away = np.abs(self._forecasts[self._positions[rows] - self._start] - self.warp.spike)
        chances = away / (away + self._away / self._seen)
        return np.stack([chances, 1 - chances], axis=2)

    def learn(self, rows: Array, truth: Array) -> None:
        self._target.codes[rows], self._seen = truth, self._seen + len(rows)
        self._away += total(np.abs(truth - (self.warp.spike or 0), dtype=float))
        if len(self._known) < 2:
            self._known.update(truth.tolist())
        if self._seen in self._stops and len(self._known) > 1:  # many learners refuse one class
            self._start = self._seen
            self._forecasts = self._refits.forecast(
                self._target, self._seen, self._stops[self._seen]
            )


def _opinion(fitted: Fitted, rows: Array) -> Array:
    if isinstance(fitted.target, Labels):
        return np.asarray(np.rint(fitted.chances(rows) / _STEP) * _STEP)
    return fitted.predict(rows)[:, None]


def _global_draws() -> tuple[object, ...]:
    """What changes whenever the global generators of NumPy or of Python are used."""
    return pickle.dumps(np.random.get_state(legacy=False)), random.getstate()  # noqa: NPY002
