"""Experts and a mixer together, which forecast targets and then learn from them."""

from collections.abc import Iterator
from copy import copy

import numpy as np

from ..._support.checks import Array
from ...data.schedule import Schedule
from ...data.targets import Labels, Target
from .amount_mixer import AmountMixer
from .experts.panel import Experts, Panel
from .forecasts import Chances, Forecast, Hurdle
from .inputs.features import Features
from .label_mixer import LabelMixer

#: The most rows, and the most chances, that are forecast at once.
_ROWS, _CHANCES = 1 << 13, 1 << 17


class Forecaster:
    """What sender and receiver both run. Only the alphabet of `target` is read."""

    def __init__(self, experts: Experts, target: Target, schedule: Schedule) -> None:
        self.experts, self._schedule = experts, schedule
        self._mixer: LabelMixer | AmountMixer
        if isinstance(target, Labels):
            self._mixer = LabelMixer(experts.kinds, target.n_classes)
            self._size = int(np.clip(_CHANCES // target.n_classes, 64, _ROWS))
        else:
            self._mixer, self._size = AmountMixer(experts.kinds, experts.warp), _ROWS
        self._spike, self._spike_mixer = experts.warp.spike, LabelMixer(experts.kinds, 2)

    def run(
        self, truth: Array, to_the_end: bool = False, enough: float = np.inf
    ) -> Iterator[tuple[Array, Forecast]]:
        """Some rows and their forecast, and so on through the schedule.

        The targets of those rows are read from `truth` only afterwards, so a receiver can fill
        them in. With `to_the_end` it also learns from the last rows, to `forecast` new ones.
        In a schedule `by_blocks`, the rest of any block but the last goes without a forecast
        once `enough` of its rows have had one.
        """
        schedule, taught, stop = self._schedule, 0, 0
        for batch in schedule.batches():
            if is_forecast := stop - taught < enough or taught == schedule.bounds[-2]:
                yield from self.forecast(batch)
            if (stop := stop + len(batch)) == len(schedule.order) and not to_the_end:
                return
            if is_forecast:
                self._mix_in(truth[batch], self._weight(truth, stop))
            # Or else a date would forecast well by standing for the latest target.
            if not schedule.by_blocks or stop in schedule.bounds[1:]:
                rows, taught = schedule.order[taught:stop], stop
                self.experts.learn(rows, truth[rows])

    def _mix_in(self, truth: Array, weight: float) -> None:
        self._mixer.learn(truth, weight)
        if self._spike is not None:
            self._spike_mixer.learn((truth == self._spike).astype(np.int64), weight)

    def _weight(self, truth: Array, stop: int) -> float:
        """What a row is worth, given how alike the targets of a group have been (after Kish)."""
        cuts = self._schedule.cuts
        if cuts is None or not (extra := stop - 1 - len(cuts := cuts[cuts < stop])):
            return 1.0
        known, size = truth[self._schedule.order[:stop]], stop / (len(cuts) + 1)
        if isinstance(self._mixer, LabelMixer):
            gaps, counts = known[1:] != known[:-1], np.bincount(known)
            anywhere = 1 - int(counts @ counts) / stop**2
        else:  # between ranks, which are on average a third of their range apart
            gaps, anywhere = np.abs(np.diff(np.sort(known).searchsorted(known))), stop / 3
        within = int(gaps.sum() - gaps[cuts - 1].sum()) / extra
        alike = max(1 - within / anywhere, 0.0) if anywhere else 1.0
        return 1 / (1 + (size - 1) * alike)

    def on(self, features: Features) -> "Forecaster":
        """The same for other rows, if the experts are a `Panel`. It is not to learn any more."""
        assert isinstance(self.experts, Panel)
        other = copy(self)
        other._mixer, other._spike_mixer = copy(self._mixer), copy(self._spike_mixer)
        other.experts = self.experts.on(features)
        return other

    def forecast(self, rows: Array) -> Iterator[tuple[Array, Forecast]]:
        """The rows in parts, each with its forecast. The last part is a full one, if any is."""
        for stop in range(len(rows), 0, -self._size)[::-1]:
            part = rows[max(stop - self._size, 0) : stop]
            forecast = self._mixer.forecast(self.experts.forecast(part), len(part))
            if self._spike is None or isinstance(forecast, Chances):
                yield part, forecast
            else:
                is_spike = self._spike_mixer.forecast(self.experts.forecast_spike(part), len(part))
                yield part, Hurdle(self._spike, is_spike, forecast)
