"""Every estimate of a concept's complexity, in one report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._support.budget import TIMED_OUT
from ..._support.checks import Array, Seed, as_seconds, generator, whole
from ..._support.parallel import Workers
from ..._support.plot import axes
from ..._support.report import Grid, Report, counted, listed
from ...codes.universal.labels import label_bits
from ...data.targets import Labels
from ..messages.target_code import versus_baseline
from .compressibility import (
    COMPRESSORS,
    error_scale,
    file_ratio,
    label_ratio,
    read_sample,
    search_spheres,
)
from .neighbor_code import Message
from .neighbor_space import RankSpace

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The report takes "gca", "cover" and "gzip" from a random sample of at most this many rows.
MAX_SAMPLED_ROWS = 20_000
_ROWS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class ConceptComplexity(Report):
    """How hard a concept looks from a sample of it.

    Attributes
    ----------
    rows, classes : int
    error : float
        The default estimate, `neighbors`, as an error rate. It ranks concepts by difficulty,
        and is not a bound on any learner's error.
    majority_error : float
        The error rate of always answering the largest class.
    bits, baseline_bits : float
        The codelength of the labels under the neighbour code, and with no features.
    neighbors, gca, cover, gzip, gzip_labels : float
        The methods of `compressibility`.
    cover_lower_bound : float
    cover_optimal : bool
        Whether `cover` is proven. If not, it is an upper bound.
    timed_out : bool
        Whether the clock ended the search for the smallest cover.
    sampled_rows : int
        The rows behind `gca`, `cover` and `gzip`: all, up to 20,000.
    columns, ignored_columns : tuple of str
        Those that the neighbour code uses, and the rest.
    row_bits : ndarray
        What each row's label would cost if it were sent last. Mislabelled rows cost most.
    """

    rows: int
    classes: int
    error: float
    majority_error: float
    bits: float
    baseline_bits: float
    neighbors: float
    gca: float
    cover: float
    cover_lower_bound: float
    cover_optimal: bool
    timed_out: bool
    gzip: float
    gzip_labels: float
    sampled_rows: int
    columns: tuple[str, ...]
    ignored_columns: tuple[str, ...]
    row_bits: Array = field(repr=False)
    _by_row: pd.DataFrame = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """For each row its label, the label that the others suggest, and its bits."""
        return self._by_row.copy()

    def hardest(self, count: int = 10) -> pd.DataFrame:
        """The rows of `to_frame` that cost most bits, the costliest first."""
        return self._by_row.nlargest(whole(count, "count"), "bits")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """A histogram of the rows' bits. The rows in its right tail are worth a look."""
        ax = axes(ax)
        surprising = (self._by_row["label"] != self._by_row["expected"]).to_numpy()
        ax.hist(
            [self.row_bits[~surprising], self.row_bits[surprising]],
            bins=np.linspace(0, max(self.row_bits.max(), 1), 41).tolist(),
            stacked=True,
            log=True,
            label=[
                f"as the other rows suggest ({np.count_nonzero(~surprising):,})",
                f"another label is likelier ({np.count_nonzero(surprising):,})",
            ],
        )
        ax.set_ylim(bottom=0.6)
        ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.yaxis.set_minor_formatter("")
        ax.set(xlabel="bits for a row's label, given all the other rows", ylabel="rows")
        ax.set_title(f"Estimated error {self.error:.1%}", loc="left")
        ax.legend(frameon=False)
        return ax

    def _sections(self) -> Iterable[str | Grid]:
        size = f"{counted(self.rows, 'row')} in {counted(self.classes, 'class', 'classes')}"
        if self.classes == 1:
            yield f"{size}: there is nothing to learn."
            return
        yield (
            f"Estimated error {self.error:.1%}, against {self.majority_error:.1%} for always "
            f"answering the largest class ({size}). "
            f"The labels take {self.bits:,.0f} bits, "
            f"{versus_baseline(self.bits, self.baseline_bits)}."
        )
        if not self.columns:
            yield "No column helps to predict a label from the rows near it."
        elif self.ignored_columns:
            shorter = len(self.columns) <= len(self.ignored_columns)
            yield (
                f"The neighbour code needs only {listed(self.columns)}."
                if shorter
                else f"The neighbour code does without {listed(self.ignored_columns)}."
            )
        bound = "" if self.cover_optimal else f"{self.cover_lower_bound:.3g} to "
        yield Grid(
            ("method", "measures", "value"),
            [
                ("neighbors", "bits per label", f"{self.neighbors:.3g}"),
                ("gca", "spheres per row, greedy cover", f"{self.gca:.3g}"),
                ("cover", "spheres per row, smallest cover", f"{bound}{self.cover:.3g}"),
                ("gzip", "compression ratio of the rows", f"{self.gzip:.3g}"),
                ("gzip-labels", "compression ratio of the labels", f"{self.gzip_labels:.3g}"),
            ],
            left=2,
        )
        if self.timed_out:
            yield TIMED_OUT
        if self.sampled_rows < self.rows:
            yield f"gca, cover and gzip are of {self.sampled_rows:,} rows drawn at random."
        hardest = self.hardest(_ROWS_SHOWN).itertuples(name=None)
        cells = [(*map(str, names), f"{bits:.1f}") for *names, bits in hardest if bits > 1]
        if self.columns and cells:
            yield Grid(("hardest rows", "label", "expected", "bits"), cells, left=3)


