import itertools
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression

from mdlkit import PT1, ShortestHypothesis, classify_change, one_of, tasks

AMPLE = 600
BITS = np.array(list(itertools.product((0, 1), repeat=6)))
ONES = BITS.sum(axis=1)
SELECT = np.where(BITS[:, 0], BITS[:, 1], BITS[:, 2])
each_class = pytest.mark.parametrize("hypotheses", ["tree", "dnf", "spheres", "table"])


def on_task(task, hypotheses="tree"):
    return classify_change(*task.representations.values(), task.y, hypotheses, time_limit=AMPLE)


def exactly(before, after, y, hypotheses="tree"):
    return classify_change(before, after, y, hypotheses, time_limit=AMPLE)


@pytest.fixture
def unproven(monkeypatch):
    """The exact search gets nowhere, as on a large table, and the clock stands still."""
    monkeypatch.setattr("mdlkit.measures.randomness.optimal_trees.Prover.solve", lambda *_: None)
    monkeypatch.setattr("time.monotonic", lambda: 0.0)


def cloud(seed=0, rows=600, width=4):
    X = np.random.default_rng(seed).normal(size=(rows, width))
    return X, X.sum(axis=1) > 0


def test_two_clumps():
    change = on_task(tasks.clumps())
    assert (change.kind, change.entropy, change.size) == ("dimensionality", (495, 45), (225, 139))
    assert change.randomness == pytest.approx((1449, 893), abs=0.5)
    assert (change.merging_bits, change.regularity_bits) == pytest.approx((555.5, 0), abs=0.05)
    assert change.entropy_bits[1] < change.randomness[0]
    assert "Even a plain lookup table" in change.explanation


def test_tic4():
    change = on_task(tasks.tic_tac_toe(4))
    assert (change.kind, change.entropy, change.merging_bits) == ("randomness", (206, 206), 0)
    assert change.randomness == pytest.approx((1660, 1000), abs=0.5)


def test_the_other_tasks():
    assert on_task(tasks.clumps(rule="two-or-more")).kind == "dimensionality"
    assert on_task(tasks.tic_tac_toe(1)).kind == "worse"


def test_the_kind_depends_on_the_hypotheses():
    task = tasks.tic_tac_toe(4)
    assert [on_task(task, kind).kind for kind in ("table", "dnf")] == ["none", "randomness"]


def test_a_saving_with_both_causes():
    # Dropping the last two columns merges rows; the added parity exposes the label.
    y = BITS[:, :4].sum(axis=1) % 2
    change = exactly(BITS, np.c_[BITS[:, :4], y], y)
    assert change.kind == "randomness"
    assert change.merging_bits == pytest.approx(15 * np.log2(6 / 4))
    assert change.regularity_bits == pytest.approx(15 * 3 + 16 * 2 - (5 + np.log2(5)))


def test_dropping_columns_that_merge_nothing_is_explained():
    before = pd.DataFrame(BITS, columns=list("abcdef")).assign(total=ONES)
    change = exactly(before, before.drop(columns="total"), SELECT)
    assert change.kind == "randomness"
    assert "It drops column total." in change.explanation
    assert "not dimensionality reduction" in change.explanation


def test_a_chance_fit_to_added_noise_is_no_gain():
    noisy = np.c_[BITS, np.random.default_rng(0).integers(0, 2, (64, 2))]
    for before, after in itertools.permutations([BITS, noisy]):
        change = exactly(before, after, ONES % 2)
        assert (change.kind, change.optimal) == ("none", (True, True))
        assert abs(change.randomness[0] - change.randomness[1]) > 50
        assert "chance fit" in change.grounds
    useful = np.c_[BITS, BITS[:, 0] ^ BITS[:, 1]]
    assert exactly(BITS, useful, ONES % 2).kind == "randomness"


def test_an_id_column_wins_nothing():
    named = pd.DataFrame(BITS).assign(id=[f"row{i}" for i in range(64)])
    assert exactly(BITS, named, SELECT).kind == "worse"
    change = exactly(BITS, named, ONES % 2)
    assert (change.kind, "column id" in change.grounds) == ("undecided", True)


