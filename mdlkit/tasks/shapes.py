"""Concepts made of shapes on a grid, as in Esposito's study."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._support.checks import Array, Seed, among, generator, show, whole

SIDE = 100
#: The most coordinates and labels in all, at 8 bytes each.
MAX_CELLS = 500_000_000


@dataclass(frozen=True)
class _Preset:
    most_shapes: int
    sizes: tuple[float, float]
    n_train: int
    n_test: int


PRESETS = {
    "paper": _Preset(15, (0.1, 0.3), 300, 2000),
    "wide": _Preset(60, (0.02, 0.08), 500, 9500),
}


@dataclass(frozen=True, eq=False)
class Concept:
    """A learning set, and an independent test set of the same concept.

    Attributes
    ----------
    X, y, X_test, y_test : array-like
    n_shapes : int or None
        How many shapes a generated concept is the union of.
    """

    X: Any = field(repr=False)
    y: Any = field(repr=False)
    X_test: Any = field(repr=False)
    y_test: Any = field(repr=False)
    n_shapes: int | None = None


def shape_concepts(
    count: int,
    preset: str = "paper",
    *,
    noise: float = 0.0,
    irrelevant: int = 0,
    n_train: int | None = None,
    n_test: int | None = None,
    rng: Seed = None,
) -> list[Concept]:
    """Random unions of discs, rectangles and triangles on a 100 x 100 grid (Esposito, 3).

    Learning and test points are distinct cells of the grid. A concept is drawn again if either
    class has fewer than two learning points.

    Parameters
    ----------
    count : int
    preset : {"paper", "wide"}
        "paper" has 1 to 15 shapes of radius 10 to 30, with 300 learning and 2,000 test points.
        The paper states no sizes: these were chosen to match its Table 1. "wide" has 1 to 60
        shapes of radius 2 to 8, with 500 and 9,500 points.
    noise : float
        The chance that each label, learning or test, is flipped.
    irrelevant : int
        How many columns of uniform noise follow the two coordinates.
    n_train, n_test : int, optional
        Sizes in place of the preset's; together at most 10,000.
    rng : int or Generator, optional
        One seed gives the same shapes and points whatever `count`, `noise` and `irrelevant`.

    Examples
    --------
    >>> (concept,) = shape_concepts(1, irrelevant=3, rng=0)
    >>> concept.X.shape, concept.X_test.shape
    ((300, 5), (2000, 5))
    """
    settings = PRESETS[among(preset, "preset", PRESETS)]
    count, irrelevant = whole(count, "count"), whole(irrelevant, "irrelevant")
    train = settings.n_train if n_train is None else whole(n_train, "n_train", 4)
    spare = max(SIDE**2 - train, 1)
    test = min(settings.n_test, spare) if n_test is None else whole(n_test, "n_test", 1)
    if train + test > SIDE**2:
        raise ValueError(f"n_train + n_test is {train + test:,}, but the grid has 10,000 cells")
    if count * (train + test) * (3 + irrelevant) > MAX_CELLS:
        raise ValueError(
            f"{show(count)} concepts of {train + test:,} points in {show(2 + irrelevant)} columns "
            f"are too many: at most {MAX_CELLS:,} coordinates and labels are generated"
        )
    if not (isinstance(noise, int | float | np.floating) and 0 <= noise <= 0.5):
        raise ValueError(f"noise must be a number from 0 to 0.5, not {show(noise)}")

    concepts = []
    for seed in generator(rng).integers(2**63, size=count):
        draw = np.random.default_rng(seed)
        X, y, n_shapes = _draw_concept(draw, settings, train, test)
        y ^= draw.random(len(y)) < noise
        X, y = np.hstack([X, draw.integers(SIDE, size=(len(X), irrelevant))]), y.astype(int)
        concepts.append(Concept(X[:train], y[:train], X[train:], y[train:], n_shapes))
    return concepts


def _draw_concept(
    draw: np.random.Generator, settings: _Preset, train: int, test: int
) -> tuple[Array, Array, int]:
    while True:
        n_shapes = int(draw.integers(1, settings.most_shapes + 1))
        across, up = np.divmod(draw.choice(SIDE**2, train + test, replace=False), SIDE)
        inside = np.zeros(train + test, bool)
        for _ in range(n_shapes):
            x, y = draw.uniform(0, SIDE, 2)
            inside |= _in_shape(draw, across - x, up - y, settings.sizes)
        if 2 <= inside[:train].sum() <= train - 2:
            return np.column_stack([across, up]), inside, n_shapes


def _in_shape(draw: np.random.Generator, x: Array, y: Array, sizes: tuple[float, float]) -> Any:
    """Which points lie in a random shape that is centred on the origin."""
    a, b = draw.uniform(*sizes, 2) * SIDE
    kind = draw.integers(3)
    if kind == 0:
        return x * x + y * y <= a * a
    if kind == 1:
        return (np.abs(x) <= a) & (np.abs(y) <= b)
    normals = draw.uniform(0, 2 * np.pi) + np.arange(3)[:, None] * (2 * np.pi / 3)
    return (np.cos(normals) * x + np.sin(normals) * y <= 0.75 * a).all(axis=0)
