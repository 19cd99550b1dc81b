"""What the benchmarks share: timers, peak memory and a table printer."""

import os
import subprocess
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


def run_process(command):
    """The wall time in seconds, the peak memory in MB and the output of a command."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command, output)
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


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
