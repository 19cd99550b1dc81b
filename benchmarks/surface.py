"""Every public function and command: its time at three sizes, its growth and its peak memory."""

import argparse
import inspect
import multiprocessing
import resource
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from surface_cases import CASES, table
from timing import best_time, duration, print_table, run_process, timed

import mdlkit

#: Each command, with {a} and {b} for two tables, and its largest number of rows.
COMMANDS = {
    "--help": None,
    "kraft --words 0 01 11": None,
    "rank two-clumps": None,
    "change two-clumps": None,
    "study --concepts 20": None,
    "rank {a} {b}": 100_000,
    "rank {a} {b} --method acr": 100_000,
    "rank {a} {b} --method cv": 100_000,
    "change {a} {b} --time-limit 2": 100_000,
    "complexity {a}": 100_000,
    "study {a} {b} {c}": 10_000,
}


def sizes(largest):
    return max(largest // 1000, min(largest // 100, 100), 3), largest // 10, largest


def growth(seconds):
    return *map(duration, seconds), f"{seconds[2] / seconds[1]:.0f}x"


def measure(name):
    """One row, in a process of its own so that the peak memory is this case's."""
    warnings.simplefilter("ignore")
    largest, build, peer_name, peer = CASES[name]
    *smaller, _ = ns = sizes(largest)
    seconds = [best_time(build(n), 0.05) for n in smaller]
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    seconds.append(at_largest(build(largest)))
    memory = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    versus = f"{at_largest(peer(largest)) / seconds[2]:.1f}x {peer_name}" if peer else ""
    return name, f"{ns[0]:,}; {largest:,}", *growth(seconds), f"{memory:.0f} MB", versus


def at_largest(call):
    first = timed(call)[0]
    return first if first > 1 else min(first, timed(call)[0])


def function_rows(names):
    for name in names:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            yield pool.submit(measure, name).result()


def command_rows(commands, folder):
    for command in commands:
        largest, runs = COMMANDS[command], []
        for rows in sizes(largest) if largest else [100]:
            paths = {key: Path(folder, f"{key}{rows}.csv") for key in "abc"}
            X, y = table(rows)
            for shift, path in enumerate(paths.values()):
                X.iloc[:, 2 * shift :].assign(label=y).to_csv(path, index=False)
            arguments = [sys.executable, "-m", "mdlkit", *command.format(**paths).split()]
            if not runs:
                run_process(arguments)  # compiles the kernels
            runs.append(run_process(arguments))
        seconds = [run[0] for run in runs]
        times = growth(seconds) if largest else (duration(seconds[0]), "", "", "")
        span = f"{sizes(largest)[0]:,}; {largest:,}" if largest else ""
        yield f"`{command.format(a='A', b='B', c='C')}`", span, *times, f"{runs[-1][1]:.0f} MB"


def untimed():
    """The public functions and estimators that no case names."""
    source = Path(__file__).with_name("surface_cases.py").read_text()
    return [
        name
        for module in (mdlkit, mdlkit.languages, mdlkit.tasks)
        for name in module.__all__
        if inspect.isfunction(value := getattr(module, name)) or hasattr(value, "fit")
        if f".{name}" not in source and name not in ("itself", "register_model")  # they do no work
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose name has one of these")
    words = parser.parse_args().words or [""]
    functions = [name for name in CASES if any(word in name for word in words)]
    commands = [name for name in COMMANDS if any(word in f"mdlkit {name}" for word in words)]
    missing = untimed()  # which also imports everything, once
    header = ["small; large", "small", "a tenth of large", "large", "growth", "memory"]
    print_table(["case", *header, "speed against a peer"], function_rows(functions))
    with tempfile.TemporaryDirectory() as folder:
        print_table(["mdlkit", *header], command_rows(commands, folder))
    if missing:
        print("Not timed:", ", ".join(missing))


if __name__ == "__main__":
    main()
