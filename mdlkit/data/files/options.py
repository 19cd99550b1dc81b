"""How the user asks for a file to be read, and how a message names what to ask for."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from ..._support.checks import among, show
from ..._support.report import listed

Column = str | int
_FLAGS = ContextVar("flags", default=False)


class Options(NamedTuple):
    """The arguments of `read_table`. With `narrow`, one column is enough; `target` may be None."""

    target: Column | None = -1
    drop: Sequence[Column] = ()
    categorical: Sequence[Column] = ()
    header: bool | None = None
    skip_rows: Sequence[int] = ()
    separator: str | None = None
    decimal: str | None = None
    date_format: str | None = None
    missing: Sequence[str] = ()
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    narrow: bool = False

    def checked(self) -> "Options":
        """These options, with a list wherever several values may be given."""
        among(self.decimal, "decimal", (None, ".", ","))
        if self.separator is not None and len(self.separator) != 1:
            raise ValueError(f"separator must be one character, not {show(self.separator)}")
        given = {
            name: getattr(self, name) for name in ("drop", "categorical", "missing", "skip_rows")
        }
        lists: Any = {k: [v] if isinstance(v, str | int) else list(v) for k, v in given.items()}
        return self._replace(**lists)


@contextmanager
def speaking_in_flags() -> Iterator[None]:
    """Within this, messages name the options of the command line."""
    token = _FLAGS.set(True)
    try:
        yield
    finally:
        _FLAGS.reset(token)


def option(name: str, value: Any = None) -> str:
    """An option as the user would type it: ``skip_rows=[2]``, or ``--skip-rows 2``."""
    if not _FLAGS.get():
        return f"{name}={'' if value is None else repr(value)}"
    flag = f"--{'no-' if value is False else ''}{name.replace('_', '-')}"
    if isinstance(value, list):
        return f"{flag} {','.join(map(str, value))}"
    return f"{flag} {shlex.quote(value)}" if isinstance(value, str) else flag


def find_column(key: Column, names: Sequence[str], keyword: str) -> int:
    """The index of a column given by name, in any letter case, or by position from 1."""
    asked = option(keyword)
    if isinstance(key, str):
        for spell in (str, _loosely):
            found = [j for j, name in enumerate(names) if name and spell(name) == spell(key)]
            if len(found) > 1:
                places = listed(j + 1 for j in found)
                raise ValueError(f"columns {places} are named {key!r}; give {asked} a position")
            if found:
                return found[0]
        if not key.removeprefix("-").isdecimal():
            known = listed(map(show, names), most=12)
            raise ValueError(f"no column is named {key!r}, for {asked}; the columns are {known}")
    if not 1 <= abs(position := int(key)) <= len(names):
        raise ValueError(f"positions for {asked} run from 1 to {len(names)}, and {key} is not one")
    return position - 1 if position > 0 else len(names) + position


def find_columns(keys: Sequence[Column], names: Sequence[str], keyword: str) -> list[int]:
    """Like `find_column`; a key that names no column may be a list, "a,b", or a range, "2-5"."""
    found: list[int] = []
    for key in keys:
        whole = not isinstance(key, str) or _loosely(key) in map(_loosely, names)
        if not whole and "," in str(key):
            found += find_columns([part for part in str(key).split(",") if part], names, keyword)
        else:
            ends = None if whole else re.fullmatch(r"(\d+)-(\d+)", str(key))
            span = [int(end) for end in ends.groups()] if ends else [key]
            places = [find_column(end, names, keyword) for end in span]
            found += range(min(places), max(places) + 1)
    return list(dict.fromkeys(found))


def _loosely(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
