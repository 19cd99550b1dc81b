"""The options of ``mdlkit study``."""

import argparse

from ...learners.named.registry import ESPOSITO
from .shared import (
    ESTIMATORS,
    LEARNERS,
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
    add_list(parser, "--learner", f"{LEARNERS} (default: {', '.join(ESPOSITO)})")
    add_list(parser, "--method", "the estimators", ESTIMATORS)
    add("--predict", metavar="FILE", help="also forecast each learner's error on this data set")
    add_run(parser, cluster=True)
    add_reading(parser)
