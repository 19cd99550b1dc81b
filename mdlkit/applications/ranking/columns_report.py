"""The result of `column_information`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._support.plot import axes, legend_beside, literal
from ..._support.report import Grid, Report, listed
from .gain import Gain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The most columns in a plot.
_PLOTTED = 30


@dataclass(frozen=True)
class ColumnInformation(Report):
    """The bits that each column, or group of columns, saves.

    Attributes
    ----------
    alone, beside : dict of Gain
        What each saves over no features, and over all the other columns. Needed ones come first.
    total : Gain
        What all the columns save together.
    informative, needed : tuple
        Those that save bits beyond chance: alone, and beside the rest. The largest come first.
    rows : int
    alpha : float
    learner : str
    notes : tuple of str
        What was done about groups, time, copied rows and row numbers.
    """

    alone: Mapping[Any, Gain] = field(repr=False)
    beside: Mapping[Any, Gain] = field(repr=False)
    total: Gain
    informative: tuple[Any, ...]
    needed: tuple[Any, ...]
    rows: int
    alpha: float
    learner: str
    notes: tuple[str, ...] = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """One row for each column, with both gains and the ends of their intervals."""
        names = [f"{side}{end}" for side in ("alone", "beside") for end in ("", "_low", "_high")]
        rows = [[*vars(self.alone[n]).values(), *vars(self.beside[n]).values()] for n in self.alone]
        return pd.DataFrame(rows, pd.Index(self.alone, name="column", tupleize_cols=False), names)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Both gains of the first 30 columns, with their intervals."""
        frame = self.to_frame().iloc[:_PLOTTED]
        ax, places = axes(ax, (7.5, 1.4 + 0.32 * len(frame))), -np.arange(len(frame))
        for side, label, shift in ("alone", "alone", 0.2), ("beside", "beside the rest", -0.2):
            bits = frame[side].to_numpy()
            ends = np.nan_to_num(
                [bits - frame[f"{side}_low"], frame[f"{side}_high"] - bits], posinf=0
            )
            ax.barh(places + shift, bits, 0.4, xerr=ends, label=label, error_kw={"linewidth": 0.8})
        ax.axvline(0, color="0.4", linewidth=0.8)
        ax.set_yticks(places, [literal(name) for name in frame.index])
        ax.set(xlabel=f"bits saved, with {self._level} intervals", ylim=(places[-1] - 0.6, 0.6))
        legend_beside(ax)
        return ax

    @property
    def _level(self) -> str:
        return f"{100 * (1 - self.alpha):.4g}%"

    def _sections(self) -> Iterable[str | Grid]:
        text = [f"Together the columns save {self.total} in sending the {self.rows:,} targets."]
        if self.needed:
            text.append(
                f"Needed, since the other columns cannot replace them: {listed(self.needed)}."
            )
        if replaceable := [name for name in self.informative if name not in self.needed]:
            text.append(
                f"Informative alone, but adding nothing clear to the rest: {listed(replaceable)}. "
                "Such columns may repeat each other, so do not drop them all at once."
            )
        if not self.needed and not self.informative:
            text.append("No one column clearly saves any, alone or beside the rest.")
        yield " ".join(text)
        rows = [
            (str(name), *_cells(self.alone[name]), *_cells(self.beside[name]))
            for name in self.alone
        ]
        interval = f"{self._level} interval"
        yield Grid(("column", "bits alone", interval, "beside the rest", interval), rows)
        yield " ".join([f"The learner is {self.learner}.", *self.notes])


def _cells(gain: Gain) -> tuple[str, str]:
    return f"{round(gain.bits):,}", gain.interval
