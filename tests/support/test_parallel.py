"""The same results on one core, on threads, on processes and on a real cluster."""

import contextlib
import io
import operator
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from joblib import parallel_config
from sklearn.tree import DecisionTreeClassifier

from mdlkit import complexity_study, rank_representations, tasks
from mdlkit._support import parallel
from mdlkit._support.parallel import Workers
from mdlkit.cli.main import main

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
    "silence_logs": 50,
}


def workers(data, n_jobs=None, progress=False, **options):
    return Workers(data, n_jobs=n_jobs, progress=progress, title="Testing", **options)


@pytest.mark.parametrize(("n_jobs", "backend"), [(1, "loky"), (2, "threading"), (2, "loky")])
def test_results_come_in_order(n_jobs, backend):
    with parallel_config(backend=backend), workers(10, n_jobs) as pool:
        assert pool.map(operator.sub, range(30)) == list(range(10, -20, -1))
        assert pool.map(operator.add, []) == []
        with pytest.raises(ZeroDivisionError):
            pool.map(operator.truediv, [1, 0, 2])


def test_a_process_is_sent_only_what_its_job_needs():
    data = {0: "a", 1: "b", "unpicklable": threading.Lock()}
    with (
        parallel_config(backend="loky"),
        workers(data, 2, needs=lambda data, job: {job: data[job]}) as pool,
    ):
        assert pool.map(operator.getitem, [1, 0]) == ["b", "a"]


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


def test_the_clock_runs_during_a_long_job(monkeypatch):
    monkeypatch.setattr(parallel, "PATIENCE", 0.01)
    monkeypatch.setattr(sys, "stderr", Terminal())

    def wait_to_be_seen(data, job):
        return any(time.sleep(0.05) or "0/1" in sys.stderr.getvalue() for _ in range(1000))

    with workers(None, progress=None) as pool:
        assert pool.map(wait_to_be_seen, [0]) == [True]


@pytest.fixture(scope="module")
def cluster():
    """The client of two workers on loopback. A worker that dies is started again."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as local,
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


@pytest.mark.parametrize(
    "command",
    [
        "rank tic6",
        "rank tic6 --method acr",
        "rank tic6 --method cv --learner cart",
        "study --concepts 4 --learner cart --method gzip",
    ],
)
def test_the_command_line_takes_a_scheduler(cluster, capsys, command):
    from distributed import get_task_stream

    assert main([*command.split(), "--json", "--jobs", "1"]) == 0
    alone = capsys.readouterr().out
    with get_task_stream(cluster) as stream:
        assert main([*command.split(), "--json", "--scheduler", cluster.scheduler.address]) == 0
    assert capsys.readouterr().out == alone
    assert stream.data


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_takes_the_jobs_and_the_data_off_the_cluster(cluster):
    scheduler = cluster.cluster.scheduler
    command = [sys.executable, "-m", "mdlkit", "study", "--concepts=1000", "--learner=cart"]
    command += ["--method=gzip", "--scheduler", scheduler.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            while len(scheduler.tasks) < 1000 and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            assert (*process.communicate(timeout=200), process.returncode) == (b"", b"", 130)
        finally:
            process.kill()
    assert not [name for name in scheduler.worker_plugins if "mdlkit" in name]
    assert any(time.sleep(0.05) or len(scheduler.tasks) < 100 for _ in range(400))


def test_a_cluster_without_workers_gives_one_line(capsys, monkeypatch):
    from distributed import LocalCluster

    from mdlkit.cli import backend

    monkeypatch.setattr(backend, "WORKER_SECONDS", 0.1)
    with LocalCluster(n_workers=0, **LOOPBACK) as empty:
        assert main(["rank", "tic6", "--scheduler", empty.scheduler_address]) == 2
        expected = f"mdlkit: error: no worker of the cluster at {empty.scheduler_address} answers"
    assert capsys.readouterr().err.splitlines() == [expected]


def rank(learner):
    task = tasks.clumps(8)
    return rank_representations(task.representations, task.y, learner, rng=0).to_dict()


def study(learner):
    concepts = tasks.shape_concepts(6, n_test=100, rng=0)
    return complexity_study(concepts, [learner], ["gzip"], rng=0).to_dict()


@pytest.mark.parametrize("work", [rank, study])
def test_work_survives_the_death_of_a_worker(cluster, tmp_path, work):
    parent = os.getpid()

    class Fatal(DecisionTreeClassifier):
        def fit(self, X, y):
            if os.getpid() != parent:
                # The second fit on one worker, so that it takes a finished result with it.
                with open(tmp_path / str(os.getpid()), "a") as log:
                    second = log.write("x") and log.tell() == 2
                with contextlib.suppress(FileExistsError):
                    if second:
                        (tmp_path / "killed").touch(exist_ok=False)
                        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            return super().fit(X, y)

    alone = work(Fatal())
    with parallel_config(backend="dask"):
        spread = work(Fatal())
    assert (tmp_path / "killed").exists()
    assert spread == alone


def test_a_study_sends_each_table_to_each_worker_once(cluster, tmp_path):
    class Rows(list):
        def __setstate__(self, state):
            with open(tmp_path / f"{state['name']}-{os.getpid()}", "a") as log:
                log.write("x")

    concepts = []
    for name, concept in enumerate(tasks.shape_concepts(3, n_test=1, rng=0)):
        concepts.append((Rows(concept.X.tolist()), concept.y))
        concepts[-1][0].name = name
    with parallel_config(backend="dask"):
        complexity_study(concepts, ["cart"], ["gzip"], rng=0)
    assert {log.read_text() for log in tmp_path.iterdir()} == {"x"}


def test_a_learners_error_names_the_representation_and_the_sample_size(cluster):
    class Broken(DecisionTreeClassifier):
        def fit(self, X, y):
            if len(y) == 64:
                raise RuntimeError("out of luck")
            return super().fit(X, y)

    message = r"representation '(pixel|edge)' with a sample of 64 rows.*out of luck"
    with pytest.raises(ValueError, match=message), parallel_config(backend="dask"):
        rank(Broken())
