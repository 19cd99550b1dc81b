"""The options of ``mdlkit histogram``."""

import argparse

from .series import add_series

SUMMARY = "Choose the bins of a histogram for one column."


def add_options(parser: argparse.ArgumentParser) -> None:
    add_series(parser)
