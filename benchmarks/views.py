"""Pairs of representations whose order is known, made from a folder of real tables."""

import itertools
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

LEARNERS = {
    "tree": DecisionTreeClassifier(random_state=0),
    "k-NN": KNeighborsClassifier(),
    "logistic": LogisticRegression(),
}
REPEATS = 3


def tables(folder, rows):
    """Each table's name, its standardised columns, its labels, and a generator of its own."""
    for path in sorted(Path(folder).glob("*.csv*")):
        name = path.name.split(".")[0]
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        frame = pd.read_csv(path)
        frame = frame.sample(min(rows, len(frame)), random_state=rng)
        X = pd.get_dummies(frame.iloc[:, :-1], drop_first=True).astype(float)
        X = X.fillna(X.median()).loc[:, X.std() > 0].to_numpy()
        yield name, (X - X.mean(axis=0)) / X.std(axis=0), pd.factorize(frame.iloc[:, -1])[0], rng


def six_views(X, rng):
    width = X.shape[1]
    axes = np.linalg.svd(X, full_matrices=False)[2]
    return {
        "standardised": X,
        "components": X @ axes[: max(width // 3, 1)].T,
        "rotated": X @ np.linalg.qr(rng.normal(size=(width, width)))[0],
        "half": X[:, rng.permutation(width)[: max(width // 2, 1)]],
        "noise columns": np.hstack([X, rng.normal(size=X.shape)]),
        "signs": np.sign(X),
    }


def equal_pairs(X, rng):
    """The table with independent noise of one size added twice, in three ways."""
    for size in (0.3, 1.0):
        yield {name: X + rng.normal(scale=size, size=X.shape) for name in "ab"}
    yield {name: np.hstack([X, rng.normal(size=X.shape)]) for name in "ab"}


def row_errors(learner, X, y):
    """Each row's error rate in repeated 10-fold cross-validation."""
    errors = np.zeros(len(y))
    for repeat in range(REPEATS):
        for train, test in KFold(10, shuffle=True, random_state=repeat).split(X):
            errors[test] += clone(learner).fit(X[train], y[train]).predict(X[test]) != y[test]
    return errors / REPEATS


def clear_pairs(errors):
    """(better, worse) where accuracy differs by 2 points and by 3 standard errors."""
    for better, worse in itertools.permutations(errors, 2):
        gain = errors[worse] - errors[better]
        if gain.mean() >= max(0.02, 3 * gain.std(ddof=1) / np.sqrt(len(gain))):
            yield better, worse


def known_errors(cache, key, learner, views, y):
    """`row_errors` of each view, kept in the folder `cache` because they take minutes."""
    path = Path(cache, f"{key}-{len(y)}.npz")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, **{name: row_errors(learner, X, y) for name, X in views.items()})
    with np.load(path) as stored:
        return dict(stored)
