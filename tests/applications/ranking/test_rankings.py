"""What all the rankings promise."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import mdlkit
from mdlkit import LearnerError, acr, rank_by_accuracy, rank_representations

HOLDOUT = partial(rank_by_accuracy, method="holdout", start=100, step=200)
each_method = pytest.mark.parametrize(
    "rank",
    [rank_representations, acr, rank_by_accuracy, HOLDOUT],
    ids=["prequential", "acr", "cv", "holdout"],
)


def signal_and_noise(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    signal, noise = rng.integers(2, size=(2, rows, 4))
    return {"noise": noise, "signal": signal}, signal[:, 0] & signal[:, 1]


@pytest.mark.parametrize("rank", [rank_representations, acr])
@pytest.mark.parametrize("rule", ["two", "two-or-more"])
@pytest.mark.parametrize("rows", ["in order", "shuffled", "sorted by label"])
def test_edge_wins_on_clumps(rank, rule, rows):
    task = mdlkit.tasks.clumps(rule=rule)
    order = {
        "in order": np.arange(2048),
        "shuffled": np.random.default_rng(1).permutation(2048),
        "sorted by label": task.y.argsort(),
    }[rows]
    views = {name: X.iloc[order] for name, X in task.representations.items()}
    quick = rank is acr and rows != "shuffled"
    assert rank(views, task.y[order], "id3" if quick else None).best == "edge"


@each_method
def test_the_report_names_the_winner(rank):
    ranking = rank(*signal_and_noise(), rng=0)
    assert (ranking.order, ranking.best) == (("signal", "noise"), "signal")
    assert ranking.beats("signal", "noise")
    assert not ranking.beats("noise", "signal")
    assert str(ranking).startswith("signal is best.")
    assert "no features" in " ".join(str(ranking).split())
    assert ranking.to_frame().index.tolist() == ["signal", "noise"]
    assert json.loads(json.dumps(ranking.to_dict(), allow_nan=False))["best"] == "signal"
    with pytest.raises(ValueError, match="'other' is not among"):
        ranking.beats("signal", "other")


@each_method
def test_identical_representations_are_undecided(rank):
    views, y = signal_and_noise()
    ranking = rank({**views, "copy": views["signal"].copy()}, y, rng=0)
    assert ranking.best is None
    assert ranking.beats("copy", "noise")
    assert str(ranking).startswith("Undecided: signal and copy cannot be told apart.")


@pytest.mark.parametrize("rank", [rank_representations, rank_by_accuracy])
def test_equally_good_representations_seldom_get_a_verdict(rank):
    rng, verdicts = np.random.default_rng(0), 0
    for _ in range(100):
        X = rng.normal(size=(300, 3))
        views = {name: X + rng.normal(scale=0.5, size=X.shape) for name in "ab"}
        verdicts += rank(views, X.sum(axis=1) > 0, "id3", rng=rng).best is not None
    assert verdicts <= 5


@each_method
def test_the_result_does_not_depend_on_n_jobs(rank):
    views, y = signal_and_noise(200)
    views["half"] = views["signal"][:, 1:]
    one, two = (rank(views, y, rng=3, n_jobs=n).to_dict() for n in (1, 2))
    assert one == two


@each_method
@pytest.mark.parametrize("labels", [(1, 2), (-1, 1), ("no", "yes"), (False, True), ((0, 1), (1,))])
def test_labels_are_only_names(rank, labels):
    views, y = signal_and_noise(200)
    assert rank(views, [labels[i] for i in y], rng=0).bits == rank(views, y, rng=0).bits


@pytest.mark.parametrize("rank", [rank_representations, acr, rank_by_accuracy])
@pytest.mark.parametrize("learner", [None, DecisionTreeClassifier()])
def test_many_classes_and_a_class_with_one_row(rank, learner):
    y = np.append(np.arange(720) % 120, 120)
    digits = np.column_stack([y // 25, y // 5 % 5, y % 5])
    options = {"start": 1000, "step": 1000} if rank is acr else {}
    ranking = rank({"last": digits[:, 2:], "all": digits}, y, learner, rng=0, **options)
    assert ranking.best == "all"


@each_method
def test_a_single_class_is_undecided(rank):
    ranking = rank(signal_and_noise(200)[0], ["same"] * 200, rng=0)
    assert (ranking.best, ranking.baseline_bits) == (None, 0)
    assert str(ranking).startswith("Undecided")


@pytest.mark.parametrize("rank", [rank_representations, acr])
@pytest.mark.parametrize("rows", [1, 2, 3])
def test_very_few_rows_are_undecided(rank, rows):
    views = {"a": [[0], [1], [0]][:rows], "b": [[0], [0], [0]][:rows]}
    assert str(rank(views, [0, 1, 0][:rows], rng=0)).startswith("Undecided")


@pytest.mark.parametrize("rank", [rank_representations, acr])
def test_an_id_column_wins_nothing(rank):
    views, y = signal_and_noise(2000)
    ids = pd.DataFrame({"id": [f"row {i}" for i in range(2000)]})
    ranking = rank({"id": ids, "signal": views["signal"]}, y, rng=0)
    assert ranking.best == "signal"
    assert ranking.bits["id"] > ranking.baseline_bits


@each_method
def test_missing_cells_constant_columns_and_conflicts(rank):
    views, y = signal_and_noise()
    dirty = np.column_stack([views["signal"], np.ones(300), np.full(300, np.nan)])
    dirty[::15, 0], y[::25] = np.nan, 1
    ranking = rank({"constant": np.ones((300, 1)), "dirty": dirty}, y, rng=0)
    assert ranking.best == "dirty"
    assert all(0 < bits < np.inf for bits in ranking.bits.values())


@each_method
def test_bad_input_names_its_cause(rank):
    views, y = signal_and_noise()
    frame = pd.DataFrame(views["signal"])
    for message, *arguments in [
        ("missing .* rows 3 and 7", views, [None if i in (3, 7) else 1 for i in range(300)]),
        ("continuous.*regression", views, y + 0.5),
        ("'short' has 10 and y has 300", {**views, "short": views["noise"][:10]}, y),
        ("indexes of representation 'a' and representation 'b'", {"a": frame, "b": frame[::-1]}, y),
        ("must be a mapping", list(views.values()), y),
        ("representations is empty", {}, y),
        ("must be an estimator", views, y, LogisticRegression),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            rank(*arguments)


class Fragile(DecisionTreeClassifier):
    def fit(self, X, y):
        if len(X) > 50:
            raise RuntimeError("too big")
        return super().fit(X, y)


@each_method
def test_a_learners_error_names_the_representation_and_the_size(rank):
    views, y = signal_and_noise()
    with pytest.raises(LearnerError, match=r"'noise' with a sample of \d+ rows.*too big"):
        rank({"noise": views["noise"]}, y, Fragile(), rng=0)


class Vandal:
    """Writes over all that it is given."""

    def fit(self, X, y):
        X[:], y[:] = 0, 0
        return self

    def predict(self, X):
        X[:] = 0
        return np.zeros(len(X), int)

    def codelength(self):
        return 1.0


@each_method
def test_the_users_data_and_learner_are_not_changed(rank):
    (views, y), (copies, same_y), tree = signal_and_noise(), signal_and_noise(), Fragile()
    rank(views, y, Vandal(), rng=0)
    assert all(np.array_equal(views[name], copies[name]) for name in views)
    assert np.array_equal(y, same_y)
    rank_representations({"a": views["noise"][:80]}, y[:80], tree)
    assert vars(tree) == vars(Fragile())


@pytest.mark.parametrize("rank", [rank_representations, rank_by_accuracy])
def test_a_learner_gets_frames_and_sparse_rows_as_given(rank):
    views, y = signal_and_noise()
    frames = {name: pd.DataFrame(X, columns=list("abcd")).map(str) for name, X in views.items()}
    by_name = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["a", "b"]))
    tree = DecisionTreeClassifier()
    assert rank(frames, y, make_pipeline(by_name, tree), rng=0).best == "signal"
    matrices = {name: sparse.coo_array(X) for name, X in views.items()}
    assert rank(matrices, y, tree, rng=0).best == "signal"


@pytest.mark.parametrize("rank", [rank_representations, acr, rank_by_accuracy])
def test_regression(rank):
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, (200, 1))
    y = x[:, 0] ** 2 + rng.normal(0, 0.2, 200)
    options = {"start": 50, "step": 100} if rank is acr else {}
    views = {"raw": x, "squared": x**2}
    assert rank(views, y, LinearRegression(), precision=0.01, rng=0, **options).best == "squared"


@pytest.mark.parametrize("rank", [rank_representations, acr, rank_by_accuracy])
def test_learner_and_representation_together(rank):
    views, _ = signal_and_noise()
    learners = {"id3": mdlkit.ID3(), "stump": DecisionTreeClassifier(max_depth=1)}
    y = views["signal"][:, 0] ^ views["signal"][:, 1]
    ranking = rank(views, y, learners, rng=0)
    assert (ranking.best, len(ranking.order)) == ("signal + id3", 4)


@pytest.mark.parametrize("rank", [rank_representations, rank_by_accuracy])
def test_groups_keep_a_patients_number_from_winning(rank):
    rng, patient = np.random.default_rng(0), np.arange(1200) % 60
    y = rng.integers(2, size=60)[patient]
    views = {
        "patient": patient[:, None].astype(str),
        "test": (y ^ (rng.random(1200) < 0.1))[:, None],
    }
    assert rank(views, y, rng=0).order[0] == "patient"
    assert rank(views, y, groups=patient, rng=0).best == "test"


@each_method
def test_names_stay_text(rank):
    views, y = signal_and_noise()
    names = ["<b>", "$x^$", "_hidden"]
    ranking = rank(dict(zip(names, [*views.values(), views["noise"]], strict=True)), y, rng=0)
    assert "&lt;b&gt;" in ranking._repr_html_()
    assert "<b>" not in ranking._repr_html_()
    ax = ranking.plot(Figure().add_subplot())
    ax.figure.draw_without_rendering()  # "$x^$" is bad mathematics, and would raise
    texts = " ".join(t.get_text() for t in [*ax.get_legend().get_texts(), *ax.get_yticklabels()])
    assert all(name in texts.replace("\\$", "$") for name in names)


def test_the_bits_are_the_prequential_codelengths():
    views, y = signal_and_noise()
    expected = {name: mdlkit.prequential_codelength(X, y, rng=4).bits for name, X in views.items()}
    assert rank_representations(views, y, rng=4).bits == expected


def test_cross_validated_accuracy_is_a_count_of_held_out_rows():
    X, y = [[0]] * 40 + [[1]] * 60, [0] * 30 + [1] * 70
    assert rank_by_accuracy({"a": X}, y, rng=0).accuracy == {"a": pytest.approx(0.9)}


@pytest.mark.parametrize(
    ("test_rows", "message"),
    [
        ([], "some of the rows"),
        ([0.5], "row numbers"),
        ([999], "row numbers"),
        ([0], "whole groups"),
    ],
)
def test_bad_test_rows_are_named(test_rows, message):
    with pytest.raises(ValueError, match=message):
        HOLDOUT(*signal_and_noise(), test_rows=test_rows, groups=np.arange(300) % 5)


@each_method
def test_the_default_regressor_takes_text(rank):
    rng = np.random.default_rng(0)
    town, other = rng.choice(["ely", "hull", "york"], (2, 600))
    price = 50 * (town == "hull") + rng.normal(size=600)
    views = {"town": pd.DataFrame({"a": town}), "other": pd.DataFrame({"a": other})}
    assert rank(views, price, precision=1, rng=0).best == "town"


def test_labels_that_errors_measure_poorly_get_advice():
    x = np.random.default_rng(0).normal(size=(2, 400, 1))
    views = {"a": x[0], "b": x[1]}
    assert "precision" in str(rank_representations(views, (50 * x[0]).round(), rng=0))
    rare = np.arange(400) < 10
    assert "errors say little" in str(rank_representations(views, rare, "id3", code="errors"))
    assert not rank_representations(views, rare).advice


def test_acr_passes_over_a_last_sample_that_misses_a_rare_class():
    x, y = np.random.default_rng(0).integers(2, size=(2, 60, 3)), np.arange(60) == 5
    sizes = {"start": 44, "stop": 60, "step": 2, "max_runs": 10}
    ranking = acr({"a": x[0], "b": x[1]}, y, LogisticRegression(), **sizes, rng=0)
    assert ranking.best is None
    assert any(run["a"].sizes[-1] < 60 for run in ranking.runs)
