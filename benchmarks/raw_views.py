"""Real tables as they come, and what scikit-learn's learners make of views of them."""

import itertools
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

PEERS = {
    "forest": RandomForestClassifier(),
    "boosting": HistGradientBoostingClassifier(learning_rate=0.05, max_leaf_nodes=15),
    "logistic": LogisticRegression(max_iter=300),
    "k-NN": KNeighborsClassifier(15),
}


def raw_tables(folder, rows, half=None):
    """Each table's name, X, y and generator. `half` is 0 or 1 for every other table."""
    for path in sorted(Path(folder).glob("*.csv*"))[half :: 1 if half is None else 2]:
        name = path.name.split(".")[0]
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        frame = pd.read_csv(path)
        frame = frame.sample(min(rows, len(frame)), random_state=rng).reset_index(drop=True)
        yield name, frame.iloc[:, :-1], pd.factorize(frame.iloc[:, -1])[0], rng


def column_views(X, rng):
    columns, half = rng.permutation(X.columns), X.shape[1] // 2
    return {
        "all": X,
        "half": X[columns[:half]],
        "other half": X[columns[half:]],
        "third": X[rng.permutation(X.columns)[: max(X.shape[1] // 3, 1)]],
        "one": X[[rng.choice(X.columns)]],
        "constant": pd.DataFrame({"constant": np.ones(len(X))}),
    }


def as_numbers(X):
    """Standardised numbers and indicators, for scikit-learn."""
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    return make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(sparse_output=False),
    ).fit_transform(X)


def row_losses(learner, X, y):
    """Each row's log-loss in bits, in two rounds of 5-fold cross-validation."""
    losses = np.zeros(len(y))
    for seed in range(2):
        for train, test in KFold(5, shuffle=True, random_state=seed).split(X):
            chances = np.zeros((len(test), y.max() + 1))
            chances[:, np.unique(y[train])] = learner.fit(X[train], y[train]).predict_proba(X[test])
            losses[test] -= np.log2(chances[np.arange(len(test)), y[test]].clip(1e-6)) / 2
    return losses


def agreed_pairs(cache, name, views, y):
    """(better, worse) where logistic regression and boosting both find a clear difference."""
    path = Path(cache, f"{name}-losses-{len(y)}.npz")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        judges = PEERS["logistic"], PEERS["boosting"]
        found = {v: [row_losses(j, as_numbers(X), y) for j in judges] for v, X in views.items()}
        np.savez(path, **found)
    with np.load(path) as stored:
        losses = dict(stored)
    for better, worse in itertools.permutations(losses, 2):
        gain = losses[worse] - losses[better]
        errors = gain.std(axis=1, ddof=1) / np.sqrt(len(y))
        if (gain.mean(axis=1) >= np.maximum(0.01, 3 * errors)).all():
            yield better, worse


def noisy_twins(X, size, rng):
    """Two equally good views: the table with independent noise of one size added twice."""
    numbers = as_numbers(X)
    return {name: numbers + rng.normal(scale=size, size=numbers.shape) for name in "ab"}
