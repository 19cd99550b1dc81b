"""The task of recognising handwritten characters from the path of the pen."""

import os
from pathlib import Path

from .._support.checks import Seed
from .._support.report import counted
from .strokes import cross_features, fourier_features, pixel_features
from .synthetic import synthetic_digits
from .task import Task
from .unipen import read_unipen


def handwriting(
    path: str | os.PathLike[str] | None = None,
    *,
    count: int | None = None,
    writers: int | None = None,
    level: str | None = None,
    rng: Seed = 0,
) -> Task:
    """Handwritten characters as ``pixel``, ``cross`` and ``fourier`` (Saxena, 4.1.3).

    Parameters
    ----------
    path : path, optional
        A UNIPEN file, such as UCI's pen digits. Without one, the strokes are synthetic.
    count, writers : int, optional
        How many characters to take, and from how many writers. The dissertation has 306 by
        seven. That is the default for synthetic strokes; the default for a file is all of it.
    level : str, optional
        As in `read_unipen`.
    rng : int or Generator
        Draws the writers and their characters.

    Returns
    -------
    Task
        Its `groups` are the writers, where the file names them. If every label is a digit,
        `y` holds integers.

    Examples
    --------
    >>> handwriting().description
    'Synthetic digits by 7 simulated writers'
    >>> {name: X.shape for name, X in handwriting().representations.items()}
    {'pixel': (306, 225), 'cross': (306, 4), 'fourier': (306, 18)}
    """
    if path is None:
        writers = 7 if writers is None else writers
        ink = synthetic_digits(306 if count is None else count, writers, rng=rng)
        description = f"Synthetic digits by {counted(writers, 'simulated writer')}"
    else:
        ink = read_unipen(path, level).select(count, writers, rng)
        description = f"Handwriting from {Path(path).name}"
        if ink.writers is not None:
            description += f" by {counted(len(set(ink.writers)), 'writer')}"
    representations = {
        "pixel": pixel_features(ink.characters),
        "cross": cross_features(ink.characters),
        "fourier": fourier_features(ink.characters),
    }
    digits = set(map(str, ink.labels)) <= set("0123456789")
    y = ink.labels.astype(int) if digits else ink.labels
    return Task(description, representations, y, ink.writers)
