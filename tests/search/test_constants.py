"""Real constants are fitted, and keep the digits that pay."""

import math

import numpy as np
import pytest

from mdlkit import constant, find_shortest, kt, languages, prediction_cost, real, repeat

X = np.random.default_rng(0).uniform(1, 5, (60, 2))
NOISE = np.random.default_rng(1).normal(size=60)


def gaussian(predict, y, sd):
    return lambda h: np.sum((predict(h) - y) ** 2) / (2 * sd**2 * math.log(2))


@pytest.mark.parametrize("sd", [3, 0.1, 0.001])
def test_the_precision_is_the_one_that_makes_the_total_least(sd):
    x = X[:, 0]
    cost = gaussian(lambda c: c * x, y := math.pi * x + sd * NOISE, sd)
    rounded = [round(x @ y / (x @ x), digits) for digits in range(9)]
    best = min(rounded, key=lambda c: constant().codelength(c) + cost(c))
    assert find_shortest(constant(), cost, steps=2500, rng=0, time_limit=None).hypothesis == best


def test_constants_on_a_grid_are_fitted_too():
    cost = prediction_cost(lambda w: X @ w, X @ [731.25, -42.5] + NOISE / 100, precision=0.001)
    result = find_shortest(repeat(real(0.25), 2), cost, steps=1500, rng=0, time_limit=None)
    assert list(result.hypothesis) == [731.25, -42.5]


@pytest.mark.parametrize("scale", [6.7e-11, 3.2e25])
def test_a_law_is_recovered_at_any_scale(scale):
    code, law = languages.arithmetic(2, "+-*/"), scale * X[:, 0] / X[:, 1]
    cost = prediction_cost(lambda h: h(X), law + scale * NOISE / 50, precision=scale / 1000)
    result = find_shortest(code, cost, steps=8000, rng=0, time_limit=None)
    assert result.hypothesis(X) == pytest.approx(law, rel=0.005)
    assert code.decode(code.encode(result.hypothesis)) == result.hypothesis
    assert result.data_bits == cost(result.hypothesis)
    assert result.bits < result.baseline_bits


def test_grouped_labels_cost_what_their_codes_say():
    y, group = np.array([0, 0, 0, 1, 2, 0, 1, 1]), np.arange(8) // 5
    cost = prediction_cost(lambda _: group, y, grouped=True)
    assert cost(None) == pytest.approx(kt(5, 3).codelength(y[:5]) + kt(3, 3).codelength(y[5:]))
    with pytest.raises(ValueError, match="one of them"):
        prediction_cost(abs, y, grouped=True, precision=1)
