import math
import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError

from mdlkit import ID3, model_codelength


@st.composite
def samples(draw):
    width = draw(st.integers(1, 4))
    row = st.lists(st.sampled_from("abc"), min_size=width, max_size=width)
    pairs = draw(st.lists(st.tuples(row, st.integers(0, 2)), min_size=1, max_size=40))
    return pairs, draw(st.lists(row, min_size=1, max_size=20))


def textbook(pairs, query):
    """The label that Quinlan's recursion gives to `query`."""
    votes = Counter(label for _, label in pairs)
    majority = min(votes, key=lambda label: (-votes[label], label))

    def entropy(j):
        cells = Counter((row[j], label) for row, label in pairs)
        branches = Counter(row[j] for row, _ in pairs)
        return round(-sum(n * math.log(n / branches[value]) for (value, _), n in cells.items()), 9)

    varying = [j for j in range(len(query)) if len({row[j] for row, _ in pairs}) > 1]
    if len(votes) == 1 or not varying:
        return majority
    best = min(varying, key=entropy)
    branch = [(row, label) for row, label in pairs if row[best] == query[best]]
    return textbook(branch, query) if branch else majority


@given(samples())
def test_it_predicts_as_the_textbook_recursion_does(sample):
    pairs, queries = sample
    X, y = map(list, zip(*pairs, strict=True))
    queries = queries + X
    assert ID3().fit(X, y).predict(queries).tolist() == [textbook(pairs, q) for q in queries]


def test_many_classes_and_many_values_match_the_textbook():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(size, size=400) for size in (2, 150, 40, 3)]).astype(str)
    y = rng.integers(300, size=400)
    pairs = list(zip(X[:300].tolist(), y[:300].tolist(), strict=True))
    expected = [textbook(pairs, query) for query in X[250:].tolist()]
    assert ID3().fit(X[:300], y[:300]).predict(X[250:]).tolist() == expected


def test_it_splits_at_zero_gain_but_not_on_a_constant_column():
    X = pd.DataFrame({"constant": [7] * 4, "a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    tree = ID3().fit(X, [0, 1, 1, 0])
    assert tree.predict(X).tolist() == [0, 1, 1, 0]
    assert str(tree).startswith("a = 0\n|  b = 0: 0 (1 row)")
    assert "constant" not in str(tree)


def test_missing_is_a_value_of_its_own():
    X = pd.DataFrame({"age": [1.5, 2.5, np.nan, np.nan], "town": ["x", None, "x", None]})
    tree = ID3().fit(X, list("aabc"))
    assert tree.predict(X).tolist() == list("aabc")
    assert "age is missing" in str(tree)
    assert "town is missing" in str(tree)


def test_an_unseen_value_takes_the_majority_above():
    tree = ID3().fit([["a"], ["b"], ["b"], ["c"]], [0, 1, 1, 2])
    assert tree.predict([["z"], [None]]).tolist() == [1, 1]
    assert tree.predict_proba([["z"], ["a"]]).tolist() == [[0.25, 0.5, 0.25], [1, 0, 0]]


def test_conflicting_rows_end_in_a_leaf():
    tree = ID3().fit([[1, 2]] * 5, [0, 1, 1, 0, 1])
    assert (tree.get_n_leaves(), tree.get_depth(), tree.predict([[1, 2]])[0]) == (1, 0, 1)


def test_numbers_are_binned_and_printed_as_ranges():
    X = pd.DataFrame({"dose": np.linspace(0, 9, 90)})
    lines = str(ID3().fit(X, X.dose.between(3, 6))).splitlines()
    assert [line.split(":")[0] for line in lines] == ["dose < 3", "3 <= dose < 6", "dose >= 6"]


def test_a_range_wider_than_the_largest_float_is_binned():
    X = np.linspace(-1, 1, 50)[:, None] * 1.5e308
    assert ID3().fit(X, X[:, 0] > 0).score(X, X[:, 0] > 0) == 1


def test_a_deep_tree_pickles_and_prints():
    X, y = np.eye(1200, dtype=int), np.arange(1200) % 2
    tree = pickle.loads(pickle.dumps(ID3().fit(X, y)))
    assert tree.get_depth() == 600
    assert tree.score(X, y) == 1
    assert len(str(tree).splitlines()) == 1200


def test_the_codelength_is_the_sum_in_the_dissertation():
    X, y = [[0, 0, 0], [0, 1, 1], [1, 0, 0], [1, 1, 0]], [0, 1, 0, 0]
    tree = ID3().fit(X, y)
    assert str(tree).startswith("x2 = 0")
    nodes, splits = 3, 3  # omega of 3 nodes, and of 1 split plus one
    shape, attribute, leaves = math.log2(3), math.log2(3), 2
    assert model_codelength(tree, X) == pytest.approx(nodes + splits + shape + attribute + leaves)


def test_mistakes_are_named():
    with pytest.raises(NotFittedError):
        ID3().export_text()
    with pytest.raises(ValueError, match="code must be one of"):
        ID3(code="short").fit([[0]], [0])
    with pytest.raises(ValueError, match="max_bins"):
        ID3(max_bins=1).fit([[0]], [0])
    with pytest.raises(ValueError, match="held numbers in training, but now holds 'tall'"):
        ID3().fit([[1.5], [2.5]], [0, 1]).predict([["tall"]])
