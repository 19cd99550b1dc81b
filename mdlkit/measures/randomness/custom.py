"""Hypothesis classes that users bring: a learner, or a language."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import show
from ...learners.base import TableEstimator
from ...learners.pricing.dispatch import check_describable, describe
from ...learners.shortest import ShortestHypothesis
from ...search.costs import LabelCost
from ..messages.candidate import Candidate, seeded
from .examples import Examples
from .hypothesis_class import Fit, Goal, HypothesisClass

#: What the search of a language charges for not fitting, and for each error. Any fit then wins,
#: and fewer errors lead the way to one.
_MISFIT_BITS, _ERROR_BITS = 10**6, 64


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

    def _candidate(self, examples: Examples) -> Candidate:
        learner = seeded(self.learner, examples.labels, 0)
        X = examples.table if isinstance(learner, TableEstimator) else examples.X
        return Candidate.of("X", X, learner)


class _Language(_Learner):
    """A user's language. If nothing fits, a hypothesis with few errors stands in."""

    noun = "hypothesis"
    steps_per_second = 6000

    def search(self, examples: Examples, goal: Goal) -> Fit:
        candidate, labels, budget = self._candidate(examples), examples.labels, goal.budget
        learner, X, conflicts = candidate.learner, candidate.X, examples.votes.errors
        predict = LabelCost(learner.predictor(X), labels).predictions

        def misfit(hypothesis: Any) -> float:
            if (predictions := predict(hypothesis)).min() < 0:
                return math.inf
            excess = int(np.count_nonzero(predictions != labels.codes)) - conflicts
            return excess and _MISFIT_BITS + _ERROR_BITS * excess

        steps = budget.left if learner.limit is None else learner.limit
        seconds = budget.seconds_left if budget.left else 0
        found = learner.search(X, misfit, None if steps == math.inf else int(steps), seconds)
        budget.spend(found.steps, timed_out=found.timed_out and budget.left > 0)
        if found.interrupted:
            raise KeyboardInterrupt
        if not found.top:
            raise ValueError(
                "no hypothesis that was tried gives every row one of the labels "
                f"{show(labels.classes.tolist())}"
            )
        hypothesis, bits = found.hypothesis, found.model_bits
        return Fit(
            learner.code_for(X), hypothesis, bits, None, found.lower_bound, predict(hypothesis)
        )
