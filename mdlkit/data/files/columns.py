"""Giving each column its type: numbers, dates or categories."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, show
from ..._support.report import counted, listed
from .dates import as_dates
from .numbers import BLANK, NO_NUMBER, decimal_mark, number, without_unit

#: Text among numbers is taken for a slip where numbers fill this share and have this many values.
MOSTLY, MANY = 0.8, 10


@dataclass(frozen=True)
class Typist:
    """Types the columns of one table, and adds to `notes` what the user might not expect."""

    decimal: str | None
    date_format: str | None
    missing: Collection[str]
    notes: list[str]

    def feature(self, column: pd.Series, categorical: bool) -> pd.Series:
        """Floats, dates or categories, with NaN where a cell is missing."""
        if categorical or column.dtype.kind not in "iufmM":
            text = self._text(column)
            amounts = None if categorical else self._amounts(text)
            column = self._dates(text) if amounts is None and not categorical else amounts
            if column is None:
                self._note_near_twins(text)
                return text
        elif self.missing:
            column = column.mask(column.isin([number(cell, ".") for cell in self.missing]))
        if column.dtype.kind == "f" and (infinite := np.isinf(column.values)).any():
            raise ValueError(
                f"column {column.name!r} holds infinity in row {column.index[infinite.argmax()]}; "
                f"read it as missing with --missing={column[infinite].iloc[0]}"
            )
        return column

    def target(self, column: pd.Series, categorical: bool) -> Array:
        """Integers, floats or strings. Only a blank or a question mark is a missing label."""
        text = self._text(column)
        if len(absent := text.index[text.isna()]):
            rows = f"{'row' if len(absent) == 1 else 'rows'} {listed(absent)}"
            raise ValueError(
                f"the target {column.name!r} is missing in {rows}; "
                "fill it in, leave such rows out with --skip-rows, or choose another --target"
            )
        labels = text.dtype.categories.tolist()
        codes: Array = text.array.codes
        values = self._values(text, labels)
        # "01" and "1" are two labels; "1.0" and "1" are one.
        padded = len(set(values)) < len(values) and any(re.match(r"0\d", s) for s in labels)
        if None not in values and not padded:
            numbers = np.array(values)
            if np.all(np.abs(numbers) < 2**53) and np.all(numbers % 1 == 0):
                return numbers.astype(np.int64)[codes]
            if not categorical and np.any(np.isfinite(numbers) & (np.abs(numbers) < 2**53)):
                return numbers[codes]
        if not categorical:
            self._check_mixture(text, labels, values, "--categorical")
        for label in (label for label in labels if label in NO_NUMBER and label.strip("-.")):
            rows = counted(int((text == label).sum()), "row")
            self.notes.append(f"The label {label!r} ({rows}) is a class, not a missing value.")
        self._note_near_twins(text)
        return np.array(labels, dtype=object)[codes]

    def _text(self, column: pd.Series) -> pd.Series:
        """The column as categories, spelled one way."""
        codes, found = column.array.factorize()
        spelled = [_spell(cell) for cell in found.tolist()]
        if {cell.lower() for cell in spelled} <= {"true", "false", *BLANK}:
            spelled = [cell.capitalize() for cell in spelled]
        levels = sorted(set(spelled) - {*BLANK, *self.missing})
        index = {level: i for i, level in enumerate(levels)}
        codes = np.array([*(index.get(cell, -1) for cell in spelled), -1])[codes]
        categories = pd.Categorical.from_codes(codes, pd.Index(levels, object), validate=False)
        return pd.Series(categories, column.index, name=column.name, copy=False)

    def _amounts(self, text: pd.Series) -> pd.Series | None:
        cells = [cell for cell in text.dtype.categories if cell not in NO_NUMBER]
        if any(re.fullmatch(r"\d{16,}", cell) for cell in cells):
            return None  # identifiers, which a float would merge
        if not cells and len(text.dtype.categories):
            return None
        stripped = without_unit(cells)
        values = self._values(text, stripped[0] if stripped else cells)
        if None in values:
            self._check_mixture(text, cells, values, "--missing or --categorical")
            return None
        if stripped:
            self.notes.append(f"Column {text.name!r} is read as numbers of {stripped[1]!r}.")
        return _lookup(text, pd.Series(values, cells, dtype=float))

    def _values(self, text: pd.Series, cells: list[str]) -> list[float | None]:
        """The number in each cell, under the decimal mark of the column or else of the file."""
        mark = decimal_mark(cells) or self.decimal
        values = [number(cell, mark or ".") for cell in cells]
        if mark is None and None not in values:
            for cell in cells:
                if "," in cell:
                    raise ValueError(
                        f"{cell!r} in column {text.name!r} may hold a decimal comma or a "
                        "thousands separator; give --decimal , or --decimal ."
                    )
        return values

    def _check_mixture(
        self, text: pd.Series, cells: list[str], values: list[float | None], options: str
    ) -> None:
        words = [cell for cell, value in zip(cells, values, strict=True) if value is None]
        if len(words) in (0, len(cells)):
            return
        stray = text.isin(words)
        first = f"{show(text[stray].iloc[0])} in row {stray.idxmax()}"
        if len(cells) - len(words) > MANY and stray.sum() <= (1 - MOSTLY) * text.count():
            if options == "--categorical" and len(cells) < len(text) / 10:
                return  # a target with many classes, some of them numbers
            raise ValueError(
                f"column {text.name!r} holds numbers, but also {first}; "
                f"mend it, or use {options} (or --skip-rows, if that row is not data)"
            )
        self.notes.append(
            f"Column {text.name!r} mixes numbers with text, such as {first}, "
            "and is read as categories."
        )

    def _dates(self, text: pd.Series) -> pd.Series | None:
        cells = [cell for cell in text.dtype.categories if cell not in NO_NUMBER]
        if (dates := as_dates(cells, text.name, self.date_format)) is not None:
            return _lookup(text, dates)
        if max(20, len(text) / 2) < len(cells) < len(text):
            self.notes.append(
                f"Column {text.name!r} is read as text, with {len(cells):,} different values "
                f"such as {show(cells[0])}; --drop leaves it out."
            )
        return None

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


def _spell(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(unicodedata.normalize("NFC", str(cell)).split())


def _lookup(text: pd.Series, values: pd.Series) -> pd.Series:
    by_code = values.reindex([*text.dtype.categories, None]).to_numpy()
    return pd.Series(by_code[text.array.codes], text.index, name=text.name)
