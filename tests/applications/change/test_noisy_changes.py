"""Changes of noisy, real-valued and mixed samples."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from mdlkit import classify_change, rank_representations
from mdlkit.applications.change import classify

RANDOM = np.random.default_rng(0)
ROWS = 700
Z = RANDOM.normal(size=(ROWS, 12))
X, FLIPS = Z[:, :3], RANDOM.random(ROWS) < 0.05
BOX = ((X[:, 0] > -0.5) & (X[:, 1] < 0.6)) ^ FLIPS
SLOPE = (X.sum(axis=1) > 0) ^ FLIPS
TURN = np.array([[2, 2, 1], [-2, 1, 2], [1, -2, 2]]) / 3
PEOPLE = pd.DataFrame(
    {
        "income": np.exp(10 + Z[:, 0]),
        "debt": np.exp(9 + Z[:, 1]),
        "age": RANDOM.integers(18, 80, ROWS),
        "region": RANDOM.choice(["north", "east", "south", None], ROWS),
    }
)
RATIO = PEOPLE.debt / PEOPLE.income
RISKY = (RATIO > 0.37) ^ FLIPS
YOUNG = ((PEOPLE.age < 55) & (PEOPLE.region != "east")) ^ FLIPS


@pytest.mark.parametrize(
    ("before", "after", "y", "kind", "lost", "gained"),
    [
        (Z, X, BOX, "dimensionality", 9, 0),
        (X, X.sum(axis=1), SLOPE, "dimensionality", 2, 0),
        (X @ TURN, X, BOX, "randomness", 0, 0),
        (PEOPLE, PEOPLE.assign(ratio=RATIO), RISKY, "randomness", 0, 0),
        (PEOPLE, PEOPLE.drop(columns="region"), YOUNG, "lossy", 1, 0),
        (X, np.sign(X), SLOPE, "lossy", 3 * (1 - 2 / np.pi), 0),
        (PEOPLE, PEOPLE.assign(age=PEOPLE.age > 45), YOUNG, "lossy", 1 - 2 / np.pi, 0),
        (X, Z, BOX, "worse", 0, 9),
        (np.c_[Z, Z[:, 0] * Z[:, 1]], Z, (Z[:, 0] * Z[:, 1] > 0.2) ^ FLIPS, "worse", 0, 0),
        (X + Z[:, 3:6] / 2, X + Z[:, 6:9] / 2, SLOPE, "undecided", 3 * 0.36, 3 * 0.36),
    ],
)
def test_the_kind_and_the_dimensions(before, after, y, kind, lost, gained):
    change = classify_change(before, after, y, time_limit=0)
    assert (change.kind, change.proven) == (kind, False)
    found = change.dimensions_lost, change.dimensions_gained
    assert found == pytest.approx((lost, gained), abs=0.15)
    improves = kind in ("dimensionality", "randomness")
    saved = (change.bits[0] - change.bits[1]) * improves
    assert change.merging_bits + change.regularity_bits == pytest.approx(saved, abs=0.01)


def test_lost_columns_are_named_and_copies_count_once():
    before = PEOPLE.assign(years=PEOPLE.age + 0.5, ratio=RATIO)
    change = classify_change(before, PEOPLE[["income", "debt"]], RISKY)
    assert change.lost_columns == pytest.approx({"age": 1, "region": 1, "years": 1}, abs=0.02)
    assert change.dimensions_lost == pytest.approx(2, abs=0.25) and not change.gained_columns


def test_the_saving_is_split_between_merging_and_regularity():
    dropped, both = (classify_change(np.c_[V, Z[:, 3:]], X, BOX) for V in (X, X @ TURN))
    assert (dropped.kind, dropped.regularity_bits) == ("dimensionality", 0)
    assert both.kind == "dimensionality" and min(both.merging_bits, both.regularity_bits) > 20


def test_a_logarithm_is_nothing_to_a_tree_and_helps_a_linear_model():
    amounts = np.exp(2 * X)
    change = classify_change(amounts, X, SLOPE)
    assert (change.kind, change.proven, change.learners["trees"].bits) == ("none", True, 0)
    assert classify_change(amounts, X, SLOPE, "logistic").kind == "randomness"


def test_a_learner_needs_no_code():
    change = classify_change(np.exp(2 * X), X, SLOPE, GaussianNB(), rng=3)
    assert (change.kind, change.randomness) == ("randomness", None)
    assert change.entropy[0] == np.bincount(SLOPE).min()
    ranking = rank_representations({"before": np.exp(2 * X), "after": X}, SLOPE, GaussianNB())
    assert change.saving.low < ranking.gain("after", "before").bits < change.saving.high
    assert "fits exactly" not in str(change)


@pytest.mark.parametrize(
    ("hypotheses", "before", "after", "y", "kind"),
    [
        ("dnf", X @ TURN, X, BOX, "randomness"),
        ("spheres", X * [1, 1, 1000], X, BOX, "randomness"),
        ("table", X, X[:, :2] > [-0.5, 0.6], BOX, "dimensionality"),
    ],
)
def test_each_class_of_hypotheses_tolerates_noise(hypotheses, before, after, y, kind):
    assert classify_change(before, after, y, hypotheses, time_limit=0).kind == kind


def test_numeric_targets():
    y = 5 * X[:, 0] + Z[:, 11]
    changes = [classify_change(Z[:, :8], V, y, precision=0.1) for V in (X, X[:, 1:])]
    assert [(c.kind, c.entropy) for c in changes] == [("dimensionality", None), ("lossy", None)]
    assert "entropy" not in str(changes[0])


def test_a_group_does_not_predict_itself():
    person = np.arange(ROWS) // 10
    traits, coins = Z[person, 3:8] + Z[:, :5] / 100, Z[person, 11] > 0
    assert classify_change(traits, X, coins).kind == "lossy"
    assert classify_change(traits, X, coins, groups=person).kind == "undecided"


def test_a_copy_does_not_recover_its_twin():
    copied = np.arange(ROWS) // 10
    change = classify_change(Z[copied, :8], Z[copied, :3], X[copied, 0] > 0)
    assert "Copies were kept together" in change.grounds
    assert change.dimensions_lost == pytest.approx(5, abs=0.3)


def test_rounding_and_a_dropped_noise_column_are_not_lossy():
    coarse = PEOPLE[["age", "region"]]
    noisy = coarse.assign(noise=Z[:, 5])
    assert classify_change(noisy, coarse, YOUNG).kind in ("dimensionality", "undecided")
    balance = 1000 + 300 * X[:, :1]
    assert classify_change(balance, balance.round(), BOX).kind in ("undecided", "none")


def test_pure_noise_seldom_gets_a_verdict():
    random = np.random.default_rng(1)
    draws = [(*random.normal(size=(2, 20, 3)), random.integers(2, size=20)) for _ in range(20)]
    assert sum(classify_change(*draw).kind != "undecided" for draw in draws) <= 2


def test_a_row_number_is_left_out():
    rows = np.argsort(YOUNG.to_numpy())
    people = PEOPLE.iloc[rows].reset_index(drop=True)
    change = classify_change(people, people.assign(id=people.index), YOUNG.to_numpy()[rows])
    assert change.kind != "randomness" and change.dimensions_gained == 0
    assert "'id' of after, which only numbers the rows" in change.grounds


def test_a_ratio_may_be_infinite():
    ratio = RATIO.where(RATIO.quantile(0.98) > RATIO, np.inf)
    assert classify_change(PEOPLE, PEOPLE.assign(ratio=ratio), RISKY).kind == "randomness"


def test_the_verdict_does_not_depend_on_the_time_or_the_workers():
    plain, hurried = classify_change(Z, X, BOX), classify_change(Z, X, BOX, time_limit=0, n_jobs=2)
    assert (plain.kind, plain.saving) == (hurried.kind, hurried.saving)


def test_a_large_table_is_sampled(monkeypatch):
    monkeypatch.setattr(classify, "COMPARED_ROWS", 300)
    change = classify_change(X, X[:, 1:], BOX)
    assert (change.kind, change.rows, change.bits[1] < 330) == ("lossy", ROWS, True)
    assert "a random 300 of the rows" in change.grounds
