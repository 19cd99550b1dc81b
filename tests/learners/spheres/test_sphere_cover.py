import itertools
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from mdlkit import SphereCover, model_codelength
from mdlkit.data.table import as_table
from mdlkit.learners.spheres import covering
from mdlkit.tasks import shape_concepts

METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "hamming": "hamming"}


def distances(A, B, metric):
    found = cdist(A, B, METRICS[metric])
    return np.rint(found * A.shape[1]) if metric == "hamming" else found


def balls(X, inside, metric="euclidean"):
    radii = distances(X[inside], X[~inside], metric).min(axis=1)
    return distances(X[inside], X[inside], metric) < radii[:, None], radii


def naive(X, inside, metric):
    holds, radii = balls(X, inside, metric)
    chosen = []
    while holds.any():
        chosen.append(holds.sum(axis=1).argmax())
        holds = holds & ~holds[chosen[-1]]
    return np.flatnonzero(inside)[chosen].tolist(), radii[chosen].tolist()


def sample(seed, n, width, grid, classes=2):
    rng = np.random.default_rng(seed)
    X = rng.integers(grid, size=(n, width)) if grid else rng.random((n, width))
    y = (np.sin(5 * X[:, :2] / (grid or 1)).sum(axis=1) * 1.5).astype(int) % classes
    return X, np.where(rng.random(n) < 0.01, rng.integers(classes, size=n), y)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("width", "grid"), [(1, 0), (2, 0), (2, 30), (4, 4), (20, 3)])
@pytest.mark.parametrize("listed", [0, 10**6])
def test_same_spheres_and_predictions_as_the_naive_method(
    metric, classes, width, grid, listed, monkeypatch
):
    monkeypatch.setattr(covering, "_FEW_EACH", listed)
    monkeypatch.setattr(covering, "_BATCH", 1)
    X, y = sample(width, 700, width, grid, classes)
    model = SphereCover(metric).fit(X, y)
    default = 0 if len(set(y)) == 2 else np.bincount(y).argmax()
    covers = [naive(X, y == label, metric) for label in np.unique(y) if label != default]
    assert model.center_indices_.tolist() == [row for rows, _ in covers for row in rows]
    assert model.radii_ == pytest.approx([r for _, radii in covers for r in radii])

    new = np.vstack([X, sample(99, 200, width, grid)[0]])
    holds = distances(new, model.centers_, metric) < model.radii_
    smallest = np.where(holds, model.radii_, np.inf).argmin(axis=1)
    expected = np.where(holds.any(axis=1), model.sphere_classes_[smallest], default)
    assert (model.predict(new) == expected).all()


def test_optimal_cover_against_brute_force():
    improved = 0
    for seed in range(150):
        X = np.random.default_rng(seed).random((22, 2))
        y = np.abs(X[:, 0] - X[:, 1]) < 0.3
        holds, _ = balls(X, y)
        greedy, best = SphereCover().fit(X, y), SphereCover(method="optimal").fit(X, y)
        assert greedy.lower_bound_ <= best.n_spheres_ <= greedy.n_spheres_
        assert best.optimal_ and (best.predict(X) == y).all()
        fewer = np.array(list(itertools.combinations(range(len(holds)), best.n_spheres_ - 1)), int)
        assert not holds[fewer].any(axis=1).all(axis=1).any()
        improved += best.n_spheres_ < greedy.n_spheres_
    assert improved


def test_out_of_time_or_room_gives_the_greedy_cover_and_a_bound(monkeypatch):
    X, y = sample(0, 1500, 2, 0)
    greedy, best = SphereCover().fit(X, y), SphereCover(method="optimal").fit(X, y)
    hurried = SphereCover(method="optimal", time_limit=1e-9).fit(X, y)
    monkeypatch.setattr(covering, "MAX_INCIDENCE", 100)
    monkeypatch.setattr(covering, "_FEW_IN_ALL", 100)
    for model in hurried, SphereCover(method="optimal").fit(X, y):
        assert not model.optimal_
        assert model.lower_bound_ <= best.n_spheres_ < model.n_spheres_ == greedy.n_spheres_


def test_even_integers_need_49_spheres():
    X = np.arange(1, 100)[:, None]
    assert SphereCover(method="optimal").fit(X, X[:, 0] % 2 == 0).n_spheres_ == 49


