"""Where the table is among the first rows of a file: its separator, its title and its header."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, mode
from typing import Any

from ..._support.checks import show
from ..._support.report import counted
from .numbers import BLANK, NO_NUMBER, is_number, non_numbers, number
from .options import Options, option

#: In order of preference. A space stands for any run of spaces and tabs.
SEPARATORS = ("\t", ";", ",", "|", " ")
#: Stands for none, in a file of one column.
NO_SEPARATOR = "\x1f"
#: The layout is judged from this many rows.
SAMPLE_ROWS = 1000
#: What people call the column of labels.
TARGET_NAMES = ("class", "label", "target")

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """The column names (None without a header), the first rows of data, and what is above them."""

    names: Row | None
    rows: dict[int, Row]
    titles: dict[int, Row]
    width: int
    #: The number of the first row of data.
    start: int


def tokens(lines: Iterable[str], separator: str, quoting: Any = csv.QUOTE_MINIMAL) -> Iterator[Row]:
    """The cells of each row."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)


def find_separator(lines: list[str], options: Options) -> str:
    """The separator that gives rows of one width, and leaves the fewest others inside cells."""
    tables, text = {}, "".join(lines)
    for separator in (s for s in SEPARATORS if s in text):
        try:
            rows = list(filter(any, tokens(lines, separator)))
        except csv.Error:  # with a wrong separator, a long line is one huge cell
            continue
        if rows and (width := _width(rows)) > 1:
            tables[separator] = [row for row in rows if len(row) == width]
    regular = {separator: len(rows) for separator, rows in tables.items()}
    if options.narrow and _is_one_column(lines, tables, options.decimal):
        return NO_SEPARATOR
    if not regular:
        raise ValueError(
            "found only one column, and need features and a target; "
            f"if the file has more, give {option('separator')}"
        )
    likely = [s for s in regular if regular[s] >= 0.8 * max(regular.values()) - 1]
    # Spaces also occur inside cells, and a tab is a space too.
    if " " in likely and (regular[" "] < max(regular.values()) or "\t" in likely):
        likely.remove(" ")

    def merit(separator: str) -> tuple[float, int]:
        cells = [cell.strip() for row in tables[separator][-20:] for cell in row[:100]]
        return fmean(_tidiness(cell, separator) for cell in cells), regular[separator]

    return max(likely, key=merit)


def find_layout(rows: dict[int, Row], options: Options) -> Layout:
    """Tell the title and the header from the data, among rows that are keyed by their numbers."""
    header = options.header
    named = [*(k for k in (options.target, *options.drop) if isinstance(k, str)), *TARGET_NAMES]
    rows = {at: row for at, row in rows.items() if any(row)}
    if not rows:
        raise ValueError("the table has no rows")
    width, titles = _width(rows.values()), {}
    filled = mode(sorted((len(row) - row.count("") for row in rows.values()), reverse=True))
    for at, row in list(rows.items()):
        del rows[at]
        body = [other for other in rows.values() if len(other) == width]
        names = _as_names(row, width)
        blanks = filled - sum(map(bool, row))
        if body and _is_title(row, names, blanks, body, header):
            titles[at] = row
            continue
        if names is None:
            check_width(at, row, width)
        elif _is_header(at, names, body, named) if header is None else header:
            if not rows:
                raise ValueError("the table has a header but no rows")
            _check_one_header(at, rows, width)
            names = _completed(names, rows.values())
            break
        names, rows = None, {at: row, **rows}
        break
    width = len(names or next(iter(rows.values())))
    # In a single column, a blank row under the header is a missing cell.
    layout = Layout(names, rows, titles, width, at + 1 if names and width == 1 else min(rows))
    for at, row in rows.items():
        check_width(at, row, width)
    return layout


def check_width(at: int, row: Row, width: int) -> None:
    """Refuse a row of another width than the table."""
    if any(row) and (len(row) < width or any(row[width:])):
        raise ValueError(
            f"row {at} has {counted(len(row), 'cell')}, but the table has {width} columns; "
            f"mend it, leave it out with {option('skip_rows', [at])}, "
            f"or give the right {option('separator')}"
        )


def _is_one_column(lines: list[str], tables: dict[str, list[Row]], decimal: str | None) -> bool:
    """Whether what might separate cells is only spaces between words, or decimal commas."""
    first, *others = filter(None, map(str.strip, lines))
    if list(tables) == [","] and (decimal == "," or "," not in first):
        return set(non_numbers(others)) <= {*BLANK, *NO_NUMBER}
    return not tables or (list(tables) == [" "] and not any(map(is_number, tables[" "][-1])))


def _completed(names: Row, rows: Collection[Row]) -> Row:
    """Place a header that lacks a name: after a final separator, or over R's row names."""
    longer = [row for row in rows if len(row) > len(names)]
    if len(longer) <= len(rows) / 2:
        return names
    if not any(row[-1] for row in longer):
        return [*names, ""]
    if len({row[0] for row in rows}) == len(rows):
        return ["", *names]
    raise ValueError(
        f"the header has {counted(len(names), 'name')}, but the rows have {len(names) + 1} "
        f"cells; name every column, or give the right {option('separator')}"
    )


def _width(rows: Iterable[Row]) -> int:
    return mode(sorted(map(len, rows), reverse=True))  # the wider on a tie


def _tidiness(cell: str, separator: str) -> int:
    """1 for a cell that looks whole, and less for one that looks like several."""
    if is_number(cell):
        return 1
    if any(other in cell for other in "\t;,|" if other != separator):
        return -1
    return 0 if any(map(is_number, cell.split()[:-1])) else 1


