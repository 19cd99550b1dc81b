import itertools
import json
import pickle
import subprocess
import sys
import tracemalloc
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from mdlkit import (
    ID3,
    PT1,
    Rote,
    ShortestHypothesis,
    elias_gamma,
    one_of,
    randomness,
    subset,
    tasks,
)
from mdlkit._support.budget import Budget
from mdlkit.languages import Threshold
from mdlkit.measures.randomness.optimal_trees import Prover

AMPLE = 600
BITS = np.array(list(itertools.product((0, 1), repeat=5)))
MAJORITY = (BITS.sum(axis=1) > 2).astype(int)
each_class = pytest.mark.parametrize("hypotheses", ["tree", "dnf", "spheres", "table"])


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves on a second whenever it is read."""
    monkeypatch.setattr("time.monotonic", itertools.count().__next__)


@pytest.mark.parametrize(
    ("task", "leaves"),
    [
        (tasks.clumps, [225, 139]),
        (lambda: tasks.clumps(rule="two-or-more"), [78, 55]),
        (lambda: tasks.tic_tac_toe(4), [407, 406]),
        (lambda: tasks.tic_tac_toe(1), [889, 4969]),
    ],
)
def test_fewest_leaves(task, leaves):
    task = task()
    views = task.representations.values()
    found = [randomness(X, task.y, minimize="size", time_limit=AMPLE) for X in views]
    assert [(result.size, result.optimal) for result in found] == [(n, True) for n in leaves]


def test_fewest_terms():
    task = tasks.clumps()
    for X, y, terms in [(task.representations["pixel"], task.y, 90), (BITS, BITS.sum(1) % 2, 16)]:
        result = randomness(X, y, "dnf", minimize="size", time_limit=AMPLE)
        assert (result.size, result.optimal) == (terms, True)


def test_the_even_numbers_need_a_sphere_each():
    X = np.arange(1, 100)[:, None]
    assert randomness(X, X[:, 0] % 2 == 0, "spheres", time_limit=AMPLE).size == 49


@pytest.mark.parametrize("hypotheses", ["dnf", "spheres"])
def test_positive_chooses_the_class_described(hypotheses):
    X, y = [[0], [1], [2], [3], [4]], ["out", "in", "in", "in", "out"]
    X = np.add(X, 0.5)
    assert randomness(X, y, hypotheses, time_limit=AMPLE).size == 2
    assert randomness(X, y, hypotheses, positive="in", time_limit=AMPLE).size == 1


@each_class
@pytest.mark.parametrize("classes", [[1, 2], [-1, 1], ["no", "yes"], [False, True]])
def test_any_labels(hypotheses, classes):
    y = np.array(classes)[MAJORITY]
    result = randomness(BITS, y, hypotheses, time_limit=AMPLE)
    assert result.bits == randomness(BITS, MAJORITY, hypotheses, time_limit=AMPLE).bits
    assert result.predictions.tolist() == y.tolist()


@each_class
def test_300_classes_of_one_row(hypotheses):
    result = randomness(np.arange(300)[:, None], np.arange(300), hypotheses, time_limit=AMPLE)
    assert (result.size, result.optimal) == (299 + (hypotheses == "tree"), True)
    assert result.predictions.tolist() == list(range(300))


@each_class
@pytest.mark.parametrize("X", [BITS, [[3.5]]], ids=["many rows", "one row"])
def test_a_single_class(hypotheses, X):
    result = randomness(X, ["a"] * len(X), hypotheses)
    assert (result.bits, result.optimal, result.errors) == (1, True, 0)
    assert result.code.codelength(result.hypothesis) == 1


@each_class
def test_missing_cells_constant_columns_and_conflicts(hypotheses):
    X = pd.DataFrame(
        {
            "dose": [0.5, 0.5, 0.5, np.nan, 2.5, np.nan],
            "sex": ["f", "f", "f", None, "m", "m"],
            "ward": 7,
            "blank": np.nan,
        }
    )
    untouched = X.copy()
    result = randomness(X, list("aabbab"), hypotheses, time_limit=AMPLE)
    assert (result.predictions.tolist(), result.errors) == (list("aaabab"), 1)
    assert result.bits == result.model_bits + result.error_bits > result.model_bits > 0
    assert result.code.decode(result.code.encode(result.hypothesis)) == result.hypothesis
    assert "to correct 1 row." in str(result).replace("\n", " ")
    assert X.equals(untouched)


def test_a_frame_names_its_columns_and_values():
    X = pd.DataFrame({"age": [20.5, 30.5, 70.5, 80.5], "sex": ["m", "f", None, "f"]})
    result = randomness(X, [0, 0, 1, 1], time_limit=AMPLE)
    assert result.hypothesis == Threshold("age", 30.5, 0, 1)
    assert (result.tested, result.values) == (("age",), {"sex": ("f", "m", None)})


def test_a_declared_category_has_a_branch():
    X = pd.DataFrame({"size": pd.Categorical(["s", "l"], ["s", "m", "l"])})
    result = randomness(X, [0, 1])
    assert (result.size, result.values) == (3, {"size": ("l", "s", "m")})
    assert result.code.codelength(result.hypothesis) == result.bits == 7


@pytest.mark.parametrize("hypotheses", ["tree", "dnf"])
@pytest.mark.parametrize("dtype", [int, str])
def test_an_id_column_costs_bits_and_wins_nothing(hypotheses, dtype):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(0, 2, (300, 4)))
    y, plain = X[0] ^ X[1], X.copy()
    X["id"] = random.permutation(300).astype(dtype)
    result = randomness(X, y, hypotheses, time_limit=AMPLE)
    assert result.tested == (0, 1)
    assert result.bits > randomness(plain, y, hypotheses, time_limit=AMPLE).bits


@each_class
def test_a_search_that_is_cut_short_gives_bounds_in_any_row_order(hypotheses):
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 6))
    y = X.sum(axis=1) > 0
    first, second = (
        randomness(X[rows], y[rows], hypotheses, time_limit=0)
        for rows in (np.arange(400), np.argsort(y))
    )
    assert first.bits == pytest.approx(second.bits)
    assert first.predictions.tolist() == y.tolist()
    assert first.optimal == (hypotheses == "table") == (first.lower_bound == first.bits)
    assert 0 < first.lower_bound <= first.bits
    assert ("upper bound" in str(first).replace("\n", " ")) != first.optimal


@pytest.mark.parametrize("hypotheses", ["tree", "dnf"])
def test_a_hurried_search_still_fits(hypotheses, monkeypatch):
    random = np.random.default_rng(0)
    X = np.c_[random.normal(size=(200, 2)), random.integers(0, 3, (200, 2))]
    y = random.integers(0, 2, 200)
    careful = randomness(X, y, hypotheses, time_limit=0)
    monkeypatch.setattr("mdlkit.measures.randomness.greedy_trees._UNHURRIED_CELLS", 0)
    monkeypatch.setattr("mdlkit.measures.randomness.formulas._UNHURRIED_PAIRS", 0)
    result = randomness(X, y, hypotheses, time_limit=0)
    assert result.bits > careful.bits
    assert result.errors == 0
    assert result.code.codelength(result.hypothesis) == pytest.approx(result.bits)


def test_a_full_memo_leaves_true_bounds(monkeypatch):
    monkeypatch.setattr("mdlkit.measures.randomness.optimal_trees.MAX_SLOTS", 1)
    task = tasks.tic_tac_toe(1)
    result = randomness(task.representations["locs"], task.y, minimize="size", time_limit=AMPLE)
    assert not result.optimal
    assert result.lower_bound < 889 <= result.size


def test_many_small_searches_do_not_fill_the_memo():
    # Each of these sets is settled at its root. The first memo has 8,192 slots.
    n, one = 10_000, np.ones(1, np.int64)
    cells, allowed = np.arange(n, dtype=np.int32)[None], 1 << np.arange(n)[:, None] % 2
    prover = Prover(cells, np.array([True]), one - 1, one, allowed)
    for i in range(n - 1):
        assert prover.solve(np.array([i, i + 1]), 2, Budget()) == 1
        assert prover._filled <= len(prover._memo) // 2 + 1


def test_formulas_refuse_a_class_for_each_of_many_rows():
    with pytest.raises(ValueError, match="15,000 classes on 15,000 inputs"):
        randomness(np.c_[:15_000], np.arange(15_000), "dnf")


def test_too_many_primes_leave_true_bounds(monkeypatch):
    monkeypatch.setattr("mdlkit.measures.randomness.formulas.MAX_TERMS", 3)
    result = randomness(BITS, MAJORITY, "dnf", minimize="size", time_limit=AMPLE)
    assert 1 < result.lower_bound <= 10 == result.size


def test_spheres_hold_no_matrix_of_distances():
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    randomness(X[:9], X[:9, 0] > 0, "spheres")  # compiling takes memory too
    tracemalloc.start()
    result = randomness(X, X[:, 0] > 0, "spheres", time_limit=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.errors, peak < 20_000**2 / 8) == (0, True)


@pytest.mark.parametrize(("time_limit", "fits"), [(1, False), (12, False), (1000, True)])
def test_late_spheres_cover_what_they_can_and_list_the_rest(time_limit, fits, ticking, monkeypatch):
    monkeypatch.setattr("mdlkit.measures.randomness.spheres._greedy_steps", lambda *_: np.inf)
    X = np.random.default_rng(0).normal(size=(4000, 3))
    y = np.digitize(X[:, 0], [-0.5, 0.5])
    result = randomness(X, y, "spheres", time_limit=time_limit * 0.7)
    expected, smallest = np.full(len(y), result.hypothesis.default), np.full(len(y), np.inf)
    for sphere in result.hypothesis.spheres:
        squares = ((X - X[sphere.center]) ** 2).sum(axis=1)
        inside = (squares < squares[sphere.boundary]) & (squares[sphere.boundary] < smallest)
        expected[inside], smallest[inside] = sphere.label, squares[sphere.boundary]
    assert result.predictions.tolist() == expected.tolist()
    assert result.errors == (expected != y).sum()
    assert (
        (result.errors == 0)
        == fits
        == result.fits
        == ("may be" not in " ".join(str(result).split()))
    )
    assert result.timed_out == (not fits) == ("time limit ended" in str(result))
    assert result.code.codelength(result.hypothesis) == pytest.approx(result.model_bits)
    assert 0 < result.lower_bound < result.bits
    assert not result.optimal


@pytest.mark.parametrize("hypotheses", ["tree", "dnf"])
def test_steps_end_a_search_alike_on_a_fast_and_a_slow_machine(hypotheses, monkeypatch):
    random = np.random.default_rng(0)
    X, y, found = random.integers(0, 2, (80, 30)), random.integers(0, 2, 80), []
    for tick in (-100, -1, 1):  # A clock that runs backwards never fires, even in the solver.
        monkeypatch.setattr("time.monotonic", itertools.count(0, tick).__next__)
        found.append(randomness(X, y, hypotheses, time_limit=0.1))
    assert [result.timed_out for result in found] == [False, False, True]
    assert found[0].to_dict() == found[1].to_dict()
    assert not found[0].optimal
    assert found[0].bits < found[2].bits


@each_class
def test_no_time_and_no_limit(hypotheses):
    first, best = (randomness(BITS, MAJORITY, hypotheses, time_limit=t) for t in (0, np.inf))
    assert best.optimal
    assert first.errors == 0
    assert first.lower_bound <= best.bits <= first.bits


def test_spheres_list_rows_that_are_too_near_to_tell_apart():
    result = randomness([[1e-200], [2e-200], [3e-200], [1.0]], [0, 1, 0, 1], "spheres")
    assert (result.predictions.tolist(), result.optimal) == ([0, 0, 0, 1], False)


def test_a_deep_tree_pickles():
    result = randomness(np.c_[:1500], np.arange(1500) % 2, time_limit=0)
    deep = 0
    for value in range(5000):
        deep = Threshold(0, float(value), 1, deep)
    for copy in (deepcopy, lambda x: pickle.loads(pickle.dumps(x))):
        assert copy(result).bits == result.bits
        node = copy(replace(result, hypothesis=deep)).hypothesis
        for value in reversed(range(5000)):
            assert node.threshold == value
            node = node.high


def test_compiling_is_not_charged_to_the_limit(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    monkeypatch.setattr(
        "mdlkit.measures.randomness.trees._compile", lambda _: clock.insert(0, 100.0)
    )
    assert randomness(BITS, MAJORITY).optimal


def test_a_search_compiles_nothing_after_its_clock_starts():
    script = """
