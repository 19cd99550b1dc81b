"""The neighbour code: each label is sent given those of the nearest rows sent before it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..._support.checks import Array, Seed, generator
from ...algorithms.kdtree import kdtree, nearest
from ...codes.core.choices import flag, one_of
from ...codes.core.code import Code, Steps
from ...codes.core.language import language, named
from ...codes.counting.enumerative import subset
from ...codes.universal.labels import label_bits, label_code
from ...data.table import as_table
from ...data.targets import Labels
from ..messages.target_code import blank_target, target_code
from .neighbor_model import (
    NEIGHBORS,
    Mixer,
    kriging_weights,
    label_chances,
    learn,
    predict,
    spread_out,
)
from .neighbor_space import RankSpace

#: How many rows are sent farthest first. The sender also selects coordinates on these.
FIRST_ROWS = 1000
#: A search for neighbours ends once it has measured this many rows, as happens in many dimensions.
SEARCH_BUDGET = 4096


def neighbor_code(X: Any, classes: Iterable[Any], *, rng: Seed = 0) -> Code[Array]:
    """The code behind ``compressibility(X, y)``, for a receiver who has `X` and the classes.

    A header says which columns to use, if any. The rows then go in an order that depends on `X`
    alone. Each label is arithmetic-coded with chances that come from the labels of the 16
    nearest earlier rows, by kriging and an online logistic mix of several votes.

    Parameters
    ----------
    X : array, list of rows or DataFrame
    classes : iterable
        The labels that may occur.
    rng : int or Generator
        Shuffles the rows. Sender and receiver need the same seed.

    Examples
    --------
    >>> X, y = [[i] for i in range(100)], ["low"] * 40 + ["high"] * 60
    >>> message = neighbor_code(X, ["low", "high"]).encode(y)
    >>> len(message), neighbor_code(X, ["low", "high"]).decode(message).tolist() == y
    (17, True)
    """
    table = as_table(X)
    blank: Any = blank_target(len(table), list(classes), None)
    return target_code(_labels(RankSpace.of(table, generator(rng)), blank.n_classes), blank)


@dataclass(frozen=True)
class Plan:
    """The header of a message. With no coordinate `kept`, the labels go by `label_code`."""

    kept: tuple[int, ...] = ()
    loose: bool = False


@dataclass(frozen=True, eq=False)
class Message:
    """The shortest message that the sender finds for some labels."""

    space: RankSpace
    labels: Labels
    plan: Plan
    bits: float

    @classmethod
    def of(cls, space: RankSpace, labels: Labels) -> "Message":
        width = _usable_width(space, labels.n_classes)
        bits = _plan(width).codelength(Plan()) + label_bits(labels.counts().tolist())
        found = [Message(space, labels, Plan(), bits)]
        if width:
            trials = list(_eliminate(space, labels))
            if len(labels) > FIRST_ROWS:
                # More rows may make use of columns that the first ones could not.
                finalists = {min(trials, key=_length).plan.kept, tuple(range(width))}
                trials = [
                    _send(space, labels, kept, _Route.of(space.part(kept)))
                    for kept in sorted(finalists)
                ]
            found += trials
        return min(found, key=_length)


@dataclass(frozen=True, eq=False)
class _Route:
    """The order in which rows are sent, and for each turn the earlier turns that predict it."""

    turns: Array  # indexes into the space's points
    rows: Array
    near: Array
    shares: Array

    @classmethod
    def of(cls, space: RankSpace) -> Self:
        # An even spread leaves less to chance: one such order does what several random ones do.
        turns, caps = np.arange(len(space.rows)), space.caps
        turns[:FIRST_ROWS] = spread_out(np.ascontiguousarray(space.points[:FIRST_ROWS].T), caps)
        points = space.points[turns]
        tree = kdtree(points, caps, False)
        near, distances = nearest(tree, points, np.arange(len(turns)), NEIGHBORS, SEARCH_BUDGET)
        return cls(turns, space.rows[turns], near, kriging_weights(points, caps, near, distances))


@language
def _labels(space: RankSpace, n_classes: int) -> Steps[Array]:
    def choose(y: Array) -> Plan:
        return Message.of(space, Labels(y, np.arange(n_classes))).plan

    plan = yield _plan(_usable_width(space, n_classes)), named("plan", choose)
    if not plan.kept:
        return np.array((yield label_code(len(space.rows), n_classes), named("labels", tuple)))
    route, mixer = _Route.of(space.part(plan.kept)), Mixer.start(n_classes, plan.loose)
    sent = np.zeros(len(route.rows), np.intp)
    for turn, row in enumerate(route.rows.tolist()):
        predict(mixer, route.near, route.shares, sent, turn)
        sent[turn] = yield one_of(range(n_classes), mixer.chances.tolist()), row
        learn(mixer, sent[turn])
    return sent[route.rows.argsort()]


@language
def _plan(width: int) -> Steps[Plan]:
    if not width or not (yield flag(), named("any", lambda plan: bool(plan.kept))):
        return Plan()
    kept = tuple(range(width))
    if width > 1 and (yield flag(), named("some", lambda plan: len(plan.kept) < width)):
        count = yield one_of(range(1, width)), named("count", lambda plan: len(plan.kept))
        kept = tuple((yield subset(width, count), "kept"))
    return Plan(kept, (yield flag(), "loose"))


def _usable_width(space: RankSpace, n_classes: int) -> int:
    return len(space.caps) if n_classes > 1 else 0


def _length(message: Message) -> float:
    return message.bits


def _send(space: RankSpace, labels: Labels, kept: tuple[int, ...], route: _Route) -> Message:
    """The labels along a route, with the better of the two mixers."""
    found = []
    for loose in (False, True):
        plan, mixer = Plan(kept, loose), Mixer.start(labels.n_classes, loose)
        chances = label_chances(mixer, route.near, route.shares, labels.codes[route.rows])
        bits = _plan(len(space.caps)).codelength(plan) - float(np.log2(chances).sum())
        found.append(Message(space, labels, plan, bits))
    return min(found, key=_length)


def _eliminate(space: RankSpace, labels: Labels) -> Iterable[Message]:
    """Messages for the first rows, each without the least relevant coordinates of the last."""
    kept = tuple(range(len(space.caps)))
    while kept:
        part = space.part(kept, FIRST_ROWS)
        route = _Route.of(part)
        yield _send(space, labels, kept, route)
        ranking = np.argsort(-_relevance(part, route, labels), kind="stable")
        count = len(kept) - 1 if len(kept) <= 10 else 3 * len(kept) // 4
        kept = tuple(sorted(kept[i] for i in ranking[:count]))


def _relevance(space: RankSpace, route: _Route, labels: Labels) -> Array:
    """For each coordinate, how far a gap to a neighbour goes with a change of label.

    As in Relief (Kira and Rendell), looking only among neighbours reveals columns that matter
    jointly, such as those of a parity.
    """
    first = min(NEIGHBORS, len(route.rows) // 2)
    near, codes = route.near[first:, :first], labels.codes[route.rows]
    misses = (codes[near] != codes[first:, None]).astype(float)
    misses -= misses.sum(axis=1, keepdims=True) / max(first, 1)
    scores = []
    for values, cap in zip(space.points[route.turns].T, space.caps, strict=True):
        gaps = np.minimum(np.abs(values[near] - values[first:, None]), cap)
        gaps -= gaps.sum(axis=1, keepdims=True) / max(first, 1)
        scores.append((misses * gaps).sum() / math.sqrt((gaps * gaps).sum() + 1))
    return np.array(scores)
