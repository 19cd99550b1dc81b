"""Rule lists (decision lists) over attributes with finitely many values."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

from .._support.checks import show, whole
from ..codes.core.choices import one_of
from ..codes.core.code import Code, Part, Steps
from ..codes.core.combinators import list_of, record
from ..codes.core.language import language, named, reject
from ..codes.counting.enumerative import subset
from .trees import Arities, by_attribute


@dataclass(frozen=True, init=False)
class Rule:
    """A class `label` for the rows that meet all the `conditions`.

    Give the conditions as ``{attribute: index of a value}``. They are kept as sorted pairs.
    """

    conditions: tuple[tuple[Hashable, int], ...]
    label: int

    def __init__(
        self, conditions: Mapping[Any, int] | Iterable[tuple[Any, int]], label: int
    ) -> None:
        pairs = conditions.items() if isinstance(conditions, Mapping) else conditions
        object.__setattr__(self, "conditions", tuple(sorted(pairs, key=lambda c: str(c[0]))))
        object.__setattr__(self, "label", label)


@dataclass(frozen=True)
class RuleList:
    """A row gets the label of the first rule that it meets, or else the `default`."""

    rules: tuple[Rule, ...]
    default: int

    def __call__(self, row: Any) -> int:
        """The label of a row, where ``row[attribute]`` is the index of a value."""
        met = (rule for rule in self.rules if all(row[a] == v for a, v in rule.conditions))
        return next((rule.label for rule in met), self.default)


def rule_list(arities: Arities, n_classes: int = 2) -> Code[RuleList]:
    """The number of rules, each rule, and the default class.

    A rule over d attributes sends how many it tests (1 to d), which subset that is, a value for
    each, and a class. So the order of its conditions costs nothing.

    Examples
    --------
    >>> rules = RuleList((Rule({"a": 1, "b": 3}, 1),), default=0)
    >>> rule_list({"a": 2, "b": 4}).codelength(rules), rules({"a": 1, "b": 3})
    (9.0, 1)
    """
    classes = one_of(range(whole(n_classes, "n_classes", 1)))
    known = by_attribute(arities)
    rule = _rule(_Tests(tuple(known), tuple(known.values())), classes)
    return record(RuleList, rules=list_of(rule), default=classes)


@language
def _rule(tests: "_Tests", classes: Code[int]) -> Steps[Rule]:
    if not tests.names:
        reject("a rule needs an attribute to test")
    conditions = []
    for i in (yield _subset(len(tests.names), (yield tests.count)), tests.attributes):
        conditions.append((tests.names[i], (yield tests.values[i])))
    return Rule(conditions, (yield classes, "label"))


_subset = lru_cache(maxsize=256)(subset)


@dataclass(frozen=True, repr=False)
class _Tests:
    """The steps that send a rule's conditions. A search runs them often, so they are made once."""

    names: tuple[Hashable, ...]
    arities: tuple[int, ...]

    @cached_property
    def count(self) -> tuple[Code[int], Part]:
        return one_of(range(1, len(self.names) + 1)), named("tests", _count)

    @cached_property
    def values(self) -> list[tuple[Code[int], Part]]:
        return [
            (one_of(range(arity)), named(str(name), partial(_value, name)))
            for name, arity in zip(self.names, self.arities, strict=True)
        ]

    def attributes(self, rule: Rule) -> list[int]:
        if strange := [name for name, _ in rule.conditions if name not in self.names]:
            raise ValueError(f"{show(strange[0])} is not an attribute")
        return sorted(self.names.index(name) for name, _ in rule.conditions)

    def __reduce__(self) -> tuple[Any, ...]:  # without the steps
        return type(self), (self.names, self.arities)

    def __repr__(self) -> str:
        return show(dict(zip(self.names, self.arities, strict=True)))


def _count(rule: Rule) -> int:
    return len(rule.conditions)


def _value(name: Hashable, rule: Rule) -> int:
    return dict(rule.conditions)[name]
