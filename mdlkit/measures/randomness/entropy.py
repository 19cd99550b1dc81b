"""Deterministic entropy: how much a rote learner must remember."""

from typing import Any

from ...data.alignment import as_data
from ...data.distinct import Inputs, Votes


def deterministic_entropy(X: Any, y: Any) -> int:
    """The distinct (input, label) pairs outside the label that has most of them.

    For a Boolean function this is Abu-Mostafa's ``H(f) = min(h0, h1)``, as Saxena (5.1) gives
    it. It counts inputs, not bits. An input that never occurs counts as the majority, so a
    partial table needs no padding, and a repeated row counts once. A missing cell is a value of
    its own.

    Examples
    --------
    >>> from mdlkit.tasks import clumps
    >>> task = clumps()
    >>> [deterministic_entropy(X, task.y) for X in task.representations.values()]
    [495, 45]
    """
    table, labels = as_data(X, y)
    return Votes.of(Inputs.of(table.values)[1], labels.codes).entropy
