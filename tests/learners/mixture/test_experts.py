"""Each expert against a direct calculation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mdlkit.learners.mixture.experts.linear import Linear
from mdlkit.learners.mixture.experts.neighbors import Neighbors
from mdlkit.learners.mixture.experts.quadratic import Discriminant
from mdlkit.learners.mixture.experts.trees import Forest
from mdlkit.learners.mixture.inputs.columns import Column
from mdlkit.learners.mixture.inputs.features import Sparse
from mdlkit.learners.mixture.warp import Warp

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(200, 5)), RNG.normal(size=(7, 5))
Y = X @ np.arange(5) + RNG.normal(size=200)
ZEROS = np.zeros(200, np.uint32)


def test_least_squares_row_by_row_is_ridge_regression():
    model = Linear(np.full(5, 0.25), 1)
    model.learn(X, Sparse.empty(200), ZEROS, Y)
    weights = np.linalg.solve(X.T @ X + 4 * np.eye(5), X.T @ Y)
    assert model.forecast(NEW, Sparse.empty(7))[:, 0] == pytest.approx(NEW @ weights)


def test_the_neighbors_are_kriged():
    places = np.ascontiguousarray(X.T, np.float32)
    model = Neighbors(places, np.ones(5, bool), np.ones(5), ZEROS, Y, 1)
    for x, (kriged, voted) in zip(NEW, model.forecast(NEW.astype(np.float32)), strict=True):
        near = np.square(X - x).sum(axis=1).argsort()[:16]
        apart = np.square(X[near, None] - X[near]).sum(axis=2)
        away = np.square(X[near] - x).sum(axis=1)
        covariance, towards = (1 / (1 + d / (1.5 * away.max())) for d in (apart, away))
        weights = np.linalg.solve(covariance + 0.05 * np.eye(16), towards)
        assert kriged[0] == pytest.approx(Y.mean() + weights @ (Y[near] - Y.mean()), abs=1e-3)
        assert voted[0] == pytest.approx(Y[near[:3]].mean())


def test_the_discriminant_weighs_student_densities():
    labels = (Y > 2).astype(np.uint32)
    centres = np.array([X[labels == c].sum(axis=0) / (np.sum(labels == c) + 1) for c in (0, 1)])
    gaps = X - centres[labels]
    shared = (gaps.T @ gaps + 1.25 * np.eye(5)) / 201.25 + np.eye(5) / 256
    weights = []
    for c, own in enumerate([gaps[labels == 0], gaps[labels == 1]]):
        shape = (own.T @ own + 5 * shared) / (len(own) + 5)
        weights.append((len(own) + 0.5) * stats.multivariate_t(centres[c], shape, df=8).pdf(NEW))
    expected = np.transpose(weights / np.sum(weights, axis=0))
    assert Discriminant(X, np.arange(5), labels, 2).forecast(NEW) == pytest.approx(expected)


def test_the_forest_finds_a_rule_on_a_number_and_a_category():
    levels = np.random.default_rng(1).integers(8, size=(1500, 4)).astype(np.int16)
    labels = ((levels[:, 0] > 3) ^ (levels[:, 1] == 5)).astype(np.uint32)
    forest = Forest(np.array([8, 0, 8, 0]), 2, np.random.default_rng(0))
    forest.learn(levels[:1000], labels[:1000], np.ones(1000), 1000)
    chances = forest.forecast(levels[1000:])
    assert chances.sum(axis=2) == pytest.approx(1)
    assert (chances[:, 0].argmax(axis=1) == labels[1000:]).mean() > 0.99
    assert set(forest.importance().argsort()[2:]) == {0, 1}


def test_scores_are_nearly_the_normal_scores_of_the_ranks():
    column, levels = Column.of(np.exp(5 * X[:, 0]), True)
    expected = stats.norm.ppf((stats.rankdata(X[:, 0]) - 0.5) / 200)
    assert column.scores()[levels] == pytest.approx(expected, abs=0.04)


@given(st.integers(-(2**53), 2**53) | st.integers(-99, 99), st.sampled_from([4, 9, 19, 54]))
def test_a_cell_and_its_dropped_digits_name_one_integer(value, digits):
    warp = Warp(digits)
    cell = warp.cells(np.array([value]))
    dropped = max(abs(value).bit_length() - digits, 0)
    assert warp.dropped(cell) == dropped
    assert warp.firsts(cell) == np.sign(value) * (abs(value) >> dropped << dropped)
    assert abs(warp.cells(np.array([value - np.sign(value)])) - cell) <= 1
