"""Real values under a normal, Laplace or Student density."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._support.checks import Array, between, show
from ..core.code import Code, Steps
from .discrete import LARGEST, Discrete, Discretes
from .grid import Grid, OnGrid, as_floats
from .shapes import LAPLACE, NORMAL


def normal(mean: Any, sd: Any, precision: float) -> Code[Any]:
    """A real number under a normal density, rounded to the nearest multiple of `precision`.

    A multiple costs ``-log2`` of the mass that rounds to it, which is about
    ``-log2(density * precision)``. Any finite value can be sent: where the density falls below
    about ``2**-49``, near 8 standard deviations out, a tail takes over that charges one more bit
    for each doubling of the distance.

    Parameters
    ----------
    mean, sd : float or array of shape (n,)
        If either is an array, the code is for an array of n values, each with its own.
        ``repeat(normal(...), n)`` sends n values that share them.
    precision : float
        The receiver gets the nearest multiple of this, as from `real`.

    Examples
    --------
    >>> code = normal(0, 1, 0.01)
    >>> round(code.codelength(1.234), 2), code.decode(code.encode(1.234))
    (9.06, 1.23)
    >>> round(normal([10, 20, 30], 2, 0.5).codelength([11, 19.5, 30]), 2)
    10.21
    """
    return _density("normal({})", NORMAL, mean, sd, precision, "sd")


def laplace(mean: Any, scale: Any, precision: float) -> Code[Any]:
    """A real number under the density ``exp(-abs(x - mean) / scale) / (2 * scale)``.

    It rounds, and takes arrays, as `normal` does.

    Examples
    --------
    >>> round(laplace(0, 1, 0.01).codelength(-2), 2)
    10.53
    """
    return _density("laplace({})", LAPLACE, mean, scale, precision)


def student(mean: Any, scale: Any, precision: float, df: float = 4) -> Code[Any]:
    """A real number under Student's t density, with `df` degrees of freedom.

    Its tails are heavy, so an outlier costs little; with ``df=1`` it is Cauchy's. It rounds, and
    takes arrays, as `normal` does.

    Examples
    --------
    >>> round(student(0, 1, 0.01).codelength(7), 1), round(normal(0, 1, 0.01).codelength(7), 1)
    (17.4, 43.3)
    """
    shape = NORMAL if df == math.inf else between(df, "df", 0, math.inf)
    return _density(f"student({{}}, df={shape:g})", shape, mean, scale, precision)


def _density(
    call: str, shape: float, mean: Any, scale: Any, precision: float, name: str = "scale"
) -> Code[Any]:
    grid = Grid(precision)
    centres, scales = _in_steps(mean, "mean", grid, -math.inf), _in_steps(scale, name, grid, 0)
    shown = [
        f"<{a.size:,} values>" if a.ndim else show(b) for a, b in ((centres, mean), (scales, scale))
    ]
    call = call.format(", ".join([*shown, repr(grid.precision)]))
    lengths = {len(a) for a in (centres, scales) if a.ndim}
    if len(lengths) > 1:
        raise ValueError(f"mean has {len(centres):,} values, but {name} has {len(scales):,}")
    definition = "density", shape, centres, scales, grid.definition
    for n in lengths:
        return OnGrid(Discretes(shape, centres, scales, n), grid, n, call, definition)
    return _Density(Discrete(shape, float(centres), float(scales)), grid, call, definition)


def _in_steps(given: Any, name: str, grid: Grid, above: float) -> Array:
    """A mean or a scale, or an array of them, in units of the precision."""
    try:
        values = as_floats(given)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number or an array of them, not {show(given)}") from None
    if values.ndim > 1:
        raise ValueError(f"{name} must have at most one dimension, not shape {values.shape}")
    for value in (
        (values.item(values.argmin()), values.item(values.argmax())) if values.size else ()
    ):
        if not above < value < math.inf:
            kind = "finite" if above else "positive and finite"
            raise ValueError(f"{name} must be {kind}, not {show(value)}")
        if abs(value) > LARGEST * grid.precision:
            raise ValueError(
                f"precision={grid.precision:g} is finer than floats are at a {name} of {value:g}"
            )
    return np.asarray(values / grid.precision)


@dataclass(frozen=True, repr=False)
class _Density(Code[float]):
    """One real, whose index on the `grid` is sent by the code `integer`."""

    integer: Discrete
    grid: Grid
    call: str = field(compare=False)
    definition: Any = field(compare=False)
    _has_cost = _rounds = _is_number = True

    @property
    def _definition(self) -> Any:
        return self.definition

    def _member(self, x: Any) -> float:
        return self.grid.value(self.grid.index(x))

    def _cost(self, x: float) -> float:
        return self.integer._cost(self.grid.index(x))

    def _steps(self) -> Steps[float]:
        return self.grid.value((yield self.integer, lambda x: self.grid.index(x)))

    def _repeated(self, n: int) -> Code[Any]:
        integers = Discretes(self.integer.shape, self.integer.centre, self.integer.scale, n)
        call = f"repeat({self.call}, {show(n)})"
        return OnGrid(integers, self.grid, n, call, ("repeat", self, n))

    def __repr__(self) -> str:
        return self.call
