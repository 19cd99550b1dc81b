"""`find_shortest` against brute force, and what it promises about budgets, errors and Ctrl-C."""

import json
import math
import pickle
import zlib
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import parallel_config

from mdlkit import (
    Choice,
    elias_gamma,
    find_shortest,
    flag,
    language,
    languages,
    list_of,
    one_of,
    prediction_cost,
    reject,
    repeat,
    subset,
)
from mdlkit.search.local import population


@language
def uneven(weights):
    """A language with dependent choices, a rejection, and a second spelling of (0, 0)."""
    first = yield one_of(range(len(weights)), weights), lambda x: abs(x[0])
    negative = yield flag(0.25), lambda x: x[0] < 0
    second = yield one_of(range(first + 2)), 1
    if (first, second) == (1, 2):
        reject()
    return -first if negative else first, second


def scattered(salt, spread):
    return lambda h: spread * zlib.crc32(repr((salt, h)).encode()) / 2**32


@settings(max_examples=25)
@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=5),
    st.integers(0, 99),
    st.sampled_from([1, 10, 300]),
    st.integers(2, 6),
)
def test_a_small_language_equals_brute_force(weights, salt, spread, top):
    code, data_bits, n = uneven(weights), scattered(salt, spread), len(weights)
    values = [(a, b) for a in range(1 - n, n) for b in range(abs(a) + 2) if (abs(a), b) != (1, 2)]
    totals = {h: code.codelength(h) + data_bits(h) for h in values}
    best = sorted(totals, key=totals.get)[:top]
    mixture = -math.log2(math.fsum(2**-bits for bits in totals.values()))

    result = find_shortest(code, data_bits, top=top, rng=0, time_limit=None)
    assert [each.hypothesis for each in result.top] == best
    assert result.optimal
    assert result.bits == result.lower_bound == pytest.approx(totals[best[0]])
    assert result.mixture_bits == pytest.approx(mixture) == result.mixture_lower_bound
    weights = [2 ** (mixture - totals[h]) for h in best]
    assert [each.weight for each in result.top] == pytest.approx(weights)
    assert result.average(np.array) == pytest.approx(np.average(best, 0, weights))


@pytest.mark.parametrize("steps", [0, 30, 300, 3000])
def test_the_bounds_hold_wherever_the_search_ends(steps):
    code, data_bits = repeat(flag(0.3), 11), scattered(1, 40)
    totals = [code.codelength(h) + data_bits(list(h)) for h in product([False, True], repeat=11)]
    mixture = -np.logaddexp2.reduce(np.negative(totals))
    result = find_shortest(code, data_bits, steps=steps, rng=0, time_limit=None)
    assert result.lower_bound - 1e-9 <= min(totals) <= result.bits + 1e-9
    assert result.mixture_lower_bound - 1e-9 <= mixture <= result.mixture_bits + 1e-9
    assert len({tuple(each.hypothesis) for each in result.top}) == len(result.top) > 0
    assert result.bits == pytest.approx(code.codelength(result.hypothesis) + result.data_bits)
    assert not result.timed_out


def test_the_best_few_of_an_endless_language_are_proven():
    result = find_shortest(elias_gamma(), lambda n: abs(n - 40) / 2, top=3, time_limit=None)
    assert (result.hypothesis, result.optimal) == (40, True)
    assert {each.hypothesis for each in result.top} == {39, 40, 41}
    assert 0 < result.unexplored < 0.02


def test_hypotheses_that_predict_alike_are_shown_once():
    x = np.array([0, 3, 6])
    result = find_shortest(one_of(range(8)), prediction_cost(lambda cut: x >= cut, [0, 1, 1]))
    assert [each.hypothesis for each in result.top] == [1, 0, 4, 7]
    masses = np.array([3 * 2**-1, 2**-3 / 3, 3 * 2**-3 / 3, 2**-3 / 3])
    assert [each.weight for each in result.top] == pytest.approx(masses / masses.sum())
    # The cuts 1, 2 and 3 are one entry, but differ on a new row.
    assert result.average(lambda cut: cut <= 2) == pytest.approx((1 + 2**-3 / 3) / masses.sum())
    assert "no shorter than" in str(result).replace("\n", " ")
    assert json.loads(json.dumps(result.to_dict()))["top"][0]["hypothesis"] == 1
    assert pickle.loads(pickle.dumps(result)) == result
    assert result.to_frame()["bits"].is_monotonic_increasing


def distance(target):
    return lambda h: (
        20 * (sum(a != b for a, b in zip(h, target, strict=False)) + 3 * abs(len(h) - 9))
    )


