"""Each row's loss under a model that was not fitted on it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..._support.checks import Array
from ..._support.parallel import Workers
from .contest import Contest


def held_out_losses(contest: Contest, job: tuple[Any, Array, Array, int]) -> Array:
    """Fit a candidate on some rows, with its seeds moved by a number, and test it on others."""
    name, train, test, shift = job
    candidate, target = contest.candidates[name].reseeded(shift), contest.target
    known = target.codes[train]
    try:  # many learners refuse a single class
        guesses = candidate.trained(train, target).predict(test) if np.ptp(known) else known[0]
    except Exception as error:
        raise candidate.failure(error, len(train)) from error
    return target[test].losses(guesses)


def cross_validate(
    workers: Workers[Contest], names: Iterable[Any], fold: Array
) -> dict[Any, Array]:
    """For each name, each row's loss under a model of the other folds."""
    splits = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(fold.max() + 1)]
    losses = {name: np.empty(len(fold)) for name in names}
    jobs = [(name, *split, k) for name in losses for k, split in enumerate(splits)]
    for (name, _, test, _), found in zip(jobs, workers.map(held_out_losses, jobs), strict=True):
        losses[name][test] = found
    return losses
