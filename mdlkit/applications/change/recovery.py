"""How much of one representation can be worked out from another."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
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


class Recovery(NamedTuple):
    """The unexplained share of `columns`, their sum in `dimensions`, and what was `recovered`."""

    columns: dict[str, float]
    dimensions: float
    recovered: Array


def recover(target: View, source: View, rows: Array, groups: Array | None) -> Recovery:
    """Predict each column of `target` from `source`, on these `rows`.

    With `groups`, each group is predicted from the others. Without, the rows are the whole space,
    so the best prediction is the mean of the rows that `source` makes equal.
    """
    goal = _Numbers(target.table[rows])
    scores = goal.scores
    best, errors = np.zeros_like(scores), (scores**2).sum(axis=0)
    shared = np.array([key in source.orders for key in target.orders])[goal.owners]
    best[:, shared], errors[shared] = scores[:, shared], 0
    if groups is None:
        guesses = _means(scores, source.inputs[rows])
    else:
        folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
        guesses = _guesses(goal, _Numbers(source.table[rows]), folds, errors)
    for columns, guess in guesses:
        found = ((scores[:, columns] - guess) ** 2).sum(axis=0)
        better = found < errors[columns]
        best[:, columns[better]], errors[columns[better]] = guess[:, better], found[better]
    shares = np.bincount(goal.owners, errors, len(target.orders)) / len(rows)
    # Columns that lack the same thing count once: no direction may add more than the largest
    # variance that independent columns give by chance (Marchenko and Pastur).
    edge = (1 + math.sqrt(np.count_nonzero(errors) / len(rows))) ** 2
    variances = np.linalg.svd(scores - best, compute_uv=False) ** 2 / len(rows)
    kept = best[:, shares[goal.owners] < 0.98]
    order = [j for j in np.argsort(-shares.round(1), kind="stable") if shares[j] >= 0.1]
    named = {target.table.names[j]: min(float(shares[j]), 1.0) for j in order}
    return Recovery(named, float(variances.clip(max=edge).sum()), kept)


class _Numbers:
    """A table's `values` and normal `scores` as numbers; `owners` are the columns they are from."""

    def __init__(self, table: Table) -> None:
        every = range(len(table.names))
        parts = [Encoder(max_words=32).fit_transform(table.without({*every} - {j})) for j in every]
        self.values = np.column_stack(parts)
        self.owners = np.repeat(every, [part.shape[1] for part in parts])
        self._quantiles = (rankdata(self.values, axis=0) - 0.5) / len(table)
        scores = ndtri(self._quantiles)
        variances = np.bincount(self.owners, scores.var(axis=0))[self.owners]  # each column has 1
        self.scores = (scores - scores.mean(axis=0)) / np.sqrt(variances.clip(min=1e-9))

    def bins(self, columns: Array) -> Array:
        """Standardised indicators of equally full bins, as (rows, columns times bins)."""
        inside = (self._quantiles[:, columns, None] * _BINS).astype(int) == np.arange(_BINS)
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
    yield columns, _neighbours(X, scores[:, columns], splits)

    columns, X = np.flatnonzero(errors > enough)[:_WIDEST], X[:, :_WIDEST]
    X = X / X.std(axis=0).clip(min=1e-9)
    tables = (goal.bins(columns).T @ known.bins(np.arange(X.shape[1]))) ** 2 / n
    chi_squares = tables.reshape(len(columns), _BINS, X.shape[1], _BINS).sum(axis=(1, 3))
    for owner in np.unique(goal.owners[columns]):  # a category's indicators go together
        own = goal.owners[columns] == owner
        Y, strength = scores[:, columns[own]], chi_squares[own].max(axis=0)
        for clues in dict.fromkeys(tuple({*known.owners[c]}) for c in _clues(Y[:, 0], X, strength)):
            inputs = known.scores[:, np.isin(known.owners, clues)]
            yield columns[own], _neighbours(inputs, Y, splits)


def _clues(target: Array, X: Array, chi_squares: Array) -> Iterator[Array]:
    """Few columns on which `target` depends beyond chance: one by one, or through a product."""
    strongest = np.argsort(-chi_squares)[:_CLUES]
    for size in range(1, np.sum(chi_squares[strongest] > 3 * (_BINS - 1) ** 2) + 1):
        yield strongest[:size]
    products = np.abs(np.triu((X.T * target) @ X, 1))
    if products.max() > 5 * math.sqrt(len(X)) * target.std():
        yield np.array(np.unravel_index(products.argmax(), products.shape))


def _neighbours(X: Array, Y: Array, splits: list[tuple[Array, Array]]) -> Array:
    guess = np.empty(Y.shape)
    for train, test in splits:
        method = "kd_tree" if X.shape[1] <= _CLUES else "brute"
        search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, train.sum()), algorithm=method)
        guess[test] = Y[train][search.fit(X[train]).kneighbors(X[test])[1]].mean(axis=1)
    return guess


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
