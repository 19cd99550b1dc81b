"""Real tables, labels flipped at random, and what scikit-learn's learners make of them."""

import time

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

PEERS = {
    "logistic": LogisticRegression(max_iter=300),
    "boosting": HistGradientBoostingClassifier(random_state=0),
    "forest": RandomForestClassifier(random_state=0),
}


def read(path, rows, seed):
    """At most so many random rows, in the file's order. The labels, which come last, from 0."""
    frame = pd.read_csv(path).pipe(lambda all_rows: all_rows[all_rows.iloc[:, -1].notna()])
    frame = frame.sample(min(len(frame), rows), random_state=seed).sort_index()
    return frame.iloc[:, :-1], pd.factorize(frame.iloc[:, -1], sort=True)[0]


def flip(y, share, seed):
    """The labels with a share of them changed, each to any other class."""
    random, classes = np.random.default_rng(seed), y.max() + 1
    wrong = random.permutation(len(y)) < share * len(y)
    return (y + wrong * random.integers(1, classes, len(y))) % classes


def held_out_chances(X, y, seed):
    """For each peer, its chances in 5-fold cross-validation, and the CPU seconds that they took."""
    numbers = pd.get_dummies(X.dropna(axis=1, how="all"), dtype=float)
    numbers = StandardScaler().fit_transform(numbers.fillna(numbers.median()))
    folds, found = StratifiedKFold(5, shuffle=True, random_state=seed), {}
    for name, peer in PEERS.items():
        start = time.process_time()
        chances = cross_val_predict(peer, numbers, y, cv=folds, method="predict_proba")
        found[name] = chances, time.process_time() - start
    return found
