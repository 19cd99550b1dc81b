"""Enumeration, and the account of a code's mass."""

import math
from fractions import Fraction
from itertools import islice, product

import pytest

from mdlkit import (
    DecodeError,
    LimitError,
    elias_gamma,
    flag,
    huffman,
    itself,
    language,
    list_of,
    one_of,
    real,
    record,
    reject,
    repeat,
    subset,
    union,
)
from mdlkit.codes.analysis import enumeration


@language
def small_integer():
    negative = yield flag(), lambda x: x < 0
    size = yield one_of(range(4)), abs
    if size == 3:
        reject()
    return -size if negative else size


def masses(report):
    return report.used, report.wasted, report.unassigned, report.unexplored


def test_second_spellings_and_rejections():
    report = small_integer().kraft()
    assert masses(report) == (Fraction(5, 8), Fraction(1, 8), Fraction(2, 8), 0)
    assert (report.count, report.example) == (5, 0)
    assert "second spellings, for example of 0" in str(report)
    assert sorted(small_integer().enumerate()) == [-2, -1, 0, 1, 2]


def test_a_value_is_listed_at_the_length_of_its_own_codeword():
    code = union(one_of(range(8)), one_of([7, 8]))
    assert list(code.enumerate(2)) == [8]
    assert masses(code.kraft()) == (Fraction(3, 4), Fraction(1, 4), 0, 0)


@pytest.mark.parametrize("digits", range(1, 6))
def test_the_unexplored_mass_of_an_infinite_code(digits):
    report, tail = elias_gamma().kraft(2 * digits - 1), Fraction(1, 2**digits)
    assert masses(report) == (1 - tail, 0, 0, tail)
    assert list(elias_gamma().enumerate(2 * digits - 1)) == list(range(1, 2**digits))


def test_enumeration_is_lazy():
    assert list(islice(list_of(one_of("ab")).enumerate(), 3)) == [[], ["a"], ["b"]]
    assert len(set(islice(subset(200, 100).enumerate(), 5))) == 5


def test_a_long_record_gives_its_first_values_at_once():
    code = record(dict, marks=repeat(flag(), 60), sizes=repeat(elias_gamma(), 40))
    assert [code.codelength(x) for x in islice(code.enumerate(limit=10**5), 5)] == [100] * 5


def nested():
    pair = record(dict, a=nested, b=repeat(huffman({"x": 2, "y": 1, "z": 1}), 2), c=nested)
    return union(one_of("pq", [1, 2]), pair, list_of(real(0.5)), flag(), weights=[3, 4, 1, 0])


def test_looking_ahead_loses_no_value():
    code, lengths = nested(), {}
    for bits in product("01", repeat=13):
        try:
            x, _ = code.read("".join(bits))
        except DecodeError:
            continue
        lengths[repr(x)] = code.codelength(x)
    found = list(code.enumerate(11))
    expected = {x: bits for x, bits in lengths.items() if bits <= 11}
    assert sorted(map(repr, found)) == sorted(expected)
    assert list(map(code.codelength, found)) == pytest.approx(sorted(expected.values()))


def test_a_survey_that_stops_early_still_sums_to_one():
    report = list_of(flag(0.3)).kraft(limit=2000)
    assert report.total == 1
    assert 0 < report.unexplored < 0.5


def test_a_search_that_cannot_finish_is_refused():
    with pytest.raises(LimitError, match="lower max_bits"):
        one_of(range(10**12)).kraft(50)


def test_endless_rejections_stop_at_the_limit_on_open_branches(monkeypatch):
    @language
    def barren():
        while (yield one_of(range(50), range(1, 51)), itself):
            pass
        reject()

    monkeypatch.setattr(enumeration, "MAX_FRONTIER", 2000)
    with pytest.raises(LimitError, match="2,000 open branches"):
        list(barren().enumerate())
    assert barren().kraft().total == 1
    with pytest.raises(LimitError, match="no draw gave a value"):
        barren().sample(0, limit=1)


@pytest.mark.parametrize("max_bits", [-1, math.nan, "3"])
def test_a_bad_length(max_bits):
    with pytest.raises((TypeError, ValueError), match="max_bits"):
        flag().enumerate(max_bits)
