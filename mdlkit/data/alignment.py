"""Reading X and y together, and checking that their rows line up."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from .._support.checks import show
from .._support.report import listed
from .table import Table, as_table
from .targets import Labels, as_labels


def as_data(X: Any, y: Any) -> tuple[Table, Labels]:
    """One representation and its class labels."""
    table = as_table(X)
    labels = as_labels(y, len(table))
    if isinstance(X, pd.DataFrame):
        check_aligned({"X": X, "y": y})
    return table, labels


def count_rows(X: Any, name: str) -> int:
    """The number of rows of anything that a learner might take."""
    try:
        return int(X.shape[0]) if hasattr(X, "shape") else len(X)
    except (TypeError, IndexError):
        raise TypeError(f"{name} must be an array, a list or a DataFrame, not {show(X)}") from None


def check_aligned(named: Mapping[str, Any]) -> None:
    """Refuse inputs of different lengths, and pandas objects whose indexes disagree."""
    lengths = {name: count_rows(X, name) for name, X in named.items()}
    if len(set(lengths.values())) > 1:
        sizes = listed((f"{name} has {rows:,}" for name, rows in lengths.items()), most=20)
        raise ValueError(f"the numbers of rows differ: {sizes}")
    indexes = [(n, X.index) for n, X in named.items() if isinstance(X, pd.DataFrame | pd.Series)]
    for name, index in indexes[1:]:
        first, expected = indexes[0]
        if not index.equals(expected):
            row = next(
                (i for i, (a, b) in enumerate(zip(expected, index, strict=True)) if a != b), 0
            )
            raise ValueError(
                f"the indexes of {first} and {name} disagree: row {row} is "
                f"{show(expected[row])} in one and {show(index[row])} in the other. "
                "Align them, or reset the indexes if the rows already match by position"
            )
