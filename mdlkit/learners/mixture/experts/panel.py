"""The experts, which learn side by side and each forecast the next rows."""

from copy import copy

import numpy as np

from ...._support.checks import Array
from ..inputs.features import Features
from ..warp import PLAIN, Warp
from .linear import Linear
from .neighbors import Neighbors
from .quadratic import Discriminant, Polynomial
from .trees import Forest

#: Time and memory grow with the classes.
MAX_CLASSES = 5000
#: The cells that the neighbours' searches may visit in all, and the least and most rows searched.
_SEARCHED, _POOL = 2**34, (512, 8192)
#: Amounts are held in by fences that the first rows cannot place. Up to this many rows, the
#: linear experts start again whenever the rows have doubled.
_UNSETTLED = 2**15


class Experts:
    """No experts at all, which is what having no features comes to; and the base of any others."""

    #: The kind of learner behind each forecast.
    kinds: tuple[str, ...] = ()

    def __init__(self, warp: Warp = PLAIN) -> None:
        self.warp = warp

    def forecast(self, rows: Array) -> Array | None:
        """Rows by `kinds` by outputs, or None if there is nothing to say yet.

        For labels the outputs are the chances of the classes. Otherwise the one output is the
        target's cell.
        """
        return None

    def forecast_spike(self, rows: Array) -> Array | None:
        """The same for two classes: that the target is not the warp's spike, and that it is."""
        return None

    def learn(self, rows: Array, truth: Array) -> None:
        """Take the targets of some rows, as integers."""