WORDS, TARGET = list_of(one_of("abcdefgh")), list("badcabbed")


def test_one_seed_gives_one_result_for_any_workers(monkeypatch):
    def top(**more):
        code, cost = languages.rule_list([2, 3, 4, 3]), scattered(0, 500)
        result = find_shortest(code, cost, steps=1500, rng=3, time_limit=None, chains=3, **more)
        return result.top, result.steps, result.mixture_bits

    monkeypatch.setattr(population, "_REMOTE_STEPS", 0)
    alone = top()
    assert top(n_jobs=2) == alone
    with parallel_config(backend="threading"):
        assert top(n_jobs=3) == alone


@pytest.mark.parametrize("calls", [2, 1500])
def test_ctrl_c_gives_the_best_so_far(calls):
    totals = []

    def data_bits(h):
        if len(totals) == calls:
            raise KeyboardInterrupt
        totals.append(WORDS.codelength(h) + distance(TARGET)(h))
        return distance(TARGET)(h)

    result = find_shortest(WORDS, data_bits, rng=0, time_limit=None)
    assert result.interrupted
    assert result.bits == pytest.approx(min(totals))
    assert "Ctrl-C" in str(result)


def test_no_time_still_gives_an_answer_and_says_so():
    result = find_shortest(WORDS, distance(TARGET), time_limit=0)
    assert (result.hypothesis, result.timed_out, result.optimal) == ([], True, False)


def test_progress_shows_the_best_total(capsys, monkeypatch):
    monkeypatch.setattr("mdlkit._support.parallel.PATIENCE", 0)
    find_shortest(WORDS, distance(TARGET), steps=100, progress=True)
    assert "Searching" in capsys.readouterr().err


@pytest.mark.parametrize(
    "failure", [lambda: 2.0**5000, lambda: 1 / 0, lambda: np.float64(-1) ** 0.5, lambda: 10**400]
)
def test_failed_arithmetic_costs_infinity(failure):
    result = find_shortest(one_of(range(4)), lambda h: 5 if h == 2 else failure())
    assert [each.hypothesis for each in result.top] == [2]


def test_other_errors_surface_with_the_hypothesis():
    with pytest.raises(KeyError, match="for the hypothesis 3"):
        find_shortest(one_of(range(4)), {0: 1, 1: 1, 2: 1}.__getitem__)
    with pytest.raises(ZeroDivisionError, match="every hypothesis"):
        find_shortest(one_of(range(4)), lambda h: 1 / 0)


def test_nothing_fits():
    result = find_shortest(WORDS, lambda h: math.inf, steps=300, time_limit=None)
    assert (result.hypothesis, result.bits, result.optimal) == (None, math.inf, False)
    assert 0 < result.lower_bound < math.inf
    assert "No hypothesis" in str(result)


def test_a_cost_that_can_be_negative_needs_its_floor():
    with pytest.raises(ValueError, match="least_data_bits"):
        find_shortest(one_of(range(9)), lambda h: -h)
    result = find_shortest(one_of(range(9)), lambda h: -h, least_data_bits=-math.inf, top=1)
    assert (result.hypothesis, result.optimal) == (8, True)


def test_max_bits_binds_both_searches():
    result = find_shortest(WORDS, distance(TARGET), max_bits=20, steps=3000, rng=0, time_limit=None)
    assert (result.hypothesis, result.optimal) == (TARGET[:4], False)


class Huge(Choice):
    total = 10**9

    def span(self, x):
        return x, x + 1

    def find(self, slot):
        return slot, slot, slot + 1


@pytest.mark.parametrize(
    ("code", "data_bits"),
    [
        (Huge(), lambda h: abs(h - 5 * 10**8) // 10**7),
        (subset(60, 20), lambda h: 9 * len({3, 7, 50} - set(h))),
        (languages.linear_unit(20), lambda h: 30 * abs(h.weights[17] - 2)),
    ],
)
def test_languages_that_cannot_be_listed(code, data_bits):
    assert (
        find_shortest(code, data_bits, steps=12_000, rng=0, time_limit=None, top=1).data_bits == 0
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"code": uneven}, "call it to get one"),
        ({"data_bits": 3}, "data_bits must be a function"),
        ({"data_bits": lambda h: None}, "must return a number"),
        ({"predict": 3}, "predict must be a function"),
        ({"top": 0}, "top"),
        ({"steps": -1}, "steps"),
        ({"time_limit": -1}, "time_limit"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"least_data_bits": math.nan}, "least_data_bits"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        find_shortest(**{"code": flag(), "data_bits": float} | arguments)
