"""The options of ``mdlkit kraft``."""

import argparse

from .shared import number

SUMMARY = "Check lengths, codewords or a formula against Kraft's inequality."


def add_options(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("--lengths", nargs="+", metavar="N", help="the lengths of the codewords")
    given.add_argument("--words", nargs="+", metavar="W", help="the codewords")
    given.add_argument(
        "--formula", metavar="TEXT", help='the length of word n, such as "2 floor(lg n) + 1"'
    )
    parser.add_argument(
        "--over",
        nargs="+",
        action="extend",
        default=[],
        metavar="n=FIRST[..LAST]",
        help="the formula's one or two indices, and their ranges (default: from 1, without end)",
    )
    parser.add_argument(
        "--radix",
        type=number(int, above=1),
        help="the number of letters (default: 2, or as many as the words use)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
