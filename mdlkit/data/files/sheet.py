"""The cells of a table before its columns have types: what the reader of each format gives."""

from dataclasses import dataclass, field

import pandas as pd

from ..._support.checks import show
from ..._support.report import counted, listed
from .layout import Layout
from .options import Options

MAX_CELLS = 500_000_000
#: This many rows tell whether the values of a column recur.
GLANCE = 10_000


@dataclass
class Sheet:
    """`cells` has the columns 0, 1, ..., and is indexed by the numbers of the rows in the file.

    `header` is None if there is none, and `decimal` if nothing has settled the decimal mark.
    The file declares the columns in `nominal` to be categories, and those in `text` no numbers.
    `unreadable` says what is wrong with a column, which matters only if the column is used.
    """

    cells: pd.DataFrame
    header: list[str] | None
    decimal: str | None = "."
    nominal: set[int] = field(default_factory=set)
    text: set[int] = field(default_factory=set)
    unreadable: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def typed(cls, frame: pd.DataFrame, options: Options) -> "Sheet":
        """The cells of a format that gives each column a name and a type."""
        cells = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
        cells = cells.drop(index=list(options.skip_rows), errors="ignore")
        names = [str(name).strip() for name in frame.columns]
        nominal = {j for j, dtype in enumerate(frame.dtypes) if dtype == "category"}
        return cls(cells, names, nominal=nominal, text=columns_holding(cells, "string"))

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
        for j in numbers_first(cells):
            if (blank := blank[is_blank(blank[j])]).empty:
                break
        else:
            filled = cells.drop(index=blank.index)
            # Inside a single column, a blank row is a missing cell.
            cells = filled if width > 1 else cells.loc[: filled.index.max()]
            if width > 1 and (inner := int((blank.index < cells.index.max()).sum())):
                notes.append(f"Skipped {counted(inner, 'blank row')}.")
        return cls(cells, header and header[:width], decimal, notes=notes)

    @property
    def given_names(self) -> list[str]:
        """The names by which the user asks for columns, which may repeat."""
        return column_names(self.header, self.cells.shape[1])

    @property
    def names(self) -> list[str]:
        """The names of the columns, made to differ."""
        repeats = pd.Index(names := self.given_names).duplicated()
        return [f"{name} (column {j + 1})" if repeats[j] else name for j, name in enumerate(names)]

    def columns(self) -> list[pd.Series]:
        return [column for _, column in self.cells.set_axis(self.names, axis=1).items()]


def column_names(header: list[str] | None, width: int) -> list[str]:
    """A name for every column: its own, or "column3"."""
    return [name or f"column{j + 1}" for j, name in enumerate(header or [""] * width)]


def numbers_first(cells: pd.DataFrame) -> list[int]:
    """The columns, starting with those that rule a row out most quickly."""
    return [j for _, j in sorted((dtype.kind == "O", j) for j, dtype in cells.dtypes.items())]


def columns_holding(cells: pd.DataFrame, content: str) -> set[int]:
    """The columns of "string" or of "mixed" values, in the words of pandas' `infer_dtype`."""
    objects = (j for j, dtype in cells.dtypes.items() if dtype.kind in "OU")
    return {j for j in objects if pd.api.types.infer_dtype(cells[j]).startswith(content)}


def recurs(column: pd.Series) -> bool:
    """Whether a column seems to have few enough values to visit each in Python."""
    return len(column) < GLANCE / 2 or bool(column.head(GLANCE).nunique() < GLANCE / 2)


def is_blank(column: pd.Series) -> pd.Series:
    """Whether each cell holds nothing but spaces."""
    found = getattr(column.dtype, "categories", None)
    if found is None:
        found = column.unique() if column.dtype.kind == "O" else ()
    spaces = [cell for cell in found if not str(cell).strip()]
    return column.isna() | column.isin(spaces) if spaces else column.isna()


def check_size(rows: float, columns: int) -> None:
    """Refuse a table past the limit."""
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"the table has about {rows * columns:,.0f} cells, and the limit is {MAX_CELLS:,}; "
            "use a sample of its rows"
        )
