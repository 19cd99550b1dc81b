"""`record` takes codes from annotations."""

import enum
import pickle
from dataclasses import dataclass, make_dataclass
from typing import Annotated, Any, Literal, NamedTuple

import pytest

import mdlkit as mk
from mdlkit.testing import check_code


class Colour(enum.Enum):
    RED, GREEN = "r", "g"


class Variable(NamedTuple):
    name: Literal["p", "q", "r", "s"]
    negated: bool = False


@dataclass(frozen=True)
class Not:
    operand: "Formula"


@dataclass(frozen=True)
class Both:
    left: "Formula"
    right: "Formula"


Formula = Variable | Not | Both | None


@dataclass
class Everything:
    count: int
    colours: frozenset[Colour]
    pair: tuple[bool, Annotated[float, mk.real(0.5)]]
    words: Annotated[list[tuple[Literal["a", "b"], ...]], "a note"]
    formula: Formula


VALUE = Everything(
    -2, frozenset(Colour), (True, 1.5), [("a",), ()], Both(Not(Variable("q", True)), None)
)


def test_annotations_give_the_code_that_one_would_write():
    def formula():
        variable = mk.record(Variable, name=mk.one_of("pqrs"), negated=mk.flag())
        both = mk.record(Both, left=formula, right=formula)
        return mk.union(variable, mk.record(Not, operand=formula), both, mk.one_of([None]))

    @mk.language
    def pair():
        return (yield mk.flag(), 0), (yield mk.real(0.5), 1)

    written = mk.record(
        Everything,
        count=mk.signed(mk.elias_omega()),
        colours=mk.list_of(mk.one_of(Colour)),
        pair=pair(),
        words=mk.list_of(mk.list_of(mk.one_of("ab"))),
        formula=formula,
    )
    code = pickle.loads(pickle.dumps(mk.record(Everything)))
    assert code == mk.record(Everything)
    assert code.encode(VALUE) == written.encode(VALUE)
    assert code.decode(code.encode(VALUE)) == VALUE


def test_laws():
    check_code(mk.record(Everything), [VALUE])
    check_code(mk.record(Both))


def test_a_given_code_holds_at_every_level_of_a_local_class():
    @dataclass
    class Chain:
        rest: "Chain | None"
        size: int

    code = mk.record(Chain, size=mk.one_of(range(8)))
    assert code.encode(Chain(Chain(None, 7), 0)).to01() == "0" + "1" + "111" + "000"


def test_fields_with_defaults_stay_unsent_if_the_given_codes_suffice():
    assert mk.record(Variable, name=mk.one_of("pq")).codelength(Variable("p")) == 1
    assert mk.record(Variable).codelength(Variable("p")) == 3


@pytest.mark.parametrize("hint", [float, str, Any, list, list[float], "Unknown", Not | float])
def test_an_annotation_that_does_not_suffice_is_named(hint):
    inner = make_dataclass("Inner", [("size", hint)])
    with pytest.raises(ValueError, match=r"needs a code for Inner\.size"):
        mk.record(make_dataclass("Outer", [("inner", inner)]))
