"""What the benchmarks share: timers, peak memory and a table printer."""

import subprocess
import sys
import time


def best_time(function, seconds=0.3, most=2000):
    """The least wall time over repeated calls that fill `seconds`, after one call to warm up."""
    function()
    times = []
    while sum(times) < seconds and len(times) < most:
        times.append(timed(function)[0])
    return min(times)


def timed(function):
    """The wall time of one call, and its result."""
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


#: A process inherits the peak memory of its parent, so a small one starts and measures it.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
seconds = time.perf_counter() - start
print("\\n", seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, end="")
"""


def run_process(command):
    """The wall time in seconds, the peak memory in MB and the output of a command."""
    printed = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command], text=True)
    output, _, figures = printed.rpartition("\n")
    return *map(float, figures.split()), output


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    value = seconds * scale
    return f"{value:.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def print_table(header, rows):
    """Print a Markdown table, row by row as the rows are measured."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
