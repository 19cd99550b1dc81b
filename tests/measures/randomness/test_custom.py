"""`randomness` in a language of the user's."""

from itertools import product

import numpy as np
import pytest

from mdlkit import ShortestHypothesis, elias_gamma, languages, one_of, randomness, subset

BITS = np.array(list(product([0, 1], repeat=3)))
TYPE_IV = BITS.sum(axis=1) >= 2
AMPLE = 1000


def test_the_shortest_fit_is_proven():
    parities = ShortestHypothesis(subset(3, 2), lambda pair, X: X[:, list(pair)].sum(axis=1) % 2)
    result = randomness(BITS, BITS[:, 0] ^ BITS[:, 2], parities, time_limit=AMPLE)
    assert (result.hypothesis, result.optimal) == ((0, 2), True)
    assert result.bits == pytest.approx(np.log2(3))


def test_shepards_type_iv():
    result = randomness(
        BITS, TYPE_IV, ShortestHypothesis(languages.boolean_formula(3)), time_limit=AMPLE
    )
    assert (result.errors, result.optimal) == (0, True)
    assert result.bits == pytest.approx(9 * np.log2(6))  # five variables and four operators


def test_a_search_that_ends_before_anything_fits_says_so():
    learner = ShortestHypothesis(languages.boolean_formula(3), limit=10)
    result = randomness(BITS, TYPE_IV, learner, time_limit=AMPLE)
    assert not result.fits
    assert "upper bound" not in str(result)
    assert "No hypothesis that was tried fits" in " ".join(str(result).split())
    assert result.lower_bound <= 9 * np.log2(6)


def test_a_fit_beyond_the_exhaustive_search():
    X = np.array(list(product([0, 1], repeat=6)))
    y = X[:, :3].all(axis=1) | X[:, 3:].all(axis=1)
    learner = ShortestHypothesis(languages.boolean_formula(6), limit=25_000)
    result = randomness(X, y, learner, time_limit=AMPLE)
    assert (result.fits, result.optimal, result.timed_out) == (True, False, False)
    assert result.lower_bound < result.bits < 6 * np.log2(12) + 5 * np.log2(6) + 10


def test_a_language_in_which_nothing_fits():
    cuts = ShortestHypothesis(one_of(range(8)), lambda cut, X: X[:, 0] >= cut)
    result = randomness(np.c_[:8], [0, 1, 0, 0, 0, 1, 1, 1], cuts, time_limit=AMPLE)
    assert (result.hypothesis, result.errors, result.optimal) == (5, 1, False)


def test_no_time_gives_the_first_hypothesis():
    multiples = ShortestHypothesis(elias_gamma(), lambda m, X: X[:, 0] % m == 0)
    result = randomness(np.c_[:30], np.arange(30) % 7 == 0, multiples, time_limit=0)
    assert (result.hypothesis, result.fits, result.timed_out) == (1, False, False)


def test_a_language_that_gives_no_labels():
    with pytest.raises(ValueError, match="gives every row one of the labels"):
        randomness(BITS, TYPE_IV, ShortestHypothesis(one_of([7, 8]), lambda h, X: h))
