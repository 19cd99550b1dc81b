"""Esposito's study of how well a concept's complexity predicts a learner's error."""

import math
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import entr
from sklearn.base import RegressorMixin

from ..._support.checks import Array, Seed, among, generator, show, whole
from ..._support.parallel import Workers
from ..._support.shuffle import draw_seed
from ...algorithms.kdtree import nearest_others
from ...data.alignment import check_aligned
from ...data.table import Table
from ...data.targets import Labels, as_labels
from ...learners.named.registry import ESPOSITO, as_learner
from ...learners.spheres.space import Space
from ...measures.complexity.compressibility import (
    METHODS,
    compressibility,
    error_scale,
    read_sample,
)
from ...measures.messages.candidate import Candidate, LearnerError, seeded, small_samples
from .relations import relate
from .report import Study

ESTIMATORS = ("neighbors", "gca", "gzip", "gzip-labels")
BASELINES = ("label-entropy", "1-nn")
#: The fewest concepts in a study. Any two lie on a line.
MIN_CONCEPTS = 3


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
        For concepts without a test set.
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
    settings = _Settings(_read_learners(learners, seed), _read_estimators(estimators), folds, seed)
    samples = _read_concepts(concepts)
    # Folds are jobs of their own, so that one large table does not leave the other workers idle.
    jobs = [(i, part) for i, one in enumerate(samples) for part in range(-1, one.splits(folds))]
    workers = Workers(
        (settings, dict(enumerate(samples))),
        n_jobs=n_jobs,
        progress=progress,
        title="Studying",
        needs=lambda data, job: (data[0], {job[0]: data[1][job[0]]}),
    )
    with small_samples(), workers:
        results = iter(workers.map(_run, jobs))
    estimates, rates = [], []
    for sample in samples:
        estimates.append(next(results))
        mistakes = np.sum([next(results) for _ in range(sample.splits(folds))], axis=0)
        rates.append(mistakes / len(sample.labels if sample.truth is None else sample.truth))

    names = _index([sample.name for sample in samples], "concept")
    complexity = pd.DataFrame(
        estimates, names, _index([*settings.estimators, *BASELINES], "estimator")
    )
    errors = pd.DataFrame(rates, names, _index(settings.learners, "learner"))
    return Study(complexity, errors, relate(complexity, errors, BASELINES[0], random))


@dataclass(frozen=True, eq=False)
class _Settings:
    learners: dict[Any, Any]
    estimators: dict[Any, Any]
    folds: int
    seed: int


@dataclass(frozen=True, eq=False)
class _Sample:
    """A concept. `truth` holds the codes of its test labels, and -1 for those new to `labels`."""

    name: Any
    X: Any
    y: Any
    labels: Labels
    X_test: Any = None
    truth: Array | None = None

    def splits(self, folds: int) -> int:
        return min(folds, len(self.labels)) if self.truth is None else 1


def _run(data: tuple[_Settings, dict[int, _Sample]], job: tuple[int, int]) -> list[float]:
    """Part -1 of a concept is its estimates; any other is each learner's mistakes on a split."""
    settings, sample, part = data[0], data[1][job[0]], job[1]
    if part >= 0:
        return [_mistakes(name, sample, part, settings) for name in settings.learners]
    table, labels = read_sample(sample.X, sample.labels)
    values = []
    for name, estimator in settings.estimators.items():
        if callable(estimator):
            value = estimator(deepcopy(sample.X), deepcopy(sample.y))
            if not isinstance(value, int | float | np.number) or not math.isfinite(value):
                raise ValueError(
                    f"estimator {show(name)} gave {show(value)} for concept {show(sample.name)}, "
                    "not a finite number"
                )
        else:
            value = compressibility(table, labels, estimator, rng=settings.seed)
        values.append(error_scale(value, labels.n_classes) if estimator == "neighbors" else value)
    entropy = entr(labels.counts() / len(labels)).sum() / math.log(2)
    return [*values, entropy, _one_nn(table, labels, settings.seed)]


