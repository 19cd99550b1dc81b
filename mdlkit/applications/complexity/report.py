"""The report on how hard a data set is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, whole
from ..._support.plot import axes
from ..._support.report import Grid, Report, counted, listed, plain
from ...measures.messages.target_code import format_loss
from .estimates import FACTS, Sample

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROWS_SHOWN = 5
#: A smaller share of the bits may be saved by luck.
_TELLING = 0.03
_KINDS = {"linear": "linear models", "neighbors": "neighbours", "quadratic": "a quadratic model"}


@dataclass(frozen=True, eq=False)
class ConceptComplexity(Report):
    """How hard a concept is to learn from some rows, and which of them are hardest.

    The attributes from `bits` on are computed when one of them is first read. They are None for
    regression, for prose alone, and for a sparse matrix of over 2,000 columns.

    Attributes
    ----------
    rows : int
    classes : int or None
        None for regression.
    learner : str
    error : float
        The cross-validated error rate, or for regression the mean absolute error. It is at most
        `majority_error`, the error of always answering the largest class or the median.
    error_interval : (float, float)
        A 95% interval for the error on new rows, when the learner is fitted on all of these.
    experts : dict
        The error with each kind of learner alone, the lowest first.
    curve : dict
        The error after each number of training rows.
    falling, last_fall : bool and float, or None
        Whether the error fell by more than chance when the training rows last doubled, and by how
        much. None for rows in time order, or too few.
    wrong_labels, wrong_labels_at_most : int or None
        An estimate and an upper limit; None if wrong labels cannot be told from hard ones.
    unjudged_classes : tuple
        The features do not reveal these, so their rows are neither counted nor suspected.
    notes : tuple of str
        What was done about groups, time, copied rows and row numbers.
    row_bits : ndarray
        What each row's label costs under models that never saw the row.
    bits, baseline_bits : float
        The codelength of the sampled labels under the neighbour code, and with no features.
    neighbors, doubt, gca, cover, gzip, gzip_labels : float
        The methods of `compressibility`.
    cover_lower_bound, cover_optimal : float and bool
        Unless `cover` is proven optimal, it is an upper bound.
    timed_out : bool
        Whether the clock ended the search for the smallest cover.
    sampled_rows : int
        The rows behind these estimates: at most 20,000 rows or 200,000 cells, and no copies.
    columns, ignored_columns : tuple of str
        Those that the neighbour code uses, and the rest.
    """

    rows: int
    classes: int | None
    learner: str
    error: float
    error_interval: tuple[float, float]
    majority_error: float
    experts: Mapping[str, float]
    curve: Mapping[int, float]
    falling: bool | None
    last_fall: float | None
    wrong_labels: int | None
    wrong_labels_at_most: int | None
    unjudged_classes: tuple[Any, ...]
    notes: tuple[str, ...]
    row_bits: Array = field(repr=False)
    _by_row: pd.DataFrame = field(repr=False)
    _surprise: Array = field(repr=False)
    _sample: Sample | None = field(repr=False)

    def __getattr__(self, name: str) -> Any:
        if name not in FACTS:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return None if self._sample is None else self._sample.facts[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *FACTS]

    def to_dict(self) -> dict[str, Any]:
        """The attributes as plain data, and the `suspects` as a list."""
        facts = {name: plain(getattr(self, name)) for name in FACTS}
        rows = self.suspects().drop(columns="suspect")
        suspects = plain(rows.assign(row=rows.index.tolist()).to_dict("records"))
        return {**super().to_dict(), **facts, "suspects": suspects}

    def to_frame(self) -> pd.DataFrame:
        """A row for each of `X`, under its index.

        `expected` is the label that the other rows suggest. `bits` is what the given label
        costs, `saving` is how much less that is than with no features, and `suspect` marks the
        labels that are counted as wrong.
        """
        return self._by_row.copy()

    def hardest(self, count: int = 10) -> pd.DataFrame:
        """The rows of `to_frame` whose labels are least believable, the worst first.

        They go by `bits`. But a rare label always costs many, so as far as the labels prove to
        be clean, they go by `saving`.
        """
        return self._by_row.iloc[self._order()[: whole(count, "count")]]

    def suspects(self) -> pd.DataFrame:
        """The rows of `to_frame` whose labels are counted as wrong, the worst first."""
        order = self._order()
        return self._by_row.iloc[order[self._by_row["suspect"].to_numpy()[order]]]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """A histogram of the rows' bits. The rows in its right tail are worth a look."""
        ax, rows = axes(ax), self._by_row
        missed, suspect = (rows["label"] != rows["expected"]).to_numpy(), rows["suspect"].to_numpy()
        parts = {
            "as the other rows suggest": ~missed,
            "another label is likelier": missed & ~suspect,
            "suspect": suspect,
        }
        parts = parts if self.classes else {"all rows": missed | ~missed}
        ax.hist(
            [self.row_bits[part] for part in parts.values()],
            bins=np.linspace(0, max(self.row_bits.max(), 1), 41).tolist(),
            color=["C0", "C1", "C3"][: len(parts)],
            stacked=True,
            log=True,
            label=[f"{name} ({np.count_nonzero(part):,})" for name, part in parts.items()],
        )
        ax.set_ylim(bottom=0.6)
        ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.yaxis.set_minor_formatter("")
        ax.set(xlabel="bits for a row's label, under models that never saw it", ylabel="rows")
        ax.set_title(self._headline(), loc="left")
        ax.legend(frameon=False)
        return ax

    def _order(self) -> Array:
        return np.argsort(-self._surprise, kind="stable")

    def _loss(self, value: float) -> str:
        return format_loss(value, "error rate" if self.classes else "mean absolute error")

    def _headline(self) -> str:
        low, high = map(self._loss, self.error_interval)
        name = "error" if self.classes else "mean absolute error"
        return f"Estimated {name} {self._loss(self.error)} (95% interval {low} to {high})"

    def _sections(self) -> Iterator[str | Grid]:
        size = counted(self.rows, "row")
        size += f" in {counted(self.classes, 'class', 'classes')}" if self.classes else ""
        if self.classes == 1 or self.rows == 1:
            yield f"{size}: there is nothing to learn."
            return
        yield (
            f"{self._headline()}, against {self._loss(self.majority_error)} for always answering "
            f"the {'largest class' if self.classes else 'median'} ({size})."
        )
        yield " ".join(filter(None, [self._about_learners(), self._about_curve()]))
        if self.notes:
            yield " ".join(self.notes)
        if self.classes:
            yield self._about_labels()
        if self.wrong_labels is not None or not self.classes:
            yield from self._rows_shown()
        if self._sample is not None:
            yield from self._sample.sections(self.rows)

    def _about_learners(self) -> str:
        if self.error_interval[1] >= self.majority_error:
            saving = self._by_row["saving"].sum()
            share = saving / (saving + self.row_bits.sum() or 1)
            but = f", but they do save {share:.0%} of the labels' bits" * bool(share >= _TELLING)
            return f"The features are not shown to lower the error{but}."
        if len(self.experts) == 1 and self.learner not in self.experts:
            return f"The mixture's only learners for such data are {_KINDS['linear']}."
        if len(self.experts) < 2:
            return f"The learner is {self.learner}."
        first, *others = (
            f"{_KINDS.get(kind, kind)} ({self._loss(error)})"
            for kind, error in self.experts.items()
        )
        return (
            f"The learner is a mixture. Of its parts alone, the lowest error comes from {first}, "
            f"ahead of {listed(others)}."
        )

    def _about_curve(self) -> str:
        if self.last_fall is None:
            return ""
        half = f"With half the rows the error is {self._loss(max(self.error + self.last_fall, 0))}"
        if self.falling:
            return f"{half}, so it is still falling, and more rows should help."
        return f"{half}, which does not show that more rows would help."

    def _about_labels(self) -> str:
        unjudged = listed(map(repr, self.unjudged_classes))
        if self.wrong_labels is None:
            why = f"seldom single out {unjudged}" if unjudged else "leave most labels in doubt"
            return f"Wrong labels cannot be told from hard ones, because the features {why}."
        count, most = self.wrong_labels, f"up to {self.wrong_labels_at_most:,} may be"
        text = f"No label stands out as wrong, though {most}."
        if count:
            looks = counted(count, "label looks", "labels look")
            text = f"About {looks} wrong ({count / self.rows:.1%}), and {most}."
        if unjudged:
            text += (
                f" That leaves out the rows of {unjudged}, which the features seldom single out."
            )
        return text

    def _rows_shown(self) -> Iterator[Grid]:
        rows = self.suspects() if self.wrong_labels else self.hardest(self.rows)
        rows = rows[(rows["bits"] > 1) & ~rows["label"].isin(self.unjudged_classes)][:_ROWS_SHOWN]
        spell = str if self.classes else "{:.10g}".format
        cells = [
            (str(row), spell(label), spell(expected), f"{bits:.1f}", f"{saving:z.1f}")
            for row, label, expected, bits, saving, _ in rows.itertuples(name=None)
        ]
        if cells:
            yield Grid(("hardest rows", "label", "expected", "bits", "saving"), cells, left=3)
