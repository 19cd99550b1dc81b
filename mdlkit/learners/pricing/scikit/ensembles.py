"""Forests and AdaBoost: lists of models that vote."""

import math
from typing import Any

import numpy as np

from ...._support.checks import Array
from ....codes.core.combinators import list_of, record, repeat
from ....codes.integers.classic import elias_omega
from ....data.targets import Labels, Target
from ..description import Describer, Description
from .precision import LEVELS, integer_bits, scaled, shortest
from .receiver import INTEGER, as_matrix, check_columns, once, vote
from .trees import describe_nodes


def describe_forest(model: Any, X: Any, target: Target) -> Description:
    """Each tree in turn. A leaf is sent as one class, so the trees vote; or as an amount."""
    check_columns(model, X)
    classes = getattr(model, "classes_", None)
    trees = [describe_nodes(tree.tree_, classes, X, target) for tree in model.estimators_]

    def combine(ballots: list[Array]) -> Array:
        if isinstance(target, Labels):
            return vote(ballots, [1] * len(ballots), target)
        means: Array = np.rint(np.mean(ballots, axis=0)).astype(np.int64)
        return means

    return Description(
        repeat(trees[0].code, len(trees)),  # the number of trees is a setting of the learner
        lambda: [tree.hypothesis for tree in trees],
        lambda sent: combine([trees[0].apply(tree) for tree in sent]),
        (math.fsum(tree.bits for tree in trees), combine([tree.predictions for tree in trees])),
    )


def describe_adaboost(describe: Describer, model: Any, X: Any, target: Labels) -> Description:
    """The number of members, and each with an integer weight."""
    check_columns(model, X)
    matrix = once(as_matrix, X, target)
    members = [describe(member, matrix, target) for member in model.estimators_]
    weights, ballots = model.estimator_weights_[: len(members)], [m.predictions for m in members]
    fixed = elias_omega().codelength(len(members)) + math.fsum(member.bits for member in members)
    roundings = (scaled(weights, level) for level in LEVELS)
    integers, bits, predictions = shortest(
        ((w, fixed + integer_bits(w), vote(ballots, w, target)) for w in roundings),
        vote(ballots, weights, target),
        target,
    )

    def write() -> list[dict[str, Any]]:
        pairs = zip(integers.tolist(), members, strict=True)
        return [{"weight": weight, "model": member.hypothesis} for weight, member in pairs]

    def apply(sent: list[dict[str, Any]]) -> Array:
        ballots = [members[0].apply(member["model"]) for member in sent]
        return vote(ballots, [member["weight"] for member in sent], target)

    code = list_of(record(dict, weight=INTEGER, model=members[0].code), length=elias_omega())
    return Description(code, write, apply, (bits, predictions))