def _mistakes(name: Any, sample: _Sample, fold: int, settings: _Settings) -> int:
    learner, labels = settings.learners[name], sample.labels
    where = f"concept {show(sample.name)}"
    try:
        if sample.truth is None:
            order = np.random.default_rng(settings.seed).permutation(len(labels))
            held = np.arange(len(labels)) % settings.folds == fold
            train, test = order[~held], order[held]
            candidate = Candidate.of(where, sample.X, learner)
            return int((candidate.trained(train, labels).predict(test) != labels.codes[test]).sum())
        # A step such as StandardScaler(copy=False) writes to what it is given.
        model, X, X_test = map(deepcopy, (learner, sample.X, sample.X_test))
        model.fit(X, labels.values())
        return int((labels.encode(model.predict(X_test)) != sample.truth).sum())
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise LearnerError(f"learner {show(name)} failed on {where}: {problem}") from error


def _one_nn(table: Table, labels: Labels, seed: int) -> float:
    """Rows are shuffled first, as the lower row wins a tie and a table may be sorted by label."""
    order = np.random.default_rng(seed).permutation(len(table))
    space = Space.of(table, scale=True)
    points, codes = space.points(table)[order], labels.codes[order]
    near, _ = nearest_others(space.tree(points), points, 1, len(points))
    return float(np.mean(codes[near[:, 0]] != codes))


def _read_concepts(concepts: Any) -> list[_Sample]:
    if not isinstance(concepts, Iterable) or isinstance(concepts, str):
        raise TypeError(f"concepts must be a list or a mapping of concepts, not {show(concepts)}")
    samples = []
    for name, concept in concepts.items() if isinstance(concepts, Mapping) else enumerate(concepts):
        try:
            samples.append(_read_concept(name, concept))
        except (TypeError, ValueError) as error:
            raise type(error)(f"concept {show(name)}: {error}") from None
    if len(samples) < MIN_CONCEPTS:
        raise ValueError(f"a study needs at least {MIN_CONCEPTS} concepts, not {len(samples)}")
    return samples


def _read_concept(name: Any, concept: Any) -> _Sample:
    if hasattr(concept, "X") and hasattr(concept, "y"):
        concept = [getattr(concept, part, None) for part in ("X", "y", "X_test", "y_test")]
    if not isinstance(concept, tuple | list) or len(concept) not in (2, 4):
        raise TypeError(f"expected (X, y) or (X, y, X_test, y_test), not {show(concept)}")
    X, y, X_test, y_test = (*concept, None, None)[:4]
    _, labels = read_sample(X, y)
    if len(labels) < 2:
        raise ValueError("it has 1 row, and needs at least 2")
    if X_test is None and y_test is None:
        return _Sample(name, X, y, labels)
    check_aligned({"X_test": X_test, "y_test": y_test})
    tested, codes = as_labels(y_test), {c: i for i, c in enumerate(labels.classes.tolist())}
    truth = np.array([codes.get(label, -1) for label in tested.classes.tolist()])[tested.codes]
    return _Sample(name, X, y, labels, X_test, truth)


def _read_learners(learners: Any, seed: int) -> dict[Any, Any]:
    named = _by_name(ESPOSITO if learners is None else learners, "learners")
    for name, one in named.items():
        one = as_learner(one)
        if one is None or isinstance(one, RegressorMixin):
            raise TypeError(f"each learner must be a classifier, not {show(one)}")
        named[name] = seeded(one, as_labels([0]), seed)
    return named


def _read_estimators(estimators: Any) -> dict[Any, Any]:
    named = _by_name(ESTIMATORS if estimators is None else estimators, "estimators")
    for name, one in named.items():
        if name in BASELINES and one != name:
            raise ValueError(f"{show(name)} is the name of a baseline; give the estimator another")
        if name not in BASELINES and not callable(one):
            among(one, "an estimator's name", METHODS)
    return {name: one for name, one in named.items() if name not in BASELINES}


def _by_name(given: Any, argument: str) -> dict[Any, Any]:
    """A mapping as it is; anything else under its own name, or that of its class."""
    if isinstance(given, Mapping):
        named = dict(given)
    else:
        single = isinstance(given, str) or hasattr(given, "fit") or not isinstance(given, Iterable)
        named = {}
        for one in [given] if single else given:
            name = one if isinstance(one, str) else getattr(one, "__name__", type(one).__name__)
            if name in named:
                raise ValueError(f"two {argument} are called {name!r}; name them in a mapping")
            named[name] = one
    if not named:
        raise ValueError(f"{argument} is empty")
    return named


def _index(names: Iterable[Any], title: str) -> pd.Index:
    return pd.Index(list(names), name=title, tupleize_cols=False)
