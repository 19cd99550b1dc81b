"""How well the report and the estimates of complexity do, and what they cost.

python benchmarks/complexity.py errors FILE...        the error and wrong labels, beside peers
python benchmarks/complexity.py coverage FILE...      how often the interval holds
python benchmarks/complexity.py size                  the report on long and on wide tables
python benchmarks/complexity.py shapes [--seed N]     correlations on generated concepts
python benchmarks/complexity.py tables FILE...        correlations across real tables
python benchmarks/complexity.py table1                Table 1 and its time
python benchmarks/complexity.py gzip                  its two furthest cells, on 6,000 concepts
python benchmarks/complexity.py scale                 GCA and the neighbour code on many points
python benchmarks/complexity.py pymfe [--rows N...]   `mdlkit complexity` beside pymfe
"""

import argparse
import json
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory
from label_errors import flip, held_out_chances, read
from timing import duration, print_table, run_process, timed

import mdlkit

NEIGHBORHOOD = ["n1", "n2", "n3", "n4", "t1", "lsc"]


def print_frame(title, frame):
    rows = ([name, *(f"{cell:.3f}" for cell in row)] for name, row in frame.iterrows())
    print_table([title, *frame.columns], rows)


def errors(options):
    """Each table as it is, for the error; and with 7% of its labels flipped, for the suspects."""
    from cleanlab.count import num_label_issues
    from cleanlab.rank import get_label_quality_scores

    warnings.simplefilter("ignore")  # the peers', about small classes and convergence
    peers, found = Memory(options.cache, verbose=0).cache(held_out_chances), {}
    mdlkit.concept_complexity(*points(200, 2))
    for path in options.files:
        X, y = read(path, 1500, options.seed)
        noisy = flip(y, 0.07, options.seed)
        clean, flipped = (peers(X, labels, options.seed).values() for labels in (y, noisy))
        as_given, wrong = mdlkit.concept_complexity(X, y), noisy != y
        start = time.process_time()
        report = mdlkit.concept_complexity(X.reset_index(drop=True), noisy)
        ours, seconds = report.hardest(wrong.sum()).index, time.process_time() - start
        suspects = [get_label_quality_scores(noisy, c).argsort()[: wrong.sum()] for c, _ in flipped]
        best = np.argmin([np.mean(chances.argmax(axis=1) != noisy) for chances, _ in flipped])
        (chances, their_seconds), least = list(flipped)[best], min(clean, key=error_of(y))
        found[Path(path).name.split(".")[0]] = {
            "error": as_given.error,
            "best peer": error_of(y)(least),
            "precision": wrong[ours].mean(),
            "cleanlab": wrong[suspects[best]].mean(),
            "in hindsight": max(wrong[rows].mean() for rows in suspects),
            "seconds": seconds,
            "its seconds": their_seconds,
            "all three": sum(each for _, each in flipped),
            "called wrong": (np.nan if report.wrong_labels is None else report.wrong_labels)
            / len(y),
            "by cleanlab": num_label_issues(noisy, chances) / len(y),
            "with no flips": (as_given.wrong_labels or 0) / len(y),
            "by cleanlab too": num_label_issues(y, least[0]) / len(y),
        }
    found = pd.DataFrame(found).T
    print_frame("table", pd.concat([found, found.agg(["mean", "median", "count"])]))
    gaps = found["error"] - found["best peer"]
    sizes = {"signed": gaps, "absolute": gaps.abs(), "above the peer": gaps.clip(0)}
    print_frame("gap", pd.DataFrame(sizes).describe().T[["mean", "50%", "min", "max"]])


def error_of(y):
    return lambda peer: np.mean(peer[0].argmax(axis=1) != y)


def coverage(options):
    """The interval from a few rows of each large table, against the error on 3,000 others."""
    random, found = np.random.default_rng(options.seed), []
    for path in options.files:
        X, y = read(path, 20_000, options.seed)
        for rows in (100, 300, 1000) * 4 if len(y) >= 4000 else ():
            train, test = np.split(random.permutation(len(y))[: rows + 3000], [rows])
            low, high = mdlkit.concept_complexity(X.iloc[train], y[train]).error_interval
            model = mdlkit.Mixture(0).fit(X.iloc[train], y[train])
            error = 1 - model.score(X.iloc[test], y[test])
            found.append((rows, low <= error <= high, error < low, error > high, high - low))
    found = pd.DataFrame(found, columns=["rows", "inside", "below", "above", "width"])
    means = found.groupby("rows").mean()
    print_frame(f"{len(found)} samples", pd.concat([means, means.agg(["mean"])]))


