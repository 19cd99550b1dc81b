"""The same results on one core, on threads, on processes and on a real cluster."""

import io
import operator
import os
import signal
import sys
import time

import numpy as np
import pytest
from joblib import parallel_config

from mdlkit._support import parallel
from mdlkit._support.parallel import Workers


def workers(data, n_jobs=None, progress=False, **options):
    return Workers(data, n_jobs=n_jobs, progress=progress, title="Testing", **options)


@pytest.mark.parametrize(("n_jobs", "prefer"), [(1, "threads"), (2, "threads"), (2, "processes")])
def test_results_come_in_order(n_jobs, prefer):
    with workers(10, n_jobs, prefer=prefer) as pool:
        assert pool.map(operator.sub, range(30)) == list(range(10, -20, -1))
        assert pool.map(operator.add, []) == []
        with pytest.raises(ZeroDivisionError):
            pool.map(operator.truediv, [1, 0, 2])


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_wrong_n_jobs(n_jobs):
    with pytest.raises((ValueError, TypeError), match="n_jobs"):
        workers(None, n_jobs)


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("stream", "progress", "shown"),
    [
        (Terminal, None, True),
        (Notebook, None, True),
        (io.StringIO, None, False),
        (io.StringIO, True, True),
        (Terminal, False, False),
    ],
)
def test_progress_shows_where_someone_watches(stream, progress, shown, monkeypatch):
    monkeypatch.setattr(parallel, "PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", stream())
    with workers(1, progress=progress) as pool:
        pool.map(operator.add, range(3))
    assert ("Testing" in sys.stderr.getvalue()) == shown


@pytest.fixture(scope="module")
def cluster():
    """The client of two workers on loopback. A worker that dies is started again."""
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        Client(local) as client,
    ):
        yield client


def test_data_goes_to_each_worker_once(cluster, tmp_path):
    class Data:
        def __init__(self):
            self.values = np.arange(100_000)

        def __setstate__(self, state):
            vars(self).update(state)
            with open(tmp_path / str(os.getpid()), "a") as log:
                log.write("x")

    def look_up(data, job):
        time.sleep(0.02)
        return int(data.values[job[1]]), os.getpid()

    with parallel_config(backend="dask"), workers(Data()) as pool:
        # To dask, a tuple that starts with a callable looks like a task.
        results = [pool.map(look_up, [(abs, i) for i in range(12)]) for _ in range(3)]
    assert all([value for value, _ in batch] == list(range(12)) for batch in results)
    pids = {str(pid) for batch in results for _, pid in batch}
    assert len(pids) == 2
    assert {log.name: log.read_text() for log in tmp_path.iterdir()} == dict.fromkeys(pids, "x")


def test_an_error_comes_back_and_the_data_leaves_the_cluster(cluster):
    with pytest.raises(ZeroDivisionError), parallel_config(backend="dask"), workers(1) as pool:
        pool.map(operator.truediv, [1, 0, 2])
    plugins = cluster.run(lambda dask_worker: list(dask_worker.plugins))
    assert not [name for names in plugins.values() for name in names if "mdlkit" in name]


def test_the_command_line_takes_a_scheduler(cluster, capsys):
    from distributed import get_task_stream

    from mdlkit.cli.main import main

    assert main(["rank", "two-clumps", "--json", "--jobs", "1"]) == 0
    alone = capsys.readouterr().out
    with get_task_stream(cluster) as tasks:
        assert main(["rank", "two-clumps", "--json", "--scheduler", cluster.scheduler.address]) == 0
    assert capsys.readouterr().out == alone
    assert tasks.data


def test_a_ranking_survives_the_death_of_a_worker(cluster, tmp_path):
    from sklearn.tree import DecisionTreeClassifier

    from mdlkit import rank_representations, tasks

    parent = os.getpid()

    class Fatal(DecisionTreeClassifier):
        def fit(self, X, y):
            if os.getpid() != parent and len(y) == 16:
                try:
                    (tmp_path / "killed").touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
                except FileExistsError:
                    pass
            return super().fit(X, y)

    task = tasks.clumps(8)
    alone = rank_representations(task.representations, task.y, Fatal(), rng=0)
    with parallel_config(backend="dask"):
        spread = rank_representations(task.representations, task.y, Fatal(), rng=0)
    assert (tmp_path / "killed").exists()
    assert spread.to_dict() == alone.to_dict()
