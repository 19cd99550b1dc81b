"""One prequential pass: the rows in blocks, each sent by a model of the blocks before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..._support.checks import Array
from ..._support.shuffle import permutation
from ...codes.core.code import Steps
from ...codes.core.language import language, named
from ...data.targets import Target
from .candidate import Candidate, LearnerError
from .corrections import Corrections

#: The fewest rows in the first block, where the data allow.
FIRST_BLOCK = 16


@dataclass(frozen=True)
class Block:
    """One point of a prequential curve.

    Attributes
    ----------
    trained_on, rows : int
        The rows before the block, and in it.
    bits : float
    loss : float
        The mean loss, such as the error rate. NaN if the block was sent without a model.
    """

    trained_on: int
    rows: int
    bits: float
    loss: float


@dataclass(frozen=True, eq=False)
class Schedule:
    """An order of the rows, and the positions at which its blocks start and end."""

    order: Array
    bounds: tuple[int, ...]

    @classmethod
    def draw(cls, rows: int, groups: Array | None, random: np.random.Generator) -> "Schedule":
        """Shuffled rows, in blocks that double up to half of them and never cut a group."""
        order = permutation(random, rows)
        halves = [rows >> i for i in range(1, rows.bit_length())]
        halves[1:] = [half for half in halves[1:] if half >= FIRST_BLOCK]
        if groups is not None:
            turn = permutation(random, groups.max() + 1)[groups]
            order = order[turn[order].argsort(kind="stable")]
            changes = np.flatnonzero(np.diff(groups[order])) + 1
            halves = [int(changes[np.abs(changes - half).argmin()]) for half in halves]
        return cls(order, tuple(sorted({0, *halves, rows})))

    def spans(self) -> list[tuple[int, int]]:
        return list(pairwise(self.bounds))


#: A block's bits and each row's loss; or the error of a learner that could not forecast it.
Outcome = tuple[float, Array] | LearnerError


def forecast(
    candidate: Candidate, corrections: Corrections, target: Target, train: Array, test: Array
) -> Array | LearnerError:
    """The forecasts for `test`. A ValueError is returned, as it may only mean too few rows."""
    try:
        return corrections.forecast(candidate, train, test, target)
    except ValueError as error:
        return candidate.failure(error, len(train))
    except Exception as error:
        raise candidate.failure(error, len(train)) from error


def price_block(
    candidate: Candidate, corrections: Corrections, target: Target, train: Array, test: Array
) -> Outcome:
    forecasts = forecast(candidate, corrections, target, train, test)
    if isinstance(forecasts, LearnerError):
        return forecasts
    return corrections.price(forecasts, target.codes[test])


def assemble(
    outcomes: Sequence[Outcome], corrections: Corrections, target: Target, schedule: Schedule
) -> tuple[tuple[Block, ...], Array]:
    """The curve, and each row's loss (NaN without a model), from the blocks after the first.

    A learner may refuse the first few blocks, which then go by the label-only code. Once it
    has been fitted, and on the last block, a refusal is an error.
    """
    curve, losses, fitted = [], np.full(len(target), np.nan, np.float32), False
    for (start, stop), outcome in zip(schedule.spans(), [None, *outcomes], strict=True):
        rows = schedule.order[start:stop]
        if isinstance(outcome, LearnerError) and (fitted or stop == len(target)):
            raise outcome
        if isinstance(outcome, tuple):
            bits, losses[rows] = outcome
            curve.append(Block(start, len(rows), float(bits), float(outcome[1].mean())))
            fitted = fitted or bool(np.ptp(target.codes[schedule.order[:start]]))
        else:
            curve.append(Block(start, len(rows), corrections.baseline(target.codes[rows]), np.nan))
    return tuple(curve), losses


@language
def blocks(
    candidate: Candidate, corrections: Corrections, blank: Target, schedule: Schedule
) -> Steps[Array]:
    """The message. The receiver refits the learner on the targets that it has so far."""
    codes = np.zeros(len(blank), np.int64)
    for start, stop in schedule.spans():
        train, test = schedule.order[:start], schedule.order[start:stop]
        seen = blank.holding(codes)
        forecasts = forecast(candidate, corrections, seen, train, test) if start else None
        part = named(f"rows {start} to {stop}", lambda y: y[test])  # noqa: B023
        codes[test] = yield _block(corrections, forecasts, len(test)), part
    return codes


@language
def _block(corrections: Corrections, forecasts: object, rows: int) -> Steps[Array]:
    if isinstance(forecasts, np.ndarray):
        return (yield from corrections.send(forecasts))
    return (yield from corrections.send_alone(rows))
