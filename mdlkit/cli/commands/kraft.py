"""``mdlkit kraft``."""

from argparse import Namespace

from ...codes.analysis.kraft import kraft_check
from ..output import publish


def run(arguments: Namespace) -> None:
    """Check the lengths or the words, which spaces or commas separate."""
    given = " ".join(arguments.words or arguments.lengths).replace(",", " ").split()
    if not given or "" in (arguments.words or ()):
        raise ValueError("a codeword or a length is empty")
    code = given if arguments.words else [_length(text) for text in given]
    publish(arguments, kraft_check(code, radix=arguments.radix))


def _length(text: str) -> float:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise ValueError(f"--lengths takes numbers, not {text!r}") from None
