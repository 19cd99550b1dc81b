"""The command line at both ends of the scale: start-up, a million rows, and two cores.

python benchmarks/scale.py [start] [rows] [cores] [--folder FOLDER]

The tables (1.5 GB) are written to FOLDER and reused, or to a temporary folder.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv
from timing import duration, print_table, run_process

MDLKIT = [sys.executable, "-m", "mdlkit"]
COLUMNS = 30


def write_tables(folder, kind, rows):
    """Two representations of one noisy concept: its own coordinates, and a rotation of them."""
    paths = [folder / f"{kind}-{rows}-{name}.csv" for name in ("plain", "rotated")]
    if not all(path.exists() for path in paths):
        rng = np.random.default_rng(rows)
        X = rng.normal(size=(rows, COLUMNS))
        y = (X[:, 0] * X[:, 1] > 0) ^ (X[:, 2] > 0.5) | (X[:, 3] > 1)
        y ^= rng.random(rows) < 0.1
        rotation = np.linalg.qr(rng.normal(size=(COLUMNS, COLUMNS)))[0]
        for path, values in zip(paths, (X, X @ rotation), strict=True):
            frame = pd.DataFrame(values).add_prefix("x")
            if kind == "words":
                words = ["lowest", "low", "high", "highest"]
                frame = frame.apply(pd.cut, bins=[-np.inf, -1, 0, 1, np.inf], labels=words)
            frame["label"] = np.where(y, "yes", "no")
            # pandas would take minutes to write these.
            table = pyarrow.Table.from_pandas(frame)
            pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return list(map(str, paths))


def start_up():
    for command in ("--help", "kraft --lengths 1 2 2"):
        yield command, duration(min(run_process(MDLKIT + command.split())[0] for _ in range(5)))
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        first, *later = (run_process([*MDLKIT, "rank", "two-clumps"])[0] for _ in range(4))
        del os.environ["NUMBA_CACHE_DIR"]
    yield "rank two-clumps, empty numba cache", duration(first)
    yield "rank two-clumps, after that", duration(min(later))


def growth(folder, kinds):
    for kind in kinds:
        before = None
        for rows in (100_000, 1_000_000):
            paths = write_tables(folder, kind, rows)
            seconds, memory, output = run_process([*MDLKIT, "rank", *paths, "--json"])
            assert json.loads(output)["best"].endswith("plain")
            size = sum(map(os.path.getsize, paths)) / 2**20
            times = f"{seconds / before:.1f}x" if before else ""
            yield (
                kind,
                f"{rows:,}",
                f"{size:,.0f} MB",
                duration(seconds),
                times,
                f"{memory:,.0f} MB",
            )
            before = seconds


def two_cores(folder, which):
    small, large = (write_tables(folder, "floats", rows) for rows in (20_000, 100_000))
    jobs = {
        "cart": ("rank --learner cart, 100,000 rows", ["rank", *large, "--learner", "cart"]),
        "cv": ("rank --method cv, 100,000 rows", ["rank", *large, "--method", "cv"]),
        "acr": ("rank --method acr, 20,000 rows", ["rank", *small, "--method", "acr"]),
        "study": ("study --concepts 1000", ["study", "--concepts", "1000"]),
    }
    for title, arguments in (jobs[name] for name in which or jobs):
        one, two = (run_process([*MDLKIT, *arguments, "--json", "--jobs", n]) for n in "12")
        assert one[2] == two[2]
        yield title, duration(one[0]), duration(two[0]), f"{one[0] / two[0]:.2f}x"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["start", "rows", "cores"])
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--only", nargs="+", help="floats, words; cart, cv, acr, study")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        if "start" in arguments.parts:
            print_table(["mdlkit ...", "time"], start_up())
        if "rows" in arguments.parts:
            header = ["cells", "rows", "two files", "time", "growth", "peak memory"]
            print_table(header, growth(folder, arguments.only or ["floats", "words"]))
        if "cores" in arguments.parts:
            header = ["mdlkit ...", "one core", "two cores", "speed-up"]
            print_table(header, two_cores(folder, arguments.only))


if __name__ == "__main__":
    main()
