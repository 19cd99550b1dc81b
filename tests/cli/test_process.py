"""The command line as a process: what it loads, and how it ends."""

import os
import signal
import subprocess
import sys
import time

import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [
        ("--help", set()),
        ("kraft --lengths 1 2", {"numpy"}),
        ("complexity absent.csv", {"numpy", "pandas", "numba", "scipy", "sklearn"}),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(arguments, allowed):
    command = [sys.executable, "-X", "importtime", "-m", "mdlkit", *arguments.split()]
    done = subprocess.run(command, **PIPES)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert loaded & {"numpy", "pandas", "numba", "sklearn", "scipy", "sympy"} == allowed


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "mdlkit", "kraft", "--lengths", "1"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


ENDLESS = """
import numba
from mdlkit._support.parallel import Workers
from mdlkit.cli.process import run_as_program

@numba.njit("int64(int64)", nogil=True)
def endless(n):
    while n:
        n = n % 7 + 1
    return n

def command():
    with Workers(1, n_jobs=2, progress=False, title="") as workers:
        workers.map(lambda data, job: job or print("started", flush=True) or endless(1), range(4))

run_as_program(command)
"""


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_compiled_loop_quietly(number):
    with subprocess.Popen([sys.executable, "-c", ENDLESS], **PIPES) as process:
        try:
            assert process.stdout.readline() == "started\n"
            time.sleep(0.2)
            process.send_signal(number)
            # Any worker would share these pipes, which therefore close only when all have gone.
            assert process.communicate(timeout=200) == ("", "")
        finally:
            process.kill()
    assert process.returncode == 128 + number


def test_only_the_first_run_says_that_it_is_compiling(tmp_path):
    command = [sys.executable, "-m", "mdlkit", "rank", "tic1", "--method=cv", "--learner=id3"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (subprocess.run(command, env=environment, **PIPES).stderr for _ in range(2))
    assert (first.count("compiling"), second) == (1, "")
