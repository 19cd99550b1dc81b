"""The prior mass of all the expressions that share their outputs."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from ..._support.checks import Array

#: The iteration takes this many rounds at least, and at most; and otherwise this much work.
_LEAST_ROUNDS, _MOST_ROUNDS, _WORK = 30, 1000, 2 * 10**6


class Block(NamedTuple):
    """A production of `bits`, applied to each tuple in the product of some classes of outputs.

    `results` has the class that each tuple gave, as far as the search has come.
    """

    bits: float
    operands: list[list[int]]
    results: list[int]


def class_masses(blocks: Sequence[Block], classes: int) -> Array:
    """For each class, the mass of the expressions that are known to lie in it.

    These are inside probabilities. Each round of the iteration adds deeper expressions, so
    wherever it stops, it errs low.
    """
    by_arity = defaultdict(list)
    for bits, operands, results in blocks:
        given = chain.from_iterable(product(*operands))
        rows = np.fromiter(given, np.intp, len(results) * len(operands))
        by_arity[len(operands)].append(
            (
                np.full(len(results), 2.0**-bits),
                np.array(results, np.intp),
                rows.reshape(len(results), len(operands)).T,
            )
        )
    edges = [list(map(np.hstack, zip(*tables, strict=True))) for tables in by_arity.values()]
    mass = np.zeros(classes)
    rounds = _WORK // (1 + sum(len(block.results) for block in blocks))
    for _ in range(min(max(rounds, _LEAST_ROUNDS), _MOST_ROUNDS)):
        before, mass = mass, np.zeros(classes)
        for own, gave, columns in edges:
            mass += np.bincount(gave, own * before[columns].prod(axis=0), classes)
        if np.allclose(mass, before, rtol=1e-12, atol=0):
            break
    return mass
