"""Prequential passes for several candidates, repeated until their differences are clear."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..._support.checks import Array
from ..._support.parallel import Workers
from ..._support.shuffle import draw_seed
from ...data.schedule import Schedule
from ...measures.messages.candidate import small_samples
from ...measures.messages.passes import Pass, Sender
from ...measures.messages.seeding import one_thread
from .contest import Contest
from .gain import Gain, GainEstimate
from .statistics import holm

Pair = tuple[Any, Any]

#: The name under which the targets are sent with no features at all.
NO_FEATURES = ...
#: The most passes; and the most rows in all of them, which is why a large table gets only one.
_PASSES, _ROWS = 6, 400_000
#: The shares of the level that tests spend after so many passes. The last gets what is left
#: of `_SPENT`. The rest is a margin, since a t-test on a few passes is only approximate.
_EARLY, _SPENT = {1: 0.2, 2: 0.1, 4: 0.1}, 0.8


@dataclass(frozen=True, eq=False)
class Trials:
    """Each name's passes, and the tests of some pairs of names.

    Attributes
    ----------
    estimates : dict
        For a pair, the gain of the first name over the second when its test ended.
    p_values : dict
        For a pair, corrected for the repeated tests and for the other pairs of its family.
    """

    alpha: float
    units: Array | None
    passes: dict[Any, list[Pass]] = field(default_factory=dict)
    estimates: dict[Pair, GainEstimate] = field(default_factory=dict)
    p_values: dict[Pair, float] = field(default_factory=dict)

    def gain(self, a: Any, b: Any, expert: str | None = None) -> Gain:
        """What `a` saves over `b`."""
        if expert is None and (b, a) in self.estimates:
            return -self.gain(b, a)
        tested = self.estimates.get((a, b)) if expert is None else None
        return (tested or self.estimate(a, b, expert)).gain(self.alpha)

    def estimate(self, a: Any, b: Any, expert: str | None = None) -> GainEstimate:
        """The gain of `a` over `b`, from the passes that both have made."""
        both = zip(self._bits(a, expert), self._bits(b, expert), strict=False)
        gains = [np.subtract(theirs, ours, dtype=float) for ours, theirs in both]
        orders = [one.schedule.order for one in max(self.passes.values(), key=len)[: len(gains)]]
        return GainEstimate.of_passes(gains, orders, self.units)

    def _bits(self, name: Any, expert: str | None) -> list[Array]:
        if expert is not None and expert in self.passes[name][0].experts:
            return [one.experts[expert] for one in self.passes[name]]
        return [one.bits for one in self.passes[name if expert is None else NO_FEATURES]]

    def _is_open(self, pair: Pair) -> bool:
        """Whether more passes may decide a pair: not if its gain is within the noise of rows."""
        estimate = self.estimates[pair]
        is_promising = estimate.first and abs(estimate.mean) > estimate.sampling_error
        return bool(is_promising) and self.p_values[pair] > self.alpha


def run_trials(
    contest: Contest,
    families: Callable[[Mapping[Any, float]], Iterable[Sequence[Pair]]],
    alpha: float,
    random: np.random.Generator,
    fewest: int = 1,
    **workers: Any,
) -> Trials:
    """Make one pass for each candidate, and then more for the pairs that are undecided.

    Each pass has its own order of the rows and its own seeds. `families` gets each name's bits in
    the first, and gives the pairs to test. Those of one family share the level `alpha`. Every pair
    gets the `fewest` passes, unless the rows are too many.
    """
    trials, most = Trials(alpha, contest.design.units()), _ROWS // len(contest.target)
    most, names = min(max(most, 1), _PASSES), [*contest.candidates, NO_FEATURES]
    # Only the mixer gives each block of the first pass a seed of its own, which shows their luck.
    shares = {n: s for n, s in _EARLY.items() if n < most and (n > 1 or contest.code == "mixer")}
    shares[most] = _SPENT - sum(shares.values())
    pool = Workers(contest, needs=_needs, **workers)
    with small_samples(), one_thread(), pool:
        for turn in range(most):
            seed = draw_seed(random) if turn else contest.seed
            schedule = contest.design.schedule(random, turn)
            found = pool.map(_measure, [(name, schedule, seed) for name in names])
            for name, one in zip(names, found, strict=True):
                trials.passes.setdefault(name, []).append(replace(one, schedule=schedule))
            if not turn:
                bits = {name: float(trials.passes[name][0].bits.sum()) for name in names}
                tested = list(families(bits))
                pairs = [pair for family in tested for pair in family]
                least = dict.fromkeys(pairs, 1.0)
            for pair in pairs:
                trials.estimates[pair] = trials.estimate(*pair)
                if share := shares.get(turn + 1):
                    least[pair] = min(least[pair], trials.estimates[pair].p_value / share)
            for family in tested:
                trials.p_values.update(holm({pair: least[pair] for pair in family}))
            pairs = [pair for pair in pairs if turn + 1 < fewest or trials._is_open(pair)]
            if not (names := list(dict.fromkeys(name for pair in pairs for name in pair))):
                break
    return trials


def _needs(contest: Contest, job: tuple[Any, Schedule, int]) -> Contest:
    return replace(contest, candidates={n: c for n, c in contest.candidates.items() if n == job[0]})


def _measure(contest: Contest, job: tuple[Any, Schedule, int]) -> Pass:
    name, schedule, seed = job
    if name is NO_FEATURES:
        sender = Sender(None, "mixer", schedule, seed)
    else:
        sender = Sender(
            contest.candidates[name].narrowed(), contest.code, schedule, seed, seed != contest.seed
        )
    return sender.measure(contest.target).after(contest.header_bits)
