"""Running many jobs over the same data, on the backend that joblib is set to use."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Generic, Self, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend
from tqdm import tqdm

from .checks import whole

D = TypeVar("D")
J = TypeVar("J")
R = TypeVar("R")

#: The seconds of work before a progress bar appears.
PATIENCE = 1
_TICK = 0.25
_COUNT = "{n_fmt}/{total_fmt} |{bar:30}| "


class Workers(Generic[D]):
    """A context in which `map` runs ``function(data, job)`` for each job.

    Parameters
    ----------
    data
        What every job reads. Jobs must not change it. On a dask cluster it goes to each
        worker once, however many times `map` is called.
    n_jobs
        As in joblib; None defers to `joblib.parallel_config`.
    progress
        Whether to show a bar on long work. None shows it on a terminal and in a notebook.
    title
        The bar's caption.
    needs
        ``needs(data, job)`` is as much of the data as one job reads. Local processes keep
        nothing between jobs, so they are sent only that.
    prefer
        "processes" for jobs in plain Python, which threads cannot run side by side.
    """

    def __init__(
        self,
        data: D,
        *,
        n_jobs: int | None,
        progress: bool | None,
        title: str,
        needs: Callable[[D, Any], D] = lambda data, job: data,
        prefer: str = "threads",
    ) -> None:
        if n_jobs is not None and whole(n_jobs, "n_jobs", None) == 0:
            raise ValueError("n_jobs must not be 0: give a number of cores, or -1 for all")
        self._data, self._n_jobs, self._prefer = data, n_jobs, prefer
        self._title, self._progress, self._needs = title, progress, needs
        self._stack = ExitStack()
        #: How many jobs run at once.
        self.count: int = 1 if n_jobs == 1 else effective_n_jobs(n_jobs)

    def __enter__(self) -> Self:
        self._run = self._start()
        self._bar = self._stack.enter_context(working(self._title, self._progress, _COUNT))
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def map(self, function: Callable[[D, J], R], jobs: Iterable[J]) -> list[R]:
        """The results, in the order of the jobs."""
        jobs = list(jobs)
        self._bar.total += len(jobs)
        results = []
        if sklearn := sys.modules.get("sklearn"):  # its settings belong to one thread
            function = partial(_configured, sklearn.get_config(), function)
        for result in self._run(function, jobs):
            results.append(result)
            self._bar.n += 1  # only the clock's thread draws
        return results

    def _start(self) -> Callable[[Any, list[Any]], Iterator[Any]]:
        backend, _ = get_active_backend()
        data = self._data
        if self._n_jobs != 1 and type(backend).__name__ == "DaskDistributedBackend":
            from .cluster import Cluster

            return self._stack.enter_context(Cluster(backend, data)).run
        if self.count == 1:
            return lambda function, jobs: (function(data, job) for job in jobs)
        parallel = Parallel(n_jobs=self._n_jobs, prefer=self._prefer, return_as="generator")
        self._stack.enter_context(parallel)
        return lambda function, jobs: parallel(
            delayed(function)(self._needs(data, job), job) for job in jobs
        )


def _configured(config: dict[str, Any], function: Callable[..., R], *arguments: Any) -> R:
    from sklearn import config_context

    with config_context(**config):
        return function(*arguments)


@contextmanager
def working(title: str, progress: bool | None = None, layout: str = "") -> Iterator[tqdm]:
    """Show `title`, then tqdm's `layout`, then a clock that runs on during a long job.

    There is no forecast of the time left: jobs differ too much in size.
    """
    hidden = not (_is_watched() if progress is None else progress)
    layout = f"{{desc}} {layout}{{elapsed}}"
    done = threading.Event()

    def tick() -> None:
        while not done.wait(_TICK):
            bar.update(0)

    clock = threading.Thread(target=tick, daemon=True)
    with tqdm(
        desc=title,
        total=0,
        leave=False,
        miniters=0,
        disable=hidden,
        bar_format=layout,
        delay=PATIENCE,
    ) as bar:
        clock.start()
        try:
            yield bar
        finally:
            done.set()
            clock.join()


def _is_watched() -> bool:
    """Whether standard error goes to a terminal or a notebook."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())
