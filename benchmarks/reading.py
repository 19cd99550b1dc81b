"""`read_table` beside `pandas.read_csv`, on generated CSV files.

python benchmarks/reading.py [--rows 1000000]
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_time, duration, print_table

from mdlkit import read_table


def tables(rows):
    """Each table, and what pandas must be told to give its columns the same types."""
    random, start = np.random.default_rng(0), pd.Timestamp("2020-01-01")
    numbers = pd.DataFrame(random.normal(size=(rows, 10)).round(4)).add_prefix("x")
    answers = random.choice(["yes", "no"], rows)
    yield "10 numbers, whole labels", numbers.assign(y=random.integers(3, size=rows)), {}
    yield "10 numbers, text labels", numbers.assign(y=answers), {"dtype": {"y": "category"}}
    yield "10 numbers, a real target", numbers.assign(y=random.normal(size=rows)), {}
    mixed = {
        "id": np.arange(rows),
        "amount": random.lognormal(size=rows),
        "count": random.integers(100, size=rows),
        "share": np.where(random.random(rows) < 0.1, np.nan, random.random(rows).round(3)),
        "colour": random.choice(["red", "green", "blue"], rows),
        "town": random.choice([f"town {i}" for i in range(500)], rows),
        "day": start + pd.to_timedelta(random.integers(1000, size=rows), "D"),
        "y": answers,
    }
    types = {"dtype": dict.fromkeys(["colour", "town", "y"], "category"), "parse_dates": ["day"]}
    yield "4 numbers, 2 categories, a date, text labels", pd.DataFrame(mixed), types
    log = numbers.iloc[:, :3].assign(
        key=[f"k{i:x}" for i in random.permutation(rows)],
        time=start + pd.to_timedelta(7 * np.arange(rows), "s"),
        y=random.integers(3, size=rows),
    )
    yield "3 numbers, a key and a time that never recur", log, {"parse_dates": ["time"]}


def measure(path, rows):
    for name, frame, types in tables(rows):
        frame.to_csv(path, index=False)
        readers = read_table, pd.read_csv, partial(pd.read_csv, **types)
        ours, *peers = (best_time(partial(read, path), seconds=0.8) for read in readers)
        yield name, duration(ours), *(f"{duration(t)} ({t / ours:.2f}x)" for t in peers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        header = ["table", "read_table", "read_csv", "read_csv, told the types"]
        print_table(header, measure(Path(folder, "table.csv"), rows))
