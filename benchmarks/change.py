"""`classify_change` on changes of known kind, and `ShortestTree` beside scikit-learn's tree.

python benchmarks/change.py constructed [SEED...]
python benchmarks/change.py verdicts FOLDER     # of tables with the label last
python benchmarks/change.py noise
python benchmarks/change.py scale [CASE...]
python benchmarks/change.py tree FOLDER...
"""

import itertools
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import views
from changes import first, later, with_noise
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier
from timing import print_table, run_process, timed

from mdlkit import ShortestTree, classify_change

KINDS = ["dimensionality", "randomness", "undecided", "none", "worse", "lossy"]


def constructed(*seeds):
    """Each change at both sizes. The seeds take the levels of noise in turn."""
    tally, misses = defaultdict(Counter), Counter()
    for seed, rows in itertools.product(map(int, seeds or range(100, 104)), (300, 3000)):
        random, noise = np.random.default_rng([seed, rows]), (0, 0.05, 0.1, 0.15)[seed % 4]
        for group, make in (("first", first), ("later", later)):
            for name, kind, before, after, y in make(rows, random):
                found = classify_change(before, after, with_noise(y, noise, random), rng=seed).kind
                outcome = "right" if found == kind else found if found == "undecided" else "wrong"
                tally[group, rows][outcome] += 1
                if outcome == "wrong" or (outcome == "undecided" and rows > 300):
                    misses[name, rows, noise, found] += 1
    outcomes = ["right", "undecided", "wrong"]
    lines = [(*key, *(tally[key][outcome] for outcome in outcomes)) for key in sorted(tally)]
    print_table(["changes", "rows", *outcomes], lines)
    print_table(["missed", "rows", "noise", "found"], misses)


def print_kinds(found):
    lines = [(name, n.total(), *(n[kind] for kind in KINDS)) for name, n in found.items()]
    print_table(["change", "pairs", *KINDS], lines)


def verdicts(folder, rows=600):
    """Verdicts on views of real tables, against the cross-validated accuracy of CART."""
    clear, equal = Counter(), Counter()
    for _, X, y, rng in views.tables(folder, int(rows)):
        six = views.six_views(X, rng)
        errors = {name: views.row_errors(views.LEARNERS["tree"], X, y) for name, X in six.items()}
        for better, worse in views.clear_pairs(errors):
            clear[classify_change(six[worse], six[better], y).kind] += 1
        for pair in views.equal_pairs(X, rng):
            equal[classify_change(*pair.values(), y).kind] += 1
    print_kinds({"to a clearly more accurate view": clear, "between equally noisy copies": equal})


def noise(runs=100):
    """Before, after and the labels are all independent."""
    found, random = defaultdict(Counter), np.random.default_rng(0)
    for (rows, width), _ in itertools.product([(20, 3), (300, 5)], range(int(runs))):
        X, y = random.normal(size=(2, rows, width)), random.integers(2, size=rows)
        found[f"pure noise, {rows} by {width}"][classify_change(*X, y).kind] += 1
    print_kinds(found)


def large_change(case, rows, width=30):
    random = np.random.default_rng(0)
    bits, numbers = random.integers(0, 2, (rows, width)), random.normal(size=(rows, width))
    noisy = numbers[:, :3].sum(axis=1) + random.normal(size=rows) / 2 > 0
    match case:
        case "noise-dropped":
            return numbers, numbers[:, :10], noisy
        case "counts":
            return bits, bits.reshape(rows, 3, -1).sum(axis=2), bits.sum(axis=1) > width / 2
        case "rotation":
            return numbers @ np.linalg.qr(random.normal(size=(width, width)))[0], numbers, noisy
        case "text":
            digits = random.integers(0, 5, (rows, width))
            both = (pd.DataFrame(X % 5).astype(str) for X in (digits, digits.cumsum(axis=1)))
            return *both, digits[:, 5:9].sum(axis=1) > 8
        case "random-labels":
            return numbers, random.normal(size=(rows, width)), bits[:, 0]


def one(case, rows):
    classify_change(*large_change(case, 100))
    problem = large_change(case, int(rows))
    seconds, change = timed(lambda: classify_change(*problem))
    print(change.kind, f"{seconds:.1f}")


def scale(*cases):
    """30 columns, each run in a process of its own for the peak memory."""

    def lines():
        every = "noise-dropped", "counts", "rotation", "text", "random-labels"
        for case, rows in itertools.product(cases or every, ("5000", "100000")):
            _, memory, output = run_process([sys.executable, __file__, "one", case, rows])
            yield case, rows, *output.split(), f"{memory:.0f}"

    print_table(["change", "rows", "kind", "time, s", "peak MB"], lines())


def pruned_cart(X, y):
    """Five folds choose among 20 points of the pruning path, spaced evenly in log size."""
    cart = DecisionTreeClassifier(random_state=0)
    path = np.unique(cart.cost_complexity_pruning_path(X, y).ccp_alphas.clip(min=0))
    alphas = np.unique(path[-np.geomspace(1, len(path), 20).round().astype(int)])[::-1]
    folds = KFold(5, shuffle=True, random_state=0)
    return GridSearchCV(cart, {"ccp_alpha": alphas}, cv=folds).fit(X, y).best_estimator_


def tree(*folders, rows=6000):
    """Accuracy, leaves and processor time in 3-fold cross-validation."""
    ShortestTree().fit([[0], [1]], [0, 1])
    found = defaultdict(list)
    for path in sorted(path for folder in folders for path in Path(folder).glob("*.csv*")):
        frame = pd.read_csv(path)
        frame = frame[frame.iloc[:, -1].notna()].sample(frac=1, random_state=1)[:rows]
        X, y = frame.iloc[:, :-1], pd.factorize(frame.iloc[:, -1])[0]
        peer = pruned_cart, pd.get_dummies(X).to_numpy(np.float32)
        for name, (fit, Z) in {"ShortestTree": (ShortestTree().fit, X), "CART": peer}.items():
            for train, test in KFold(3).split(y):
                known, start = Z.take(train, axis=0), time.process_time()
                model = fit(known, y[train])
                seconds = time.process_time() - start
                score = model.score(Z.take(test, axis=0), y[test])
                found[name].append((score, model.get_n_leaves(), seconds))
    figures = {name: np.reshape(runs, (-1, 3, 3)).mean(axis=1).T for name, runs in found.items()}
    lines = [
        (
            name,
            f"{score.mean():.2%}",
            f"{leaves.mean():.1f}",
            round(np.median(leaves)),
            f"{s.sum():.2f}",
        )
        for name, (score, leaves, s) in figures.items()
    ]
    print_table(["tree", "accuracy", "mean leaves", "median leaves", "time, s"], lines)
    ours, theirs = figures.values()
    lead, speed = ours[0] - theirs[0], theirs[2] / ours[2]
    print(f"More accurate on {sum(lead > 0)} tables, and less on {sum(lead < 0)}.")
    print(f"The lead runs from {lead.min():.1%} to {lead.max():.1%}.")
    print(f"It is {speed.min():.0f} to {speed.max():.0f} times as fast.")


if __name__ == "__main__":
    commands = {f.__name__: f for f in (constructed, verdicts, noise, scale, one, tree)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