import numpy as np
from mdlkit import randomness, tasks
from mdlkit.algorithms import set_cover
from mdlkit.measures.randomness import greedy_trees as greedy, optimal_trees as proof
from mdlkit.measures.randomness.measure import HYPOTHESES
def compiled():
    kernels = [*vars(greedy).values(), *vars(proof).values(), set_cover.greedy_sets]
    return [len(kernel.signatures) for kernel in kernels if hasattr(kernel, "py_func")]
HYPOTHESES["tree"].compile(), HYPOTHESES["dnf"].compile()
before = compiled()
X = np.random.default_rng(0).normal(size=(20, 3))
for X in (X, np.asfortranarray(X > 0), X[:, :1]):
    for hypotheses in ("tree", "dnf"):
        randomness(X, np.arange(20) % 2, hypotheses, time_limit=600)
task = tasks.clumps()
randomness(task.representations["pixel"], task.y, time_limit=600)
assert compiled() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("learner", [ID3(), PT1(), Rote(), DecisionTreeClassifier()], ids=str)
def test_a_learner_gives_an_upper_bound(learner):
    result = randomness(BITS, MAJORITY, learner)
    assert (result.optimal, result.lower_bound, result.errors) == (False, 0, 0)
    assert result.code.codelength(result.hypothesis) == pytest.approx(result.bits)
    assert result.bits == pytest.approx(randomness(BITS[::-1], MAJORITY[::-1], learner).bits)
    assert str(result).endswith("That is an upper bound.")
    assert not hasattr(learner, "classes_")


