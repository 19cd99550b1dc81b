"""Unions of open balls, for a receiver who has the rows of X."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._support.checks import whole
from ..codes.core.choices import one_of
from ..codes.core.code import Steps
from ..codes.core.language import language, named, reject
from ..codes.counting.enumerative import subset
from ..codes.integers.classic import elias_omega
from ..codes.integers.numbers import from_zero


@dataclass(frozen=True)
class Sphere:
    """The points nearer to row `center` than row `boundary` is. They have the class `label`."""

    center: int
    boundary: int
    label: int = 1


@dataclass(frozen=True)
class Cover:
    """Spheres, in the order of their centres, and the class of a point that is in none."""

    spheres: Sequence[Sphere]
    default: int = 0


@language
def sphere_cover(n_rows: int, n_classes: int = 2) -> Steps[Cover]:
    """A code for covers whose centres and radii are named by rows of X.

    It sends the default class, the number m of spheres in Elias omega, and which rows are the
    centres. Each sphere then names the row at which it stops, and a class other than the
    default. With n rows and k classes that is

        log k + omega(m + 1) + log C(n, m) + m log((n - 1)(k - 1))

    bits, whatever the dimension and the metric. No coordinate is sent, so none is rounded.

    Examples
    --------
    >>> code = sphere_cover(100)
    >>> cover = Cover((Sphere(center=12, boundary=40), Sphere(center=70, boundary=3)))
    >>> round(code.codelength(cover), 2), code.decode(code.encode(cover)) == cover
    (29.53, True)
    """
    n_rows, n_classes = whole(n_rows, "n_rows", 1), whole(n_classes, "n_classes", 1)
    default = yield one_of(range(n_classes)), "default"
    count = yield from_zero(elias_omega()), named("count", lambda cover: len(cover.spheres))
    if count > (n_rows if n_rows > 1 and n_classes > 1 else 0):
        reject("more spheres than the rows and classes allow")
    centers = yield subset(n_rows, count), named("centers", _centers)
    spheres = []
    for i, center in enumerate(centers):
        part = named(f"spheres[{i}]", lambda cover: cover.spheres[i])  # noqa: B023
        spheres.append((yield _sphere(center, default, n_rows, n_classes), part))
    return Cover(tuple(spheres), default)


@language
def _sphere(center: int, default: int, n_rows: int, n_classes: int) -> Steps[Sphere]:
    boundary = yield _other_than(center, n_rows), "boundary"
    return Sphere(center, boundary, (yield _other_than(default, n_classes), "label"))


@language
def _other_than(taken: int, n: int) -> Steps[int]:
    index: int = yield one_of(range(n - 1)), lambda x: x - (x > taken)
    return index + (index >= taken)


def _centers(cover: Cover) -> list[int]:
    return [sphere.center for sphere in cover.spheres]
