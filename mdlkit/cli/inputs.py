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
from .._support.checks import Array
from .._support.parallel import Workers
from .._support.report import listed
from ..data.files.arrays import ARRAYS, load_array
from ..data.files.formats import COMPRESSED, naming_errors
from ..data.files.options import Options, find_columns, speaking_in_flags
from ..data.files.read import TableFile, read_file
from ..data.files.single import ColumnFile, read_column, read_labels
from .account import Account
from .options.shared import READING, TASKS
from .targets import (
    check_length,
    check_lined_up,
    check_target,
    groups_of,
    holder,
    target_precision,
    time_of,
    with_labels,
)


@dataclass(frozen=True, eq=False)
class Problem:
    """Representations, what is known of their rows, and the account of where they came from.

    `time` holds numbers or dates. `precision` is None if `y` holds class labels.
    `row_numbers` say where each row stands in the first file.
    """

    read: Account
    representations: dict[str, Any]
    y: Array
    groups: Array | None
    time: Array | None = None
    precision: float | None = None
    row_numbers: Array | None = None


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
    tables = _read_labelled(arguments.inputs, arguments)
    return dict(zip(_short_names(arguments.inputs), tables, strict=True))


@speaking_in_flags()
def read_series(path: str, column: str | None, arguments: Namespace) -> ColumnFile:
    """One column of numbers, from a file that needs no labels."""
    return read_column(path, column, **_reading_options(arguments))


def refuse_file_options(arguments: Namespace, instead: str) -> None:
    """Refuse options about files where no file is read, rather than ignore them."""
    others = filter(vars(arguments).get, ["columns", "precision", "time", "labels"])
    given = [*_reading_options(arguments), *others]
    if given:
        raise ValueError(f"--{given[0].replace('_', '-')} applies to files, not to {instead}")


def _reading_options(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in READING if (value := vars(arguments).get(name)) is not None}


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
    paths = dict(zip(_short_names(arguments.inputs), arguments.inputs, strict=True))
    arrays = {p: _read_array(p) for p in paths.values() if Path(p).suffix.lower() in ARRAYS}
    others = [path for path in paths.values() if path not in arrays]
    apart, groups, time = map(vars(arguments).get, ("labels", "groups", "time"))
    if not others and (arguments.columns or arguments.drop):
        raise ValueError("--columns and --drop apply to tables, not to arrays")
    if apart is not None:
        labels, tables = _labelled_apart(arrays, others, arguments)
    elif others:
        labels, *_ = tables = _read_labelled(others, arguments)
    else:
        raise ValueError("arrays hold no labels: give them with --labels FILE")
    found = arrays | {table.path: table.X for table in tables}
    for path, X in arrays.items():
        check_length(path, X.shape[0], labels)
    for table in (table for table in tables if table is not labels):
        check_lined_up(labels, table, None if apart else groups)

    precision, note = target_precision(labels.y, arguments)
    account = Account.of(dict(enumerate(tables)), note).with_files(
        labels if apart else None, arrays
    )
    views = {name: found[path] for name, path in paths.items()}
    return Problem(
        account,
        _views(tables[0], arguments.columns) if arguments.columns else views,
        labels.y,
        None if groups is None else groups_of(holder([labels, *tables], groups), groups),
        None if time is None else time_of(holder([labels, *tables], time), time),
        precision,
        (tables or [labels])[0].row_numbers,
    )


def _read_labelled(paths: list[str], arguments: Namespace) -> list[TableFile]:
    options = Options(**_reading_options(arguments))
    if (groups := vars(arguments).get("groups")) is not None:
        options = options._replace(drop=[*options.drop, groups])
    tables = _read_tables(paths, options, arguments.jobs)
    for table in tables:
        check_target(table, arguments)
    return tables


def _labelled_apart(
    arrays: dict[str, Any], paths: list[str], arguments: Namespace
) -> tuple[TableFile, list[TableFile]]:
    """The file of labels, to which `--target` applies, and the tables of features."""
    options = Options(**_reading_options(arguments))
    tables = _read_tables(paths, options._replace(target=None), arguments.jobs)
    first, *_ = [*arrays.values(), *(table.X for table in tables)]
    own = options._replace(drop=(), categorical=() if paths else options.categorical)
    labels = read_labels(arguments.labels, own, first.shape[0])
    check_target(labels, arguments)
    return labels, [with_labels(table, labels, vars(arguments).get("groups")) for table in tables]


def _read_tables(paths: list[str], options: Options, jobs: int) -> list[TableFile]:
    for path in paths:  # so that a slip in the last name does not wait for the first
        os.stat(path)
    with Workers(options, n_jobs=jobs, progress=None, title="Reading") as workers:
        return list(workers.map(_read_table, paths))


@speaking_in_flags()
def _read_table(options: Options, path: str) -> TableFile:
    return read_file(path, options)


def _read_array(path: str) -> Any:
    with naming_errors(path):
        return load_array(Path(path))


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
        views[name] = table.select(columns)
    return views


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
