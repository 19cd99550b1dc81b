"""How results print, in a terminal, in a notebook and as JSON."""

import base64
import dataclasses
import html
import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from .figures import picture

WIDTH = 88


@dataclasses.dataclass(frozen=True)
class Grid:
    """A table of text. The first `left` columns are names; the others are figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 1

    def text(self) -> str:
        lines = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(
                cell.ljust(width) if i < self.left else cell.rjust(width)
                for i, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        )

    def html(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            return "".join(
                f'<{tag} style="white-space:pre;text-align:{"left" if i < self.left else "right"}">'
                f"{_escape(cell)}</{tag}>"
                for i, cell in enumerate(cells)
            )

        body = "".join(f"<tr>{line('td', row)}</tr>" for row in self.rows)
        return (
            f"<table><thead><tr>{line('th', self.header)}</tr></thead><tbody>{body}</tbody></table>"
        )


class Report:
    """Base of the results. A subclass is a frozen dataclass that lists its `_sections`.

    If it has a method `plot`, a notebook shows the plot under the text.
    """

    def _sections(self) -> Iterable[str | Grid]:
        """Paragraphs and tables, in reading order."""
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(
            part.text()
            if isinstance(part, Grid)
            else textwrap.fill(
                printable(part), WIDTH, break_on_hyphens=False, break_long_words=False
            )
            for part in self._sections()
        )

    def _repr_html_(self) -> str:
        parts = [
            part.html() if isinstance(part, Grid) else f"<p>{_escape(part)}</p>"
            for part in self._sections()
        ]
        if hasattr(self, "plot") and (png := picture(self.plot)):
            source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            parts.append(f'<img src="{source}" alt="A plot of this result" style="max-width:100%">')
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def to_dict(self) -> dict[str, Any]:
        """The result's attributes as plain data, ready for `json.dumps`."""
        return _fields(self)


def plain(value: Any) -> Any:
    """`value` as dicts, lists, strings and finite numbers."""
    if isinstance(value, Report):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float | Fraction):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int | str):
        return value
    if dataclasses.is_dataclass(value):
        return _fields(value)
    if hasattr(value, "columns"):  # a DataFrame
        return plain(value.to_dict(orient="index"))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return str(value)


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a name cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def listed(items: Iterable[object], most: int = 8) -> str:
    """Items as a phrase: "a, b and c"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A count with its noun: "1 row", "2,000 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _fields(value: Any) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(value))
    return {name: plain(getattr(value, name)) for name in names if not name.startswith("_")}


def _escape(text: str) -> str:
    # Each dollar sign gets an element of its own, which keeps a notebook from typesetting $x$.
    return html.escape(text).replace("$", "<span>$</span>")
