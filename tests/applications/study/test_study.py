import json
import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from mdlkit import ID3, Encoder, LearnerError, SphereCover, complexity_study, compressibility
from mdlkit.applications.study import relations as study_statistics
from mdlkit.data import table
from mdlkit.tasks import shape_concepts

CONCEPTS = shape_concepts(40, rng=0)
FRAME = pd.DataFrame({"a": [0, 1], "b": [1, 0]})


@pytest.fixture(scope="module")
def study():
    return complexity_study(CONCEPTS, rng=0)


def tables(count=3, n=60):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({"a": rng.random(n), "kind": rng.choice(["u", "v", None], n)})
        y = np.where(rng.random(n) < seed / 10, "odd", np.where(X["kind"] == "u", "u", "other"))
        X.loc[::9, "a"] = np.nan
        yield f"table {seed}", (X, y)


def test_the_pairs_are_estimates_and_test_errors(study):
    assert " ".join(study.correlations.index) == "adaboost-spheres adaboost-stumps gca cart knn"
    assert " ".join(study.correlations) == "neighbors doubt gca gzip gzip-labels label-entropy 1-nn"
    for i, c in enumerate(CONCEPTS[:5]):
        assert study.complexity["gzip"][i] == compressibility(c.X, c.y, "gzip")
        assert study.complexity["label-entropy"][i] == pytest.approx(
            stats.entropy(np.bincount(c.y), base=2)
        )
        knn = make_pipeline(Encoder(), KNeighborsClassifier(3))
        for name, model in ("gca", SphereCover()), ("knn", knn):
            error = 1 - model.fit(c.X, c.y).score(c.X_test, c.y_test)
            assert study.errors[name][i] == pytest.approx(error)
    pairs = study.to_frame().query("learner == 'cart' and estimator == 'gca'")
    assert pairs["complexity"].corr(pairs["error"]) == pytest.approx(
        study.correlations["gca"]["cart"]
    )


def test_our_estimates_beat_the_papers_and_the_baselines(study):
    assert set(study.correlations.mean().nlargest(2).index) == {"doubt", "neighbors"}


def test_a_forecast_is_about_as_accurate_as_it_says(study):
    new = shape_concepts(30, rng=1)
    truth = complexity_study(new, None, "gzip", rng=0).errors
    forecasts = [study.predict(c.X, c.y) for c in new]
    errors, low, high = (
        pd.DataFrame(getattr(f, part) for f in forecasts) for part in ("errors", "low", "high")
    )
    gap = (errors - truth).abs().mean(axis=None)
    assert gap < 0.8 * (study.errors.mean() - truth).abs().mean(axis=None)
    assert gap == pytest.approx(study.accuracy["mean_gap"].mean(), rel=0.35)
    assert ((low <= truth) & (truth <= high)).mean(axis=None) > 0.8
    assert forecasts[0].to_frame()["error"].to_dict() == forecasts[0].errors
    assert json.dumps(forecasts[0].to_dict(), allow_nan=False)


def test_a_blend_of_useless_estimates_claims_no_accuracy():
    noise = {j: lambda X, y, j=j: X[j, 0] for j in range(30)}
    concepts = [(c.X[:100], c.y[:100] ^ (c.X[:100, 0] > 50)) for c in CONCEPTS]
    random = np.random.default_rng(0)
    concepts = [(X, y, X, random.random(100) < random.random()) for X, y in concepts]
    study = pickle.loads(pickle.dumps(complexity_study(concepts, "cart", noise, rng=0)))
    assert study.accuracy["pearson"]["cart"] < 0.4
    assert 0 <= study.predict(*concepts[0][:2]).errors["cart"] <= 1


def test_a_forecast_says_when_it_extrapolates_or_cannot_be_made(study):
    forecast = study.predict(*dict(tables(n=300))["table 2"])
    assert "label-entropy" in forecast.outside and "extrapolates" in str(forecast)
    small = complexity_study(CONCEPTS[:3], "cart", rng=0)
    assert small.accuracy is None
    with pytest.raises(ValueError, match="10 concepts, not 3"):
        small.predict(CONCEPTS[0].X, CONCEPTS[0].y)


