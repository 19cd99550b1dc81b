"""From the words of a command line to its arguments. Nothing heavy is imported here."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

_COMMANDS = ("rank", "columns", "change", "complexity", "study", "histogram", "segment", "kraft")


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
        "estimate concept complexity, choose bins and change points.",
        epilog="Try: mdlkit rank two-clumps",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in _COMMANDS:
        options = import_module(f".options.{name}", __package__)
        summary = options.SUMMARY
        options.add_options(commands.add_parser(name, help=summary, description=summary))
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
