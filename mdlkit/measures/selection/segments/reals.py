"""Segments of real values: each is constant, or noise of its own scale about a level or a line."""

# A part is called before its loop goes on.
# ruff: noqa: B023

import math
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ...._support.checks import Array
from ....codes.bulk.blocks import integer_array
from ....codes.core.choices import flag, one_of
from ....codes.core.code import Steps
from ....codes.core.combinators import repeat
from ....codes.core.language import language, named, reject
from ....codes.reals.centred import INTEGER, CentringCode, centred
from ....codes.reals.discrete import Discrete, Discretes
from ....codes.reals.shapes import tails
from ....codes.symbols.categorical import categorical
from ....codes.universal.memoryless import kt
from ..partition import ends
from .discrete import KTPrice
from .estimates import normal_bits, without_spikes
from .fits import CONSTANT, KINDS, TREND, fit_all, steps_of
from .model import DEGREES, Model, Sender

#: Levels, slopes and scales are sent under Cauchy's density, which suits any size.
_CAUCHY = 1.0
_POWER = one_of([2.0**power for power in range(64)])
_NOISE = one_of([(16 + i) * 2.0 ** (power - 6) for power in range(64) for i in range(16)])
#: The median distance between two draws from each density, in units of its scale.
_MEDIAN_DISTANCE = dict(zip(DEGREES, (0.965, 1.07, 1.26, 2.0), strict=True))
_MARK = categorical([1, 1])


class Untied:
    """The values that are not merely marked as ties. Many models share them."""

    def __init__(self, values: Array, rows: Array, ties: str | None) -> None:
        self.ties, self.sent, self.shared_bits = ties, np.ones(len(values), bool), 0.0
        if ties == "repeats":
            self.sent[1:] = values[1:] != values[:-1]
        elif ties:
            distinct, counts = np.unique(values, return_counts=True)
            self.commonest = int(distinct[counts.argmax()])
            self.sent, self.shared_bits = values != self.commonest, INTEGER._cost(self.commonest)
            self._marks = KTPrice(self.sent, 2)
        #: How many values are sent before each position.
        self.before = np.concatenate([[0], np.cumsum(self.sent)])
        self.times = rows[self.sent].astype(float)
        self.centring, self.distances = centred(values[self.sent])
        self.shared_bits += CentringCode(len(self.times)).codelength(self.centring)
        self._innovations: dict[float, tuple[Array, int, int]] = {}

    def innovations(self, share: float) -> tuple[Array, int, int]:
        """What is new in each value; the typical size of that, and of its change."""
        if share not in self._innovations:
            new = _innovations(self.distances, share)
            self._innovations[share] = new, _typical(new), _typical(np.diff(new))
        return self._innovations[share]

    def may_pay(self) -> bool:
        """Whether sending the ties in full would take over twice the bits of the marks."""
        n, sent = len(self.sent), len(self.distances)
        each = math.log2(4 * self.innovations(0.0)[2]) if sent > 1 else math.inf
        return (n - sent) * each > 2 * float(np.sum(self.mark_bits(np.array([0, n]), 1)))

    @cached_property
    def smooth(self) -> Array:
        """The distances, without their outliers."""
        return without_spikes(self.distances).astype(np.int64)

    def mark_bits(self, edges: Array, span: int) -> Array | float:
        """The bits of the marks, as a `Price`. No segment starts with a repeat."""
        if self.ties != "repeats":
            return self._marks(edges, span) if self.ties else 0.0
        starts, stops = ends(edges, span)
        return np.where(self.sent[starts], stops - starts - 1, np.inf)


class RealSender(Sender):
    """What is sent of each value is its `innovation`: all but the share that carries over."""

    def __init__(self, untied: Untied, model: Model) -> None:
        self.untied, self.model = untied, model
        self.innovations, size, jitter = untied.innovations(model.autocorrelation)
        self.spread = 2.0 ** ((3 * size).bit_length() - 2)
        fraction, exponent = math.frexp(jitter / _MEDIAN_DISTANCE[model.df])
        #: The usual scale of the noise, to 5 binary digits. A segment may name its own.
        self.noise = math.ldexp(round(32 * fraction), exponent - 5)
        self.shared_bits = untied.shared_bits + math.log2(_POWER.total * _NOISE.total)
        self._known: dict[int, float] = {}

    def fits(self, starts: Array, stops: Array) -> tuple[Array, Array, Array]:
        """What `fit_all` says of the segments between these positions."""
        segments = self.untied.before[starts], self.untied.before[stops]
        data = self.innovations, self.untied.times, *segments, self._settings
        return fit_all(*data, tails(self.model.df), tails(_CAUCHY))  # type: ignore[no-any-return]

    def price(self, edges: Array, span: int) -> Array:
        """A fit takes time in proportion to the segment, so each is remembered."""
        starts, stops = ends(edges, span)
        keys = (starts * (base := len(self.untied.before)) + stops).ravel().tolist()
        new = list(set(keys).difference(self._known))
        if new:
            bits = self.fits(*np.divmod(np.array(new), base))[0]
            self._known.update(zip(new, bits.tolist(), strict=True))
        table = np.reshape([self._known[key] for key in keys], starts.shape)
        return table + self.untied.mark_bits(edges, span)  # type: ignore[no-any-return]

    def estimate(self, edges: Array, span: int) -> Array:
        """A quick and rough `price`."""
        data = self._smooth, self.untied.times, self.untied.before[edges], span, self._settings
        return normal_bits(*data) + self.untied.mark_bits(edges, span)

    def describe(self, edges: Array) -> list[dict[str, Any]]:
        """The lines are those of the values themselves, whatever carries over."""
        untied, described = self.untied, []
        plain = RealSender(untied, self.model._replace(autocorrelation=0.0))
        _, indices, lines = plain.fits(edges[:-1], edges[1:])
        excess = dict(zip(untied.centring.rows, untied.centring.excess, strict=True))
        segments = zip(
            pairwise(untied.before[edges].tolist()), indices, lines.tolist(), strict=True
        )
        for (first, stop), (kind, *_), (level, rise, scale) in segments:
            if first == stop:
                level = untied.commonest
            else:
                level += untied.centring.median + (kind == CONSTANT) * float(excess.get(first, 0))
            slope = rise and rise / float(untied.times[stop - 1] - untied.times[first])
            name = ("constant", "level", "trend")[kind]
            described.append({"kind": name, "level": level, "slope": slope, "spread": scale})
        if untied.ties == "commonest":
            shares = 1 - np.diff(untied.before[edges]) / np.diff(edges)
            described = [d | {"share": s} for d, s in zip(described, shares, strict=True)]
        return described

    @cached_property
    def _smooth(self) -> Array:
        return _innovations(self.untied.smooth, self.model.autocorrelation).astype(float)

    @property
    def _settings(self) -> tuple[float, float, float, bool, bool]:
        model = self.model
        return model.df, self.spread, self.noise, model.autocorrelation > 0, model.trends


