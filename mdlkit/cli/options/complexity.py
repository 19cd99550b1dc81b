"""The options of ``mdlkit complexity``."""

import argparse

from .rank import add_rows
from .shared import (
    ESTIMATORS,
    LEARNERS,
    add_labels,
    add_list,
    add_reading,
    add_run,
    number,
)

SUMMARY = "Estimate how hard a table is to learn, and which labels are wrong."


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="FILE", help="labelled tables, or arrays")
    add_labels(parser)
    add_list(parser, "--learner", f"one of {LEARNERS} (default: mixture)")
    add_rows(parser)
    add_list(parser, "--method", "only these estimates", ESTIMATORS)
    parser.add_argument(
        "--time-limit",
        type=number(float, above=0),
        metavar="SECONDS",
        help="for the smallest cover (default: 1, or 10 with --method)",
    )
    add_run(parser, cluster=False)
    add_reading(parser)
