import math
import pickle
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from mdlkit import (
    LimitError,
    elias_omega,
    flag,
    from_zero,
    language,
    list_of,
    one_of,
    record,
    repeat,
    union,
)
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
        (lambda: record(Bag, word=flag()), "missing a required argument: 'marks'"),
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
