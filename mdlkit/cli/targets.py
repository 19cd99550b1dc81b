"""Whether the targets of the files suit the command, and belong to the same rows."""

from argparse import Namespace
from dataclasses import replace

import numpy as np
import pandas as pd

from .._support.checks import Array, show
from .._support.report import counted, listed
from ..data.files.options import find_column
from ..data.files.read import TableFile
from ..data.kinds import FEW_ROWS, named_like_an_id
from ..data.precision import recorded_precision
from ..learners.named.registry import names_regressor


def check_target(table: TableFile, arguments: Namespace) -> None:
    y, where = table.y, f"{table.path}: the target {table.target!r}"
    if _wants_amounts(arguments):
        if y.dtype == object:
            row = int(pd.isna(pd.to_numeric(y, errors="coerce")).argmax())
            raise ValueError(
                f"{where} holds {show(y[row])} in row {table.row_numbers[row]}, "
                "but regression needs numbers"
            )
    elif table.classes is None:
        if "precision" not in arguments:
            raise ValueError(
                f"{where} is continuous (it holds {y[(y % 1 != 0).argmax()]:g}); for regression "
                "use mdlkit rank --precision, for classes name it in --categorical, "
                "or choose another --target"
            )
    elif len(y) > 20 and len(table.classes) == len(y):
        amounts = "precision" in arguments and y.dtype != object
        fix = "for amounts give --precision 1, or " if amounts else ""
        raise ValueError(f"{where} differs in every row; {fix}choose another --target")


def target_precision(y: Array, arguments: Namespace) -> tuple[float | None, str]:
    """The step in which amounts are sent, and what to tell a user who did not give one."""
    if "precision" not in arguments or arguments.precision is not None or y.dtype == object:
        return vars(arguments).get("precision"), ""
    if y.dtype.kind == "f" or _wants_amounts(arguments):
        step = recorded_precision(y)
        return step, (
            f"The target is an amount, sent in steps of {step:g}, the precision to which it is "
            "recorded; --precision gives another."
        )
    if len(pd.unique(y)) > max(FEW_ROWS, len(y) ** 0.5):
        return None, "Each value of the target is a class; if they are amounts, give --precision 1."
    return None, ""


def _wants_amounts(arguments: Namespace) -> bool:
    regressor = any(map(names_regressor, vars(arguments).get("learner") or ()))
    return "precision" in arguments and (arguments.precision is not None or regressor)


def with_labels(table: TableFile, labels: TableFile, groups: str | None) -> TableFile:
    """A table of features, given labels from another file, less its own copy and the groups."""
    check_length(table.path, len(table.X), labels)
    y, out = labels.y, [name for name in table.X if name.casefold() == (groups or "").casefold()]
    named = labels.target != f"column{len(labels.names)}"
    for name, column in table.X.items():
        if named and name.casefold() == labels.target.casefold():
            y, out = column.to_numpy(), [*out, name]  # which must then line up with the labels
        elif name == table.names[-1] and np.array_equal(column.to_numpy(object), labels.y):
            out.append(name)
    notes = [f"Left out {name!r}, which holds the labels or the groups." for name in out]
    return replace(
        table,
        X=table.X.drop(columns=out),
        y=y,
        target=labels.target,
        left_out=table.left_out.join(table.X[out]),
        notes=(*table.notes, *notes),
    )


def check_length(path: str, rows: int, labels: TableFile) -> None:
    if rows != len(labels.y):
        raise ValueError(
            f"the files do not line up: {path} has {counted(rows, 'row')} "
            f"and {labels.path} has {counted(len(labels.y), 'label')}"
        )


def check_lined_up(a: TableFile, b: TableFile, groups: str | None) -> None:
    """Refuse files that are not the same rows in the same order, naming the first that differs."""
    pairs = {"label": (a.y, b.y)}
    if groups is not None:
        pairs["group"] = groups_of(a, groups), groups_of(b, groups)
    others = {name.casefold(): column for X in (b.X, b.left_out) for name, column in X.items()}
    for name, column in (item for X in (a.X, a.left_out) for item in X.items()):
        other = others.get(name.casefold())
        if other is not None and named_like_an_id(name) and column.is_unique:
            # Two files may number their rows differently, but not permute the same identifiers.
            mine, theirs = column.to_numpy(object), other.to_numpy(object)
            if set(mine) == set(theirs):
                pairs[repr(name)] = mine, theirs
    rows, causes = min(len(a.y), len(b.y)), []
    if len(a.y) != len(b.y):
        causes.append(f"{a.path} has {counted(len(a.y), 'row')} and {b.path} has {len(b.y):,}")
    for what, (left, right) in pairs.items():
        if left.dtype != right.dtype and object in (left.dtype, right.dtype):
            left, right = left.astype(str), right.astype(str)
        if (differs := left[:rows] != right[:rows]).any():
            i = int(differs.argmax())
            causes.append(
                f"the {what} first differs in data row {i + 1}: "
                f"{show(left[i])} in {a.path} (line {a.row_numbers[i]}), "
                f"{show(right[i])} in {b.path} (line {b.row_numbers[i]})"
            )
            break
    if causes:
        raise ValueError(f"the files do not line up: {'; '.join(causes)}")


def holder(tables: list[TableFile], key: str) -> TableFile:
    """The first file that has a column, since the others need not."""
    return next((t for t in tables if key.casefold() in map(str.casefold, t.names)), tables[0])


def groups_of(table: TableFile, key: str) -> Array:
    groups: Array = _full_column(table, key, "groups").to_numpy(object)
    return groups


def time_of(table: TableFile, key: str) -> Array:
    column = _full_column(table, key, "time")
    if column.dtype.kind not in "iufmM":
        raise ValueError(
            f"{table.path}: --time needs numbers or dates, but column {column.name!r} holds "
            f"{show(column.iloc[0])}; if that is a date, give --date-format"
        )
    time: Array = column.to_numpy()
    return time


def _full_column(table: TableFile, key: str, option: str) -> pd.Series:
    name = table.names[find_column(key, table.names, option)]
    if name == table.target:
        raise ValueError(f"{table.path}: --{option} names the target, {name!r}")
    column = table.select([name]).iloc[:, 0]
    if (absent := column.isna().to_numpy()).any():
        rows = listed(table.row_numbers[absent])
        raise ValueError(f"{table.path}: --{option} {name!r} is missing in row {rows}")
    return column
