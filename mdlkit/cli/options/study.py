"""The options of ``mdlkit study``."""

import argparse

from .shared import (
    ESTIMATORS,
    add_list,
    add_reading,
    add_run,
    number,
)

SUMMARY = "Correlate concept complexity with the error of learners."


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="*", metavar="FILE", help="data sets; by default, generated concepts")
    add(
        "--concepts",
        "--count",
        type=number(int, above=0),
        metavar="N",
        help="how many concepts to generate (default: 100)",
    )
    add("--preset", choices=("paper", "wide"), help="the generated concepts (default: paper)")
    add_list(
        parser,
        "--learner",
        "adaboost-spheres, adaboost-stumps, gca, cart, knn (the default five), "
        "id3, pt1, logistic, forest",
    )
    add_list(parser, "--method", "the estimators", ESTIMATORS)
    add_run(parser, cluster=True)
    add_reading(parser)
