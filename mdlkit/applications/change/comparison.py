"""Whether the labels got cheaper: the one comparison, which tolerates noise."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.utils import _safe_indexing  # it is in scikit-learn's public API

from ..._support.checks import Array, generator, show
from ..._support.shuffle import permutation
from ...data.design import Design
from ...data.targets import Amounts, Target
from ...learners.named.registry import as_learner
from ...learners.pricing.dispatch import check_describable
from ...learners.rote import Rote
from ...learners.shortest import ShortestHypothesis
from ...learners.spheres.classifier import SphereCover
from ...learners.trees.shortest import ShortestTree, ShortestTreeRegressor
from ...measures.messages.prequential import prequential_codelength
from ..ranking.gain import Gain
from ..ranking.prequential import rank_representations
from .columns import View
from .report import SIDES, Verdict, direction


@dataclass(frozen=True)
class Hypotheses:
    """What one is called, the learner that picks one, and what `randomness` takes for them.

    `searched` is None if they have no code. `sees` is what they can tell of a table: which "rows"
    are equal, the "order" in each column, or the "numbers".
    """

    noun: str
    learner: Any
    searched: Any
    sees: str = "numbers"

    @classmethod
    def of(cls, hypotheses: Any, target: Target) -> "Hypotheses":
        regression = isinstance(target, Amounts)
        match hypotheses:
            case "tree":
                tree = ShortestTreeRegressor() if regression else ShortestTree("probabilities")
                return cls("tree", tree, hypotheses, "order")
            case "dnf" | "spheres" | "table" if regression:
                raise ValueError(f"hypotheses={hypotheses!r} is for class labels, not precision=")
            case "dnf":
                return cls("formula", as_learner("shortest-rules"), hypotheses, "order")
            case "spheres":
                return cls("sphere cover", SphereCover(), hypotheses)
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
        return cls(noun, learner, searched)


@dataclass(frozen=True, eq=False)
class Trial:
    """Some `rows` of two representations, and how their labels are to be sent."""

    views: tuple[View, View]
    target: Target
    design: Design
    rows: Array
    alpha: float
    seed: int
    n_jobs: int | None

    def sample(self, most: int) -> "Trial":
        """The same on at most so many of the rows."""
        return replace(self, rows=np.sort(permutation(generator(self.seed), self.rows)[:most]))

    def folds(self) -> Array:
        """For each row, a number that it shares with the rows that must not predict it."""
        units, random = self.design.units(), generator(self.seed)
        return permutation(random, len(self.rows)) if units is None else units[self.rows]

    @cached_property
    def learners(self) -> dict[str, Gain]:
        """What the change saves each kind of expert in the mixture."""
        kinds = {kind: None for one in self._mixture.results.values() for kind in one.experts}
        return {kind: self._mixture.gain("after", "before", expert=kind) for kind in kinds}

    def verdict(self, within: Hypotheses) -> Verdict:
        """Whether the change saves bits beyond chance.

        Trees are the mixture's forest, because the luck of a single tree hides a small saving.
        But a forest can also gain what no single tree can, so a single tree must not undo the gain.
        """
        is_forest = within.searched == "tree"
        inputs = [_safe_indexing(view.X, self.rows) for view in self.views if not is_forest]
        ranking = self._mixture if is_forest else self._rank(inputs, within.learner)
        expert = "trees" if is_forest and self.learners else None
        old, new = (set(view.orders) for view in self.views)
        lead = ranking.gain("after", "before", expert=expert)
        if expert and not direction(lead) and (new < old if lead.bits > 0 else old < new):
            # That forest learns to shun useless columns. A plain one shows what they cost.
            kind = ExtraTreesRegressor if isinstance(self.target, Amounts) else ExtraTreesClassifier
            ranks = [view.ranks.T[self.rows] + 0.5 for view in self.views]
            plain = kind(16, min_samples_leaf=3, max_features="sqrt")
            ranking, expert = self._rank(ranks, plain), None
        before, after = (ranking.results[n].experts.get(expert, ranking.bits[n]) for n in SIDES)
        gain = ranking.gain("after", "before", expert=expert)
        sign, noun = direction(gain), "forest of trees" if is_forest else within.noun
        grounds = (
            f"Each label was sent with a {noun} learned from the rows sent before it. The "
            f"{100 * (1 - self.alpha):g}% interval for the bits saved is {gain.interval}"
        )
        grounds += ", so the difference is more than chance." if sign else "."
        if max(-gain.low, gain.high) < 0.5 and ranking.gain("after").low > 0:
            sign = 0
        elif sign and is_forest:
            a, b = (self._send(table, within.learner).bits for table in self._tables)
            if direction(Gain(0, gain.low + a - b, gain.high + a - b)) != sign:
                sign = None
                grounds += f" But a single tree goes the other way, from {a:,.0f} to {b:,.0f}."
        return Verdict(sign, (before, after), gain, grounds)

    def share(self, recovered: Array) -> float:
        """The share of the saving that the old columns give too, once the same detail is gone."""
        if set(self.views[1].orders) <= set(self.views[0].orders) or not recovered.size:
            return 1.0
        sent = (self._send(X, None) for X in (*self._tables, recovered))
        before, after, between = (one.experts.get("trees", one.bits) for one in sent)
        return float((before - between) / (before - after)) if before > after else 1.0

    @cached_property
    def _tables(self) -> list[Any]:
        return [view.table[self.rows] for view in self.views]

    @cached_property
    def _mixture(self) -> Any:
        return self._rank(self._tables, None)

    @cached_property
    def _options(self) -> dict[str, Any]:
        given = {"groups": self.design.groups, "time": self.design.times}
        return {name: None if x is None else x[self.rows] for name, x in given.items()} | {
            "y": self.target[self.rows].values(),
            "precision": getattr(self.target, "precision", None),
            "rng": self.seed,
        }

    def _rank(self, inputs: list[Any], learner: Any) -> Any:
        views = dict(zip(SIDES, inputs, strict=True))
        options: dict[str, Any] = {"n_jobs": self.n_jobs, **self._options}
        return rank_representations(views, learner=learner, alpha=self.alpha, **options)

    def _send(self, X: Any, learner: Any) -> Any:
        return prequential_codelength(X, learner=learner, **self._options)
