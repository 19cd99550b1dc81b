"""The options of ``mdlkit change``."""

import argparse

from .shared import (
    TASK_HELP,
    add_reading,
    add_representations,
    add_run,
    number,
)

SUMMARY = "Tell whether a change reduces dimensionality or randomness."


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="TASK | FILE", help=f"BEFORE and AFTER, or {TASK_HELP}")
    add_representations(parser)
    add(
        "--method",
        "--hypotheses",
        choices=("tree", "dnf", "spheres", "table"),
        default="tree",
        help="the class of hypotheses to search (default: tree)",
    )
    add(
        "--time-limit",
        type=number(float, above=0),
        default=10.0,
        metavar="SECONDS",
        help="for all the searches (default: 10)",
    )
    add_run(parser, cluster=False)
    add_reading(parser)
