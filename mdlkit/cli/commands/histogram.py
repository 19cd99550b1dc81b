"""``mdlkit histogram``."""

from argparse import Namespace

from ...measures.selection.histogram import histogram
from .series import run_on_column


def run(arguments: Namespace) -> None:
    """Choose the bins for the column."""
    run_on_column(arguments, histogram)
