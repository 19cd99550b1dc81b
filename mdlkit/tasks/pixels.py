"""Tasks on pixels: clumps in a line, and images of digits."""

import numpy as np
import pandas as pd

from .._support.checks import Array, among, whole
from .task import Task

MAX_CLUMPS_WIDTH = 22


def clumps(width: int = 11, rule: str = "two") -> Task:
    """Every line of `width` pixels, labelled by its number of black clumps (Saxena, 3.2).

    The line lies between two white borders, and rows are in lexicographic order. ``pixel``
    gives the colours. ``edge`` marks each white pixel after a black one, the right border
    included, so it has one mark for each clump.

    Parameters
    ----------
    width : int
        The number of free pixels.
    rule : {"two", "two-or-more"}
        How many clumps make a line positive.

    Examples
    --------
    >>> print(clumps())
    Lines with exactly two clumps: 2,048 rows as pixel (11 columns) and edge (11 columns).
    """
    if whole(width, "width", 1) > MAX_CLUMPS_WIDTH:
        raise ValueError(f"width must be at most {MAX_CLUMPS_WIDTH}, not {width}")
    among(rule, "rule", ("two", "two-or-more"))
    rows = np.arange(2**width, dtype=">u4").view(np.uint8).reshape(-1, 4)
    pixel = np.unpackbits(rows, axis=1)[:, -width:].astype(np.int8)
    edge = (np.diff(pixel, append=np.int8(0)) < 0).astype(np.int8)
    count = edge.sum(axis=1)
    return Task(
        f"Lines with {'exactly two' if rule == 'two' else 'two or more'} clumps",
        {"pixel": _frame(pixel, "pixel"), "edge": _frame(edge, "edge")},
        (count == 2 if rule == "two" else count >= 2).astype(int),
    )


def digits() -> Task:
    """The 1,797 images of 8 x 8 pixels that scikit-learn bundles (Alpaydin and Kaynak).

    ``pixels`` holds the grey levels, ``blocks`` their sums over 2 x 2 squares, ``profiles``
    their sums along each row and column, and ``histogram`` how often each level occurs, which
    forgets where the ink is.

    Examples
    --------
    >>> list(digits().representations)
    ['pixels', 'blocks', 'profiles', 'histogram']
    """
    from sklearn.datasets import load_digits

    pixels, y = load_digits(return_X_y=True)
    images = pixels.astype(int).reshape(-1, 8, 8)
    views = {
        "pixels": images,
        "blocks": images.reshape(-1, 4, 2, 4, 2).sum(axis=(2, 4)),
        "profiles": np.hstack([images.sum(axis=2), images.sum(axis=1)]),
        "histogram": (pixels[:, :, None] == np.arange(17)).sum(axis=1),
    }
    frames = {name: _frame(X.reshape(len(y), -1), name.rstrip("s")) for name, X in views.items()}
    return Task("Handwritten digits", frames, y)


def _frame(values: Array, stem: str) -> pd.DataFrame:
    return pd.DataFrame(values, columns=[f"{stem}{j + 1}" for j in range(values.shape[1])])
