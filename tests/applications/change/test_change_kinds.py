"""Changes of a whole space without noise, whose kind is known from the way that they are built."""

import itertools

import numpy as np
import pandas as pd
import pytest

from mdlkit import classify_change

#: Far more than any of these needs, so that a slow machine proves the same.
AMPLE = 600


def table(width, values=2):
    return np.array(list(itertools.product(range(values), repeat=width)))


def parity(X):
    return X.sum(axis=1) % 2


def smallest_image(X, images):
    return np.array([min(map(tuple, images(row))) for row in X])


def rotations(row):
    return [np.roll(row, shift) for shift in range(len(row))]


def changes():
    random = np.random.default_rng(0)
    B, T = table(7), table(4, 3)
    ones, majority = B.sum(axis=1), B.sum(axis=1) > 3
    select = np.where(B[:, 0], B[:, 1], B[:, 2])
    runs = (B[:, :-2] & B[:, 1:-1] & B[:, 2:]).any(axis=1)
    adjacent = (B & np.roll(B, 1, axis=1)).any(axis=1)
    differences = np.c_[B[:, 0], B[:, 1:] ^ B[:, :-1]]
    sample = random.integers(0, 2, (60, 16))
    points = random.uniform(-1, 1, (40, 2))
    inside, above = (points**2).sum(axis=1) < 0.6, points[:, 0] > points[:, 1]
    turned = points @ [[1, 1], [-1, 1]]

    kind = "dimensionality"
    yield "count for majority", kind, B, ones[:, None], majority
    yield "count for parity", kind, B, ones[:, None], parity(B)
    yield "count of each half", kind, B, np.c_[B[:, :3].sum(1), B[:, 3:].sum(1)], ones == 3
    yield "count for three classes", kind, T, T.sum(axis=1)[:, None], T.sum(axis=1) % 3
    cloud = np.random.default_rng(1).normal(size=(1500, 2))
    yield "signs for quadrants", kind, cloud, cloud > 0, parity(cloud > 0)
    yield "sorted cells", kind, T, np.sort(T), T.sum(axis=1) > 4
    yield "mirror image", kind, B, smallest_image(B, lambda row: [row, row[::-1]]), runs
    yield "rotation", kind, B, smallest_image(B, rotations), adjacent
    yield "complement", kind, B, B[:, 1:] ^ B[:, :1], np.isin(ones, (3, 4))
    yield "parity alone", kind, B, parity(B)[:, None], parity(B)
    yield "parities of pairs", kind, B[:, :6], B[:, :6:2] ^ B[:, 1::2], parity(B[:, :6])
    yield "irrelevant columns dropped", kind, B, B[:, :3], select
    yield "one irrelevant column dropped", kind, B, B[:, :6], select
    yield "dropped from a sample", kind, sample, sample[:, -3:], parity(sample[:, -3:])
    yield "values grouped", kind, T, T == 2, parity(T == 2)
    yield "signs of numbers", kind, points, points > 0, parity(points > 0)

    kind = "randomness"
    yield "parity added", kind, B, np.c_[B, parity(B)], parity(B)
    yield "parity in place of a column", kind, B, np.c_[B[:, 1:], parity(B)], parity(B)
    yield "partial parity added", kind, B, np.c_[B, parity(B[:, :4])], parity(B[:, :5])
    yield "count added", kind, B, np.c_[B, ones], majority
    yield "differences", kind, B, differences, parity(differences[:, 1::3])
    yield (
        "polar coordinates",
        kind,
        points,
        np.c_[np.hypot(*points.T), np.arctan2(*points.T)],
        inside,
    )
    yield "axes turned", kind, points, turned, above
    yield "copies dropped", kind, np.c_[B, B], B, majority
    yield "noise dropped, no rows merge", kind, np.c_[B, random.integers(0, 2, (128, 2))], B, select
    yield (
        "numbers put in order",
        kind,
        np.c_[np.arange(60) * 7 % 60],
        np.c_[:60],
        np.arange(60) > 29,
    )

    kind = "lossy"
    yield "relevant column dropped", kind, B, B[:, 1:], select
    yield "count for a label that needs places", kind, B, ones[:, None], select
    yield "values grouped wrongly", kind, T, T > 0, T[:, 0] == 2
    yield "all made constant", kind, B, np.zeros((128, 1)), majority
    yield "numbers rounded", kind, points, points.round(), above

    kind = "worse"
    yield "noise added", kind, B, np.c_[B, random.integers(0, 2, (128, 3))], select
    yield "real noise added", kind, turned, np.c_[turned, random.normal(size=(40, 3))], above
    yield "running parity", kind, B, B.cumsum(axis=1) % 2, select
    yield "rows scrambled", kind, B, random.permutation(B), select
    yield "count spelled out", kind, ones[:, None], B, majority
    yield "identifier added", kind, B, np.c_[B, random.permutation(128)], select
    yield "one symbol for each row", kind, B, [[str(row)] for row in B], select

    kind = "none"
    yield "the same", kind, B, B, runs
    yield "columns reordered", kind, B, B[:, [3, 0, 6, 2, 5, 1, 4]], runs
    yield "bits flipped", kind, B, B ^ [1, 0, 0, 1, 1, 0, 1], runs
    yield "values renamed", kind, T, np.array(["z", "a", "m"])[T], T.sum(axis=1) > 4
    yield "values scaled", kind, T, T / 3, T.sum(axis=1) > 4
    yield "both, in a frame", kind, T, pd.DataFrame((T[:, ::-1] + 1) % 3).astype(str), parity(T)
    yield "monotone functions", kind, points, np.c_[-points[:, 1], np.exp(points[:, 0])], inside
    yield "unused columns mixed", kind, B, np.c_[B[:, :6], B[:, 5] ^ B[:, 6]], select


CHANGES = [pytest.param(*rest, id=name) for name, *rest in changes()]


@pytest.mark.parametrize(("kind", "before", "after", "y"), CHANGES)
def test_the_kind_in_any_row_order(kind, before, after, y):
    before, after = pd.DataFrame(before), pd.DataFrame(after)
    shuffled = np.random.default_rng(1).permutation(len(y))
    exact = len(y) in (40, 60) or None  # nothing in so few points says that they are a whole space
    first, *others = (
        classify_change(before.iloc[rows], after.iloc[rows], y[rows], exact=exact, time_limit=AMPLE)
        for rows in (np.arange(len(y)), shuffled)
    )
    assert (first.kind, first.proven) == (kind, True)
    saving = first.randomness[0] - first.randomness[1]
    improves = kind in ("dimensionality", "randomness")
    assert first.merging_bits + first.regularity_bits == pytest.approx(saving * improves)
    for other in others:
        assert (other.kind, other.entropy) == (kind, first.entropy)
        assert other.randomness == pytest.approx(first.randomness)
        assert other.merging_bits == pytest.approx(first.merging_bits)
