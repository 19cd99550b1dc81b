"""How the rows of a data set depend on each other: by groups, by time, or as copies."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.checks import Array, show
from .._support.report import counted, listed
from .alignment import check_aligned, count_rows
from .containers import as_grid
from .copies import find_copies, share_targets
from .kinds import FEW_ROWS, NAMES_ROWS, column_kinds, numbers
from .schedule import Schedule
from .table import Table, as_table
from .targets import as_groups

#: Rows in time order are taken to be independent only between this many periods.
_PERIODS = 24


@dataclass(frozen=True, eq=False)
class Design:
    """Which rows must stay together, and in what order rows must go.

    A model that has seen a row's copy, its group or its future looks better than it is.

    Attributes
    ----------
    groups, times : ndarray or None
        Each row's group, from 0, and its time as a number.
    copies : ndarray or None
        Sets of equal rows that chance cannot explain. `settled` makes them the groups, or not.
    notes : tuple of str
        What a report should say of all this.
    """

    rows: int
    groups: Array | None = None
    times: Array | None = None
    copies: Array | None = None
    notes: tuple[str, ...] = ()
    groups_are_copies: bool = False

    @classmethod
    def given(cls, inputs: Mapping[str, Any], groups: Any, time: Any) -> Self:
        """What the user has said, and no more. `time` may name a column of the inputs."""
        if isinstance(time, str):
            frames = (as_grid(X, name) for name, X in inputs.items() if hasattr(X, "columns"))
            found = [frame[time] for frame in frames if time in frame.columns]
            if not found:
                raise ValueError(f"time={time!r} names no column")
            time = found[0]
        given = {k: v for k, v in {"groups": groups, "time": time}.items() if v is not None}
        check_aligned({**inputs, **given})
        rows = count_rows(next(iter(inputs.values())), "X")
        design = cls(rows, as_groups(groups), None if time is None else _as_times(time))
        notes = ["The rows were sent in time order."] * (time is not None)
        if design.groups is not None:
            notes.append(f"Each of the {design.groups.max() + 1:,} groups was kept together.")
        return replace(design, notes=tuple(notes))

    def examine(self, inputs: Mapping[Any, Any], dates: bool = True) -> tuple[Self, dict[Any, Any]]:
        """The design that the inputs imply, and the inputs without columns that name the rows.

        With `dates`, rows that are sorted by a date go in time order. No target is read, so a
        receiver can do this too.
        """
        views = {name: view for name, X in inputs.items() if (view := as_view(X)) is not None}
        tables = {name: view for name, view in views.items() if isinstance(view, Table)}
        kinds = {name: column_kinds(table) for name, table in tables.items()}
        # A learner that gets text as it is may find more in it than a name.
        naming = {
            name: [
                j
                for j, kind in enumerate(kinds[name])
                if kind == "row number" or (kind == "identifier" and table is inputs[name])
            ]
            for name, table in tables.items()
        }
        inputs, notes = dict(inputs), list(self.notes)
        if any(len(naming.get(name, ())) < len(kinds.get(name, "?")) for name in inputs):
            for name, columns in naming.items():
                if columns:
                    inputs[name] = _blanked(inputs[name], tables[name], columns)
                    views[name] = _blanked(tables[name], tables[name], columns)
                for j in columns:
                    where = f" of {name}" * (len(inputs) > 1)
                    column, why = tables[name].names[j], NAMES_ROWS[kinds[name][j]]
                    notes.append(f"Column {column!r}{where}, {why}, was left out.")
        if self.groups is not None or self.times is not None:
            return replace(self, notes=tuple(notes)), inputs
        for name, table in tables.items():
            for j, kind in enumerate(kinds[name]):
                is_date = kind == "date" and table.times.get(j) is not pd.Timedelta
                if dates and is_date and _is_sorted(times := numbers(table, j)):
                    notes.append(
                        f"The rows are sorted by the dates in {table.names[j]!r}, "
                        "so they were sent in time order."
                    )
                    return replace(self, times=times, notes=tuple(notes)), inputs
        return replace(self, copies=find_copies(list(views.values())), notes=tuple(notes)), inputs

    def has_copies(self, codes: Array) -> bool:
        """Whether the targets bear out that the equal rows are copies."""
        return self.copies is not None and share_targets(self.copies, codes)

    def settled(self, has_copies: bool) -> Self:
        """The design with its copies as groups, or with none."""
        if self.copies is None or not has_copies:
            return replace(self, copies=None)
        repeats = counted(
            self.rows - int(self.copies.max()) - 1, "row is a copy", "rows are copies"
        )
        note = f"{repeats} of others. Copies were kept together, so that none predicts another."
        notes = (*self.notes, note)
        return replace(self, groups=self.copies, copies=None, notes=notes, groups_are_copies=True)

    def distinct(self) -> Array:
        """The rows, with only the first of each set of copies."""
        if not self.groups_are_copies:
            return np.arange(self.rows)
        return np.sort(np.unique(np.asarray(self.groups), return_index=True)[1])

    def schedule(self, random: np.random.Generator, turn: int = 0) -> Schedule:
        """An order for one pass over the rows. Each `turn` from 0 to 5 gives another."""
        if self.times is None:
            return Schedule.draw(self.rows, self.groups, random)
        return Schedule.in_time(self.times, self.groups, turn)

    def units(self) -> Array | None:
        """For each row, the set of rows that counts as one observation; None if each row does."""
        if self.times is None:
            return self.groups
        periods = np.sort(self.times).searchsorted(self.times) * _PERIODS // self.rows
        return np.unique(periods, return_inverse=True)[1]


def _as_times(time: Any) -> Array:
    table = as_table(time, "time")
    if len(table.names) != 1:
        raise ValueError(f"time must have one value for each row, not {len(table.names)}")
    if table.categorical[0] and column_kinds(table) != ("date",):
        raise ValueError(
            f"time must hold numbers or dates, not {show(table.categories(0)[0])}. "
            "pandas.to_datetime turns text into dates"
        )
    times = numbers(table, 0)
    if (missing := np.flatnonzero(np.isnan(times))).size:
        raise ValueError(f"time is missing in rows {listed(missing)}, counting from 0")
    return times


def _is_sorted(times: Array) -> bool:
    """Whether times rise, or fall, with the rows, in too many steps for chance."""
    steps = np.diff(times)
    is_monotone = (steps >= 0).all() or (steps <= 0).all()
    return bool(is_monotone and len(times) > FEW_ROWS and np.count_nonzero(steps) >= 3)


def as_view(X: Any) -> Any:
    """`X` as a table or a CSR matrix, or None if it is something that only its learner can read."""
    if sparse.issparse(X):
        return sparse.csr_array(X)
    try:
        return as_table(X.reshape(len(X), -1) if getattr(X, "ndim", 2) > 2 else X, infinite=True)
    except (TypeError, ValueError):
        return None


def _blanked(X: Any, table: Table, columns: list[int]) -> Any:
    """A copy with zeros in some columns. A learner that picks columns by name still finds them."""
    if isinstance(X, Table):
        return replace(X, values=np.where(np.isin(range(len(X.names)), columns), 0.0, X.values))
    if isinstance(X, np.ndarray) and not X.dtype.names:
        X = X.copy()
        X.reshape(len(X), -1)[:, columns] = 0
        return X
    X = as_grid(X, "X")
    if isinstance(X, np.ndarray):
        return _blanked(X, table, columns)
    X = X.copy(deep=False)
    for j in columns:
        X.isetitem(j, 0)
    return X
