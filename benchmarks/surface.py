"""Every public function and command: its time at three sizes, its growth and its peak memory."""

import argparse
import contextlib
import gc
import inspect
import multiprocessing
import resource
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from surface_cases import PARTS
from surface_cases.shared import numbers, steps, table
from timing import best_time, duration, print_table, run_process, timed

import mdlkit

#: Each command, with the files of `write_inputs`, and its largest number of rows.
COMMANDS = {
    "--help": None,
    "kraft --words 0 01 11": None,
    "kraft --formula 2*lg(n)+c": None,
    "rank two-clumps": None,
    "change two-clumps": None,
    "study --concepts 10": None,
    "rank a.csv b.csv": 40_000,
    "rank a.npy b.npz --labels y.npy": 40_000,
    "rank a.csv b.csv --method acr": 3000,
    "rank a.csv b.csv --method cv": 4000,
    "columns a.csv": 2000,
    "change a.csv b.csv": 9000,
    "complexity a.csv": 9000,
    "study a.csv b.csv c.csv": 3000,
    "histogram x.csv": 400_000,
    "segment x.csv": 400_000,
}


def sizes(largest):
    return max(largest // 1000, min(largest // 100, 100), 3), largest // 10, largest


def measure(part, name):
    """One row, in a process of its own so that the peak memory is this case's."""
    warnings.simplefilter("ignore")
    largest, build, peer_name, peer = PARTS[part][name]
    if largest is None:
        return name, "", duration(best_time(build(None), 0.05)), *[""] * 5
    small, tenth, _ = sizes(largest)
    seconds = [best_time(build(small), 0.02), least_time(build(tenth))]
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    seconds.append(least_time(build(largest)))
    memory = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    times = *map(duration, seconds), f"{seconds[2] / seconds[1]:.0f}x"
    versus = f"{least_time(peer(largest)) / seconds[2]:,.1f}x {peer_name}" if peer else ""
    return name, f"{small:,}; {largest:,}", *times, f"{memory:.0f} MB", versus


def least_time(call):
    """The best of up to three runs, of which a slow call gets one."""
    times = []
    while len(times) < 3 and sum(times) < 0.4:
        times.append(timed(call)[0])
    return min(times)


def function_rows(part, names):
    for name in names:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            yield pool.submit(measure, part, name).result()


def write_inputs(command, rows):
    """Write the files that a command names into the current folder."""
    if "x.csv" in command:
        np.savetxt("x.csv", *steps(rows), "%.3f")
    elif "a.npy" in command:
        X, y = numbers(rows)
        np.save("a.npy", X)
        np.savez("b.npz", X[:, 2:])
        np.save("y.npy", y)
    else:
        X, y = table(rows)
        for shift, name in enumerate("abc"):
            X.iloc[:, 2 * shift :].assign(label=y).to_csv(f"{name}.csv", index=False)


def command_rows(commands):
    for command in commands:
        largest, times = COMMANDS[command], ["", ""]
        for i, rows in enumerate([100, largest] if largest else [100]):
            write_inputs(command, rows)
            seconds, memory, _ = run_process([sys.executable, "-m", "mdlkit", *command.split()])
            times[i] = duration(seconds)
        yield f"`{command}`", f"100; {largest:,}" if largest else "", *times, f"{memory:.0f} MB"


def untimed():
    """The public functions and estimators that no case names."""
    files = Path(__file__).with_name("surface_cases").glob("*.py")
    source = "".join(file.read_text() for file in files)
    return [
        name
        for module in (mdlkit, mdlkit.languages, mdlkit.tasks)
        for name in module.__all__
        if inspect.isfunction(value := getattr(module, name)) or hasattr(value, "fit")
        if f".{name}" not in source and name not in ("itself", "register_model", "TableClassifier")
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words",
        nargs="*",
        help=f"parts ({', '.join(PARTS)}, commands), or words in the names of cases",
    )
    words = parser.parse_args().words or [""]

    def chosen(part, names):
        fragments = set(words) - {*PARTS, "commands"}
        return [name for name in names if part in words or any(f in name for f in fragments)]

    missing = untimed()  # which also imports everything, once
    mdlkit.ID3().fit(*numbers(100))  # and this starts numba once
    gc.freeze()  # or a case would pay for a full collection of the imports
    header = ["small; large", "small", "a tenth of large", "large", "growth", "memory"]
    for part, cases in PARTS.items():
        if names := chosen(part, cases):
            print_table([part, *header, "speed against a peer"], function_rows(part, names))
    if commands := chosen("commands", COMMANDS):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            print_table(["mdlkit", "rows", "small", "large", "memory"], command_rows(commands))
    if missing:
        print("Not timed:", ", ".join(missing))


if __name__ == "__main__":
    main()