def test_copies_and_row_numbers_flatter_nothing():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 4)), np.arange(200) // 100
    concepts = {
        "plain": (X, y),
        "copied": (X.repeat(5, axis=0), y.repeat(5)),
        "numbered": (pd.DataFrame(X).add_prefix("x").assign(id=range(200)), y),
    }
    study = complexity_study(concepts, ["knn", DecisionTreeClassifier()], rng=0)
    assert (study.errors > 0.35).all(axis=None)
    assert (study.complexity[["neighbors", "1-nn"]] > 0.35).all(axis=None)
    assert "copied: 800 rows are copies" in str(study) and "numbered: Column 'id'" in str(study)


def test_each_table_is_read_once(monkeypatch):
    read, calls = table._read_columns, []
    monkeypatch.setattr(table, "_read_columns", lambda *given: calls.append(1) or read(*given))
    complexity_study(dict(tables()), rng=0)
    assert len(calls) == 3


def test_statistics_against_scipy(study):
    x, y, z = study.complexity["gca"], study.errors["knn"], study.complexity["label-entropy"]
    found, line = study.relation("knn", "gca"), stats.linregress(x, y)
    assert (found.pearson, found.slope, found.intercept) == pytest.approx(
        (line.rvalue, line.slope, line.intercept)
    )
    assert found.spearman == study.spearman["gca"]["knn"] == pytest.approx(stats.spearmanr(x, y)[0])
    residuals = [v - np.polyval(np.polyfit(z, v, 1), z) for v in (x, y)]
    assert found.partial == pytest.approx(stats.pearsonr(*residuals)[0])
    draws = np.random.default_rng(0).integers(40, size=(4000, 40))
    pairs = np.array([x, y])[:, draws]
    for interval, data in (
        (found.pearson_interval, pairs),
        (found.spearman_interval, stats.rankdata(pairs, axis=2)),
    ):
        expected = np.quantile(stats.pearsonr(*data, axis=1)[0], [0.025, 0.975])
        assert interval == pytest.approx(expected, abs=0.03)
    assert len(study.summary()) == 35 and study.partial["label-entropy"].isna().all()


def test_the_test_of_linearity_holds_its_level_and_finds_a_curve():
    rng = np.random.default_rng(0)
    x, noise = rng.random((1000, 100)), rng.normal(size=(1000, 100))

    def rejected(y):
        return np.mean(
            [study_statistics._curvature(*pair)[0] < 0.05 for pair in zip(x, y, strict=True)]
        )

    assert 0.03 < rejected(x + x**2 * noise) < 0.075
    assert rejected(x**2 + 0.1 * noise) > 0.99
    assert rejected(3 * x + 1) == 0


def test_cross_validation_and_the_baseline_against_scikit_learn():
    X = np.random.default_rng(0).random((3, 30, 2))
    concepts = [(x, x.sum(axis=1) > 1) for x in X]
    knn = KNeighborsClassifier(1)
    study = complexity_study(concepts, knn, "gca", folds=100, rng=0)
    expected = [1 - cross_val_score(knn, x, y, cv=LeaveOneOut()).mean() for x, y in concepts]
    assert study.errors["KNeighborsClassifier"].tolist() == pytest.approx(expected)
    assert study.complexity["1-nn"].tolist() == pytest.approx(expected)


def test_users_tables_learners_and_estimators():
    pipeline = make_pipeline(OneHotEncoder(handle_unknown="ignore"), DecisionTreeClassifier())
    learners = {"mine": pipeline, "id3": ID3(), "paper": "cart", "knn": "knn"}
    estimators = {"classes": lambda X, y: len(set(y)) + len(X["kind"]), "default": "neighbors"}
    study = complexity_study(dict(tables()), learners, estimators, rng=0)
    assert study.complexity["classes"].to_dict() == {"table 0": 62, "table 1": 63, "table 2": 63}
    assert (study.errors.loc["table 0"] < 0.05).all() and (study.errors.loc["table 2"] > 0.1).all()
    assert not hasattr(pipeline[-1], "tree_") and pipeline[-1].random_state is None
    assert "prove little" in str(study)


def test_the_users_rows_are_not_changed():
    concepts = [(c.X * 1.0, c.y, c.X_test * 1.0, c.y_test) for c in CONCEPTS[:3]]
    learner = make_pipeline(StandardScaler(copy=False), DecisionTreeClassifier())
    complexity_study(concepts, learner, lambda X, y: X.fill(0) or 1, rng=0)
    assert (concepts[0][0] == CONCEPTS[0].X).all() and (concepts[0][2] == CONCEPTS[0].X_test).all()


