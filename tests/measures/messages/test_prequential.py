import math
from typing import ClassVar

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from mdlkit import LearnerError, PrequentialCodelength, elias_omega, prequential_codelength
from mdlkit.measures.messages.curve import CurvePoint as Block


class Spy(ClassifierMixin, BaseEstimator):
    """Predicts 0, and logs the rows that it is given."""

    log: ClassVar = []

    def fit(self, X, y):
        self.trained_ = X[:, 0].tolist()
        return self

    def predict(self, X):
        self.log.append((self.trained_, X[:, 0].tolist()))
        return np.zeros(len(X), int)


@pytest.fixture
def log():
    Spy.log.clear()
    return Spy.log


def test_each_block_is_an_error_list_from_all_earlier_rows(log):
    y = np.arange(200) % 3
    result = prequential_codelength(np.arange(200)[:, None], y, Spy(), code="errors")
    del log[0]  # an unknown learner is fitted twice at first, to see that it repeats itself
    assert [(len(train), len(test)) for train, test in log] == [(25, 25), (50, 50), (100, 100)]
    assert sorted(log[-1][0] + log[-1][1]) == list(range(200))
    for (_, test), block in zip(log, result.curve[1:], strict=True):
        m = np.count_nonzero(y[test])
        bits = elias_omega().codelength(m + 1) + math.log2(math.comb(len(test), m)) + m
        assert block.bits == pytest.approx(bits)
    assert result.bits == pytest.approx(sum(block.bits for block in result.curve))


def test_no_group_trains_its_own_model(log):
    groups = np.random.default_rng(0).integers(9, size=300)
    prequential_codelength(groups[:, None], np.arange(300) % 2, Spy(), groups=groups, rng=0)
    assert len(log) > 1
    assert not any(set(train) & set(test) for train, test in log)


def test_random_labels_do_not_compress():
    rng = np.random.default_rng(0)
    result = prequential_codelength(rng.normal(size=(2000, 5)), rng.integers(2, size=2000), rng=0)
    assert 2000 < result.baseline_bits < result.bits


def test_blocks_too_early_for_the_learner_go_without_a_model():
    X = np.arange(400.0)[:, None]
    curve = prequential_codelength(X, X[:, 0] < 200, KNeighborsClassifier(60), code="errors").curve
    assert [math.isnan(block.loss) for block in curve] == [b.trained_on < 60 for b in curve]


def test_a_learner_that_never_has_enough_rows_says_what_it_needs():
    with pytest.raises(LearnerError, match=r"sample of 3 rows.*n_neighbors"):
        prequential_codelength(np.eye(6), list("abcdef"), KNeighborsClassifier(), rng=0)


def test_probabilities_follow_log_loss():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 1))
    p = 1 / (1 + np.exp(-3 * X[:, 0]))
    y = rng.random(4000) < p
    ideal = -np.log2(np.where(y, p, 1 - p)).sum()

    def bits(learner, code):
        return prequential_codelength(X, y, learner, code=code, rng=0).bits

    assert ideal < bits(LogisticRegression(), "probabilities") < ideal + 100
    assert bits(LogisticRegression(), "errors") > ideal + 300
    # A tree is always certain, and calibration keeps that from costing much.
    tree = DecisionTreeClassifier()
    assert bits(tree, "probabilities") == pytest.approx(bits(tree, "errors"), rel=0.03)


def test_estimates_from_the_curve_say_when_they_are_bounds():
    blocks = Block(0, 10, 10, 0), Block(10, 10, 6, 0), Block(20, 20, 4, 0)
    result = PrequentialCodelength(20, 40, blocks, "error rate")
    assert str(result.surplus_description_length(0.5)) == "6"
    assert str(result.surplus_description_length(0.1)) == "at least 16"
    assert [str(result.sample_complexity(e)) for e in (2, 0.7, 0.5)] == ["0", "10", "20"]
    assert str(result.sample_complexity(0.1)) == "at least 20"
