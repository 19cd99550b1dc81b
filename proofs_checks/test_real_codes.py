"""Codes for real values and for contexts: their Kraft sums, and how their regret grows."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
import sympy

import mdlkit as mk
from mdlkit.codes.bulk.kernels import densities
from mdlkit.codes.reals.shapes import LAPLACE, NORMAL, tails


def kraft(code, values):
    return math.fsum(2 ** -code.codelength(x) for x in values)


def slope(regret, small=500, large=32_000):
    """The growth of a regret for each doubling of n."""
    return (regret(large) - regret(small)) / math.log2(large / small)


@pytest.mark.exhaustive
@pytest.mark.parametrize("shape", [NORMAL, LAPLACE, 0.5, 4.0, 64.0])
def test_the_cells_of_a_density_share_out_its_slots(shape):
    """Each of the two million cells has slots of its own, and together they have all.

    So the Kraft sum over all integers is 1. At scales from 2^-60 to 2^60.
    """
    starts = np.empty(2 * densities.CELLS + 1, np.int64)
    for centre, scale in [(0.5, 2.0**-60), (-7.3, 0.4), (1e9, 3e4), (0.0, 2.0**60)]:
        densities.fill_starts(tails(shape), centre, scale, -densities.CELLS, 1, starts)
        first, last = (densities.cell_of(centre, scale, d) for d in (-(2**62) - 1, 2**62))
        used = starts[first + densities.CELLS : last + densities.CELLS + 2]
        assert (used[0], used[-1]) == (0, densities.TOTAL)
        assert np.diff(used).min() > 2**13


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "code", [mk.markov(6, 3, 2), mk.markov(4, 5, 1), mk.ctw(6, 2, 3), mk.ctw(4, 3, 5)]
)
def test_codes_with_contexts_are_complete(code):
    """`markov` and `ctw` sum to 1 over all sequences, of up to 6 symbols from up to 5."""
    assert kraft(code, product(range(code.k), repeat=code.n)) == pytest.approx(1)


@pytest.mark.exhaustive
def test_codes_with_a_header_sum_to_at_most_1():
    """The lengths of the regression, histogram and change-point messages obey Kraft's inequality.

    Every message for 3 or 4 values from 0 to 3. Each code is also a series of choices, which
    cannot break the inequality, and the tests tie these lengths to those choices.
    """
    triples = list(product(range(4), repeat=3))
    assert 0 < kraft(mk.regression_code([0, 1, 3], precision=1), triples) < 1
    code = mk.histogram([0, 1, 2]).code
    cuts = [c for k in range(4) for c in combinations(range(1, 4), k)]
    binned = [(c, x) for c in cuts for x in triples if all(min(x) < e <= max(x) for e in c)]
    assert 0 < kraft(code, binned) < 1
    models = [mk.change_points([0, 0], model=m).model for m in ("levels", "counts", "symbols")]
    series = product([(), (2,)], product(range(3), repeat=4), models)
    assert 0 < kraft(mk.change_points([0, 1, 2, 3]).code, series) < 1


@pytest.mark.symbolic
def test_the_regret_of_a_regression_with_known_noise():
    """Each orthonormal coefficient b adds (log(1 + g n) + b^2 / (1 + g n)) / 2 nats of regret.

    The noise has variance 1 and the prior g n. With b^2 = c n that is (log n) / 2 and a constant.
    """
    n, g, c = sympy.symbols("n g c", positive=True)
    variance = 1 + g * n
    marginal = sympy.exp(-c * n / variance / 2) / sympy.sqrt(2 * sympy.pi * variance)
    regret = sympy.expand_log(-sympy.log(marginal * sympy.sqrt(2 * sympy.pi)), force=True)
    rest = sympy.limit(regret - sympy.log(n) / 2, n, sympy.oo)
    assert sympy.simplify(rest - (sympy.log(g) + c / g) / 2) == 0


@pytest.mark.numerical
@pytest.mark.parametrize("columns", [0, 4])
def test_the_regret_of_the_regression_code(columns):
    """It grows as (k/2) log n, where k counts the columns, the intercept and the scale."""

    def regret(n):
        rng = np.random.default_rng(n)
        X = np.c_[np.ones(n), rng.normal(size=(n, columns))]
        y = np.rint(1000 * (X.sum(axis=1) + rng.normal(size=n)))
        best = n / 2 * math.log2(2 * math.pi * math.e * np.linalg.lstsq(X, y)[1][0] / n)
        return mk.regression_code(X, precision=1).codelength(y) - best

    assert slope(regret) == pytest.approx((columns + 2) / 2, abs=0.25)


def best_bits(counts):
    counts = np.atleast_2d(counts)
    return -np.sum(counts * np.log2(counts / counts.sum(axis=1, keepdims=True)))


@pytest.mark.numerical
def test_the_regret_of_codes_with_contexts():
    """On a chain of order 1 over 3 symbols, with 6 parameters, it grows as 3 log n.

    For `markov` of that order, and for `ctw`, which is told only that the order is at most 4.
    """

    def regret(code):
        steps = np.random.default_rng(code.n).choice(3, code.n, p=[0.7, 0.2, 0.1])
        x = steps.cumsum() % 3
        counts = np.bincount(3 * np.r_[0, x[:-1]] + x).reshape(3, 3)
        return code.codelength(x) - best_bits(counts)

    assert slope(lambda n: regret(mk.markov(n, 3, 1))) == pytest.approx(3, abs=0.1)
    assert slope(lambda n: regret(mk.ctw(n, 4, 3))) == pytest.approx(3, abs=0.2)


@pytest.mark.numerical
def test_the_regret_of_a_histogram():
    """With 3 bins, whose shares are 2 parameters, it grows as log n.

    That leaves out which values are the least and the greatest, in 2 log n bits. The codes for
    the counts' sizes add terms in log log n, which at these sizes are under half as much again.
    """

    def regret(n):
        counts = [int(n * share) for share in (Fraction(1, 8), Fraction(3, 4), Fraction(1, 8))]
        x = np.concatenate([8 * i + np.arange(count) % 8 for i, count in enumerate(counts)])
        return mk.histogram(x).bits - best_bits(counts) - 3 * n - 2 * math.log2(n)

    assert 1 <= slope(regret, 2**16, 2**20) < 1.5


@pytest.mark.numerical
def test_the_regret_of_change_points():
    """With two Poisson rates it grows as log n, and by log n more for the place of the change."""

    def regret(n):
        rates = np.repeat([2, 7], n // 2)
        x = np.random.default_rng(n).poisson(rates)
        fitted = np.repeat([x[: n // 2].mean(), x[n // 2 :].mean()], n // 2)
        best = np.sum(fitted - x * np.log(fitted) + [math.lgamma(c + 1) for c in x]) / math.log(2)
        return mk.change_points(x, model="counts", points=[n // 2]).bits - best

    assert slope(regret) == pytest.approx(2, abs=0.35)
