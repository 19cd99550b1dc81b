"""Digits by simulated writers."""

from collections.abc import Iterator

import numpy as np
from scipy.interpolate import make_interp_spline

from .._support.checks import Array, Seed, generator, whole
from .ink import Ink

MAX_DIGITS = 1_000_000

# The ways to write each digit. "xy" is a point on a 10 x 10 grid that the pen passes through;
# "|" is a corner at the point before it, and "/" lifts the pen.
_FORMS = (
    ("59 27 23 50 83 87 59", "49 77 83 50 23 26 59"),
    ("59 50", "36 59 | 50", "36 59 | 50 / 30 70"),
    ("27 59 77 53 20 | 80", "27 49 77 52 20 12 32 60 80"),
    ("28 59 77 45 | 73 50 21", "29 79 | 46 | 74 61 30 21"),
    ("39 24 | 84 / 68 60", "60 69 | 13 | 83", "29 25 44 75 | 79 | 70"),
    ("79 39 | 25 | 56 73 50 21", "39 25 | 56 73 50 21 / 39 89"),
    ("69 36 22 50 73 55 23", "59 25 31 60 72 54 42"),
    ("29 89 | 40", "29 79 | 40 / 35 85"),
    ("78 59 27 55 72 50 22 55 78", "55 77 59 37 55 72 50 32 55"),
    ("78 49 27 45 78 | 70", "78 49 27 45 78 | 73 50 21"),
)


def synthetic_digits(count: int = 306, writers: int = 7, *, rng: Seed = 0) -> Ink:
    """Synthetic pen strokes of the digits 0 to 9. No person wrote them.

    Each simulated writer has a slant, a width, a speed, and a personal version of one of the
    usual forms of each digit. Every digit written varies around that.

    Examples
    --------
    >>> synthetic_digits(40, writers=2)
    <Ink: 40 characters by 2 writers>
    """
    if whole(count, "count", 1) > MAX_DIGITS:
        raise ValueError(f"count must be at most {MAX_DIGITS:,}, not {count}")
    if whole(writers, "writers", 1) > count:
        raise ValueError(f"count={count} is too few for {writers} writers")
    rng = generator(rng)
    shares = np.array_split(np.arange(count) % 10, writers)
    characters = [character for digits in shares for character in _write(digits, rng)]
    by = np.repeat(np.arange(1, writers + 1), [len(digits) for digits in shares])
    return Ink(characters, np.concatenate(shares), by)


def _write(digits: Array, rng: np.random.Generator) -> Iterator[list[Array]]:
    """The digits in the hand of one new writer."""
    slant, width, pace = rng.normal(0.1, 0.15), rng.uniform(0.7, 1.1), rng.uniform(0.4, 0.8)
    habits = [
        [(points + rng.normal(0, 0.4, points.shape), ends) for points, ends in _read(form)]
        for form in (rng.choice(forms) for forms in _FORMS)
    ]
    for digit in digits:
        lean = np.array([[width * rng.normal(1, 0.1), 0], [slant + rng.normal(0, 0.08), 1]])
        yield [
            _curve(points + rng.normal(0, 0.3, points.shape), ends, pace) @ lean
            for points, ends in habits[digit]
        ]


def _read(form: str) -> Iterator[tuple[Array, Array]]:
    """Each stroke's points, and the indexes of those at which a smooth piece ends."""
    for stroke in form.split("/"):
        pieces = [piece.split() for piece in stroke.split("|")]
        points = [(int(x), int(y)) for piece in pieces for x, y in map(tuple, piece)]
        yield np.array(points, float), np.cumsum([len(piece) for piece in pieces]) - 1


def _curve(points: Array, ends: Array, pace: float) -> Array:
    """Samples of a pen that slows down at each corner, `pace` apart on average."""
    samples = [points[:1]]
    for start, end in zip([0, *ends[:-1]], ends, strict=True):
        piece = points[start : end + 1]
        distance = np.cumsum([0, *np.hypot(*np.diff(piece, axis=0).T)])
        time = np.linspace(0, np.pi, 3 + int(distance[-1] / pace))[1:]
        spline = make_interp_spline(distance, piece, k=min(2, len(piece) - 1))
        samples.append(spline(distance[-1] * (1 - np.cos(time)) / 2))
    return np.concatenate(samples)
