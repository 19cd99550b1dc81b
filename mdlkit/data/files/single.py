"""Files that are read for a single column: a series of numbers, or the labels of other files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, show
from ..._support.report import Report, counted, listed
from ..kinds import row_numbers
from .arrays import ARRAYS
from .columns import Typist
from .formats import opened
from .layout import NO_SEPARATOR
from .options import Column, Options, find_column, option
from .read import TableFile, read_file


@dataclass(frozen=True, eq=False)
class ColumnFile(Report):
    """A column as `read_column` read it: `values` are floats, with NaN where a cell is missing."""

    path: str
    name: str
    values: Array = field(repr=False)
    row_numbers: Array = field(repr=False)
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """What was read, without the data."""
        missing = int(np.isnan(self.values).sum())
        facts = {"path": self.path, "column": self.name, "rows": len(self.values)}
        return {"read": [facts | {"missing": missing, "notes": list(self.notes)}]}

    def _sections(self) -> Iterator[str]:
        missing = int(np.isnan(self.values).sum())
        rows = counted(len(self.values), "row") + (f", {missing:,} missing" if missing else "")
        yield " ".join([f"Read column {self.name!r} of {self.path}: {rows}.", *self.notes])


def read_column(
    path: str | os.PathLike[str], column: Column | None = None, **options: Any
) -> ColumnFile:
    """Read a column of numbers: by default the only one, apart from any that numbers the rows.

    The options are those of `read_table`. In a file of one column a blank line is a missing cell.
    """
    named = [] if column is None else [column]
    settings = Options(None, named, narrow=True, **options).checked()
    with opened(path, settings) as sheet:
        names, columns = sheet.names, sheet.columns()
        typist = Typist(sheet, settings, sheet.notes)
        if column is None:
            j = _only_numbers({j: typist.aside(j, c) for j, c in enumerate(columns)})
        else:
            j = find_column(column, sheet.given_names, "column")
        cells = typist.feature(j, columns[j])
        if cells.dtype.kind not in "iuf":
            raise ValueError(
                f"column {names[j]!r} holds {show(cells.dropna().iloc[0])}, not numbers"
            )
    values, rows = cells.to_numpy(float), cells.index.to_numpy()
    return ColumnFile(os.fspath(path), names[j], values, rows, tuple(sheet.notes))


def read_labels(path: str, options: Options, rows: int) -> TableFile:
    """The labels of `rows` rows: an array, text with a label on each line, or a table's target."""
    options, suffix = options._replace(narrow=True), Path(path).suffix.lower()
    if suffix == ".txt" and options.target == -1 and options.separator is None:
        options = options._replace(separator=NO_SEPARATOR)  # a label may hold a space or a comma
    labels = read_file(path, options)
    if len(labels.y) == rows - 1 and options.header is None:
        labels = read_file(path, options._replace(header=False))  # a rare label came first
    if suffix in ARRAYS and len(labels.names) > 1 and options.target == -1:
        raise ValueError(
            f"{path} has {len(labels.names):,} columns; save one label for each row, "
            f"or choose a column with {option('target')}"
        )
    return labels


def _only_numbers(columns: dict[int, pd.Series]) -> int:
    numeric = [j for j, column in columns.items() if column.dtype.kind in "iuf"]
    names = [columns[j].name for j in numeric]
    numbering, _ = row_numbers(names, [columns[j].to_numpy() for j in numeric])
    found = [j for i, j in enumerate(numeric) if i not in numbering] or numeric or [*columns][-1:]
    if len(found) > 1:
        choices = listed(repr(columns[j].name) for j in found)
        raise ValueError(f"{choices} each hold numbers; choose one with {option('column')}")
    return found[0]
