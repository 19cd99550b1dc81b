"""Deterministic entropy, and concept variation, which it is compared with."""

import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit import concept_variation, deterministic_entropy, tasks

cells = st.sampled_from([0.0, -0.0, 1.0, 2.5, None])
examples = st.lists(st.tuples(st.tuples(cells, cells, cells), st.integers(0, 3)), min_size=1)


def as_arrays(pairs):
    rows, y = zip(*pairs, strict=True)
    return np.array(rows, float), list(y)


@pytest.mark.parametrize(
    ("task", "entropies"),
    [
        (tasks.clumps, [495, 45]),
        (lambda: tasks.clumps(rule="two-or-more"), [67, 12]),
        (lambda: tasks.tic_tac_toe(4), [206, 206]),
        (lambda: tasks.tic_tac_toe(1), [2162, 2162]),
    ],
)
def test_known_entropies(task, entropies):
    task = task()
    assert [deterministic_entropy(X, task.y) for X in task.representations.values()] == entropies


@given(examples)
def test_entropy_counts_the_pairs_outside_the_largest_class(pairs):
    sizes = Counter(label for _, label in set(pairs)).values()
    assert deterministic_entropy(*as_arrays(pairs)) == sum(sizes) - max(sizes)


@pytest.mark.filterwarnings("ignore:no two rows")
@given(examples)
def test_variation_counts_the_neighbours_that_disagree(pairs):
    disagreeing = sum(
        sum(a != b for a, b in zip(row, other, strict=True)) == 1 and label != others
        for (row, label), (other, others) in itertools.permutations(set(pairs), 2)
    )
    assert concept_variation(*as_arrays(pairs)) == disagreeing


def test_parity_varies_most_and_a_constant_least():
    X = np.array(list(itertools.product((0, 1), repeat=6)))
    assert concept_variation(X, X.sum(axis=1) % 2) == 6 * 64
    assert concept_variation(X, X.sum(axis=1) % 2, normalize=True) == 1
    assert concept_variation(X, ["same"] * 64) == deterministic_entropy(X, ["same"] * 64) == 0


def test_variation_without_neighbours():
    with pytest.warns(UserWarning, match="means nothing"):
        assert concept_variation([[0, 0], [1, 1]], [0, 1]) == 0
    with pytest.raises(ValueError, match="nothing to divide by"):
        concept_variation([[0, 0], [1, 1]], [0, 1], normalize=True)


def test_text_ids_and_300_classes():
    X = pd.DataFrame({"id": [f"row{i}" for i in range(600)], "constant": "x"})
    y = [f"class{i % 300}" for i in range(600)]
    assert (deterministic_entropy(X, y), concept_variation(X, y)) == (598, 600 * 598)


@pytest.mark.parametrize("measure", [deterministic_entropy, concept_variation])
@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0.5, 1.5], "regression"),
        ([0, None], "row 1"),
        ([0], "2 rows, but y has 1"),
        (pd.Series([0, 1], index=[1, 0]), "indexes of X and y disagree"),
    ],
)
def test_bad_labels(measure, y, message):
    with pytest.raises(ValueError, match=message):
        measure(pd.DataFrame({"a": [0, 1]}), y)
