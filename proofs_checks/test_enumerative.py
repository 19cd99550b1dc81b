"""Enumerative codes, Stirling's form of their length, and the error list (Saxena, 4.1.2)."""

import math
from itertools import combinations, permutations, product

import mpmath
import pytest
import sympy

from mdlkit import arrangement, elias_omega, error_list, nml, permutation, subset


def assert_bijection(code, values):
    """The values get the ranks 0, 1, ..., come back from them, and share the mass equally."""
    ranks = list(map(code.rank, values))
    assert sorted(ranks) == list(range(code.total))
    assert [tuple(code.unrank(rank)) for rank in ranks] == values
    assert code.codelength(values[-1]) == pytest.approx(math.log2(len(values)), abs=1e-12)


def printed_stirling(n, m, log):
    """Saxena's approximation of T(n, m) = log C(n, m), in nats."""
    return m * log(n / m) + (n - m) * log(n / (n - m)) - log(m * (n - m) / n) / 2


def kraft(lengths):
    return math.fsum(2.0**-length for length in lengths)


@pytest.mark.exhaustive
def test_subsets_are_numbered_one_to_one():
    """`subset` is a bijection onto range(C(n, m)). Every subset, for n up to 10."""
    for n in range(11):
        for m in range(n + 1):
            assert_bijection(subset(n, m), list(combinations(range(n), m)))


@pytest.mark.exhaustive
def test_permutations_are_numbered_one_to_one():
    """`permutation` is a bijection onto range(n!). Every permutation, for n up to 6."""
    for n in range(7):
        assert_bijection(permutation(n), list(permutations(range(n))))


@pytest.mark.exhaustive
def test_arrangements_are_numbered_one_to_one():
    """`arrangement` is a bijection onto a multinomial's range. All strings of 3 symbols, to 6."""
    by_counts = {}
    for string in (s for n in range(7) for s in product(range(3), repeat=n)):
        by_counts.setdefault(tuple(map(string.count, range(3))), []).append(string)
    for counts, strings in by_counts.items():
        assert_bijection(arrangement(counts), strings)


@pytest.mark.symbolic
def test_the_printed_stirling_form_drops_a_constant():
    """The printed form is Stirling's plus (log 2 pi) / 2, and is infinite at m = 0 and m = n."""
    m, rest, x = sympy.symbols("m rest x", positive=True)
    log_factorial = x * sympy.log(x) - x + sympy.log(2 * sympy.pi * x) / 2
    assert sympy.limit(sympy.loggamma(x) + sympy.log(x) - log_factorial, x, sympy.oo) == 0

    stirling = log_factorial.subs(x, m + rest) - sum(log_factorial.subs(x, v) for v in (m, rest))
    printed = printed_stirling(m + rest, m, sympy.log)
    assert sympy.expand(printed - stirling - sympy.log(2 * sympy.pi) / 2) == 0
    assert sympy.limit(printed, m, 0) == sympy.limit(printed, rest, 0) == sympy.oo


@pytest.mark.numerical
def test_the_error_of_the_stirling_form():
    """The printed form exceeds T(n, m) by (ln 2 pi) / 2 nats, and under 1/12m + 1/12(n - m) more.

    `subset` has the exact length. Every 0 < m < n <= 40, and points up to n = 10^12, at 50 digits.
    """
    small = [(n, m) for n in range(2, 41) for m in range(1, n)]
    large = [(10**e, m) for e in (3, 6, 12) for m in (1, 15, 16, 31, 32, 33, 500, 999)]
    with mpmath.workdps(50):
        for n, m in small + large:
            exact = mpmath.log(math.comb(n, m))
            bits = subset(n, m).codelength(range(m))
            assert bits == pytest.approx(float(exact / mpmath.ln2), rel=1e-12)
            error = printed_stirling(mpmath.mpf(n), m, mpmath.log) - exact
            assert 0 < error - mpmath.log(2 * mpmath.pi) / 2 < (1 / m + 1 / (n - m)) / 12


@pytest.mark.exhaustive
@pytest.mark.parametrize(("n", "k"), [(1, 2), (8, 2), (5, 3), (4, 4)])
def test_the_kraft_sum_of_error_lists(n, k):
    """A list of m errors costs omega(m + 1) + T(n, m) + m log(k - 1), and wastes no mass.

    So the Kraft sum is omega's for the counts 0 to n. Every list of the given n rows and k classes.
    """
    code, count = error_list(n, k), [elias_omega().codelength(m + 1) for m in range(n + 1)]
    lengths = []
    for errors in product(range(k), repeat=n):
        m = n - errors.count(0)
        lengths.append(code.codelength(errors))
        assert lengths[-1] == pytest.approx(count[m] + math.log2(math.comb(n, m) * (k - 1) ** m))
    report = code.kraft(max_bits=max(lengths) + 0.01)
    assert (report.count, report.wasted, report.total) == (k**n, 0, 1)
    assert kraft(lengths) == pytest.approx(kraft(count))
    assert report.used == kraft(count) < 1


@pytest.mark.exhaustive
def test_t_times_log_k_is_no_code():
    """The printed T(n, m) log k for k classes breaks Kraft's inequality. All lists, n = k = 4."""
    lists = list(product(range(4), repeat=4))
    counts = [4 - errors.count(0) for errors in lists]
    printed = [elias_omega().codelength(m + 1) + 2 * math.log2(math.comb(4, m)) for m in counts]
    assert kraft(map(error_list(4, 4).codelength, lists)) < 1 < kraft(printed)


@pytest.mark.exhaustive
def test_independent_errors_cannot_be_sent_in_minus_log_p():
    """Charging -log P(s), with P fitted to s, has NML's normaliser as its Kraft sum: 2 or more.

    The receiver does not know P, so 4.1.2's price is no code. Every list of up to 10 rows.
    """
    for n in range(1, 11):
        counts = map(sum, product((0, 1), repeat=n))
        total = math.fsum((m / n) ** m * (1 - m / n) ** (n - m) for m in counts)
        assert total == pytest.approx(2 ** nml(n, 2).regret)
        assert total >= 2


@pytest.mark.exhaustive
def test_a_list_of_nothing_but_errors_is_nearly_free():
    """With two classes, n errors in n rows cost only their count. Every n up to 200.

    That is why a codelength must not count a rote learner's unknown inputs as errors (Figure 5.1).
    """
    for n in range(1, 201):
        assert error_list(n).encode([1] * n) == elias_omega().encode(n + 1)
