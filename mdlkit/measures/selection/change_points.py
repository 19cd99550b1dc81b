"""Change points by description length, with no penalty to choose."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._support.checks import among, show
from ..._support.plot import axes, literal
from ..._support.report import Grid, Report, counted, listed
from ...codes.core.code import Code
from .column import Column, as_column, as_series, first_label
from .display import OUTLIERS_HIDDEN, about_column, shortened, without_far_outliers
from .segments.code import SegmentCode, Segmented, edges_of
from .segments.model import DEGREES, Model
from .segments.search import MODELS, Found, Search

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Segment:
    """The rows from `start` up to `stop`, and what they are like.

    Attributes
    ----------
    start, stop : int
    kind : {"constant", "level", "trend", "counts", "symbols"}
    bits : float
        The part of the message that sends this segment.
    level : object
        The typical value halfway along; of counts the mean, and of symbols the commonest.
    slope : float or None
        The change from one row to the next.
    spread : float or None
        The scale of the noise, which for normal noise is its standard deviation.
    share : float or None
        The share of the rows that hold the commonest symbol, or the value marked as commonest.
    """

    start: int
    stop: int
    kind: str
    bits: float
    level: Any
    slope: float | None = None
    spread: float | None = None
    share: float | None = None


@dataclass(frozen=True, eq=False)
class ChangePoints(Report):
    """What `change_points` found.

    Attributes
    ----------
    points : tuple of int
        The position at which each segment after the first starts, counted from 0.
    index : tuple
        What the index of a Series holds at those positions, such as dates. Otherwise `points`.
    segments : tuple of Segment
    bits : float
        The length of `message` under `code`.
    unsegmented_bits : float
        The length of the shortest message found that has no change point.
    model : Model
        What the segments share: the kind of values, and the tails and autocorrelation of noise.
    precision : float or None
        The step to which numbers were sent. Labels have none.
    precision_is_recorded : bool
        Whether that step was read from the digits of the data.
    missing : int
    optimal : bool
        Whether every segmentation was weighed.
    """

    points: tuple[int, ...]
    index: tuple[Any, ...] = field(repr=False)
    segments: tuple[Segment, ...] = field(repr=False)
    bits: float
    unsegmented_bits: float
    model: Model
    precision: float | None
    precision_is_recorded: bool
    missing: int
    optimal: bool
    _column: Column = field(repr=False)
    _name: Any = field(repr=False)

    @property
    def code(self) -> Code[Segmented]:
        """The code for any segmented series of this length and precision."""
        return SegmentCode(len(self._column.present), self._column.grid)

    @property
    def message(self) -> Segmented:
        """The points, the rounded values and the model, as `code` sends them."""
        return Segmented(self.points, self._column.values(), self.model)

    def to_frame(self) -> pd.DataFrame:
        """A row for each segment."""
        return pd.DataFrame(map(asdict, self.segments)).dropna(axis=1, how="all")

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"model": self.model._asdict()}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the series, each segment's line, and the change points."""
        ax, column = axes(ax, (8.0, 3.6)), self._column
        label = literal("value" if self._name is None else self._name)
        if labels := getattr(column.grid, "labels", None):
            ax.plot(column.rows, column.integers, "|", color="0.45")
            ax.set_yticks(range(len(labels[:30])), map(literal, labels[:30]))
        else:
            ax.plot(column.values(), color="0.6", linewidth=0.7)
            rows = np.array([(s.start, s.stop - 1, np.nan) for s in self.segments])
            level, slope = np.array([(s.level, s.slope or 0) for s in self.segments]).T[..., None]
            lines = level + slope * (rows - rows[:, :2].mean(axis=1, keepdims=True))
            ax.plot(rows.ravel(), lines.ravel(), color="C0", linewidth=1.8)
            if view := without_far_outliers(column.values()):
                label += OUTLIERS_HIDDEN
            ax.set(ylim=view)
        cuts = np.array(self.points) - 0.5
        ax.vlines(cuts, 0, 1, "C3", "dashed", linewidth=1, transform=ax.get_xaxis_transform())
        ax.set(xlabel="position", ylabel=label)
        return ax

    def _sections(self) -> Iterator[str | Grid]:
        saved = self.unsegmented_bits - self.bits
        if self.points:
            pairs = zip(map(str, self.points), map(str, self.index), strict=True)
            places = listed(at if at == name else f"{at} ({name})" for at, name in pairs)
            yield (
                f"{counted(len(self.points), 'change point')}, at {places}: "
                f"{self.bits:,.1f} bits, which is {abs(saved):,.1f} "
                f"{'fewer' if saved >= 0 else 'more'} than with none."
            )
        else:
            yield f"No change point: {self.bits:,.1f} bits."
        frame = self.to_frame()
        formats = {"bits": ",.1f", "start": "", "stop": "", "share": ".2f", "slope": ".3g"}
        header = ["kind", *frame.columns.drop(["kind", "bits"]), "bits"]
        yield from shortened(frame[header], formats, "segment")
        n = len(self._column.present)
        about = about_column(n, self.missing, self.precision, self.precision_is_recorded)
        yield " ".join([about, *self._about_model()])

    def _about_model(self) -> Iterator[str]:
        kind, df, autocorrelation, ties, *_ = self.model
        if kind != "real":
            yield f"They are taken as {'Poisson counts' if kind == 'counts' else 'symbols'}."
        elif any(segment.kind != "constant" for segment in self.segments):
            tails = "nearly normal" if df == DEGREES[0] else f"heavy-tailed (Student, df = {df:g})"
            memory = f", with an autocorrelation of about {autocorrelation:g}"
            yield f"The noise is {tails}{memory if autocorrelation else ''}."
        if ties == "repeats":
            yield "Values that repeat the one before are only marked."
        elif ties:
            yield "The commonest value is only marked, and `share` says how often it occurs."


