import bz2
import gzip
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.neighbors import KNeighborsClassifier

from mdlkit import SphereCover, compressibility
from mdlkit.measures.complexity.compressibility import METHODS, error_scale
from mdlkit.tasks import shape_concepts

(CONCEPT,) = shape_concepts(1, rng=5)
X, Y = CONCEPT.X, CONCEPT.y
each_method = pytest.mark.parametrize("method", METHODS)


def disc(n, width=2, seed=0):
    X = np.random.default_rng(seed).random((n, width))
    return X, (np.hypot(X[:, 0] - 0.5, X[:, 1] - 0.5) < 0.4).astype(int)


def test_the_papers_estimates_follow_their_definitions():
    assert compressibility(X, Y, "gca") == SphereCover().fit(X, Y).n_spheres_ / 300
    assert (
        compressibility(X, Y, "cover") == SphereCover(method="optimal").fit(X, Y).n_spheres_ / 300
    )
    text = "".join(f"{a},{b},{label}\n" for (a, b), label in zip(X, Y, strict=True)).encode()
    assert compressibility(X, Y, "gzip") == len(gzip.compress(text, 9)) / len(text)
    assert compressibility(X, Y, "gzip", compressor="bz2") == len(bz2.compress(text)) / len(text)


@pytest.mark.parametrize("compressor", ["gzip", "zlib", "bz2", "lzma"])
def test_labels_compress_in_spatial_order(compressor):
    X, y = disc(3000)
    shuffled = np.random.default_rng(0).permutation(y)
    ratios = [compressibility(X, v, "gzip-labels", compressor=compressor) for v in (y, shuffled)]
    assert ratios[0] < 0.6 * ratios[1]


def test_even_integers():
    X = np.random.default_rng(0).permutation(np.arange(1, 100))[:, None]
    y = X[:, 0] % 2 == 0
    assert compressibility(X, y, "cover") == 49 / 99
    assert compressibility(X, y, "gzip-labels") == len(gzip.compress(b"\0\1" * 49 + b"\0")) / 99


@pytest.mark.parametrize("k", [2, 3, 300])
@pytest.mark.parametrize("error", [0, 0.01, 0.3])
def test_error_scale_inverts_the_entropy_of_noisy_labels(k, error):
    bits = entropy([1 - error, *[error / (k - 1)] * (k - 1)], base=2)
    assert error_scale(bits, k) == pytest.approx(error, abs=1e-9)
    assert error_scale(math.log2(k) + 0.1, k) == 1 - 1 / k


@pytest.mark.parametrize("noise", [0.05, 0.2])
def test_error_is_near_the_noise_rate_on_a_large_simple_sample(noise):
    X, y = disc(6000)
    y ^= np.random.default_rng(1).random(6000) < noise
    assert noise < error_scale(compressibility(X, y), 2) < noise + 0.04


@pytest.mark.parametrize(
    "change", [lambda x: x * 2.54, lambda x: x * 1e-200, lambda x: x / 1.8 + 32, np.exp]
)
@pytest.mark.parametrize("method", ["neighbors", "gzip-labels"])
def test_units_change_nothing(change, method):
    assert compressibility(np.c_[change(X[:, 0]), X[:, 1]], Y, method) == compressibility(
        X, Y, method
    )


@each_method
@pytest.mark.parametrize("names", [[1, 2], [-1, 1], ["no", "yes please"], [False, True]])
def test_label_names_change_nothing(method, names):
    assert compressibility(X, np.array(names)[Y], method) == compressibility(X, Y, method)


def test_rows_sorted_by_label_change_nothing():
    order = Y.argsort()
    assert compressibility(X[order], Y[order]) == compressibility(X, Y)


@pytest.mark.parametrize("values", [1, 3])
def test_ties_do_not_leak_sorted_labels(values):
    X, y = np.arange(600)[:, None] % values, np.arange(600) // 300
    assert compressibility(X, y) > 1 and compressibility(X, y, "doubt") > 0.35
    assert compressibility(X, y, "gca") == compressibility(X, y, "cover") == 0.5
    assert compressibility(X, y, "gzip-labels") > 0.15


def test_doubt_follows_the_error_on_new_rows():
    concepts = shape_concepts(60, rng=7)
    knn = KNeighborsClassifier(3)
    errors = [1 - knn.fit(c.X, c.y).score(c.X_test, c.y_test) for c in concepts]
    assert np.corrcoef([compressibility(c.X, c.y, "doubt") for c in concepts], errors)[0, 1] > 0.75


def test_doubt_is_not_spent_on_the_empty_space_between_classes():
    random, y = np.random.default_rng(0), np.arange(600) % 3
    X = random.normal(size=(600, 30)) + 3 * random.normal(size=(3, 30))[y]
    assert compressibility(X, y, "doubt") < 0.02
    assert compressibility(X, random.permutation(y), "doubt") > 0.35


@each_method
@pytest.mark.parametrize("y", [["a"], ["a", "a", "a"], ["a", "b"], ["a", "b", "c"]])
def test_tiny_samples_and_a_single_class(method, y):
    value = compressibility([[i, -i] for i in range(len(y))], y, method)
    assert (value == 0) == (len(set(y)) == 1 and "gzip" not in method) and np.isfinite(value)


def test_values_that_act_alike_are_merged():
    X = np.array(list(itertools.product(range(4), repeat=5)))
    y = (X == 0).sum(axis=1) % 2
    assert compressibility(X, y) < 0.25 and compressibility(X.astype(str), y) < 0.25


@each_method
def test_text_and_missing_values(method):
    frame = pd.DataFrame(
        {"a": X[:, 0] * 1.0, "b": X[:, 1], "c": np.array(["u", None])[X[:, 0] % 2]}
    )
    frame.loc[::7, "a"] = np.nan
    before = frame.copy()
    assert 0 < compressibility(frame, Y, method) < 1
    pd.testing.assert_frame_equal(frame, before)


def test_missingness_can_be_the_signal():
    y = np.arange(200) % 2
    X = np.where(y, np.nan, np.random.default_rng(0).random(200))[:, None]
    assert compressibility(X, y) < 0.1


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [1], [2]], ["a", None, "b"], "row 1"),
        ([[0], [1]], [0.5, 1.5], "regression"),
        ([[0], [1]], [0], "2 rows"),
        ([[0], [np.inf]], [0, 1], "infinity"),
        (pd.DataFrame({"a": [0, 1]}), pd.Series([0, 1], index=[1, 0]), "indexes"),
        (np.zeros((1001, 1)), np.arange(1001), "at most 1,000"),
    ],
)
def test_bad_data_is_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        compressibility(X, y)


@pytest.mark.parametrize(
    "bad", [{"method": "zip"}, {"compressor": "7z"}, {"time_limit": np.nan}, {"rng": -1}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        compressibility(X, Y, **bad)


def test_out_of_time_gives_bounds():
    X, y = CONCEPT.X_test, CONCEPT.y_test
    with pytest.warns(UserWarning, match="upper bound"):
        assert compressibility(X, y, "cover", time_limit=1e-9) == compressibility(X, y, "gca")
