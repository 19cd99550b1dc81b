"""The result of a complexity study."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._support.checks import among
from ..._support.plot import axes, legend_beside, literal
from ..._support.report import Grid, Report, counted, listed
from .blend import Blend, ErrorForecast
from .relations import MIN_FOR_INFERENCE, Relation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEVEL = 0.05
_UNITS = {
    "neighbors": "error scale",
    "doubt": "expected error",
    "gca": "spheres per row",
    "cover": "spheres per row",
    "gzip": "compression ratio",
    "gzip-labels": "compression ratio",
    "label-entropy": "bits",
    "1-nn": "leave-one-out error",
}


@dataclass(frozen=True, eq=False)
class Study(Report):
    """Complexity against error, over many concepts.

    Attributes
    ----------
    complexity : DataFrame, concepts x estimators
        The baselines "label-entropy" and "1-nn" come last.
    errors : DataFrame, concepts x learners
    relations : tuple of Relation
        For each learner and estimator: correlations with their intervals, the fitted line and
        the test of linearity.
    correlations, spearman, partial : DataFrame, learners x estimators
        Pearson's correlation, Spearman's, and Pearson's after controlling for label entropy.
    accuracy : DataFrame or None
        For each learner, how well `predict` forecast the concepts that it was not fitted on:
        `pearson`, the correlation with the error, and `mean_gap`. It needs 10 concepts.
    notes : tuple of str
        What was done about copied rows and row numbers.
    """

    complexity: pd.DataFrame = field(repr=False)
    errors: pd.DataFrame = field(repr=False)
    relations: tuple[Relation, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    _blend: Blend | None = field(repr=False)
    accuracy: pd.DataFrame | None = field(init=False, repr=False)
    correlations: pd.DataFrame = field(init=False)
    spearman: pd.DataFrame = field(init=False, repr=False)
    partial: pd.DataFrame = field(init=False, repr=False)

    def __post_init__(self) -> None:
        learners, estimators = self.errors.columns, self.complexity.columns
        tables = {"correlations": "pearson", "spearman": "spearman", "partial": "partial"}
        for name, figure in tables.items():
            cells = np.reshape([getattr(r, figure) for r in self.relations], (len(learners), -1))
            object.__setattr__(self, name, pd.DataFrame(cells, learners, estimators))
        object.__setattr__(self, "accuracy", self._blend and self._blend.accuracy)

    def predict(self, X: Any, y: Any) -> ErrorForecast:
        """Forecast each learner's error on another data set, without fitting any of them.

        The forecast is a ridge regression on the study's estimates, so it holds for data sets
        like those of the study.
        """
        if self._blend is None:
            count = len(self.errors)
            raise ValueError(
                f"a forecast needs a study of {MIN_FOR_INFERENCE} concepts, not {count}"
            )
        return self._blend.predict(X, y)

    def relation(self, learner: Any, estimator: Any) -> Relation:
        """Every figure for one learner and one estimator."""
        among(learner, "learner", self.errors.columns)
        among(estimator, "estimator", self.complexity.columns)
        return next(r for r in self.relations if (r.learner, r.estimator) == (learner, estimator))

    def summary(self) -> pd.DataFrame:
        """The relations, a row each."""
        return pd.DataFrame(map(asdict, self.relations)).set_index(["learner", "estimator"])

    def to_frame(self) -> pd.DataFrame:
        """The (complexity, error) pairs: a row for each concept, learner and estimator."""
        rows = [
            (concept, r.learner, r.estimator, x, y)
            for r in self.relations
            for concept, x, y in zip(
                self.errors.index, self.complexity[r.estimator], self.errors[r.learner], strict=True
            )
        ]
        columns = ["concept", "learner", "estimator", "complexity", "error"]
        return pd.DataFrame(rows, columns=columns)

    def plot(self, ax: "Axes | None" = None, learner: Any = None, estimator: Any = None) -> "Axes":
        """Error against an estimate (by default the first), for one learner or for all."""
        estimator = self.complexity.columns[0] if estimator is None else estimator
        learners = self.errors.columns if learner is None else [learner]
        relations = [self.relation(one, estimator) for one in learners]
        ax, x = axes(ax, (8.0, 4.6)), self.complexity[estimator].to_numpy()
        from matplotlib.ticker import PercentFormatter

        crowd = min(1.0, 12 / math.sqrt(len(x) * len(relations)))
        ends = np.array([x.min(), x.max()])
        for r in relations:
            label = f"{literal(r.learner)} (r = {_figure(r.pearson)})"
            (line,) = ax.plot(ends, r.intercept + r.slope * ends, label=label, linewidth=2)
            y, size = self.errors[r.learner], 4 + 20 * crowd
            ax.scatter(x, y, size, color=line.get_color(), alpha=0.25 + 0.6 * crowd, linewidths=0)
        unit = f" ({_UNITS[estimator]})" if estimator in _UNITS else ""
        ax.set(xlabel=f"complexity: {literal(estimator)}{unit}", ylabel="error on unseen rows")
        ax.set_ylim(bottom=0)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_title(f"Error against complexity, {counted(len(x), 'concept')}", loc="left")
        legend_beside(ax)
        return ax

    def _sections(self) -> Iterable[str | Grid]:
        count, first = len(self.errors), self.complexity.columns[0]
        yield f"Pearson correlation of error with each estimate, over {counted(count, 'concept')}:"
        yield _grid(self.correlations)
        yield "After controlling for label entropy:"
        yield _grid(self.partial.drop(columns="label-entropy"))
        relations = [self.relation(learner, first) for learner in self.errors.columns]
        inferring = count >= MIN_FOR_INFERENCE
        yield f"Error against {first}{', with 95% bootstrap intervals' if inferring else ''}:"
        yield Grid(
            ("learner", "Pearson", "Spearman", "slope", "intercept", "linear?"),
            [
                (
                    str(r.learner),
                    _figure(r.pearson, r.pearson_interval),
                    _figure(r.spearman, r.spearman_interval),
                    _figure(r.slope, form=".3g"),
                    _figure(r.intercept, form=".3f"),
                    _p_value(r.linearity_p),
                )
                for r in relations
            ],
        )
        tested = [r for r in relations if not math.isnan(r.linearity_p)]
        curved = [r for r in tested if r.linearity_p < _LEVEL / len(tested)]
        if not inferring:
            yield (
                f"So few concepts prove little. Intervals and the test of linearity need "
                f"{MIN_FOR_INFERENCE}."
            )
        elif curved:
            yield (
                f"The relation is not linear for {listed(r.learner for r in curved)} (at the 5% "
                f"level, shared by the learners): a parabola explains up to "
                f"{max(r.curvature_gain for r in curved):.1%} more of the error's variance."
            )
        elif tested:
            yield "No parabola fits better than the line (at the 5% level, shared by the learners)."
        if self.accuracy is not None:
            yield "A blend of all the estimates, on concepts that it was not fitted on:"
            cells = self.accuracy.itertuples(name=None)
            rows = [(str(name), _figure(r), f"{gap:.1%}") for name, r, gap in cells]
            yield Grid(("learner", "Pearson", "mean gap"), rows)
        if self.correlations.isna().any(axis=None):
            yield "A dash marks an undefined figure: an error or an estimate never varies."
        yield from self.notes


def _grid(table: pd.DataFrame) -> Grid:
    rows = [(str(name), *map(_figure, row)) for name, row in table.iterrows()]
    if len(rows) > 1:
        rows.append(("mean", *map(_figure, table.mean())))
    return Grid(("learner", *map(str, table.columns)), rows)


def _figure(value: float, interval: tuple[float, float] | None = None, form: str = ".2f") -> str:
    if math.isnan(value):
        return "-"
    if interval is None or math.isnan(interval[0]):
        return f"{value:z{form}}"
    return f"{value:z{form}} [{interval[0]:z{form}}, {interval[1]:z{form}}]"


def _p_value(p: float) -> str:
    if math.isnan(p):
        return "-"
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
