import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from mdlkit.learners.boosting import AdaBoost


def textbook(train, test, y, rounds):
    """Discrete AdaBoost over every threshold on the rows of `train`."""
    ordered = np.sort(train, axis=1)
    cuts = np.c_[(ordered[:, 1:] + ordered[:, :-1]) / 2, np.full(len(train), np.inf)][..., None]
    answers, unseen = (
        np.where(v[:, None] <= cuts, 1, -1).reshape(cuts.size, -1) for v in (train, test)
    )
    signs, weights, score = 2 * y - 1, np.full(len(y), 1 / len(y)), 0
    for _ in range(rounds):
        errors = (answers != signs) @ weights
        best = np.abs(errors - 0.5).argmax()
        vote = np.log((1 - errors[best]) / errors[best]) / 2
        weights *= np.exp(-vote * signs * answers[best])
        weights /= weights.sum()
        score = score + vote * unseen[best]
    return (score > 0).astype(int)


@pytest.mark.parametrize("weak", ["spheres", "stumps"])
def test_against_the_textbook_algorithm(weak):
    agreement = []
    for seed in range(9):
        rng = np.random.default_rng(seed)
        X, new = rng.random((80, 2)), rng.random((300, 2))
        y = (np.sin(6 * X).sum(axis=1) + rng.normal(0, 0.5, 80) > 0).astype(int)
        values = (cdist(X, X), cdist(X, new)) if weak == "spheres" else (X.T, new.T)
        found = AdaBoost(weak, 6).fit(X, y).predict(new)
        agreement.append(np.mean(found == textbook(*values, y, 6)))
    assert np.median(agreement) == 1  # rounding may break a tie between weak learners otherwise


@pytest.mark.parametrize("weak", ["spheres", "stumps"])
def test_categories_missing_values_and_three_classes(weak):
    X = pd.DataFrame({"kind": ["a", "b", "c", None] * 5, "size": [1, np.nan, 3, 4, 5] * 4})
    y = np.array(["x", "y", "z", "y"] * 5)
    assert (AdaBoost(weak).fit(X, y).predict(X) == y).all()


@pytest.mark.parametrize("weak", ["spheres", "stumps"])
def test_no_signal_gives_the_majority(weak):
    assert AdaBoost(weak).fit([[0]] * 3, ["a", "b", "b"]).predict([[0], [9]]).tolist() == ["b", "b"]
    assert AdaBoost(weak).fit([[0], [1]], ["a", "a"]).predict([[5]]).tolist() == ["a"]
