"""The linear experts: Bayesian logistic or linear regression, updated after every row."""

import numpy as np

from ...._support.checks import Array
from ...._support.jit import inlined, kernel
from ..arithmetic import softmax
from ..inputs.features import Sparse

#: The most weights that share a covariance matrix. Wider rows are cut into independent parts.
_PART = 256
#: The most weights of sparse columns, over all the classes. Later columns are ignored.
_SPARSE_WEIGHTS = 1 << 23
_LOG2_E = 1.4426950408889634


class Linear:
    """A Gaussian belief about the weights, kept up by assumed-density filtering.

    The classes share one covariance, and a sparse column has only a variance. With one output
    it is recursive least squares, and the variances are in units of the noise's.

    Parameters
    ----------
    priors : ndarray
        The variance of each dense weight.
    n_sparse, sparse_prior
        The number of sparse columns, and the variance of their weights.
    """

    def __init__(self, priors: Array, n_outputs: int, n_sparse: int = 0, sparse_prior: float = 0):
        width, parts = len(priors), -(-len(priors) // _PART)
        self._covariance = np.zeros((width, -(-width // parts)))
        self._covariance[np.arange(width), np.arange(width) % self._covariance.shape[1]] = priors
        self._variances = np.full(min(n_sparse, _SPARSE_WEIGHTS // n_outputs), float(sparse_prior))
        self._weights = np.zeros((width + len(self._variances), n_outputs))

    def learn(self, dense: Array, rest: Sparse, outputs: Array, amounts: Array) -> None:
        _learn(self._weights, self._covariance, self._variances, dense, *rest, outputs, amounts)

    def forecast(self, dense: Array, rest: Sparse) -> Array:
        """Rows by outputs: the chance of each class, or the amount."""
        sums = np.empty((len(dense), self._weights.shape[1]))
        _forecast(self._weights, dense, *rest, sums)
        return sums


@inlined
def _add_up(
    weights: Array,
    dense: Array,
    starts: Array,
    stops: Array,
    columns: Array,
    values: Array,
    i: int,
    sums: Array,
) -> None:
    width = dense.shape[1]
    for c in range(len(sums)):
        total = 0.0
        for j in range(width):
            total += weights[j, c] * dense[i, j]
        for e in range(starts[i], stops[i]):
            if width + columns[e] < len(weights):
                total += weights[width + columns[e], c] * values[e]
        sums[c] = total


@kernel
def _forecast(
    weights: Array,
    dense: Array,
    starts: Array,
    stops: Array,
    columns: Array,
    values: Array,
    sums: Array,
) -> None:
    for i in range(len(dense)):
        _add_up(weights, dense, starts, stops, columns, values, i, sums[i])
        if sums.shape[1] > 1:
            softmax(sums[i], _LOG2_E)


@kernel
def _learn(
    weights: Array,
    covariance: Array,
    variances: Array,
    dense: Array,
    starts: Array,
    stops: Array,
    columns: Array,
    values: Array,
    outputs: Array,
    amounts: Array,
) -> None:
    (width, part), k = covariance.shape, weights.shape[1]
    pulls, errors = np.zeros((-(-width // part), part)), np.zeros(k)
    for i in range(len(dense)):
        _add_up(weights, dense, starts, stops, columns, values, i, errors)
        # The pull is the covariance times the row, and the doubt is the variance of the row's sum.
        doubt = 0.0
        for p in range(len(pulls)):
            for m in range(part):
                pulls[p, m] = 0.0
            for j in range(p * part, min(p * part + part, width)):
                x = dense[i, j]
                for m in range(part if x != 0 else 0):
                    pulls[p, m] += covariance[j, m] * x
            for j in range(p * part, min(p * part + part, width)):
                doubt += pulls[p, j - p * part] * dense[i, j]
        for e in range(starts[i], stops[i]):
            if columns[e] < len(variances):
                doubt += variances[columns[e]] * values[e] * values[e]
        if k == 1:
            curvature = 1 / (1 + doubt)
            errors[0] = (amounts[i] - errors[0]) * curvature
        else:
            damping = 1 / np.sqrt(1 + np.pi / 4 * doubt)  # MacKay's, for a difference of two sums
            softmax(errors, damping * _LOG2_E)
            impurity = 1.0
            for c in range(k):
                impurity -= errors[c] * errors[c]
                errors[c] = ((c == outputs[i]) - errors[c]) * damping
            curvature = impurity / (k - 1) * damping * damping
        for p in range(len(pulls)):
            for j in range(p * part, min(p * part + part, width)):
                pull = pulls[p, j - p * part]
                for c in range(k):
                    weights[j, c] += pull * errors[c]
                for m in range(part):
                    covariance[j, m] -= pull * pulls[p, m] * curvature
        for e in range(starts[i], stops[i]):
            if columns[e] < len(variances):
                pull = variances[columns[e]] * values[e]
                for c in range(k):
                    weights[width + columns[e], c] += pull * errors[c]
                variances[columns[e]] -= pull * pull * curvature