def _as_names(row: Row, width: int) -> Row | None:
    """The row as one name for each column, if it can be that."""
    if row[0] == "#" and len(row) == width + 1:  # as numpy.savetxt writes a header
        return row[1:]
    if len(row) >= width and not any(row[width:]):
        return [row[0].removeprefix("# "), *row[1:width]]
    return row if len(row) == width - 1 and not any(map(is_number, row)) else None


def _is_title(
    row: Row, names: Row | None, blanks: int, body: list[Row], header: bool | None
) -> bool:
    """Whether a row at the top is neither the header nor data."""
    cells = [cell for cell in row if cell]
    if len(cells) == 1 and blanks > 0 and not is_number(cells[0]) and (blanks > 1 or row[0]):
        return True
    comment = row[0].startswith(("#", "%"))
    if comment and names is None:
        return True
    # Anything else that is incomplete needs a fuller header below it.
    incomplete = comment or blanks > 0 or len(row) != len(body[0])
    if not incomplete or header is False or len(body) < 2:
        return False
    words, numbers, seen, new = _evidence(body[0], body[1:])
    fuller = comment or names is None or sum(map(bool, body[0])) > len(cells)
    return fuller and not numbers and not seen and (words > 0 or new > len(body[0]) / 2)


def _is_header(at: int, row: Row, body: list[Row], named: Collection[str]) -> bool:
    if not body:
        return not any(map(is_number, row))
    if len(row) < len(body[0]):
        return not _evidence(row, body)[2] or _ambiguous(at, row)
    words, numbers, seen, new = _evidence(row, body)

    def alone(j: int) -> bool:
        """Whether a cell's text, and its value if it has one, occur nowhere below."""
        below, value = {other[j] for other in body}, number(row[j], ".")
        if value is None or row[j] in below:
            return row[j] not in below
        return all(number(cell, ".") != value for cell in below)

    wanted = {name.casefold() for name in non_numbers(named)}
    if any(cell.casefold() in wanted and alone(j) for j, cell in enumerate(row)):
        return True
    last = alone(-1)
    if words:
        years = not seen and last and _ascending(row)
        return words + new > numbers + seen or years or _ambiguous(at, row)
    if numbers:
        # Names can be numbers: 0, 1, 2 as pandas writes them, or years, or wavelengths.
        if seen or not _evenly_spaced(row, 2 if new else 3) or not any(map(alone, range(len(row)))):
            return bool(new and last and _ascending(row, least=4)) and _ambiguous(at, row)
        return last or _ambiguous(at, row)
    if not seen or (last and new >= seen):
        return True
    return bool(new and last and len(set(row)) == len(row)) and _ambiguous(at, row)


def _check_one_header(header: int, rows: dict[int, Row], width: int) -> None:
    """Refuse a row without numbers between the header and rows that are mostly numbers."""
    (at, row), *others = rows.items()
    body = [other for _, other in others if len(other) == width]
    if len(body) > 2 and not any(map(is_number, row)):
        dashes = ["unit" if cell == "-" else cell for cell in row]
        words, _, seen, _ = _evidence(dashes, body)
        if words > seen:
            raise ValueError(
                f"rows {header} and {at} both look like headers; leave out a title with "
                f"{option('skip_rows', [header])}, or units with {option('skip_rows', [at])}"
            )


def _evidence(row: Row, body: list[Row]) -> tuple[int, int, int, int]:
    """How a row compares with the rows below it.

    Counts its words and its numbers above numeric columns, and above the other columns its
    values that occur again, and those that are new where values repeat.
    """
    words = numbers = seen = new = 0
    for cell, column in zip(row, zip(*body, strict=True), strict=False):
        below = Counter(column)
        for blank in BLANK:
            below.pop(blank, None)
        values = below.keys() - NO_NUMBER
        if cell in BLANK or not below:
            continue
        # A second row of words, such as units, must not hide that a column is numeric.
        stray = non_numbers(values)
        if len(values) > len(stray) and cell not in stray and sum(below[s] for s in stray) <= 1:
            numbers += is_number(cell)
            words += not is_number(cell) and cell not in NO_NUMBER
        elif cell in below:
            seen += 1
        else:
            new += 2 * len(below) <= below.total()
    if seen and 0 < body.count(row) < len(body) // 10 and _odd(row, body):
        return len(row), 0, 0, 0
    return words, numbers, seen, new


def _odd(row: Row, body: list[Row]) -> bool:
    """Whether a row's cells occur only in copies of it, as where files were joined."""
    others = [other for other in body if other != row]
    return all(a != b for other in others for a, b in zip(row, other, strict=False))


def _steps(row: Row) -> list[float]:
    values = [value for cell in row if (value := number(cell, ".")) is not None]
    return [b - a for a, b in pairwise(values)]


def _ascending(row: Row, least: int = 2) -> bool:
    steps = _steps(row)
    return len(steps) >= least - 1 and min(steps) > 0


def _evenly_spaced(row: Row, least: int) -> bool:
    whole = all(cell.isdigit() for cell in row if is_number(cell))
    return whole and _ascending(row, least) and len(set(_steps(row))) == 1


def _ambiguous(at: int, row: Row) -> bool:
    raise ValueError(
        f"cannot tell whether row {at}, {show(row)}, is a header or data; "
        f"give {option('header', True)} or {option('header', False)}"
    )
