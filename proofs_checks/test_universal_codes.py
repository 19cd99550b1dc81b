"""The regret of the NML and KT codes: their length less that of the best model in hindsight."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import mpmath
import pytest
import sympy

from mdlkit import kt, nml


def best_likelihood(x):
    return math.prod(Fraction(x.count(symbol), len(x)) ** x.count(symbol) for symbol in set(x))


def regret(code, x):
    return code.codelength(x) + math.log2(best_likelihood(x))


@cache
def normaliser(n, k):
    """The sum of the best likelihood over all k^n sequences, grouped by their counts."""
    total = 0
    for x in combinations_with_replacement(range(k), n):
        orders = math.factorial(n) // math.prod(math.factorial(x.count(s)) for s in set(x))
        total += orders * best_likelihood(x)
    return total


@pytest.mark.exhaustive
def test_the_nml_recurrence():
    """C(n, k + 2) = C(n, k + 1) + (n / k) C(n, k), and `nml` has the regret log C(n, k).

    By direct summation in exact arithmetic, for every n up to 8 and k up to 6.
    """
    known = [2, Fraction(5, 2), Fraction(26, 9), Fraction(103, 32), Fraction(2194, 625)]
    assert [normaliser(n, 2) for n in range(1, 6)] == known
    for n, k in product(range(1, 9), range(1, 5)):
        assert normaliser(n, k + 2) == normaliser(n, k + 1) + Fraction(n, k) * normaliser(n, k)
    for n, k in product(range(1, 9), range(1, 7)):
        assert 2 ** nml(n, k).regret == pytest.approx(normaliser(n, k), rel=1e-12)


@pytest.mark.numerical
@pytest.mark.parametrize("n", [30, 300, 3000])
def test_the_nml_regret_at_large_sizes(n):
    """`nml` agrees to 11 digits with the binary sum and the recurrence, for k up to 2,000."""
    with mpmath.workdps(40):
        parts = [mpmath.mpf(m) ** m / mpmath.factorial(m) for m in range(n + 1)]
        sums = {1: mpmath.mpf(1), 2: mpmath.fdot(parts, parts[::-1]) / parts[n]}
        for k in range(1, 1999):
            sums[k + 2] = sums[k + 1] + n * sums[k] / k
        for k in (2, 3, 10, 256, 2000):
            assert nml(n, k).regret == pytest.approx(float(mpmath.log(sums[k], 2)), rel=1e-11)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("n", "k"), [(8, 2), (5, 3), (3, 5)])
def test_nml_is_minimax(n, k):
    """`nml` is complete and has one regret on all sequences, so any other code's worst is more.

    Every sequence of the given n and k. The written words are within 2 bits of those lengths.
    """
    code, sequences = nml(n, k), list(product(range(k), repeat=n))
    assert math.fsum(2 ** -code.codelength(x) for x in sequences) == pytest.approx(1)
    for x in sequences:
        assert regret(code, x) == pytest.approx(code.regret)
        assert -1e-9 < len(code.encode(x)) - code.codelength(x) < 2
    assert max(regret(kt(n, k), x) for x in sequences) > code.regret


@pytest.mark.symbolic
def test_kt_is_the_jeffreys_mixture():
    """After a zeros and b ones, the Beta(1/2, 1/2) mixture gives a zero (a + 1/2) / (a + b + 1)."""
    a, b = sympy.symbols("a b", nonnegative=True)
    half = sympy.Rational(1, 2)
    ratio = sympy.beta(a + 1 + half, b + half) / sympy.beta(a + half, b + half)
    assert (
        sympy.cancel(sympy.expand_func(ratio.rewrite(sympy.gamma)) - (a + half) / (a + b + 1)) == 0
    )


@pytest.mark.symbolic
def test_kts_regret_on_a_constant_sequence():
    """On n equal bits, KT's regret is at most (log n) / 2 + 1, and tends to (log pi n) / 2.

    The bound is P(n)^2 >= 1 / 4n, by induction from P(1) = 1/2.
    """
    n = sympy.Symbol("n", positive=True)
    p = sympy.gamma(n + sympy.Rational(1, 2)) / sympy.sqrt(sympy.pi) / sympy.gamma(n + 1)
    step = sympy.expand_func(p.subs(n, n + 1) / p)
    assert p.subs(n, 1) == sympy.Rational(1, 2)
    assert sympy.factor(step**2 - n / (n + 1)).is_positive
    assert sympy.limit(p**2 * n, n, sympy.oo) == 1 / sympy.pi


@pytest.mark.exhaustive
@pytest.mark.parametrize(("k", "longest"), [(2, 60), (3, 18), (5, 7)])
def test_the_regret_bound_of_kt(k, longest):
    """`kt` follows the add-half rule, with a regret of at most (k - 1) / 2 log n + log k.

    Its worst sequence is a constant one. Every vector of counts, for n up to `longest`.
    """
    for n in range(1, longest + 1):
        code = kt(n, k)
        worst = regret(code, (0,) * n)
        assert worst <= (k - 1) / 2 * math.log2(n) + math.log2(k) + 1e-12
        for x in combinations_with_replacement(range(k), n):
            p = math.prod((x[:t].count(x[t]) + 1 / 2) / (t + k / 2) for t in range(n))
            assert code.codelength(x) == pytest.approx(-math.log2(p), rel=1e-12)
            assert regret(code, x) <= worst + 1e-12
