"""A file as features and labels, with an account of how it was read."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, show
from ..._support.report import Report, counted, listed
from ..containers import spread_vectors
from ..kinds import NAMES_ROWS, Kind, row_numbers
from .columns import Typist
from .formats import opened
from .layout import TARGET_NAMES
from .options import Column, Options, find_column, find_columns, option
from .sheet import Sheet


@dataclass(frozen=True, eq=False)
class TableFile(Report):
    """A table as `read_table` read it.

    Attributes
    ----------
    path : str
    X : DataFrame
        The features: numbers, dates, categories and prose, with NaN where a cell is missing.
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
            "prose": [
                name for name, d in self.X.dtypes.items() if d.kind == "O" and d != "category"
            ],
            "missing": int(self.X.isna().to_numpy().sum()),
            "left_out": self.left_out.columns.tolist(),
            "notes": list(self.notes),
        }

    def select(self, names: Sequence[str]) -> pd.DataFrame:
        """Columns by their `names` in the file, whether they are in `X` or were left out."""
        known = pd.concat([self.X, self.left_out], axis=1)
        places = [
            [n] if n in known else [c for c in self.X if c.startswith(f"{n}[")] for n in names
        ]
        return known[[column for columns in places for column in columns]]

    def about_target(self) -> str:
        """The target and its classes, as a clause."""
        if (classes := self.classes) is None:
            return f"{self.target!r} is continuous"
        labels = listed(map(show, classes), most=10)
        return f"{self.target!r} has {counted(len(classes), 'class', 'classes')} ({labels})"

    def _sections(self) -> Iterator[str]:
        facts = self.to_dict()
        kinds = {"categorical": len(facts["categorical"]), "date": len(facts["dates"])}
        kinds["text"] = len(facts["prose"])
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
    -1 the last. Each argument is also an option of the command line.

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
    layout = header, skip_rows, separator, decimal, date_format
    several: Any = {"drop": drop, "categorical": categorical, "missing": missing}
    options = Options(target, (), (), *layout, (), encoding, sheet)
    return read_file(path, options._replace(**several))


def read_file(path: str | os.PathLike[str], options: Options) -> TableFile:
    """`read_table`, also for a file of labels alone (`narrow`) or of features alone (no target)."""
    options = options.checked()
    with opened(path, options) as sheet:
        return _interpret(os.fspath(path), sheet, options)


def _interpret(path: str, sheet: Sheet, options: Options) -> TableFile:
    given, names, columns, notes = sheet.given_names, sheet.names, sheet.columns(), sheet.notes
    dropped = find_columns(options.drop, given, "drop")
    sheet.nominal |= set(find_columns(options.categorical, given, "categorical"))
    typist, target, y = Typist(sheet, options, notes), "", np.empty(0)
    if options.target is not None:
        target = names[j := find_column(options.target, given, "target")]
        if j in dropped:
            raise ValueError(f"{option('drop')} names the target, {target!r}")
        if options.target == -1 and target.lower() not in (*TARGET_NAMES, "y"):
            for fix in (option("target", name) for name in names if name.lower() in TARGET_NAMES):
                notes.append(f"The target is the last column; for another, give {fix}.")
        y = typist.target(j, columns[j])

    kept = [j for j, name in enumerate(names) if name != target and j not in dropped]
    if options.narrow:
        kept, dropped = [], [j for j, name in enumerate(names) if name != target]
    elif not kept:
        raise ValueError(f"no column is left for features; is the {option('separator')} right?")
    elif dropped:
        notes.append(f"Left out, as asked: {listed(repr(names[j]) for j in dropped)}.")
    features = {names[j]: typist.feature(j, columns[j]) for j in kept}
    others = {names[j]: typist.aside(j, columns[j]) for j in dropped}
    others |= {name: features.pop(name) for name in _naming_columns(features, typist.kinds, notes)}
    rows = sheet.cells.index
    X, left_out = (
        pd.DataFrame(c, rows, copy=False).reset_index(drop=True) for c in (features, others)
    )
    X = spread_vectors(X, "the table")
    return TableFile(path, X, y, target, tuple(names), left_out, rows.to_numpy(), tuple(notes))


def _naming_columns(X: dict[str, pd.Series], kinds: dict[str, Kind], notes: list[str]) -> list[str]:
    """The columns to leave out. In a file sorted by label, a row's number gives its label away."""
    numeric = [name for name, column in X.items() if column.dtype.kind in "iuf"]
    certain, doubtful = row_numbers(numeric, [X[name].to_numpy() for name in numeric])
    kinds = kinds | {numeric[j]: "row number" for j in certain}
    naming = [name for name in X if kinds.get(name) in NAMES_ROWS]
    suspects = [numeric[j] for j in doubtful]
    if len(naming) == len(X):
        naming, suspects = [], naming
    notes += [f"Left out {name!r}, {NAMES_ROWS[kinds[name]]}." for name in naming]
    drop = option("drop")
    notes += [f"Column {name!r} may only name the rows; {drop} leaves it out." for name in suspects]
    return naming
