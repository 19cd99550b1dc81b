"""How far a labelled sample compresses: Esposito's estimates of complexity, and three more."""

import bz2
import gzip
import lzma
import math
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.optimize import brentq
from scipy.spatial import KDTree
from scipy.special import entr

from ..._support.budget import TIMED_OUT
from ..._support.checks import Seed, among, as_seconds, generator
from ...data.alignment import as_data
from ...data.table import Table
from ...data.targets import Labels
from ...learners.spheres.classifier import SphereCover
from .doubt import Doubt
from .neighbor_code import Message
from .neighbor_space import RankSpace

METHODS = ("neighbors", "doubt", "gca", "cover", "gzip", "gzip-labels")
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": partial(gzip.compress, compresslevel=9, mtime=0),
    "zlib": partial(zlib.compress, level=9),
    "bz2": bz2.compress,
    "lzma": lzma.compress,
}
#: The most classes. Time grows with classes times rows, and more are seldom meant as classes.
MAX_CLASSES = 1000


def compressibility(
    X: Any,
    y: Any,
    method: str = "neighbors",
    *,
    compressor: str = "gzip",
    time_limit: float = 10.0,
    rng: Seed = 0,
) -> float:
    """An estimate of a concept's complexity from a sample of it. Higher is harder.

    Parameters
    ----------
    X : array, list of rows or DataFrame
        Numbers, text and missing values.
    y : array-like
        Class labels.
    method : str
        "neighbors"
            The bits per label under `neighbor_code`. No change of units alters it.
        "doubt"
            The error that trees and neighbours expect of themselves, on average over made-up
            rows that fill the space of the sample.
        "gca"
            Spheres per row in the greedy cover, that of ``SphereCover(scale=True)``
            (Esposito, 2.1). A row that also occurs with another label counts as a sphere.
        "cover"
            Spheres per row in the smallest cover (Esposito, equation 1).
        "gzip"
            The compressed size over the size of a file of ``x,y,label`` lines (Esposito, 2.1).
        "gzip-labels"
            The same ratio for the labels alone, a byte each, in the order of a kd-tree.
    compressor : {"gzip", "zlib", "bz2", "lzma"}
        For the last two methods.
    time_limit : float
        The seconds that "cover" may search. If they run out, it warns that its result is only
        an upper bound.
    rng : int or Generator
        For "neighbors", "doubt" and "gzip-labels".

    Examples
    --------
    The even integers need a sphere each, but their labels compress well.

    >>> X, y = [[i] for i in range(1, 100)], [i % 2 == 0 for i in range(1, 100)]
    >>> compressibility(X, y, "gca") == 49 / 99, compressibility(X, y, "gzip-labels") < 0.3
    (True, True)
    """
    among(method, "method", METHODS)
    compress = COMPRESSORS[among(compressor, "compressor", COMPRESSORS)]
    time_limit, random = as_seconds(time_limit), generator(rng)
    table, labels = read_sample(X, y)
    if method == "neighbors":
        return Message.of(RankSpace.of(table, random), labels).bits / len(table)
    if method == "gzip-labels":
        return label_ratio(RankSpace.of(table, random), labels, compress)
    if method == "gzip":
        return file_ratio(table, labels, compress)
    if method == "doubt":
        return Doubt.of(table, labels, random).overall
    spheres = Spheres.of(table, labels, method, time_limit)
    if method == "cover" and not spheres.model.optimal_:
        least, most = (round(len(table) * rate) for rate in (spheres.lower_bound, spheres.per_row))
        warnings.warn(
            f"the result is an upper bound: within time_limit={time_limit:g}, the smallest cover "
            f"was only shown to have from {least:,} to {most:,} spheres"
            + (f". {TIMED_OUT}" if spheres.model.timed_out_ else ""),
            stacklevel=2,
        )
    return spheres.per_row


def error_scale(bits: float, n_classes: int) -> float:
    """The error rate e whose corrections cost `bits` a label: ``h(e) + e log(k - 1) = bits``.

    This is Fano's inequality read as an equation. It makes tables with different numbers of
    classes comparable.

    Examples
    --------
    >>> round(error_scale(0.5, 2), 3), round(error_scale(0.5, 10), 3), error_scale(3, 4)
    (0.11, 0.058, 0.75)
    """

    def excess(e: float) -> float:
        return float(entr(e) + entr(1 - e) + e * math.log(n_classes - 1)) / math.log(2) - bits

    chance = 1 - 1 / n_classes
    return float(brentq(excess, 0, chance)) if chance and excess(chance) > 0 else chance


def read_sample(X: Any, y: Any) -> tuple[Table, Labels]:
    table, labels = as_data(X, y)
    check_classes(labels)
    return table, labels


def check_classes(labels: Labels) -> None:
    if labels.n_classes > MAX_CLASSES:
        raise ValueError(
            f"y has {labels.n_classes:,} classes, and at most {MAX_CLASSES:,} are supported; "
            "is it an identifier or an amount?"
        )


@dataclass(frozen=True, eq=False)
class Spheres:
    """A cover of a sample: its spheres for each row, and the fewest that any cover may have."""

    model: SphereCover
    per_row: float
    lower_bound: float

    @classmethod
    def of(cls, table: Table, labels: Labels, method: str, time_limit: float = 0.0) -> Self:
        """The greedy cover for "gca", and for "cover" the smallest that is found in time."""
        search = "greedy" if method == "gca" else "optimal"
        model = SphereCover(method=search, scale=True, time_limit=time_limit)
        model.fit(table, labels)
        # A row that no sphere can hold counts as one, or contradictions would look simple.
        stranded = int((model._predict(table) != labels.codes).sum()) if model.n_conflicts_ else 0
        counts = model.n_spheres_, model.lower_bound_
        return cls(model, *((count + stranded) / len(table) for count in counts))

    def facts(self) -> dict[str, Any]:
        """What a report says of a search for the smallest cover."""
        return {
            "cover": self.per_row,
            "cover_lower_bound": self.lower_bound,
            "cover_optimal": self.model.optimal_,
            "timed_out": self.model.timed_out_,
        }


def file_ratio(table: Table, labels: Labels, compress: Callable[[bytes], bytes]) -> float:
    """Categories and labels are written as their indexes, so that their names do not count."""
    line = b"%.15g," * len(table.names) + b"%d\n"
    rows = np.column_stack([table.values, labels.codes])
    text = b"".join([line % tuple(row.tolist()) for row in rows])
    return len(compress(text)) / len(text)


def label_ratio(space: RankSpace, labels: Labels, compress: Callable[[bytes], bytes]) -> float:
    order = KDTree(space.points, leafsize=1).indices if len(space.caps) else slice(None)
    text = labels.codes[space.rows[order]].astype("u1" if labels.n_classes <= 256 else ">u2")
    return len(compress(text.tobytes())) / text.nbytes
