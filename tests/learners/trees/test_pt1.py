import itertools
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit import ID3, PT1, model_codelength
from mdlkit.data.table import as_table
from mdlkit.languages import Perceptron, Split
from mdlkit.learners.trees.pt1_growth import _train

CUBE = np.array(list(itertools.product((0, 1), repeat=5)))
seeds = st.integers(0, 2**32 - 1)


def textbook_unit(inputs, signs):
    """Absolute error correction with Utgoff's test, on explicit inputs of +1 and -1."""
    weights = least = most = np.zeros(inputs.shape[1], int)
    stale = 0
    while not (signs * (inputs @ weights) > 0).all():
        for x, sign in zip(inputs, signs, strict=True):
            if sign * (x @ weights) <= 0:
                while sign * (x @ weights) <= 0:
                    weights = weights + sign * x
                stale = 0 if ((weights < least) | (weights > most)).any() else stale + 1
                least, most = np.minimum(least, weights), np.maximum(most, weights)
                if stale > len(weights):
                    return None
    return weights


def mixed_table(rng, rows):
    return pd.DataFrame(
        {
            "bit": rng.integers(2, size=rows),
            "colour": rng.choice(np.array(["red", "green", "blue", None]), rows),
            "small": rng.choice([3, 5, 9, np.nan], rows, p=[0.5, 0.3, 0.1, 0.1]),
            "real": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "constant": 1,
            "many": rng.integers(20, size=rows),
        }
    )


@given(seeds, st.integers(2, 30))
def test_training_matches_the_textbook_rule(seed, rows):
    rng = np.random.default_rng(seed)
    active = (rng.integers(3, size=(rows, 4)) + 3 * np.arange(4)).astype(np.int32)
    labels = rng.integers(2, size=rows)
    live = np.array([0] * 3 + [1] * 9 + [0, 1], np.int32)  # the first column was tested above
    inputs = -np.ones((rows, 14), int)
    inputs[np.arange(rows)[:, None], active] = inputs[:, -1] = 1
    expected = textbook_unit(inputs[:, live == 1], 2 * labels - 1)

    unit = np.zeros(14, np.int32)
    assert _train(unit, live, active, np.arange(rows), labels, 1) == (expected is not None)
    if expected is not None:
        assert unit[live == 1].tolist() == expected.tolist()
        assert not unit[live == 0].any()


def test_a_majority_vote_is_one_unit():
    y = CUBE.sum(axis=1) > 2
    model = PT1().fit(CUBE, y)
    assert model.get_n_leaves() == 1
    assert model.score(CUBE, y) == 1
    assert model_codelength(model, CUBE) < model_codelength(ID3().fit(CUBE, y), CUBE)


def test_xor_is_a_split_over_two_units():
    X = CUBE[:4, -2:]
    tree = PT1().fit(X, [0, 1, 1, 0])._describe(as_table(X)).hypothesis.hypothesis
    assert tree == Split(0, (Perceptron(0, {1: (2,)}), Perceptron(0, {1: (-2,)})))


@given(seeds, st.integers(1, 5))
def test_it_errs_only_where_equal_rows_disagree(seed, classes):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(120, 5)), rng.integers(classes, size=120)
    best = pd.crosstab(X @ 3 ** np.arange(5), y).max(axis=1).sum()
    assert (PT1().fit(X, y).predict(X) == y).sum() == best


@given(seeds)
def test_row_order_does_not_matter(seed):
    rng = np.random.default_rng(seed)
    X, y, order = rng.integers(3, size=(80, 6)), rng.integers(2, size=80), rng.permutation(80)
    assert str(PT1().fit(X, y)) == str(PT1().fit(X[order], y[order]))


@pytest.mark.parametrize("seed", range(30))
def test_the_receiver_decodes_the_same_predictions_at_the_stated_price(seed):
    rng = np.random.default_rng(seed)
    X, y = mixed_table(rng, 60), rng.integers(2 + seed % 3, size=60)
    rows = rng.integers(60, size=rng.integers(3, 40))
    model = PT1(code=("enumerative", "additive")[seed % 2]).fit(X.iloc[rows], y[rows])
    # The receiver's X has more values than the training rows, the same, or fewer.
    for known in (X, X.iloc[rows], X[(X.bit == 1) & (X.colour != "red") & X.real.notna()]):
        sent = model._describe(model._read_new(known))
        assert sent.bits == pytest.approx(sent.code.codelength(sent.hypothesis))
        received = sent.code.decode(sent.code.encode(sent.hypothesis))
        assert model.classes_[sent.apply(received)].tolist() == model.predict(known).tolist()


@given(seeds)
def test_a_printed_unit_computes_its_predictions(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(3, size=(6, 8))
    model = PT1().fit(X, [0, 1, *rng.integers(2, size=4)])
    if match := re.fullmatch(r"1 if (.*) > (-?\d+) else 0 \(6 rows\)", str(model)):
        new = rng.integers(4, size=(50, 8))
        terms = re.findall(r"(- )?(?:(\d+) )?\[x(\d) = (\d)\]", match[1])
        total = sum(
            (-1 if minus else 1) * int(size or 1) * (new[:, int(j)] == int(value))
            for minus, size, j, value in terms
        )
        assert ((total > int(match[2])) == model.predict(new)).all()
    else:
        assert model.get_n_leaves() > 1


def test_it_ends_on_much_noise():
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(30_000, 40)), rng.integers(2, size=30_000)
    assert PT1().fit(X, y).score(X, y) == 1


def test_an_id_column_feeds_no_unit_and_costs_bits():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(2, size=(600, 3)), columns=list("abc"))
    y, named = X.sum(axis=1) > 1, X.assign(id=[f"n{i}" for i in range(600)])
    model = PT1().fit(named, y)
    assert "id" not in str(model)
    sent = model._describe(as_table(named))
    assert sent.bits == pytest.approx(sent.code.codelength(sent.hypothesis))
    assert sent.bits > model_codelength(PT1().fit(X, y), X)


@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [([[1]], ["a"], "a (1 row)"), ([[1], [1], [1]], [2, 5, 5], "5 (3 rows)")],
)
def test_rows_that_cannot_be_told_apart_get_the_majority(X, y, expected):
    assert str(PT1().fit(X, y)) == expected


def test_a_fitted_tree_pickles():
    y = CUBE.sum(axis=1) % 3
    model = pickle.loads(pickle.dumps(PT1().fit(CUBE, y)))
    assert model.predict(CUBE).tolist() == y.tolist()
