"""The data sets of a study, each read once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..._support.checks import Array, show
from ...data.alignment import check_aligned
from ...data.design import Design
from ...data.table import Table, as_table
from ...data.targets import Labels, as_labels
from ...measures.complexity.compressibility import read_sample

#: The fewest concepts in a study. Any two lie on a line.
MIN_CONCEPTS = 3


@dataclass(frozen=True, eq=False)
class Rows:
    """X as the user gave it, for their own learners and estimators; and as a table, for ours."""

    given: Any
    table: Table


@dataclass(frozen=True, eq=False)
class Concept:
    """A data set without its row numbers, and with its copies as the groups of `design`.

    `truth` holds the codes of the test labels, and -1 for those new to `labels`.
    """

    name: Any
    rows: Rows
    y: Any
    labels: Labels
    design: Design
    test: Rows | None = None
    truth: Array | None = None

    @classmethod
    def of(cls, name: Any, X: Any, y: Any) -> Self:
        table, labels = read_sample(X, y)
        if len(labels) < 2:
            raise ValueError("it has 1 row, and needs at least 2")
        design, inputs = Design(len(labels)).examine({"X": table}, dates=False)
        if inputs["X"] is not table:
            X = Design(len(labels)).examine({"X": X}, dates=False)[1]["X"]
        design = design.settled(design.has_copies(labels.codes))
        return cls(name, Rows(X, inputs["X"]), y, labels, design)

    def tested_on(self, X: Any, y: Any) -> Self:
        check_aligned({"X_test": X, "y_test": y})
        given = self.rows.given
        if hasattr(X, "columns") and hasattr(given, "columns") and _names(X) != _names(given):
            raise ValueError(f"X_test must have the columns of X, in order: {show(_names(given))}")
        test, tested = Rows(X, as_table(X, "X_test", self.rows.table)), as_labels(y)
        codes = {label: i for i, label in enumerate(self.labels.classes.tolist())}
        truth = np.array([codes.get(label, -1) for label in tested.classes.tolist()])
        return replace(self, test=test, truth=truth[tested.codes])


def read_concepts(concepts: Any) -> list[Concept]:
    if not isinstance(concepts, Iterable) or isinstance(concepts, str):
        raise TypeError(f"concepts must be a list or a mapping of concepts, not {show(concepts)}")
    found = []
    for name, concept in concepts.items() if isinstance(concepts, Mapping) else enumerate(concepts):
        try:
            found.append(_read(name, concept))
        except (TypeError, ValueError) as error:
            raise type(error)(f"concept {show(name)}: {error}") from None
    if len(found) < MIN_CONCEPTS:
        raise ValueError(f"a study needs at least {MIN_CONCEPTS} concepts, not {len(found)}")
    return found


def _read(name: Any, parts: Any) -> Concept:
    if hasattr(parts, "X") and hasattr(parts, "y"):
        parts = [getattr(parts, part, None) for part in ("X", "y", "X_test", "y_test")]
    if not isinstance(parts, tuple | list) or len(parts) not in (2, 4):
        raise TypeError(f"expected (X, y) or (X, y, X_test, y_test), not {show(parts)}")
    X, y, X_test, y_test = (*parts, None, None)[:4]
    concept = Concept.of(name, X, y)
    return concept if X_test is None and y_test is None else concept.tested_on(X_test, y_test)


def _names(X: Any) -> list[Any]:
    return list(getattr(X, "column_names", X.columns))  # an Arrow table's columns are its data
