"""The searches behind `randomness` and `classify_change`, beside pystreed and espresso.

python benchmarks/change.py tree
python benchmarks/change.py dnf FOLDER       # of single-output .pla files
python benchmarks/change.py scale [CASE...]
python benchmarks/change.py cold
python benchmarks/change.py mfeat FOLDER     # of fac.csv.gz, fou.csv.gz, ...
python benchmarks/change.py verdicts FOLDER  # of tables with the label last
"""

import itertools
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from timing import best_time, duration, print_table, run_process, timed

from mdlkit import classify_change, randomness, tasks


def tree():
    """The fewest leaves, proven."""
    from pystreed import STreeDClassifier

    def rows():
        for width, rule in [(8, "two"), (10, "two"), (11, "two-or-more"), (11, "two")]:
            task = tasks.clumps(width, rule)
            X, y = task.representations["pixel"].to_numpy(), task.y
            # All the splits together cost less than one error, so the best tree fits.
            peer = STreeDClassifier(
                "cost-complex-accuracy", max_depth=width, cost_complexity=1 / len(y) ** 2
            )
            theirs = timed(lambda: peer.fit(X, y))[0]  # noqa: B023
            ours = best_time(lambda: randomness(X, y, minimize="size"), 1)  # noqa: B023
            found = randomness(X, y, minimize="size")
            assert found.optimal
            assert (peer.predict(X) == y).all()
            leaves, times = (found.size, peer.get_n_leaves()), map(duration, (ours, theirs))
            yield f"{rule}, {width} pixels", *leaves, *times, f"{theirs / ours:.0f}x"

    header = ["clumps", "leaves", "pystreed's leaves", "mdlkit", "pystreed", "ratio"]
    print_table(header, rows())


def read_pla(path):
    """The truth table of a function that is given by the cubes on which it is 1."""
    lines = [line.split() for line in path.read_text().splitlines()]
    cubes = [line[0] for line in lines if line and line[0][0] in "01-" and line[1] == "1"]
    X = np.array(list(itertools.product("01", repeat=len(cubes[0]))))
    cells = np.array([list(cube) for cube in cubes])[:, None]
    return X.astype(int), ((cells == X) | (cells == "-")).all(axis=2).any(axis=0)


def dnf(folder):
    """The fewest terms. Espresso is called at its lowest level, with no conversion timed."""
    from pyeda.boolalg import espresso

    def row(name, X, y):
        cover = {(tuple((row + 1).tolist()), (1,)) for row in X[y == 1]}
        espresso.set_config(
            single_expand=False,
            remove_essential=True,
            force_irredundant=True,
            unwrap_onset=True,
            recompute_onset=False,
            use_super_gasp=False,
        )
        theirs = best_time(lambda: espresso.espresso(X.shape[1], 1, cover))
        terms = len(espresso.espresso(X.shape[1], 1, cover))
        ours, found = timed(lambda: randomness(X, y, "dnf", minimize="size"))
        if ours < 0.5:
            ours = best_time(lambda: randomness(X, y, "dnf", minimize="size"))
        return name, found.size, found.optimal, terms, duration(ours), duration(theirs)

    functions = {path.stem: read_pla(path) for path in sorted(Path(folder).glob("*.pla"))}
    task = tasks.clumps()
    functions["two-clumps"] = task.representations["pixel"].to_numpy(), task.y
    X = np.array(list(itertools.product((0, 1), repeat=9)))
    functions["random, 9 inputs"] = X, np.random.default_rng(0).integers(0, 2, len(X))
    randomness([[0], [1]], [0, 1], "dnf")
    header = ["function", "terms", "proven", "espresso's terms", "mdlkit", "espresso"]
    print_table(header, (row(name, *table) for name, table in functions.items()))


