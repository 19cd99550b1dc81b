"""The estimates by compression, from a sample that is small enough for all of them."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..._support.budget import TIMED_OUT
from ..._support.checks import Array
from ..._support.parallel import Workers
from ..._support.report import Grid, listed
from ..._support.shuffle import permutation
from ...codes.universal.labels import label_bits
from ...data.design import as_view
from ...data.kinds import column_kinds
from ...data.table import Table, as_table
from ...data.targets import Labels, as_labels
from ...measures.complexity.compressibility import COMPRESSORS, Spheres, file_ratio, label_ratio
from ...measures.complexity.doubt import Doubt
from ...measures.complexity.neighbor_code import Message
from ...measures.complexity.neighbor_space import RankSpace
from ...measures.messages.target_code import versus_baseline

#: A sample has at most this many rows and cells, but a wide table keeps `_FEWEST` rows.
MAX_ROWS, MAX_CELLS, _FEWEST = 20_000, 200_000, 100
#: For each method, what it measures and how to read it.
READINGS = {
    "neighbors": "bits per label, given the nearest rows: 0 is certainty",
    "doubt": "the error that a learner expects of itself on new rows",
    "gca": "spheres per row, greedy cover: near 0 if classes lie apart",
    "cover": "spheres per row in the smallest cover: at most gca",
    "gzip": "compression ratio of the rows: mostly that of the features",
    "gzip-labels": "the same for the labels in spatial order: low if they clump",
}
#: The attributes that a report gets from its sample.
FACTS = (
    *("bits", "baseline_bits", "neighbors", "doubt", "gca", "cover", "cover_lower_bound"),
    *("cover_optimal", "timed_out", "gzip", "gzip_labels"),
    *("sampled_rows", "columns", "ignored_columns"),
)


@dataclass(frozen=True, eq=False)
class Sample:
    """A copy of some rows. Its estimates take longer than the error, so they wait until asked."""

    table: Table
    labels: Labels
    random: np.random.Generator
    time_limit: float
    n_jobs: int | None

    @classmethod
    def draw(
        cls, X: Any, labels: Labels, rows: Array, random: np.random.Generator, *settings: Any
    ) -> Self | None:
        """From among `rows`; or None, if the estimates cannot read `X`."""
        if (view := as_view(X)) is None:
            return None
        is_table = isinstance(view, Table)
        room = min(MAX_CELLS // max(len(view.names) if is_table else view.shape[1], 1), MAX_ROWS)
        if set(column_kinds(view)) == {"prose"} if is_table else room < min(len(rows), _FEWEST):
            return None
        rows = np.sort(permutation(deepcopy(random), rows)[: max(room, _FEWEST)])
        table = as_table(view[rows], infinite=True)
        table = replace(table, values=np.where(np.isinf(table.values), np.nan, table.values))
        return cls(table, as_labels(labels.codes[rows]), random, *settings)

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The value of each of `FACTS`."""
        with Workers(self, n_jobs=self.n_jobs, progress=False, title="Estimating") as workers:
            parts = workers.map(_run, (_smallest_cover, _neighbor_code, _others))
        return {name: value for part in parts for name, value in part.items()}

    def sections(self, rows: int) -> Iterator[str | Grid]:
        """The estimates as part of a report on that many rows."""
        it = self.facts
        scope = f", from {it['sampled_rows']:,} of the rows" * (it["sampled_rows"] < rows)
        yield f"Estimates for comparing data sets{scope}. Higher is harder."
        figures = {method: f"{it[method.replace('-', '_')]:.3g}" for method in READINGS}
        if not it["cover_optimal"]:
            figures["cover"] = f"{it['cover_lower_bound']:.3g} to {figures['cover']}"
        yield Grid(
            ("method", "value", "meaning"), [(m, figures[m], READINGS[m]) for m in figures], 3
        )
        used, ignored = it["columns"], it["ignored_columns"]
        text = f"The neighbour code takes {it['bits']:,.0f} bits, "
        text += f"{versus_baseline(it['bits'], it['baseline_bits'])}."
        if used and len(used) <= len(ignored):
            text += f" It needs only {listed(used)}."
        elif used and ignored:
            text += f" It does without {listed(ignored)}."
        yield text
        if it["timed_out"]:
            yield TIMED_OUT


def _run(sample: Sample, job: Callable[[Sample], dict[str, Any]]) -> dict[str, Any]:
    return job(sample)


def _smallest_cover(it: Sample) -> dict[str, Any]:
    return Spheres.of(it.table, it.labels, "cover", it.time_limit).facts()


def _neighbor_code(it: Sample) -> dict[str, Any]:
    space = RankSpace.of(it.table, deepcopy(it.random))
    message, names = Message.of(space, it.labels), it.table.names
    used = set(space.columns[list(message.plan.kept)])
    return {
        "bits": message.bits,
        "baseline_bits": label_bits(it.labels.counts().tolist()),
        "neighbors": message.bits / len(it.table),
        "gzip_labels": label_ratio(space, it.labels, COMPRESSORS["gzip"]),
        "columns": tuple(name for j, name in enumerate(names) if j in used),
        "ignored_columns": tuple(name for j, name in enumerate(names) if j not in used),
    }


def _others(it: Sample) -> dict[str, Any]:
    return {
        "doubt": Doubt.of(it.table, it.labels, deepcopy(it.random)).overall,
        "gca": Spheres.of(it.table, it.labels, "gca").per_row,
        "gzip": file_ratio(it.table, it.labels, COMPRESSORS["gzip"]),
        "sampled_rows": len(it.table),
    }
