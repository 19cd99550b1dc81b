"""Formulas in disjunctive normal form: an OR of terms, each an AND of literals."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..codes.core.choices import flag, one_of
from ..codes.core.code import Code, Steps
from ..codes.core.language import language, named

#: For each attribute, by name or position: its number of values, or the code of its thresholds.
Tests: TypeAlias = Mapping[Any, int | Code[Any]] | Sequence[int | Code[Any]]


@dataclass(frozen=True)
class Literal:
    """``row[attribute] == value`` for the index of a value, or ``<=`` or ``>`` a threshold.

    A missing number counts as above every threshold.
    """

    attribute: Hashable
    value: Any
    relation: str = "=="

    def __call__(self, row: Any) -> bool:
        if self.relation == "==":
            return bool(row[self.attribute] == self.value)
        return bool(row[self.attribute] <= self.value) == (self.relation == "<=")


@dataclass(frozen=True)
class Formula:
    """True of a row that meets every literal of some term."""

    terms: Sequence[Sequence[Literal]]

    def __call__(self, row: Any) -> bool:
        return any(all(literal(row) for literal in term) for term in self.terms)


@language
def dnf(attributes: Tests) -> Steps[Formula]:
    """A code for formulas in which every literal has one price, wherever it stands.

    A flag comes before each term, before each literal, and at the end of each term and of the
    formula. A literal names an attribute and then a value, or a side and a threshold.

    Examples
    --------
    >>> code = dnf({"a": 2, "age": one_of(range(128))})
    >>> formula = Formula([[Literal("a", 1), Literal("age", 64, ">")], [Literal("a", 0)]])
    >>> code.codelength(formula), formula({"a": 1, "age": 70})
    (21.0, True)
    """
    tests = attributes if isinstance(attributes, Mapping) else dict(enumerate(attributes))
    term = _until_flagged(_literal(one_of(tests), tests))
    return Formula((yield _until_flagged(term), "terms"))


@language
def _until_flagged(code: Code[Any]) -> Steps[tuple[Any, ...]]:
    items: list[Any] = []
    while (yield flag(), named("more?", lambda whole: len(whole) > len(items))):
        items.append((yield code, len(items)))
    return tuple(items)


@language
def _literal(names: Code[Any], tests: Mapping[Any, Any]) -> Steps[Literal]:
    attribute = yield names, "attribute"
    if not isinstance(tests[attribute], Code):
        return Literal(attribute, (yield one_of(range(tests[attribute])), "value"))
    relation = yield one_of(("<=", ">")), "relation"
    return Literal(attribute, (yield tests[attribute], "value"), relation)
