"""The estimates of complexity that a study makes of each concept."""

import math
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from joblib import wrap_non_picklable_objects
from scipy.special import entr

from ..._support.checks import among, generator, show
from ..._support.shuffle import permutation
from ...algorithms.kdtree import nearest_others
from ...data.table import Table
from ...data.targets import Labels
from ...learners.spheres.space import Space
from ...measures.complexity.compressibility import METHODS, compressibility, error_scale
from ...measures.complexity.doubt import Doubt
from .concepts import Concept

DEFAULT = tuple(method for method in METHODS if method != "cover")
BASELINES = ("label-entropy", "1-nn")


@dataclass(frozen=True, eq=False)
class Estimators:
    """Methods of `compressibility` and users' functions, by name; and the baselines after them."""

    named: dict[Any, Any]
    seed: int

    @classmethod
    def read(cls, estimators: Any, seed: int) -> Self:
        named = {}
        for name, one in by_name(
            DEFAULT if estimators is None else estimators, "estimators"
        ).items():
            if name in BASELINES and one != name:
                raise ValueError(
                    f"{show(name)} is the name of a baseline; give the estimator another"
                )
            if callable(one):  # wrapped, so that a study can be pickled even if it is a lambda
                named[name] = wrap_non_picklable_objects(one, keep_wrapper=True)
            elif name not in BASELINES:
                named[name] = among(one, "an estimator's name", METHODS)
        return cls(named, seed)

    @property
    def names(self) -> list[Any]:
        return [*self.named, *BASELINES]

    def __call__(self, concept: Concept) -> tuple[list[float], Doubt | None]:
        """Each estimate, and the whole of "doubt" if that is one of them."""
        rows = concept.design.distinct()
        table, labels, doubt, values = concept.rows.table[rows], concept.labels[rows], None, []
        for name, estimator in self.named.items():
            if callable(estimator):
                values.append(_users_own(name, estimator, concept))
            elif estimator == "doubt":
                values.append((doubt := Doubt.of(table, labels, generator(self.seed))).overall)
            else:
                value = compressibility(table, labels, estimator, rng=self.seed)
                is_bits = estimator == "neighbors"
                values.append(error_scale(value, labels.n_classes) if is_bits else value)
        entropy = entr(labels.counts() / len(labels)).sum() / math.log(2)
        return [*values, entropy, _one_nn(table, labels, self.seed)], doubt


def _users_own(name: Any, estimator: Any, concept: Concept) -> float:
    value = estimator(deepcopy(concept.rows.given), deepcopy(concept.y))
    if not isinstance(value, int | float | np.number) or not math.isfinite(value):
        raise ValueError(
            f"estimator {show(name)} gave {show(value)} for concept {show(concept.name)}, "
            "not a finite number"
        )
    return float(value)


def _one_nn(table: Table, labels: Labels, seed: int) -> float:
    """Rows are shuffled first, as the lower row wins a tie and a table may be sorted by label."""
    order, space = permutation(generator(seed), len(table)), Space.of(table, scale=True)
    points, codes = space.points(table)[order], labels.codes[order]
    near, _ = nearest_others(space.tree(points), points, 1, len(points))
    return float(np.mean(codes[near[:, 0]] != codes))


def by_name(given: Any, argument: str) -> dict[Any, Any]:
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