def size(options):
    """Overlapping normal classes. Printing the report also makes the estimates by compression."""

    def row(rows, width, classes):
        random = np.random.default_rng(options.seed)
        y, centres = random.integers(classes, size=rows), random.normal(size=(classes, width))
        X = random.normal(size=(rows, width)) + centres[y] * 2 / width**0.5
        call, report = timed(lambda: mdlkit.concept_complexity(X, y))
        return f"{rows:,}", width, classes, duration(call), duration(timed(report.__str__)[0])

    str(mdlkit.concept_complexity(*points(200, 2)))
    cases = (1000, 10, 2), (3000, 384, 10), (10**5, 10, 2), (10**6, 10, 2)
    print_table(["rows", "columns", "classes", "call", "printing"], (row(*c) for c in cases))


def shapes(options):
    settings = {
        "paper": (1000, {}),
        "wide": (300, {"preset": "wide"}),
        "paper, noise=0.1": (300, {"noise": 0.1}),
        "paper, irrelevant=3": (300, {"irrelevant": 3}),
    }
    means, controlled = {}, {}
    for name, (count, arguments) in settings.items():
        concepts = mdlkit.tasks.shape_concepts(count, rng=options.seed, **arguments)
        study = mdlkit.complexity_study(concepts, rng=options.seed, n_jobs=options.jobs)
        figures = study.correlations.assign(blend=study.accuracy["pearson"])
        means[name], controlled[name] = figures.mean(), study.partial.mean()
        if name == "paper":
            print_frame("learner", figures)
            print_frame("new concepts", forecasts(study, options))
            line = study.summary().loc[(slice(None), ["gca", "neighbors"]), :]
            print_table(
                ["learner", "estimator", "linearity p", "variance gained by a parabola"],
                (
                    (*at, f"{r.linearity_p:.1g}", f"{r.curvature_gain:.1%}")
                    for at, r in line.iterrows()
                ),
            )
    print_frame("mean over learners", pd.DataFrame(means).T)
    print_frame("controlling for entropy", pd.DataFrame(controlled).T.drop(columns="label-entropy"))


def forecasts(study, options):
    """How `study.predict` does on 300 concepts of another seed."""
    concepts = mdlkit.tasks.shape_concepts(300, rng=options.seed + 1)
    truth = mdlkit.complexity_study(concepts, None, "gzip", rng=0, n_jobs=options.jobs).errors
    made = [study.predict(concept.X, concept.y) for concept in concepts]
    errors, low, high = (
        pd.DataFrame(getattr(one, part) for one in made) for part in ("errors", "low", "high")
    )
    figures = {
        "r": errors.corrwith(truth),
        "mean gap": (errors - truth).abs().mean(),
        "inside": ((low <= truth) & (truth <= high)).mean(),
    }
    return pd.concat([figures := pd.DataFrame(figures), figures.agg(["mean"])])


def tables(options):
    concepts = {path: read(path, 1500, options.seed) for path in options.files}
    learners = "cart", "knn", "logistic"
    study = mdlkit.complexity_study(concepts, learners, rng=options.seed, n_jobs=options.jobs)
    figures = study.correlations.assign(blend=study.accuracy["pearson"])
    print_frame(f"{len(concepts)} tables", figures.assign(gap=study.accuracy["mean_gap"]))


def table1(options):
    example = Path(__file__).parents[1] / "examples" / "complexity_study.py"
    seconds, _, table = run_process([sys.executable, example, "--seed", str(options.seed)])
    print(f"{table}\nThe whole script: {duration(seconds)}\n")


def points(rows, width, concept="waves"):
    random = np.random.default_rng(rows)
    X = random.random((rows, width))
    y = np.sin(9 * X[:, :2]).sum(axis=1) > 0
    if concept == "disc":
        y = np.hypot(X[:, 0] - 0.5, X[:, 1] - 0.5) < 0.4
    return X, y ^ (random.random(rows) < (0.05 if concept == "noisy waves" else 0))


