"""Experts and a mixer together, which forecast targets and then learn from them."""

from collections.abc import Iterator
from copy import copy

import numpy as np

from ..._support.checks import Array
from ...data.schedule import Schedule
from ...data.targets import Labels, Target
from .amount_mixer import AmountMixer, Densities, FirstAmounts
from .experts import Experts, Panel
from .features import Features
from .label_mixer import Chances, LabelMixer

Forecast = Chances | Densities | FirstAmounts
#: The most rows, and the most chances, that are forecast at once.
_ROWS, _CHANCES = 1 << 13, 1 << 17


class Forecaster:
    """What sender and receiver both run. Only the alphabet of `target` is read."""

    def __init__(self, experts: Experts, target: Target, schedule: Schedule) -> None:
        self.experts, self._schedule = experts, schedule
        self._mixer: LabelMixer | AmountMixer
        if isinstance(target, Labels):
            self._mixer = LabelMixer(experts.kinds, target.n_classes, schedule.group_size)
            self._size = int(np.clip(_CHANCES // target.n_classes, 64, _ROWS))
        else:
            self._mixer, self._size = AmountMixer(experts.kinds), _ROWS

    def run(self, truth: Array, to_the_end: bool = False) -> Iterator[tuple[Array, Forecast]]:
        """Some rows and their forecast, and so on through the schedule.

        The targets of those rows are read from `truth` only afterwards, so a receiver can fill
        them in. With `to_the_end` it also learns from the last rows, to `forecast` new ones.
        """
        batches = self._schedule.batches()
        for batch in batches:
            yield from self.forecast(batch)
            if to_the_end or batch is not batches[-1]:
                self._mixer.learn(truth[batch])
                self.experts.learn(batch, truth[batch])

    def on(self, features: Features) -> "Forecaster":
        """The same for other rows, if the experts are a `Panel`. It is not to learn any more."""
        other = copy(self)
        other._mixer, other.experts = copy(self._mixer), copy(self.experts)
        assert isinstance(other.experts, Panel)
        other.experts.features = features
        return other

    def forecast(self, rows: Array) -> Iterator[tuple[Array, Forecast]]:
        """The rows in parts, each with its forecast. The last part is a full one, if any is."""
        for stop in range(len(rows), 0, -self._size)[::-1]:
            part = rows[max(stop - self._size, 0) : stop]
            yield part, self._mixer.forecast(self.experts.forecast(part), len(part))
