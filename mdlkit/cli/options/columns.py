"""The options of ``mdlkit columns``."""

import argparse

from .rank import add_rows
from .shared import LEARNERS, add_reading, add_run, number

SUMMARY = "Measure the bits that each column saves, alone and beside the rest."


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs=1, metavar="FILE", help="a labelled table")
    add(
        "--columns",
        dest="measured",
        action="append",
        metavar="[NAME=]a,b,c",
        help="measure only these columns; with NAME=, as one group. It may be repeated",
    )
    add("--labels", metavar="FILE", help="the labels, if the table has none")
    add("--learner", type=lambda name: [name], metavar="NAME", help=f"one of {LEARNERS}")
    add_rows(parser)
    add("--alpha", type=number(float, above=0), default=0.05, metavar="LEVEL", help="of the tests")
    add_run(parser, cluster=True)
    add_reading(parser)
    parser.set_defaults(columns=[], only=None, strokes=None)
