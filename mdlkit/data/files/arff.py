"""Weka's ARFF, and KEEL's dialect of it."""

import re

import pandas as pd

from ..._support.checks import show
from ..._support.extras import require
from .options import Options
from .sheet import Sheet

#: How such a file starts, whatever its name.
START = re.compile(r"(\s*+%.*+\n)*+\s*+@relation\b", re.IGNORECASE)

_QUOTED = r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)[ \t]*(.*?)[ \t]*$")
_WEIGHT = re.compile(r"(?m),[ \t]*\{[ \t]*[0-9.eE+-]+[ \t]*\}[ \t]*$")
#: The fields of Java's date patterns, in the words of `datetime.strptime`.
_FIELDS = {"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"}
_FIELDS |= {"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}
_FIELDS |= {"EEEE": "%A", "E": "%a", "Z": "%z", "X": "%z", "z": "%Z"}


def read_arff(text: str, options: Options) -> Sheet:
    """Put the file in the part of the format that liac-arff knows, and let it read that."""
    arff = require("arff", "arff", "reading ARFF")
    text = _outside_quotes(r"(?<![^\s}'\"])%.*", "", text)  # comments, also after a row
    head, *body = re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1)
    declared = _ATTRIBUTE.findall(head)
    if not (body and declared):
        raise ValueError("an ARFF file has lines that start with @attribute, and then @data")
    rows, weights = _WEIGHT.subn("", body[0].replace("<null>", "?"))
    if "\t" in rows:
        rows = re.sub(r"(?m)^[ \t]+|[ \t]+$", "", rows)
        rows = _outside_quotes(r"[ \t]*,[ \t]*|\t[ \t]*", ",", rows)
    lines = "".join(f"@attribute {name} {_plain_type(kind)}\n" for name, kind in declared)
    padding = "\n" * max(
        head.count("\n") - len(declared) - 1, 0
    )  # so that errors count lines right
    content = arff.loads(f"@relation table\n{lines}{padding}@data{rows}")

    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    for name, (_, kind) in zip(frame, declared, strict=True):
        if kind.lower().startswith("date"):
            frame[name] = _dates(frame[name], kind[4:].strip())
    sheet = Sheet.typed(frame, options)
    sheet.nominal = {j for j, (_, kind) in enumerate(declared) if kind.startswith("{")}
    if weights:
        sheet.notes.append("The file gives weights to its rows. They are ignored.")
    return sheet


def _outside_quotes(pattern: str, replacement: str, text: str) -> str:
    return re.sub(rf"({_QUOTED})|{pattern}", lambda match: match[1] or replacement, text)


def _plain_type(kind: str) -> str:
    """It knows no dates and none of KEEL's ranges, and cuts the fraction off an "integer"."""
    word = re.split(r"[\s\[]", kind.lower(), maxsplit=1)[0]
    return {"date": "string", "integer": "numeric", "real": "numeric"}.get(word, kind)


def _dates(column: pd.Series, pattern: str) -> pd.Series:
    def field(match: re.Match[str]) -> str:
        return match[1] or _FIELDS.get(match[0]) or _FIELDS.get(match[2], match[0])

    bare = pattern[1:-1].replace("\\", "") if pattern[:1] in ("'", '"') else pattern
    form = re.sub(r"'([^']+)'|([A-Za-z])\2*", field, bare) or "ISO8601"
    dates = pd.to_datetime(column, format=form, utc=True, errors="coerce")
    for cell in column[dates.isna()].dropna():
        raise ValueError(
            f"{show(cell)} in column {column.name!r} does not fit its date pattern, "
            f"{bare or 'ISO 8601'}"
        )
    return dates
