"""How each estimate of complexity relates to each learner's error."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from ..._support.checks import Array

RESAMPLES = 1000
#: With fewer concepts there are no intervals, test of linearity or blend, as none would hold.
MIN_FOR_INFERENCE = 10


@dataclass(frozen=True)
class Relation:
    """One learner's error against one estimate, over the concepts.

    A figure that the data cannot give, such as a correlation with a constant, is NaN.

    Attributes
    ----------
    pearson, spearman : float
    partial : float
        Pearson's correlation after controlling for label entropy.
    pearson_interval, spearman_interval, partial_interval : (float, float)
        95% percentile intervals, from resampling the concepts.
    slope, intercept : float
        The least-squares line of error on the estimate.
    linearity_p : float
        The p-value of the claim that the relation is linear, against a parabola.
    curvature_gain : float
        The share of the error's variance that the parabola explains and the line does not.
    """

    learner: Any
    estimator: Any
    pearson: float
    pearson_interval: tuple[float, float]
    spearman: float
    spearman_interval: tuple[float, float]
    partial: float
    partial_interval: tuple[float, float]
    slope: float
    intercept: float
    linearity_p: float
    curvature_gain: float


def relate(
    complexity: pd.DataFrame, errors: pd.DataFrame, control: str, random: np.random.Generator
) -> tuple[Relation, ...]:
    """Every relation, learner by learner. `control` is the column that `partial` holds fixed."""
    values = np.hstack([complexity.to_numpy(float), errors.to_numpy(float)])
    (n, width), split = values.shape, complexity.shape[1]
    fixed = list(complexity.columns).index(control)
    # Numbering each column's values in order lets a resample be ranked by counting.
    places = np.column_stack([np.unique(v, return_inverse=True)[1] for v in values.T])
    places += n * np.arange(width)

    def statistics(rows: Array) -> Array:
        counts = np.bincount(places[rows].ravel())
        ranks = (counts.cumsum() - counts / 2)[places[rows]]
        pearson = correlations(values[rows])
        tables = np.stack([pearson, correlations(ranks), _partial(pearson, fixed)])
        return tables[:, split:, :split]

    with np.errstate(divide="ignore", invalid="ignore"):
        found = statistics(np.arange(n))
        bounds = np.full((2, *found.shape), np.nan)
        if n >= MIN_FOR_INFERENCE:
            draws = np.array([statistics(random.choice(n, (n,))) for _ in range(RESAMPLES)])
            defined = ~np.isnan(found)
            bounds[:, defined] = np.nanquantile(draws[:, defined], [0.025, 0.975], axis=0)

    relations = []
    for i, learner in enumerate(errors.columns):
        for j, estimator in enumerate(complexity.columns):
            figures: list[Any] = []
            for value, interval in zip(found[:, i, j], bounds[:, :, i, j].T, strict=True):
                figures += [float(value), tuple(interval.tolist())]
            x, y = values[:, j], values[:, split + i]
            figures += [*_line(x, y), *_curvature(x, y)]
            relations.append(Relation(learner, estimator, *figures))
    return tuple(relations)


def correlations(values: Array) -> Array:
    """Pearson's, between all the columns. That of a constant is NaN."""
    centered = values - values[0]  # exactly zero in a constant column, which a mean might not give
    centered -= centered.mean(axis=0)
    products = np.einsum("ri,rj->ij", centered, centered)
    spreads = np.sqrt(products.diagonal())
    return np.asarray((products / np.outer(spreads, spreads)).clip(-1, 1))


def _partial(pearson: Array, fixed: int) -> Array:
    shared = np.nan_to_num(pearson[fixed])  # a constant control explains nothing
    left = np.sqrt(np.where(1 - shared**2 > 1e-12, 1 - shared**2, np.nan))
    partial: Array = ((pearson - np.outer(shared, shared)) / np.outer(left, left)).clip(-1, 1)
    return partial


def _line(x: Array, y: Array) -> tuple[float, float]:
    if not np.ptp(x):
        return math.nan, math.nan
    slope = np.mean((x - x.mean()) * (y - y.mean())) / x.var()
    return float(slope), float(y.mean() - slope * x.mean())


def _curvature(x: Array, y: Array) -> tuple[float, float]:
    """A t test of the quadratic term, and the variance that it explains.

    Errors scatter more on harder concepts, so the standard error is the robust HC3 of MacKinnon
    and White.
    """
    if len(x) < MIN_FOR_INFERENCE or len(np.unique(x)) < 4 or not np.ptp(y):
        return math.nan, math.nan
    basis, _ = np.linalg.qr(np.vander((x - x.mean()) / x.std(), 3, increasing=True))
    terms = y @ basis
    gain = float(terms[2] ** 2 / (len(y) * y.var()))
    if gain < 1e-20:  # an exact line, whose residuals are only rounding
        return 1.0, 0.0
    left_out = (y - basis @ terms) / np.maximum(1 - (basis**2).sum(axis=1), 1e-12)
    t = abs(terms[2]) / max(np.linalg.norm(basis[:, 2] * left_out), 1e-300)
    return float(2 * stdtr(len(y) - 3, -t)), gain
