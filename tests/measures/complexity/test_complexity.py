import bz2
import gzip
import itertools
import json
import math
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

from mdlkit import SphereCover, compressibility, concept_complexity
from mdlkit.measures.complexity import report as complexity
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
    rows = concept_complexity(X[order], Y[order]).row_bits
    assert (rows == concept_complexity(X, Y).row_bits[order]).all()


@pytest.mark.parametrize("values", [1, 3])
def test_ties_do_not_leak_sorted_labels(values):
    X, y = np.arange(600)[:, None] % values, np.arange(600) // 300
    report = concept_complexity(X, y)
    assert report.neighbors > 1 and report.error == 0.5
    assert report.gca == report.cover == 0.5
    assert report.gzip_labels > 0.15


def test_irrelevant_columns_are_dropped():
    X, y = disc(600, 12)
    report = concept_complexity(X, y)
    assert report.columns == ("x0", "x1")
    assert 0 < report.bits - concept_complexity(X[:, :2], y).bits < 25


def test_a_parity_is_found_among_noise():
    X = np.random.default_rng(0).integers(2, size=(1500, 12))
    report = concept_complexity(X, X[:, 3] ^ X[:, 7] ^ X[:, 8], time_limit=1e-9)
    assert report.columns == ("x3", "x7", "x8") and report.error < 0.01


def test_values_that_act_alike_are_merged():
    X = np.array(list(itertools.product(range(4), repeat=5)))
    y = (X == 0).sum(axis=1) % 2
    assert compressibility(X, y) < 0.25 and compressibility(X.astype(str), y) < 0.25


@pytest.mark.parametrize("ids", [np.arange(300), [f"row {i}" for i in range(300)], 7, np.nan])
def test_an_id_or_a_constant_wins_nothing(ids):
    report = concept_complexity(pd.DataFrame(X).assign(id=ids), Y)
    assert report.ignored_columns == ("id",)
    assert report.bits > concept_complexity(X, Y).bits - 3  # the order of sending may differ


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


def test_300_classes_and_one_with_a_single_row():
    y = np.r_[np.arange(2990) // 10, 299]
    report = concept_complexity(np.arange(2991)[:, None], y)
    assert report.classes == 300 and report.bits < 0.4 * report.baseline_bits
    assert report.hardest(1).index.tolist() == [2990]


@pytest.mark.parametrize("y", [["a"], ["a", "a", "a"], ["a", "b"], ["a", "b", "c"]])
def test_tiny_samples_and_a_single_class(y):
    report = concept_complexity([[i, -i] for i in range(len(y))], y)
    assert (report.neighbors == report.error == report.gca == 0) == (len(set(y)) == 1)
    assert np.isfinite(report.row_bits).all() and "nan" not in str(report)
    report.plot().figure.canvas.draw()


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
@pytest.mark.parametrize("function", [compressibility, concept_complexity])
def test_bad_data_is_named(function, X, y, message):
    with pytest.raises(ValueError, match=message):
        function(X, y)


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
    report = concept_complexity(X, y, time_limit=1e-9)
    assert report.cover_lower_bound <= compressibility(X, y, "cover", time_limit=600) < report.cover
    assert not report.cover_optimal and f" to {report.cover:.3g}" in str(report)


def test_no_square_matrix():
    X, y = disc(20_000)
    concept_complexity(X[:99], y[:99])
    tracemalloc.start()
    concept_complexity(X, y, time_limit=1e-9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6


def test_the_report_agrees_with_each_method():
    report = concept_complexity(X, Y, time_limit=600, rng=2)
    for method in METHODS:
        assert getattr(report, method.replace("-", "_")) == compressibility(X, Y, method, rng=2)
    data = json.loads(json.dumps(pickle.loads(pickle.dumps(report)).to_dict()))
    assert (data["rows"], data["classes"], len(data["row_bits"])) == (300, 2, 300)


def test_a_large_table_is_sampled_for_the_papers_estimates(monkeypatch):
    monkeypatch.setattr(complexity, "MAX_SAMPLED_ROWS", 100)
    report = concept_complexity(X, Y)
    assert report.neighbors == compressibility(X, Y)
    assert report.sampled_rows == 100 and "100 rows drawn at random" in str(report)


def test_mislabelled_rows_cost_most():
    X, y = disc(2000)
    flipped = np.flatnonzero(np.abs(np.hypot(*(X - 0.5).T) - 0.4) > 0.05)[:20]
    y[flipped] ^= 1
    hardest = concept_complexity(pd.DataFrame(X, index=np.arange(2000) + 5000), y).hardest(20)
    assert len(set(hardest.index - 5000) & set(flipped)) >= 18
    assert (hardest["expected"] != hardest["label"]).all()


def test_names_stay_text():
    frame = pd.DataFrame({"<b>$x$": X[:, 0], "y": X[:, 1], "\x1b[2J<i>": 0})
    report = concept_complexity(frame, np.array(["<u>", "$\\bad$"])[Y])
    assert "\x1b" not in str(report) and "&lt;i&gt;" in report._repr_html_()
    assert "<u>" not in report._repr_html_()
    assert sum(bar.get_height() for bar in report.plot().patches) == 300


def test_the_report_is_the_same_on_two_cores():
    X = np.random.default_rng(0).random((300, 3))
    y = X[:, 0] > X[:, 1]
    alone, shared = (concept_complexity(X, y, time_limit=600, n_jobs=n) for n in (1, 2))
    assert alone.to_dict() == shared.to_dict()
