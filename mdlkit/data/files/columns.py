"""Giving each column its type: numbers, dates, categories or free text."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, show
from ..._support.report import counted, listed
from ..containers import holds_vectors
from ..kinds import Kind, text_kind
from .dates import as_dates
from .numbers import BLANK, NO_NUMBER, decimal_mark, faithful, is_number, number, without_unit
from .options import Options, option
from .sheet import GLANCE, Sheet, recurs

#: Text among numbers is taken for a slip where numbers fill this share and have this many values.
MOSTLY, MANY = 0.8, 10


@dataclass(frozen=True)
class Typist:
    """Types the columns of one table, and adds to `notes` what the user might not expect."""

    sheet: Sheet
    options: Options
    notes: list[str]
    #: The kind of each column of text.
    kinds: dict[str, Kind] = field(default_factory=dict)

    def feature(self, j: int, column: pd.Series) -> pd.Series:
        """Numbers, dates, categories, vectors, or text if it is prose or differs in every row."""
        nominal, textual = j in self.sheet.nominal, j in self.sheet.text
        self._check_readable(j, column)
        if column.dtype == object and holds_vectors(column):
            return column
        if column.dtype.kind == "M":
            column = column.dt.tz_convert(None) if column.dt.tz else column
        if column.dtype.kind in "iufmM" and not nominal:
            absent = [number(cell, ".") for cell in self.options.missing]
            return column.mask(column.isin(absent)) if absent else column
        if not nominal and (typed := self._seldom_recurring(column)) is not None:
            return typed
        text = self._text(column)
        levels = text.dtype.categories
        cells = levels[~levels.isin(NO_NUMBER)]
        if nominal or (cells.empty and not levels.empty):
            return text
        values = None if textual else self._amounts(text, cells.tolist())
        if values is None:
            values = as_dates(cells, text.name, self.options.date_format)
        if values is not None:
            by_code = pd.Series(values, cells).reindex([*levels, None]).to_numpy()
            return pd.Series(by_code[text.array.codes], text.index, name=text.name)
        if self._is_free_text(text, levels):
            return text.astype(object)
        if max(20, len(text) / 2) < len(cells):
            self.notes.append(
                f"Column {text.name!r} is read as categories, with {len(cells):,} different "
                f"values such as {show(cells[0])}; {option('drop')} leaves it out."
            )
        self._note_near_twins(text)
        return text

    def aside(self, j: int, column: pd.Series) -> pd.Series:
        """A column that was left out, and so must not stop the reading or add to the notes."""
        try:
            return replace(self, notes=[]).feature(j, column)
        except ValueError:
            return column

    def target(self, j: int, column: pd.Series) -> Array:
        """Integers, floats or strings. Only a blank or a question mark is a missing label."""
        self._check_readable(j, column)
        if column.dtype == object and holds_vectors(column):
            raise ValueError(f"the target {column.name!r} holds lists; give a {option('target')}")
        nominal = j in self.sheet.nominal | self.sheet.text
        plain = column.dtype.kind in "iuf" and not (nominal or self.options.missing)
        text = column if plain and column.abs().max() < 2**53 else self._text(column)
        if len(absent := text.index[text.isna()]):
            raise ValueError(
                f"the target {column.name!r} is missing in row{'s' * (len(absent) > 1)} "
                f"{listed(absent)}; fill it in, leave such rows out with {option('skip_rows')}, "
                f"or choose another {option('target')}"
            )
        if text is column:
            return _whole_if_possible(column.to_numpy())
        labels, codes = text.dtype.categories.tolist(), text.array.codes
        values = self._values(text, labels)
        # "01" and "1" are two labels; "1.0" and "1" are one, unless they are declared to be text.
        padded = len(set(values)) < len(values) and any(re.match(r"0\d", s) for s in labels)
        if None not in values and (faithful(labels) if nominal else not padded):
            numbers = _whole_if_possible(np.array(values))
            if numbers.dtype.kind == "i" or (not nominal and np.any(np.abs(numbers) < 2**53)):
                return numbers[codes]  # type: ignore[no-any-return]
        if not nominal and len(labels) >= len(text) / 10:  # or classes, some of them numbers
            self._check_mixture(text, labels, values, option("categorical"))
        for label in (label for label in labels if label in NO_NUMBER and label.strip("-.")):
            rows = counted(int((text == label).sum()), "row")
            self.notes.append(f"The label {label!r} ({rows}) is a class, not a missing value.")
        self._note_near_twins(text)
        return np.array(labels, dtype=object)[codes]  # type: ignore[no-any-return]

    def _check_readable(self, j: int, column: pd.Series) -> None:
        if j in self.sheet.unreadable:
            raise ValueError(f"in column {column.name!r}, {self.sheet.unreadable[j]}")

    def _seldom_recurring(self, column: pd.Series) -> pd.Series | None:
        """A short cut for times, keys and prose, which have too many values to visit in Python."""
        if pd.api.types.infer_dtype(column) != "string" or recurs(column):
            return None
        if any(
            map(is_number, top := column.head(GLANCE).dropna().head(100).tolist())
        ) or without_unit(top):
            return None
        column = column.str.strip()
        column = column.mask(column.isin([*BLANK, *self.options.missing]))
        cells = column[~column.isin(NO_NUMBER)].dropna()
        if (dates := as_dates(pd.Index(cells), column.name, self.options.date_format)) is not None:
            return pd.Series(dates, cells.index, name=column.name).reindex(column.index)
        # A sample can show that there are enough sentences for prose, but not that keys all differ.
        levels = column.iloc[:: len(column) // GLANCE + 1].dropna().unique()
        if text_kind(levels, len(column)) != "prose":
            levels = column.dropna().unique()
        return column if self._is_free_text(column, levels) else None

    def _is_free_text(self, column: pd.Series, levels: Any) -> bool:
        self.kinds[column.name] = text_kind(levels, len(column))
        return self.kinds[column.name] != "category"

    def _text(self, column: pd.Series) -> pd.Series:
        """The column as categories, spelled one way."""
        codes, found = column.array.factorize()
        spelled = [_spell(cell) for cell in found.tolist()]
        if all(cell.lower() in ("true", "false", *BLANK) for cell in spelled):
            spelled = [cell.capitalize() for cell in spelled]
        levels = pd.Index(sorted(set(spelled) - {*BLANK, *self.options.missing}), object)
        codes = np.append(levels.get_indexer(pd.Index(spelled, object)), -1)[codes]
        categories = pd.Categorical.from_codes(codes, levels, validate=False)
        return pd.Series(categories, column.index, name=column.name, copy=False)

    def _amounts(self, text: pd.Series, cells: list[str]) -> Array | None:
        if any(len(cell) > 15 and cell.isdigit() for cell in cells):
            return None  # identifiers, which a float would merge
        stripped = without_unit(cells)
        values = self._values(text, stripped[0] if stripped else cells)
        if None in values:
            fix = f"{option('missing')} or {option('categorical')}"
            self._check_mixture(text, cells, values, fix)
            return None
        if stripped:
            self.notes.append(f"Column {text.name!r} is read as numbers of {stripped[1]!r}.")
        return np.array(values, float)

    def _values(self, text: pd.Series, cells: list[str]) -> list[float | None]:
        """The number in each cell, under the decimal mark of the column or else of the file."""
        mark = decimal_mark(cells) or self.sheet.decimal
        values = [number(cell, mark or ".") for cell in cells]
        if mark is None and None not in values:
            for cell in (cell for cell in cells if "," in cell):
                raise ValueError(
                    f"{cell!r} in column {text.name!r} may hold a decimal comma or a thousands "
                    f"separator; give {option('decimal', ',')} or {option('decimal', '.')}"
                )
        return values

    def _check_mixture(
        self, text: pd.Series, cells: list[str], values: list[float | None], fix: str
    ) -> None:
        words = [cell for cell, value in zip(cells, values, strict=True) if value is None]
        if len(words) in (0, len(cells)):
            return
        stray = text.isin(words)
        first = f"{show(text[stray].iloc[0])} in row {stray.idxmax()}"
        if len(cells) - len(words) > MANY and stray.sum() <= (1 - MOSTLY) * text.count():
            raise ValueError(
                f"column {text.name!r} holds numbers, but also {first}; "
                f"mend it, or use {fix} (or {option('skip_rows')}, if that row is not data)"
            )
        self.notes.append(
            f"Column {text.name!r} mixes numbers with text, such as {first}, and is read as text."
        )

    def _note_near_twins(self, text: pd.Series) -> None:
        seen: dict[str, str] = {}
        for cell in text.dtype.categories:
            key = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
            if len(key) > 1 and seen.setdefault(key, cell) != cell:
                self.notes.append(
                    f"In column {text.name!r}, {show(seen[key])} and {show(cell)} "
                    "count as different values."
                )
                return


def _whole_if_possible(numbers: Array) -> Array:
    whole = np.abs(numbers).max() < 2**53 and np.array_equal(numbers, np.trunc(numbers))
    return numbers.astype(np.int64 if whole else float)


def _spell(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(unicodedata.normalize("NFC", str(cell)).split())