def test_sparse_rows_and_a_label_that_only_the_test_set_has():
    concepts = [
        (sparse.coo_array(np.eye(4)), list("aabb"), sparse.coo_array(np.eye(4)), list(y))
        for y in ("aabb", "cabb", "0000")
    ]
    study = complexity_study(concepts, [DecisionTreeClassifier(), "gca"], rng=0)
    assert study.errors.to_numpy().T.tolist() == [[0, 0.25, 1]] * 2


def test_sorted_labels_do_not_flatter_anything():
    X = np.random.default_rng(0).integers(100, size=(3, 1000, 1))
    study = complexity_study([(x, np.arange(1000) // 500) for x in X], ["cart", "knn"], rng=0)
    assert np.allclose(study.complexity[["1-nn", "neighbors"]], 0.5, atol=0.07)
    assert np.allclose(study.errors, 0.5, atol=0.07)


@pytest.mark.filterwarnings("error")
def test_a_constant_is_reported_as_undefined():
    concepts = [(c.X, np.zeros(300, int)) for c in CONCEPTS[:10]]
    study = complexity_study(concepts, [DummyClassifier(), "knn"], rng=0)
    assert study.correlations.isna().all(axis=None) and "never varies" in str(study)
    assert json.dumps(study.to_dict(), allow_nan=False)
    study.plot().figure.canvas.draw()


@pytest.mark.parametrize("backend", ["threading", "loky", "dask"])
def test_same_result_on_any_backend(backend):
    concepts = {**dict(tables()), **dict(enumerate(CONCEPTS[:7]))}
    expected = complexity_study(concepts, rng=1).to_dict()
    if backend == "dask":
        from distributed import Client

        client = Client(
            processes=False,
            n_workers=2,
            threads_per_worker=1,
            dashboard_address=None,
            protocol="inproc://",
        )
        with client, joblib.parallel_config(backend):
            found = complexity_study(concepts, rng=1, n_jobs=2)
    else:
        with joblib.parallel_config(backend):
            found = complexity_study(concepts, rng=1, n_jobs=2)
    assert found.to_dict() == expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"concepts": CONCEPTS[:2]}, ValueError, "at least 3"),
        ({"concepts": 5}, TypeError, "list or a mapping"),
        ({"concepts": [1, 2, 3]}, TypeError, r"concept 0: expected \(X, y\)"),
        ({"concepts": {"a": ([[0], [1]], [0, None])}}, ValueError, "concept 'a'.*row 1"),
        ({"concepts": [([[0], [1]], [0.5, 1])]}, ValueError, "regression"),
        ({"concepts": [([[0], [1]], [0, 1], [[0]], [0, 1])]}, ValueError, "X_test has 1"),
        ({"concepts": [(FRAME, [0, 1], FRAME[["b", "a"]], [0, 1])]}, ValueError, "in order"),
        ({"learners": KNeighborsClassifier(9999)}, LearnerError, "concept 0.*n_neighbors"),
        ({"learners": ["svm"]}, ValueError, "adaboost-spheres"),
        ({"learners": []}, ValueError, "empty"),
        ({"learners": [ID3(), ID3()]}, ValueError, "mapping"),
        ({"learners": [None]}, TypeError, "classifier"),
        ({"learners": LinearRegression()}, TypeError, "classifier"),
        ({"estimators": ["zip"]}, ValueError, "gzip-labels"),
        ({"estimators": {"1-nn": len}}, ValueError, "baseline"),
        ({"estimators": lambda X, y: np.nan}, ValueError, "finite"),
        ({"folds": 1}, ValueError, "folds"),
    ],
)
def test_bad_input_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        complexity_study(**{"concepts": CONCEPTS[:3], **arguments})


def test_views(study):
    ax = pickle.loads(pickle.dumps(study)).plot(learner="knn", estimator="gca")
    assert (
        ax.collections[0].get_offsets() == np.c_[study.complexity["gca"], study.errors["knn"]]
    ).all()
    assert len(study.plot().lines) == 5
    assert f"{study.correlations['gzip']['cart']:.2f}" in str(study)
    with pytest.raises(ValueError, match="estimator must be one of"):
        study.plot(estimator="cover")


def test_names_stay_text():
    study = complexity_study(CONCEPTS[:3], {"_<b>$\\bad$": "cart"}, {"<i>$^$\x1b": "gca"}, rng=0)
    assert "<b>" not in study._repr_html_() and "\x1b" not in str(study)
    ax = study.plot()
    ax.figure.canvas.draw()
    assert len(ax.get_legend().get_texts()) == 1
