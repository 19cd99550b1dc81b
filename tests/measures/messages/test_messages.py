"""A codelength is the length of a message: sender and receiver share only X and the method."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mdlkit
from mdlkit import ID3, DecodeError

TWO_PART = mdlkit.two_part_code, mdlkit.two_part_codelength
PREQUENTIAL = mdlkit.prequential_code, mdlkit.prequential_codelength


def transmit(method, X, y, learner=None, **options):
    make_code, measure = method
    classes = None if "precision" in options else sorted(set(y))
    message = make_code(X, classes, learner, rng=5, **options).encode(y)
    bits = measure(X, y, learner, rng=5, **options).bits
    assert bits - 1e-6 <= len(message) < bits + 2

    receiver = make_code(X, classes, learner, rng=5, **options)
    assert receiver.decode(message).tolist() == list(y)
    if message:
        with pytest.raises(DecodeError):
            receiver.decode(message[:-1])


def noisy(rows=150, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    return X, np.array(list("abc"))[np.digitize(X[:, 0] + rng.normal(0, 0.4, rows), [-0.5, 0.5])]


@pytest.mark.parametrize("method", [TWO_PART, PREQUENTIAL])
@pytest.mark.parametrize("name", ["pixel", "edge"])
def test_clumps(method, name):
    task = mdlkit.tasks.clumps()
    transmit(method, task.representations[name], task.y)


@st.composite
def mixed_tables(draw):
    rows = draw(st.integers(1, 40))
    cells = {
        "text": st.sampled_from(["a", "b", "c", None]),
        "small": st.integers(-1, 2),
        "wide": st.integers(0, 99),
        "real": st.sampled_from([np.nan, 1.0, 2.0]) | st.floats(-1e6, 1e6),
        "y": st.sampled_from("xyz"),
    }
    frame = pd.DataFrame(
        {name: draw(st.lists(cell, min_size=rows, max_size=rows)) for name, cell in cells.items()}
    )
    y = frame.pop("y").tolist()
    return frame[draw(st.lists(st.sampled_from(list(frame)), min_size=1, unique=True))], y


@given(mixed_tables(), st.sampled_from(["enumerative", "additive"]))
def test_any_table_by_a_tree(table, code):
    transmit(TWO_PART, *table, ID3(code=code))


@given(mixed_tables(), st.sampled_from(["errors", "probabilities"]))
def test_any_table_prequentially(table, code):
    transmit(PREQUENTIAL, *table, code=code)


def test_a_scikit_learn_tree():
    transmit(TWO_PART, *noisy(), DecisionTreeClassifier(max_depth=3))


@pytest.mark.parametrize("code", ["errors", "probabilities"])
@pytest.mark.parametrize(
    "learner", [LogisticRegression(), KNeighborsClassifier(30), RandomForestClassifier(3)], ids=repr
)
def test_any_classifier_prequentially(learner, code):
    transmit(PREQUENTIAL, *noisy(), learner, code=code)


def test_groups():
    transmit(PREQUENTIAL, *noisy(), groups=np.arange(150) % 7)


@pytest.mark.parametrize("method", [TWO_PART, PREQUENTIAL])
@pytest.mark.parametrize("learner", [None, LinearRegression(), DecisionTreeRegressor(max_depth=2)])
def test_real_targets(method, learner):
    X, _ = noisy()
    y = np.round(4 * (100 + 9 * X[:, 0] + X[:, 1] ** 2)) / 4
    transmit(method, X, y, learner, precision=0.25)


def test_a_long_message():
    transmit(PREQUENTIAL, *noisy(10_000))


def test_a_label_outside_the_alphabet_is_refused():
    with pytest.raises(ValueError, match="'c' is not among the classes"):
        mdlkit.two_part_code([[0], [1]], ["a", "b"]).encode(["a", "c"])
