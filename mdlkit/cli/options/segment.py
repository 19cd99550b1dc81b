"""The options of ``mdlkit segment``."""

import argparse

from .series import add_series

SUMMARY = "Find the change points of one column, taken in the order of its rows."


def add_options(parser: argparse.ArgumentParser) -> None:
    add_series(parser)
    parser.add_argument(
        "--model",
        choices=("auto", "levels", "trends", "counts", "symbols"),
        default="auto",
        help="what a segment may be (default: whichever gives the shortest message)",
    )
