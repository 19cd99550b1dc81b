"""Which labels the report suspects, on data whose wrong labels are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from mdlkit import concept_complexity


def clusters(classes, n=2000):
    random = np.random.default_rng(0)
    y = random.integers(classes, size=n)
    return random.normal(size=(n, 6)) + 5 * np.eye(6)[y], y, random


@pytest.mark.parametrize(("classes", "share"), [(2, 0.02), (2, 0.2), (5, 0.07)])
def test_flipped_labels_are_counted_found_and_mended(classes, share):
    X, y, random = clusters(classes)
    wrong = random.random(2000) < share
    given = (y + wrong * random.integers(1, classes, 2000)) % classes
    report = concept_complexity(
        pd.DataFrame(X, np.arange(2000) + 5000), np.array(list("abcde"))[given]
    )
    assert report.wrong_labels == pytest.approx(wrong.sum(), rel=0.35)
    assert wrong.sum() <= report.wrong_labels_at_most < 2 * wrong.sum()
    suspects, hardest = report.suspects(), report.hardest(wrong.sum())
    assert len(suspects) == report.wrong_labels and wrong[suspects.index - 5000].mean() > 0.7
    assert wrong[hardest.index - 5000].mean() > 0.95
    assert (hardest["expected"] == np.array(list("abcde"))[y[hardest.index - 5000]]).mean() > 0.95


def test_one_class_that_is_often_taken_for_another():
    X, y, random = clusters(4)
    wrong = (y == 0) & (random.random(2000) < 0.15)
    report = concept_complexity(X, y + wrong)
    assert wrong[report.hardest(wrong.sum()).index].mean() > 0.9
    assert report.wrong_labels == pytest.approx(wrong.sum(), rel=0.5)


@pytest.mark.parametrize("slope", [0, 1, 3, 30])
def test_a_clean_rare_class_is_not_accused(slope):
    random = np.random.default_rng(slope)
    X = random.normal(size=(3000, 4))
    y = random.random(3000) < expit(slope * X[:, 0] - 1.8 * np.hypot(slope, 1.8))
    report = concept_complexity(X, y)
    assert len(report.suspects()) <= 0.05 * y.sum()
    if slope < 3:
        assert report.wrong_labels is None and report.unjudged_classes == (True,)
        assert "hardest rows" not in str(report)
    else:
        assert not report.hardest(20)["label"].all()


def test_a_class_that_no_feature_reveals_is_not_accused_beside_real_noise():
    X, y, random = clusters(2)
    y = np.where(random.random(2000) < 0.03, 2, y ^ (random.random(2000) < 0.05))
    report = concept_complexity(X, y)
    assert report.unjudged_classes == (2,) and 2 not in set(report.suspects()["label"])
    assert report.wrong_labels == pytest.approx(100, rel=0.35)


@pytest.mark.parametrize("slope", [0, 1, 3])
def test_classes_that_overlap_are_not_taken_for_wrong_labels(slope):
    random = np.random.default_rng(0)
    X = random.normal(size=(4000, 3))
    report = concept_complexity(X, random.random(4000) < expit(slope * X[:, 0]))
    assert len(report.suspects()) < 0.15 * report.error * 4000


def test_a_saving_is_measured_from_the_frequency_of_the_class():
    X, y, _ = clusters(3, 300)
    rows = concept_complexity(X, y).to_frame()
    assert np.allclose(rows["bits"] + rows["saving"], -np.log2(np.bincount(y) / 300)[y])