def change_points(
    x: Any,
    *,
    precision: float | None = None,
    model: str = "auto",
    points: Sequence[int] | None = None,
) -> ChangePoints:
    """Cut a series into the segments that give it the shortest message.

    The message names each segment's length, level, slope and spread, and then sends the values.
    A change point stays only if it saves more bits than it takes, so there is no penalty to set.

    Parameters
    ----------
    x : sequence of shape (n,)
        Numbers or labels, in order and evenly spaced. NaN and None are missing values.
    precision : float, optional
        The step to which numbers are sent. By default, the one that they were recorded with.
    model : {"auto", "levels", "trends", "counts", "symbols"}
        With "levels", segments differ in level and spread, and with "trends" also in slope; in
        both the noise is independent. "counts" are Poisson, and "symbols" have any frequencies.
        "auto" takes the shortest of those that suit `x`, and also allows autocorrelated noise.
    points : sequence of int, optional
        Change points of your own, to be priced instead of searched for.

    Returns
    -------
    ChangePoints

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> x = np.concatenate([rng.normal(0, 1, 100), rng.normal(4, 1, 50), rng.normal(4, 9, 100)])
    >>> change_points(x).points
    (100, 152)
    >>> change_points("ab" * 30 + "cd" * 20).points
    (60,)
    """
    series = as_series(x)
    if among(model, "model", MODELS) not in ("auto", "symbols") and series.dtype == object:
        raise TypeError(f"model={model!r} needs numbers, but x holds {show(first_label(series))}")
    if model == "counts":
        if precision not in (None, 1) or (series.dropna() % 1).any():
            raise ValueError("model='counts' needs whole numbers, at a precision of 1")
        precision = 1
    column = as_column(series, precision)
    search = Search(column, model)
    found = search.best() if points is None else search.priced(edges_of(points, column))
    starts = column.rows[found.edges[1:-1]]
    return ChangePoints(
        points=tuple(starts.tolist()),
        index=tuple(series.index[starts].tolist()),
        segments=tuple(_segments(column, found)),
        bits=found.bits,
        unsegmented_bits=search.uncut.bits,
        model=found.model,
        precision=column.grid.precision,
        precision_is_recorded=precision is None and column.grid.precision is not None,
        missing=column.missing,
        optimal=search.is_exact and points is None,
        _column=column,
        _name=series.name,
    )


def _segments(column: Column, found: Found) -> Iterator[Segment]:
    """The segments in the user's rows and units."""
    bounds = [0, *column.rows[found.edges[1:-1]].tolist(), len(column.present)]
    bits, step = found.segment_bits.tolist(), column.grid.precision or 1.0
    for k, fields in enumerate(found.sender.describe(found.edges)):
        if fields["kind"] == "symbols":
            fields["level"] = column.grid.values(np.array([fields["level"]])).item()
        else:
            fields |= {
                key: fields[key] * step for key in ("level", "slope", "spread") if key in fields
            }
        yield Segment(bounds[k], bounds[k + 1], bits=bits[k], **fields)