def test_a_learner_pays_for_what_it_gets_wrong():
    result = randomness(BITS, BITS.sum(axis=1) % 2, LogisticRegression())
    assert result.errors == np.count_nonzero(result.predictions != BITS.sum(axis=1) % 2) > 0
    assert result.bits > result.model_bits + 20
    assert not result.fits
    assert "upper bound" not in str(result)


def test_a_language_is_searched_for_the_shortest_fit():
    parities = ShortestHypothesis(subset(5, 2), lambda pair, X: X[:, list(pair)].sum(axis=1) % 2)
    result = randomness(BITS, BITS[:, 1] ^ BITS[:, 4], parities, time_limit=AMPLE)
    assert (tuple(result.hypothesis), result.optimal) == ((1, 4), True)
    assert result.bits == pytest.approx(np.log2(10))
    assert parities.limit is None


def test_a_language_in_which_nothing_fits():
    cuts = ShortestHypothesis(one_of(range(8)), lambda cut, X: X[:, 0] >= cut)
    result = randomness(np.c_[:8], [0, 1, 0, 0, 0, 1, 1, 1], cuts, time_limit=AMPLE)
    assert (result.hypothesis, result.errors, result.optimal) == (5, 1, False)


def test_an_endless_language_stops_in_time(ticking):
    multiples = ShortestHypothesis(elias_gamma(), lambda m, X: X[:, 0] % m == 0)
    X = np.c_[:3000]
    result = randomness(X, X[:, 0] % 1000 == 0, multiples, time_limit=50)
    assert not result.optimal
    assert 9 <= result.lower_bound < elias_gamma().codelength(1000)


