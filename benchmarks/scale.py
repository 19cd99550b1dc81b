"""The command line at both ends of the scale: start-up, a million rows, and two cores.

python benchmarks/scale.py [start] [rows] [cores] [--folder FOLDER]

The tables (1.5 GB) are written to FOLDER and reused, or to a temporary folder.
"""

import argparse
import contextlib
import io
import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow.csv
from timing import duration, print_table, run_process, timed

from mdlkit.cli.main import main as mdlkit

MDLKIT = [sys.executable, "-m", "mdlkit"]
COLUMNS, SIZES = 30, (100_000, 1_000_000)
#: A command, and the rows of the two tables that it reads.
PARALLEL = {
    "mixture": ("rank", 100_000),
    "cart": ("rank --learner cart", 100_000),
    "cv": ("rank --method cv --learner cart", 20_000),
    "study": ("study --concepts 400", None),
    "wide": ("study --preset wide --concepts 150", None),
}


def write_tables(folder, kind, rows):
    """Two representations of one noisy concept: its own coordinates, and a rotation of them."""
    paths = [folder / f"{kind}-{rows}-{name}.csv" for name in ("plain", "rotated")]
    if not all(path.exists() for path in paths):
        with ProcessPoolExecutor(1) as pool:  # in a process of its own, to keep this one small
            pool.submit(_write, paths, kind, rows).result()
    return list(map(str, paths))


def _write(paths, kind, rows):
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


def start_up():
    for command in ("--help", "kraft --lengths 1 2 2"):
        yield (
            f"`{command}`",
            duration(min(run_process(MDLKIT + command.split())[0] for _ in range(5))),
        )
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        first, *later = (run_process([*MDLKIT, "rank", "two-clumps"])[0] for _ in range(4))
    yield "`rank two-clumps`, the first time", duration(first)
    yield "`rank two-clumps`, after that", duration(min(later))


def without_start_up(arguments):
    """The time and the output of a command in this process, which has imported mdlkit already."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        seconds, status = timed(lambda: mdlkit(arguments))
    assert status == 0
    return seconds, output.getvalue()


def growth(folder, kinds):
    # A child's peak memory is at least its parent's, so the processes run before this one grows.
    tables = {(kind, rows): write_tables(folder, kind, rows) for kind in kinds for rows in SIZES}
    runs = {key: run_process([*MDLKIT, "rank", *paths, "--json"]) for key, paths in tables.items()}
    for (kind, rows), (seconds, memory, output) in runs.items():
        assert json.loads(output)["best"].endswith("plain")
        size = sum(map(os.path.getsize, tables[kind, rows])) / 2**20
        growth = f" ({seconds / runs[kind, SIZES[0]][0]:.1f}x)" * (rows > SIZES[0])
        yield kind, f"{rows:,}", f"{size:,.0f} MB", duration(seconds) + growth, f"{memory:,.0f} MB"


def two_cores(folder, names):
    for command, rows in map(PARALLEL.get, names):
        files = write_tables(folder, "floats", rows) if rows else []
        without_start_up([*command.split(), *(["two-clumps"] if rows else ["--concepts=3"])])
        runs = [[*command.split(), *files, "--json", "--jobs", jobs] for jobs in "12"]
        whole = [run_process(MDLKIT + arguments) for arguments in runs]
        work = [without_start_up(arguments) for arguments in runs]
        assert len({run[-1] for run in whole + work}) == 1
        yield (
            f"`{command}`" + (f", {rows:,} rows" if rows else ""),
            *(
                f"{duration(one[0])}, {duration(two[0])} ({one[0] / two[0]:.2f}x)"
                for one, two in (whole, work)
            ),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["start", "rows", "cores"])
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--only", nargs="+", help=f"floats, words; {', '.join(PARALLEL)}")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        if "start" in arguments.parts:
            print_table(["mdlkit ...", "time"], start_up())
        if "rows" in arguments.parts:
            header = ["cells", "rows", "two files", "time", "peak memory"]
            print_table(header, growth(folder, arguments.only or ["floats", "words"]))
        if "cores" in arguments.parts:
            header = ["mdlkit ...", "one core, two cores", "without start-up"]
            print_table(header, two_cores(folder, arguments.only or PARALLEL))


if __name__ == "__main__":
    main()
