"""Hypothesis classes that users bring: a learner, or a language."""

from dataclasses import dataclass
from typing import Any

from ..._support.checks import show
from ...learners.base import TableEstimator
from ...learners.pricing import check_describable, describe
from ..candidate import Candidate, seeded
from ..prequential import prequential_codelength
from .base import Fit, Goal, HypothesisClass
from .examples import Examples


def users_class(hypotheses: Any) -> HypothesisClass:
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
