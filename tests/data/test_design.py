"""Rows as they really are: in groups, in time, copied, and numbered."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from mdlkit import prequential_codelength, rank_representations
from mdlkit.data.schedule import Schedule


@given(st.lists(st.integers(0, 12), min_size=2, max_size=120).filter(lambda g: len(set(g)) > 1))
def test_batches_hold_every_row_once_and_never_cut_a_group_or_a_time(keys):
    keys = np.unique(keys, return_inverse=True)[1]
    drawn, timed = (
        Schedule.draw(len(keys), keys, np.random.default_rng(0)),
        Schedule.in_time(keys, None),
    )
    for schedule in drawn, timed:
        batches = schedule.batches()
        assert sorted(np.concatenate(batches)) == list(range(len(keys)))
        assert sum(len(set(keys[batch])) for batch in batches) == keys.max() + 1
        assert set(schedule.bounds[1:]) <= set(np.cumsum([len(batch) for batch in batches]))
    assert (np.diff(keys[timed.order]) >= 0).all()


@pytest.mark.parametrize("container", [np.array, pd.DataFrame, sparse.csr_array])
def test_copied_rows_do_not_predict_each_other(container):
    rng = np.random.default_rng(0)
    rows = rng.permutation(1500) % 150
    X, y = rng.normal(size=(150, 8))[rows], rng.integers(2, size=150)[rows]
    result = prequential_codelength(container(X), y)
    assert 0.35 < result.curve[-1].loss < 0.65
    assert result.notes[0].startswith("1,350 rows are copies")


@pytest.mark.parametrize(("seed", "digits"), [(0, 15), (1, 15), (2, 15), (3, 4)])
def test_a_weak_signal_beats_noise_although_rows_are_copied(seed, digits):
    rng = np.random.default_rng(seed)
    rows, X = np.arange(1500) % 300, rng.normal(size=(300, 9)).round(digits)
    y = X[:, 0] + rng.normal(size=300) > 0
    ranking = rank_representations({"signal": X[rows, :1], "noise": X[rows, 1:]}, y[rows])
    assert (ranking.best, "kept together" in str(ranking)) == ("signal", True)


@pytest.mark.parametrize("view", ["bits", "bits and their image", "rounded", "mostly zero"])
def test_rows_that_are_equal_by_chance_are_not_copies(view):
    rng = np.random.default_rng(0)
    bits, x = rng.integers(2, size=(2000, 7)), rng.lognormal(3, 1, 2000)
    views, y = {
        "bits": ({"a": bits}, bits.sum(axis=1) % 2),
        "bits and their image": ({"a": bits, "b": bits @ rng.random((7, 4))}, bits[:, 0]),
        "rounded": ({"a": x.round(1)}, x > 20),
        "mostly zero": ({"a": x * (x > 20)}, x > 30),
    }[view]
    assert rank_representations(views, y).notes == ()


BY_NAME = make_pipeline(
    make_column_transformer(("passthrough", ["row", "noise"])), DecisionTreeClassifier()
)


@pytest.mark.parametrize("learner", [None, "id3", BY_NAME])
def test_a_row_number_is_left_out(learner):
    rng, y = np.random.default_rng(0), np.arange(300) // 100
    numbered = pd.DataFrame({"row": np.arange(300), "noise": rng.normal(size=300)})
    signal = pd.DataFrame({"row": y + rng.normal(0, 0.4, 300), "noise": rng.normal(size=300)})
    ranking = rank_representations({"numbered": numbered, "signal": signal}, y, learner)
    assert ranking.best == "signal"
    assert ranking.notes == (
        "Column 'row' of numbered, which only numbers the rows, was left out.",
    )
    assert numbered.row.tolist() == list(range(300))


def test_a_date_cannot_look_into_the_future():
    rng = np.random.default_rng(0)
    level = np.round(rng.normal(size=612).cumsum(), 1)
    dates = pd.Series(pd.date_range("1970", periods=600, freq="MS"), name="date")
    views, y = {"date": dates, "before": level[:-12]}, level[12:]
    implied = rank_representations(views, y, precision=0.1)
    assert implied.order[0] == "before"
    assert "sorted by the dates in 'date'" in implied.notes[0]
    shuffled = rng.permutation(600)
    views = {"date": dates.to_numpy()[shuffled], "before": level[shuffled]}
    assert rank_representations(views, y[shuffled], precision=0.1).order[0] == "date"
    given = rank_representations(views, y[shuffled], precision=0.1, time=views["date"])
    assert given.bits == pytest.approx(implied.bits)


def test_a_coin_flip_for_each_person_is_not_learned():
    rng, person = np.random.default_rng(0), np.arange(1600) // 8
    X = rng.normal(size=(200, 5))[person] + rng.normal(0, 0.1, (1600, 5))
    result = prequential_codelength(X, rng.integers(2, size=200)[person], groups=person)
    assert 0.38 < result.curve[-1].loss < 0.62
    assert result.bits < 1.05 * result.baseline_bits


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": ["soon", "late"] * 20}, "numbers or dates"),
        ({"time": [1.0] * 39 + [None]}, "missing in rows 39"),
        ({"time": [1] * 40}, "2 different values"),
        ({"time": range(30)}, "time has 30"),
        ({"time": "when"}, "names no column"),
        ({"time": np.arange(40), "groups": np.arange(40) % 4}, "overlap in time"),
    ],
)
def test_a_bad_time_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        prequential_codelength(np.ones((40, 1)), np.arange(40) % 2, **options)
