"""Three representations of handwritten characters (Saxena, 4.1.3).

Each function takes a list of characters and returns a DataFrame with a row for each. A character
is a list of strokes or a single stroke, and a stroke has an (x, y) row for each point, with y
pointing up. Every character is centred in its bounding square, so place and size do not matter.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._support.checks import Array, show, whole

MAX_GRID = 256


def pixel_features(characters: Iterable[Any], size: int = 15) -> pd.DataFrame:
    """Which pixels of a `size` x `size` grid the pen passes through.

    The pen moves in a straight line between the points of a stroke, and leaves no ink between
    strokes. Pixels are listed row by row from the top left.

    Examples
    --------
    >>> seven = [(0, 9), (9, 9), (4, 0)]
    >>> pixel_features([seven], size=3).to_numpy().reshape(3, 3)
    array([[1, 1, 1],
           [0, 1, 1],
           [0, 1, 0]], dtype=int8)
    """
    if whole(size, "size", 1) > MAX_GRID:
        raise ValueError(f"size must be at most {MAX_GRID}, not {size}")
    path = _trace(characters)
    points = path.points * size
    image = np.zeros((len(path.starts), size, size), np.int8)

    def ink(owners: Array, places: Array) -> None:
        column, row = places.astype(int).clip(0, size - 1).T
        image[owners, size - 1 - row, column] = 1

    ink(path.owner, points)
    # Between two points the pen enters a new pixel just after each grid line that it crosses.
    moves = np.flatnonzero(path.drawn)
    origin, step = points[moves - 1], points[moves] - points[moves - 1]
    for axis in (0, 1):
        ends = origin[:, axis], points[moves, axis]
        first = np.ceil(np.minimum(*ends))
        counts = (np.floor(np.maximum(*ends)) + 1 - first).astype(int) * (step[:, axis] != 0)
        move = np.repeat(np.arange(len(moves)), counts)
        line = first[move] + np.arange(len(move)) - (counts.cumsum() - counts)[move]
        time = np.minimum((line - origin[move, axis]) / step[move, axis] + 1e-9, 1)
        ink(path.owner[moves[move]], origin[move] + time[:, None] * step[move])

    names = [f"r{row + 1}c{column + 1}" for row, column in np.ndindex(size, size)]
    return pd.DataFrame(image.reshape(len(image), -1), columns=names)


def cross_features(characters: Iterable[Any]) -> pd.DataFrame:
    """The Ledeen code: how the pen crosses the four lines that cut the square into nine.

    Each line gets the number of crossings, up to 7, plus 8 if the pen starts to the left of it
    or above it. The strokes of a character are joined into one.

    Examples
    --------
    A stroke to the right, one downward and a dot have the codes of Saxena's Table 4.7:

    >>> cross_features([[(0, 0), (5, 0)], [(0, 5), (0, 0)], [(2, 2)]])
       left  right  top  bottom
    0     9      9    0       8
    1     0      8    9       9
    2     0      8    0       8
    """
    path = _trace(characters)
    x, y = path.points.T
    sides = {"left": x < 1 / 3, "right": x < 2 / 3, "top": y > 2 / 3, "bottom": y > 1 / 3}
    codes = {}
    for line, side in sides.items():
        crosses = np.diff(side, prepend=False)
        crosses[path.starts] = False
        crossings = np.add.reduceat(crosses, path.starts)
        codes[line] = 8 * side[path.starts] + np.minimum(crossings, 7)
    return pd.DataFrame(codes)


def fourier_features(characters: Iterable[Any], coefficients: int = 5) -> pd.DataFrame:
    """The first Fourier coefficients of the pen's x and y, as real and imaginary parts.

    For the n points as recorded, coefficient k of x is ``sum(x[j] exp(-2 pi i j k / n)) / n``.
    Coefficient 0 is real, so five coefficients make 18 columns.

    Examples
    --------
    >>> fourier_features([[(2, 1), (1, 2), (0, 1), (1, 0)]], 2).round(2).abs()
        x0  x1_re  x1_im   y0  y1_re  y1_im
    0  0.5   0.25    0.0  0.5    0.0   0.25
    """
    whole(coefficients, "coefficients", 1)
    path = _trace(characters)
    lengths = np.bincount(path.owner)
    position = np.arange(len(path.owner)) - path.starts[path.owner]
    turn = np.exp(-2j * np.pi * position / lengths[path.owner])
    columns = {}
    for axis, values in zip("xy", path.points.T, strict=True):
        columns[f"{axis}0"] = np.add.reduceat(values, path.starts) / lengths
        for k in range(1, coefficients):
            values = values * turn
            term = np.add.reduceat(values, path.starts) / lengths
            columns[f"{axis}{k}_re"], columns[f"{axis}{k}_im"] = term.real, term.imag
    # A coefficient that is zero in theory must not hand a learner its rounding noise.
    return pd.DataFrame(columns).round(12)


@dataclass(frozen=True)
class _Path:
    """The points of all characters in one array, each character within the unit square."""

    points: Array
    owner: Array  # the character of each point
    starts: Array  # the first point of each character
    drawn: Array  # whether the pen was down on its way to each point


def _trace(characters: Iterable[Any]) -> _Path:
    inked = [_strokes(character, i) for i, character in enumerate(characters)]
    if not inked:
        raise ValueError("there are no characters")
    strokes = [stroke for character in inked for stroke in character]
    points = np.concatenate(strokes)
    lengths = np.array([sum(map(len, character)) for character in inked])
    owner, starts = np.repeat(np.arange(len(inked)), lengths), lengths.cumsum() - lengths
    if not (finite := np.isfinite(points).all(axis=1)).all():
        raise ValueError(f"character {owner[finite.argmin()]} has a missing or infinite coordinate")
    drawn = np.ones(len(points), bool)
    drawn[np.cumsum([0, *map(len, strokes[:-1])])] = False

    points /= 4  # so that sums and differences of the largest floats stay finite
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    side = (high - low).max(axis=1, keepdims=True)
    points = (points - ((low + high) / 2)[owner]) / np.where(side > 0, side, 1)[owner] + 0.5
    return _Path(points, owner, starts, drawn)


def _strokes(character: Any, index: int) -> list[Array]:
    try:
        parts = character.to_numpy() if isinstance(character, pd.DataFrame) else list(character)
        single = len(parts) and np.ndim(parts[0]) == 1 and len(parts[0])
        strokes = [np.asarray(part, float) for part in ([parts] if single else parts) if len(part)]
        if all(stroke.shape[1:] == (2,) for stroke in strokes):
            if strokes:
                return strokes
            problem = "has no points"
        else:
            problem = "must have two coordinates, x and y, for each point"
    except (TypeError, ValueError):
        problem = "must be a list of (x, y) points, or a list of such strokes"
    raise ValueError(f"character {index} {problem}; it is {show(character)}")
