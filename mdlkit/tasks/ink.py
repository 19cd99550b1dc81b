"""Labelled characters, as the strokes of a pen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._support.checks import Array, Seed, generator, whole
from .._support.report import counted


@dataclass(frozen=True, eq=False, repr=False)
class Ink:
    """Handwritten characters with their labels.

    Attributes
    ----------
    characters : list of list of ndarray
        For each character its strokes, and for each stroke one (x, y) row for each point.
    labels : ndarray
    writers : ndarray or None
        Who wrote each character, if that is known for all of them.
    """

    characters: list[list[Array]]
    labels: Array
    writers: Array | None

    def __len__(self) -> int:
        return len(self.characters)

    def __repr__(self) -> str:
        by = "" if self.writers is None else f" by {counted(len(set(self.writers)), 'writer')}"
        return f"<Ink: {counted(len(self), 'character')}{by}>"

    def select(self, count: int | None = None, writers: int | None = None, rng: Seed = 0) -> "Ink":
        """Draw some `writers`, and then `count` of their characters, in their present order.

        Writers and labels get shares that are as even as the data allows.
        """
        rng = generator(rng)
        rows = rng.permutation(len(self))
        if writers is not None:
            if self.writers is None:
                raise ValueError("writers= needs to know the writer of every character")
            everyone = np.unique(self.writers)
            if whole(writers, "writers", 1) > len(everyone):
                raise ValueError(f"writers={writers}, but there are only {len(everyone):,}")
            rows = rows[np.isin(self.writers[rows], rng.choice(everyone, writers, replace=False))]
        if count is not None:
            if whole(count, "count", 1) > len(rows):
                raise ValueError(f"count={count}, but there are only {len(rows):,} to draw from")
            rows = self._in_turns(rows)[:count]
        rows = np.sort(rows)
        return Ink(
            [self.characters[row] for row in rows],
            self.labels[rows],
            None if self.writers is None else self.writers[rows],
        )

    def _in_turns(self, rows: Array) -> Array:
        """Writers take turns, and none repeats a label before it has given all the others."""
        queue = pd.DataFrame({"row": rows, "label": self.labels[rows]})
        queue["writer"] = 0 if self.writers is None else self.writers[rows]
        for cell in (["writer", "label"], ["writer"]):
            queue = queue.iloc[np.argsort(queue.groupby(cell).cumcount(), kind="stable")]
        return np.asarray(queue["row"])