def test_positive_chooses_the_class():
    X, y = [[0], [1], [2]], ["a", "b", "a"]
    assert SphereCover().fit(X, y).sphere_classes_.tolist() == ["b"]
    assert SphereCover(positive="a").fit(X, y).sphere_classes_.tolist() == ["a", "a"]
    with pytest.raises(ValueError, match="not among the labels"):
        SphereCover(positive="c").fit(X, y)
    with pytest.raises(ValueError, match="two classes"):
        SphereCover(positive="a").fit(X, list("abc"))


def test_one_class_and_conflicting_rows():
    assert SphereCover().fit([[0], [1]], ["a", "a"]).predict([[9]]).tolist() == ["a"]
    X = [[0], [0], [0], [5], [6]]
    model = SphereCover(method="optimal").fit(X, [0, 1, 1, 1, 1])
    assert (model.n_spheres_, model.n_conflicts_) == (1, 1)
    assert model.predict(X).tolist() == [0, 0, 0, 1, 1]


def test_categories_and_missing_values_have_the_documented_distances():
    X = pd.DataFrame({"size": [0, 4, None, 10], "kind": ["a", "z", "m", None]})
    assert SphereCover("manhattan").fit(X, [1, 0, 0, 0]).radii_.tolist() == [5]
    assert SphereCover("manhattan").fit(X, [0, 1, 0, 0]).radii_.tolist() == [2]
    assert SphereCover("manhattan", scale=True).fit(X, [1, 0, 0, 0]).radii_.tolist() == [14]
    model = SphereCover("hamming").fit(X, [0, 0, 1, 0])
    new = pd.DataFrame({"size": [None, 7], "kind": ["new", "new"]})
    assert model.predict(new).tolist() == [1, 0]


@pytest.mark.parametrize("factor", [2.0**-600, 2.0**600])
def test_extreme_magnitudes(factor):
    X, y = sample(0, 200, 2, 0)
    expected = SphereCover().fit(X, y).center_indices_
    assert (SphereCover().fit(X * factor, y).center_indices_ == expected).all()


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, -1), slice(40), slice(1)])
@pytest.mark.parametrize("metric", METRICS)
def test_a_receiver_decodes_the_predictions(rows, metric):
    X, y = sample(1, 200, 3, 9, classes=3)
    model = SphereCover(metric).fit(X, y)
    sent = model._describe(as_table(X[rows]))
    message = sent.code.encode(sent.hypothesis)
    receiver = SphereCover(metric).fit(X[:3], [0, 1, 2])._describe(as_table(X[rows]))
    assert (receiver.apply(receiver.code.decode(message)) == model.predict(X[rows])).all()
    assert -1e-9 <= len(message) - model_codelength(model, X[rows]) < 2
    assert model_codelength(model, X) == pytest.approx(model.codelength())


def test_no_square_matrix():
    X, y = sample(0, 20_000, 2, 0)
    SphereCover().fit(X[:99], y[:99]).predict(X[:9])
    tracemalloc.start()
    assert SphereCover().fit(X, y).score(X, y) == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_pipeline_grid_search_and_pickle():
    (concept,) = shape_concepts(1, rng=0)
    grid = {"spherecover__metric": list(METRICS)}
    search = GridSearchCV(make_pipeline(StandardScaler(), SphereCover()), grid, cv=3)
    search = pickle.loads(pickle.dumps(search.fit(concept.X, concept.y)))
    assert search.best_params_["spherecover__metric"] != "hamming"
    assert search.score(concept.X_test, concept.y_test) > 0.85


@pytest.mark.parametrize("bad", [{"metric": "cosine"}, {"method": "best"}, {"time_limit": -1}])
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        SphereCover(**bad).fit([[0], [1]], [0, 1])


def test_plot_draws_each_sphere_and_keeps_names_as_text():
    X, y = sample(0, 100, 2, 0)
    X, y = pd.DataFrame(X, columns=["$a$", "b"]), np.array(["_no", "$\\bad$"])[y]
    model = SphereCover().fit(X, y)
    ax = model.plot(X, y)
    ax.figure.canvas.draw()
    assert len(ax.collections[0].get_paths()) == model.n_spheres_
    assert len(ax.get_legend().get_texts()) == 3
    with pytest.raises(ValueError, match="two numeric columns"):
        SphereCover().fit(np.eye(3), [0, 1, 1]).plot()


@parametrize_with_checks([SphereCover()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("powers", [(-1060, -1060), (1019, 1019), (900, -900)])
def test_any_range_of_floats(powers):
    X, y = sample(0, 100, 2, 30)
    X = X - 15.0
    plain, extreme = (SphereCover(scale=True).fit(Z, y) for Z in (X, np.ldexp(X, powers)))
    assert extreme.center_indices_.tolist() == plain.center_indices_.tolist()
