"""``mdlkit complexity``."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..._support.budget import TIMED_OUT
from ..._support.checks import Array
from ..._support.parallel import Workers
from ..._support.plot import axes, literal
from ..._support.report import Grid, Report
from ...applications.complexity.estimates import READINGS
from ...applications.complexity.measure import concept_complexity
from ...data.files.arrays import ARRAYS
from ...measures.complexity.compressibility import Spheres, compressibility, read_sample
from ...measures.messages.target_code import format_loss
from ..account import Account
from ..inputs import read_files, read_problem
from ..options.shared import ESTIMATORS
from ..output import check_plot, publish
from ..targets import groups_of, target_precision, time_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MEANINGS = {"error": "the estimated error rate", **READINGS}


@dataclass(frozen=True, eq=False)
class _Data:
    path: str
    X: Any
    y: Array
    row_numbers: Array | None
    #: The arguments groups, time and precision.
    about: dict[str, Any]


def run(arguments: Namespace) -> None:
    """Report on one file in full, or set the estimates for several side by side."""
    check_plot(arguments)
    methods = list(dict.fromkeys(arguments.method or ()))
    for option in ("learner", "groups", "time", "precision"):
        if methods and getattr(arguments, option):
            raise ValueError(f"--{option} goes with the full report, not with --method")
    if len(arguments.learner or ()) > 1:
        raise ValueError("give one --learner; mdlkit rank compares several")
    read, files = _read(arguments)
    first, *others = files.values()
    draws_cover = arguments.plot and not others and methods in (["gca"], ["cover"])
    if draws_cover and first.X.shape[1] > 2:
        raise ValueError("--plot draws a cover of one or two columns; leave others out with --drop")
    settings = {
        "learner": arguments.learner[0] if arguments.learner else None,
        "time_limit": arguments.time_limit or (10.0 if methods else 1.0),
        "rng": arguments.seed,
        "n_jobs": 1 if others else arguments.jobs,
        "progress": False if others else None,
    }
    shared, progress = (methods, settings, bool(others)), None if methods or others else False
    with Workers(shared, n_jobs=arguments.jobs, progress=progress, title="Estimating") as workers:
        results, plots = zip(*workers.map(_estimate, files.values()), strict=True)
    result = results[0]
    if methods or others:
        result = Estimates(
            methods or ("error", *ESTIMATORS), dict(zip(files, results, strict=True))
        )
    publish(arguments, read, result, plot=plots[0] if draws_cover else None)


def _read(arguments: Namespace) -> tuple[Account, dict[str, _Data]]:
    paths = arguments.inputs
    if arguments.labels or any(os.path.splitext(path)[1].lower() in ARRAYS for path in paths):
        it = read_problem(Namespace(**vars(arguments), columns=[], only=None, strokes=None))
        about = {"groups": it.groups, "time": it.time, "precision": it.precision}
        named = zip(it.representations.items(), paths, strict=True)
        return it.read, {k: _Data(path, X, it.y, it.row_numbers, about) for (k, X), path in named}
    tables, files, notes = read_files(arguments), {}, {}
    for name, table in tables.items():
        precision, notes[name] = target_precision(table.y, arguments)
        groups = None if arguments.groups is None else groups_of(table, arguments.groups)
        time = None if arguments.time is None else time_of(table, arguments.time)
        about = {"groups": groups, "time": time, "precision": precision}
        files[name] = _Data(table.path, table.X, table.y, table.row_numbers, about)
    note = " ".join(f"{name}: " * (len(files) > 1) + text for name, text in notes.items() if text)
    return Account.of(tables, note), files


def _estimate(shared: tuple[list[str], dict[str, Any], bool], data: _Data) -> tuple[Any, Any]:
    """The report or its facts, and how to draw the cover if one was found."""
    methods, settings, is_compared = shared
    try:
        if methods:
            return _by_methods(data, methods, settings["rng"], settings["time_limit"])
        # The hardest rows are named as in the file.
        X = data.X.set_axis(data.row_numbers) if isinstance(data.X, pd.DataFrame) else data.X
        report = concept_complexity(X, data.y, **data.about, **settings)
        return report.to_dict() if is_compared else report, None
    except ValueError as error:
        raise ValueError(f"{data.path}: {error}") from error


def _by_methods(data: _Data, methods: list[str], seed: int, time_limit: float) -> tuple[Any, Any]:
    if data.about["precision"] is not None:
        raise ValueError("the target is continuous; for regression leave out --method")
    (table, labels), plot = read_sample(data.X, data.y), None
    facts: dict[str, Any] = {"rows": len(labels), "classes": labels.n_classes}
    for method in methods:
        if method in ("gca", "cover"):
            spheres = Spheres.of(table, labels, method, time_limit)
            facts |= spheres.facts() if method == "cover" else {method: spheres.per_row}
            plot = partial(spheres.model.plot, table, data.y)
        else:
            facts[_key(method)] = compressibility(table, labels, method, rng=seed)
    return facts, plot


def _key(method: str) -> str:
    return method.replace("-", "_")


@dataclass(frozen=True)
class Estimates(Report):
    """The estimates named in `methods`, among the facts about each file."""

    methods: Sequence[str]
    files: dict[str, dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        first, *others = self.files.values()
        return {"files": self.files} if others else first

    def plot(self) -> "Axes":
        """A bar for each file, by the first method."""
        method = self.methods[0]
        ax = axes(None, (7.0, 1.3 + 0.3 * len(self.files)))
        names, facts = zip(*self._sorted(), strict=True)
        values = [about[_key(method)] for about in facts]
        bars = ax.barh(range(len(names)), values, 0.6, tick_label=list(map(literal, names)))
        ax.bar_label(bars, [_figure(method, about) for about in facts], padding=3)
        if method == "error" and all(about["classes"] for about in facts):
            ax.xaxis.set_major_formatter("{x:.0%}")
        ax.set(
            xlabel=self._meaning(method).partition(":")[0].removeprefix("the "),
            ylim=(len(names) - 0.5, -0.5),
        )
        ax.margins(x=0.15)
        return ax

    def _meaning(self, method: str) -> str:
        if method == "error" and not all(facts["classes"] for facts in self.files.values()):
            return "the estimated error, for amounts the mean absolute one"
        return _MEANINGS[method]

    def _sorted(self) -> list[tuple[str, dict[str, Any]]]:
        return sorted(self.files.items(), key=lambda item: item[1][_key(self.methods[0])])

    def _sections(self) -> Iterator[str | Grid]:
        rows = [
            (
                name,
                *(f"{facts[count]:,}" if facts[count] else "-" for count in ("rows", "classes")),
                *(_figure(method, facts) for method in self.methods),
            )
            for name, facts in self._sorted()
        ]
        yield Grid(("file", "rows", "classes", *self.methods), rows)
        meanings = (
            f"{method}: {self._meaning(method).partition(':')[0]}" for method in self.methods
        )
        yield f"Higher is harder. {'; '.join(meanings)}."
        for name, facts in self.files.items():
            yield from (f"{name}: {note}" for note in facts.get("notes", ()))
        if any(facts.get("timed_out") for facts in self.files.values()):
            yield TIMED_OUT


def _figure(method: str, facts: dict[str, Any]) -> str:
    if (value := facts[_key(method)]) is None:
        return "-"
    if method == "error":
        return format_loss(value, "error rate" if facts["classes"] else "mean absolute error")
    return "at most " * (method == "cover" and not facts["cover_optimal"]) + f"{value:.3f}"
