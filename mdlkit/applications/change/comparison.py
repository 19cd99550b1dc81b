"""Whether the labels got cheaper: the one comparison, which tolerates noise."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from ..._support.checks import Array, generator, show
from ..._support.shuffle import permutation
from ...data.table import Table
from ...data.targets import Amounts, Target, as_groups
from ...learners.named.registry import as_learner
from ...learners.pricing.dispatch import check_describable
from ...learners.rote import Rote
from ...learners.shortest import ShortestHypothesis
from ...learners.spheres.classifier import SphereCover
from ...learners.trees.shortest import ShortestTree
from ..ranking.prequential import rank_representations
from .report import Saving


@dataclass(frozen=True)
class Hypotheses:
    """A class of hypotheses.

    Attributes
    ----------
    noun : str
        What one of them is called.
    learner : estimator
        What picks one from noisy rows.
    searched
        What `randomness` takes for them, or None if they have no code.
    sees : {"rows", "order", "numbers"}
        What they can tell of a table: which rows are equal, each column's order, or everything.
    """

    noun: str
    learner: Any
    searched: Any
    sees: str

    @classmethod
    def of(cls, hypotheses: Any, target: Target) -> "Hypotheses":
        regression = isinstance(target, Amounts)
        match hypotheses:
            case "dnf" | "spheres" | "table" if regression:
                raise ValueError(f"hypotheses={hypotheses!r} is for class labels, not precision=")
            case "tree":
                tree = (
                    as_learner("shortest-tree", True)
                    if regression
                    else ShortestTree("probabilities")
                )
                return cls("tree", tree, hypotheses, "order")
            case "dnf":
                return cls("formula", as_learner("shortest-rules"), hypotheses, "order")
            case "spheres":
                return cls("sphere cover", SphereCover(), hypotheses, "numbers")
            case "table":
                return cls("lookup table", Rote(), hypotheses, "rows")
        learner = searched = as_learner(hypotheses, regression)
        if isinstance(learner, type) or not hasattr(learner, "fit"):
            raise TypeError(
                'hypotheses must be "tree", "dnf", "spheres", "table", a learner or its name, '
                f"not {show(hypotheses)}"
            )
        try:
            check_describable(learner)
        except TypeError:
            searched = None
        noun = "hypothesis" if isinstance(learner, ShortestHypothesis) else "model"
        return cls(noun, learner, searched, "numbers")


@dataclass(frozen=True, eq=False)
class Trial:
    """The targets, and the settings under which representations of their rows are compared."""

    target: Target
    groups: Any
    alpha: float
    seed: int
    n_jobs: int | None
    rows: Any = None

    def sample(self, most: int) -> "Trial":
        rows = permutation(generator(self.seed), len(self.target))[:most]
        groups = None if self.groups is None else as_groups(self.groups)[rows]
        return replace(self, target=self.target[rows], groups=groups, rows=rows)

    def folds(self, old, new):
        return np.arange(len(self.rows)) if self.groups is None else self.groups

    def rank(self, views: Mapping[str, Any], learner: Any) -> Any:
        precision = getattr(self.target, "precision", None)
        return rank_representations(
            views,
            self.target.values(),
            learner,
            alpha=self.alpha,
            groups=self.groups,
            precision=precision,
            code="errors" if precision else "probabilities",
            rng=self.seed,
            n_jobs=self.n_jobs,
        )

    def compare(self, before: Any, after: Any, within: Hypotheses) -> Saving:
        ranking = self.rank({"before": before, "after": after}, within.learner)
        a, b = ranking.bits["before"], ranking.bits["after"]
        half = (
            abs(a - b)
            * ndtri(self.alpha / 2)
            / ndtri(min(ranking.comparisons[0].p_value, 0.99) / 2)
        )
        return Saving(a, b, a - b - half, a - b + half)

    def share(self, old: Table, middle: Array, new: Table, within: Hypotheses) -> float:
        return 1.0

    def by_learner(self, old: Table, new: Table) -> dict[str, Saving]:
        return {}
