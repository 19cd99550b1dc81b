"""The report's error, on data whose least error is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from mdlkit import LearnerError, Mixture, concept_complexity
from mdlkit.applications.complexity.error import wilson


def normals(n, width=3, seed=0):
    """Two classes whose least error is that of a normal beyond one standard deviation."""
    random = np.random.default_rng(seed)
    y, X = random.integers(2, size=n), random.normal(size=(n, width))
    X[:, 0] += 2 * y
    return X, y


def holds(report, error):
    return report.error_interval[0] <= error <= report.error_interval[1]


def test_a_plane_in_many_columns_is_learned_as_well_as_it_can_be():
    X, y = normals(3000, 20)
    report = concept_complexity(X @ stats.ortho_group.rvs(20, random_state=0), y)
    assert holds(report, stats.norm.cdf(-1)) and np.ptp(report.error_interval) < 0.04
    assert next(iter(report.experts)) == "linear" and "from linear models" in " ".join(
        str(report).split()
    )
    assert report.falling is False


def test_a_fine_pattern_needs_more_rows():
    X = np.random.default_rng(0).random((1500, 2))
    report = concept_complexity(X, (X * 8).astype(int).sum(axis=1) % 2)
    assert report.falling and "more rows should help" in " ".join(str(report).split())
    assert report.experts["linear"] > 0.4 > 0.25 > report.experts["neighbors"]
    assert report.curve[600] - report.curve[1200] == pytest.approx(report.last_fall, abs=0.02)


def test_the_interval_holds_the_error_on_new_rows():
    X_new, y_new = normals(3000, seed=99)
    inside = 0
    for seed in range(40):
        X, y = normals(150, seed=seed)
        inside += holds(concept_complexity(X, y), 1 - Mixture(0).fit(X, y).score(X_new, y_new))
    assert inside >= 35


@pytest.mark.parametrize("errors", [0, 3, 50])
def test_wilson_against_scipy(errors):
    expected = stats.binomtest(errors, 50).proportion_ci(method="wilson")
    assert wilson(errors / 50, 50, stats.norm.ppf(0.975)) == pytest.approx(expected)


def test_no_model_sees_the_row_that_it_forecasts():
    X, y = normals(500)
    y = np.random.default_rng(1).permutation(y)
    for learner in None, KNeighborsClassifier(1):
        report = concept_complexity(X, y, learner)
        assert report.row_bits.mean() > 0.98 and report.error > 0.44


def test_copies_are_kept_together():
    X, _ = normals(300, 8)
    y = np.random.default_rng(1).integers(2, size=300)
    report = concept_complexity(X.repeat(10, axis=0), y.repeat(10))
    assert report.error > 0.42 and np.ptp(report.error_interval) > 0.1
    assert "Copies were kept together" in report.notes[0]
    assert report.sampled_rows == 300 and report.neighbors > 0.95


def test_equal_rows_of_few_values_are_not_copies():
    X = np.random.default_rng(0).integers(3, size=(600, 3))
    report = concept_complexity(X, X.sum(axis=1) % 2)
    assert report.error < 0.01 and not report.notes


@pytest.mark.parametrize("people", [10, 200])
def test_a_coin_flip_for_each_group_cannot_be_learned(people):
    random, groups = np.random.default_rng(0), np.arange(1000) % people
    X = random.normal(size=(people, 5))[groups] + random.normal(size=(1000, 5)) / 10
    y = random.permutation(people)[groups] % 2
    assert concept_complexity(X, y).error < 0.05
    report = concept_complexity(X, y, groups=groups)
    assert report.error > 0.35 and holds(report, 0.5)


def test_a_row_number_is_left_out():
    X, _ = normals(400)
    report = concept_complexity(np.c_[np.arange(400), X], np.arange(400) // 200)
    assert holds(report, 0.5) and "only numbers the rows" in report.notes[0]
    assert "x0" in report.ignored_columns


def test_later_rows_teach_nothing_about_earlier_ones():
    X, y = normals(800)
    time = np.random.default_rng(0).permutation(800)
    same, changed = (concept_complexity(X, v, time=time) for v in (y, y ^ (time >= 700)))
    early = (time >= 25) & (time < 700)
    assert (same.row_bits[early] == changed.row_bits[early]).all()
    assert holds(same, stats.norm.cdf(-1)) and changed.error > 0.25 and same.falling is None
    missed = same.to_frame().eval("label != expected")
    assert same.error == missed[time >= 400].mean()


@pytest.mark.parametrize("arguments", [{"precision": 0.01}, {"learner": "linear"}])
def test_amounts_get_their_mean_absolute_error(arguments):
    X, _ = normals(1000)
    y = (3 * X[:, 0] + np.random.default_rng(1).normal(size=1000)).round(2)
    y[7] += 20
    report = concept_complexity(X, y, **arguments)
    assert holds(report, np.sqrt(2 / np.pi) + 0.02) and report.hardest(1).index.tolist() == [7]
    assert report.majority_error == pytest.approx(np.abs(y - np.median(y)).mean())
    assert report.to_frame()["expected"][7] == pytest.approx(3 * X[7, 0], abs=0.5)
    assert report.classes is report.wrong_labels is report.gca is None
    assert "mean absolute error" in report.plot().get_title("left")


def test_skewed_amounts_with_many_zeros():
    X, _ = normals(600)
    report = concept_complexity(X, (X[:, 1] > 0) * np.exp(5 + X[:, 0]), precision=1)
    assert report.error < report.majority_error / 3 and len(report.experts) == 4


@pytest.mark.parametrize("wild", [-999, 1e15, np.inf])
def test_wild_cells_change_little(wild):
    X = np.random.default_rng(0).random((600, 2))
    y = X[:, 0] > 0.5
    X[::100, 0] = wild
    report = concept_complexity(X, y)
    assert report.error < 0.03 and report.neighbors < 0.2


def test_prose_and_sparse_words():
    random = np.random.default_rng(0)
    y = random.integers(2, size=600)
    words = np.c_[
        random.integers(20, size=(600, 2)) * 2 + y[:, None],
        random.integers(40, 9999, size=(600, 5)),
    ]
    prose = pd.Series([" ".join(f"w{word}" for word in row) for row in words], name="review")
    counts = sparse.csr_array((np.ones(words.size), (np.arange(600).repeat(7), words.ravel())))
    for X in prose, counts:
        report = concept_complexity(X, y)
        assert report.error < 0.05 and report.gca is None and "gca" not in str(report)


def test_a_users_learner_is_not_changed_and_its_failure_is_named():
    X, y = normals(400)
    report = concept_complexity(X, y, learner := LogisticRegression())
    assert holds(report, stats.norm.cdf(-1)) and not hasattr(learner, "coef_")
    assert "The learner is LogisticRegression" in str(report)
    with pytest.raises(LearnerError, match="n_neighbors"):
        concept_complexity(X, y, KNeighborsClassifier(999))
