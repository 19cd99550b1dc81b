"""Codes for class labels: with no features at all, and as corrections to predictions."""

import math
from collections.abc import Sequence

import numpy as np

from .choices import one_of
from .code import Steps
from .enumerative import log_binomial, subset
from .integers import elias_omega
from .language import language, named, reject
from .numbers import from_zero


@language
def error_list(n: int, n_classes: int = 2) -> Steps[tuple[int, ...]]:
    """For each of `n` rows, 0 if the prediction is right, else ``(label - prediction) % k``."""
    m = yield from_zero(elias_omega()), named("count", np.count_nonzero)
    if m > (n if n_classes > 1 else 0):
        reject("more errors than rows")
    errors = [0] * n
    for row in (yield subset(n, m), named("positions", np.flatnonzero)):
        errors[row] = yield one_of(range(1, n_classes)), row
    return tuple(errors)


def error_list_bits(n: int, errors: int, n_classes: int = 2) -> float:
    """The codelength of any error list with that many errors."""
    corrections = errors * math.log2(n_classes - 1) if errors else 0.0
    return elias_omega().codelength(errors + 1) + log_binomial(n, errors) + corrections


@language
def label_code(n: int, n_classes: int = 2) -> Steps[tuple[int, ...]]:
    """`n` labels, by the add-half (Krichevsky-Trofimov) estimator."""
    weights, labels = [1] * n_classes, []
    for i in range(n):
        label = yield one_of(range(n_classes), weights), i
        weights[label] += 2
        labels.append(label)
    return tuple(labels)


def label_bits(counts: Sequence[int]) -> float:
    """The codelength under `label_code` of any labels with these counts for each class."""
    k = len(counts)
    nats = math.lgamma(sum(counts) + k / 2) - math.lgamma(k / 2)
    return (nats - sum(math.lgamma(c + 0.5) - math.lgamma(0.5) for c in counts)) / math.log(2)
