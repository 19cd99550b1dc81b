"""The table on a sheet of an Excel workbook."""

import warnings
from typing import Any, BinaryIO

import pandas as pd

from ..._support.extras import require
from ..._support.report import listed
from .layout import SAMPLE_ROWS, find_layout
from .numbers import decimal_mark, faithful
from .options import Options, option
from .sheet import Sheet, check_size, columns_holding, is_blank


def read_workbook(stream: BinaryIO, options: Options) -> Sheet:
    """The cells of the one sheet that holds a table, or of the sheet that `options` name."""
    openpyxl = require("openpyxl", "excel", "reading xlsx")
    with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        page = _choose_sheet(book.worksheets, options.sheet)
        frame = pd.DataFrame(([_value(cell) for cell in row] for row in page.rows), dtype=object)
        frame.index, frame.columns = frame.index + 1, range(1, frame.shape[1] + 1)
        used = [j for j in frame if not is_blank(frame[j]).all()] or [1]
        frame = frame.loc[: frame.last_valid_index(), used[0] : used[-1]]
        check_size(*frame.shape)
        merged, formulas = [], {}
        if frame.isna().any(axis=None):  # only a second, slower reading tells why a cell is empty
            written = openpyxl.load_workbook(stream)[page.title]
            merged, formulas = list(written.merged_cells.ranges), _formulas(frame, written)

    for area in merged:  # downwards only, since a title must not fill its row
        _fill(frame, area, area.min_col)
    frame = frame.drop(index=list(options.skip_rows), errors="ignore")
    # A sheet has titles, blank rows and numbers typed as text, just as a CSV file has.
    top = frame.head(SAMPLE_ROWS).map(lambda cell: "" if pd.isna(cell) else str(cell).strip())
    layout = find_layout(dict(zip(top.index, top.to_numpy().tolist(), strict=True)), options)
    frame = frame.loc[layout.start :].copy()
    for area in merged:
        _fill(frame, area, area.max_col)
    typed = [cell for cell in frame.head(SAMPLE_ROWS).to_numpy().flat if isinstance(cell, str)]
    mark = options.decimal or decimal_mark(typed) or "."
    cells = frame.set_axis(range(frame.shape[1]), axis=1).infer_objects()
    for j in (j for j in cells if mark == "," and cells[j].dtype == object):
        cells[j] = cells[j].map(_with_comma, na_action="ignore")

    sheet = Sheet.laid_out(cells, layout, mark)
    texts = columns_holding(cells, "string")
    sheet.text = {j for j in texts if not faithful(cells[j].dropna().unique(), mark)}
    for (at, j), name in formulas.items():
        if at in frame.index:
            sheet.unreadable.setdefault(
                j - used[0],
                f"cell {name} holds a formula with no stored value; "
                "open the workbook in a spreadsheet program and save it again",
            )
    if len(book.worksheets) > 1:
        sheet.notes.insert(0, f"The table is on sheet {page.title!r}.")
    return sheet


def _value(cell: Any) -> Any:
    """Empty text, which a formula may give, differs from no value at all."""
    return "" if cell.value is None and cell.data_type != "n" else cell.value


def _formulas(frame: pd.DataFrame, written: Any) -> dict[tuple[int, int], str]:
    """The names of the cells whose formulas were never calculated. Each gets a stand-in."""
    found = {}
    for j in frame:
        for at in frame.index[frame[j].isna()]:
            if (cell := written.cell(at, j)).data_type == "f":
                frame.at[at, j], found[at, j] = 0, cell.coordinate
    return found


def _fill(frame: pd.DataFrame, area: Any, last_column: int) -> None:
    if area.min_row in frame.index and area.min_col in frame.columns:
        value = frame.at[area.min_row, area.min_col]
        frame.loc[area.min_row : area.max_row, area.min_col : last_column] = value


def _with_comma(cell: Any) -> Any:
    """A real number among typed ones, spelled like them."""
    return str(cell).replace(".", ",") if isinstance(cell, float) else cell


def _choose_sheet(sheets: list[Any], name: str | None) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    if name is not None:
        for sheet in sheets:
            if sheet.title.casefold() == name.casefold():
                return sheet
        titles = listed(repr(sheet.title) for sheet in sheets)
        raise ValueError(f"no sheet is named {name!r}; the workbook has {titles}")
    tables = [sheet for sheet in sheets if _holds_table(sheet)]
    if len(tables) > 1:
        titles = listed(repr(sheet.title) for sheet in tables)
        raise ValueError(f"sheets {titles} each hold a table; choose one with {option('sheet')}")
    return (tables or sheets)[0]


def _holds_table(sheet: Any) -> bool:
    top = sheet.iter_rows(max_row=100, values_only=True)
    return sum(sum(cell is not None for cell in row) > 1 for row in top) > 2
