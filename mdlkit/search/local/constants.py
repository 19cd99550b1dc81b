"""Fitting the real constants of a hypothesis, and choosing how many of their digits to send."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..._support.checks import Array
from ...codes.core.errors import DecodeError
from ...languages.constants import MAX_DIGITS
from ..costs import AmountCost
from ..objective import Objective
from .derivation import Node, leaf_of, leaves, run

#: The rounds of least squares, and the evaluations of the simplex method for each constant.
_ROUNDS, _SIMPLEX_EVALUATIONS = 12, 40
#: About what one more digit costs.
_DIGIT = 4.0


class Constants:
    """The real constants of one derivation.

    A cost that has residuals is fitted by least squares, and any other by the simplex method.

    Attributes
    ----------
    evaluations : int
        How often the hypothesis has been evaluated.
    """

    def __init__(self, objective: Objective, root: Node) -> None:
        self._objective, self._root = objective, root
        self._leaves = [leaf for leaf in leaves(root) if leaf.reals]
        self._cost = objective.data_bits if isinstance(objective.data_bits, AmountCost) else None
        self.evaluations = 0

    def fit(self, enough: float, careful: bool) -> tuple[Node, float]:
        """The derivation with fitted and rounded constants, and its bits of data.

        Those are infinite if they plainly exceed `enough`. If `careful`, the constants that are
        not rounded yet make up for those that are.
        """
        values = np.array([leaf.value for leaf in self._leaves])
        values, bits, estimate = self._minimise(values, np.arange(len(values)), enough)
        if not estimate <= enough:
            return self._root, math.inf
        for i in range(len(values)):
            values, bits = self._round(values, i, bits, careful)
        try:
            root = _with_leaves(self._root, iter(values.tolist()))
        except ValueError:  # the code has no such number, or the language refuses it
            return self._root, math.inf
        self.evaluations += 1
        return root, self._objective.score(root.value)

    def _round(self, values: Array, i: int, least: float, careful: bool) -> tuple[Array, float]:
        """Give constant `i` the digits that make the total least."""
        best, shortest, code = (values, least), math.inf, self._leaves[i].code
        for digits in range(MAX_DIGITS):
            try:
                leaf = leaf_of(code, float(f"{values[i]:.{digits}e}"))
            except ValueError:
                continue
            if leaf.bits + least > shortest + _DIGIT:
                break
            rounded = values.copy()
            rounded[i] = leaf.value
            free = np.arange(i + 1 if careful else len(values), len(values))
            rounded, bits, _ = self._minimise(rounded, free, math.inf)
            if leaf.bits + bits < shortest:
                best, shortest = (rounded, bits), leaf.bits + bits
            if bits < least + _DIGIT / 2:
                break
        return best

    def _minimise(self, values: Array, free: Array, enough: float) -> tuple[Array, float, float]:
        """The best values of the `free` constants, their cost up to a constant, and about all."""
        if (cost := self._cost) is None:
            values, bits = _simplex(self._bits, values, free)
            return values, bits, bits
        target = cost.amounts.codes

        def is_hopeless(residuals: Array) -> bool:
            return cost.estimate(residuals) > enough + len(target)

        values, residuals = _least_squares(self._forecasts, target, values, free, is_hopeless)
        variance = float(residuals @ residuals) / len(target) + 1 / 12
        return values, len(target) / 2 * math.log2(variance), cost.estimate(residuals)

    def _bits(self, values: Array) -> float:
        self.evaluations += 1
        try:
            hypothesis = _value_with(self._root, iter(values.tolist()))
        except (ArithmeticError, DecodeError):
            return math.inf
        return self._objective.score(hypothesis)

    def _forecasts(self, values: Array) -> Array:
        assert self._cost is not None
        self.evaluations += 1
        try:
            return self._cost.forecasts(_value_with(self._root, iter(values.tolist())))
        except (ArithmeticError, DecodeError):
            return np.full(len(self._cost.amounts), math.inf)


def _least_squares(
    forecast: Callable[[Array], Array],
    target: Array,
    values: Array,
    free: Array,
    is_hopeless: Callable[[Array], bool],
) -> tuple[Array, Array]:
    """Levenberg and Marquardt's method: the values, and the residuals there.

    Unlike SciPy's, it gives up on the many shapes that cannot fit, and takes differences of the
    forecasts, which the residuals would swamp while the scale is still far off.
    """
    forecasts, damping = forecast(values), 1e-9
    residuals = target - forecasts
    for turn in range(_ROUNDS if len(free) else 0):
        if not (squares := residuals @ residuals) < math.inf:
            break
        slopes = np.empty((len(free), len(target)))
        for row, i in enumerate(free):
            moved = values.copy()
            moved[i] += (step := 1e-7 * (abs(values[i]) or 1.0))
            slopes[row] = (forecast(moved) - forecasts) / step
        curvature, gradient = slopes @ slopes.T, slopes @ residuals
        if not math.isfinite(curvature.sum()):
            break
        ridge = np.diag(curvature.diagonal() + 1e-290)
        for attempt in range(4):
            change = np.linalg.solve(curvature + damping * ridge, gradient)
            if not attempt and (
                change @ gradient < squares * 0.1 / len(target)  # under a tenth of a bit to gain
                or (turn and is_hopeless(residuals - change @ slopes))
            ):
                return values, residuals
            moved = values.copy()
            moved[free] += change
            after = target - (proposed := forecast(moved))
            if after @ after < squares:
                values, forecasts, residuals = moved, proposed, after
                damping = max(damping / 10, 1e-9)
                break
            damping = max(damping * 10, 0.1)
        else:
            break
    return values, residuals


def _simplex(cost: Callable[[Array], float], values: Array, free: Array) -> tuple[Array, float]:
    """Nelder and Mead's method, on the logarithms of the sizes: their scale is not known."""
    if not len(free) or (bits := cost(values)) == math.inf:
        return values, math.inf if len(free) else cost(values)
    from scipy.optimize import minimize

    start = np.where(values[free] == 0, 1.0, values[free])

    def scaled(logs: Array) -> Array:
        moved = values.copy()
        moved[free] = start * np.exp(logs)
        return moved

    options = {
        "initial_simplex": np.eye(len(free) + 1, len(free), -1) / 2,
        "maxfev": _SIMPLEX_EVALUATIONS * len(free),
        "fatol": 0.1,
        "xatol": 0.05,
    }
    found = minimize(lambda x: cost(scaled(x)), 0 * start, method="Nelder-Mead", options=options)
    return (scaled(found.x), float(found.fun)) if found.fun < bits else (values, bits)


def _value_with(node: Node, values: Iterator[float]) -> Any:
    """The hypothesis with other constants, which are neither rounded nor priced."""
    if not node.children:
        return next(values)
    send = node.code._steps().send
    try:
        send(None)
        for child in node.children:
            send(_value_with(child, values) if child.reals else child.value)
    except StopIteration as done:
        return done.value
    raise DecodeError("the constants change which steps there are")


def _with_leaves(node: Node, values: Iterator[float], code: Any = None) -> Node:
    """The derivation with other constants; ValueError if they do not fit its other choices."""
    code = node.code if code is None else code
    if not node.reals and (node.code is code or node.code == code):
        return node
    if not node.children:
        return leaf_of(code, next(values) if node.reals else node.value)
    children = iter(node.children)

    def supply(inner: Any, _: Any) -> Node:
        if (child := next(children, None)) is None or child.code._is_choice != inner._is_choice:
            raise DecodeError("the constants change which steps there are")
        return _with_leaves(child, values, inner)

    return run(code, supply)
