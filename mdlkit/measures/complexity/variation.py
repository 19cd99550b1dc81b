"""Concept variation: how often a change of one attribute changes the label."""

import warnings
from itertools import accumulate
from typing import Any

import numpy as np

from ..._support.checks import Array
from ...data.alignment import as_data
from ...data.distinct import Inputs


def concept_variation(X: Any, y: Any, *, normalize: bool = False) -> float:
    """The sum, over examples, of their Hamming-one neighbours that have another label.

    This is Rendell and Seshu's measure, as Saxena (4.3) gives it. An example is a distinct
    (input, label) pair, and its neighbours differ from it in exactly one column, by any amount.
    Only neighbours that occur are counted, so it says little of a sparse table. Where there are
    none at all, as in most numeric tables, it warns.

    Parameters
    ----------
    normalize : bool
        Divide by the number of neighbours, so that parity scores 1 and a constant 0.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> concept_variation(X, [0, 1, 1, 0]), concept_variation(X, [0, 0, 0, 1], normalize=True)
    (8, 0.5)
    """
    table, labels = as_data(X, y)
    columns = [Inputs.of(np.c_[column])[1] for column in table.values.T]
    nothing = np.zeros(len(table), np.intp)
    # rests[j] numbers the rows by their columns from j on.
    rests = list(accumulate(reversed(columns), _join, initial=nothing))[::-1]
    kept = np.unique(_join(rests[0], labels.codes), return_index=True)[1]
    inputs, classes = rests[0][kept], labels.codes[kept]
    neighbours = agreeing = 0
    for start, rest in zip(accumulate(columns, _join, initial=nothing), rests[1:], strict=False):
        others = _join(start[kept], rest[kept])
        neighbours += _pairs(others) - _pairs(inputs)
        agreeing += _pairs(_join(others, classes)) - len(kept)
    if not neighbours:
        problem = "no two rows of X differ in exactly one column"
        if normalize:
            raise ValueError(f"{problem}, so there is nothing to divide by")
        warnings.warn(f"{problem}, so a concept variation of 0 means nothing", stacklevel=2)
    return (neighbours - agreeing) / neighbours if normalize else neighbours - agreeing


def _join(a: Array, b: Array) -> Array:
    """Number the distinct pairs."""
    return Inputs.of(np.c_[a * (b.max() + 1.0) + b])[1]


def _pairs(groups: Array) -> int:
    """The ordered pairs of items in the same group, each item with itself included."""
    sizes = np.bincount(groups)
    return int(sizes @ sizes)
