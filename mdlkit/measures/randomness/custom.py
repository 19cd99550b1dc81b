"""Hypothesis classes that users bring: a learner, or a language."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import show
from ...codes.analysis.enumeration import SEARCH_LIMIT
from ...learners.base import TableEstimator
from ...learners.pricing.dispatch import check_describable, describe
from ...learners.shortest import DEFAULT_STEPS, ShortestHypothesis
from ..messages.candidate import Candidate, seeded
from ..messages.prequential import prequential_codelength
from .examples import Examples
from .hypothesis_class import Fit, Goal, HypothesisClass

#: About what a search of a language takes. The clock is read only when it finds a hypothesis.
_STEPS_PER_SECOND = 400_000
#: This many hypotheses are tried however late it is.
_UNHURRIED_HYPOTHESES = 16


def users_class(hypotheses: Any) -> HypothesisClass:
    if isinstance(hypotheses, ShortestHypothesis):
        return _Language(hypotheses)
    if isinstance(hypotheses, type) or not hasattr(hypotheses, "fit"):
        raise TypeError(
            'hypotheses must be "tree", "dnf", "spheres", "table", a learner such as PT1(), or '
            f"ShortestHypothesis(code, predict) for a language of your own, not {show(hypotheses)}"
        )
    check_describable(hypotheses)
    return _Learner(hypotheses)


@dataclass(frozen=True)
class _Learner(HypothesisClass):
    """The one model that a learner fits, which bounds the shortest from above."""

    learner: Any
    noun = "model"

    def search(self, examples: Examples, goal: Goal) -> Fit:
        candidate, labels = self._candidate(examples), examples.labels
        try:
            model = candidate.fit(examples.canonical_rows, labels)
        except Exception as error:
            raise candidate.failure(error, len(labels)) from error
        found = describe(model, candidate.X, labels)
        return Fit(found.code, found.hypothesis, found.bits, None, 0.0, found.predictions)

    def tolerant_bits(self, examples: Examples, deadline: float) -> float:
        """The prequential codelength."""
        candidate, rows = self._candidate(examples), examples.canonical_rows
        X, y = candidate.take(rows), examples.labels[rows].values()
        result = prequential_codelength(X, y, self.learner, rng=0)
        return min(result.bits, result.baseline_bits)

    def _candidate(self, examples: Examples) -> Candidate:
        learner = seeded(self.learner, examples.labels, 0)
        if isinstance(learner, TableEstimator):
            return Candidate("X", examples.table, learner)
        return Candidate("X", Candidate.of("X", examples.X, learner).take(examples.rows), learner)


class _Language(_Learner):
    """A language, searched shortest first. If nothing fits, the first that errs least stands in."""

    noun = "hypothesis"

    def search(self, examples: Examples, goal: Goal) -> Fit:
        candidate, labels = self._candidate(examples), examples.labels
        learner, X = candidate.learner, candidate.X
        if learner.limit is None:
            steps = (goal.deadline - time.monotonic()) * _STEPS_PER_SECOND
            learner.limit = int(np.clip(steps, DEFAULT_STEPS, SEARCH_LIMIT))
        best, fewest, reached, late = None, len(labels) + 1, 0.0, False
        for tried, found in enumerate(learner.candidates(X, labels.classes)):
            _, reached, predictions = found
            errors = int(np.count_nonzero(predictions != labels.codes))
            if errors < fewest and predictions.min() >= 0:
                best, fewest = found, errors
            if fewest == examples.votes.errors:
                break
            if late := tried >= _UNHURRIED_HYPOTHESES and time.monotonic() > goal.deadline:
                break
        if best is None:
            raise ValueError(
                f"no hypothesis of up to {reached:.1f} bits, where the search ended, gives every "
                f"row one of the labels {show(labels.classes.tolist())}"
            )
        hypothesis, bits, predictions = best
        return Fit(learner.code_for(X), hypothesis, bits, None, reached, predictions, hurried=late)

    def tolerant_bits(self, examples: Examples, deadline: float) -> float:
        """The hypothesis that comes closest, with its error list."""
        fit = self.search(examples, Goal(deadline))
        errors = int(np.count_nonzero(fit.predictions != examples.labels.codes))
        return fit.bits + examples.error_bits(errors)
