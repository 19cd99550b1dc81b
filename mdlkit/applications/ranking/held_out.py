"""Each row's loss under a model that was not fitted on it: the evidence behind a verdict."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..._support.checks import Array
from ..._support.parallel import Workers
from ...measures.messages.candidate import LearnerError
from ...measures.messages.schedule import Outcome, price_block
from .contest import Contest


def price(contest: Contest, job: tuple[Any, Array, Array]) -> Outcome:
    """Fit the named candidate on some rows, and price others."""
    name, train, test = job
    return price_block(contest.candidates[name], contest.corrections, contest.target, train, test)


def losses_of(outcome: Outcome) -> Array:
    if isinstance(outcome, LearnerError):
        raise outcome
    return outcome[1]


def deal(contest: Contest, folds: int, random: np.random.Generator) -> Array:
    """Each row's fold: whole groups are dealt in turn, or else rows in the order of labels."""
    if contest.groups is not None:
        fold: Array = random.permutation(contest.groups.max() + 1)[contest.groups] % folds
        return fold
    if len(contest.target) < 2:
        raise ValueError("measuring accuracy needs at least 2 rows")
    order = random.permutation(len(contest.target))
    fold = np.empty_like(order)
    fold[order[contest.target.codes[order].argsort(kind="stable")]] = np.arange(len(order)) % folds
    return fold


def cross_validate(
    workers: Workers[Contest], names: Iterable[Any], fold: Array
) -> dict[Any, Array]:
    """For each name, each row's loss under a model of the other folds."""
    splits = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(fold.max() + 1)]
    losses = {name: np.empty(len(fold), np.float32) for name in names}
    jobs = [(name, train, test) for name in losses for train, test in splits]
    for (name, _, test), outcome in zip(jobs, workers.map(price, jobs), strict=True):
        losses[name][test] = losses_of(outcome)
    return losses
