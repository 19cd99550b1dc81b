import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from mdlkit import Rote, model_codelength, tasks, two_part_code, two_part_codelength


def test_seen_inputs_get_their_commonest_label_and_others_the_majority():
    X = pd.DataFrame({"a": list("xxxyyzzz"), "b": [1, 1, 1, np.nan, np.nan, 0.0, 0.0, 2]})
    model = Rote().fit(X, list("ppqqprrq"))
    new = pd.DataFrame({"a": ["x", "y", "z", "x", "new"], "b": [1, np.nan, -0.0, 2, 1]})
    assert model.predict(new).tolist() == list("pprpp")
    assert model.knows(new).tolist() == [True, True, True, False, False]
    assert (model.n_inputs_, model.default_class_) == (4, "p")


def test_a_tie_goes_to_the_commoner_class():
    assert Rote().fit([[0], [0], [1]], ["a", "b", "b"]).predict([[0]]).tolist() == ["b"]


def test_only_merged_rows_help():
    known = {}
    for task in (tasks.clumps(), tasks.tic_tac_toe(4)):
        rows = np.random.default_rng(0).permutation(len(task.y))
        for name, X in task.representations.items():
            model = Rote().fit(X.iloc[rows[200:]], task.y[rows[200:]])
            known[name] = model.knows(X.iloc[rows[:200]]).mean()
    assert known["pixel"] == known["locs"] == known["movs"] == 0
    assert known["edge"] > 0.9


def test_the_table_and_its_errors_are_a_message():
    random = np.random.default_rng(0)
    X, y = random.integers(0, 3, (40, 3)), random.integers(0, 3, 40)
    model, code = Rote().fit(X, y), two_part_code(X, [0, 1, 2], Rote())
    assert model_codelength(model, X) == model.codelength()
    assert code.codelength(y) == pytest.approx(two_part_codelength(X, y, Rote()).bits)
    assert code.decode(code.encode(y)).tolist() == y.tolist()


def test_300_classes_and_a_single_one():
    X = np.c_[:300]
    assert Rote().fit(X, X[:, 0]).predict(X).tolist() == list(range(300))
    assert Rote().fit(X, ["a"] * 300).predict([[-1]]).tolist() == ["a"]


def test_unfitted():
    with pytest.raises(NotFittedError):
        Rote().knows([[0]])
