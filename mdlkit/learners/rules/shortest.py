"""A learner of rule lists that minimises a two-part codelength."""

from collections.abc import Iterator
from typing import Any

from ..._support.budget import Budget
from ..._support.checks import Array, as_seconds
from ..._support.report import counted, printable
from ...codes.core.code import Code
from ...data.table import Table
from ...data.targets import Labels
from ..base import TableClassifier
from ..pricing.description import Description
from .language import (
    Column,
    Condition,
    Conjunction,
    Rules,
    columns_of,
    rules_and_labels,
    rules_code,
)
from .search import STEPS_PER_SECOND, Search

#: The most classes. Rules are sought for each class in turn.
MAX_CLASSES = 1000


class ShortestRules(TableClassifier):
    """A list of if-then rules, chosen to minimise ``L(rules) + L(labels | rules)``.

    A row gets the class of the first rule that it passes. A rule's conditions compare numbers
    with thresholds, name or exclude categories, and ask whether a cell is missing. A rule or a
    condition stays only if it saves more bits on the labels than it takes to send, so there is
    nothing to tune, and noise gets no rules. The search is local: a shorter list may exist.

    Parameters
    ----------
    time_limit : float
        Bounds the revision of the first, greedy list, at a fixed number of steps for each second.

    Attributes
    ----------
    n_rules_ : int
        Not counting the default.
    hypothesis_ : Rules
        It gives columns, categories and classes by their indexes.
    counts_ : ndarray, (rules + 1, classes)
        The training rows that each rule took; the default comes last.
    bits_, model_bits_, data_bits_ : float
        The length of the rules and the training labels under `code_for`, and its two parts.
    timed_out_ : bool
        Whether the clock ended the search, so that another run may give other rules.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> X = pd.DataFrame({"age": range(100), "smokes": ["no", "yes"] * 50})
    >>> y = np.where((X.age >= 60) & (X.smokes == "yes"), "ill", "well")
    >>> print(ShortestRules().fit(X, y))
    if age > 59.5 and smokes = yes: ill (20 of 20 rows)
    else: well (80 of 80 rows)
    """

    def __init__(self, time_limit: float = 10.0) -> None:
        self.time_limit = time_limit

    def apply(self, X: Any) -> Array:
        """For each row, the position of the rule that takes it; `n_rules_` for the default."""
        values = self._read_new(X).values
        return self.hypothesis_.first(values)

    def predict_proba(self, X: Any) -> Array:
        """The class shares in each row's rule, with one more row spread evenly over the classes."""
        positions, counts = self.apply(X), self.counts_ + 1 / len(self.classes_)
        shares: Array = (counts / counts.sum(axis=1, keepdims=True))[positions]
        return shares

    def codelength(self) -> float:
        """The bits that send the rules to a receiver who has the training rows."""
        self._check_fitted()
        return self.model_bits_

    def code_for(self, X: Any) -> Code[dict[str, Any]]:
        """The two-part code for the rows `X`, of ``{"rules": hypothesis, "labels": indexes}``."""
        return rules_and_labels(self._read_new(X), len(self.classes_))

    def export_text(self) -> str:
        """The rules, with column names and how many of their training rows they get right."""
        self._check_fitted()
        return "\n".join(map(printable, self._lines()))

    def __str__(self) -> str:
        return self.export_text() if hasattr(self, "hypothesis_") else repr(self)

    def _fit(self, table: Table, labels: Labels) -> None:
        as_seconds(self.time_limit)
        if labels.n_classes > MAX_CLASSES:
            raise ValueError(
                f"y has {labels.n_classes:,} classes, and rules support at most {MAX_CLASSES:,}; "
                "is it an identifier or an amount?"
            )
        search = Search(table, labels)
        search.sketch()  # which also compiles, before the clock starts
        found = search.revise(budget := Budget.lasting(self.time_limit, STEPS_PER_SECOND))
        self.hypothesis_, self.counts_, self.model_bits_, self.data_bits_ = found
        self.bits_ = self.model_bits_ + self.data_bits_
        self.n_rules_, self.timed_out_ = len(self.hypothesis_.rules), budget.timed_out

    def _predict(self, table: Table) -> Array:
        return self.hypothesis_.classify(table.values)

    def _describe(self, table: Table) -> Description:
        columns = columns_of(table)
        return Description(
            rules_code(columns, len(self.classes_)),
            lambda: _restated(self.hypothesis_, columns),
            lambda rules: rules.classify(table.values),
        )

    def _lines(self) -> Iterator[str]:
        rules = self.hypothesis_.rules
        tests = [" and ".join(map(self._spell, rule.conditions)) for rule in rules]
        heads = [f"{'else if' if i else 'if'} {test}" for i, test in enumerate(tests)]
        for head, counts in zip([*heads, "else" if rules else "always"], self.counts_, strict=True):
            right = f"{counts.max():,} of {counted(counts.sum(), 'row')}"
            yield f"{head}: {self.classes_[counts.argmax()]} ({right})"

    def _spell(self, condition: Condition) -> str:
        column, relation, value = condition
        name = self._header.names[column]
        if value is None:
            return f"{name} is {'missing' if relation == '=' else 'present'}"
        return f"{name} {relation} {self._header.spell(column, value)}"


def _restated(rules: Rules, columns: tuple[Column, ...]) -> Rules:
    """The rules in the language of other rows than the training rows."""
    kept: list[Conjunction] = []
    for conditions, label in rules.rules:
        nearest = [columns[condition.column].nearest(condition) for condition in conditions]
        if all(nearest):
            if not (tests := tuple(test for test in nearest if isinstance(test, Condition))):
                return Rules(tuple(kept), label)
            kept.append(Conjunction(tests, label))
    return Rules(tuple(kept), rules.default)
