"""The commands and their options. Nothing heavy is imported here."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

TASKS = (
    *("two-clumps", "two-or-more-clumps"),
    *(f"tic{level}" for level in range(1, 7)),
    *("handwriting", "digits"),
)
ESTIMATORS = ("neighbors", "gca", "cover", "gzip", "gzip-labels")
#: The options that go to `read_table`.
READING = (
    *("target", "drop", "categorical", "header", "skip_rows", "separator"),
    *("decimal", "date_format", "missing", "encoding", "sheet"),
)
_LEARNERS = "id3, pt1, cart, knn, logistic, forest"
_TASK_HELP = "two-clumps, two-or-more-clumps, tic1 ... tic6, handwriting or digits"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any) -> None:
        from importlib.metadata import version

        print("mdlkit", version("mdlkit"))
        parser.exit()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments, or a ValueError that names the mistake."""
    parser = _Parser(
        prog="mdlkit",
        description="Description length: rank representations, explain a change, "
        "estimate concept complexity.",
        epilog="Try: mdlkit rank two-clumps",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (summary, add_options) in _COMMANDS.items():
        add_options(commands.add_parser(name, help=summary, description=summary))
    arguments, rest = parser.parse_known_args(argv)
    # argparse takes no more files once an option has come between them.
    if rest and ("inputs" not in arguments or any(word.startswith("-") for word in rest)):
        parser.prog += f" {arguments.command or ''}".rstrip()
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        arguments.inputs += rest
    if arguments.command is None:
        parser.error(f"give a command: {', '.join(_COMMANDS)}")
    return arguments


def _rank(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="TASK | FILE", help=f"a file each, or {_TASK_HELP}")
    _add_representations(parser)
    add(
        "--method",
        choices=("prequential", "acr", "cv", "holdout"),
        default="prequential",
        help="prequential codelength (default), Saxena's ACR, or accuracy",
    )
    _add_list(
        parser,
        "--learner",
        f"{_LEARNERS} (default: id3); give several to choose the learner too",
    )
    add("--groups", metavar="COLUMN", help="who produced each row; no group trains its own model")
    add(
        "--precision",
        type=_number(float, above=0),
        metavar="STEP",
        help="the target is a number, to be sent in steps of this size; "
        "the learners are then cart (default), knn, linear and forest",
    )
    add("--alpha", type=_number(float, above=0), metavar="LEVEL", help="the level of the tests")
    add(
        "--code",
        choices=("errors", "probabilities"),
        help="with prequential: rank by errors (default), or by log-loss, which suits rare classes",
    )
    add("--as-published", action="store_true", help="with acr: the dissertation's own rules")
    _add_run(parser, cluster=True)
    _add_reading(parser)


def _change(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="TASK | FILE", help=f"BEFORE and AFTER, or {_TASK_HELP}")
    _add_representations(parser)
    add(
        "--method",
        "--hypotheses",
        choices=("tree", "dnf", "spheres", "table"),
        default="tree",
        help="the class of hypotheses to search (default: tree)",
    )
    add(
        "--time-limit",
        type=_number(float, above=0),
        default=10.0,
        metavar="SECONDS",
        help="for all the searches (default: 10)",
    )
    _add_run(parser, cluster=False)
    _add_reading(parser)


def _complexity(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="FILE", help="labelled tables")
    _add_list(parser, "--method", "only these estimates", ESTIMATORS)
    parser.add_argument(
        "--time-limit",
        type=_number(float, above=0),
        metavar="SECONDS",
        help="for the smallest cover (default: 1, or 10 with --method)",
    )
    _add_run(parser, cluster=False)
    _add_reading(parser)


def _study(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="*", metavar="FILE", help="data sets; by default, generated concepts")
    add(
        "--concepts",
        "--count",
        type=_number(int, above=0),
        metavar="N",
        help="how many concepts to generate (default: 100)",
    )
    add("--preset", choices=("paper", "wide"), help="the generated concepts (default: paper)")
    _add_list(
        parser,
        "--learner",
        "adaboost-spheres, adaboost-stumps, gca, cart, knn (the default five), "
        "id3, pt1, logistic, forest",
    )
    _add_list(parser, "--method", "the estimators", ESTIMATORS)
    _add_run(parser, cluster=True)
    _add_reading(parser)


def _kraft(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("--lengths", nargs="+", metavar="N", help="the lengths of the codewords")
    given.add_argument("--words", nargs="+", metavar="W", help="the codewords")
    parser.add_argument(
        "--radix",
        type=_number(int, above=1),
        help="the number of letters (default: 2, or as many as the words use)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


_COMMANDS = {
    "rank": ("Rank representations of the same labelled rows.", _rank),
    "change": ("Tell whether a change reduces dimensionality or randomness.", _change),
    "complexity": ("Estimate how hard the concept in a table is.", _complexity),
    "study": ("Correlate concept complexity with the error of learners.", _study),
    "kraft": ("Check lengths or codewords against Kraft's inequality.", _kraft),
}


def _add_representations(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        action="append",
        default=[],
        metavar="NAME=a,b,c",
        help="a representation made of columns of one file; repeat it for each",
    )
    _add_list(parser, "--only", "the representations to use, in this order")
    parser.add_argument("--strokes", metavar="FILE", help="a UNIPEN file for the handwriting task")


def _add_run(parser: argparse.ArgumentParser, cluster: bool) -> None:
    add = parser.add_argument_group("running and output").add_argument
    add("--seed", type=_number(int, above=-1), default=0, metavar="N", help="default: 0")
    add("--jobs", type=_jobs, default=-1, metavar="N", help="how many cores to use (default: all)")
    if cluster:
        add("--scheduler", metavar="ADDRESS", help="run on the dask cluster at this address")
    add("--json", action="store_true", help="print one JSON object")
    add("--plot", metavar="FILE", help="save a plot, as .png, .svg or .pdf")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    about = "A COLUMN is a name or a position: 1 is the first, and -1 the last."
    add = parser.add_argument_group("reading files", about).add_argument
    add("--target", metavar="COLUMN", help="the labels (default: the last column)")
    add("--drop", action="append", metavar="COLUMNS", help="leave out columns: a,b or 2-5")
    add("--categorical", action="append", metavar="COLUMNS", help="read columns as categories")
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


def _add_list(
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


def _number(kind: type, above: float) -> Callable[[str], Any]:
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
    return -1 if text == "-1" else int(_number(int, above=0)(text))


def _rows(text: str) -> list[int]:
    rows: list[int] = []
    for part in text.split(","):
        first, _, last = part.partition("-")
        start, stop = (_number(int, above=0)(end) for end in (first, last or first))
        if not 0 <= stop - start < 10**7:
            raise argparse.ArgumentTypeError(f"{part!r} is not a range of under 10 million rows")
        rows += range(start, stop + 1)
    return rows
