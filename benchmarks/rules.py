"""ShortestRules beside RIPPER (wittgenstein) and CART, on tables with the label last.

python benchmarks/rules.py accuracy TABLE...
python benchmarks/rules.py scale
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier
from timing import duration, print_table

import mdlkit

MAX_ROWS, FOLDS = 3000, 3


def shortest_rules(X, y):
    model = mdlkit.ShortestRules().fit(X, y)
    return model.predict, model.n_rules_


def ripper(X, y):
    """Rules for each class against the commoner ones, as wittgenstein takes only two classes."""
    from wittgenstein import RIPPER

    *rarer, default = y.value_counts(ascending=True).index
    models = []
    for label in rarer:
        model = RIPPER(random_state=0)
        model.fit(X, (y == label).astype(int), pos_class=1)
        models.append((label, model))
        X, y = X[y != label], y[y != label]

    def predict(X):
        labels = np.full(len(X), default, object)
        for label, model in reversed(models):
            labels[np.array(model.predict(X), bool)] = label
        return labels

    return predict, sum(len(model.ruleset_) for _, model in models)


def cart(X, y):
    coded = pd.get_dummies(X)
    model = DecisionTreeClassifier(random_state=0).fit(coded, y)

    def predict(X):
        return model.predict(pd.get_dummies(X).reindex(columns=coded.columns, fill_value=False))

    return predict, model.get_n_leaves()


def cross_validate(learner, path):
    """The means of the accuracy, the number of rules and the processor time of a fit."""
    frame = pd.read_csv(path).sample(frac=1, random_state=0)[:MAX_ROWS].reset_index(drop=True)
    X, y, figures = frame.iloc[:, :-1], frame.iloc[:, -1].astype(str), []
    text = X.select_dtypes(exclude="number").columns
    X = X.astype(dict.fromkeys(text, object)).fillna(dict.fromkeys(text, "?"))
    for train, test in KFold(FOLDS).split(X):
        start = time.process_time()
        predict, rules = learner(X.iloc[train], y.iloc[train])
        seconds = time.process_time() - start
        figures.append((np.mean(predict(X.iloc[test]) == y.iloc[test]), rules, seconds))
    return np.mean(figures, axis=0)


def accuracy(*paths):
    warnings.simplefilter("ignore")
    shortest_rules(np.c_[:200], np.arange(200) > 77)
    found = {
        Path(path).name.split(".")[0]: [
            cross_validate(f, path) for f in (shortest_rules, ripper, cart)
        ]
        for path in paths
    }
    figures = np.array(list(found.values()))
    found["mean; geometric for times"] = np.c_[
        figures[..., :2].mean(axis=0), np.exp(np.log(figures[..., 2]).mean(axis=0))
    ]

    def row(name, ours, peer, tree):
        accuracies = [f"{figures[0]:.1%}" for figures in (ours, peer, tree)]
        times = duration(ours[2]), duration(peer[2]), f"{peer[2] / ours[2]:.0f}x"
        return name, *accuracies, f"{ours[1]:.0f}", f"{peer[1]:.0f}", *times

    header = ["table", "accuracy", "RIPPER's", "CART's", "rules", "RIPPER's", "fit", "RIPPER's"]
    print_table([*header, "ratio"], (row(name, *three) for name, three in found.items()))


def scale():
    """Three planted rules on normal columns, with 5% of the labels flipped."""

    def row(rows, width):
        random = np.random.default_rng(0)
        X = random.normal(size=(rows, width))
        a, b, c, d, e, f = X.T[:6]
        truth = (a > 0.5) & (b < 0) | (c > 1) & (d > -1) & (e < 0.3) | (f < -2)
        y = truth ^ (random.random(rows) < 0.05)
        start = time.process_time()
        model = mdlkit.ShortestRules().fit(X, y)
        seconds, wrong = time.process_time() - start, np.mean(model.predict(X) != truth)
        return f"{rows:,}", f"{width:,}", model.n_rules_, f"{wrong:.2%}", duration(seconds)

    row(1000, 6)
    shapes = [(1000, 10), (1000, 1000), (10**4, 30), (10**5, 30), (10**6, 30)]
    header = ["rows", "columns", "rules", "differs from the planted", "fit"]
    print_table(header, (row(*shape) for shape in shapes))


if __name__ == "__main__":
    commands = {f.__name__: f for f in (accuracy, scale)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