def test_shuffled_integer_codes_are_a_renaming():
    random = np.random.default_rng(0)
    X = np.c_[np.arange(120) % 30, np.arange(120) // 60]
    y = random.integers(0, 2, 30)[X[:, 0]] ^ X[:, 1]
    change = exactly(X, np.c_[random.permutation(30)[X[:, 0]], X[:, 1]], y)
    assert (change.kind, "reads numbers as amounts" in change.grounds) == ("none", True)


@each_class
def test_a_renaming_needs_no_search(hypotheses):
    X, y = cloud()
    change = classify_change(X, X[:, ::-1], y, hypotheses, time_limit=1e-9)
    assert (change.kind, change.proven) == ("none", True)
    assert change.randomness[0] == change.randomness[1]


def test_scaling_matters_to_spheres_and_not_to_trees():
    X = cloud(rows=60, width=2)[0]
    stretched, y = X * [1, 1000], X[:, 0] > 0
    assert [exactly(stretched, X, y, h).kind for h in ("tree", "spheres")] == ["none", "randomness"]


def test_conflicts_that_were_there_are_no_loss():
    X, y = np.repeat(BITS, 3, axis=0), np.repeat(SELECT, 3)
    y[::30] ^= 1
    change = exactly(X, X[:, :3], y)
    assert (change.kind, change.conflicts) == ("dimensionality", (7, 7))


def test_restoring_a_column():
    change = exactly(BITS[:, 1:], BITS, SELECT)
    assert (change.kind, change.conflicts) == ("randomness", (16, 0))
    assert "16 fewer need correcting" in change.explanation


def test_restoring_information_is_not_worse_for_exposing_noise():
    random = np.random.default_rng(0)
    X = random.integers(0, 2, (400, 8))
    y = (X[:, 0] & X[:, 1]) ^ (random.random(400) < 0.2)
    change = exactly(X[:, :1], X, y)
    assert change.randomness[1] > change.randomness[0]
    assert (change.kind, "carry information" in change.grounds) == ("undecided", True)
    assert exactly(X[:, :2], X, y).kind == "worse"


def test_a_loss_that_may_be_noise_says_so():
    y = SELECT.copy()
    y[5] ^= 1
    change = exactly(BITS, BITS[:, :3], y)
    assert (change.kind, "get 1 row wrong" in change.explanation) == ("lossy", True)
    assert "may be worth it" in change.explanation


def test_overlapping_bounds_say_what_the_verdict_rests_on(unproven):
    X, y = cloud()
    after = np.c_[X[:, :2].sum(axis=1), X[:, 2:].sum(axis=1)]
    change = classify_change(X, after, y)
    assert (change.kind, change.proven, change.optimal) == ("randomness", False, (False, False))
    assert 0 < change.variation_bits < change.regularity_bits
    assert "rests on" in change.grounds
    assert "lower bound" in str(change)
    assert classify_change(after, X, y).kind == "worse"
    rows = np.argsort(y)
    assert classify_change(X[rows], after[rows], y[rows]) == change


@pytest.mark.parametrize("seed", range(3))
def test_equally_good_tables_are_undecided(unproven, seed):
    X, y = cloud(seed)
    before, after = (X + 0.3 * cloud(seed + offset)[0] for offset in (10, 20))
    change = classify_change(before, after, y)
    assert (change.kind, "own variation" in change.grounds) == ("undecided", True)


def test_added_noise_is_worse_without_a_proof(unproven):
    X, y = cloud()
    assert classify_change(X, np.c_[X, cloud(1)[0]], y).kind == "worse"


def test_a_chance_fit_is_caught_without_a_proof(unproven):
    X = np.array(list(itertools.product((0, 1), repeat=11)))
    noisy = np.c_[X, np.random.default_rng(0).integers(0, 2, (len(X), 3))]
    change = classify_change(X, noisy, X.sum(axis=1) > 5)
    assert (change.kind, "chance fit" in change.grounds) == ("none", True)


def test_random_labels_are_undecided(unproven):
    random = np.random.default_rng(0)
    bits, y = random.integers(0, 2, (600, 25)), random.integers(0, 2, 600)
    change = classify_change(cloud()[0], bits, y)
    assert (change.kind, "does not compress" in change.grounds) == ("undecided", True)


def test_merging_without_a_proof(unproven):
    X = np.random.default_rng(0).integers(0, 2, (2000, 12))
    halves = np.c_[X[:, :6].sum(axis=1), X[:, 6:].sum(axis=1)]
    change = classify_change(X, halves, X.sum(axis=1) > 6)
    assert (change.kind, change.proven) == ("dimensionality", False)


def test_no_time_gives_no_verdict(monkeypatch):
    monkeypatch.setattr("time.thread_time", itertools.count().__next__)
    X, y = cloud()
    change = classify_change(X, X @ np.tri(4), y, time_limit=1e-9)
    assert (change.kind, "Raise the time limit" in change.grounds) == ("undecided", True)


def test_compiling_is_not_charged_to_the_limit(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    monkeypatch.setattr("mdlkit.measures.randomness.trees._compile", lambda: clock.insert(0, 100.0))
    assert classify_change(BITS, ONES[:, None], ONES > 2).optimal == (True, True)


def test_a_learner_as_the_hypotheses():
    change = exactly(BITS, np.c_[BITS, ONES % 2], ONES % 2, PT1())
    assert (change.kind, change.proven, change.size) == ("randomness", False, (None, None))


def test_a_learner_never_gets_a_sample_of_one_class():
    change = exactly(BITS, np.c_[BITS[:, 1:], ONES], ONES == 6, LogisticRegression())
    assert change.kind == "undecided"


def test_a_language_as_the_hypotheses():
    columns = ShortestHypothesis(lambda X: one_of(range(X.shape[1])), lambda j, X: X[:, j])
    change = exactly(BITS, np.c_[BITS, SELECT], SELECT, columns)
    assert (change.kind, change.optimal) == ("randomness", (False, True))


@each_class
@pytest.mark.parametrize("classes", [[1, 2], [-1, 1], ["no", "yes"], [False, True]])
def test_any_labels(hypotheses, classes):
    changes = [
        exactly(BITS, BITS[:, :3], y, hypotheses) for y in (SELECT, np.array(classes)[SELECT])
    ]
    assert changes[0] == changes[1]
    assert changes[0].kind == "dimensionality"


@each_class
def test_a_single_class_and_a_single_row(hypotheses):
    assert exactly(BITS, BITS[:, :2], ["a"] * 64, hypotheses).kind == "none"
    assert exactly([[1, 2]], [["x"]], [0], hypotheses).kind == "none"


def test_300_classes():
    y = np.arange(600) // 2
    assert exactly(np.c_[y, np.arange(600) % 2], np.c_[y], y).kind == "dimensionality"


def test_missing_cells_and_a_constant_column():
    gaps = np.where(BITS == 1, np.nan, 0.5)
    assert exactly(BITS, gaps, SELECT).kind == "none"
    assert exactly(gaps, np.c_[gaps, np.ones(64)], SELECT).kind == "worse"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"after": BITS[1:]}, ValueError, "before has 64, after has 63"),
        ({"y": SELECT[1:]}, ValueError, "y has 63"),
        ({"after": pd.DataFrame(BITS)[::-1]}, ValueError, "indexes of before and after disagree"),
        ({"after": ONES}, ValueError, "after must have rows and columns"),
        ({"after": np.full((64, 1), np.inf)}, ValueError, "of after holds infinity"),
        ({"y": SELECT + 0.5}, ValueError, "regression"),
        ({"y": [*SELECT[1:], None]}, ValueError, "row 63"),
        ({"hypotheses": "forest"}, ValueError, "hypotheses must be one of"),
        ({"time_limit": -1}, ValueError, "time_limit"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        classify_change(**{"before": pd.DataFrame(BITS), "after": BITS, "y": SELECT, **arguments})


def test_views():
    before = pd.DataFrame(BITS, columns=[*"abcde", "<b>$x$"])
    change = exactly(before, before.iloc[:, :5], SELECT)
    assert "It drops column <b>$x$." in " ".join(str(change).split())
    assert "<b>" not in change._repr_html_()
    assert "<table>" in change._repr_html_()
    assert change.to_frame().loc["after", ["entropy", "inputs"]].tolist() == [16, 32]
    assert json.loads(json.dumps(change.to_dict()))["entropy"] == [32, 16]
    assert pickle.loads(pickle.dumps(change)) == change
    ax = change.plot(Figure().subplots())
    widths = [bar.get_width() for bar in ax.patches]
    assert widths == pytest.approx([*change.randomness, change.merging_bits])
    assert ax.get_title(loc="left") == "The change reduces dimensionality"
