"""How often the rankings are right, how short the mixture's messages are, and how long it takes."""

import argparse
import time
import warnings
from collections import Counter
from itertools import count

import numpy as np
from raw_views import PEERS, agreed_pairs, as_numbers, column_views, noisy_twins, raw_tables
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Perceptron
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier
from timing import best_time, duration, print_table
from views import LEARNERS, clear_pairs, equal_pairs, known_errors, six_views, tables

import mdlkit
from mdlkit.data.design import Design

VERDICTS = ["clear pairs", "right", "undecided", "wrong", "equal pairs", "called"]


def cpu_time(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - start, result


def cross_validate(learner, views, y, folds):
    for X in views:
        cross_val_score(learner, X, y, cv=KFold(folds, shuffle=True, random_state=0))


def judge(rank, views, clear, equal, y, seeds):
    """The verdicts on clear and on equally good pairs, and the seconds that the clear ones took."""
    tally = Counter()
    for better, worse in clear:
        pair = {name: views[name] for name in sorted((better, worse))}
        seconds, ranking = cpu_time(rank, pair, y, rng=next(seeds))
        verdict = "right" if ranking.beats(better, worse) else "undecided"
        tally.update({"clear": 1, "seconds": seconds})
        tally["wrong" if ranking.beats(worse, better) else verdict] += 1
    for pair in equal:
        ranking = rank(pair, y, rng=next(seeds))
        tally.update(equal=1, called=int(any(c.decided for c in ranking.comparisons)))
    return tally


def verdict_cells(tally):
    shares = (f"{tally[k] / max(tally['clear'], 1):.1%}" for k in ("right", "undecided", "wrong"))
    return (
        tally["clear"],
        *shares,
        tally["equal"],
        f"{tally['called'] / max(tally['equal'], 1):.1%}",
    )


def default_rows(options, rank=mdlkit.rank_representations, twins=8):
    total, seeds = Counter(), count(options.seed * 1000)
    for name, X, y, rng in raw_tables(options.raw, options.rows, options.half):
        views = column_views(X, rng)
        clear = list(agreed_pairs(options.cache, name, views, y))[:: options.every]
        equal = (noisy_twins(X, size, rng) for size in (0.3, 1.0) * (twins // 2))
        total += (tally := judge(rank, views, clear, equal, y, seeds))
        yield name, *verdict_cells(tally)
    yield "all", *verdict_cells(total)


def time_rows(options):
    """One view, and each view of a clear pair, against 5-fold cross-validation of a forest."""
    total = np.zeros(3)
    for name, X, y, rng in raw_tables(options.raw, options.rows, options.half):
        views, forest = column_views(X, rng), RandomForestClassifier(random_state=0)
        mdlkit.prequential_codelength(X, y)
        one = cpu_time(mdlkit.prequential_codelength, X, y)[0]
        peer = cpu_time(cross_validate, forest, [as_numbers(X)], y, 5)[0]
        others = cpu_time(cross_validate, forest, [as_numbers(views["half"])], y, 5)[0]
        pair = cpu_time(mdlkit.rank_representations, {"all": X, "half": views["half"]}, y)[0]
        total += (one, peer, 0)
        total[2] += pair * peer / (peer + others)
        yield (
            name,
            duration(one),
            duration(peer),
            f"{peer / one:.0f}x",
            f"{(peer + others) / pair:.0f}x",
        )
    one, peer, pair = total
    yield "all", duration(one), duration(peer), f"{peer / one:.0f}x", f"{peer / pair:.0f}x"


def bits_rows(options):
    """Each learner's bits over those of the best of scikit-learn's four, as a geometric mean."""
    for folder in options.raw, options.tables:
        ratios = []
        for _, X, y, _ in raw_tables(folder, options.rows, options.half):
            own = (
                {"learner": None},
                *({"learner": it, "code": options.code} for it in PEERS.values()),
            )
            # Copied rows stay together for all five, and the peers get numbers.
            tables = X, *[as_numbers(X)] * len(PEERS)
            groups = Design(len(y)).examine({"X": X})[0]
            groups = groups.settled(groups.has_copies(y)).groups
            bits = np.array(
                [
                    mdlkit.prequential_codelength(table, y, groups=groups, **more).bits
                    for table, more in zip(tables, own, strict=True)
                ]
            )
            ratios.append(bits / bits[1:].min())
        yield (
            folder.rstrip("/").rpartition("/")[2],
            len(ratios),
            *np.exp(np.log(ratios).mean(axis=0)).round(2),
        )


def learner_rows(options):
    """A user's learner, against one 10-fold cross-validation of both views of each clear pair."""
    total, seeds = Counter(), count(options.seed * 1000)
    for name, learner in LEARNERS.items():
        own = Counter()
        for title, X, y, rng in list(tables(options.tables, options.rows))[options.half :: 2]:
            views = six_views(X, rng)
            errors = known_errors(options.cache, f"{title}-{name}", learner, views, y)
            clear = list(clear_pairs(errors))[:: options.every]

            def rank(pair, y, rng, learner=learner):
                return mdlkit.rank_representations(pair, y, learner, rng=rng)

            own += judge(rank, views, clear, equal_pairs(X, rng), y, seeds)
            for view, uses in Counter(view for pair in clear for view in pair).items():
                own["peer"] += uses * cpu_time(cross_validate, learner, [views[view]], y, 10)[0]
        total += own
        yield name, *verdict_cells(own), f"{own['peer'] / own['seconds']:.1f}x"
    yield "all", *verdict_cells(total), f"{total['peer'] / total['seconds']:.1f}x"


def level_rows(options):
    """Equally good views in the cases where the luck of a fit is greatest."""
    rng = np.random.default_rng(options.seed)

    def sample(kind):
        X, groups = rng.normal(size=(600, 8)), None
        if kind == "groups":
            groups = np.arange(600) % 10
            X += rng.normal(size=(10, 8))[groups]
        y = X[:, :4].sum(axis=1) + X[:, 4] * X[:, 5] + rng.normal(size=600) > 0
        if kind == "reversed":
            return {"a": X, "b": X[:, ::-1]}, y, None
        noise = {name: rng.normal(scale=0.7, size=X.shape) for name in "ab"}
        if kind == "groups":
            noise = {name: one + rng.normal(size=(10, 8))[groups] for name, one in noise.items()}
        rows = np.arange(600) % (100 if kind == "copies" else 600)
        return {name: (X + one)[rows] for name, one in noise.items()}, y[rows], groups

    for title, learner, kind in [
        ("forest of 5, columns reversed", RandomForestClassifier(5, max_depth=3), "reversed"),
        ("small MLP, columns reversed", MLPClassifier((4,), max_iter=20), "reversed"),
        ("perceptron, noisy twins", Perceptron(), "twins"),
        ("mixture, 10 groups", None, "groups"),
        ("tree, 10 groups", DecisionTreeClassifier(), "groups"),
        ("mixture, each row 6 times", None, "copies"),
    ]:
        called = 0
        for _ in range(options.runs):
            views, y, groups = sample(kind)
            ranking = mdlkit.rank_representations(views, y, learner, groups=groups, rng=rng)
            called += ranking.comparisons[0].decided
        yield title, options.runs, f"{called / options.runs:.1%}"


def id3_rows(options):
    """Fit and predict, where the label is a rule on four columns with 5% noise."""
    rng = np.random.default_rng(options.seed)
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


PARTS = {
    "default": (["table", *VERDICTS], default_rows),
    "acr": (["table", *VERDICTS], lambda options: default_rows(options, mdlkit.acr, twins=2)),
    "bits": (["folder", "tables", "mixture", *PEERS], bits_rows),
    "time": (["table", "one view", "forest", "ratio", "ratio for a ranking"], time_rows),
    "learners": (["learner", *VERDICTS, "speed against 10-fold"], learner_rows),
    "level": (["case", "runs", "called"], level_rows),
    "id3": (["shape", "values", "ID3", "scikit-learn", "ratio"], id3_rows),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", help="CSV tables as they come, with a header and the label last")
    parser.add_argument("tables", help="more such tables, for the parts 'bits' and 'learners'")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--half", type=int, choices=(0, 1), default=1, help="every other table")
    parser.add_argument("--rows", type=int, default=3000, help="the most rows from a table")
    parser.add_argument("--every", type=int, default=1, help="use every n-th clear pair")
    parser.add_argument("--runs", type=int, default=200, help="for the part 'level'")
    parser.add_argument("--code", default="probabilities", help="the peers' code, for 'bits'")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", default="build/accuracies")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in options.only:
        header, rows = PARTS[name]
        print_table(header, rows(options))


if __name__ == "__main__":
    main()
