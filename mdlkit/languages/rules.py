"""Rule lists (decision lists) over attributes with finitely many values."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .._support.checks import show, whole
from ..codes.core.choices import one_of
from ..codes.core.code import Code, Steps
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
    return record(RuleList, rules=list_of(_rule(by_attribute(arities), classes)), default=classes)


@language
def _rule(arities: Mapping[Any, int], classes: Code[int]) -> Steps[Rule]:
    names = list(arities)
    if not names:
        reject("a rule needs an attribute to test")

    def attributes(rule: Rule) -> list[int]:
        if strange := [name for name, _ in rule.conditions if name not in arities]:
            raise ValueError(f"{show(strange[0])} is not an attribute")
        return sorted(names.index(name) for name, _ in rule.conditions)

    count = yield one_of(range(1, len(names) + 1)), named("tests", lambda r: len(r.conditions))
    conditions = {}
    for i in (yield subset(len(names), count), attributes):
        value = named(str(names[i]), lambda rule: dict(rule.conditions)[names[i]])  # noqa: B023
        conditions[names[i]] = yield one_of(range(arities[names[i]])), value
    return Rule(conditions, (yield classes, "label"))
