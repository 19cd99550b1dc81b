"""A file as features and labels, with an account of how it was read."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, among, show
from ..._support.report import Report, counted, listed
from .columns import Typist
from .formats import read_sheet
from .sheet import (
    TARGET_NAMES,
    Column,
    Options,
    Sheet,
    column_names,
    find_column,
    find_columns,
    is_blank,
)

_IDENTIFIER = re.compile(r"|id|index|no\.?|#|row(.?(id|names?|number))?|unnamed: 0", re.IGNORECASE)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class TableFile(Report):
    """A table as `read_table` read it.

    Attributes
    ----------
    path : str
    X : DataFrame
        The features: numbers, dates and categories, with NaN where a cell is missing.
    y : ndarray
        The target: integers, strings, or floats if it is continuous.
    target : str
    names : tuple of str
        Every column of the file, in order.
    left_out : DataFrame
        The columns that are neither features nor the target.
    row_numbers : ndarray
        Where each row is in the file, as a spreadsheet would number it.
    notes : tuple of str
        Whatever was skipped, or read in a way that might surprise.
    """

    path: str
    X: pd.DataFrame = field(repr=False)
    y: Array = field(repr=False)
    target: str
    names: tuple[str, ...] = field(repr=False)
    left_out: pd.DataFrame = field(repr=False)
    row_numbers: Array = field(repr=False)
    notes: tuple[str, ...]

    @property
    def classes(self) -> list[Any] | None:
        """The sorted labels, or None if the target is continuous."""
        return None if self.y.dtype.kind == "f" else sorted(pd.unique(self.y).tolist())

    def to_dict(self) -> dict[str, Any]:
        """What was read, without the data."""
        classes = self.classes
        return {
            "path": self.path,
            "rows": len(self.y),
            "columns": len(self.names),
            "target": self.target,
            "classes": None if classes is None else len(classes),
            "features": self.X.shape[1],
            "categorical": self.X.select_dtypes("category").columns.tolist(),
            "dates": self.X.select_dtypes("datetime").columns.tolist(),
            "missing": int(self.X.isna().to_numpy().sum()),
            "left_out": self.left_out.columns.tolist(),
            "notes": list(self.notes),
        }

    def about_target(self) -> str:
        """The target and its classes, as a clause."""
        if (classes := self.classes) is None:
            return f"{self.target!r} is continuous"
        labels = listed(map(show, classes), most=10)
        return f"{self.target!r} has {counted(len(classes), 'class', 'classes')} ({labels})"

    def _sections(self) -> Iterator[str]:
        facts = self.to_dict()
        kinds = {"categorical": len(facts["categorical"]), "date": len(facts["dates"])}
        kinds = {"numeric": facts["features"] - sum(kinds.values()), **kinds}
        features = listed(f"{count:,} {kind}" for kind, count in kinds.items() if count)
        features += " feature" if facts["features"] == 1 else " features"
        if facts["missing"]:
            features += f", with {counted(facts['missing'], 'missing cell')}"
        yield " ".join(
            [
                f"Read {self.path}: {counted(len(self.y), 'row')}, {len(self.names):,} columns.",
                f"The target {self.about_target()}; {features}.",
                *self.notes,
            ]
        )


def read_table(
    path: str | os.PathLike[str],
    target: Column = -1,
    *,
    drop: Column | Sequence[Column] = (),
    categorical: Column | Sequence[Column] = (),
    header: bool | None = None,
    skip_rows: Sequence[int] = (),
    separator: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    missing: str | Sequence[str] = (),
    encoding: str = "utf-8-sig",
    sheet: str | None = None,
) -> TableFile:
    r"""Read a labelled table as the command line does: delimited text, ARFF, xlsx or Parquet.

    A column is given by its name, in any letter case, or by its position: 1 is the first and
    -1 the last. Each argument is also an option of the command line, and errors name it so.

    Parameters
    ----------
    path : path
        The suffix gives the format, and the compression (``.gz``, ``.bz2``, ``.xz``, ``.zip``).
    target : column
    drop : columns
        Columns to leave out.
    categorical : columns
        Columns to read as categories, whatever they hold.
    header, separator, decimal : optional
        Whether a row names the columns, what separates cells (a space stands for any run of
        spaces and tabs), and the decimal mark. By default the first rows of the file decide.
    date_format : str, optional
        As for `datetime.strptime`. Needed where the day and the month could be swapped.
    skip_rows : sequence of int
        Rows to leave out, numbered from the top of the file as in a spreadsheet.
    missing : str or sequence of str
        Further spellings of a missing cell.
    encoding : str
    sheet : str, optional
        The sheet of a workbook. By default, the only one that holds a table.

    Raises
    ------
    ValueError
        If the file is malformed, or can be read in two ways.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "fruit.csv")
    ...     _ = path.write_text("mass;fruit\n0,15;apple\n?;pear\n0,2;pear\n")
    ...     table = read_table(path)
    >>> table.X["mass"].tolist(), table.classes
    ([0.15, nan, 0.2], ['apple', 'pear'])
    """
    among(decimal, "decimal", (None, ".", ","))
    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator must be one character, not {show(separator)}")
    drop, categorical, missing = map(_several, (drop, categorical, missing))
    options = Options(
        target,
        drop,
        categorical,
        header,
        skip_rows,
        separator,
        decimal,
        date_format,
        missing,
        encoding,
        sheet,
    )
    try:
        return _interpret(os.fspath(path), read_sheet(Path(path), options), options)
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not text in the encoding {encoding}; "
            "give its --encoding, such as cp1252 or utf-16"
        ) from error
    except (FileNotFoundError, IsADirectoryError, PermissionError, ImportError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        damaged = "" if type(error) is ValueError else "cannot be read: "
        raise ValueError(f"{path}: {damaged}{error}") from error


def is_identifier(column: pd.Series) -> bool:
    """Whether a column is named like the rows' identifier, and is one."""
    return bool(_IDENTIFIER.fullmatch(column.name)) and column.is_unique


