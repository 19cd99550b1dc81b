"""Bayesian linear regression, which forecasts each row from the rows before it.

The posterior is kept as a triangular factor, and updated by Givens rotations without square roots
(Gentleman, 1973). That stays accurate however vague the prior is. Only operations that IEEE 754
rounds in one way take part, in a fixed order, so every machine forecasts the same.
"""

import math
from typing import Any

import numpy as np

from ...._support.checks import Array
from ...._support.jit import kernel
from .constants import REFUSED
from .densities import frame, read_one
from .machine import U, inlined, peek_word
from .range_coder import WHOLE, finish_reading

#: A column is left out if the ones before it leave less than this share of its square.
_DEPENDENT = 2.0**-86


@inlined
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@kernel
def orthonormalise(columns: Array) -> int:
    """Make the first rows of `columns` an orthonormal basis of all, and say how many that takes."""
    rank = 0
    for column in columns:
        before = _dot(column, column)
        for j in range(2 * rank):  # twice is enough (Gram and Schmidt's, after Kahan)
            other = columns[j % rank]
            share = _dot(column, other)
            for i in range(column.size):
                column[i] -= share * other[i]
        left = _dot(column, column)
        if left > _DEPENDENT * before and rank < column.size:
            for i in range(column.size):
                columns[rank, i] = column[i] / math.sqrt(left)
            rank += 1
    return rank


def new_state(k: int, scale: float, variance: float) -> Array:
    """The state before any row, where each coefficient has `variance` times that of the noise.

    Row j < k holds a pivot at j, the factor to its right and a coefficient at k. Row k is the
    input being worked on, and the last holds the scale of the noise.
    """
    state = np.zeros((k + 2, k + 2))
    np.fill_diagonal(state[:k], 1 / variance)
    state[-1, 0] = scale
    return state


@kernel
def forecast(state: Array, row: Array) -> Any:
    """The centre and the scale of the next value."""
    k, centre, doubt = row.size, 0.0, 1.0
    x = state[k]
    for j in range(k):
        x[j] = row[j]
    for j in range(k):
        for i in range(j + 1, k):
            x[i] -= x[j] * state[j, i]
        centre, doubt = centre + x[j] * state[j, k], doubt + x[j] * x[j] / state[j, j]
    x[k], x[k + 1] = centre, doubt
    return centre, state[-1, 0] * math.sqrt(doubt)


@kernel
def learn(state: Array, row: Array, value: float, df: float) -> None:
    """Take in the value that was just forecast. With heavy tails, a wild one counts for little."""
    k = row.size
    x = state[k]
    error = (value - x[k]) / state[-1, 0]
    weight = (1 + 1 / df) / (1 + error * error / x[k + 1] / df)
    for j in range(k):
        x[j] = row[j]
    x[k] = value
    for j in range(k):
        pivot = state[j, j] + weight * x[j] * x[j]
        keep, take = state[j, j] / pivot, weight * x[j] / pivot
        state[j, j], weight = pivot, weight * keep
        for i in range(j + 1, k + 1):
            x[i], state[j, i] = x[i] - x[j] * state[j, i], keep * state[j, i] + take * x[i]


@kernel
def forecast_all(state: Array, basis: Array, values: Array, df: float) -> Any:
    """Each value's centre and scale; the final fit's absolute errors and its squared length."""
    n, k = basis.shape
    centres, scales, errors, fit = np.empty(n), np.empty(n), np.empty(n), np.zeros(k)
    for i in range(n):
        centres[i], scales[i] = forecast(state, basis[i])
        learn(state, basis[i], float(values[i]), df)
    for j in range(k - 1, -1, -1):
        fit[j] = state[j, k] - _dot(state[j, j + 1 : k], fit[j + 1 :])
    for i in range(n):
        errors[i] = abs(values[i] - _dot(basis[i], fit))
    return centres, scales, errors, _dot(fit, fit)


@kernel
def read_all(
    state: Array, basis: Array, df: float, tables: Any, data: Array, at: int, out: Array
) -> int:
    """Read values that were written under their forecasts, and return where they end."""
    position, offset, width = U(at), peek_word(data, U(at)), WHOLE
    for i in range(out.size):
        if offset >= width:
            return REFUSED
        centre, scale = forecast(state, basis[i])
        out[i], position, offset, width = read_one(
            tables[0], tables[1], frame(centre, scale), data, position, offset, width
        )
        learn(state, basis[i], float(out[i]), df)
    return finish_reading(data, position, offset) if offset < width else REFUSED
