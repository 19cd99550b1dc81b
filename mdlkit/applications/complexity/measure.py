"""From a user's data to the report on how hard it is."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import Array, Seed, as_seconds, generator
from ..._support.shuffle import draw_seed
from ...data.design import Design
from ...data.targets import Labels, Target
from ...measures.complexity.compressibility import check_classes
from ...measures.messages.candidate import Candidate, precision_note, read_target, rows_of
from .cross_fit import CrossFit, no_features
from .error import error_interval, last_fall
from .estimates import Sample
from .report import ConceptComplexity
from .wrong_labels import WrongLabels


def concept_complexity(
    X: Any,
    y: Any,
    learner: Any = None,
    *,
    groups: Any = None,
    time: Any = None,
    precision: float | None = None,
    time_limit: float = 1.0,
    rng: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> ConceptComplexity:
    """How low the error can go on these rows, whether more would help, and which labels are wrong.

    Every row is forecast by models that never saw it, in 5-fold cross-validation. Rows that are
    copies of each other share a fold, a column that only numbers the rows is left out, and rows
    that are sorted by a date are forecast from earlier ones. The report's `notes` say so.

    Parameters
    ----------
    X : table, array, sparse matrix or column; or anything that the learner takes
    y : labels, or numbers for regression
    learner : estimator or name, default `Mixture`
        It is cloned and seeded, and its forecasts are recalibrated.
    groups : array, optional
        Rows of one group share a fold, so the error is that on new groups.
    time : array or column name, optional
        Numbers or dates. Each row is forecast from earlier rows alone, and the error is that of
        the later half.
    precision : float, optional
        For regression: the step to which targets are rounded. With a regressor as the learner,
        the default is the step that `y` was recorded with.
    time_limit : float
        The seconds to spend on the smallest cover. If they run out, the report gives bounds.
    rng : seed or Generator
    n_jobs : int, optional
        As in joblib. The result does not depend on it.
    progress : bool, optional
        By default a bar shows on long work, on a terminal or in a notebook.

    Examples
    --------
    >>> X = [[i / 2] for i in range(200)]
    >>> y = [i >= 80 for i in range(200)]
    >>> y[30] = True
    >>> report = concept_complexity(X, y)
    >>> report.error < 0.03, report.hardest(1).index.tolist()
    (True, [30])
    """
    time_limit, random = as_seconds(time_limit), generator(rng)
    fresh, target = deepcopy(random), read_target(y, precision, {"X": X}, [learner])
    if isinstance(target, Labels):
        check_classes(target)
    design = Design.given({"X": rows_of(X)}, groups, time)
    candidate = Candidate.agreed("X", X, learner, target, draw_seed(random))
    design, inputs = design.examine({"X": candidate.X})
    candidate = candidate.holding(inputs["X"])
    design = design.settled(design.has_copies(target.codes))
    fit = CrossFit.of(candidate, target, design, random, n_jobs, progress)
    wrong, sample, n = WrongLabels.unknown(fit), None, len(target)
    if isinstance(target, Labels):
        sample = Sample.draw(candidate.X, target, design.distinct(), fresh, time_limit, n_jobs)
        wrong = WrongLabels.of(fit, target)
    by_row = {
        "label": _spelled(target, target.codes),
        "expected": _spelled(target, fit.guesses),
        "bits": fit.bits,
        "saving": fit.plain_bits - fit.bits,
        "suspect": wrong.suspects,
    }
    index = rows_of(X).index if isinstance(rows_of(X), pd.DataFrame | pd.Series) else None
    fit.bits.flags.writeable = False
    return ConceptComplexity(
        rows=n,
        classes=target.n_classes if isinstance(target, Labels) else None,
        learner=candidate.title,
        **_errors(fit, target, design.units()),
        curve=fit.curve,
        wrong_labels=wrong.count,
        wrong_labels_at_most=wrong.at_most,
        unjudged_classes=tuple(_spelled(target, wrong.unjudged).tolist()),
        notes=(*precision_note(target, precision), *design.notes),
        row_bits=fit.bits,
        _by_row=pd.DataFrame(by_row, index=index),
        _surprise=wrong.surprise,
        _sample=sample,
    )


def _errors(fit: CrossFit, target: Target, units: Array | None) -> dict[str, Any]:
    """The report's fields about the error, which is at most that of the best single guess."""
    losses = target.losses(fit.guesses).astype(float)
    scored = fit.fold >= 0 if fit.fold.max() >= 0 else slice(None)  # one row cannot be held out
    plain = target.losses(no_features(target)[1])[scored]
    best, (fall, falling) = min(losses[scored], plain, key=np.mean), last_fall(fit, losses, units)
    units = None if units is None else units[scored]
    experts = {kind: float(own[scored].mean()) for kind, own in fit.experts.items()}
    return {
        "error": float(best.mean()),
        "error_interval": error_interval(
            best.astype(float), units, isinstance(target, Labels), fall
        ),
        "majority_error": float(plain.mean()),
        "experts": dict(sorted(experts.items(), key=lambda item: item[1])),
        "falling": falling,
        "last_fall": None if falling is None else fall,
    }


def _spelled(target: Target, codes: Array) -> Array:
    return target.classes[codes] if isinstance(target, Labels) else target.holding(codes).values()
