"""Histograms whose bins are chosen by description length."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, show
from ..._support.plot import axes, literal
from ..._support.report import Grid, Report, counted
from ...codes.core.code import Code
from .bin_search import best_cuts
from .bins import BinCode, Binned, BinSender
from .column import Column, as_column, as_series, first_label
from .display import OUTLIERS_HIDDEN, about_column, shortened, without_far_outliers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Histogram(Report):
    """What `histogram` found.

    Attributes
    ----------
    edges : ndarray of shape (bins + 1,)
        They lie halfway between multiples of the precision, and suit `numpy.histogram`.
    counts : ndarray of shape (bins,)
    bits : float
        The length of `message` under `code`.
    precision : float
        The step to which the values were sent.
    precision_is_recorded : bool
        Whether that step was read from the digits of the data.
    missing : int
    optimal : bool
        Whether every set of edges was weighed.
    """

    edges: Array
    counts: Array
    bits: float
    precision: float
    precision_is_recorded: bool
    missing: int
    optimal: bool
    _cuts: tuple[int, ...] = field(repr=False)
    _column: Column = field(repr=False)
    _name: Any = field(repr=False)

    @property
    def density(self) -> Array:
        """The height of each bin, such that the whole area is 1."""
        return self.counts / self.counts.sum() / np.diff(self.edges)  # type: ignore[no-any-return]

    @property
    def code(self) -> Code[Binned]:
        """The code for any binned values of this number and precision."""
        return BinCode(len(self._column.present), self._column.grid)  # type: ignore[arg-type]

    @property
    def message(self) -> Binned:
        """The inner edges in steps of the precision, and the rounded values, for `code`."""
        return Binned(self._cuts, self._column.values())

    def to_frame(self) -> pd.DataFrame:
        """A row for each bin."""
        ends = {"left": self.edges[:-1], "right": self.edges[1:]}
        return pd.DataFrame(ends | {"count": self.counts, "density": self.density})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the density."""
        ax = axes(ax)
        ax.stairs(self.density, self.edges, fill=True, facecolor="#a6c8e4", edgecolor="C0", lw=1)
        label = literal("value" if self._name is None else self._name)
        if view := without_far_outliers(self._column.values()):
            label += OUTLIERS_HIDDEN
        ax.set(xlabel=label, ylabel="density", xlim=view)
        return ax

    def _sections(self) -> Iterator[str | Grid]:
        yield f"{counted(len(self.counts), 'bin')}: {self.bits:,.1f} bits."
        apart = np.maximum(np.abs(self.edges[1:]), np.abs(self.edges[:-1])) / np.diff(self.edges)
        digits = f".{np.clip(int(np.log10(apart.max())) + 3, 6, 17)}g"  # enough to tell edges apart
        formats = {"left": digits, "right": digits, "count": ",", "density": ".3g"}
        yield from shortened(self.to_frame(), formats, "bin")
        n = len(self._column.present)
        yield about_column(n, self.missing, self.precision, self.precision_is_recorded)


def histogram(x: Any, *, precision: float | None = None) -> Histogram:
    """The bins, of any widths, that give the values their shortest message.

    The message names each bin's edge and count, the bin of each value, and its place in that bin
    (after Kontkanen and Myllymäki, 2007). Narrow bins make places cheap, but must be paid for.

    Parameters
    ----------
    x : sequence of shape (n,)
        Numbers. NaN and None are missing values.
    precision : float, optional
        The step to which the values are sent, and the least width of a bin. By default, the one
        that they were recorded with.

    Returns
    -------
    Histogram

    Examples
    --------
    >>> found = histogram(list(range(64)) + 20 * [40, 41, 42, 43])
    >>> found.edges.tolist(), found.counts.tolist()
    ([-0.5, 39.5, 43.5, 63.5], [40, 84, 20])
    """
    series = as_series(x)
    if series.dtype == object:
        raise TypeError(f"a histogram needs numbers, but x holds {show(first_label(series))}")
    sender = BinSender(column := as_column(series, precision))
    cuts, optimal = best_cuts(sender)
    counts, step = sender.counts(cuts), column.grid.precision
    assert step is not None
    if not math.isfinite((sender.high - sender.low + 1) * step):
        raise ValueError("the range of x is wider than a float can hold")
    edges = (np.array([sender.low, *cuts, sender.high], float) - 0.5) * step
    return Histogram(
        edges=_consistent(edges, counts, series.to_numpy(float)[column.present]),
        counts=counts,
        bits=sender.bits(cuts),
        precision=step,
        precision_is_recorded=precision is None,
        missing=column.missing,
        optimal=optimal,
        _cuts=cuts,
        _column=column,
        _name=series.name,
    )


def _consistent(edges: Array, counts: Array, values: Array) -> Array:
    """Undo any rounding that put an edge on the wrong side of a value, or on the edge before."""
    ordered = np.concatenate([[-np.inf], np.sort(values), [np.inf]])
    before = np.concatenate([[0], np.cumsum(counts)])
    edges = edges.clip(np.nextafter(ordered[before], np.inf), ordered[before + 1])
    for i in np.flatnonzero(counts[1:] == 0)[::-1] + 1:
        edges[i] = min(edges[i], np.nextafter(edges[i + 1], -np.inf))
    return edges
