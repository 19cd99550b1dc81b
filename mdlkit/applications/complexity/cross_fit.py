"""A forecast of every row by models that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from ..._support.checks import Array
from ..._support.parallel import Workers
from ..._support.shuffle import draw_seed
from ...data.design import Design
from ...data.schedule import Schedule, deal
from ...data.targets import Labels, Target
from ...learners.mixture.forecasts import Chances, FirstAmounts, Forecast, median
from ...learners.mixture.warp import PLAIN, Warp
from ...measures.messages.candidate import Candidate, small_samples
from ...measures.messages.passes import Sender
from ...measures.messages.seeding import one_thread

FOLDS = 5
#: While a fold's models train, about this many rows or cells of each block are forecast. They
#: teach the mixer, and give the learning curve.
_ROWS, _CELLS = 512, 50_000


@dataclass(frozen=True, eq=False)
class CrossFit:
    """What became of each row when it was held out.

    Each fold is one prequential pass, whose last block is the fold. Rows in time order get a
    single pass, so that each is forecast from earlier rows alone, and the later half is scored.

    Attributes
    ----------
    fold : ndarray
        For each row that counts towards the error, the pass that scored it; otherwise -1.
    bits, guesses : ndarray
    plain_bits : ndarray
        What each row's target costs with no features.
    leads : ndarray
        For labels, the chances of the two likeliest classes.
    experts : dict
        For each kind of expert, each row's loss with that kind alone.
    halved : ndarray
        Each row's mean loss under models of half as many rows; NaN if none forecast it.
    curve : dict
        The mean loss after each number of training rows.
    """

    fold: Array
    bits: Array
    plain_bits: Array
    guesses: Array
    leads: Array
    experts: dict[str, Array]
    halved: Array
    curve: dict[int, float]

    @classmethod
    def of(
        cls,
        candidate: Candidate,
        target: Target,
        design: Design,
        random: np.random.Generator,
        n_jobs: int | None,
        progress: bool | None,
    ) -> Self:
        # The mixture's features are made here once, and the workers share them.
        width = len(candidate.features.layout.columns) if candidate.is_mixture else 0
        jobs = list(_turns(target, design, min(_ROWS, _CELLS / max(width, 1)), random))
        pool = Workers((candidate, target), n_jobs=n_jobs, progress=progress, title="Holding out")
        with small_samples(), one_thread(), pool:
            passes = pool.map(_best_pass, jobs)
        return cls._gather(passes, target, design.times is not None)

    @classmethod
    def _gather(cls, passes: list[list["_Block"]], target: Target, in_time: bool) -> Self:
        n, (plain_bits, plain_guess) = len(target), no_features(target)
        fold, bits, guesses = np.full(n, -1), plain_bits.copy(), np.full(n, plain_guess)
        leads, halves = np.zeros((n, 2)), np.zeros((2, n))
        experts: dict[str, Array] = {}
        for k, blocks in enumerate(passes):
            for block in blocks[1:] if in_time else blocks[-1:]:
                rows = block.rows
                bits[rows], guesses[rows], leads[rows] = block.bits, block.guesses, block.leads
                fold[rows] = k if block.is_scored else -1
                for kind, losses in block.experts.items():
                    experts.setdefault(kind, np.zeros(n))[rows] = losses
            if len(blocks) > 2 and not in_time:
                halves[0, blocks[-2].rows] += blocks[-2].losses
                halves[1, blocks[-2].rows] += 1
        halved = np.where(halves[1] > 0, halves[0], np.nan) / halves[1].clip(1)
        curve = {
            round(np.mean([block.trained_on for block in stage])): float(
                np.concatenate([block.losses for block in stage]).mean()
            )
            for stage in zip(*(blocks[:0:-1] for blocks in passes), strict=False)
        }
        return cls(
            fold, bits, plain_bits, guesses, leads, experts, halved, dict(sorted(curve.items()))
        )


def no_features(target: Target) -> tuple[Array, int]:
    """Each row's bits with no features, and the best single guess."""
    if isinstance(target, Labels):
        counts = target.counts()
        return np.log2(len(target) / counts[target.codes]), int(counts.argmax())
    return FirstAmounts(len(target), 0).bits(target.codes)[0], median(target.codes)


@dataclass(frozen=True, eq=False)
class _Block:
    """The rows of one block that were forecast."""

    trained_on: int
    is_scored: bool
    rows: Array
    bits: Array
    guesses: Array
    losses: Array
    leads: Array
    experts: dict[str, Array]


class _Turn(NamedTuple):
    """One pass. The rows from the position `scored` on count towards the error."""

    schedule: Schedule
    scored: int
    enough: float
    seed: int


def _turns(
    target: Target, design: Design, enough: float, random: np.random.Generator
) -> Iterator[_Turn]:
    if design.times is not None:
        # The later half is forecast in four parts, each by models of all the rows before it.
        schedule = design.schedule(random)
        ends, half = np.cumsum([len(batch) for batch in schedule.batches()]), schedule.bounds[-2]
        bounds = (*schedule.bounds[:-1], *ends[ends > half][::-2][::-1].tolist())
        yield _Turn(replace(schedule, bounds=bounds), half, np.inf, draw_seed(random))
    elif len(target) > 1:
        fold = deal(target.codes, design.groups, FOLDS, random)
        for k in range(fold.max() + 1):
            schedule = Schedule.holding_out(fold == k, design.groups, random)
            yield _Turn(schedule, schedule.bounds[-2], enough, draw_seed(random))


def _best_pass(data: tuple[Candidate, Target], turn: _Turn) -> list[_Block]:
    """A pass; for skewed amounts, on the better of two scales."""
    candidate, target = data
    warps = [PLAIN] if isinstance(target, Labels) else Warp.worth_trying(target.codes)
    passes = (list(_blocks(candidate, target, turn, warp)) for warp in warps)
    return min(passes, key=lambda blocks: sum(block.bits.sum() for block in blocks))


def _blocks(candidate: Candidate, target: Target, turn: _Turn, warp: Warp) -> Iterator[_Block]:
    schedule, starts = turn.schedule, np.empty(len(target), int)
    starts[schedule.order] = np.repeat(schedule.bounds[:-1], np.diff(schedule.bounds))
    forecaster = Sender(candidate, "mixer", schedule, turn.seed).forecaster(target, warp)
    run = forecaster.run(target.codes, enough=turn.enough)
    for start, parts in groupby(run, lambda part: int(starts[part[0][0]])):
        kinds = list(dict.fromkeys(forecaster.experts.kinds)) * (start >= turn.scored)
        columns = zip(*(_outcome(*part, target, len(kinds)) for part in parts), strict=True)
        rows, bits, guesses, leads, *alone = map(np.concatenate, columns)
        losses, *others = (target[rows].losses(each) for each in (guesses, *alone))
        experts = dict(zip(kinds, others, strict=True))
        yield _Block(start, start >= turn.scored, rows, bits, guesses, losses, leads, experts)


def _outcome(rows: Array, forecast: Forecast, target: Target, kinds: int) -> list[Array]:
    leads = np.zeros((len(rows), 2))
    if isinstance(forecast, Chances):
        ranked = np.sort(forecast.chances, axis=1)[:, :-3:-1]
        leads[:, : ranked.shape[1]] = ranked
    alone = [forecast.alone(kind).guesses for kind in range(kinds)]
    return [rows, forecast.bits(target.codes[rows])[0], forecast.guesses, leads, *alone]
