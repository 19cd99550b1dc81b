"""Dates as people write them."""

import re

import pandas as pd

from .options import option

_SHAPE = re.compile(r"(\d{4}|\d\d?|[A-Za-z]{3,9})[-/. ](\d\d?,?|[A-Za-z]{3,9})[-/. ]\d{2,4}")
_DAY_FIRST = ("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y")
_SHORT_YEARS = ("%d/%m/%y", "%m/%d/%y", "%d-%b-%y")
_MONTH_FIRST = ("%m/%d/%Y", "%m-%d-%Y", "%b %d, %Y", "%B %d, %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_FORMATS = [day + time for day in _DAY_FIRST + _MONTH_FIRST + _SHORT_YEARS for time in _TIMES]


def as_dates(cells: pd.Index, name: str, date_format: str | None) -> pd.Index | None:
    """The date in each cell, in UTC, if one format fits them all."""
    if date_format and (dates := _parse(cells, date_format)) is not None:
        return dates
    if cells.empty or not all(map(_SHAPE.match, cells[:100])):
        return None
    forms = ["ISO8601"] if cells[0][:4].isdigit() else _FORMATS
    fits = {form: dates for form in forms if (dates := _parse(cells, form)) is not None}
    if not fits:
        return None
    first, *others = fits.values()
    if not all(dates.equals(first) for dates in others):
        raise ValueError(
            f"dates such as {cells[0]!r} in column {name!r} may have the day or the month first; "
            f"give {' or '.join(option('date_format', form) for form in fits)}"
        )
    return first


def _parse(cells: pd.Index, form: str) -> pd.Index | None:
    for some in (cells[:1], cells):  # most formats fail at once
        dates = pd.to_datetime(some, format=form, utc=True, errors="coerce", cache=False)
        if dates.hasnans:
            return None
    return dates.tz_localize(None)