def _several(keys: Any) -> list[Any]:
    return [keys] if isinstance(keys, str | int) else list(keys)


def _interpret(path: str, sheet: Sheet, options: Options) -> TableFile:
    cells, header, notes = sheet.cells, sheet.names, sheet.notes
    if cells.empty:
        raise ValueError("the table has no rows")
    width = cells.shape[1]
    while width > 1 and not (header and header[width - 1]) and is_blank(cells[width - 1]).all():
        width -= 1  # what a separator at the end of each line leaves
    if options.skip_rows:
        notes.append(f"Skipped, as asked: row {listed(sorted(options.skip_rows))}.")
    if header is None:
        notes.append("There is no header.")
    else:
        _check_rows_are_data(cells, header)
    names = column_names(header, width)[:width]
    target = find_column(options.target, names, "--target")
    dropped = find_columns(options.drop, names, "--drop")
    nominal = sheet.nominal | set(find_columns(options.categorical, names, "--categorical"))
    if target in dropped:
        raise ValueError(f"--drop names the target, {names[target]!r}; choose another --target")
    repeats = pd.Index(names).duplicated()
    names = [f"{name} (column {j + 1})" if repeats[j] else name for j, name in enumerate(names)]
    if options.target == -1 and names[target].lower() not in (*TARGET_NAMES, "y"):
        for name in (name for name in names if name.lower() in TARGET_NAMES):
            notes.append(f"The target is the last column; for {name!r}, give --target {name}.")

    typist = Typist(sheet.decimal, options.date_format, options.missing, notes)
    columns = [column for _, column in cells.items()]
    for column, name in zip(columns, names, strict=False):
        column.name = name
    y = typist.target(columns[target], target in nominal)
    kept = sorted(set(range(width)) - {target, *dropped})
    features = {j: typist.feature(columns[j], j in nominal) for j in kept}
    if not features:
        raise ValueError("no column is left for features; if the file has more, give --separator")
    quiet = replace(typist, notes=[])
    others = {j: quiet.feature(columns[j], categorical=True) for j in dropped}
    if dropped:
        notes.append(f"Left out, as asked: {listed(repr(names[j]) for j in dropped)}.")
    for j in list(features):
        # In a file sorted by label, the number of a row would give its label away.
        if header and len(features) > 1 and _numbers_rows(features[j], header[j]):
            others[j] = features.pop(j)
            notes.append(f"Left out {names[j]!r}, which only numbers the rows.")
        elif j not in nominal and len(features) > 1 and _names_rows(features[j]):
            others[j] = features.pop(j)
            notes.append(
                f"Left out {names[j]!r}, whose text differs in every row; --categorical keeps it."
            )
        elif j not in nominal and (_names_rows(features[j]) or _may_identify_rows(features[j])):
            notes.append(f"Column {names[j]!r} looks like an identifier; --drop leaves it out.")
    return TableFile(
        path,
        _frame(features, len(y)),
        y,
        names[target],
        tuple(names),
        _frame(others, len(y)),
        cells.index.to_numpy(),
        tuple(notes),
    )


def _numbers_rows(column: pd.Series, heading: str) -> bool:
    if not _IDENTIFIER.fullmatch(heading) or column.dtype.kind not in "iuf" or not column.is_unique:
        return False
    return bool(np.all(column % 1 == 0)) and (not heading or column.is_monotonic_increasing)


def _names_rows(column: pd.Series) -> bool:
    """Whether no category recurs. Then none predicts a new row, yet ID3 would split on it first."""
    return len(getattr(column.dtype, "categories", ())) == len(column) > 20


def _may_identify_rows(column: pd.Series) -> bool:
    if column.dtype.kind not in "iu" or len(column) <= 20:
        return False
    values = column.to_numpy()
    fills_range = float(values.max()) - float(values.min()) == len(values) - 1
    return is_identifier(column) or (fills_range and column.is_unique)


def _check_rows_are_data(cells: pd.DataFrame, header: list[str]) -> None:
    """Refuse a second header and a row of totals, which would pass for rows of categories."""
    again = cells
    for j in cells:
        again = again[again[j].isin([header[j]])] if again[j].dtype.kind == "O" else again[:0]
        if again.empty:
            break
    last = cells.index[-1]
    first = str(cells.at[last, 0]).strip()
    if len(again):
        at, what = again.index[0], "repeats the header"
    elif _SUMMARY.fullmatch(first) and (cells[0] == cells.at[last, 0]).sum() == 1:
        at, what = last, f"starts with {first!r}, like a summary"
    else:
        return
    raise ValueError(f"row {at} {what}; leave it out with --skip-rows {at}")


def _frame(columns: dict[int, pd.Series], rows: int) -> pd.DataFrame:
    arrays = {column.name: column.values for column in columns.values()}
    return pd.DataFrame(arrays, index=pd.RangeIndex(rows), copy=False)
