"""The exact counts, the arguments and the report of `classify_change`."""

import itertools
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from mdlkit import PT1, ShortestHypothesis, classify_change, one_of, tasks

AMPLE = 600
BITS = np.array(list(itertools.product((0, 1), repeat=6)))
ONES = BITS.sum(axis=1)
SELECT = np.where(BITS[:, 0], BITS[:, 1], BITS[:, 2])
each_class = pytest.mark.parametrize("hypotheses", ["tree", "dnf", "spheres", "table"])


def on_task(task, hypotheses="tree", **options):
    return classify_change(*task.representations.values(), task.y, hypotheses, **options)


def exactly(before, after, y, hypotheses="tree"):
    return classify_change(before, after, y, hypotheses, time_limit=AMPLE)


def test_two_clumps():
    change = on_task(tasks.clumps(), time_limit=AMPLE)
    assert (change.kind, change.entropy, change.size) == ("dimensionality", (495, 45), (225, 139))
    assert change.proven and change.randomness == pytest.approx((1449, 893), abs=0.5)
    assert (change.merging_bits, change.regularity_bits) == pytest.approx((555.5, 0), abs=0.05)
    assert change.entropy_bits[1] < change.randomness[0]


@pytest.mark.parametrize(
    ("task", "kinds"),
    [
        (lambda: tasks.clumps(rule="two-or-more"), ["dimensionality"] * 3),
        (lambda: tasks.tic_tac_toe(4), ["none", "randomness", "randomness"]),
        (lambda: tasks.tic_tac_toe(1), ["none", "worse", "worse"]),
    ],
)
def test_the_dissertations_other_tasks(task, kinds):
    assert [on_task(task(), h).kind for h in ("table", "tree", "dnf")] == kinds


def test_a_user_can_say_that_the_rows_are_the_whole_space():
    change = on_task(tasks.tic_tac_toe(4), exact=True, time_limit=AMPLE)
    assert (change.kind, change.proven, change.entropy) == ("randomness", True, (206, 206))
    assert change.regularity_bits == pytest.approx(660, abs=1)
    assert not on_task(tasks.clumps(8), exact=False).proven


def test_a_saving_with_both_causes():
    # Dropping the last two columns merges rows; the added parity exposes the label.
    y = BITS[:, :4].sum(axis=1) % 2
    change = exactly(BITS, np.c_[BITS[:, :4], y], y)
    assert (change.kind, change.lost_columns) == (
        "dimensionality",
        pytest.approx({"x4": 1, "x5": 1}),
    )
    assert change.merging_bits == pytest.approx(15 * np.log2(6 / 4))
    assert change.regularity_bits == pytest.approx(15 * 3 + 16 * 2 - (5 + np.log2(5)))


def test_a_chance_fit_to_added_noise_is_no_gain():
    noisy = np.c_[BITS, np.random.default_rng(0).integers(0, 2, (64, 2))]
    change = exactly(BITS, noisy, ONES % 2)
    assert change.randomness[0] - change.randomness[1] > 50
    assert change.kind in ("undecided", "worse")


def test_one_noisy_label_among_merged_rows_is_no_loss():
    y = SELECT.copy()
    y[5] ^= 1
    assert exactly(BITS, BITS[:, :3], y).kind == "dimensionality"


@pytest.mark.parametrize("y", [SELECT, ONES % 2, ONES > 3])
def test_a_needed_column_dropped_and_restored(y):
    assert exactly(BITS, BITS[:, 1:], y).kind == "lossy"
    assert exactly(BITS[:, 1:], BITS, y).kind == "randomness"


def test_a_learner_as_the_hypotheses():
    change = exactly(BITS, np.c_[BITS, ONES % 2], ONES % 2, PT1())
    assert (change.kind, change.proven, change.size) == ("randomness", False, (None, None))


def test_a_language_as_the_hypotheses():
    columns = ShortestHypothesis(lambda X: one_of(range(X.shape[1])), lambda j, X: X[:, j])
    change = exactly(BITS, np.c_[BITS, SELECT], SELECT, columns)
    assert (change.kind, change.optimal) == ("randomness", (False, True))


@each_class
@pytest.mark.parametrize("classes", [[-1, 1], ["no", "yes"]])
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
        ({"groups": ONES[1:]}, ValueError, "groups has 63"),
        ({"after": pd.DataFrame(BITS)[::-1]}, ValueError, "indexes of before and after disagree"),
        ({"y": SELECT + 0.5}, ValueError, "regression"),
        ({"y": [*SELECT[1:], None]}, ValueError, "row 63"),
        ({"hypotheses": "trees"}, ValueError, "'trees' is unknown"),
        ({"hypotheses": 3}, TypeError, "hypotheses must be"),
        ({"hypotheses": "dnf", "precision": 1}, ValueError, "is for class labels"),
        ({"exact": True, "precision": 1}, ValueError, "exact=True needs class labels"),
        ({"time_limit": -1}, ValueError, "time_limit"),
        ({"alpha": 2}, ValueError, "alpha"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        classify_change(**{"before": pd.DataFrame(BITS), "after": BITS, "y": SELECT, **arguments})


def test_views():
    before = pd.DataFrame(BITS, columns=[*"abcde", "<b>$x$"])
    change = exactly(before, before.iloc[:, :5], SELECT)
    assert "1.0 dimensions (<b>$x$)" in " ".join(str(change).split())
    assert "<b>" not in change._repr_html_()
    assert "<table>" in change._repr_html_()
    assert change.to_frame().loc["after", ["entropy", "inputs"]].tolist() == [16, 32]
    assert json.loads(json.dumps(change.to_dict()))["entropy"] == [32, 16]
    assert pickle.loads(pickle.dumps(change)) == change
    ax = change.plot(Figure().subplots())
    savings = [change.saving, *change.learners.values()]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([s.bits for s in savings])
    assert ax.get_title(loc="left").startswith("The change reduces dimensionality")
