"""From the arguments to representations of the same labelled rows."""

import os
from argparse import Namespace
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import tasks
from .._support.checks import Array, show
from .._support.parallel import Workers
from .._support.report import counted, listed
from ..data.files.formats import COMPRESSED
from ..data.files.options import find_column, find_columns, speaking_in_flags
from ..data.files.read import TableFile, read_table
from ..data.kinds import FEW_ROWS, named_like_an_id
from ..data.precision import recorded_precision
from ..learners.named.registry import names_regressor
from .account import Account
from .options.shared import READING, TASKS


@dataclass(frozen=True, eq=False)
class Problem:
    """Representations, what is known of their rows, and the account of where they came from.

    `time` holds numbers or dates. `precision` is None if `y` holds class labels.
    """

    read: Account
    representations: dict[str, Any]
    y: Array
    groups: Array | None
    time: Array | None = None
    precision: float | None = None


@speaking_in_flags()
def read_problem(arguments: Namespace) -> Problem:
    """A built-in task, a file for each representation, or one file and `--columns`."""
    first, *others = arguments.inputs
    if first in TASKS and not others and not os.path.isfile(first):
        problem = _task(first, arguments)
    elif arguments.strokes:
        raise ValueError("--strokes goes with the handwriting task")
    elif not others and not os.path.exists(first):
        raise ValueError(f"{first}: no such file or task; the tasks are {listed(TASKS, 20)}")
    elif others and arguments.columns:
        raise ValueError("--columns takes columns of one file, but there are several files")
    else:
        problem = _files(arguments)
    if arguments.only:
        known = problem.representations
        for name in (name for name in arguments.only if name not in known):
            raise ValueError(f"--only: {name!r} is not among {listed(map(repr, known), 20)}")
        problem = replace(problem, representations={name: known[name] for name in arguments.only})
    return problem


def read_files(arguments: Namespace) -> dict[str, TableFile]:
    """Each file under a short name, with a target that suits the command."""
    for path in arguments.inputs:  # so that a slip in the last name does not wait for the first
        os.stat(path)
    options = _reading_options(arguments)
    if (groups := vars(arguments).get("groups")) is not None:
        options["drop"] = [*options.get("drop", ()), groups]
    with Workers(options, n_jobs=arguments.jobs, progress=None, title="Reading") as workers:
        tables = workers.map(_read_file, arguments.inputs)
    for table in tables:
        _check_target(table, arguments)
    return dict(zip(_short_names(arguments.inputs), tables, strict=True))


@speaking_in_flags()
def _read_file(options: dict[str, Any], path: str) -> TableFile:
    return read_table(path, **options)


def refuse_file_options(arguments: Namespace, instead: str) -> None:
    """Refuse options about files where no file is read, rather than ignore them."""
    others = filter(vars(arguments).get, ["columns", "precision", "time", "labels"])
    given = [*_reading_options(arguments), *others]
    if given:
        raise ValueError(f"--{given[0].replace('_', '-')} applies to files, not to {instead}")


def _reading_options(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in READING if (value := getattr(arguments, name)) is not None}


def _task(name: str, arguments: Namespace) -> Problem:
    refuse_file_options(arguments, f"the task {name}")
    if name == "handwriting":
        task = tasks.handwriting(arguments.strokes)
    elif arguments.strokes:
        raise ValueError("--strokes goes with the handwriting task")
    elif name == "digits":
        task = tasks.digits()
    elif name.startswith("tic"):
        task = tasks.tic_tac_toe(int(name.removeprefix("tic")))
    else:
        task = tasks.clumps(rule=name.removesuffix("-clumps"))
    groups = vars(arguments).get("groups")
    if groups is not None and (task.groups is None or groups != "writer"):
        raise ValueError("among the tasks only handwriting has groups: --groups writer")
    classes = len(np.unique(task.y))
    text = f"{task} The labels have {classes} classes."
    read = Account([text], {"read": [{"task": name, "rows": len(task.y), "classes": classes}]})
    return Problem(read, task.representations, task.y, None if groups is None else task.groups)


def _files(arguments: Namespace) -> Problem:
    tables = read_files(arguments)
    first, *others = tables.values()
    key = vars(arguments).get("groups")
    groups = None if key is None else _groups(first, key)
    for table in others:
        _check_lined_up(first, table, key)
    representations = {name: table.X for name, table in tables.items()}
    if arguments.columns:
        representations = _views(first, arguments.columns)
    time = None if (key := vars(arguments).get("time")) is None else _time([first, *others], key)
    precision, note = _precision(first.y, arguments)
    return Problem(Account.of(tables, note), representations, first.y, groups, time, precision)


def _precision(y: Array, arguments: Namespace) -> tuple[float | None, str]:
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


def _views(table: TableFile, specifications: list[str]) -> dict[str, pd.DataFrame]:
    views = {}
    for specification in specifications:
        name, _, keys = specification.partition("=")
        if not name or not keys.strip(", "):
            raise ValueError(f"--columns takes NAME=a,b,c, not {specification!r}")
        if name in views:
            raise ValueError(f"--columns: two representations are named {name!r}")
        columns = [table.names[j] for j in find_columns([keys], table.names, "columns")]
        if table.target in columns:
            raise ValueError(f"--columns: {name!r} holds the target, {table.target!r}")
        views[name] = pd.concat([table.X, table.left_out], axis=1)[columns]
    return views


def _groups(table: TableFile, key: str) -> Array:
    groups: Array = _full_column(table, key, "groups").to_numpy(object)
    return groups


def _time(tables: list[TableFile], key: str) -> Array:
    """The column from the first file that has it, since it may be a feature of only one."""
    table = next((t for t in tables if key.casefold() in map(str.casefold, t.names)), tables[0])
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
    column = (table.X if name in table.X else table.left_out)[name]
    if (absent := column.isna().to_numpy()).any():
        rows = listed(table.row_numbers[absent])
        raise ValueError(f"{table.path}: --{option} {name!r} is missing in row {rows}")
    return column


def _check_target(table: TableFile, arguments: Namespace) -> None:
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


def _check_lined_up(a: TableFile, b: TableFile, groups: str | None) -> None:
    """Refuse files that are not the same rows in the same order, naming the first that differs."""
    pairs = {"label": (a.y, b.y)}
    if groups is not None:
        pairs["group"] = _groups(a, groups), _groups(b, groups)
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


def _short_names(paths: list[str]) -> list[str]:
    """The stems of the files, with as much more as it takes to tell them apart."""

    def stem(path: Path) -> str:
        return path.with_suffix("").stem if path.suffix.lower() in COMPRESSED else path.stem

    for spell in (stem, lambda p: p.name, lambda p: f"{p.parent.name}/{stem(p)}", str):
        names = [spell(Path(path)) for path in paths]
        if len(set(names)) == len(names):
            return names
    repeats = Counter(names)
    names = [stem(Path(n)) if len(repeats) == 1 else n for n in names]
    return [f"{name} ({i})" for i, name in enumerate(names, 1)]
