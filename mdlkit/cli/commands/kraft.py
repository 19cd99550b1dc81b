"""``mdlkit kraft``."""

import re
from argparse import Namespace
from typing import Any

from ...codes.analysis.kraft import kraft_check
from ..output import publish


def run(arguments: Namespace) -> None:
    """Check the formula, or the lengths or words, which spaces or commas separate."""
    if arguments.over and arguments.formula is None:
        raise ValueError("--over goes with --formula")
    over = dict(map(_range, arguments.over)) or None
    code = _listed(arguments) if arguments.formula is None else arguments.formula
    publish(arguments, kraft_check(code, radix=arguments.radix, over=over))


def _listed(arguments: Namespace) -> list[Any]:
    given = " ".join(arguments.words or arguments.lengths).replace(",", " ").split()
    if not given or "" in (arguments.words or ()):
        raise ValueError("a codeword or a length is empty")
    return given if arguments.words else [_length(text) for text in given]


def _length(text: str) -> float:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise ValueError(f"--lengths takes numbers, not {text!r}") from None


def _range(text: str) -> tuple[str, Any]:
    if not (found := re.fullmatch(r"([A-Za-z])(?:=(-?\d{1,18})(?:\.\.(.*))?)?", text)):
        raise ValueError(f"--over takes a letter and its range, as in n=2 or k=0..n, not {text!r}")
    name, first, last = found[1], int(found[2] or 1), found[3]
    return name, (first, last) if last else first
