"""How often the rankings are right, and how long they take beside cross-validation."""

import argparse
import warnings
from collections import Counter
from itertools import count

import numpy as np
from joblib import Parallel, delayed
from sklearn.model_selection import KFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier
from timing import best_time, duration, print_table, timed
from views import LEARNERS, clear_pairs, equal_pairs, known_errors, six_views, tables

import mdlkit

METHODS = {"prequential": mdlkit.rank_representations, "acr": mdlkit.acr}


def known_pairs(table, name, cache):
    """The table's six views, and the pairs of them that are clear for the named learner."""
    title, X, y, rng = table
    views = six_views(X, rng)
    errors = known_errors(cache, f"{title}-{name}", LEARNERS[name], views, y)
    return views, list(clear_pairs(errors))


def judge_table(table, method, name, options):
    """The verdicts on one table's clear pairs and equally good pairs."""
    warnings.simplefilter("ignore")
    (_, X, y, rng), tally, seeds = table, Counter(), count(options.seed * 1000)
    views, pairs = known_pairs(table, name, options.cache)

    def best(pair):
        return METHODS[method](pair, y, LEARNERS[name], rng=next(seeds), progress=False).best

    for better, worse in pairs[:: options.every]:
        found = best({view: views[view] for view in sorted((better, worse))})
        tally.update(["clear", {better: "right", worse: "wrong", None: "undecided"}[found]])
    for pair in equal_pairs(X, rng.spawn(options.seed + 1)[-1]):
        tally.update(equal=1, called=int(best(pair) is not None))
    return tally


def verdict_rows(method, options):
    total = Counter()
    for name in LEARNERS if method == "prequential" else ["tree"]:
        jobs = (
            delayed(judge_table)(table, method, name, options)
            for table in tables(options.folder, options.rows)
        )
        tally = sum(Parallel(options.jobs)(jobs), Counter())
        total += tally
        yield verdict_row(name, tally)
    if method == "prequential":
        yield verdict_row("all", total)


def verdict_row(name, tally):
    shares = (f"{tally[key] / tally['clear']:.1%}" for key in ("right", "undecided", "wrong"))
    return name, tally["clear"], *shares, tally["equal"], f"{tally['called'] / tally['equal']:.1%}"


def time_rows(options):
    """Ranking each clear pair, against cross-validating both of its views."""
    tree, folds = LEARNERS["tree"], KFold(10, shuffle=True, random_state=0)
    seconds = {"under 1,000 rows": [], "1,000 rows or more": []}
    for table in tables(options.folder, options.rows):
        y, (views, pairs) = table[2], known_pairs(table, "tree", options.cache)
        for seed, names in enumerate(pairs[:: options.every], options.seed * 1000):
            pair = {name: views[name] for name in names}
            ours = timed(lambda: mdlkit.rank_representations(pair, y, tree, rng=seed))  # noqa: B023
            peer = timed(lambda: [cross_val_score(tree, X, y, cv=folds) for X in pair.values()])  # noqa: B023
            seconds[list(seconds)[len(y) >= 1000]].append((ours[0], peer[0]))
    seconds["all"] = [pair for pairs in seconds.values() for pair in pairs]
    for name, pairs in seconds.items():
        ours, peer = np.sum(pairs, axis=0)
        yield name, len(pairs), duration(ours), duration(peer), f"{peer / ours:.1f}x"


def id3_rows(seed):
    """Fit and predict, where the label is a rule on four columns with 5% noise."""
    rng = np.random.default_rng(seed)
    for rows, columns in (2000, 11), (100_000, 30):
        for values in 2, 4:
            X = rng.integers(values, size=(rows, columns))
            y = (X[:, 0] + X[:, 1] * X[:, 2] > X[:, 3]) ^ (rng.random(rows) < 0.05)
            ours, peer = (
                best_time(lambda: model.fit(X, y).predict(X))  # noqa: B023
                for model in (mdlkit.ID3(), DecisionTreeClassifier(criterion="entropy"))
            )
            shape = f"{rows:,} x {columns}"
            yield shape, values, duration(ours), duration(peer), f"{peer / ours:.1f}x"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="CSV tables with a header, and the label last")
    parser.add_argument("--only", nargs="+", default=["prequential", "acr", "time", "id3"])
    parser.add_argument("--rows", type=int, default=3000, help="the most rows from a table")
    parser.add_argument("--every", type=int, default=1, help="use every n-th clear pair")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--cache", default="build/accuracies")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for method in METHODS:
        if method in options.only:
            header = [method, "clear pairs", "right", "undecided", "wrong", "equal pairs", "called"]
            print_table(header, verdict_rows(method, options))
    if "time" in options.only:
        print_table(["tables", "pairs", "ranking", "10-fold CV", "ratio"], time_rows(options))
    if "id3" in options.only:
        print_table(["shape", "values", "ID3", "scikit-learn", "ratio"], id3_rows(options.seed))


if __name__ == "__main__":
    main()
