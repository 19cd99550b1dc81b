"""The report's estimates by compression, its views, and its edges."""

import json
import pickle
import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mdlkit import compressibility, concept_complexity
from mdlkit.applications.complexity import estimates
from mdlkit.measures.complexity.compressibility import METHODS
from mdlkit.tasks import shape_concepts

(CONCEPT,) = shape_concepts(1, rng=5)
X, Y = CONCEPT.X, CONCEPT.y


def test_the_report_agrees_with_each_method():
    report = concept_complexity(X, Y, time_limit=600, rng=2)
    for method in METHODS:
        assert getattr(report, method.replace("-", "_")) == compressibility(X, Y, method, rng=2)
    data = json.loads(json.dumps(pickle.loads(pickle.dumps(report)).to_dict(), allow_nan=False))
    assert (data["rows"], data["classes"], len(data["row_bits"])) == (300, 2, 300)
    assert data["bits"] == 300 * report.neighbors and "gca" in dir(report)


def test_the_estimates_are_of_the_rows_as_they_were():
    mine = X.astype(float)
    report = concept_complexity(mine, Y)
    mine[:] = 0
    assert report.gca == compressibility(X, Y, "gca")


@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 150), ("MAX_CELLS", 300)])
def test_a_large_table_is_sampled_for_the_estimates(monkeypatch, limit, value):
    monkeypatch.setattr(estimates, limit, value)
    report = concept_complexity(X, Y)
    assert report.sampled_rows == 150 and "from 150 of the rows" in str(report)
    assert len(report.row_bits) == 300


def test_out_of_time_gives_bounds():
    X, y = CONCEPT.X_test, CONCEPT.y_test
    report = concept_complexity(X, y, time_limit=1e-9)
    assert report.cover_lower_bound <= compressibility(X, y, "cover", time_limit=600) < report.cover
    assert not report.cover_optimal and f" to {report.cover:.3g}" in str(report)


def test_a_parity_is_found_among_noise():
    X = np.random.default_rng(0).integers(2, size=(1500, 12))
    report = concept_complexity(X, X[:, 3] ^ X[:, 7] ^ X[:, 8], time_limit=1e-9)
    assert report.columns == ("x3", "x7", "x8") and report.error < 0.02


@pytest.mark.parametrize("ids", [np.arange(300), [f"row {i}" for i in range(300)], 7, np.nan])
def test_an_id_or_a_constant_wins_nothing(ids):
    report = concept_complexity(pd.DataFrame(X).assign(id=ids), Y)
    assert report.ignored_columns == ("id",)
    assert (report.row_bits == concept_complexity(X, Y).row_bits).all()


def test_300_classes_and_one_with_a_single_row():
    y = np.r_[np.arange(1495) // 5, 299]
    report = concept_complexity(np.arange(1496)[:, None], y)
    assert report.classes == 300 and report.error < 0.3 and report.row_bits[-1] > 4


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("arguments", [{}, {"learner": "knn"}, {"precision": 1}])
@pytest.mark.parametrize("y", [[0], [0, 0, 0], [0, 1], [0, 1, 2], [0, 1] * 6])
def test_tiny_samples_and_a_single_class(y, arguments):
    report = concept_complexity([[i / 2, -i] for i in range(len(y))], y, **arguments)
    assert (report.error == 0) == (len(set(y)) == 1)
    assert np.isfinite(report.row_bits).all() and "nan" not in str(report)
    assert json.dumps(report.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": ["a", None, "b"]}, "row 1"),
        ({"y": [0.5, 1.5, 2]}, "precision"),
        ({"y": [0, 1]}, "X has 3 and y has 2"),
        ({"X": pd.DataFrame({"a": [0, 1]}), "y": pd.Series([0, 1], index=[1, 0])}, "indexes"),
        ({"X": np.zeros((1001, 1)), "y": np.arange(1001)}, "at most 1,000"),
        ({"groups": [1, 1, 1]}, "2 groups"),
        ({"time": "day"}, "names no column"),
        ({"learner": "svm"}, "unknown"),
        ({"time_limit": np.nan}, "time_limit"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        concept_complexity(**{"X": [[0], [1], [2]], "y": [0, 1, 0], **arguments})


def test_a_sparse_matrix_stays_sparse():
    random = np.random.default_rng(0)
    places = random.integers(5000, size=100_000), random.integers(50_000, size=100_000)
    X = sparse.csr_array((np.ones(100_000), places), (5000, 50_000))
    y = random.integers(2, size=5000)
    concept_complexity(X[:99], y[:99])
    tracemalloc.start()
    try:
        assert concept_complexity(X, y).to_dict()["error"] > 0.47
        assert tracemalloc.get_traced_memory()[1] < 40e6
    finally:
        tracemalloc.stop()


def test_names_stay_text():
    frame = pd.DataFrame({"<b>$x$": X[:, 0], "y": X[:, 1], "\x1b[2J<i>": 0})
    report = concept_complexity(frame, np.array(["<u>", "$\\bad$"])[Y])
    assert "\x1b" not in str(report) and "&lt;i&gt;" in report._repr_html_()
    assert "<u>" not in report._repr_html_()
    assert sum(bar.get_height() for bar in report.plot().patches) == 300


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_the_report_is_the_same_on_two_cores(backend):
    with joblib.parallel_config(backend):
        reports = (concept_complexity(X, Y, time_limit=600, n_jobs=n).to_dict() for n in (1, 2))
        assert next(reports) == next(reports)
