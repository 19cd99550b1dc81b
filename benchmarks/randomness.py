"""The exact searches of `randomness`, beside pystreed and espresso.

python benchmarks/randomness.py tree
python benchmarks/randomness.py dnf FOLDER  # of single-output .pla files
python benchmarks/randomness.py budget
"""

import itertools
import sys
from pathlib import Path

import numpy as np
from timing import best_time, duration, print_table, timed

from mdlkit import randomness, tasks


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


def budget():
    """Searches that cannot finish: how much of the time limit their steps take."""

    def row(hypotheses, rows, width):
        random = np.random.default_rng(0)
        X = random.normal(size=(rows, width))
        y = X[:, :3].sum(axis=1) + random.normal(size=rows) > 0
        randomness(X[:50], y[:50], hypotheses, time_limit=0)
        seconds, found = timed(lambda: randomness(X, y, hypotheses, time_limit=3))
        ended = "the clock" if found.timed_out else "a proof" if found.optimal else "its steps"
        return hypotheses, f"{rows:,} x {width}", duration(seconds), ended, found.fits

    cases = itertools.product(("tree", "dnf", "spheres"), ((1000, 10), (100_000, 30)))
    header = ["hypotheses", "table", "time", "ended by", "fits"]
    print_table(header, (row(hypotheses, *shape) for hypotheses, shape in cases))


if __name__ == "__main__":
    commands = {f.__name__: f for f in (tree, dnf, budget)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
