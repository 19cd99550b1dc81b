"""Saxena's exact counts (chapter 5), and what they prove where the rows are the whole space."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...codes.universal.labels import label_bits
from ...data.distinct import Votes
from ...data.targets import Labels
from ...languages.tables import lookup_table_bits
from ...measures.randomness.measure import TOLERANCE, Randomness, shortest_fit
from ..ranking.gain import Gain
from .columns import View
from .report import Verdict, direction


class Counts:
    """The labels as a function of each view's distinct inputs, and the `shortest` fit to that.

    Numeric targets have no such counts, and `hypotheses` is None if they have no code.
    """

    def __init__(self, views: list[View], y: Any, hypotheses: Any, exact: Any, seconds: float):
        self._views, self._y, self._hypotheses, self._seconds = views, y, hypotheses, seconds
        self._pairs = [(v, Votes.of(v.inputs, y.codes)) for v in views if isinstance(y, Labels)]
        searched = views if self._pairs and hypotheses is not None else []
        if exact and not searched:
            raise ValueError("exact=True needs class labels, and hypotheses that have a code")
        is_whole = any(view.is_complete() and not votes.errors for view, votes in self._pairs)
        self._exact, self._decides = (
            exact,
            bool(searched) and (is_whole if exact is None else exact),
        )
        self.shortest = [
            self._search(_finite(v), 0.4 if self._decides else 0.025) for v in searched
        ]

    def verdict(self) -> Verdict | None:
        """The saving between the shortest hypotheses that fit, if that decides.

        Where a view confuses labels, its list of errors alone may be shorter than a hypothesis
        that fits. And a search finds chance agreements with any new column. So in either case the
        shorter side must show a pattern.
        """
        if not self._decides:
            return None
        old, new = self.shortest
        gain = Gain(old.bits - new.bits, old.lower_bound - new.bits, old.bits - new.lower_bound)
        fails = [self._pairs[i][1].errors > 0 and not self._shows_a_pattern(i) for i in (0, 1)]
        sign, side = direction(gain), int(gain.bits > 0)
        nested = set(self._views[side].orders) <= set(self._views[1 - side].orders)
        grounds = (
            "This is proven, taking the rows as the whole space of instances and the labels as "
            f"free of noise. The bits are those of the shortest {old.noun} found that fits."
        )
        if fails[0] != fails[1]:
            sign = fails[0] - fails[1]
            grounds += " On one side none does, and the bits mostly list errors."
        elif max(-gain.low, gain.high) <= TOLERANCE:
            sign = 0
        elif not (sign and (self._exact or nested or self._shows_a_pattern(side))):
            return None
        return Verdict(sign, (old.bits, new.bits), gain, grounds)

    def merge(self, factor: float) -> bool:
        """Whether the change confuses labels, or leaves so many times fewer distinct inputs."""
        (old, before), (new, after) = self._pairs
        return after.errors > before.errors or factor * new.n_inputs < old.n_inputs

    def share(self) -> float:
        """The share of the saving that the old columns give too, once the same rows are merged."""
        (old, new), (before, after) = self._views, (found.bits for found in self.shortest)
        rows = np.lexsort((old.inputs, new.inputs))
        first = rows[np.flatnonzero(np.diff(new.inputs[rows], prepend=-1))]
        constant = np.flatnonzero(np.ptp(old.ranks[:, first], axis=1) == 0).tolist()
        merged = old.table[first[new.inputs]].without(constant[len(constant) == len(old.ranks) :])
        return (before - self._search(merged, 0.2).bits) / max(before - after, TOLERANCE)

    def figures(self) -> dict[str, Any]:
        """The counts, as fields of `Change`."""
        sizes = [(votes.entropy, view.n_inputs, self._y.n_classes) for view, votes in self._pairs]
        pairs: dict[str, list[Any]] = {
            "entropy": [votes.entropy for _, votes in self._pairs],
            "conflicts": [votes.errors for _, votes in self._pairs],
            "entropy_bits": [lookup_table_bits(*size) for size in sizes],
            "randomness": [found.bits for found in self.shortest],
        }
        for name in ("error_bits", "lower_bound", "optimal", "size"):
            pairs[name] = [getattr(found, name) for found in self.shortest]
        return {name: tuple(pair) or None for name, pair in pairs.items()}

    def _search(self, X: Any, share: float) -> Randomness:
        clock = max(share, 0.25)  # with time to spare, a busy machine takes all the steps too
        return shortest_fit(X, self._y, self._hypotheses, clock * self._seconds, share / clock)

    def _shows_a_pattern(self, side: int) -> bool:
        """Whether the fit, or one label for each input, saves what noise would 1 time in 20."""
        votes, baseline = self._pairs[side][1], label_bits(self._y.counts().tolist())
        each = math.inf if votes.errors else label_bits(np.bincount(votes.labels).tolist())
        return min(self.shortest[side].bits, each) < baseline - math.log2(20)


def _finite(view: View) -> Any:
    """The searches take no infinity, so the largest floats stand in for it."""
    values = view.table.values
    return (
        replace(view.table, values=values.clip(-1e308, 1e308)) if np.isinf(values).any() else view.X
    )
