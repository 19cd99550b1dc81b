"""The options that several commands share."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

from ...learners.named.registry import CLASSIFIERS

TASKS = (
    *("two-clumps", "two-or-more-clumps"),
    *(f"tic{level}" for level in range(1, 7)),
    *("handwriting", "digits"),
)
ESTIMATORS = ("neighbors", "doubt", "gca", "cover", "gzip", "gzip-labels")
#: The options that go to `read_table`.
READING = (
    *("target", "drop", "categorical", "header", "skip_rows", "separator"),
    *("decimal", "date_format", "missing", "encoding", "sheet"),
)
LEARNERS = ", ".join(CLASSIFIERS)
TASK_HELP = "two-clumps, two-or-more-clumps, tic1 ... tic6, handwriting or digits"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def add_representations(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        action="append",
        default=[],
        metavar="NAME=a,b,c",
        help="a representation made of columns of one file; repeat it for each",
    )
    add_list(parser, "--only", "the representations to use, in this order")
    add_labels(parser)
    parser.add_argument("--strokes", metavar="FILE", help="a UNIPEN file for the handwriting task")


def add_labels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        metavar="FILE",
        help="the labels, for .npy and .npz files or tables that have none: "
        "a .npy file, text with a label on each line, or a table",
    )


def add_run(parser: argparse.ArgumentParser, cluster: bool) -> None:
    add = parser.add_argument_group("running and output").add_argument
    add("--seed", type=number(int, above=-1), default=0, metavar="N", help="default: 0")
    add("--jobs", type=_jobs, default=-1, metavar="N", help="how many cores to use (default: all)")
    if cluster:
        add("--scheduler", metavar="ADDRESS", help="run on the dask cluster at this address")
    add("--json", action="store_true", help="print one JSON object")
    add("--plot", metavar="FILE", help="save a plot, as .png, .svg or .pdf")


def add_reading(parser: argparse.ArgumentParser, labelled: bool = True) -> None:
    about = "A COLUMN is a name or a position: 1 is the first, and -1 the last."
    add = parser.add_argument_group("reading files", about).add_argument
    if labelled:
        add("--target", metavar="COLUMN", help="the labels (default: the last column)")
        add("--drop", action="append", metavar="COLUMNS", help="leave out columns: a,b or 2-5")
        add("--categorical", action="append", metavar="COLUMNS", help="read them as categories")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    add("--skip-rows", action="extend", type=_rows, metavar="ROWS", help="leave out rows: 2,7-9")
    add(
        "--separator",
        "--sep",
        type=lambda text: _SEPARATOR_NAMES.get(text, text),
        metavar="CHAR",
        help="what separates cells: a character, tab or space",
    )
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    add("--missing", action="append", metavar="TEXT", help="another spelling of a missing cell")
    add("--encoding", metavar="NAME", help="of text files (default: UTF-8)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")


def add_list(
    parser: argparse.ArgumentParser, option: str, about: str, choices: Sequence[str] = ()
) -> None:
    def names(text: str) -> list[str]:
        given = [name.strip() for name in text.split(",")]
        if choices and not set(given) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {', '.join(choices)}, not {text!r}")
        return given

    if choices:
        about += f": {', '.join(choices)}"
    parser.add_argument(option, action="extend", type=names, metavar="NAMES", help=about)


def number(kind: type, above: float) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        try:
            if above < kind(text) < float("inf"):
                return kind(text)
        except ValueError:
            pass
        wanted = f"a whole number from {above + 1}" if kind is int else f"a number above {above}"
        raise argparse.ArgumentTypeError(f"must be {wanted}, not {text!r}")

    return read


def _jobs(text: str) -> int:
    return -1 if text == "-1" else int(number(int, above=0)(text))


def _rows(text: str) -> list[int]:
    rows: list[int] = []
    for part in text.split(","):
        first, _, last = part.partition("-")
        start, stop = (number(int, above=0)(end) for end in (first, last or first))
        if not 0 <= stop - start < 10**7:
            raise argparse.ArgumentTypeError(f"{part!r} is not a range of under 10 million rows")
        rows += range(start, stop + 1)
    return rows
