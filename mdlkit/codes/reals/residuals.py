"""A universal code for integer residuals, whose scale and tails are not known beforehand."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..._support.checks import Array, show, whole
from ..bulk.blocks import as_integers, clipped, kernels, narrowed, widened
from ..core.choices import flag, one_of
from ..core.code import Code, Steps
from ..core.language import language, named
from ..universal.memoryless import kt, kt_bits
from .discrete import Discretes
from .scales import Scales
from .shapes import LAPLACE, NORMAL, tails

_SHAPES = (NORMAL, LAPLACE, 16.0, 8.0, 4.0, 2.0, 1.0, 0.5)
_SHAPE = one_of(_SHAPES, [7, 2, 1, 1, 2, 1, 1, 1])
_ZEROS_APART = flag(0.25)


def residual_code(n: int) -> "ResidualCode":
    """`n` integers of any size that scatter around 0, in a way that the receiver does not know.

    The sender names a density (normal, Laplace, or Student with 1/2 to 16 degrees of freedom)
    and its scale, in about ``8 + log2(n) / 2`` bits, and sends the integers under it. Where
    exact zeros are common it first says which they are, by the code `kt`.

    Examples
    --------
    >>> residuals = np.rint(np.random.default_rng(0).normal(0, 30, 200)).astype(int)
    >>> round(residual_code(200).codelength(residuals) / 200, 1)
    7.0
    """
    return ResidualCode(whole(n, "n"))


class _Fit(NamedTuple):
    """What the sender says before the residuals."""

    zeros_apart: bool
    shape: float
    scale: float

    def density(self, n: int) -> Discretes:
        return Discretes(self.shape, -0.5 * self.zeros_apart, self.scale, n)


@dataclass(frozen=True, repr=False)
class ResidualCode(Code[Array]):
    """The code that `residual_code` gives."""

    n: int
    _has_cost = True

    def row_bits(self, residuals: Any) -> Array:
        """The bits of each residual, with an equal share of the rest. They sum to the length."""
        x = self._member(residuals)
        if not self.n:
            return np.zeros(0)
        fit, bits = self._fit(x), np.zeros(self.n)
        header = _ZEROS_APART._cost(fit.zeros_apart) + _SHAPE._cost(fit.shape)
        header += math.log2(Scales(self.n).total)
        sent = np.ones(self.n, bool)
        if fit.zeros_apart:
            sent = x != 0
            counts = np.bincount(sent, minlength=2)
            bits = np.log2(self.n / counts[sent.astype(int)])
            header += kt_bits(counts, 2) - bits.sum()
        rest = _rest(x, fit.zeros_apart)
        bits[sent] += fit.density(len(rest)).costs(rest)
        return bits + header / self.n

    @property
    def _size(self) -> int:
        return self.n

    def _member(self, x: Any) -> Array:
        return widened(as_integers(x, self.n))

    def _cost(self, x: Array) -> float:
        return float(self.row_bits(x).sum())

    def _steps(self) -> Steps[Array]:
        if not self.n:
            return np.zeros(0, np.int64)
        fit = yield _header(self.n), named("density", self._fit)
        rows = np.arange(self.n)
        if fit.zeros_apart:
            rows = np.flatnonzero((yield kt(self.n), named("zeros", lambda x: x != 0)))
        density = fit.density(len(rows))
        rest = widened((yield density, named("values", lambda x: _rest(x, fit.zeros_apart))))
        x = np.zeros(self.n, rest.dtype)
        x[rows] = rest + (fit.zeros_apart & (rest >= 0))
        return narrowed(x)

    def _fit(self, x: Array) -> _Fit:
        """The best header, judged on the sizes of the residuals to 6 binary digits."""
        keys = np.abs(clipped(x)).astype(np.float32).view(np.int32) >> 18
        tally = np.bincount(keys)
        keys = np.flatnonzero(tally)
        sizes = ((keys << 18) + 2**17).astype(np.int32).view(np.float32).astype(np.int64)
        counts, zeros = tally[keys], int(tally[0])
        median = int(sizes[np.searchsorted(counts.cumsum(), self.n / 2)])
        scales, search = Scales(self.n), kernels("densities").best_scale
        rank, bits = scales.nearest_rank(1 << median.bit_length() >> 1), {}
        for apart in (False, True) if 0 < zeros < self.n else (False,):
            sent = (-0.5 * apart, sizes[apart:] - apart, counts[apart:])
            before = _ZEROS_APART._cost(apart) + apart * kt_bits([zeros, self.n - zeros], 2)
            for shape in _SHAPES:
                rank, rest = search(tails(shape), *sent, scales.places, scales.total, rank)
                fit = _Fit(apart, shape, scales.unrank(rank))
                # Rounded, since `before` comes from the system's logarithms.
                bits[fit] = round(before + _SHAPE._cost(shape), 3) + rest
        return min(bits, key=bits.__getitem__)

    @property
    def _definition(self) -> Any:
        return "residual_code", self.n

    def __repr__(self) -> str:
        return f"residual_code({show(self.n)})"


@language
def _header(n: int) -> Steps[_Fit]:
    zeros_apart, shape = (yield _ZEROS_APART, "zeros_apart"), (yield _SHAPE, "shape")
    return _Fit(zeros_apart, shape, (yield Scales(n), "scale"))


def _rest(x: Array, zeros_apart: bool) -> Array:
    """What the density sends. Without the zeros, the positive residuals move down to fill in."""
    return (x - (x > 0))[x != 0] if zeros_apart else x
