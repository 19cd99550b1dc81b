"""The statistical tests of ACR (Saxena, 3.1 and 3.2), and what their levels really are."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, permutations, product

import numpy as np
import pytest

from mdlkit import acr
from mdlkit.applications.ranking.statistics import (
    repeated_sign_test,
    serial_test,
    sign_test,
    trend_test,
)


@cache
def tail(wins, losses):
    n = wins + losses
    return Fraction(sum(math.comb(n, heads) for heads in range(wins, n + 1)), 2**n)


def true_level(stops, runs):
    """The chance that fair runs reach a tally at which ``stops(more, fewer)``, by counting."""
    paths, level = Counter({0: 1}), 0
    for n in range(1, runs + 1):
        paths = Counter({wins: paths[wins] + paths[wins - 1] for wins in range(n + 1)})
        for wins in range(n + 1):
            if stops(max(wins, n - wins), min(wins, n - wins)):
                level += Fraction(paths.pop(wins), 2**n)
    return level


def rises(series):
    return sum(a < b for a, b in combinations(series, 2))


def with_rises(n, count):
    """A series of n distinct values with that many rising pairs."""
    order = []
    for point in range(n):
        order.insert(below := min(point, count), point)
        count -= below
    return np.argsort(order)


def kendall_tails(n):
    """P(at least r rises), by r: the coefficients of (1)(1 + q)(1 + q + q^2)... over n!."""
    counts = [1]
    for size in range(2, n + 1):
        sums = [0, *accumulate(counts + [0] * (size - 1))]
        counts = [sums[r] - sums[max(r - size, 0)] for r in range(1, len(sums))]
    orders = math.factorial(n)
    return [count / orders for count in accumulate(reversed(counts))][::-1]


@pytest.mark.exhaustive
def test_the_sign_tests_null_distribution():
    """`sign_test` is the share of outcomes with at least as many wins. All, for up to 14 runs."""
    for n in range(1, 15):
        outcomes = Counter(map(sum, product((0, 1), repeat=n)))
        for wins in range(n + 1):
            share = sum(outcomes[more] for more in range(wins, n + 1)) / 2**n
            assert sign_test(wins, n - wins) == pytest.approx(share, rel=1e-12)


@pytest.mark.exhaustive
def test_nine_of_eleven():
    """9 wins of 11 have the chance 67/2048; the 0.06 of 3.1.1 is two-sided. All 2,048 outcomes."""
    wins = list(map(sum, product((0, 1), repeat=11)))
    assert sum(w >= 9 for w in wins) == 67 == pytest.approx(2048 * sign_test(9, 2))
    assert 0.06 < sum(w >= 9 or w <= 2 for w in wins) / 2048 < 0.07


@pytest.mark.exhaustive
@pytest.mark.parametrize("p", [0.01, 1 / 32, 0.2])
def test_the_level_of_the_repeated_sign_test(p):
    """`repeated_sign_test` is the share of sequences in which some look, either way, reaches p.

    Every sequence of 12 runs, one by one; and of up to 40 runs, by counting paths.
    """

    def stops(more, fewer):
        return float(tail(more, fewer)) <= p

    stopped = sum(
        any(stops(max(w, n - w), min(w, n - w)) for n, w in enumerate(accumulate(runs), 1))
        for runs in product((0, 1), repeat=12)
    )
    assert true_level(stops, 12) == Fraction(stopped, 2**12)
    for runs in range(1, 41):
        assert repeated_sign_test(p, runs) == pytest.approx(float(true_level(stops, runs)))


@pytest.mark.exhaustive
def test_table_3_1_has_the_level_0_048():
    """Table 3.1's test at 0.01 errs with chance 0.048; the corrected p-value keeps its level.

    All 2^25 sequences of 25 fair runs, by counting paths.
    """
    assert round(float(true_level(lambda *tally: sign_test(*tally) < 0.01, 25)), 3) == 0.048
    for alpha in (0.01, 0.05):
        level = true_level(lambda *t, a=alpha: repeated_sign_test(sign_test(*t), 25) < a, 25)
        assert alpha / 2 < level <= alpha


@pytest.mark.numerical
def test_runs_that_share_their_rows_are_not_fair_tosses():
    """On equally good representations, ACR as published errs far more often than even 0.048.

    Seeded: 30 tables whose two representations are one column with independent noise. By chance
    at that level, 8 verdicts would have a probability under 0.0001. The defaults keep to it.
    """
    published = default = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        y = rng.integers(2, size=100)
        pair = {name: (y ^ (rng.random(100) < 0.15))[:, None] for name in "ab"}
        options = {"start": 20, "stop": 60, "step": 20, "rng": seed, "n_jobs": 1}
        published += acr(pair, y, as_published=True, **options).best is not None
        default += acr(pair, y, **options).best is not None
    assert default < 8 <= published


@pytest.mark.exhaustive
def test_kendalls_null_distribution():
    """`trend_test` is the share of orders with at least as many rising pairs.

    Every permutation of up to 7 points; then every count for up to 20, by the generating function.
    """
    for n in range(2, 8):
        counts = Counter(map(rises, permutations(range(n))))
        shares = [sum(counts[r] for r in counts if r >= least) for least in sorted(counts)]
        assert kendall_tails(n) == [share / math.factorial(n) for share in shares]
    for n in range(2, 21):
        for count, chance in enumerate(kendall_tails(n)):
            assert trend_test(with_rises(n, count)) == pytest.approx(chance, rel=1e-9, abs=0)


@pytest.mark.exhaustive
def test_ties_keep_kendalls_level():
    """With ties, P(p-value <= a) <= a in a random order. Every series of 6 values from 0 to 3."""
    by_values = {}
    for series in product(range(4), repeat=6):
        by_values.setdefault(tuple(sorted(series)), []).append(trend_test(series))
    for p_values in by_values.values():
        for rank, p in enumerate(sorted(p_values), 1):
            assert rank / len(p_values) <= p + 1e-12


@pytest.mark.numerical
def test_kendalls_normal_limit():
    """At 101 points, past its exact range, `trend_test` is within 3% for p from 0.005 to 0.5."""
    tails = kendall_tails(101)
    for count in [r for r, chance in enumerate(tails) if 0.005 < chance < 0.5][::40]:
        assert trend_test(with_rises(101, count)) == pytest.approx(tails[count], rel=0.03)


@pytest.mark.exhaustive
def test_43_of_55_pairs_must_rise():
    """At 0.01, 11 points need 43 rises: 31 more than falls, not the 31 or 37 rises of 3.2.

    Every number of rises.
    """
    significant = [count for count in range(56) if trend_test(with_rises(11, count)) < 0.01]
    assert significant == list(range(43, 56))
    assert rises(with_rises(11, 43)) - rises(-with_rises(11, 43)) == 31


@pytest.mark.exhaustive
def test_the_serial_test_reads_the_order_of_rows():
    """The same errors look dependent when adjacent, and independent in most other orders.

    So a run as published ends early on a shuffled table. Every list of 4 errors in 20 rows.
    """
    lists = (np.bincount(places, minlength=20) for places in combinations(range(20), 4))
    independent = list(map(serial_test, lists))
    assert not independent[0]
    assert np.mean(independent) > 0.85
