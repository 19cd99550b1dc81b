import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from mdlkit import column_information

A, B, C, D = np.random.default_rng(0).integers(2, size=(4, 500))
X = pd.DataFrame({"a": A, "b": B, "c": C, "$c again": C, "noise": D})
Y = 2 * (A ^ B) + C


def test_each_gain_is_near_the_mutual_information():
    found = column_information(X, Y)
    assert (set(found.needed), set(found.informative)) == ({"a", "b"}, {"c", "$c again"})
    frame = found.to_frame().loc[list(X)] / len(Y)
    assert frame.alone.tolist() == pytest.approx([0, 0, 1, 1, 0], abs=0.08)
    assert frame.beside.tolist() == pytest.approx([1, 1, 0, 0, 0], abs=0.08)
    assert "do not drop them all" in " ".join(str(found).split())
    assert json.loads(json.dumps(found.to_dict()))["alone"]["c"]["low"] > 0
    found.plot(Figure().add_subplot()).figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("table", "learner"),
    [(X, None), (X.to_numpy(), DecisionTreeClassifier()), (sparse.csr_array(X.to_numpy()), None)],
)
def test_columns_that_repeat_each_other_are_needed_as_a_group(table, learner):
    found = column_information(table, Y, {"both": [2, 3], "last": -1}, learner)
    assert (found.needed, list(found.alone)) == (("both",), ["both", "last"])


def test_a_lone_column_has_no_rest():
    found = column_information(X.c, Y)
    assert found.beside["c"] == found.alone["c"] == found.total


@pytest.mark.parametrize(
    ("table", "columns", "message"),
    [
        (X, ["z"], "'z' is not among"),
        (X, {"g": []}, "at least one"),
        (np.ones((500, 1001)), None, "1,000"),
    ],
)
def test_bad_columns_are_named(table, columns, message):
    with pytest.raises(ValueError, match=message):
        column_information(table, Y, columns)
