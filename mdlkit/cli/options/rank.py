"""The options of ``mdlkit rank``."""

import argparse

from .shared import (
    LEARNERS,
    TASK_HELP,
    add_list,
    add_reading,
    add_representations,
    add_run,
    number,
)

SUMMARY = "Rank representations of the same labelled rows."


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="TASK | FILE", help=f"a file each, or {TASK_HELP}")
    add_representations(parser)
    add(
        "--method",
        choices=("prequential", "acr", "cv", "holdout"),
        default="prequential",
        help="prequential codelength (default), Saxena's ACR, or accuracy",
    )
    add_list(parser, "--learner", f"{LEARNERS}; give several to choose the learner too")
    add_rows(parser)
    add("--alpha", type=number(float, above=0), metavar="LEVEL", help="the level of the tests")
    add(
        "--code",
        choices=("mixer", "errors", "probabilities"),
        help="with prequential: how labels are sent, given forecasts (default: mixer)",
    )
    add("--as-published", action="store_true", help="with acr: the dissertation's own rules")
    add_run(parser, cluster=True)
    add_reading(parser)


def add_rows(parser: argparse.ArgumentParser) -> None:
    """The options that say how rows depend on each other, and whether the target is a number."""
    add = parser.add_argument
    add("--groups", metavar="COLUMN", help="who produced each row; no group trains its own model")
    add("--time", metavar="COLUMN", help="when each row arose; no row trains for an earlier one")
    add(
        "--precision",
        type=number(float, above=0),
        metavar="STEP",
        help="the target is a number, to be sent in steps of this size",
    )
