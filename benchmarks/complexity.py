"""How well the estimates of complexity predict error, and what they cost.

python benchmarks/complexity.py shapes [--seed N]     correlations on generated concepts
python benchmarks/complexity.py tables FILE...        correlations across real tables
python benchmarks/complexity.py table1                Table 1, its time, and the gain from two cores
python benchmarks/complexity.py gzip                  its two furthest cells, on 6,000 concepts
python benchmarks/complexity.py scale                 GCA and the neighbour code on many points
python benchmarks/complexity.py pymfe [--rows N...]   `mdlkit complexity` beside pymfe
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import duration, print_table, run_process, timed

import mdlkit

NEIGHBORHOOD = ["n1", "n2", "n3", "n4", "t1", "lsc"]


def print_frame(title, frame):
    rows = ([name, *(f"{cell:.3f}" for cell in row)] for name, row in frame.iterrows())
    print_table([title, *frame.columns], rows)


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
        means[name], controlled[name] = study.correlations.mean(), study.partial.mean()
        if name == "paper":
            print_frame("learner", study.correlations)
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


def tables(options):
    """The learners are scikit-learn's own, on standardised numbers and one-hot text."""
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler
    from sklearn.tree import DecisionTreeClassifier

    encode = make_column_transformer(
        (
            make_pipeline(
                SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
            ),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    learners = {
        "tree": make_pipeline(encode, DecisionTreeClassifier()),
        "3-NN": make_pipeline(encode, KNeighborsClassifier(3)),
        "forest": make_pipeline(encode, RandomForestClassifier()),
    }
    concepts = {}
    for path in options.files:
        frame = pd.read_csv(path)
        frame = frame.sample(min(len(frame), options.rows[0]), random_state=options.seed)
        concepts[path] = frame.iloc[:, :-1], frame.iloc[:, -1]
    study = mdlkit.complexity_study(concepts, learners, rng=options.seed, n_jobs=options.jobs)
    print_frame(f"{len(concepts)} tables", study.correlations)
    gaps = study.errors.sub(study.complexity["neighbors"], axis=0)
    print_frame("error minus the estimate", gaps.describe().loc[["mean", "min", "max"]])


def table1(options):
    example = Path(__file__).parents[1] / "examples" / "complexity_study.py"
    seconds, _, table = run_process([sys.executable, example, "--seed", str(options.seed)])
    print(f"{table}\nThe whole script: {duration(seconds)}\n")


def gzip(options):
    concepts = mdlkit.tasks.shape_concepts(6000, rng=options.seed)
    study = mdlkit.complexity_study(
        concepts, ["adaboost-spheres", "knn"], ["gzip"], rng=options.seed, n_jobs=options.jobs
    )
    starts = range(0, len(concepts), 1000)
    parts = {f"from {i:,}": study.errors.iloc[i : i + 1000] for i in starts} | {"all": study.errors}
    found = {name: errors.corrwith(study.complexity["gzip"]) for name, errors in parts.items()}
    print_frame("concepts", pd.DataFrame(found).T)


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
        "report": mdlkit.concept_complexity,
    }[method]
    function(*points(200, 2))
    X, y = points(options.rows[0], options.width[0], concept)
    print(timed(lambda: function(X, y))[0])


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
        mdlkit.concept_complexity(X[:200], y[:200])
        call, _ = timed(lambda: mdlkit.concept_complexity(X, y, n_jobs=options.jobs))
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
    parts = {f.__name__: f for f in (shapes, tables, table1, gzip, scale, pymfe, measure, peer)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--seed", type=int, default=2004)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--rows", type=int, nargs="+", default=[5000])
    parser.add_argument("--width", type=int, nargs="+", default=[2, 20])
    parser.add_argument("--measures", nargs="+", default=NEIGHBORHOOD)
    options = parser.parse_args()
    parts[options.part](options)