def _carried(before: Any, share: float) -> Any:
    return before * int(8 * share) + 4 >> 3


def _innovations(distances: Array, share: float) -> Array:
    return np.concatenate([distances[:1], distances[1:] - _carried(distances[:-1], share)])


def _typical(values: Array) -> int:
    """The median size of the values that are not 0."""
    sizes = np.abs(values[values != 0])
    return int(np.partition(sizes, len(sizes) // 2)[len(sizes) // 2]) if len(sizes) else 1


@language
def real_segments(edges: list[int], rows: Array, model: Model) -> Steps[Array]:
    sent, commonest = np.ones(edges[-1], bool), 0
    if model.ties == "commonest":
        commonest = yield INTEGER, named("ties", lambda sender: sender.untied.commonest)
    for start, stop in pairwise(edges if model.ties else ()):
        start += model.ties == "repeats"
        marks = repeat(_MARK, stop - start) if model.ties == "repeats" else kt(stop - start)
        sent[start:stop] = yield marks, named("ties", lambda s: 1 * s.untied.sent[start:stop])
    times, before = rows[sent].astype(float), np.concatenate([[0], np.cumsum(sent)])
    centring = yield CentringCode(len(times)), named("centre", lambda s: s.untied.centring)
    spread, noise = (yield _POWER, "spread"), (yield _NOISE, "noise")

    fitted = cache(lambda sender: sender.fits(edges[:-1], edges[1:])[1].tolist())
    innovations = []
    for k, (first, stop) in enumerate(pairwise(before[edges].tolist())):
        segment = _segment(times[first:stop], model, spread, noise)
        part = named("segments", lambda s: (s.innovations[first:stop], *fitted(s)[k]))
        innovations += yield segment, part
    distances = accumulate(
        innovations, lambda last, new: _carried(last, model.autocorrelation) + new
    )
    values = centring.restore(integer_array(list(distances)))
    if model.ties == "repeats":
        return values[before[1:] - 1]  # type: ignore[no-any-return]
    return integer_array([commonest, *values.tolist()])[before[1:] * sent]  # type: ignore[no-any-return]


@language
def _segment(times: Array, model: Model, spread: float, noise: float) -> Steps[list[int]]:
    """The sender's value is the innovations, followed by the integers of `fit_all`."""

    def prior(scale: float) -> Discrete:
        return Discrete(_CAUCHY, 0.0, scale)

    head = []
    if model.autocorrelation and len(times):  # it may jump, whatever came before
        head, times = [(yield prior(spread), named("first value", lambda s: s[0][0]))], times[1:]
    if not (size := len(times)):
        return head
    kind = yield one_of(range(3), KINDS[model.trends]), named("kind", lambda s: s[1])
    if kind == CONSTANT:
        return head + size * [(yield prior(spread), named("level", lambda s: s[3]))]
    index = 0
    if (yield flag(), named("scale", lambda s: s[2] != 0)):
        index = yield prior(steps_of(size, spread, noise, 0)[0] / 2), named("scale", lambda s: s[2])
    if abs(index) > 2**60 or size < 2:
        reject("the scale is out of range")
    _, scale, step, rise_step = steps_of(size, spread, noise, index)
    height, rise = (yield prior(spread / step), named("level", lambda s: s[3])), 0
    if kind == TREND:
        rise = yield prior(spread / rise_step), named("slope", lambda s: s[4])
    if max(abs(height), abs(rise)) > 2**60:
        reject("the line is out of range")
    slope, middle = rise * rise_step / (times[-1] - times[0]), (times[0] + times[-1]) / 2
    noisy = Discretes(model.df, height * step + slope * (times - middle), scale, size)
    return [*head, *(yield noisy, named("values", lambda s: s[0][len(head) :])).tolist()]
