import math
import pickle
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from mdlkit import (
    DecodeError,
    LimitError,
    elias_omega,
    flag,
    from_zero,
    language,
    list_of,
    one_of,
    real,
    record,
    repeat,
    union,
)
from mdlkit.codes.analysis import prior
from mdlkit.testing import check_code


@dataclass(frozen=True)
class Not:
    operand: object


@dataclass(frozen=True)
class All:
    operands: tuple[object, ...]


def formula():
    some = list_of(formula, one_of([2, 3]))
    parts = one_of("pq"), record(Not, operand=formula), record(All, operands=some)
    return union(*parts, weights=[6, 1, 1])


class Bag(NamedTuple):
    word: str
    marks: frozenset[int]
    grid: list[tuple[bool, ...]]


class Plain:
    def __init__(self, size):
        self.size = size


BAG = record(
    Bag,
    word=list_of(one_of("ab")),
    marks=list_of(one_of(range(4))),
    grid=repeat(repeat(flag(), 2), 1),
)
CASES = [
    (formula(), All(("p", Not("q"))), 3 + 1 + 3 + 2 * math.log2(8 / 3)),
    (BAG, Bag("ba", frozenset({3, 1}), [(True, False)]), (3 + 2) + (3 + 4) + 2),
    (record(dict, a=flag(), b=elias_omega()), {"b": 4, "a": True}, 1 + 6),
    (list_of(elias_omega()), [1, 2, 4], 6 + 1 + 3 + 6),
    (union(one_of([None]), list_of(flag()), elias_omega()), 2, math.log2(3) + 3),
    (repeat(flag(), 0), [], 0),
]


@pytest.mark.parametrize(("code", "value", "bits"), CASES, ids=range(len(CASES)))
def test_lengths_types_and_laws(code, value, bits):
    assert code.codelength(value) == pytest.approx(bits)
    assert pickle.loads(pickle.dumps(code)).decode(code.encode(value)) == value
    assert pickle.loads(pickle.dumps(code)) == code
    check_code(code, max_examples=15)


def test_a_class_without_equality():
    code = record(Plain, size=one_of(range(4)))
    assert code.decode(code.encode(Plain(2))).size == 2
    extra = Plain(2)
    extra.colour = "red"
    with pytest.raises(ValueError, match="forgets a field"):
        code.encode(extra)


def test_depth_100_000():
    value = "p"
    for _ in range(100_000):
        value = Not(value)
    value, depth = formula().decode(formula().encode(value)), 0
    while isinstance(value, Not):
        value, depth = value.operand, depth + 1
    assert (value, depth) == ("p", 100_000)


def test_a_union_of_recursive_languages_takes_linear_time():
    @language
    def tagged(tag):
        return (yield one_of([tag]), 0), (yield term, 1)

    term, value = union(tagged("f"), tagged("g"), one_of([None])), None
    for i in range(2000):
        value = ("fg"[i % 2], value)
    assert term.codelength(value) == pytest.approx(2001 * math.log2(3))


def test_a_recursion_builds_its_code_once():
    calls = []

    def negations():
        calls.append(1)
        return union(flag(), record(Not, operand=negations))

    assert negations().codelength(Not(Not(Not(Not(True))))) == 6
    assert len(calls) == 2


def test_a_recursion_that_differs_at_each_level():
    def within(depth):
        deeper = record(Not, operand=lambda: within(depth - 1))
        return union(flag(), deeper) if depth else flag()

    assert (within(3).kraft().count, within(3).codelength(Not(Not(Not(True))))) == (8, 4)


def test_codes_that_differ_only_below_another_union():
    code = union(*(list_of(union(one_of(a), one_of(b))) for a, b in ["pq", "rs"]))
    assert code.decode(code.encode(["s"])) == ["s"]


