"""The options of ``mdlkit complexity``."""

import argparse

from .shared import (
    ESTIMATORS,
    add_list,
    add_reading,
    add_run,
    number,
)

SUMMARY = "Estimate how hard the concept in a table is."


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="FILE", help="labelled tables")
    add_list(parser, "--method", "only these estimates", ESTIMATORS)
    parser.add_argument(
        "--time-limit",
        type=number(float, above=0),
        metavar="SECONDS",
        help="for the smallest cover (default: 1, or 10 with --method)",
    )
    add_run(parser, cluster=False)
    add_reading(parser)
