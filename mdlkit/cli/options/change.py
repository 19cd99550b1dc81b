"""The options of ``mdlkit change``."""

import argparse

from .rank import add_rows
from .shared import (
    LEARNERS,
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
        default="tree",
        metavar="NAME",
        help=f"what sends the labels: tree (default), dnf, spheres, table, or one of {LEARNERS}",
    )
    add_rows(parser)
    add(
        "--exact",
        action=argparse.BooleanOptionalAction,
        help="whether the rows are the whole space, without noise (default: judged from the rows)",
    )
    add("--alpha", type=number(float, above=0), default=0.05, metavar="LEVEL", help="default: 0.05")
    add(
        "--time-limit",
        type=number(float, above=0),
        default=10.0,
        metavar="SECONDS",
        help="for the exact searches (default: 10)",
    )
    add_run(parser, cluster=False)
    add_reading(parser)