class Panel(Experts):
    """Trees, linear models, a quadratic model and nearest neighbours.

    Parameters
    ----------
    features
        All the rows, which `forecast` and `learn` take by number.
    n_classes
        None for amounts, which are learned on the scale `warp`.
    """

    def __init__(
        self,
        features: Features,
        n_classes: int | None,
        random: np.random.Generator,
        warp: Warp = PLAIN,
    ) -> None:
        if n_classes and n_classes > MAX_CLASSES:
            raise ValueError(
                f"y has {n_classes:,} different labels, and the mixture takes at most "
                f"{MAX_CLASSES:,}. If they are amounts, pass precision=1; if not, another learner"
            )
        super().__init__(warp)
        layout, size = features.layout, len(features)
        self.features, self._is_real, self._outputs = features, n_classes is None, n_classes or 1
        self._width = width = len(layout.ordered)
        self.kinds = (
            *["linear"] * 2 * bool(width or features.rare.nnz),
            *["trees", "trees", "neighbors", "neighbors"] * bool(width),
            *["quadratic"] * bool(layout.n_numbers),
        )
        # The latest rows, in a ring: their positions, their coordinates and their numbers.
        pool = min(int(np.clip(_SEARCHED // (size * max(width, 1)), *_POOL)), size)
        self._pool, self._places = np.empty(pool, np.intp), np.empty((width, pool), np.float32)
        self._numbers = np.empty((pool, layout.n_numbers))
        self._seen, self._restart, self._centre = 0, 0, 0.0
        self._order, self._truth = np.empty((2, size), np.int64)
        self._levels = np.empty_like(features.levels)
        self._forest = Forest(layout.ordered, self._outputs, random)
        self._linear = self._new_linear()
        self._spikes = None if warp.spike is None else Panel(features, 2, random)

    def on(self, features: Features) -> "Panel":
        """The same experts for other rows. They are not to learn any more."""
        other = copy(self)
        other.features, other._spikes = features, self._spikes and self._spikes.on(features)
        return other

    def forecast_spike(self, rows: Array) -> Array | None:
        return None if self._spikes is None else self._spikes.forecast(rows)

    def forecast(self, rows: Array) -> Array | None:
        if not self._seen or not self.kinds:
            return None
        new = self.features.take(rows)
        pairs = zip(self._linear, (new.scores, new.plain), strict=True)
        parts = [model.forecast(dense, new.rest)[:, None] for model, dense in pairs]
        if self._width:
            parts += [self._forest.forecast(new.levels), self._neighbors.forecast(new.places)]
        if self.features.layout.n_numbers:
            parts.append(self._quadratic.forecast(new.plain)[:, None])
        return np.asarray(np.concatenate(parts, axis=1) + self._centre)

    def learn(self, rows: Array, truth: Array) -> None:
        if self._spikes is not None:
            self._spikes.learn(rows, is_spike := truth == self.warp.spike)
            rows, truth = rows[~is_spike], truth[~is_spike]
        if not self.kinds or not len(rows):
            return
        start, stop = self._seen, self._seen + len(rows)
        self._seen, self._order[start:stop] = stop, rows
        self._truth[start:stop] = self.warp.cells(truth) if self._is_real else truth
        self._levels[start:stop] = self.features.levels[rows]
        if self._is_real and self._restart <= min(stop, _UNSETTLED):
            self._centre = float(np.sort(self._truth[:stop])[stop // 2])
            self._linear, self._restart, start = self._new_linear(), 2 * stop, 0
        outputs, amounts = self._targets()
        for first in range(start, stop, _POOL[1]):
            part = slice(first, min(first + _POOL[1], stop))
            new = self.features.take(self._order[part])
            for model, dense in zip(self._linear, (new.scores, new.plain), strict=True):
                model.learn(dense, new.rest, outputs[part], amounts[part])
            slots = np.arange(part.start, part.stop)[-len(self._pool) :] % len(self._pool)
            self._pool[slots] = np.arange(part.start, part.stop)[-len(slots) :]
            self._places[:, slots] = new.places[-len(slots) :].T
            self._numbers[slots] = new.plain[-len(slots) :, : self._numbers.shape[1]]
        if self._width:
            self._forest.learn(self._levels[:stop], outputs, amounts, len(rows))
            pool = self._pool[:stop]
            self._refit(outputs[pool], amounts[pool])

    def _refit(self, outputs: Array, amounts: Array) -> None:
        """The experts that keep the latest rows, and ask the trees which columns count."""
        layout, importance, k = self.features.layout, self._forest.importance(), self._outputs
        places, numbers = self._places[:, : len(outputs)], self._numbers[: len(outputs)]
        self._neighbors = Neighbors(places, layout.ordered > 0, importance, outputs, amounts, k)
        if len(ranked := np.argsort(-importance[: layout.n_numbers], kind="stable")):
            self._quadratic = (
                Polynomial(numbers, ranked, amounts)
                if self._is_real
                else Discriminant(numbers, ranked, outputs, k)
            )

    def _targets(self) -> tuple[Array, Array]:
        """For each row so far an output and an amount: its class and 1, or 0 and its value."""
        truth = self._truth[: self._seen]
        if not self._is_real:
            return truth.astype(np.uint32), np.ones(len(truth))
        values = np.unique(truth[:: 1 + len(truth) // 4096])
        trimmed = (len(values) + 16) // 20
        low, high = float(values[trimmed]), float(values[-1 - trimmed])
        margin = 4 * (high - low) if trimmed else np.inf
        amounts = truth.astype(float).clip(low - margin, high + margin) - self._centre
        return np.zeros(len(truth), np.uint32), amounts

    def _new_linear(self) -> list[Linear]:
        """A cautious model of the normal scores, and a bold one of the plain values."""
        layout, rare = self.features.layout, self.features.rare
        dense = layout.n_numbers + layout.n_indicators
        unit = 1 / np.sqrt(max(self._width + rare.nnz / len(self.features), 1))
        bold = 2.0**20 if self._is_real else 8 * unit
        return [
            Linear(np.append(np.full(dense, v), max(v, 4)), self._outputs, rare.shape[1], sparse)
            for v, sparse in ((unit / 2, unit), (bold, 8 * unit))
        ]
