"""The options of the commands that read one column of numbers."""

import argparse

from .shared import add_reading, number


def add_series(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs=1, metavar="FILE", help="a table, a .npy array, or a number on each line")
    add("--column", metavar="COLUMN", help="the values (default: the only column of numbers)")
    add(
        "--precision",
        type=number(float, above=0),
        metavar="STEP",
        help="send values to this step (default: the one that they were recorded with)",
    )
    add("--json", action="store_true", help="print one JSON object")
    add("--plot", metavar="FILE", help="save a plot, as .png, .svg or .pdf")
    add_reading(parser, labelled=False)
