"""The Occam bound (Saxena, 2.3), and that no code compresses much by luck (C.2)."""

import math
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy
from scipy.stats import multinomial

from mdlkit import categorical, error_list, kt, nml, occam_bound, repeat
from mdlkit.languages import Split, decision_tree, find_leaf


@pytest.mark.symbolic
def test_the_bound_without_errors():
    """A rate of 1 - (delta 2^-L)^(1/n) survives n examples with chance delta 2^-L.

    By Kraft's inequality those chances sum to at most delta. The rate is 1 - e^-x, which is
    below the familiar x = (L ln 2 + ln 1/delta) / n.
    """
    bits, n, delta, x = sympy.symbols("L n delta x", positive=True)
    familiar = (bits * sympy.log(2) - sympy.log(delta)) / n
    rate = 1 - sympy.exp(-familiar)
    assert sympy.simplify((1 - rate) ** n - delta * 2**-bits) == 0
    gap = x - (1 - sympy.exp(-x))
    assert gap.subs(x, 0) == gap.diff(x).subs(x, 0) == 0
    assert gap.diff(x, 2).is_positive
    assert occam_bound(20, 1000) == pytest.approx(
        float(rate.subs({bits: 20, n: 1000, delta: 0.05}))
    )


@pytest.mark.numerical
def test_the_bound_inverts_the_binomial_tail():
    """At the bound, P(Binomial(n, p) <= errors) = delta 2^-L; Hoeffding's bound is never lower.

    At 40 digits: L from 0 to 2,000, n from 10 to 10^6, and up to 300 errors.
    """
    sizes = [(10, 0), (10, 3), (1000, 1), (1000, 50), (5000, 300), (10**6, 0), (10**6, 200)]
    for (n, errors), bits, delta in product(sizes, (0, 7.5, 100, 2000), (0.05, 1e-6)):
        bound = occam_bound(bits, n, errors, delta)
        with mpmath.workdps(40):

            def tail(p, n=n, errors=errors):
                p, total, ways = min(mpmath.mpf(p), 1), 0, mpmath.mpf(1)
                for m in range(errors + 1):
                    total, ways = total + ways * p**m * (1 - p) ** (n - m), ways * (n - m) / (m + 1)
                return total

            level = delta * mpmath.mpf(2) ** -bits
            assert tail(bound * (1 + 1e-8)) <= level <= tail(bound * (1 - 1e-8))
        assert bound <= errors / n + math.sqrt((bits * math.log(2) - math.log(delta)) / (2 * n))


@pytest.mark.exhaustive
@pytest.mark.parametrize("chances", [(0.25, 0.25, 0.25, 0.25), (0.55, 0.25, 0.15, 0.05)])
def test_the_bound_holds_for_all_hypotheses_at_once(chances):
    """With chance 1 - delta, no tree errs more than its bound. Without the L bits, some do.

    Every tree and every concept on two binary attributes, and every sample of 16 examples.
    """
    n, delta, inputs = 16, 0.2, list(product((0, 1), repeat=2))
    code = decision_tree([2, 2])
    stumps = [[Split(a, leaves) for leaves in inputs] for a in (0, 1)]
    trees = [
        0,
        1,
        *(Split(a, c) for a in (0, 1) for c in product([0, 1, *stumps[1 - a]], repeat=2)),
    ]
    predictions = np.array([[find_leaf(tree, x) for x in inputs] for tree in trees])
    samples = np.array([c for c in product(range(n + 1), repeat=4) if sum(c) == n])

    def chance_of_failing(lengths):
        bounds = {b: [occam_bound(b, n, m, delta) for m in range(n + 1)] for b in set(lengths)}
        table, worst = np.array([bounds[bits] for bits in lengths]), 0
        for concept in product((0, 1), repeat=4):
            wrong = predictions != concept
            claimed = np.take_along_axis(table, wrong @ samples.T, axis=1)
            fails = ((wrong @ chances)[:, None] > claimed).any(axis=0)
            worst = max(worst, multinomial.pmf(samples, n, chances) @ fails)
        return worst

    assert 0 < chance_of_failing(list(map(code.codelength, trees))) <= delta
    assert chance_of_failing([0] * len(trees)) > delta


@pytest.mark.symbolic
def test_the_step_of_no_hypercompression():
    """A string whose word saves r bits or more on -log mu has mu <= 2^-r 2^-length.

    Summed over those strings, Kraft's inequality gives C.2.
    """
    mu, r, more = sympy.symbols("mu r more", positive=True)
    length = -sympy.log(mu, 2) - r - more
    assert sympy.simplify(sympy.log(mu / (2**-r * 2**-length), 2).expand()).is_negative


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "code", [kt(9), nml(9), error_list(9), repeat(categorical([9, 1]), 9)], ids=repr
)
def test_no_hypercompression(code):
    """Under any mu, a written message is over r bits shorter than -log mu with chance under 2^-r.

    Every string of 9 bits, every whole r up to 12, and coins of bias 1/10 to 9/10.
    """
    words = [(sum(x), len(code.encode(x))) for x in product((0, 1), repeat=9)]
    for bias in (Fraction(tenths, 10) for tenths in range(1, 10)):
        chances = [bias**ones * (1 - bias) ** (9 - ones) for ones in range(10)]
        lucky = [(chances[ones], 2**length) for ones, length in words if chances[ones] < 2**-length]
        for r in range(13):
            assert sum(mu for mu, size in lucky if mu * size * 2**r < 1) < Fraction(1, 2**r)
