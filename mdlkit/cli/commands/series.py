"""What the commands that read one column of numbers share."""

from argparse import Namespace
from collections.abc import Callable

import pandas as pd

from ..._support.parallel import working
from ..._support.report import Report
from ..inputs import read_series
from ..output import check_plot, publish


def run_on_column(arguments: Namespace, measure: Callable[..., Report]) -> None:
    """Read the column, and publish what `measure` makes of it."""
    path, *others = arguments.inputs
    if others:
        raise ValueError(f"give one file, not {len(arguments.inputs)}; --column chooses a column")
    check_plot(arguments)
    column = read_series(path, arguments.column, arguments)
    with working("Searching"):
        result = measure(pd.Series(column.values, name=column.name), precision=arguments.precision)
    publish(arguments, column, result)
