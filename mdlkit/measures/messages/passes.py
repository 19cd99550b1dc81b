"""One prequential pass over the rows: what each target costs, and the message itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from ..._support.checks import Array, generator
from ...codes.core.choices import Bits
from ...codes.core.code import Steps
from ...codes.core.language import named, reject
from ...data.design import Design
from ...data.schedule import Schedule
from ...data.targets import Labels, Target
from ...learners.mixture.experts.panel import Experts, Panel
from ...learners.mixture.forecasts import Chances
from ...learners.mixture.online import Forecaster
from ...learners.mixture.warp import PLAIN, Warp, warp_code
from .candidate import Candidate
from .corrections import Corrections, corrections_for
from .refits import OneExpert, Refits
from .seeding import one_thread

T = TypeVar("T")

#: How targets are sent, given forecasts: through the mixer, or by one of the `Corrections`.
CODES = ("mixer", "errors", "probabilities")
#: A message that involves the mixture or its mixer begins with these bits. Other messages begin
#: with their first labels, so one that is read with the wrong settings is refused.
_MARK, MARK_BITS = 0b1011_0100_0111_0010, 16


@dataclass(frozen=True, eq=False)
class Pass:
    """What happened to each row, by its number.

    Attributes
    ----------
    bits : ndarray
        They sum to the length of the message. The first block shares what precedes it.
    losses : ndarray
        The error of the row's best guess; NaN if it was sent without a model.
    experts : dict
        For each kind of expert, the `bits` if the mixer had only that kind.
    scores : ndarray or None
        For two classes, the chance that was given to the second.
    """

    schedule: Schedule
    bits: Array
    losses: Array
    experts: dict[str, Array] = field(default_factory=dict)
    scores: Array | None = None

    def after(self, header: float) -> "Pass":
        """The same pass in a message that has that many bits before it."""
        share, first = np.zeros(len(self.bits)), self.schedule.order[: self.schedule.bounds[1]]
        share[first] = header / len(first)
        experts = {kind: (bits + share).astype(bits.dtype) for kind, bits in self.experts.items()}
        return replace(self, bits=self.bits + share, experts=experts)


@dataclass(frozen=True, eq=False)
class Sender:
    """What sender and receiver agree on for one pass. With no `candidate` there are no features.

    The mixer moves a learner's seeds for each block, so that their luck evens out. The other
    codes do so only in a pass that `is_repeat`.
    """

    candidate: Candidate | None
    code: str
    schedule: Schedule
    seed: int
    is_repeat: bool = False

    def measure(self, target: Target) -> Pass:
        """The pass for these targets."""
        return self._shortest(target)[0] if self.code == "mixer" else self._corrected(target)

    def send(self, blank: Target) -> Steps[Array]:
        """The steps of the message, whose value is the targets' integer codes."""
        codes = np.zeros(len(blank), np.int64)
        if self.code == "mixer":
            warp = PLAIN
            if not isinstance(blank, Labels):
                warp = yield (
                    warp_code(),
                    named("scale", lambda y: self._shortest(blank.holding(y))[1]),
                )
            for rows, forecast in _on_one_thread(self.forecaster(blank, warp).run(codes)):
                codes[rows] = yield from forecast.send(rows)
            return codes
        corrections = corrections_for(blank, self.code)
        for rows, forecasts in _on_one_thread(
            self._blocks(corrections, blank.holding(codes), True)
        ):
            part = named(f"a block of {len(rows):,} rows", lambda y: y[rows])  # noqa: B023
            codes[rows] = yield corrections.code(forecasts, len(rows)), part
        return codes

    @one_thread()
    def _shortest(self, target: Target) -> tuple[Pass, Warp]:
        """The pass through the mixer; for skewed amounts, on the better of two scales."""
        if isinstance(target, Labels):
            return self._mixed(target, PLAIN), PLAIN
        warps = Warp.worth_trying(target.codes)
        passes = (
            (self._mixed(target, warp).after(warp_code().codelength(warp)), warp) for warp in warps
        )
        return min(passes, key=lambda pair: pair[0].bits.sum())

    def forecaster(self, target: Target, warp: Warp) -> Forecaster:
        """The experts and the mixer, before they have learned anything."""
        experts, candidate = Experts(warp), self.candidate
        if candidate is not None and candidate.is_mixture:
            n_classes = target.n_classes if isinstance(target, Labels) else None
            experts = Panel(candidate.features, n_classes, generator(self.seed), warp)
        elif candidate is not None:
            experts = OneExpert(candidate, target, self.schedule, self.seed, warp)
        return Forecaster(experts, target, self.schedule)

    def _mixed(self, target: Target, warp: Warp) -> Pass:
        forecaster, truth = self.forecaster(target, warp), target.codes
        kinds = list(dict.fromkeys(forecaster.experts.kinds))
        bits, guesses = np.empty(len(truth)), np.empty(len(truth))
        alone = np.empty((len(truth), len(kinds)), np.float32)
        scores = np.empty(len(truth)) if getattr(target, "n_classes", 0) == 2 else None
        for rows, forecast in forecaster.run(truth):
            (bits[rows], alone[rows]), guesses[rows] = forecast.bits(truth[rows]), forecast.guesses
            if scores is not None and isinstance(forecast, Chances):
                scores[rows] = forecast.chances[:, 1]
        losses = target.losses(guesses).astype(np.float32)
        losses[self.schedule.order[: self.schedule.bounds[1]]] = np.nan
        return Pass(self.schedule, bits, losses, dict(zip(kinds, alone.T, strict=True)), scores)

    @one_thread()
    def _corrected(self, target: Target) -> Pass:
        corrections = corrections_for(target, self.code)
        bits, losses = np.empty(len(target)), np.full(len(target), np.nan, np.float32)
        for rows, forecasts in self._blocks(corrections, target, False):
            truth = target.codes[rows]
            if forecasts is None:
                bits[rows] = corrections.baseline(truth) / len(rows)
            else:
                length, losses[rows] = corrections.price(forecasts, truth)
                shares = corrections.shares(losses[rows].astype(float))
                bits[rows] = shares + (length - shares.sum()) / len(rows)
        return Pass(self.schedule, bits, losses)

    def _blocks(
        self, corrections: Corrections, target: Target, lenient: bool
    ) -> Iterator[tuple[Array, Array | None]]:
        assert self.candidate is not None
        order = self.schedule.order
        seed = self.seed if self.is_repeat else None
        refits = Refits(self.candidate, self.schedule, corrections.ask, seed, lenient)
        for start, stop in self.schedule.spans():
            known, forecasts = target.codes[order[:start]], None
            if start and np.ptp(known):
                forecasts = refits.forecast(target, start, stop)
            elif start:  # many learners refuse a single class
                forecasts = corrections.certain(np.full(stop - start, known[0]))
            yield order[start:stop], forecasts


def baseline_bits(target: Target, code: str, featureless: Callable[[], Pass]) -> float:
    """The cost with no features: for amounts through the mixer, that of a pass without them."""
    if code == "mixer" and not isinstance(target, Labels):
        return float(featureless().bits.sum())
    return corrections_for(target, code).baseline(target.codes)


def is_marked(candidate: Candidate, code: str) -> bool:
    return code == "mixer" or candidate.is_mixture


def header_bits(candidate: Candidate, code: str, design: Design) -> int:
    """The mark, and a flag that says whether equal rows are copies, if they may be."""
    return is_marked(candidate, code) * (MARK_BITS + (design.copies is not None))


def send_mark() -> Steps[None]:
    if (yield Bits(MARK_BITS), named("mark", lambda y: _MARK)) != _MARK:
        reject(
            "the message was not written with these settings. For one that mdlkit 0.1 wrote with "
            "its defaults, pass learner=ID3() and code='errors'"
        )


def _on_one_thread(items: Iterator[T]) -> Iterator[T]:
    """The items, each made under `one_thread`, which must not outlast the step."""
    while True:
        with one_thread():
            item = next(items, None)
        if item is None:
            return
        yield item
