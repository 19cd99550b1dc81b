"""Densities and the residual code, against SciPy's distributions."""

import numpy as np
import pytest
from scipy import stats

import mdlkit as mk
from mdlkit.codes.reals.residuals import residual_code
from mdlkit.testing import check_value

FAMILIES = [
    (mk.normal, stats.norm),
    (mk.laplace, stats.laplace),
    (mk.student, lambda *at: stats.t(4, *at)),
    (lambda *at: mk.student(*at, df=0.7), lambda *at: stats.t(0.7, *at)),
    (lambda *at: mk.student(*at, df=1e12), stats.norm),
]


@pytest.mark.parametrize(("code", "density"), FAMILIES)
@pytest.mark.parametrize("precision", [1, 0.01, 1e-9])
def test_a_value_costs_the_mass_that_rounds_to_it(code, density, precision):
    rng = np.random.default_rng(0)
    mean, scale = rng.normal(0, 50, 300), rng.uniform(0.4, 9, 300)
    x = np.rint((mean + scale * rng.uniform(-4, 4, 300)) / precision) * precision
    standard, z = density(0, 1), abs(x - mean) / scale
    if precision < 1e-6:
        mass = standard.pdf(z) * precision / scale
    else:
        mass = standard.sf(z - precision / scale / 2) - standard.sf(z + precision / scale / 2)
    singly = [code(m, s, precision).codelength(v) for m, s, v in zip(mean, scale, x, strict=True)]
    assert singly == pytest.approx(-np.log2(mass), abs=1e-3 if precision < 1e-6 else 5e-5)
    assert code(mean, scale, precision).codelength(x) == pytest.approx(sum(singly))


@pytest.mark.parametrize("scale", [1e-30, 1, 1e12])
@pytest.mark.parametrize("n", [7, 256])
def test_any_finite_value_can_be_sent(scale, n):
    x = np.zeros(n)
    x[:7] = np.finfo(float).max, -1e300, 2.0**62 / 100, -(2.0**62) / 100, 1e15, 5e-324, 77.7
    check_value(mk.repeat(mk.normal(-3, scale, 0.01), n), x)


@pytest.mark.parametrize("n", [1, 256])
def test_the_integers_where_the_outermost_cells_begin(n):
    from mdlkit.codes.reals.discrete import Discretes

    for end in (5 + 2**62, 5 - 2**62 - 1):
        for value in (end - 1, end, end + 1):
            code, x = Discretes(1.0, 5.2, 3.0, n), [value] * n
            assert code.decode(code.encode(x)).tolist() == x


def test_a_long_array_in_lanes():
    rng = np.random.default_rng(1)
    mean, sd = rng.normal(size=140_000), rng.lognormal(size=140_000)
    code, x = mk.normal(mean, sd, 1e-3), mean + sd * rng.standard_t(3, 140_000)
    bits = code.encode(x)
    assert np.array_equal(code.decode(bits), np.round(x, 3))
    assert 0 <= len(bits) - code.codelength(x) < 64 + 1e-4 * len(bits)


def test_samples_have_the_density():
    drawn = mk.repeat(mk.laplace(3, 2, 1e-3), 400).sample(0)
    assert stats.kstest(drawn, stats.laplace(3, 2).cdf).pvalue > 0.01


def test_a_code_keeps_its_own_arrays():
    mean = np.zeros(3)
    code = mk.normal(mean, 1, 1)
    mean[:] = 9
    assert code == mk.normal([0, 0, 0], 1, 1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mk.normal(0, 0, 1), "sd must be positive"),
        (lambda: mk.normal([0, np.nan], 1, 1), "mean must be finite"),
        (lambda: mk.normal([0, 1], [1, 2, 3], 1), "2 values, but sd has 3"),
        (lambda: mk.normal(np.ones((2, 2)), 1, 1), "one dimension"),
        (lambda: mk.normal("3", 1, 1), "must be a number"),
        (lambda: mk.laplace(0, 1, 0), "precision must be above 0"),
        (lambda: mk.laplace(1, 1, 1e-30), "finer than floats"),
        (lambda: mk.student(0, 1, 1, df=0), "df must be above 0"),
        (lambda: mk.normal(0, 1, 1).encode(np.inf), "finite"),
        (lambda: mk.normal([0, 0], 1, 1).encode([1, np.nan]), "item 1"),
        (lambda: mk.normal([0, 0], 1, 1).codelength([1]), "expected 2 values"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()


@pytest.mark.parametrize("noise", [stats.norm(0, 40), stats.laplace(0, 3e5), stats.t(2, 0, 900)])
def test_residuals_cost_little_more_than_under_their_own_density(noise):
    x = np.rint(noise.rvs(1000, random_state=0)).astype(int)
    code = residual_code(1000)
    assert 0 < code.codelength(x) + noise.logpdf(x).sum() / np.log(2) < 18
    assert code.row_bits(x).sum() == pytest.approx(code.codelength(x))
    check_value(code, x)


def test_exact_zeros_and_wild_residuals_are_cheap():
    rng = np.random.default_rng(0)
    x = np.rint(rng.normal(0, 1e6, 400)).astype(int)
    code = residual_code(400)
    sparse, wild = x * (np.arange(400) % 4 == 0), [10**40, *x[1:].tolist()]
    assert code.codelength(sparse) < code.codelength(x) / 4 + 400
    assert code.codelength(wild) < code.codelength(x) + 200
    assert code.codelength(0 * x) < 14
    for residuals in (sparse, wild):
        check_value(code, residuals)
