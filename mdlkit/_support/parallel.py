"""Running many jobs over the same data, through joblib, with a progress bar."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, Literal, Self, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from tqdm.auto import tqdm

D = TypeVar("D")
J = TypeVar("J")
R = TypeVar("R")


class Workers(Generic[D]):
    """A context in which `map` runs ``function(data, job)`` for each job.

    Parameters
    ----------
    data
        What every job reads. Jobs must not change it.
    n_jobs
        As in joblib; None defers to `joblib.parallel_config`.
    progress
        Whether to show a bar on long work. None shows it on a terminal and in a notebook.
    title
        The bar's caption.
    prefer
        "threads" where the jobs release the GIL.
    """

    def __init__(
        self,
        data: D,
        *,
        n_jobs: int | None,
        progress: bool | None,
        title: str,
        prefer: Literal["threads", "processes"] = "threads",
    ) -> None:
        self._data = data
        self._parallel = Parallel(n_jobs=n_jobs, prefer=prefer, return_as="generator")
        #: How many jobs run at once.
        self.count: int = effective_n_jobs(n_jobs)
        hidden = None if progress is None else not progress
        self._bar = tqdm(total=0, desc=title, disable=hidden, delay=1, leave=False)

    def __enter__(self) -> Self:
        self._parallel.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self._bar.close()
        self._parallel.__exit__(*error)

    def map(self, function: Callable[[D, J], R], jobs: Iterable[J]) -> list[R]:
        """The results, in the order of the jobs."""
        jobs = list(jobs)
        self._bar.total += len(jobs)
        results = []
        for result in self._parallel(delayed(function)(self._data, job) for job in jobs):
            results.append(result)
            self._bar.update()
        return results
