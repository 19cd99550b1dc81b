"""What passes between the readers: the user's options, and the cells of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from ..._support.checks import show
from ..._support.report import listed
from .numbers import BLANK, NO_NUMBER

#: The most cells of a table, and the most characters of one of its first lines.
MAX_CELLS, MAX_LINE = 500_000_000, 10_000_000
#: The most bytes of what cannot be read in pieces: a pipe, or an ARFF file.
MAX_BYTES = 2**30
#: What people call the column of labels.
TARGET_NAMES = ("class", "label", "target")

Column = str | int


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table`."""

    target: Column
    drop: Sequence[Column]
    categorical: Sequence[Column]
    header: bool | None
    skip_rows: Sequence[int]
    separator: str | None
    decimal: str | None
    date_format: str | None
    missing: Sequence[str]
    encoding: str
    sheet: str | None

    @property
    def absent(self) -> set[str]:
        """The spellings of a missing number."""
        return {*BLANK, *NO_NUMBER, *self.missing}


@dataclass
class Sheet:
    """A table before its columns have types.

    Attributes
    ----------
    cells : DataFrame
        Indexed by the numbers of the rows in the file, with columns 0, 1, ...
    names : list of str, or None without a header
    decimal : str or None
        The decimal mark, where the user or the file has settled it.
    nominal : set of int
        The columns that the file declares to be categories.
    notes : list of str
        What the user should know about the reading.
    """

    cells: pd.DataFrame
    names: list[str] | None
    decimal: str | None = "."
    nominal: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def find_column(key: Column, names: Sequence[str], option: str) -> int:
    """The index of a column given by name, in any letter case, or by position from 1."""
    if isinstance(key, str):
        for spell in (str, _loosely):
            found = [j for j, name in enumerate(names) if name and spell(name) == spell(key)]
            if len(found) > 1:
                places = listed(j + 1 for j in found)
                raise ValueError(f"columns {places} are named {key!r}; give {option} a position")
            if found:
                return found[0]
        if not key.removeprefix("-").isdecimal():
            known = listed(map(show, names), most=12)
            raise ValueError(f"{option}: no column is named {key!r}; the columns are {known}")
    if not 1 <= abs(position := int(key)) <= len(names):
        raise ValueError(f"{option}: positions run from 1 to {len(names)}, and {key} is not one")
    return position - 1 if position > 0 else len(names) + position


def find_columns(keys: Sequence[Column], names: Sequence[str], option: str) -> list[int]:
    """Like `find_column`; a key that names no column may be a list, "a,b", or a range, "2-5"."""
    found = []
    for key in keys:
        if not isinstance(key, str) or _loosely(key) in map(_loosely, names):
            found.append(find_column(key, names, option))
        elif "," in key:
            found += find_columns([part for part in key.split(",") if part], names, option)
        elif len(ends := key.split("-")) == 2 and all(end.isdecimal() for end in ends):
            first, last = sorted(find_column(int(end), names, option) for end in ends)
            found += range(first, last + 1)
        else:
            found.append(find_column(key, names, option))
    return list(dict.fromkeys(found))


def column_names(header: list[str] | None, width: int) -> list[str]:
    """A name for every column: its own, or "column3"."""
    return [name or f"column{j + 1}" for j, name in enumerate(header or [""] * width)]


def is_blank(column: pd.Series) -> pd.Series:
    """Whether each cell holds nothing but spaces."""
    found = column.dropna().unique() if column.dtype.kind == "O" else ()
    return column.isna() | column.isin([cell for cell in found if not str(cell).strip()])


def check_size(rows: float, columns: int) -> None:
    """Refuse a table past the limit."""
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"the table has about {rows * columns:,.0f} cells, and the limit is {MAX_CELLS:,}; "
            "use a sample of its rows"
        )


def _loosely(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
