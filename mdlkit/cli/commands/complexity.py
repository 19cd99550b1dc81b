"""``mdlkit complexity``."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..._support.parallel import Workers
from ..._support.plot import axes, literal
from ..._support.report import Grid, Report
from ...data.files.read import TableFile
from ...measures.complexity.compressibility import compressibility, count_spheres, read_sample
from ...measures.complexity.report import concept_complexity
from ..account import Account
from ..inputs import read_files
from ..options.shared import ESTIMATORS
from ..output import check_plot, publish

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MEANINGS = {
    "error": "the estimated error rate",
    "neighbors": "bits per label",
    "gca": "spheres per row in the greedy cover",
    "cover": "spheres per row in the smallest cover",
    "gzip": "the compression ratio of the rows",
    "gzip-labels": "the compression ratio of the labels",
}


def run(arguments: Namespace) -> None:
    """Report on one file in full, or set the estimates for several side by side."""
    check_plot(arguments)
    methods, tables = list(dict.fromkeys(arguments.method or ())), read_files(arguments)
    first, *others = tables.values()
    draw_cover = arguments.plot and not others and methods in (["gca"], ["cover"])
    if draw_cover and first.X.shape[1] > 2:
        raise ValueError("--plot draws a cover of one or two columns; leave others out with --drop")
    time_limit = arguments.time_limit or (10.0 if methods else 1.0)
    shared = methods, arguments.seed, time_limit, 1 if others else arguments.jobs
    with Workers(shared, n_jobs=arguments.jobs, progress=None, title="Estimating") as workers:
        results = workers.map(_estimate, tables.values())
    result: Any = results[0]
    if methods or others:
        facts = results if methods else [report.to_dict() for report in results]
        result = Estimates(methods or ("error", *ESTIMATORS), dict(zip(tables, facts, strict=True)))
    plot = (lambda: _plot_cover(first, methods[0], time_limit)) if draw_cover else None
    publish(arguments, Account.of(tables), result, plot=plot)


def _estimate(shared: tuple[list[str], int, float, int], table: TableFile) -> Any:
    """The full report, or facts under the same names for the chosen methods."""
    (methods, seed, time_limit, n_jobs), y = shared, table.y
    X = table.X.set_axis(table.row_numbers)  # so that the hardest rows can be found in the file
    facts: dict[str, Any] = {"rows": len(y), "classes": len(table.classes or ())}
    try:
        if not methods:
            return concept_complexity(X, y, time_limit=time_limit, rng=seed, n_jobs=n_jobs)
        for method in methods:
            if method == "cover":
                _, found, bound = count_spheres(*read_sample(X, y), time_limit)
                facts["cover"], facts["cover_lower_bound"] = found / len(y), bound / len(y)
                facts["cover_optimal"] = found == bound
            else:
                facts[_key(method)] = compressibility(X, y, method, rng=seed)
    except ValueError as error:
        raise ValueError(f"{table.path}: {error}") from error
    return facts


def _key(method: str) -> str:
    return method.replace("-", "_")


def _plot_cover(table: TableFile, method: str, time_limit: float) -> "Axes":
    from ...learners.spheres.classifier import SphereCover

    search = "greedy" if method == "gca" else "optimal"
    model = SphereCover(method=search, scale=True, time_limit=time_limit)
    model.fit(table.X, table.y)
    return model.plot(table.X, table.y)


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
        if method == "error":
            ax.xaxis.set_major_formatter("{x:.0%}")
        ax.set(xlabel=_MEANINGS[method].removeprefix("the "), ylim=(len(names) - 0.5, -0.5))
        ax.margins(x=0.15)
        return ax

    def _sorted(self) -> list[tuple[str, dict[str, Any]]]:
        return sorted(self.files.items(), key=lambda item: item[1][_key(self.methods[0])])

    def _sections(self) -> Iterator[str | Grid]:
        rows = [
            (
                name,
                *(f"{facts[count]:,}" for count in ("rows", "classes")),
                *(_figure(method, facts) for method in self.methods),
            )
            for name, facts in self._sorted()
        ]
        yield Grid(("file", "rows", "classes", *self.methods), rows)
        yield f"Higher is harder. {'; '.join(f'{m}: {_MEANINGS[m]}' for m in self.methods)}."


def _figure(method: str, facts: dict[str, Any]) -> str:
    bound = "at most " if method == "cover" and not facts["cover_optimal"] else ""
    return bound + format(facts[_key(method)], ".1%" if method == "error" else ".3f")
