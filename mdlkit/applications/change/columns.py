"""Which columns two representations share, whatever they and their values are called."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array
from ...measures.randomness.examples import MAX_CATEGORIES, Examples


@dataclass(frozen=True)
class Overlap:
    """How the columns of two representations of the same rows correspond.

    Attributes
    ----------
    dropped, added : tuple
        The attributes of one that have no counterpart in the other.
    recoded : bool
        Whether each column groups the rows as one of the other's does, though the hypotheses may
        see its values in another order. That is so when integer codes are shuffled.
    """

    dropped: tuple[Any, ...]
    added: tuple[Any, ...]
    recoded: bool

    @classmethod
    def of(cls, before: Examples, after: Examples, sees: str) -> "Overlap":
        """`sees` is that of the hypothesis class."""
        (old, old_loose), (new, new_loose) = (_keys(side, sees) for side in (before, after))
        recoded = Counter(old_loose) == Counter(new_loose)
        return cls(_unmatched(before, old, new), _unmatched(after, new, old), recoded)

    @property
    def renames(self) -> bool:
        return not self.dropped and not self.added

    @property
    def only_drops(self) -> bool:
        return bool(self.dropped) and not self.added

    @property
    def only_adds(self) -> bool:
        return bool(self.added) and not self.dropped


def identifiers(examples: Examples) -> tuple[Any, ...]:
    """The attributes that give each row a category of its own."""
    rows = max(len(examples.inputs), MAX_CATEGORIES + 1)
    return tuple(c.attribute for c in examples.columns if not c.ordered and len(c.values) == rows)


def _keys(examples: Examples, sees: str) -> tuple[list[bytes], list[bytes]]:
    """Two fingerprints of each column: of what the hypotheses see in it, and of it as a code."""
    strict, loose = [], []
    for column, cells in zip(examples.columns, examples.cells, strict=True):
        cells, count = cells[examples.inputs], len(column.values)
        # Any two columns without repeats group the rows alike, so that alone makes no renaming.
        repeats, few = 2 * count <= len(cells), count <= MAX_CATEGORIES
        key = groups = _digest(pd.factorize(cells)[0])
        if sees == "numbers" and column.levels is None:
            key, repeats = _digest(column.values[cells] + 0.0), repeats and few
        elif sees == "order" and column.ordered and not (few and repeats):
            top = count - 1 - np.isnan(column.values[-1])
            key = min(_digest(cells), _digest(np.where(cells > top, cells, top - cells)))
        strict.append(key)
        loose.append(groups if repeats else key)
    return strict, loose


def _digest(numbers: Array) -> bytes:
    return hashlib.sha256(np.nan_to_num(numbers.astype(float), nan=np.inf).tobytes()).digest()


def _unmatched(examples: Examples, own: list[bytes], others: list[bytes]) -> tuple[Any, ...]:
    spare, unmatched = Counter(others), []
    for column, key in zip(examples.columns, own, strict=True):
        spare[key] -= 1
        if spare[key] < 0:
            unmatched.append(column.attribute)
    return tuple(unmatched)