@pytest.mark.parametrize(
    ("code", "value", "message"),
    [
        (formula(), All(("p", Not("r"))), r"operands\[1\]\.operand.*'r' is not one of"),
        (formula(), All(("p",)), r"operands\.length: 1 is not one of"),
        (union(flag(), list_of(flag())), [True, 7], r"\[1\]: 7 is not one of"),
        (union(flag(), one_of("ab")), "c", "none of flag, one_of"),
        (repeat(flag(), 2), [True], "expected 2 values, not 1"),
        (list_of(flag()), 3, "not a sequence"),
        (BAG, ("ab", (), ()), "is not a Bag"),
        (record(dict, a=flag()), {"a": True, "b": 1}, "forgets a field"),
    ],
)
def test_values_outside(code, value, message):
    with pytest.raises(ValueError, match=message):
        code.codelength(value)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: record(Plain), "missing a required argument: 'size'"),
        (lambda: record(Not, operand=flag(), other=flag()), "unexpected keyword argument 'other'"),
        (lambda: record(Not, operand=3), "operand must be a code"),
        (lambda: record(Not("p")), "needs a class"),
        (lambda: repeat(flag(), -1), "n must be at least 0"),
        (lambda: union(flag(), flag(), weights=[1]), "1 weights"),
        (union, "at least one"),
    ],
)
def test_mistakes_are_refused_when_the_code_is_built(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()


def test_a_few_bits_that_claim_an_enormous_list():
    with pytest.raises(LimitError):
        list_of(one_of("a")).decode(from_zero(elias_omega()).encode(10**15))


def test_a_string_is_a_list_only_if_it_is_nothing_else():
    def expression():
        return union(list_of(expression), one_of(["x", "sin"]))

    code = expression()
    assert code.decode(code.encode(["sin", ["x"], "x"])) == ["sin", ["x"], "x"]
    with pytest.raises(ValueError, match="'y' is not one of"):
        code.codelength(["sin", "y"])
    assert union(flag(), list_of(one_of("ab"))).codelength("a") == 1 + 3 + 1


def test_fields_that_the_class_refuses_spell_no_value():
    @dataclass
    class Interval:
        low: int
        high: int

        def __post_init__(self):
            if self.low > self.high:
                raise ValueError("the ends are swapped")

    code = record(Interval, low=one_of(range(2)), high=one_of(range(2)))
    assert list(code.enumerate()) == [Interval(0, 0), Interval(0, 1), Interval(1, 1)]
    assert code.kraft().unassigned == 1 / 4
    with pytest.raises(DecodeError, match="swapped"):
        code.decode("10")


def test_arrays_frames_and_sets_of_reals():
    @dataclass
    class Layer:
        weights: np.ndarray

    code = record(Layer, weights=list_of(repeat(real(0.5), 2)))
    for weights in (np.eye(2), pd.DataFrame([[1.1, 0], [0, 0.9]], columns=["a", "b"])):
        assert code.decode(code.encode(Layer(weights))).weights.tolist() == [[1, 0], [0, 1]]
    reals = list_of(real(0.1))
    assert reals.decode(reals.encode({0.11, 0.52})) == [0.1, 0.5]


def test_a_tuple_among_the_options_may_be_given_as_a_list():
    code = one_of([(0, 1), (1, 0)])
    assert code.encode([1, 0]) == code.encode(np.array([1, 0])) == code.encode((1, 0))


def test_a_series_of_weights_goes_by_its_index_unless_the_options_are_a_column_too():
    counts = pd.Series(list("bbba")).value_counts()
    assert one_of("ab", counts).codelength("a") == 2
    table = pd.DataFrame({"option": [1, 0], "weight": [1, 3]})
    assert one_of(table["option"], table["weight"]).codelength(1) == 2
    assert one_of("ab", table["weight"]).codelength("a") == 2


def test_many_integers_inside_a_record_can_be_sampled():
    code = record(dict, a=repeat(elias_omega(), 500), b=repeat(real(0.1), 200))
    x = code.sample(0)
    assert 200 < np.count_nonzero(x["a"] == 1) < 320
    assert 70 < np.count_nonzero(x["b"] == 0) < 140


def test_a_language_that_tends_to_grow_for_ever_can_be_sampled(monkeypatch):
    def tree():
        return union(one_of("p"), record(All, operands=repeat(tree, 2)), weights=[1, 29])

    monkeypatch.setattr(prior, "VALUE_LIMIT", 30_000)
    assert "p" in [prior.sample(tree(), seed, None, 100) for seed in range(5)]
