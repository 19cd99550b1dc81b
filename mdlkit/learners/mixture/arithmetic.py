"""Arithmetic that every machine rounds alike, in place of NumPy's sums and LAPACK.

numba's cache does not see edits to this file from its callers: clear the cache after one.
"""

import numpy as np

from ..._support.checks import Array
from ..._support.jit import inlined
from ...codes.bulk.kernels.floats import exp2


def total(values: Array) -> float:
    """A sum from left to right. NumPy's own is free to add in any order."""
    return float(values.cumsum()[-1]) if len(values) else 0.0


@inlined
def softmax(scores: Array, scale: float) -> None:
    """Replace scores by chances in proportion to ``2 ** (scale * score)``."""
    top, whole = -np.inf, 0.0
    for c in range(len(scores)):
        top = max(top, scores[c])
    for c in range(len(scores)):
        scores[c] = exp2((scores[c] - top) * scale) if scores[c] < top else 1.0
        whole += scores[c]
    for c in range(len(scores)):
        scores[c] /= whole


@inlined
def factorise(matrix: Array, ridge: float = 0.0) -> None:
    """Replace a lower triangle by its Cholesky factor, with reciprocals on the diagonal.

    The `ridge` is added to the diagonal, last of all.
    """
    for i in range(len(matrix)):
        for j in range(i + 1):
            entry = matrix[i, j]
            for m in range(j):
                entry -= matrix[i, m] * matrix[j, m]
            if j < i:
                matrix[i, j] = entry * matrix[j, j]
            else:  # rounding may leave nothing of a column that the others determine
                matrix[i, i] = 1 / np.sqrt(max(entry + ridge, 2.0**-44 * matrix[i, i]))


@inlined
def solve(matrix: Array, vector: Array, ridge: float = 0.0) -> None:
    """Replace `vector` by the solution of a positive definite system, and factorise `matrix`."""
    factorise(matrix, ridge)
    for i in range(len(matrix)):
        for m in range(i):
            vector[i] -= matrix[i, m] * vector[m]
        vector[i] *= matrix[i, i]
    for i in range(len(matrix) - 1, -1, -1):
        for m in range(i + 1, len(matrix)):
            vector[i] -= matrix[m, i] * vector[m]
        vector[i] *= matrix[i, i]
