"""Ranks against itertools, and against sums in exact arithmetic."""

import math
from itertools import combinations, permutations, product
from random import Random
from unittest import mock

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdlkit as mk
from mdlkit.codes.counting import numbering as ranks
from mdlkit.codes.counting import subset_numbering as subsets


def by_errors(x):
    rows = [i for i, error in enumerate(x) if error]
    return len(rows), rows, x


@pytest.mark.parametrize(
    ("code", "values"),
    [
        *((mk.subset(n, m), combinations(range(n), m)) for n in (0, 1, 7) for m in range(n + 1)),
        (mk.subset(40, 2), combinations(range(40), 2)),
        *((mk.permutation(n), permutations(range(n))) for n in (0, 1, 5)),
        (mk.arrangement([2, 0, 1, 3]), sorted(set(permutations([0, 0, 2, 3, 3, 3])))),
        (mk.arrangement({"n": 2, "b": 1, "a": 3}), sorted(set(permutations("banana")))),
        *(
            (mk.error_list(4, k), sorted(product(range(k), repeat=4), key=by_errors))
            for k in (1, 2, 4)
        ),
    ],
)
def test_ranks_follow_the_order(code, values):
    values = list(values)
    assert code.total == len(values)
    assert list(map(code.rank, values)) == list(range(code.total))
    assert list(map(code.unrank, range(code.total))) == values
    for rank in (-1, code.total):
        with pytest.raises(ValueError, match="rank"):
            code.unrank(rank)


@given(st.sampled_from([300, 2000, 10**6, 2**40 - 1, 10**30]), st.integers(1, 250), st.integers())
def test_large_subsets(n, m, seed):
    random, code = Random(seed), mk.subset(n, m)
    ranks = (random.randrange(code.total), random.randrange(code.total) >> random.randrange(999))
    for rank in (*ranks, code.total - 1 - ranks[1]):
        items = code.unrank(rank)
        later = sum(math.comb(n - 1 - x, m - i) for i, x in enumerate(items))
        assert code.rank(items) == rank == math.comb(n, m) - 1 - later
    assert code.codelength(items) == pytest.approx(math.log2(math.comb(n, m)), rel=1e-12)


@pytest.mark.parametrize("counts", [[900, 1100], [3000, 2, 1], [7] * 100])
def test_large_arrangements(counts):
    code, ordered = mk.arrangement(counts), [i for i, c in enumerate(counts) for _ in range(c)]
    shuffled = Random(0).sample(ordered, len(ordered))
    # A tail in order puts the rank on the very edge of the intervals before it.
    for x in (ordered, ordered[::-1], shuffled, shuffled[:400] + sorted(shuffled[400:])):
        left, ways, rank = list(counts), code.total, 0
        for symbol in x:
            rank += ways * sum(left[:symbol]) // sum(left)
            ways = ways * left[symbol] // sum(left)
            left[symbol] -= 1
        assert code.rank(x) == rank
        assert list(code.unrank(rank)) == x


def test_the_method_for_enormous_permutations_agrees(monkeypatch):
    code = mk.permutation(500)
    x = code.unrank(rank := Random(0).randrange(code.total))
    monkeypatch.setattr(ranks, "_LONG_PERMUTATION", 1)
    assert (code.unrank(rank), code.rank(x)) == (x, rank)


@given(st.lists(st.tuples(st.integers(1, 900), st.sampled_from([0, 0.02, 0.3, 0.97, 1]))))
def test_subsets_taken_in_runs(stretches):
    """A long stretch that is full or empty puts the rank on the edge of an interval."""
    random = Random(0)
    chosen = [random.random() < p for size, p in [(1500, 0.4), *stretches[:5]] for _ in range(size)]
    for mask in (chosen, chosen[::-1]):
        n, items = len(mask), tuple(x for x, inside in enumerate(mask) if inside)
        code = mk.subset(n, m := len(items))
        rank = code.total - 1 - sum(gmpy2.comb(n - 1 - x, m - i) for i, x in enumerate(items))
        with mock.patch.object(subsets, "_LONG", 300):
            assert (code.rank(items), code.unrank(rank)) == (rank, items)


def test_a_subset_may_be_a_set():
    assert mk.subset(99, 3).encode({70, 8, 1}) == mk.subset(99, 3).encode([1, 8, 70])


@pytest.mark.parametrize(
    ("code", "x"),
    [
        *((mk.subset(5, 2), x) for x in ([1, 1], [3, 1], [-1, 2], [2, 5], [1], [0.0, 1.0], 3)),
        *((mk.permutation(3), x) for x in ([0, 1, 1], [1, 2, 3], {0, 1, 2})),
        *((mk.arrangement([1, 2]), x) for x in ([0, 0, 1], [0, 1, 2], [0, 1])),
        (mk.error_list(2), [0, 2]),
    ],
)
def test_values_outside_the_code(code, x):
    for method in (code.rank, code.codelength, code.encode):
        with pytest.raises(ValueError, match=r"not|expected"):
            method(x)


def test_enormous_ranks_are_refused_before_they_are_built():
    for code in (mk.subset(10**12, 10**11), mk.permutation(10**10), mk.error_list(10**12)):
        with pytest.raises(mk.LimitError, match="ranks"):
            code.unrank(0)


def test_the_length_of_an_error_list():
    errors = [0] * 95 + [1, 2, 3, 3, 1]
    bits = len("101100") + math.log2(math.comb(100, 5) * 3**5)
    assert mk.error_list(100, 4).codelength(errors) == pytest.approx(bits)
