"""The default prequential code is a real code, on every kind of input."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression, LogisticRegression

import mdlkit as mk
from mdlkit.testing import check_code

RNG, N = np.random.default_rng(0), 240
X = RNG.normal(size=(N, 3))
Y = np.array(list("abc"))[np.digitize(X[:, 0] + RNG.normal(0, 0.4, N), [-0.5, 0.5])]
COPIED = np.arange(N) % 60
TABLE = pd.DataFrame(
    {
        "id": np.arange(N),
        "skewed": np.where(RNG.random(N) < 0.1, np.nan, np.exp(9 * X[:, 0])),
        "ratio": np.where(X[:, 1] > 1, np.inf, X[:, 1]),
        "town": RNG.integers(70, size=N).astype(str),
        "text": [f"it was {label}{label} on day {i}" for i, label in enumerate(Y)],
    }
)
SKEWED = np.round(np.exp(6 + X[:, 0] + X[:, 1] / 2))
CASES = {
    "numbers": (X, Y, {}),
    "a mixed table": (TABLE, Y, {}),
    "a constant": (np.ones((N, 1)), Y, {}),
    "one class": (X, ["a"] * N, {}),
    "one row": (X[:1], Y[:1], {}),
    "sparse": (sparse.random_array((N, 400), density=0.01, rng=0), Y, {}),
    "copies": (X[COPIED], Y[COPIED], {}),
    "equal rows with other labels": (X[COPIED], Y, {}),
    "groups": (X, Y, {"groups": np.arange(N) % 7}),
    "time": (X, Y, {"time": RNG.integers(90, size=N)}),
    "a learner": (X, Y, {"learner": LogisticRegression()}),
    "errors": (X, Y, {"code": "errors"}),
    "amounts": (TABLE, np.round(4 * X[:, 0]) / 4, {"precision": 0.25}),
    "skewed amounts": (X, SKEWED, {"precision": 1}),
    "signed and wild": (X, np.where(X[:, 2] > 2, 2**53 - 1, -SKEWED), {"precision": 1}),
    "mostly zero": (X, SKEWED * (X[:, 2] > 0.7), {"precision": 1, "groups": COPIED}),
    "all equal": (X, np.full(N, 7), {"precision": 1}),
    "a regressor": (X, SKEWED * (X[:, 2] > 0), {"precision": 1, "learner": LinearRegression()}),
}


@pytest.mark.parametrize("name", CASES)
def test_the_message_is_as_long_as_measured_and_decodes(name):
    X, y, options = CASES[name]
    result = mk.prequential_codelength(X, y, **options)
    message = result.code.encode(y)
    assert result.bits - 1e-6 <= len(message) < result.bits + 2
    assert result.row_bits.sum() == pytest.approx(result.bits)
    classes = None if "precision" in options else sorted(set(y))
    receiver = mk.prequential_code(X, classes, **options)
    assert receiver.decode(message).tolist() == list(y)
    with pytest.raises(mk.DecodeError):
        receiver.decode(message[:-1])


def test_it_obeys_the_laws_and_wastes_nothing_but_the_mark():
    code = mk.prequential_code(X[:5], ["a", "b"])
    every = [np.array(list(f"{i:05b}".translate({48: "a", 49: "b"}))) for i in range(32)]
    assert sum(2 ** -code.codelength(y) for y in every) == pytest.approx(2**-16)
    check_code(code, every[::8], max_examples=5)


@pytest.mark.parametrize("rows", [1, 3, 20, 100])
@pytest.mark.parametrize("code", ["errors", "probabilities"])
def test_a_message_with_the_old_defaults_is_refused_under_the_new(rows, code):
    old = mk.prequential_code(X[:rows], list("abc"), mk.ID3(), code=code)
    for seed in range(10):
        message = old.encode(np.random.default_rng(seed).permutation(Y)[:rows])
        for options in {}, {"code": code}, {"learner": mk.ID3()}:
            with pytest.raises(mk.DecodeError):
                mk.prequential_code(X[:rows], list("abc"), **options).decode(message)


def bits(X, y, **options):
    return mk.prequential_codelength(X, y, **options).bits


def test_useless_columns_cost_next_to_nothing():
    rng = np.random.default_rng(1)
    result = mk.prequential_codelength(rng.normal(size=(2000, 20)), rng.random(2000) < 0.1)
    assert 0 < result.bits - result.baseline_bits < 16 + 10


def test_the_order_of_the_columns_does_not_matter():
    assert bits(TABLE, Y) == bits(TABLE.iloc[:, ::-1], Y)


@pytest.mark.parametrize(("wild", "count"), [(-999, 10), (1e15, 1), (np.inf, 1), (-1.7e308, 1)])
def test_wild_cells_cost_only_their_own_rows(wild, count):
    x = np.random.default_rng(0).random(1000)
    spoiled = np.where(np.arange(1000) < count, wild, x)
    assert bits(spoiled, x > 0.5) < bits(x, x > 0.5) + 12 * count


def test_regression_needs_no_units():
    y = np.round(np.sin(X[:, 0]) + X[:, 1], 2)
    plain = bits(X, y, precision=0.01)
    assert plain < 0.8 * mk.prequential_codelength(X, y, precision=0.01).baseline_bits
    assert bits(X + 1.7e9, y, precision=0.01) == pytest.approx(plain, abs=1)
    assert bits(X * 1e40, y, precision=0.01) == pytest.approx(plain, abs=1)
    assert bits(X, y * 1e-10, precision=1e-12) == pytest.approx(plain, abs=1)


@pytest.mark.parametrize("skewed", [False, True])
def test_amounts_cost_little_more_than_their_entropy(skewed):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 2))
    y = 8 + x[:, 0] + rng.normal(0, 0.5, 2000)
    y = np.round(np.exp(y) if skewed else 100 * y)
    entropy = np.log2(0.5 * (y if skewed else 100) * np.sqrt(2 * np.pi * np.e)).mean()
    assert bits(x, y, precision=1) / 2000 == pytest.approx(entropy + 0.05, abs=0.1)


def test_a_wide_sparse_matrix_is_learned_without_being_made_dense():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=3000)
    columns = np.c_[rng.integers(100, size=3000) + 100 * y, rng.integers(10**6, size=3000)]
    X = sparse.csr_array((np.ones(6000), columns.ravel(), np.arange(0, 6001, 2)), (3000, 10**6))
    assert mk.prequential_codelength(X, y).curve[-1].loss < 0.02


def test_a_category_of_many_values_is_learned():
    rng = np.random.default_rng(0)
    shop = rng.integers(6000, size=40_000)
    y = rng.integers(2, size=6000)[shop]
    assert mk.prequential_codelength(pd.Categorical(shop), y).curve[-1].loss < 0.06


def test_a_regressor_takes_the_precision_that_the_targets_were_recorded_with():
    y = np.round(X[:, 0], 2)
    result = mk.prequential_codelength(X, y, LinearRegression())
    assert result.bits == bits(X, y, learner=LinearRegression(), precision=0.01)
    assert "steps of 0.01" in result.notes[0]


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match=r"at most 5,000.*precision=1"):
        bits(np.ones(5001), np.arange(5001))