def large_change(case, rows=100_000, width=30):
    random = np.random.default_rng(0)
    bits, numbers = random.integers(0, 2, (rows, width)), random.normal(size=(rows, width))
    match case:
        case "parity-feature":
            y = bits[:, :8].sum(axis=1) % 2
            return bits, np.c_[bits[:, 1:], y], y
        case "counts":
            return bits, bits.reshape(rows, 3, -1).sum(axis=2), bits.sum(axis=1) > width / 2
        case "rotation":
            turned = numbers @ np.linalg.qr(random.normal(size=(width, width)))[0]
            return turned, numbers, numbers[:, :3].sum(axis=1) + random.normal(size=rows) / 2 > 0
        case "text":
            digits = random.integers(0, 5, (rows, width))
            views = (pd.DataFrame(X % 5).astype(str) for X in (digits, digits.cumsum(axis=1)))
            return *views, digits[:, 5:9].sum(axis=1) > 8
        case "random-labels":
            return numbers, random.normal(size=(rows, width)), bits[:, 0]
        case "300-classes":
            return numbers, random.normal(size=(rows, width)), random.integers(300, size=rows)


def one(case, hypotheses, limit):
    problem = large_change(case)
    classify_change([[0], [1]], [[0], [0]], [0, 1], hypotheses)
    seconds, change = timed(lambda: classify_change(*problem, hypotheses, time_limit=float(limit)))
    print(change.kind, "proven" if change.proven else "-", f"{seconds:.1f}")


def scale(*cases):
    """100,000 rows by 30 columns, each in a process of its own for the peak memory."""
    every = "parity-feature", "counts", "rotation", "text", "random-labels", "300-classes"

    def rows():
        for case in cases or every:
            for hypotheses, limit in [("tree", "10"), ("tree", "1"), ("dnf", "10")]:
                command = [sys.executable, __file__, "one", case, hypotheses, limit]
                _, memory, output = run_process(command)
                yield case, hypotheses, limit, *output.split(), f"{memory:.0f}"

    print_table(["change", "hypotheses", "limit, s", "kind", "", "time, s", "peak MB"], rows())


def cold():
    """The command line, with and without numba's cache."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        command = [sys.executable, "-m", "mdlkit", "change", "two-clumps"]
        runs = [(name, run_process(command)) for name in ("first ever", "later")]
    rows = [(name, duration(seconds), "is proven" in text) for name, (seconds, _, text) in runs]
    print_table(["run", "time", "proven"], rows)


#: Where verdicts are counted, limits are in processor time, so that other load does not matter.
processor_time = mock.patch("time.monotonic", time.thread_time)


@processor_time
def mfeat(folder):
    """Each pair of views, in the direction that raises the accuracy of CART."""
    from views import LEARNERS, row_errors

    frames = {path.name[:3]: pd.read_csv(path) for path in sorted(Path(folder).glob("*.csv.gz"))}
    y = frames["fac"].iloc[:, -1].to_numpy()
    views = {name: frame.iloc[:, :-1].to_numpy() for name, frame in frames.items()}
    error = {name: row_errors(LEARNERS["tree"], X, y).mean() for name, X in views.items()}

    def rows():
        for a, b in itertools.combinations(sorted(views, key=error.get, reverse=True), 2):
            change = classify_change(views[a], views[b], y)
            bits = " to ".join(f"{bits:,.0f}" for bits in change.randomness)
            yield f"{a} to {b}", f"{error[a]:.0%} to {error[b]:.0%}", bits, change.kind

    print_table(["change", "CART's error", "bits", "kind"], rows())


@processor_time
def verdicts(folder, rows=600, time_limit=0.4):
    """Verdicts on views of real tables, against the cross-validated accuracy of CART."""
    import views

    clear, equal = Counter(), Counter()
    for _, X, y, rng in views.tables(folder, rows):
        six = views.six_views(X, rng)
        errors = {name: views.row_errors(views.LEARNERS["tree"], X, y) for name, X in six.items()}
        for better, worse in views.clear_pairs(errors):
            clear[classify_change(six[worse], six[better], y, time_limit=time_limit).kind] += 1
        for pair in views.equal_pairs(X, rng):
            equal[classify_change(*pair.values(), y, time_limit=time_limit).kind] += 1
    kinds = ["randomness", "dimensionality", "undecided", "none", "worse", "lossy"]
    found = {"to a clearly more accurate view": clear, "between equally noisy copies": equal}
    print_table(
        ["change", "pairs", *kinds],
        ((name, count.total(), *(count[kind] for kind in kinds)) for name, count in found.items()),
    )


if __name__ == "__main__":
    commands = {f.__name__: f for f in (tree, dnf, scale, one, cold, mfeat, verdicts)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
