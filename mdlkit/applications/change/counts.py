"""Saxena's exact counts (chapter 5), and what they prove where the rows are the whole space."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...codes.universal.labels import label_bits
from ...data.distinct import Votes
from ...data.targets import Labels, Target
from ...languages.tables import lookup_table_bits
from ...measures.randomness.measure import TOLERANCE, Randomness, randomness
from ..ranking.gain import Gain
from .columns import View
from .report import Verdict

#: Noise is compressed by this many bits with a chance of 1 in 20 at most.
_BEYOND_CHANCE = math.log2(20)


@dataclass(frozen=True, eq=False)
class Counts:
    """The labels as a function of the distinct inputs, before and after.

    Attributes
    ----------
    views : (View, View)
    labels : Labels, or None for numeric targets, which have no such counts
    hypotheses
        What `randomness` searches, or None if the hypotheses have no code.
    exact : bool or None
        Whether the user says that the rows are the whole space, without noise.
    seconds : float
        The time limit of all the searches.
    """

    views: tuple[View, View]
    labels: Any
    hypotheses: Any
    exact: bool | None
    seconds: float

    @classmethod
    def of(
        cls, old: View, new: View, target: Target, hypotheses: Any, exact: Any, seconds: float
    ) -> "Counts":
        labels = target if isinstance(target, Labels) else None
        if exact and (labels is None or hypotheses is None):
            raise ValueError("exact=True needs class labels, and hypotheses that have a code")
        return cls((old, new), labels, hypotheses, exact, seconds)

    @cached_property
    def votes(self) -> list[Votes]:
        return [Votes.of(view.inputs, self.labels.codes) for view in self.views if self.labels]

    @cached_property
    def is_whole(self) -> bool:
        """Whether the rows are taken as the whole space of instances, without noise."""
        pairs = zip(self.views, self.votes, strict=False)
        found = any(view.is_complete and not votes.errors for view, votes in pairs)
        return found if self.exact is None else self.exact

    @cached_property
    def shortest(self) -> list[Randomness]:
        """The shortest hypothesis found that fits each view."""
        if self.labels is None or self.hypotheses is None:
            return []
        return [self._search(view.X, 0.4 if self.is_whole else 0.05) for view in self.views]

    def verdict(self) -> Verdict | None:
        """The saving between the shortest hypotheses that fit, if that decides."""
        if (sign := self._sign()) is None:
            return None
        old, new = self.shortest
        grounds = (
            "This is proven, taking the rows as the whole space of instances and the labels as "
            f"free of noise. The bits are those of the shortest {old.noun} found that fits."
        )
        if sign * (old.bits - new.bits) < 0:
            grounds += " The fewer bits only list errors: those columns do not show the pattern."
        return Verdict(
            sign, (old.bits, new.bits), Gain(old.bits - new.bits, *self._bounds), grounds
        )

    def share(self) -> float:
        """The share of the saving that the old columns give too, once the same rows are merged."""
        old, new = self.views
        rows = np.lexsort((old.inputs, new.inputs))
        first = rows[np.flatnonzero(np.diff(new.inputs[rows], prepend=-1))]
        constant = np.flatnonzero(np.ptp(old.ranks[:, first], axis=1) == 0).tolist()
        merged = old.table[first[new.inputs]].without(constant[len(constant) == len(old.ranks) :])
        before, after = (found.bits for found in self.shortest)
        return (before - self._search(merged, 0.2).bits) / (before - after)

    def figures(self) -> dict[str, Any]:
        """The counts, as fields of `Change`."""
        pairs: dict[str, list[Any]] = {
            "entropy": [votes.entropy for votes in self.votes],
            "conflicts": [votes.errors for votes in self.votes],
            "entropy_bits": [
                lookup_table_bits(votes.entropy, view.n_inputs, self.labels.n_classes)
                for view, votes in zip(self.views, self.votes, strict=False)
            ],
            "randomness": [found.bits for found in self.shortest],
        }
        for name in ("error_bits", "lower_bound", "optimal", "size"):
            pairs[name] = [getattr(found, name) for found in self.shortest]
        timed_out = any(found.timed_out for found in self.shortest)
        return {name: tuple(pair) or None for name, pair in pairs.items()} | {
            "timed_out": timed_out
        }

    @property
    def _bounds(self) -> tuple[float, float]:
        old, new = self.shortest
        return old.lower_bound - new.bits, old.bits - new.lower_bound

    def _search(self, X: Any, share: float) -> Randomness:
        return randomness(X, self.labels, self.hypotheses, time_limit=share * self.seconds)

    def _shows_a_pattern(self, side: int) -> bool:
        """Whether a hypothesis, or one label for each input, is shorter than noise would be."""
        votes = self.votes[side]
        each = math.inf if votes.errors else label_bits(np.bincount(votes.labels).tolist())
        baseline = label_bits(self.labels.counts().tolist())
        return min(self.shortest[side].bits, each) < baseline - _BEYOND_CHANCE

    def _sign(self) -> int | None:
        """1 if the labels are proven cheaper, -1 if dearer and 0 if neither; otherwise None.

        Where a change confuses labels, the list of errors alone may be shorter than a hypothesis
        that fitted. And a search finds chance agreements with any new column. So in either case
        the shorter side must show a pattern.
        """
        if not (self.is_whole and self.shortest):
            return None
        old, new = (
            bool(votes.errors) and not self._shows_a_pattern(i)
            for i, votes in enumerate(self.votes)
        )
        if old != new:
            return old - new
        low, high = self._bounds
        if low <= TOLERANCE and high >= -TOLERANCE:
            return 0 if high - low <= 2 * TOLERANCE else None
        shorter = int(low > 0)
        nested = set(self.views[shorter].orders) <= set(self.views[1 - shorter].orders)
        return 2 * shorter - 1 if self.exact or nested or self._shows_a_pattern(shorter) else None
