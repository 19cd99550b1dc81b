"""What the reports and plots of histograms and of change points share."""

from collections.abc import Iterator
from numbers import Real

import numpy as np
import pandas as pd

from ..._support.checks import Array
from ..._support.report import Grid, counted

_MOST_ROWS = 40
OUTLIERS_HIDDEN = " (far outliers not shown)"


def about_column(n: int, missing: int, precision: float | None, is_recorded: bool) -> str:
    """The sentences of a report on what was sent."""
    source = ", the step that they were recorded with" if is_recorded else ""
    step = "" if precision is None else f" to a precision of {precision:.12g}{source}"
    gaps = f" It also says which {counted(missing, 'row')} had no value." if missing else ""
    return f"The message sends {counted(n - missing, 'value')}{step}.{gaps}"


def without_far_outliers(values: Array) -> tuple[float, float] | None:
    """The range that a plot should show, if a few values would squeeze the rest into a line."""
    low, high = np.nanquantile(values, [0.02, 0.98], method="nearest").tolist()
    near = values[(values >= low - 10 * (high - low)) & (values <= high + 10 * (high - low))]
    least, most = float(near.min()), float(near.max())
    if not 0 < 10 * (most - least) < np.nanmax(values) - np.nanmin(values):
        return None
    return least - (most - least) / 20, most + (most - least) / 20


def shortened(frame: pd.DataFrame, formats: dict[str, str], noun: str) -> Iterator[str | Grid]:
    """The first rows of a frame as the table of a report. Other numbers get five digits."""
    rows = [
        [
            format(cell, formats.get(name, ".5g")) if isinstance(cell, Real) else str(cell)
            for name, cell in row.items()
        ]
        for row in frame.head(_MOST_ROWS).to_dict("records")
    ]
    yield Grid(list(frame.columns), rows, left=int(frame.dtypes.iloc[0].kind == "O"))
    if len(frame) > _MOST_ROWS:
        yield f"And {counted(len(frame) - _MOST_ROWS, f'more {noun}')}."
