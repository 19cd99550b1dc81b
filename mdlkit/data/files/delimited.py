"""Text with a row on each line: CSV, TSV, and columns separated by spaces."""

import csv
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

import pandas as pd

from ..._support.checks import show
from ..._support.report import counted, listed
from .layout import Layout, Row, find_layout, find_separator, ragged, split, tokens
from .numbers import decimal_mark
from .sheet import (
    MAX_LINE,
    TARGET_NAMES,
    Options,
    Sheet,
    check_size,
    column_names,
    find_column,
    find_columns,
    is_blank,
)

#: The layout is judged from the first lines: this many, or fewer if they are long.
SAMPLE_LINES, FEWEST_LINES, SAMPLE_CHARACTERS = 1000, 30, 300_000
_CHUNK_CELLS = 4_000_000


def read_delimited(text: TextIO, options: Options, share: Callable[[], float] = lambda: 1) -> Sheet:
    """Find the layout in the first lines, and let pandas read the rest.

    `share` tells how much of the file has been read, so that one too large is refused early.
    """
    lines = _first_lines(text)
    if not any(map(str.strip, lines)):
        raise ValueError("the file is empty")
    separator, skipped = options.separator, set(options.skip_rows)
    if hint := re.fullmatch(r'"?sep=(.)"?\n', lines[0]):  # Excel's own way to say it
        separator, skipped = separator or hint[1], skipped | {1}
    separator = separator or find_separator(lines)

    rows = {at: row for at, row in enumerate(split(lines, separator), 1) if at not in skipped}
    named = [key for key in (options.target, *options.drop) if isinstance(key, str)]
    layout = _complete_header(find_layout(rows, options.header, [*named, *TARGET_NAMES]))
    width = len(layout.names or next(iter(layout.rows.values())))
    for at, row in layout.rows.items():
        _check_width(at, row, width)
    sample = chain.from_iterable(layout.rows.values())
    decimal = options.decimal or decimal_mark(islice(sample, 50_000))

    cells = _read_cells(text, separator, decimal, layout, width, options, share)
    titles = {at: " ".join(filter(None, row)) for at, row in layout.titles.items()}
    notes = [f"Skipped row {at}, a title: {show(title)}." for at, title in titles.items()]
    if len(notes) > 2:
        notes = [f"Skipped {len(notes)} rows of titles and comments: {listed(layout.titles)}."]
    # A blank row has an empty last cell. So has a short one, which pandas pads in silence.
    if len(suspects := cells.index[is_blank(cells[width - 1])]):
        _check_widths(text, separator, width, cells.index[0], skipped)
    if len(suspects) and len(blank := _blank_rows(cells.loc[suspects])):
        cells = cells.drop(index=blank)
        if inner := int((blank < cells.index[-1]).sum()):
            notes.append(f"Skipped {counted(inner, 'blank row')}.")
    if separator != " ":
        _check_quotes(cells, separator)
    return Sheet(cells, layout.names, decimal, notes=notes)


def _first_lines(text: TextIO) -> list[str]:
    lines: list[str] = []
    size = 0
    while line := text.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise ValueError(f"line {len(lines) + 1} is longer than {MAX_LINE:,} characters")
        lines.append(line)
        size += len(line)
        if len(lines) >= (SAMPLE_LINES if size < SAMPLE_CHARACTERS else FEWEST_LINES):
            break
    return lines


def _complete_header(layout: Layout) -> Layout:
    """Place a header that lacks a name: after a final separator, or over R's row names."""
    names, rows = layout.names, list(layout.rows.values())
    if names is None or sum(len(row) > len(names) for row in rows) <= len(rows) / 2:
        return layout
    if not any(row[-1] for row in rows if len(row) > len(names)):
        return replace(layout, names=[*names, ""])
    if len({row[0] for row in rows}) == len(rows):
        return replace(layout, names=["", *names])
    raise ValueError(
        f"the header has {counted(len(names), 'name')}, but the rows have {len(names) + 1} "
        "cells; name every column, or give the right --separator"
    )


