"""The cells of a table before its columns have types: what the reader of each format gives."""

from dataclasses import dataclass, field

import pandas as pd

from ..._support.checks import show
from ..._support.report import counted, listed
from .layout import Layout

MAX_CELLS = 500_000_000


@dataclass
class Sheet:
    """`cells` has the columns 0, 1, ..., and is indexed by the numbers of the rows in the file.

    `header` is None if there is none, and `decimal` if nothing has settled the decimal mark.
    The file declares the columns in `nominal` to be categories, and those in `text` no numbers.
    """

    cells: pd.DataFrame
    header: list[str] | None
    decimal: str | None = "."
    nominal: set[int] = field(default_factory=set)
    text: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def laid_out(cls, cells: pd.DataFrame, layout: Layout, decimal: str | None) -> "Sheet":
        """The cells less blank rows, and the columns that a separator at each line's end leaves."""
        titles = {at: " ".join(filter(None, row)) for at, row in layout.titles.items()}
        notes = [f"Skipped row {at}, a title: {show(title)}." for at, title in titles.items()]
        if len(notes) > 2:
            notes = [f"Skipped {len(notes)} rows of titles and comments: {listed(titles)}."]
        header, width = layout.names, layout.width
        while width > 1 and not (header and header[width - 1]) and is_blank(cells[width - 1]).all():
            width -= 1
        blank = cells = cells.iloc[:, :width]
        for j in reversed(range(width)):
            if (blank := blank[is_blank(blank[j])]).empty:
                break
        else:
            cells = cells.drop(index=blank.index)
            if inner := int((blank.index < cells.index.max()).sum()):
                notes.append(f"Skipped {counted(inner, 'blank row')}.")
        return cls(cells, header and header[:width], decimal, notes=notes)


def column_names(header: list[str] | None, width: int) -> list[str]:
    """A name for every column: its own, or "column3"."""
    return [name or f"column{j + 1}" for j, name in enumerate(header or [""] * width)]


def is_blank(column: pd.Series) -> pd.Series:
    """Whether each cell holds nothing but spaces."""
    if not pd.api.types.is_string_dtype(column.dtype):
        return column.isna()
    return column.isna() | column.isin([c for c in column.unique() if not str(c).strip()])


def check_size(rows: float, columns: int) -> None:
    """Refuse a table past the limit."""
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"the table has about {rows * columns:,.0f} cells, and the limit is {MAX_CELLS:,}; "
            "use a sample of its rows"
        )