def measure(options):
    """One call in a process of its own, so that its peak memory can be read."""
    method, concept = options.files
    function = {
        "gca": lambda X, y: mdlkit.SphereCover().fit(X, y),
        "neighbors": mdlkit.compressibility,
    }[method]
    function(*points(200, 2))
    X, y = points(options.rows[0], options.width[0], concept)
    print(timed(lambda: function(X, y))[0])


def gzip(options):
    concepts = mdlkit.tasks.shape_concepts(6000, rng=options.seed)
    study = mdlkit.complexity_study(
        concepts, ["adaboost-spheres", "knn"], ["gzip"], rng=options.seed, n_jobs=options.jobs
    )
    starts = range(0, len(concepts), 1000)
    parts = {f"from {i:,}": study.errors.iloc[i : i + 1000] for i in starts} | {"all": study.errors}
    found = {name: errors.corrwith(study.complexity["gzip"]) for name, errors in parts.items()}
    print_frame("concepts", pd.DataFrame(found).T)


def scale(options):
    def row(method, concept, rows, width):
        sizes = ["--rows", str(rows), "--width", str(width)]
        _, memory, output = run_process(
            [sys.executable, __file__, "measure", method, concept, *sizes]
        )
        return method, concept, f"{rows:,}", width, duration(float(output)), f"{memory:.0f} MB"

    cases = [("gca", c, n, 2) for c in ("waves", "disc", "noisy waves") for n in (10**5, 10**6)]
    cases += [("gca", "waves", 20_000, 20)]
    cases += [("neighbors", "noisy waves", n, w) for n, w in ((10**5, 2), (10**6, 2), (10**5, 20))]
    print_table(
        ["method", "concept", "rows", "columns", "time", "peak memory"], (row(*c) for c in cases)
    )


def peer(options):
    """Pymfe on a file, as a script of its user would run it."""
    from pymfe.mfe import MFE

    path, *features = options.files
    frame = pd.read_csv(path)
    X, y = frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1].to_numpy()
    # Its precomputation serves several measures. One alone is quicker and smaller without.
    shared = "all" if len(features) > 1 else None
    extractor = MFE(groups="complexity", features=features)
    seconds, (_, values) = timed(lambda: extractor.fit(X, y, precomp_groups=shared).extract())
    assert np.isfinite(values).all()
    print(seconds)


def pymfe(options):
    def row(rows, width, path):
        X, y = points(rows, width, "noisy waves")
        pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(
            path, index=False, float_format="%.6f"
        )
        str(mdlkit.concept_complexity(X[:200], y[:200]))
        call, _ = timed(lambda: str(mdlkit.concept_complexity(X, y, n_jobs=options.jobs)))
        ours, memory, output = run_process(
            [sys.executable, "-m", "mdlkit", "complexity", path, "--json"]
        )
        assert json.loads(output)["rows"] == rows
        theirs, their_memory, output = run_process(
            [sys.executable, __file__, "peer", path, *options.measures]
        )
        return (
            f"{rows:,}",
            width,
            f"{duration(call)}, {duration(float(output))}",
            f"{float(output) / call:.1f}x",
            f"{duration(ours)}, {duration(theirs)}",
            f"{theirs / ours:.1f}x",
            f"{memory:,.0f}, {their_memory:,.0f}",
        )

    with tempfile.TemporaryDirectory() as folder:
        print_table(
            [
                "rows",
                "columns",
                "call: mdlkit, pymfe",
                "gain",
                "process: mdlkit, pymfe",
                "gain",
                "MB",
            ],
            (row(n, w, f"{folder}/data.csv") for n in options.rows for w in options.width),
        )


if __name__ == "__main__":
    functions = errors, coverage, size, shapes, tables, table1, gzip, scale, pymfe, measure, peer
    parts = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--cache", help="a folder that keeps the peers' results")
    parser.add_argument("--seed", type=int, default=2004)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--rows", type=int, nargs="+", default=[5000])
    parser.add_argument("--width", type=int, nargs="+", default=[2, 20])
    parser.add_argument("--measures", nargs="+", default=NEIGHBORHOOD)
    options = parser.parse_args()
    parts[options.part](options)