def test_a_language_that_gives_no_labels():
    with pytest.raises(ValueError, match="gives every row one of the labels"):
        randomness(BITS, MAJORITY, ShortestHypothesis(one_of([7, 8]), lambda h, X: h))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"hypotheses": "forest"}, ValueError, "hypotheses must be one of"),
        ({"hypotheses": ID3}, TypeError, "a learner such as"),
        ({"hypotheses": one_of("ab")}, TypeError, "ShortestHypothesis"),
        ({"hypotheses": ID3(), "minimize": "size"}, ValueError, "needs hypotheses"),
        ({"minimize": "depth"}, ValueError, "minimize"),
        ({"time_limit": -1}, ValueError, "time_limit must be 0 or more"),
        ({"time_limit": None}, TypeError, "time_limit"),
        ({"positive": 2}, ValueError, "not among the labels"),
        ({"y": MAJORITY + 0.5}, ValueError, "regression"),
        ({"y": [None, *MAJORITY[1:]]}, ValueError, "missing .* row 0"),
        ({"y": MAJORITY[1:]}, ValueError, "32 rows, but y has 31"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        randomness(**{"X": BITS, "y": MAJORITY, **arguments})


@each_class
def test_views(hypotheses):
    result = randomness(BITS, MAJORITY, hypotheses, time_limit=AMPLE)
    assert f"{result.bits:.1f} bits" in result._repr_html_()
    assert json.loads(json.dumps(result.to_dict()))["size"] == result.size
    assert result.to_frame()["bits"].tolist() == [result.bits]
    assert result.plot(Figure().subplots()).patches[0].get_width() == result.bits
    assert pickle.loads(pickle.dumps(result)).hypothesis == result.hypothesis
