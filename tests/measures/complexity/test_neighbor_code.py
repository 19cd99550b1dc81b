import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from mdlkit import compressibility, label_code, neighbor_code
from mdlkit.algorithms.kdtree import kdtree, nearest, nearest_others
from mdlkit.data.table import as_table
from mdlkit.measures.complexity import neighbor_model
from mdlkit.measures.complexity.neighbor_space import RankSpace
from mdlkit.tasks import shape_concepts
from mdlkit.testing import check_code


def mixed_table(n, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n)),
            "kind": rng.choice(["a", "b", "c", None], n),
            "grade": rng.integers(3, size=n),
            "noise": rng.random(n),
        }
    )
    return X, np.where(X["kind"] == "a", "x", np.where(X["size"] > 0, "y", "z"))


def samples():
    (concept,) = shape_concepts(1, irrelevant=2, noise=0.05, rng=0)
    yield pytest.param(concept.X, concept.y, id="shapes")
    yield pytest.param(*mixed_table(200), id="mixed")
    yield pytest.param(*mixed_table(1300), id="past the first rows")
    coin = np.random.default_rng(0).integers(2, size=300)
    yield pytest.param(concept.X, coin, id="noise")
    yield pytest.param(concept.X[:, :1] // 50, coin | (concept.X[:, 0] < 50), id="duplicates")


@pytest.mark.parametrize(("X", "y"), list(samples()))
def test_a_receiver_decodes_a_message_of_the_reported_length(X, y):
    message = neighbor_code(X, np.unique(y), rng=3).encode(y)
    assert (neighbor_code(X, np.unique(y), rng=3).decode(message) == y).all()
    assert -1e-6 < len(message) - len(y) * compressibility(X, y, rng=3) < 2


@pytest.mark.parametrize("classes", ["a", "ab", "abc"])
def test_laws(classes):
    check_code(neighbor_code(mixed_table(4)[0], classes), max_examples=5)


def test_kraft_over_every_labelling():
    X = np.arange(8)[:, None]
    labellings = (np.arange(256)[:, None] >> np.arange(8)) & 1
    code = neighbor_code(X, [0, 1])
    assert 0.4 < sum(2 ** -code.codelength(y) for y in labellings) <= 1


@pytest.mark.parametrize("classes", [2, 5])
def test_noise_costs_at_most_one_bit_more_than_no_features(classes):
    rng = np.random.default_rng(0)
    X, y = rng.random((400, 6)), rng.integers(classes, size=400)
    expected = label_code(400, classes).codelength(tuple(y)) + 1
    # A code saves s bits on noise with a chance of at most 2**-s.
    assert expected - 10 < 400 * compressibility(X, y) < expected + 1e-9


def test_distances_are_the_documented_ones():
    X, _ = mixed_table(60)
    X["id"], X["constant"] = [f"row {i}" for i in range(60)], 1
    space = RankSpace.of(as_table(X), np.random.default_rng(0))
    X = X.iloc[space.rows]
    ranks = rankdata(X[["size", "grade", "noise"]], axis=0, nan_policy="omit") - 0.5
    ranks = np.nan_to_num(ranks / np.isfinite(ranks).sum(axis=0), nan=0.5)
    categories = np.c_[pd.factorize(X["kind"])[0], X["size"].isna()]
    expected = cdist(ranks, ranks, "cityblock") + cdist(categories, categories, "hamming")
    found = np.minimum(np.abs(space.points[:, None] - space.points), space.caps).sum(axis=2)
    assert found / 120 == pytest.approx(expected, abs=1 / 120)


@pytest.mark.parametrize(("width", "grid"), [(1, 3), (2, 1000), (12, 3)])
def test_neighbours_against_brute_force(width, grid):
    points = np.random.default_rng(0).integers(grid, size=(500, width)).astype(float)
    tree, distances = (
        kdtree(points, np.full(width, np.inf), False),
        cdist(points, points, "cityblock"),
    )
    earlier, _ = nearest(tree, points, np.arange(500), 5, 500)
    for t in range(500):
        assert earlier[t, :t].tolist() == distances[t, :t].argsort(kind="stable")[:5].tolist()
    np.fill_diagonal(distances, np.inf)
    others, _ = nearest_others(tree, points, 5, 500)
    assert (others == distances.argsort(kind="stable")[:, :5]).all()


def test_kriging_weights_solve_their_equations():
    points, caps = np.random.default_rng(0).random((40, 3)), np.full(3, np.inf)
    near, distances = nearest_others(kdtree(points, caps, False), points, 16, 40)
    weights = neighbor_model.kriging_weights(points, caps, near, distances)
    for row, reach, found in zip(near, distances, weights, strict=True):
        among = 1 / (1 + cdist(points[row], points[row], "cityblock") / (3 * reach[-1]))
        expected = np.linalg.solve(among + 0.15 * np.eye(16), 1 / (1 + reach / (3 * reach[-1])))
        assert found == pytest.approx(expected)


def test_pinned_bits():
    X = [[i * 7 % 40, "ab"[i % 2], i * i % 11] for i in range(40)]
    y = [(row[0] > 15) + (row[0] > 30) for row in X]
    assert neighbor_code(X, [0, 1, 2]).encode(y).to01() == "1100011100000101110111100"
