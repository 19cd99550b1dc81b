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
    add_list(
        parser,
        "--learner",
        f"{LEARNERS} (default: id3); give several to choose the learner too",
    )
    add("--groups", metavar="COLUMN", help="who produced each row; no group trains its own model")
    add(
        "--precision",
        type=number(float, above=0),
        metavar="STEP",
        help="the target is a number, to be sent in steps of this size; "
        "the learners are then cart (default), knn, linear and forest",
    )
    add("--alpha", type=number(float, above=0), metavar="LEVEL", help="the level of the tests")
    add(
        "--code",
        choices=("errors", "probabilities"),
        help="with prequential: rank by errors (default), or by log-loss, which suits rare classes",
    )
    add("--as-published", action="store_true", help="with acr: the dissertation's own rules")
    add_run(parser, cluster=True)
    add_reading(parser)
