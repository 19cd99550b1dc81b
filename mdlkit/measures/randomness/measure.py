"""The randomness of a function with respect to a class of hypotheses."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._support.budget import TIMED_OUT
from ..._support.checks import Array, among
from ..._support.plot import axes, legend_beside
from ..._support.report import Report, counted, plain
from ...codes.core.code import Code
from ...data.alignment import as_data
from ...languages.trees import preorder
from .custom import users_class
from .examples import Examples
from .formulas import NormalForms
from .hypothesis_class import Goal
from .lookup import Tables
from .spheres import Spheres
from .trees import Trees

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HYPOTHESES = {"tree": Trees(), "dnf": NormalForms(), "spheres": Spheres(), "table": Tables()}
#: Codelengths closer than this are equal.
TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class Randomness(Report):
    """The shortest hypothesis found, and how much shorter one could be.

    Attributes
    ----------
    bits : float
        ``model_bits + error_bits``.
    size : int or None
        Leaves (empty branches included), terms, spheres or entries.
    lower_bound : float
        No hypothesis of the class that fits has fewer bits or, if size was minimised, is smaller.
    optimal : bool
        Whether the bound is reached.
    fits : bool
        Whether a hypothesis that fits was found. If so, `bits` and `size` are upper bounds.
    timed_out : bool
        Whether the clock ended the search. If not, every machine gives this result.
    minimize : {"bits", "size"}
    model_bits, error_bits : float
    errors : int
        The rows that the hypothesis gets wrong, which an error list corrects: if it fits, only
        those that conflict.
    hypothesis
        A value of `code`. It gives classes, and the values of categories, by their indexes.
    code : Code
    classes : ndarray
        The labels, in sort order.
    values : dict
        The values of each attribute that is tested value by value, in order; None is missing.
    tested : tuple
        The attributes that a tree or a formula tests.
    predictions : ndarray
        The label that the hypothesis gives to each row.
    noun, unit
        What a hypothesis is called, and what `size` counts, in the singular and the plural.
    """

    bits: float
    size: int | None
    lower_bound: float
    optimal: bool
    fits: bool
    timed_out: bool
    minimize: str
    model_bits: float
    error_bits: float
    errors: int
    hypothesis: Any = field(repr=False)
    code: Code[Any] = field(repr=False)
    classes: Array = field(repr=False)
    values: dict[Any, tuple[Any, ...]] = field(repr=False)
    tested: tuple[Any, ...] = field(repr=False)
    predictions: Array = field(repr=False)
    noun: str = field(repr=False)
    unit: tuple[str, str] | None = field(repr=False)

    def __getstate__(self) -> tuple[list[Any], dict[str, Any]]:
        # pickle recurses, but not into what it has met, so a deep tree goes from the leaves up.
        return list(preorder(self.hypothesis))[::-1], vars(self)

    def __setstate__(self, state: tuple[list[Any], dict[str, Any]]) -> None:
        vars(self).update(state[1])

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for `json.dumps`."""
        return {f.name: plain(getattr(self, f.name)) for f in fields(self) if f.repr}

    def to_frame(self) -> pd.DataFrame:
        """The figures, as one row."""
        return pd.DataFrame([self.to_dict()], index=[self.noun])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The bits of the hypothesis and of its error list, with the lower bound."""
        ax = axes(ax, (7.0, 1.6))
        proven = self.optimal and self.minimize == "bits"
        label = f"shortest {self.noun}" if proven else f"best {self.noun} found"
        ax.barh(0, self.model_bits, 0.6, label=label)
        if self.errors:
            ax.barh(0, self.error_bits, 0.6, left=self.model_bits, color="C3", label="error list")
        # A bound on the size says nothing of the bits.
        if self.minimize == "bits" and self.lower_bound and not proven:
            ax.plot(
                self.lower_bound, 0, "k|", ms=16, mew=2, clip_on=False, label="proven lower bound"
            )
        ax.set(xlabel="bits", xlim=(0, 1.03 * max(self.bits, 1)), ylim=(-0.5, 0.5))
        ax.set_yticks([0], [counted(self.size or 0, *self.unit) if self.unit else ""])
        ax.xaxis.set_major_formatter("{x:,.10g}")
        ax.locator_params(axis="x", nbins=5)
        legend_beside(ax)
        return ax

    def _sections(self) -> Iterable[str]:
        noun, unit = self.noun, self.unit
        by_size = self.minimize == "size"
        best = f"The {'smallest' if by_size else 'shortest'} {noun}"
        size = f"has {counted(self.size or 0, *unit)} and " if unit else ""
        text = f"{best}{'' if self.optimal else ' found'} {size}takes {self.bits:,.1f} bits"
        if self.errors:
            text += f", {self.error_bits:,.1f} of them to correct {counted(self.errors, 'row')}"
        if self.optimal:
            yield f"{text}. That is proven."
        elif not self.fits:
            yield f"{text}. No {noun} that was tried fits, and one that fits may be longer."
        elif not self.lower_bound:
            yield f"{text}. That is an upper bound."
        else:
            least = f"{self.lower_bound:,.1f} bits"
            if by_size and unit:
                least = counted(int(self.lower_bound), *unit)
            yield f"{text}. That is an upper bound; the proven lower bound is {least}."
        if self.timed_out:
            yield TIMED_OUT


def randomness(
    X: Any,
    y: Any,
    hypotheses: Any = "tree",
    *,
    minimize: str = "bits",
    time_limit: float = 10,
    positive: Any = None,
) -> Randomness:
    """R_M(f): the length of the shortest hypothesis in a class M that fits (Saxena, 5.1).

    A hypothesis fits if it gives each distinct input a commonest label of that input. Rows that
    conflict with it are paid for with an error list. Inputs that do not occur are free.

    Parameters
    ----------
    X : array, list of rows or DataFrame
        Text, and columns of at most 12 whole numbers, are categories. Trees and formulas cut
        other numbers at thresholds.
    y : labels
    hypotheses : {"tree", "dnf", "spheres", "table"}, ShortestHypothesis or estimator
        A `ShortestHypothesis` names a language of your own. Any other learner that
        `model_codelength` can price gives an upper bound.
    minimize : {"bits", "size"}
        The size counts leaves, terms, spheres or entries.
    time_limit : float
        The search gets a fixed number of steps for each of these seconds, and stops when either
        runs out. It then returns the best hypothesis so far, with a lower bound.
    positive : label, optional
        Which of two classes a formula or the spheres describe; by default the last.

    Examples
    --------
    >>> from mdlkit.tasks import clumps
    >>> task = clumps()
    >>> print(randomness(task.representations["pixel"], task.y))
    The shortest tree has 225 leaves and takes 1,448.9 bits. That is proven.
    """
    return shortest_fit(X, y, hypotheses, time_limit, minimize=minimize, positive=positive)


def shortest_fit(
    X: Any,
    y: Any,
    hypotheses: Any,
    time_limit: float,
    share: float = 1.0,
    minimize: str = "bits",
    positive: Any = None,
) -> Randomness:
    """`randomness` with a `share` of the steps that `time_limit` allows, but all of its seconds."""
    named = isinstance(hypotheses, str)
    kind = (
        HYPOTHESES[among(hypotheses, "hypotheses", HYPOTHESES)]
        if named
        else users_class(hypotheses)
    )
    by_size = among(minimize, "minimize", ("bits", "size")) == "size"
    if by_size and not kind.unit:
        raise ValueError('minimize="size" needs hypotheses="tree", "dnf", "spheres" or "table"')
    table, labels = as_data(X, y)
    labels.positive(positive)
    goal = Goal(kind.budget(time_limit).part(share), by_size, positive)
    examples = Examples.of(X, table, labels)
    fit = kind.search(examples, goal)
    errors = int(np.count_nonzero(fit.predictions != labels.codes))
    error_bits = examples.error_bits(errors)
    bits, least_errors = fit.bits + error_bits, examples.votes.errors
    reached, bound = bits, fit.lower_bound + examples.error_bits(least_errors)
    if by_size:
        reached, bound = fit.size or 0, math.ceil(fit.lower_bound - TOLERANCE)
    optimal = errors == least_errors and reached <= bound + TOLERANCE
    return Randomness(
        bits=bits,
        size=fit.size,
        lower_bound=reached if optimal else min(bound, reached),
        optimal=optimal,
        fits=errors == least_errors,
        timed_out=goal.budget.timed_out,
        minimize=minimize,
        model_bits=fit.bits,
        error_bits=error_bits,
        errors=errors,
        hypothesis=fit.hypothesis,
        code=fit.code,
        classes=labels.classes,
        values={c.attribute: c.spelled() for c in examples.columns if not c.ordered},
        tested=tuple(examples.columns[j].attribute for j in fit.tested),
        predictions=labels.classes[fit.predictions],
        noun=kind.noun,
        unit=kind.unit,
    )
