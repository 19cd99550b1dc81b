"""``mdlkit segment``."""

from argparse import Namespace
from functools import partial

from ...measures.selection.change_points import change_points
from .series import run_on_column


def run(arguments: Namespace) -> None:
    """Find the change points of the column."""
    run_on_column(arguments, partial(change_points, model=arguments.model))
