"""The two-part codelength: a model, and then the corrections to its predictions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..._support.checks import Array, Seed, generator
from ..._support.report import Grid, Report
from ..._support.shuffle import draw_seed
from ...codes.core.code import Code, Steps
from ...codes.core.language import language, named
from ...data.alignment import count_rows
from ...data.table import as_table
from ...data.targets import Labels, Target
from ...learners.pricing.description import Description
from ...learners.pricing.dispatch import describe
from .candidate import Candidate, read_target
from .corrections import corrections_for
from .target_code import blank_target, target_code, versus_baseline


@dataclass(frozen=True)
class TwoPartCodelength(Report):
    """The length of a model and of the corrections that make it fit the data.

    Attributes
    ----------
    bits : float
        ``model_bits + error_bits``.
    model_bits, error_bits : float
    baseline_bits : float
        The cost of the targets with no features at all.
    errors : int
        The rows that need a correction.
    rows : int
    """

    bits: float
    model_bits: float
    error_bits: float
    baseline_bits: float
    errors: int
    rows: int

    def _sections(self) -> Iterable[str | Grid]:
        parts = {
            "model": self.model_bits,
            f"corrections ({self.errors:,} of {self.rows:,} rows)": self.error_bits,
            "total": self.bits,
        }
        yield Grid(("part", "bits"), [(name, f"{bits:,.1f}") for name, bits in parts.items()])
        yield f"That is {versus_baseline(self.bits, self.baseline_bits)}."


def two_part_codelength(
    X: Any, y: Any, learner: Any = None, *, precision: float | None = None, rng: Seed = 0
) -> TwoPartCodelength:
    """The bits to send `y` to a receiver who has `X`: a fitted model, and then its errors.

    ``L(model) + L(errors | model)``, as in Saxena (3.1). The errors are those of the model as
    the receiver decodes it.

    Parameters
    ----------
    X : array, list of rows or DataFrame
    y : labels, or numbers if `precision` is given
    learner : estimator or name, default ID3
        One that `model_codelength` can price. A clone is fitted on all the rows.
    precision : float, optional
        For regression: the step to which targets are rounded and sent.
    rng : seed or Generator
        Seeds a learner whose `random_state` is None.

    Examples
    --------
    >>> from mdlkit import tasks
    >>> task = tasks.clumps()
    >>> result = two_part_codelength(task.representations["edge"], task.y)
    >>> result.errors, result.bits < result.baseline_bits
    (0, True)
    """
    target = read_target(y, precision, {"X": X}, [learner])
    candidate = _agreed(X, learner, target, rng)
    return price_sample(candidate, np.arange(len(target)), target)[0]


def two_part_code(
    X: Any,
    classes: Any = None,
    learner: Any = None,
    *,
    precision: float | None = None,
    rng: Seed = 0,
) -> Code[Array]:
    """The code whose length `two_part_codelength` gives, from what the receiver knows.

    Its values are whole vectors `y`. Give the label alphabet `classes`, or `precision`.

    Examples
    --------
    >>> code = two_part_code([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes"])
    >>> code.decode(code.encode(["no", "yes", "yes", "no"])).tolist()
    ['no', 'yes', 'yes', 'no']
    """
    blank = blank_target(count_rows(X, "X"), classes, precision)
    candidate = _agreed(X, learner, blank, rng)
    # A model's code depends on X and the alphabet alone, so any fitted model will give it.
    receiver = _describe(candidate, np.arange(len(blank)), blank)
    return target_code(_two_parts(candidate, receiver, blank), blank, not candidate.is_native)


def price_sample(
    candidate: Candidate, sample: Array, target: Target
) -> tuple[TwoPartCodelength, Array]:
    """The codelength of all the targets by a model of the sample, and each row's loss."""
    description, corrections = _describe(candidate, sample, target), corrections_for(target)
    model_bits = float(description.bits)
    error_bits, losses = corrections.price(description.predictions, target.codes)
    baseline, errors = corrections.baseline(target.codes), int(np.count_nonzero(losses))
    parts = (model_bits + error_bits, model_bits, error_bits, baseline, errors, len(target))
    return TwoPartCodelength(*parts), losses


def _agreed(X: Any, learner: Any, target: Target, rng: Seed) -> Candidate:
    """By default the dissertation's learner, or for amounts scikit-learn's regression tree."""
    if learner is None and isinstance(target, Labels):
        learner = "id3"
    elif learner is None:
        from sklearn.tree import DecisionTreeRegressor

        learner = DecisionTreeRegressor(min_samples_leaf=5)
        X = X if sparse.issparse(X) else as_table(X).values  # it takes whatever ID3 does
    return Candidate.agreed("X", X, learner, target, draw_seed(generator(rng)))


def _describe(candidate: Candidate, sample: Array, target: Target) -> Description:
    try:
        model = candidate.fit(sample, target)
    except Exception as error:
        raise candidate.failure(error, len(sample)) from error
    return describe(model, candidate.X, target)


@language
def _two_parts(candidate: Candidate, receiver: Description, blank: Target) -> Steps[Array]:
    def learn(codes: Array) -> Any:
        return _describe(candidate, np.arange(len(blank)), blank.holding(codes)).hypothesis

    hypothesis = yield receiver.code, named("model", learn)
    return (yield from corrections_for(blank).send(receiver.apply(hypothesis)))
