"""The randomness of a function with respect to a class of hypotheses."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from .._support.checks import Array, among, between
from .._support.data import as_data
from .._support.report import Report, counted, plain
from ..codes.code import Code
from .search.base import Goal, HypothesisClass
from .search.examples import Coded, Examples
from .search.formulas import NormalForms
from .search.spheres import Spheres
from .search.tables import Tables
from .search.trees import Trees
from .search.users import users_class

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
        Whether the bound is reached. If not, `bits` and `size` are upper bounds.
    minimize : {"bits", "size"}
    model_bits, error_bits : float
    errors : int
        The rows that the hypothesis gets wrong. An error list, if there are any, corrects them.
    hypothesis
        A value of `code`. It gives classes, and the values of categories, by their indexes.
    code : Code
    classes : ndarray
        The labels, in sort order.
    values : dict
        The values of each attribute that is tested value by value, in order; None is missing.
    predictions : ndarray
        The label that the hypothesis gives to each row.
    """

    bits: float
    size: int | None
    lower_bound: float
    optimal: bool
    minimize: str
    model_bits: float
    error_bits: float
    errors: int
    hypothesis: Any = field(repr=False)
    code: Code[Any] = field(repr=False)
    classes: Array = field(repr=False)
    values: dict[Any, tuple[Any, ...]] = field(repr=False)
    predictions: Array = field(repr=False)
    _class: HypothesisClass = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for `json.dumps`."""
        return {f.name: plain(getattr(self, f.name)) for f in fields(self) if f.repr}

    def _sections(self) -> Iterable[str]:
        noun, unit = self._class.noun, self._class.unit
        by_size = self.minimize == "size"
        best = f"The {'smallest' if by_size else 'shortest'} {noun}"
        size = f"has {counted(self.size or 0, *unit)} and " if unit else ""
        text = f"{best}{'' if self.optimal else ' found'} {size}takes {self.bits:,.1f} bits"
        if self.errors:
            text += f", {self.error_bits:,.1f} of them to correct {counted(self.errors, 'row')}"
        if self.optimal:
            yield f"{text}. That is proven."
        else:
            least = f"{self.lower_bound:,.1f} bits"
            if by_size and unit:
                least = counted(int(self.lower_bound), *unit)
            yield f"{text}. That is an upper bound; the proven lower bound is {least}."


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
        The seconds after which the best hypothesis so far is returned, with a lower bound.
    positive : label, optional
        Which of two classes a formula or the spheres describe; by default the last.

    Examples
    --------
    >>> from mdlkit.tasks import clumps
    >>> task = clumps()
    >>> print(randomness(task.representations["pixel"], task.y))
    The shortest tree has 225 leaves and takes 1,448.9 bits. That is proven.
    """
    seconds, kind = between(time_limit, "time_limit", 0, np.inf), hypothesis_class(hypotheses)
    by_size = among(minimize, "minimize", ("bits", "size")) == "size"
    if by_size and not kind.unit:
        raise ValueError('minimize="size" needs hypotheses="tree", "dnf", "spheres" or "table"')
    table, labels = as_data(X, y)
    labels.positive(positive)
    kind.compile()
    deadline = time.monotonic() + seconds
    examples = Examples.of(Coded.of(X, table), labels)
    return measure(examples, kind, Goal(deadline, by_size, positive))


def hypothesis_class(hypotheses: Any) -> HypothesisClass:
    """The class that a user's `hypotheses` argument stands for."""
    if isinstance(hypotheses, str):
        return HYPOTHESES[among(hypotheses, "hypotheses", HYPOTHESES)]
    return users_class(hypotheses)


def measure(examples: Examples, kind: HypothesisClass, goal: Goal) -> Randomness:
    """Search, and add the error list."""
    fit, labels = kind.search(examples, goal), examples.labels
    errors = int(np.count_nonzero(fit.predictions != labels.codes))
    error_bits = examples.error_bits(errors)
    bits, least_errors = fit.bits + error_bits, examples.votes.errors
    if goal.by_size:
        reached, bound = fit.size or 0, math.ceil(fit.lower_bound - TOLERANCE)
    else:
        reached, bound = bits, fit.lower_bound + examples.error_bits(least_errors)
    optimal = errors == least_errors and reached <= bound + TOLERANCE
    categories = np.flatnonzero(~examples.ordered).tolist()
    return Randomness(
        bits=bits,
        size=fit.size,
        lower_bound=reached if optimal else min(bound, reached),
        optimal=optimal,
        minimize="size" if goal.by_size else "bits",
        model_bits=fit.bits,
        error_bits=error_bits,
        errors=errors,
        hypothesis=fit.hypothesis,
        code=fit.code,
        classes=labels.classes,
        values={examples.attributes[j]: examples.spelled(j) for j in categories},
        predictions=labels.classes[fit.predictions],
        _class=kind,
    )
