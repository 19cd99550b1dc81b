"""Doubt: how unsure a learner is of new rows, on average over the space that they come from.

An estimate that is scored on the sample's own labels carries their luck. This one is scored on
many made-up rows, the probes, which need no labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._support.checks import Array
from ..._support.shuffle import permutation
from ...algorithms.kdtree import nearest
from ...data.table import Table
from ...data.targets import Labels
from ...learners.mixture.experts.panel import Panel
from ...learners.mixture.inputs.features import Features
from ...learners.spheres.space import Space
from .neighbor_code import SEARCH_BUDGET

_PROBES, _VOTERS = 2048, 6
#: Probes pass for rows if they lie at most this much farther from the sample, on average.
_FARTHER = 1.15
#: How many probes and rows are measured for that.
_MEASURED = 256
#: A probe that cannot be spread evenly mixes the cells of this many neighbouring rows.
_PARENTS = (32, 8, 2)


@dataclass(frozen=True)
class Doubt:
    """The error that a learner expects of itself.

    Attributes
    ----------
    overall : float
        One minus the chance of the likeliest class, for trees and neighbours together.
    experts : dict
        For each expert of the mixture, the chance that two of its draws of a label differ.
    """

    overall: float
    experts: dict[str, float]

    @classmethod
    def of(cls, table: Table, labels: Labels, random: np.random.Generator) -> Self:
        features, rows = Features.of(table), permutation(random, len(table))
        panel = Panel(features, labels.n_classes, random)
        if "trees" not in (kinds := panel.kinds) or labels.n_classes == 1:
            return cls(float(1 - labels.counts().max() / len(labels)), {})
        panel.learn(rows, labels.codes[rows])
        sample = _Sample(table[rows])
        probes = sample.probes(random)
        chances = panel.on(Features.like(features.layout, probes)).forecast(np.arange(_PROBES))
        chances = np.asarray(chances).clip(1e-12, None)
        chances /= chances.sum(axis=2, keepdims=True)
        trees, kriging = (chances[:, kinds.index(kind)] for kind in ("trees", "neighbors"))
        pooled = trees / 2 + kriging / 4 + sample.vote(probes, labels[rows]) / 4
        names = (f"{kind} {kinds[:j].count(kind) + 1}" for j, kind in enumerate(kinds))
        impurities = 1 - np.square(chances).sum(axis=2).mean(axis=0)
        experts = dict(zip(names, impurities.tolist(), strict=True))
        return cls(float(1 - pooled.max(axis=1).mean()), experts)


class _Sample:
    """Shuffled rows, and how near other rows lie to them."""

    def __init__(self, table: Table) -> None:
        self._table, self._space = table, Space.of(table, scale=True)
        self._tree = self._space.tree(self._space.points(table))

    def probes(self, random: np.random.Generator) -> Table:
        """The most widely spread probes that lie as near to the rows as these do to each other."""
        usual = self._nearest(self._table[:_MEASURED], 2)[1][:, -1].mean()
        for cells in self._candidates(random):
            probes = replace(self._table, values=cells)
            if self._nearest(probes[:_MEASURED], 1)[1].mean() <= _FARTHER * usual:
                break
        return probes

    def vote(self, probes: Table, labels: Labels) -> Array:
        """The chances that the nearest rows give each probe. A vote fades with distance."""
        near, distances = self._nearest(probes, _VOTERS)
        weights = 1.001 - distances / distances[:, -1:].clip(1e-300)
        votes = np.zeros((len(probes), labels.n_classes))
        np.add.at(votes, (np.arange(len(probes))[:, None], labels.codes[near]), weights)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def _candidates(self, random: np.random.Generator) -> Iterator[Array]:
        """Cells spread evenly, as if the columns were independent; then mixed from nearer rows."""
        from scipy.stats.qmc import Sobol

        cells, width = self._table.values, len(self._table.names)
        net = Sobol(min(width, Sobol.MAXDIM), scramble=False).random(_PROBES)
        shares = (net[:, np.arange(width) % net.shape[1]] + random.random(width)) % 1
        yield np.column_stack(list(map(_quantiles, cells.T, shares.T, self._table.categorical)))
        near, _ = self._nearest(self._table[:_PROBES], _PARENTS[0])
        for count in _PARENTS:
            parents = (shares * min(count, near.shape[1])).astype(np.intp)
            yield cells[near[np.arange(_PROBES)[:, None] % len(near), parents], np.arange(width)]

    def _nearest(self, others: Table, count: int) -> tuple[Array, Array]:
        points, size = self._space.points(others), len(self._table)
        everything = np.full(len(points), size)
        near, reaches = nearest(self._tree, points, everything, min(count, size), SEARCH_BUDGET)
        return near, np.sqrt(reaches)


def _quantiles(values: Array, shares: Array, is_category: bool) -> Array:
    """A column's quantiles. For numbers they follow the fewest straight pieces that fit.

    Pieces fit if Kolmogorov's test at 1% does not reject them.
    """
    ordered, places = np.sort(values), shares * len(values)
    found, present = ordered[places.astype(np.intp)], ordered[~np.isnan(ordered)]
    pieces, n = 1, len(present)
    while not is_category and pieces**2 < n:
        knots = np.arange(pieces + 1) * (n - 1) // pieces
        if np.abs(np.interp(present, present[knots], knots) - np.arange(n)).max() < 1.63 * n**0.5:
            return np.where(np.isnan(found), np.nan, np.interp(places - 0.5, knots, present[knots]))
        pieces *= 2
    return found
