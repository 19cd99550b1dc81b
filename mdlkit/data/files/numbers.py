"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import filterfalse

#: Missing in any column, the target included.
BLANK = ("", "?")
#: Missing among numbers. Among text each is a value like any other.
NO_NUMBER = (
    *("NA", "N/A", "na", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan", "NaT"),
    *("NULL", "null", "Null", "None", "none", "-", "--", ".", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"),
)

_GROUPING = {".": ", '", ",": ". '"}
_SPELLING = {
    mark: re.compile(
        rf"[+-]?(((\d+|[1-9]\d{{0,2}}([{grouping}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"(e[+-]?\d+)?|inf|infinity)",
        re.IGNORECASE | re.ASCII,
    )
    for mark, grouping in _GROUPING.items()
}
#: Most numbers are like this, and most words fail this: both are quick to test.
_PLAIN = re.compile(r"-?[0-9]++[.,]?+[0-9]*+")
_POSSIBLE = re.compile(r"[-+(]?([0-9.,' ]++([eE].*|[-)])?$|inf|Inf|INF|[0-9.,' ]*+[^\0-~])")
_ACCOUNTANTS_MINUS = re.compile(r"\((\d[\d., ]*)\)|(\d[\d., ]*)-")
_UNIT = re.compile(r"([+-]?)([$€£¥]) ?(-?\d[\d., ]*)|([+-]?\d[\d., ]*?)( ?[%$€£¥]| [^\d\s]+)")


def number(text: str, mark: str) -> float | None:
    """The value of `text` where `mark` is the decimal mark, or None if it is no number."""
    if not _POSSIBLE.match(text):
        return None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    if text.endswith((")", "-")) and (negative := _ACCOUNTANTS_MINUS.fullmatch(text)):
        text = "-" + (negative[1] or negative[2])
    if not _SPELLING[mark].fullmatch(text):
        return None
    for separator in _GROUPING[mark]:
        text = text.replace(separator, "")
    return float(text.replace(mark, "."))


def is_number(text: str) -> bool:
    """Whether `text` is a number with either decimal mark."""
    if not _POSSIBLE.match(text):
        return False
    return bool(_PLAIN.fullmatch(text)) or any(number(text, mark) is not None for mark in ".,")


def non_numbers(cells: Iterable[str]) -> list[str]:
    """The cells that are no number with either decimal mark."""
    return list(filterfalse(is_number, filterfalse(_PLAIN.fullmatch, cells)))


def faithful(cells: Iterable[str], mark: str = ".") -> bool:
    """Whether different texts lose nothing as numbers, as "007" would, or "1.1" beside "1.10"."""
    values = {cell: number(cell, mark) for cell in map(str.strip, cells)}
    numbers = {cell: value for cell, value in values.items() if value is not None}
    padded = any(re.match(r"0\d", cell) for cell in numbers)
    return len(set(numbers.values())) == len(numbers) and not padded


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that leads among cells with only one reading; None if there is no such cell."""
    lead = 0
    for cell in cells:
        if "." in cell or "," in cell:
            lead += (number(cell, ".") is not None) - (number(cell, ",") is not None)
            if abs(lead) == 100:
                break
    return None if lead == 0 else "." if lead > 0 else ","


def without_unit(cells: list[str]) -> tuple[list[str], str] | None:
    """The amounts and their unit, if every cell is like "$5", or "5%", or "5 kg"."""
    amounts, units = [], set()
    for cell in cells:
        if not (match := _UNIT.fullmatch(cell)):
            return None
        amounts.append(match[4] or match[1] + match[3])
        units.add(match[2] or match[5].strip())
    return (amounts, units.pop()) if len(units) == 1 and all(map(is_number, amounts)) else None
