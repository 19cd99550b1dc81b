"""Jobs on a dask cluster.

joblib would scatter the data: again for each batch of jobs, and to one worker, with which it
is lost. Here the scheduler keeps the data as a plugin, and hands it to every worker that is
there or joins later. A job then depends on no other, so dask can repeat it anywhere.
"""

import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, Self

from distributed import WorkerPlugin, get_worker


class _Shelf(WorkerPlugin):  # type: ignore[misc]
    def __init__(self, data: Any) -> None:
        self.data = data


class Cluster:
    """A context in which the workers behind joblib's dask `backend` hold `data`."""

    #: The contexts that have data on a cluster now.
    open: ClassVar[set["Cluster"]] = set()

    def __init__(self, backend: Any, data: Any) -> None:
        self._client, self._submit_options = backend.client, backend.submit_kwargs
        self._data = data
        self._name = f"mdlkit-{uuid.uuid4().hex}"
        self._futures: list[Any] = []

    def __enter__(self) -> Self:
        self.open.add(self)
        try:
            try:
                self._client.register_plugin(_Shelf(self._data), name=self._name)
            except OSError:  # a worker died just now, and cut the delivery short
                self._client.register_plugin(_Shelf(self._data), name=self._name)
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()

    def run(self, function: Callable[[Any, Any], Any], jobs: list[Any]) -> Iterator[Any]:
        """``function(data, job)`` for each job, in order."""
        # dask looks inside lists and tuples for tasks of its own, but not inside a partial.
        calls = [partial(_call, self._name, function, job) for job in jobs]
        options = {"key": f"mdlkit-{uuid.uuid4().hex}", "pure": False, **self._submit_options}
        self._futures = self._client.map(_run, calls, **options)
        return (future.result() for future in self._futures)

    def close(self) -> None:
        """Cancel the jobs that are left, and take the data off the cluster."""
        self.open.discard(self)
        # The cluster may be gone, and that must not hide the error that brought us here.
        with suppress(Exception):
            self._client.cancel(self._futures)
            self._client.unregister_worker_plugin(self._name)


def _run(call: Callable[[], Any]) -> Any:
    return call()


def _call(name: str, function: Callable[[Any, Any], Any], job: Any) -> Any:
    return function(get_worker().plugins[name].data, job)
