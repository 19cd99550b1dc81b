"""Esposito's study of how well a concept's complexity predicts a learner's error."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from ..._support.checks import Array, Seed, generator, show, whole
from ..._support.parallel import Workers
from ..._support.shuffle import draw_seed, permutation
from ...data.schedule import deal
from ...data.targets import as_labels
from ...learners.base import TableEstimator
from ...learners.named.registry import ESPOSITO, as_learner
from ...measures.messages.candidate import Candidate, LearnerError, seeded, small_samples
from .blend import Blend
from .concepts import Concept, Rows, read_concepts
from .estimators import BASELINES, Estimators, by_name
from .relations import MIN_FOR_INFERENCE, relate
from .report import Study


def complexity_study(
    concepts: Iterable[Any] | Mapping[Any, Any],
    learners: Any = None,
    estimators: Any = None,
    *,
    folds: int = 5,
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Study:
    """Estimate each concept's complexity, measure each learner's error on it, and relate them.

    Parameters
    ----------
    concepts : iterable, or mapping from names
        Each is an ``(X, y)`` pair, whose errors are cross-validated, or has a test set:
        ``(X, y, X_test, y_test)``, or an object with those attributes as from `shape_concepts`.
    learners : list, or mapping from names, optional
        Classifiers, or their names. The default is the five of the paper: "adaboost-spheres",
        "adaboost-stumps", "gca", "cart" and "knn".
    estimators : list, or mapping from names, optional
        Methods of `compressibility`, and functions of ``(X, y)``. The default is every method
        but "cover". "neighbors" is put on its error scale. Two baselines are always added:
        "label-entropy", and "1-nn", the leave-one-out error of the nearest neighbour.
    folds : int
        For concepts without a test set. Rows that are copies of each other share a fold.
    rng : int or Generator, optional
        One seed gives the same result for any `n_jobs`.
    n_jobs : int, optional
        As in joblib.
    progress : bool, optional
        By default a bar shows on a terminal and in a notebook.

    Examples
    --------
    >>> from mdlkit.tasks import shape_concepts
    >>> study = complexity_study(shape_concepts(30, rng=0), ["knn"], ["neighbors"], rng=0)
    >>> study.correlations.round(1)
    estimator  neighbors  label-entropy  1-nn
    learner
    knn              0.7            0.3   0.4
    """
    folds, random = whole(folds, "folds", 2), generator(rng)
    seed = draw_seed(random)
    settings = _Settings(_read_learners(learners, seed), Estimators.read(estimators, seed), seed)
    read = read_concepts(concepts)
    splits = [_splits(concept, folds, random) for concept in read]
    # Folds are jobs of their own, so that one large table does not leave the other workers idle.
    jobs = [(i, split) for i, some in enumerate(splits) for split in (_ESTIMATES, *some)]
    workers = Workers(
        (settings, dict(enumerate(read))),
        n_jobs=n_jobs,
        progress=progress,
        title="Studying",
        needs=lambda data, job: (data[0], {job[0]: data[1][job[0]]}),
    )
    with small_samples(), workers:
        results = iter(workers.map(_run, jobs))
    estimates, rates = [], []
    for concept, some in zip(read, splits, strict=True):
        estimates.append(next(results))
        mistakes = np.sum([next(results) for _ in some], axis=0)
        rates.append(mistakes / len(concept.labels if concept.truth is None else concept.truth))

    names, values = _index([concept.name for concept in read], "concept"), [v for v, _ in estimates]
    complexity = pd.DataFrame(values, names, _index(settings.estimators.names, "estimator"))
    errors = pd.DataFrame(rates, names, _index(settings.learners, "learner"))
    relations, blend = relate(complexity, errors, BASELINES[0], random), None
    if len(read) >= MIN_FOR_INFERENCE:
        blend = Blend.fit(settings.estimators, estimates, errors, random)
    notes = tuple(f"{concept.name}: {note}" for concept in read for note in concept.design.notes)
    return Study(complexity, errors, relations, notes, blend)


#: In place of a split, the job of making a concept's estimates.
_ESTIMATES = "estimates"


@dataclass(frozen=True, eq=False)
class _Learner:
    estimator: Any
    takes_tables: bool

    def read(self, rows: Rows) -> Any:
        return rows.table if self.takes_tables else rows.given


@dataclass(frozen=True, eq=False)
class _Settings:
    learners: dict[Any, _Learner]
    estimators: Estimators
    seed: int


def _splits(concept: Concept, folds: int, random: np.random.Generator) -> list[Array | None]:
    """For each fold, whether it holds each row; or None, for the concept's own test set."""
    if concept.test is not None:
        return [None]
    fold = deal(concept.labels.codes, concept.design.groups, folds, random)
    return [fold == k for k in range(fold.max() + 1)]


def _run(data: tuple[_Settings, dict[int, Concept]], job: tuple[int, Any]) -> Any:
    """A concept's estimates, or each learner's mistakes on one of its splits."""
    settings, concept, split = data[0], data[1][job[0]], job[1]
    if isinstance(split, str):
        return settings.estimators(concept)
    mistakes = []
    for name, learner in settings.learners.items():
        try:
            mistakes.append(_mistakes(learner, concept, split, settings.seed))
        except Exception as error:
            where, problem = f"concept {show(concept.name)}", f"{type(error).__name__}: {error}"
            raise LearnerError(f"learner {show(name)} failed on {where}: {problem}") from error
    return mistakes


def _mistakes(learner: _Learner, concept: Concept, held: Array | None, seed: int) -> int:
    X, labels = learner.read(concept.rows), concept.labels
    if held is not None:
        # Shuffled, as a learner may break ties by row, and a table may be sorted by label.
        train, test = permutation(generator(seed), np.flatnonzero(~held)), np.flatnonzero(held)
        fitted = Candidate.of("X", X, learner.estimator).trained(train, labels)
        return int((fitted.predict(test) != labels.codes[test]).sum())
    assert concept.test is not None
    model, X_test = deepcopy(learner.estimator), learner.read(concept.test)
    if not learner.takes_tables:  # a step such as StandardScaler(copy=False) writes to its input
        X, X_test = deepcopy(X), deepcopy(X_test)
    model.fit(X, labels.values())
    return int((labels.encode(model.predict(X_test)) != concept.truth).sum())


def _read_learners(learners: Any, seed: int) -> dict[Any, _Learner]:
    found = {}
    for name, given in by_name(ESPOSITO if learners is None else learners, "learners").items():
        one = as_learner(given)
        if one is None or isinstance(one, RegressorMixin):
            raise TypeError(f"each learner must be a classifier, not {show(one)}")
        is_ours = isinstance(given, str | TableEstimator)
        found[name] = _Learner(seeded(one, as_labels([0]), seed), is_ours)
    return found


def _index(names: Iterable[Any], title: str) -> pd.Index:
    return pd.Index(list(names), name=title, tupleize_cols=False)