def _read_cells(
    text: TextIO,
    separator: str,
    decimal: str | None,
    layout: Layout,
    width: int,
    options: Options,
    share: Callable[[], float],
) -> pd.DataFrame:
    verbatim = _verbatim_columns(layout, width, decimal or ".", options)
    start, skipped = min(layout.rows), set(options.skip_rows)
    text.seek(0)
    rows = tokens(iter(text.readline, ""), separator)
    for _ in range(start - 1):
        next(rows)
    later = {at - start for at in skipped if at > start}
    chunks, count, absent = [], 0, options.absent
    try:
        for chunk in pd.read_csv(
            text,
            sep=r"\s+" if separator == " " else separator,
            engine="c",
            names=range(width + 1),  # one more catches cells that pandas would cut off
            dtype=dict.fromkeys(verbatim, object),
            na_values={j: absent for j in range(width) if j not in verbatim} | {width: [""]},
            keep_default_na=False,
            decimal=decimal or ".",
            skiprows=later or None,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=min(max(1, _CHUNK_CELLS // width), 2**16),
        ):
            count += len(chunk)
            check_size(count / share(), width)
            if not is_blank(chunk.pop(width)).all():
                raise pd.errors.ParserError("a row has too many cells")
            chunks.append(chunk)
    except pd.errors.ParserError as error:
        _check_widths(text, separator, width, start, skipped)
        raise ValueError(f"the table is malformed: {error}") from None
    numbers = pd.RangeIndex(start, start + count + len(later)).difference(list(skipped))
    return pd.concat(chunks).set_axis(numbers[:count])


def _verbatim_columns(layout: Layout, width: int, decimal: str, options: Options) -> set[int]:
    """The columns to keep as written: all but the features that start as plain numbers."""
    plain = re.compile(rf"[+-]?[0-9]{{0,15}}+(?:[{decimal}][0-9]*+)?+(?:[eE][+-]?[0-9]+)?")
    absent, padding = options.absent, [""] * width
    rows = (row if len(row) == width else (row + padding)[:width] for row in layout.rows.values())
    columns = [set(column) - absent for column in zip(*rows, strict=True)]
    verbatim = {j for j, c in enumerate(columns) if not (c and all(map(plain.fullmatch, c)))}
    used = [j for j, cells in enumerate(columns) if cells or (layout.names and layout.names[j])]
    names = column_names(layout.names, width)[: max(used, default=width) + 1]
    verbatim.add(find_column(options.target, names, "--target"))
    return verbatim | set(find_columns(options.categorical, names, "--categorical"))


def _blank_rows(cells: pd.DataFrame) -> pd.Index:
    for j in cells:
        if cells.empty:
            break
        cells = cells[is_blank(cells[j])]
    return cells.index


def _check_width(at: int, row: Row, width: int) -> None:
    if any(row) and (len(row) < width or any(row[width:])):
        raise ragged(at, row, width)


def _check_widths(text: TextIO, separator: str, width: int, start: int, skipped: set[int]) -> None:
    text.seek(0)
    at = 0
    try:
        for at, row in enumerate(tokens(text, separator), 1):
            if len(row) != width and at >= start and at not in skipped:
                _check_width(at, [cell.strip() for cell in row], width)
    except csv.Error:
        raise ValueError(f"a quotation mark in row {at + 1} is never closed") from None


def _check_quotes(cells: pd.DataFrame, separator: str) -> None:
    """Refuse a cell that has swallowed whole rows, as it does between two stray quotes."""
    width = cells.shape[1]
    for j, column in cells.select_dtypes(exclude="number").items():
        for cell in set(column.tolist()):
            if "\n" in str(cell) and cell.count(separator) >= width - 1:
                first, *_, last = (line.count(separator) + 1 for line in cell.split("\n"))
                if (first, last) == (width - j, j + 1):
                    at = (column == cell).idxmax()
                    raise ValueError(f"a quotation mark in row {at} is closed only in a later row")
