import numpy as np
import pytest

from mdlkit.data.distinct import Inputs, rank_rows


@pytest.mark.parametrize(("width", "values"), [(1, 5), (3, 4), (70, 2), (9, 1000)])
def test_ranks_are_lexicographic(width, values):
    random = np.random.default_rng(width)
    rows = random.integers(values, size=(200, width), dtype=np.int32)
    for X in (rows, rows[random.integers(200, size=500)], np.c_[rows * 0, rows]):
        expected = np.unique(X, axis=0, return_inverse=True)[1]
        assert rank_rows(X.T).tolist() == expected.ravel().tolist()


def test_inputs_are_numbered_as_a_dictionary_would():
    cells = np.array([0.0, -0.0, np.nan, -np.nan, 1, 2, 1 + 2**-52, -1e300])
    X = np.random.default_rng(0).choice(cells, (2000, 4))
    keys, seen = [tuple(None if x != x else x for x in row) for row in X.tolist()], {}
    inputs, indexes = Inputs.of(X[:1000])
    assert indexes.tolist() == [seen.setdefault(key, len(seen)) for key in keys[:1000]]
    assert inputs.find(X).tolist() == [seen.get(key, -1) for key in keys]