def concept_complexity(
    X: Any, y: Any, *, time_limit: float = 1.0, rng: Seed = 0, n_jobs: int | None = None
) -> ConceptComplexity:
    """Estimate from training data alone how hard a concept is, and which rows are hardest.

    The report holds every method of `compressibility`. The default one, b bits per label, is
    also given as the error rate e with ``h(e) + e log(k - 1) = b``, for k classes.

    Parameters
    ----------
    X : array, list of rows or DataFrame
        Numbers, text and missing values.
    y : array-like
        Class labels.
    time_limit : float
        The seconds to spend on the smallest cover. If they run out, the report gives bounds.
    rng : int or Generator
    n_jobs : int, optional
        As in joblib. Up to three estimates run at once.

    Examples
    --------
    >>> X = [[i] for i in range(200)]
    >>> y = [i >= 80 for i in range(200)]
    >>> y[30] = True
    >>> report = concept_complexity(X, y)
    >>> report.error < 0.03, report.hardest(1).index.tolist()
    (True, [30])
    """
    time_limit, random = as_seconds(time_limit), generator(rng)
    table, labels = read_sample(X, y)
    n, counts, space = len(table), labels.counts(), RankSpace.of(table, random)
    sample = np.sort(space.rows[:MAX_SAMPLED_ROWS])
    jobs: tuple[Callable[[], Any], ...] = (
        partial(_send, space, labels),
        partial(search_spheres, table[sample], labels[sample], time_limit),
        partial(file_ratio, table[sample], labels[sample], COMPRESSORS["gzip"]),
    )
    with Workers(None, n_jobs=n_jobs, progress=False, title="Estimating") as workers:
        (message, row_bits, expected), spheres, gzip = workers.map(_run, jobs)
    greedy, fewest, bound, timed_out = spheres
    used = set(space.columns[list(message.plan.kept)])
    by_row = {
        "label": labels.classes[labels.codes],
        "expected": labels.classes[expected],
        "bits": row_bits,
    }
    return ConceptComplexity(
        rows=n,
        classes=labels.n_classes,
        error=error_scale(message.bits / n, labels.n_classes),
        majority_error=float(1 - counts.max() / n),
        bits=message.bits,
        baseline_bits=label_bits(counts.tolist()),
        neighbors=message.bits / n,
        gca=greedy / len(sample),
        cover=fewest / len(sample),
        cover_lower_bound=bound / len(sample),
        cover_optimal=bound == fewest,
        timed_out=timed_out,
        gzip=gzip,
        gzip_labels=label_ratio(space, labels, COMPRESSORS["gzip"]),
        sampled_rows=len(sample),
        columns=tuple(name for j, name in enumerate(table.names) if j in used),
        ignored_columns=tuple(name for j, name in enumerate(table.names) if j not in used),
        row_bits=row_bits,
        _by_row=pd.DataFrame(by_row, index=X.index if isinstance(X, pd.DataFrame) else None),
    )


def _send(space: RankSpace, labels: Labels) -> tuple[Message, Array, Array]:
    message = Message.of(space, labels)
    return message, *message.sent_last()


def _run(_: None, job: Callable[[], Any]) -> Any:
    return job()
