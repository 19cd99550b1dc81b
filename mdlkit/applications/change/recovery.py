"""How much of one representation can be worked out from another."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.neighbors import NearestNeighbors

from ..._support.checks import Array
from ...data.encoder import Encoder
from ...data.table import Table
from .columns import View

_FOLDS, _NEIGHBOURS, _BINS = 4, 4, 6
#: A column that no linear map recovers is sought among the neighbours in this many others.
_CLUES = 4
#: The search for such clues looks at every pair of columns, so it covers only this many a side.
_WIDEST = 256


@dataclass(frozen=True, eq=False)
class Recovery:
    """What is left of one representation's columns once another has been used to predict them.

    Attributes
    ----------
    columns : dict
        The share of each column's variance that is not explained, where it is a tenth or more.
    dimensions : float
        The sum of all the shares, but columns that lack the same thing count once.
    recovered : ndarray
        The predictions, less those that explain next to nothing.
    """

    columns: dict[str, float]
    dimensions: float
    recovered: Array


def recover(target: View, source: View, rows: Array, groups: Array | None) -> Recovery:
    """Predict each column of `target` from `source`, on these `rows`.

    With `groups`, each group is predicted from the others. Without, the rows are the whole space,
    so the best prediction is the mean of the rows that `source` makes equal.
    """
    goal = _Numbers.of(target.table[rows])
    scores = goal.scores
    best, errors = np.zeros_like(scores), (scores**2).sum(axis=0)
    shared = np.array([key in source.orders for key in target.orders])[goal.owners]
    best[:, shared], errors[shared] = scores[:, shared], 0
    if groups is None:
        guesses = _means(scores, source.inputs[rows])
    else:
        folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
        guesses = _guesses(goal, _Numbers.of(source.table[rows]), folds, errors)
    for columns, guess in guesses:
        found = ((scores[:, columns] - guess) ** 2).sum(axis=0)
        better = found < errors[columns]
        best[:, columns[better]], errors[columns[better]] = guess[:, better], found[better]
    shares = np.bincount(goal.owners, errors, len(target.orders)) / len(rows)
    # Independent columns spread their eigenvalues up to this edge by chance (Marchenko and Pastur).
    edge = (1 + math.sqrt(np.count_nonzero(errors) / len(rows))) ** 2
    variances = np.linalg.svd(scores - best, compute_uv=False) ** 2 / len(rows)
    kept = best[:, shares[goal.owners] < 0.98]
    order = [j for j in np.argsort(-shares.round(1), kind="stable") if shares[j] >= 0.1]
    named = {target.table.names[j]: min(float(shares[j]), 1.0) for j in order}
    return Recovery(named, float(variances.clip(max=edge).sum()), kept)


@dataclass(frozen=True, eq=False)
class _Numbers:
    """A table as numbers, with the column that each comes from."""

    values: Array
    owners: Array

    @classmethod
    def of(cls, table: Table) -> "_Numbers":
        every = set(range(len(table.names)))
        parts = [Encoder(max_words=32).fit_transform(table.without(every - {j})) for j in every]
        values = np.column_stack(parts)
        owners = np.repeat(list(every), [part.shape[1] for part in parts])
        return cls(values - values.mean(axis=0), owners)

    @cached_property
    def quantiles(self) -> Array:
        quantiles: Array = (rankdata(self.values, axis=0) - 0.5) / len(self.values)
        return quantiles

    @cached_property
    def scores(self) -> Array:
        """Normal scores of the ranks, so that each column of the table has a variance of 1."""
        scores = ndtri(self.quantiles)
        scores -= scores.mean(axis=0)
        variances = np.bincount(self.owners, scores.var(axis=0))[self.owners]
        scaled: Array = scores / np.sqrt(np.where(variances > 1e-12, variances, np.inf))
        return scaled

    def bins(self, columns: Array) -> Array:
        """Standardised indicators of equally full bins, as (rows, columns times bins)."""
        inside = (self.quantiles[:, columns, None] * _BINS).astype(int) == np.arange(_BINS)
        shares = inside.mean(axis=0)
        bins: Array = (inside - shares) / np.sqrt(shares.clip(min=1e-9))
        return bins.reshape(len(inside), -1).astype(np.float32)


def _means(scores: Array, inputs: Array) -> Iterator[tuple[Array, Array]]:
    inputs = np.unique(inputs, return_inverse=True)[1]
    sums = np.column_stack([np.bincount(inputs, column) for column in scores.T])
    yield np.arange(scores.shape[1]), (sums / np.bincount(inputs)[:, None])[inputs]


def _guesses(
    goal: _Numbers, known: _Numbers, folds: Array, errors: Array
) -> Iterator[tuple[Array, Array]]:
    """Columns of the goal, and predictions of their scores. The caller updates `errors`."""
    n, scores, X = len(folds), goal.scores, known.scores
    splits = [(folds != fold, folds == fold) for fold in np.unique(folds)]
    enough = 0.01 * (scores**2).sum(axis=0)
    if len(splits) < 2 or not len(columns := np.flatnonzero(errors > enough)):
        return
    # Ranks bend a linear map, so the plain values get a try too.
    guess = _ridge(known.values, goal.values[:, columns], splits)
    for i, j in enumerate(columns):
        guess[:, i] = np.interp(guess[:, i], np.sort(goal.values[:, j]), np.sort(scores[:, j]))
    yield columns, guess
    yield columns, _ridge(X, scores[:, columns], splits)
    guess = np.empty((n, len(columns)))
    for train, test in splits:
        search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, train.sum()), algorithm="brute")
        near = search.fit(X[train]).kneighbors(X[test], return_distance=False)
        guess[test] = scores[train][:, columns][near].mean(axis=1)
    yield columns, guess

    columns, X = np.flatnonzero(errors > enough)[:_WIDEST], X[:, :_WIDEST]
    tables = (goal.bins(columns).T @ known.bins(np.arange(X.shape[1]))) ** 2 / n
    chi_squares = tables.reshape(len(columns), _BINS, X.shape[1], _BINS).sum(axis=(1, 3))
    for j, dependence in zip(columns, chi_squares, strict=True):
        for clues in _clues(scores[:, j], X, dependence):
            guess = np.empty(n)
            for train, test in splits:
                k = range(1, min(_NEIGHBOURS, train.sum()) + 1)
                near = KDTree(X[train][:, clues]).query(X[test][:, clues], k)[1]
                guess[test] = scores[train, j][near].mean(axis=1)
            yield np.array([j]), guess[:, None]


def _clues(target: Array, X: Array, chi_squares: Array) -> Iterator[Array]:
    """Few columns on which `target` depends beyond chance: one by one, or through a product."""
    strongest = np.argsort(-chi_squares)[:_CLUES]
    for size in range(1, np.sum(chi_squares[strongest] > 3 * (_BINS - 1) ** 2) + 1):
        yield strongest[:size]
    products = np.abs(np.triu((X.T * target) @ X, 1))
    if products.max() > 5 * math.sqrt(len(X)) * target.std():
        yield np.array(np.unravel_index(products.argmax(), products.shape))


def _ridge(X: Array, Y: Array, splits: list[tuple[Array, Array]]) -> Array:
    """Held-out predictions of each column of `Y`, at the penalty that suits it."""
    penalties = (1e-6, 1e-2, 1.0)
    guesses = np.empty((len(penalties), *Y.shape))
    for train, test in splits:
        centre, mean = X[train].mean(axis=0), Y[train].mean(axis=0)
        left, sizes, right = np.linalg.svd(X[train] - centre, full_matrices=False)
        along, loads = (X[test] - centre) @ right.T, left.T @ (Y[train] - mean)
        for guess, penalty in zip(guesses, penalties, strict=True):
            guess[test] = mean + along * (sizes / (sizes**2 + penalty * train.sum())) @ loads
    best = ((guesses - Y) ** 2).sum(axis=1).argmin(axis=0)
    chosen: Array = guesses[best, :, np.arange(Y.shape[1])].T
    return chosen
