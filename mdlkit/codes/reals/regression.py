"""A sequential Bayesian code for real values, given features that the receiver has."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from bitarray import bitarray

from ..._support.checks import Array, show
from ..bulk.blocks import BlockCode, as_bytes, as_integers, kernels
from ..bulk.lanes import checked_end, write_lane
from ..core.choices import one_of
from ..core.code import Code, Steps
from ..core.language import named, reject
from .centred import REACH, Centring, CentringCode, centred
from .discrete import Discrete, Discretes
from .grid import Grid, OnGrid, as_floats
from .scales import Scales
from .shapes import NORMAL, quantiles, tails

#: The most of rows times columns squared, which is the work of one pass over the rows.
MAX_WORK = 10**10
_SHAPES = (NORMAL, 16.0, 4.0, 1.0)
_SHAPE = one_of(_SHAPES, (5, 1, 1, 1))
#: The prior variance of a standardised column's coefficient is a power of 2 times the noise's.
#: A prior that could shrink to nothing would make a useless column nearly free.
_VARIANCES = range(3, 131)


def regression_code(X: Any, *, precision: float) -> Code[Array]:
    """An array y, with a value for each row of `X`, that is a linear function of it plus noise.

    Each value is sent under the forecast of a Bayesian regression on the rows before it, so no
    coefficient is sent or rounded. A column that does not help costs bits, and the features that
    give the shortest message are the MDL choice. The prior is Zellner's (1986), so the length
    does not depend on the units or origins of the columns, or on which basis they are given in.
    There is always an intercept. The noise is normal, or heavy-tailed if that is shorter.

    Parameters
    ----------
    X : array of shape (n,) or (n, k)
        Finite numbers. The receiver needs the very same floats.
    precision : float
        The receiver gets the nearest multiple of this to each value of y.

    Examples
    --------
    >>> x = np.linspace(-1, 1, 200)
    >>> y = x - 2 * x**3 + np.random.default_rng(0).normal(0, 0.3, 200)
    >>> codes = [regression_code(np.vander(x, d + 1), precision=0.01) for d in range(9)]
    >>> int(np.argmin([code.codelength(y) for code in codes]))
    3
    """
    grid, features = Grid(precision), _as_features(X)
    n, k = features.shape
    call = f"regression_code(<{n:,} rows of {k:,}>, precision={grid.precision!r})"
    definition = "regression_code", features, grid.definition
    return OnGrid(_Regression(_Basis(features)), grid, n, call, definition)


def _as_features(X: Any) -> Array:
    given = np.asarray(X.toarray() if hasattr(X, "toarray") else X)
    if given.ndim not in (1, 2):
        raise ValueError(f"X must have one or two dimensions, not shape {given.shape}")
    try:
        features = as_floats(given).copy()
    except (TypeError, ValueError) as error:
        raise TypeError(f"X must hold real numbers; encode categories first: {error}") from None
    features = features[:, None] if given.ndim == 1 else features
    for row, column in np.argwhere(~np.isfinite(features))[:1]:
        value = show(features[row, column])
        raise ValueError(f"X must be finite, but holds {value} in row {row}, column {column}")
    if features.size * features.shape[1] > MAX_WORK:
        raise ValueError(f"X has shape {features.shape}; rows * columns**2 may be {MAX_WORK:,}")
    return features


class _Basis:
    """Orthonormal columns that span the features and a constant, as an array of `rows`."""

    def __init__(self, features: Array) -> None:
        columns = np.vstack([np.ones(len(features)), features.T])
        largest = np.abs(columns).max(axis=1, initial=0, keepdims=True)
        columns = np.ldexp(columns, -np.frexp(largest)[1], order="C")
        self.rows: Array = columns[: kernels("regression").orthonormalise(columns)].T.copy()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Basis) and np.array_equal(self.rows, other.rows)

    def __hash__(self) -> int:
        return hash(self.rows.shape)


class _Prior(NamedTuple):
    """What the sender says first: the tails and the scale of the noise, and the size of the fit."""

    shape: float
    scale: float
    variance: int


@dataclass(frozen=True)
class _Regression(Code[Array]):
    basis: _Basis
    _has_cost = True

    @property
    def _size(self) -> int:
        return len(self.basis.rows)

    def _member(self, x: Any) -> Array:
        return as_integers(x, self._size)

    def _cost(self, x: Array) -> float:
        if not self._size:
            return 0.0
        centring, _, prior, bits = self._draft(x)
        header = _SHAPE._cost(prior.shape) + math.log2(Scales(self._size).total * len(_VARIANCES))
        return CentringCode(self._size).codelength(centring) + header + bits

    def _steps(self) -> Steps[Array]:
        if not self._size:
            return np.zeros(0, np.int64)
        drafts: list[Any] = []

        def draft(x: Array) -> Any:
            drafts[:] = drafts or [self._draft(x)]
            return drafts[0]

        centring = yield CentringCode(self._size), named("centre", lambda x: draft(x)[0])
        shape = yield _SHAPE, named("prior", lambda x: draft(x)[2].shape)
        scale = yield Scales(self._size), named("prior", lambda x: draft(x)[2].scale)
        variance = yield one_of(_VARIANCES), named("prior", lambda x: draft(x)[2].variance)
        forecast = _Forecast(self.basis, _Prior(shape, scale, variance), self._size)
        return centring.restore((yield forecast, named("values", lambda x: draft(x)[1])))  # type: ignore[no-any-return]

    def _draft(self, x: Array) -> tuple[Centring, Array, _Prior, float]:
        """Each prior that is tried gives a fit, and that fit suggests the next.

        Sums are taken in order, so that every machine makes the same choice.
        """
        centring, distances = centred(x)
        (n, k), scales = self.basis.rows.shape, Scales(self._size)

        def suited(shape: float, scale: float, length: float) -> _Prior:
            scale = scales.nearest(scale)
            power = math.frexp(length / (n * k) / scale / scale * math.sqrt(2))[1] - 1
            return _Prior(shape, scale, min(max(power, _VARIANCES[0]), _VARIANCES[-1]))

        @cache
        def trial(prior: _Prior) -> _Trial:
            density, errors, length = _Forecast(self.basis, prior, n).under(distances)
            squares = np.square((distances - density.centres) / density.scales)
            weights = 1 / (1 + squares / prior.shape)
            ratio = math.sqrt((weights * squares).cumsum()[-1] / weights.cumsum()[-1])
            return _Trial(
                float(density.costs(distances).cumsum()[-1]),
                suited(prior.shape, 1.5 * float(np.median(errors)), length),
                suited(prior.shape, prior.scale * ratio, length),
            )

        def settled(prior: _Prior, suggestion: str) -> _Prior:
            tried: list[_Prior] = []
            while prior not in tried and len(tried) < 6:
                tried.append(prior)
                prior = getattr(trial(prior), suggestion)
            return min(tried, key=bits)

        def bits(prior: _Prior) -> float:
            return trial(prior).bits + round(_SHAPE._cost(prior.shape), 3)

        # Heavy tails find the fit in spite of outliers. The other shapes start from there.
        start = settled(suited(4.0, 1.5 * float(np.median(np.abs(distances))), 0.0), "bold")
        best = min((settled(start._replace(shape=s), "careful") for s in _SHAPES), key=bits)
        return centring, distances, best, trial(best).bits


class _Trial(NamedTuple):
    """The bits under a prior, and the priors that the fit's errors and the forecasts' suggest."""

    bits: float
    bold: _Prior
    careful: _Prior


@dataclass(frozen=True)
class _Forecast(BlockCode[Array]):
    """Integers within `REACH` of 0, each under the forecast from those before it."""

    basis: _Basis
    prior: _Prior
    n: int
    _is_arithmetic = True

    def under(self, values: Array) -> tuple[Discretes, Array, float]:
        """The forecasts as a code, the errors of the final fit, and its squared length."""
        forecast_all, shape = kernels("regression").forecast_all, self.prior.shape
        centres, scales, errors, length = forecast_all(
            self._state(), self.basis.rows, values, shape
        )
        return Discretes(shape, centres, scales, self.n), errors, length

    def _state(self) -> Any:
        _, scale, variance = self.prior
        k = self.basis.rows.shape[1]
        return kernels("regression").new_state(k, scale, self.n * 2.0**variance)

    def _member(self, x: Any) -> Array:
        return as_integers(x, self.n)

    def _cost(self, x: Array) -> float:
        return self.under(x)[0]._cost(x)

    def _steps(self) -> Steps[Array]:
        model, state, values = kernels("regression"), self._state(), np.empty(self.n, np.int64)
        for i, row in enumerate(self.basis.rows):
            if (
                abs(value := (yield Discrete(self.prior.shape, *model.forecast(state, row)), i))
                > REACH
            ):
                reject("a value is out of range")
            model.learn(state, row, float(value), self.prior.shape)
            values[i] = value
        return values

    def _pack(self, x: Any) -> bitarray:
        return write_lane(self.under(values := self._member(x))[0]._writer(values), self.n)

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        shape, values = self.prior.shape, np.empty(self.n, np.int64)
        model = self._state(), self.basis.rows, shape, (tails(shape), quantiles(shape))
        end = kernels("regression").read_all(*model, as_bytes(bits), start, values)
        return values, checked_end(end, bits)
