"""Forecasting each learner's error on a new data set, from a blend of its estimates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ..._support.checks import Array
from ..._support.report import Grid, Report, counted, listed
from ...data.schedule import deal
from ...measures.complexity.doubt import Doubt
from .concepts import Concept
from .estimators import Estimators
from .relations import correlations

_FOLDS = 10
_PENALTIES = np.logspace(-3, 3, 13)
#: The share of concepts whose errors the interval of a forecast holds.
_COVERAGE = 0.9


@dataclass(frozen=True, eq=False)
class ErrorForecast(Report):
    """What a study expects of each learner on a data set.

    Attributes
    ----------
    errors, low, high : dict
        For each learner the forecast, and an interval that held the error on 90% of the study's
        concepts when each was left out.
    accuracy : DataFrame
        As in `Study`.
    complexity : dict
        The estimates for the data set.
    outside : tuple
        Those that lie outside their range in the study. The forecast then extrapolates.
    concepts : int
        How many the study has.
    notes : tuple of str
        What was done about copied rows and row numbers.
    """

    errors: dict[Any, float]
    low: dict[Any, float]
    high: dict[Any, float]
    accuracy: pd.DataFrame
    complexity: dict[Any, float]
    outside: tuple[Any, ...]
    concepts: int
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """A row for each learner."""
        forecasts = {"error": self.errors, "low": self.low, "high": self.high}
        return self.accuracy.assign(**{k: list(v.values()) for k, v in forecasts.items()})[
            [*forecasts, *self.accuracy]
        ]

    def _sections(self) -> Iterator[str | Grid]:
        yield f"The error to expect, from a study of {counted(self.concepts, 'concept')}:"
        yield Grid(
            ("learner", "error", "90% interval", "cross-validated r", "mean gap"),
            [
                (str(name), f"{e:.1%}", f"{low:.1%} to {high:.1%}", f"{r:z.2f}", f"{gap:.1%}")
                for name, e, low, high, r, gap in self.to_frame().itertuples(name=None)
            ],
        )
        if self.outside:
            yield (
                f"This data set lies outside the study's range of {listed(self.outside)}, so the "
                "forecast extrapolates, and its interval may not hold."
            )
        if self.notes:
            yield " ".join(self.notes)


@dataclass(frozen=True, eq=False)
class Blend:
    """For each learner, a ridge regression of its error on the estimates.

    With "doubt" among them, the doubt of each expert of the mixture is a further input. That is
    what tells concepts that suit trees from those that suit neighbours.
    """

    estimators: Estimators
    experts: list[str]
    inputs: Array
    model: Any
    accuracy: pd.DataFrame
    margins: Array

    @classmethod
    def fit(
        cls,
        estimators: Estimators,
        estimates: Sequence[tuple[list[float], Doubt | None]],
        errors: pd.DataFrame,
        random: np.random.Generator,
    ) -> Self:
        experts = sorted({name for _, doubt in estimates if doubt for name in doubt.experts})
        inputs, rates = np.array([_inputs(*one, experts) for one in estimates]), errors.to_numpy()
        (n, width), held_out = rates.shape, np.empty(rates.shape)
        fold = deal(np.zeros(n), None, _FOLDS, random)
        for held in fold == np.unique(fold)[:, None]:
            held_out[held] = _forecast(_fitted(inputs[~held], rates[~held]), inputs[held])
        gaps = np.sort(np.abs(held_out - rates), axis=0)
        with np.errstate(invalid="ignore"):
            pearson = correlations(np.hstack([held_out, rates])).diagonal(width)
        accuracy = pd.DataFrame({"pearson": pearson, "mean_gap": gaps.mean(axis=0)}, errors.columns)
        margins = gaps[int(np.ceil(_COVERAGE * (n + 1))) - 1]  # the rank of conformal prediction
        return cls(estimators, experts, inputs, _fitted(inputs, rates), accuracy, margins)

    def predict(self, X: Any, y: Any) -> ErrorForecast:
        concept, names = Concept.of("X", X, y), self.estimators.names
        values, doubt = self.estimators(concept)
        (errors,) = _forecast(self.model, np.array([_inputs(values, doubt, self.experts)]))
        ranges = zip(names, values, self.inputs.T, strict=False)
        by_learner = (
            dict(zip(self.accuracy.index, each.clip(0, 1).tolist(), strict=True))
            for each in (errors, errors - self.margins, errors + self.margins)
        )
        forecasts, low, high = by_learner
        return ErrorForecast(
            forecasts,
            low,
            high,
            self.accuracy.copy(),
            dict(zip(names, map(float, values), strict=True)),
            tuple(name for name, value, seen in ranges if not seen.min() <= value <= seen.max()),
            len(self.inputs),
            concept.design.notes,
        )


def _inputs(values: list[float], doubt: Doubt | None, experts: list[str]) -> list[float]:
    """An expert that has nothing to read in a table is taken to share the overall doubt."""
    return [*values, *(doubt.experts.get(name, doubt.overall) for name in experts if doubt)]


def _fitted(inputs: Array, rates: Array) -> Any:
    ridge = RidgeCV(_PENALTIES, alpha_per_target=True)
    return make_pipeline(StandardScaler(), ridge).fit(inputs, rates)


def _forecast(model: Any, inputs: Array) -> Array:
    return np.asarray(model.predict(inputs).reshape(len(inputs), -1).clip(0, 1))
