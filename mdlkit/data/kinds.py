"""What kind a column is: the one rule, for Python and for the command line."""

import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._support.checks import Array
from .table import Table

Kind = Literal["number", "date", "category", "prose", "row number", "identifier"]

#: The kinds that only tell rows apart, and what a report says of each.
NAMES_ROWS: dict[Kind, str] = {
    "row number": "which only numbers the rows",
    "identifier": "whose text differs in every row",
}
#: In this many rows or fewer, values may all differ by chance.
FEW_ROWS = 20
#: Prose has this many words in a cell on average, or more.
WORDS = 3

#: Names that mean an identifier, and names that may: "case no", or one that a program made up.
_ID = re.compile(r"(.* )?id|index|idx|no|#|row ?(id|names?|num|number|no)?|unnamed: 0")
_PERHAPS_ID = re.compile(r"(.* )?(index|key|no|nr|num|number)|(x|v|col|column)? ?\d*")
#: Chinese and Japanese put no spaces between words, so there a character counts as one.
WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d_][\w']*")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")


def column_kinds(table: Table) -> tuple[Kind, ...]:
    """The kind of each column.

    - A *date* is a column of dates or durations, or of text such as "2024-01-31".
    - *Prose* is text of three words or more, with too many different values to be categories.
    - An *identifier* is other text that differs in every row.
    - A *row number* is whole and differs in every row, and one of three things shows that nothing
      was measured: its name says so ("id", "customer_id"); or it counts up from 0 or 1 with the
      rows; or it has no telling name, and is the one column that leaves few gaps in its range.
      Ranks leave no gaps either, which is why a telling name or a second such column keeps them.
    - Other numbers are a *number*, and anything else is a *category*.

    Examples
    --------
    >>> from mdlkit.data.table import as_table
    >>> X = pd.DataFrame({"id": [7, 3, 9], "mass": [7, 3, 9], "shape": ["round", "long", "round"]})
    >>> column_kinds(as_table(X))
    ('row number', 'number', 'category')
    """
    plain = [j for j, levels in enumerate(table.levels) if levels is None and j not in table.times]
    found, _ = row_numbers([table.names[j] for j in plain], [table.values[:, j] for j in plain])
    numbering = {plain[i] for i in found}
    kinds: list[Kind] = []
    for j, levels in enumerate(table.levels):
        if levels is not None:
            kinds.append(text_kind(levels, len(table)))
        else:
            kinds.append(
                "date" if j in table.times else "row number" if j in numbering else "number"
            )
    return tuple(kinds)


def naming_columns(table: Table) -> dict[int, Kind]:
    """The columns to leave out because they only tell rows apart, unless there is no other."""
    found = {j: kind for j, kind in enumerate(column_kinds(table)) if kind in NAMES_ROWS}
    return found if len(found) < len(table.names) else {}


def text_kind(levels: Any, rows: int) -> Kind:
    """The kind of a column that is not numeric, from its different values."""
    sample = levels[:: len(levels) // 200 + 1]
    if len(sample) and all(isinstance(cell, str) for cell in sample):
        if all(map(_ISO_DATE.fullmatch, sample)) and not np.isnan(_seconds(levels)).any():
            return "date"
        words = sum(map(_count_words, sample))
        if words >= WORDS * len(sample) and len(levels) > min(rows / 2, 2 * rows**0.5):
            return "prose"
    return "identifier" if len(levels) == rows > FEW_ROWS else "category"


def named_like_an_id(name: str) -> bool:
    """Whether a column's name says that it identifies the rows."""
    return bool(_ID.fullmatch(_words(name)))


def numbers(table: Table, column: int) -> Array:
    """The cells of a number or a date, the latter in seconds, with NaN where one is missing."""
    cells = table.values[:, column]
    if table.levels[column] is None:
        return cells
    seconds = _seconds(table.categories(column))
    return np.where(np.isnan(cells), np.nan, seconds[np.nan_to_num(cells).astype(np.intp)])


def _count_words(cell: str) -> int:
    """A path or an address has words too, but no spaces between them."""
    start = cell[:200]
    words = len(WORD.findall(start))
    return min(words, len(start.split())) if start.isascii() else words


def _seconds(cells: Any) -> Array:
    dates = pd.to_datetime(pd.Index(cells, object), format="ISO8601", utc=True, errors="coerce")
    seconds: Array = (dates.tz_convert(None) - np.datetime64(0, "s")).total_seconds().to_numpy()
    return seconds


def row_numbers(names: Sequence[str], columns: Sequence[Array]) -> tuple[list[int], list[int]]:
    """Among a table's numeric columns: those that number the rows, and those that only may."""
    found: list[int] = []
    crowded: list[int] = []
    for j, cells in enumerate(columns):
        if not _distinct_integers(cells[:1000]):  # which rules out nearly every column
            continue
        named = named_like_an_id(names[j])
        # Measurements that filled half of their range would tie somewhere.
        dense = len(cells) > FEW_ROWS and float(cells.max()) - float(cells.min()) < 2 * len(cells)
        if (named or dense) and _distinct_integers(cells):
            counts = cells[0] in (0, 1) and _rises(cells)
            (found if named or counts else crowded).append(j)
    if len(crowded) != 1:
        return found, []
    nameless = _PERHAPS_ID.fullmatch(_words(names[crowded[0]]))
    return (crowded, []) if nameless and not found else (found, crowded)


def _distinct_integers(cells: Array) -> bool:
    whole = cells.dtype.kind != "f" or (np.isfinite(cells) & (cells == np.floor(cells))).all()
    return bool(whole) and (_rises(cells) or _rises(np.sort(cells)))


def _rises(cells: Array) -> bool:
    return bool((cells[1:] > cells[:-1]).all())


def _words(name: str) -> str:
    """A name such as PassengerId as "passenger id"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_. ]+", " ", name).strip().lower()
