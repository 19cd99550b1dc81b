"""The quadratic experts: a discriminant for classes, and a polynomial for amounts."""

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from ....codes.bulk.kernels.floats import log2
from ..arithmetic import factorise, softmax
from ..inputs.features import Sparse
from .linear import Linear

#: The degrees of freedom of a class's density, whose heavy tails keep outliers from ruling.
_FREEDOM = 8.0


class Discriminant:
    """A Student density for each class on the most important numbers.

    A class's covariance is shrunk towards that of all the classes, and that towards the identity.
    """

    def __init__(self, numbers: Array, ranked: Array, outputs: Array, n_outputs: int) -> None:
        self._columns = ranked[: min(24, int(np.sqrt(2**16 / n_outputs)))]
        width = len(self._columns)
        self._centres, self._offsets = np.zeros((n_outputs, width)), np.zeros(n_outputs)
        self._factors = np.zeros((n_outputs + 1, width, width))
        points = numbers.take(self._columns, axis=1)
        _fit(points, outputs, self._centres, self._factors, self._offsets)

    def forecast(self, numbers: Array) -> Array:
        points = np.ascontiguousarray(numbers[:, self._columns].T)
        chances = np.empty((len(numbers), len(self._offsets)))
        _forecast(points, self._centres, self._factors, self._offsets, chances)
        return chances


class Polynomial:
    """Ridge regression on the most important numbers, their squares and their products."""

    def __init__(self, numbers: Array, ranked: Array, amounts: Array) -> None:
        self._columns = ranked[: min(8, 1 + int(np.sqrt(len(amounts)) / 2))]
        terms = self._terms(numbers)
        self._model = Linear(np.full(terms.shape[1], 16.0), 1)
        self._model.learn(terms, Sparse.empty(len(terms)), np.zeros(len(terms), np.uint32), amounts)

    def forecast(self, numbers: Array) -> Array:
        return self._model.forecast(self._terms(numbers), Sparse.empty(len(numbers)))

    def _terms(self, numbers: Array) -> Array:
        with_one = np.column_stack([numbers[:, self._columns], np.ones(len(numbers))])
        first, second = np.triu_indices(with_one.shape[1])
        terms: Array = with_one.take(first, axis=1) * with_one.take(second, axis=1)
        return terms


@kernel
def _fit(points: Array, labels: Array, centres: Array, factors: Array, offsets: Array) -> None:
    """Fill in each class's centre, Cholesky factor and log weight. The last factor is scratch."""
    (k, width), counts, gaps = centres.shape, np.zeros(len(centres)), np.zeros(points.shape[1])
    for i in range(len(points)):
        counts[labels[i]] += 1
    for i in range(len(points)):
        for j in range(width):
            centres[labels[i], j] += points[i, j] / (counts[labels[i]] + 1)
    for i in range(len(points)):
        c = labels[i]
        for j in range(width):
            gaps[j] = points[i, j] - centres[c, j]
        for j in range(width):
            gap = gaps[j]
            for m in range(width):
                factors[c, j, m] += gap * gaps[m]
    for c in range(k):
        for j in range(width):
            for m in range(j + 1):
                factors[k, j, m] += factors[c, j, m]
    for c in range(k):
        for j in range(width):
            for m in range(j + 1):
                shared = (factors[k, j, m] + (j == m) * width / 4) / (len(points) + width / 4)
                shared += (j == m) / 256
                factors[c, j, m] = (factors[c, j, m] + width * shared) / (counts[c] + width)
        factorise(factors[c])
        offsets[c] = log2(counts[c] + 0.5)
        for j in range(width):
            offsets[c] += log2(factors[c, j, j])


@kernel
def _forecast(
    points: Array, centres: Array, factors: Array, offsets: Array, chances: Array
) -> None:
    """`points` has a column for each row, so that the loops over the rows are the inner ones."""
    width, n = points.shape
    whitened, squares, row = np.empty((width, n)), np.empty(n), np.empty(n)
    for c in range(len(centres)):
        for i in range(n):
            squares[i] = 0.0
        for j in range(width):
            for i in range(n):
                row[i] = points[j, i] - centres[c, j]
            for m in range(j):
                factor = factors[c, j, m]
                for i in range(n):
                    row[i] -= factor * whitened[m, i]
            for i in range(n):
                whitened[j, i] = row[i] * factors[c, j, j]
                squares[i] += whitened[j, i] * whitened[j, i]
        for i in range(n):
            chances[i, c] = offsets[c] - (_FREEDOM + width) / 2 * log2(1 + squares[i] / _FREEDOM)
    for i in range(n):
        softmax(chances[i], 1.0)
