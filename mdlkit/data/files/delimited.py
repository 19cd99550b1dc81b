"""Text with a row on each line: CSV, TSV, and columns separated by spaces."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from ..._support.report import counted
from .layout import SAMPLE_ROWS, Layout, check_width, find_layout, find_separator, tokens
from .numbers import BLANK, NO_NUMBER, decimal_mark, is_number
from .options import Options, find_column, find_columns
from .sheet import GLANCE, Sheet, check_size, column_names, columns_holding, is_blank, recurs

#: The most characters of one of the first lines.
MAX_LINE = 10_000_000
#: Where lines are long, the layout is judged from as few as this.
FEWEST_LINES, SAMPLE_CHARACTERS = 30, 300_000
#: Before 3.1, pandas reads every number exactly only when asked to.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT = {"float_precision": "round_trip"} if _OLD_PANDAS else {}


def read_delimited(
    text: TextIO, options: Options, count_lines: Callable[[], float], path: Path | None
) -> Sheet:
    """Find the layout in the first lines, and let pandas read the rest.

    Given the `path` of an uncompressed file, pandas can read it on several cores.
    """
    lines = _first_lines(text)
    separator, skipped = options.separator, set(options.skip_rows)
    if hint := re.fullmatch(r'"?sep=(.)"?\n', lines[0]):  # Excel's own way to say it
        separator, skipped = separator or hint[1], skipped | {1}
    separator = separator or find_separator(lines, options)
    quoting = _quoting(lines, separator)
    sample = [list(map(str.strip, row)) for row in tokens(lines, separator, quoting)]
    if sample[2:] and text.read(1):
        sample.pop()  # the sample may end inside a cell of several lines
    layout = find_layout({at: r for at, r in enumerate(sample, 1) if at not in skipped}, options)
    width, start = layout.width, layout.start
    check_size(count_lines(), width)
    decimal = options.decimal or decimal_mark(islice(chain(*layout.rows.values()), 50_000))
    later = {at - 1 for at in skipped if at > start}
    source = path if path and text.newlines in ("\n", "\r\n") else text

    def rows() -> Iterator[list[str]]:
        text.seek(0)
        return tokens(text, separator, quoting)

    def parse(**types: Any) -> pd.DataFrame:
        text.seek(0)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                source,
                sep=r"\s+" if separator == " " else separator,
                engine="c",
                names=range(width + 1),  # one more catches cells that pandas would cut off
                skiprows={*range(start - 1), *later} if later else start - 1,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                decimal=decimal or ".",
                encoding=options.encoding,
                compression=None,
                quoting=quoting,
                **types | _EXACT,
            )

    absent, verbatim = _column_types(layout, decimal or ".", options)
    try:
        cells = parse(na_values=absent, dtype=dict.fromkeys(verbatim, str) or None)
        if mixed := columns_holding(cells, "mixed"):
            cells = parse(na_values=absent, dtype=dict.fromkeys([*verbatim, *mixed], str))
        if not is_blank(cells.pop(width)).all():
            raise pd.errors.ParserError("a row has too many cells")
    except pd.errors.ParserError as error:
        _check_widths(rows(), layout, skipped)
        raise ValueError(f"the table is malformed: {error}") from None
    broken = []
    for j in sorted(columns_holding(cells, "string")):
        values = cells[j]
        if len(values) > GLANCE and recurs(values):  # so that later steps visit each value once
            codes, values = values.factorize()
            cells[j] = pd.Categorical.from_codes(codes, values, validate=False)
        if values.str.contains("\n", regex=False, na=False).any():
            broken.append(j)
    numbers = pd.RangeIndex(start, start + len(cells) + len(later)).difference(list(skipped))
    sheet = Sheet.laid_out(cells.set_axis(numbers[: len(cells)]), layout, decimal)
    # A short row, which pandas pads in silence, ends in a missing cell.
    if width > 1 and sheet.cells.iloc[:, -1].hasnans:
        _check_widths(rows(), layout, skipped)
    sheet.notes += _swallowed_rows(sheet.cells, broken, separator)
    return sheet


def _first_lines(text: TextIO) -> list[str]:
    lines: list[str] = []
    size = 0
    while line := text.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise ValueError(f"line {len(lines) + 1} is longer than {MAX_LINE:,} characters")
        lines.append(line)
        size += len(line)
        if len(lines) >= (SAMPLE_ROWS if size < SAMPLE_CHARACTERS else FEWEST_LINES):
            break
    if not any(map(str.strip, lines)):
        raise ValueError("the file is empty")
    return lines


def _quoting(lines: list[str], separator: str) -> int:
    """Sentences between tabs are often not quoted, though one may start with a quotation mark."""
    regular = len({line.count("\t") for line in lines if line.strip()}) == 1
    if separator == "\t" and regular:
        cells = "".join(lines).replace("\t", "\n")
        if re.search(r'(?m)^".*[^"\s] *$', cells):
            return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


def _column_types(layout: Layout, decimal: str, options: Options) -> tuple[Any, list[int]]:
    """What is missing in each column, and the columns that pandas must not make numbers of."""
    plain = re.compile(rf"[+-]?[0-9]{{0,15}}+(?:[{decimal}][0-9]*+)?+(?:[eE][+-]?[0-9]+)?")
    no_number, width = {*BLANK, *NO_NUMBER, *options.missing}, layout.width
    rows = ((row + [""] * width)[:width] for row in layout.rows.values())
    columns = [set(column) - no_number for column in zip(*rows, strict=True)]
    used = [j for j, cells in enumerate(columns) if cells or (layout.names and layout.names[j])]
    names = column_names(layout.names, width)[: max(used, default=width) + 1]
    target = None if options.target is None else find_column(options.target, names, "target")
    verbatim = find_columns(options.categorical, names, "categorical")
    absent = {j: {""} for j in range(width + 1)}
    for j, cells in enumerate(columns):
        padded = j == target and any(re.match(r"0\d", cell) for cell in cells)
        if padded or not all(map(plain.fullmatch, cells)):
            if any(map(is_number, cells)):
                verbatim.append(j)
        elif cells and j != target and j not in verbatim:
            absent[j] = no_number
    return absent, verbatim


def _swallowed_rows(cells: pd.DataFrame, broken: list[int], separator: str) -> list[str]:
    """A note if a column with line breaks holds whole rows, as it would between stray quotes."""
    width = cells.shape[1]
    for j in (j for j in broken if j < width):
        for at, cell in cells[j][cells[j].str.contains("\n", regex=False, na=False)].items():
            first, *middle, last = (line.count(separator) + 1 for line in cell.split("\n"))
            if (first, last) == (width - j, j + 1) and set(middle) <= {width}:
                return [
                    f"A quotation mark in row {at} is closed {counted(len(middle) + 1, 'line')} "
                    "further down; if it is a stray one, those lines are rows that were lost."
                ]
    return []


def _check_widths(rows: Iterator[list[str]], layout: Layout, skipped: set[int]) -> None:
    at, start, width = 0, layout.start, layout.width
    try:
        for at, row in enumerate(rows, 1):
            if len(row) != width and at >= start and at not in skipped:
                check_width(at, [cell.strip() for cell in row], width)
    except csv.Error:
        raise ValueError(f"a quotation mark in row {at + 1} is never closed") from None
