"""Where the jobs run: on this machine's cores, or on a dask cluster."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from joblib import parallel_config

from .._support.extras import require

#: How long to wait for the scheduler, and then for its first worker.
CONNECT_SECONDS, WORKER_SECONDS = 10, 30


@contextmanager
def backend(arguments: Namespace) -> Iterator[int | None]:
    """Connect to `--scheduler`, if it is given, and yield the value for `n_jobs`."""
    address = arguments.scheduler
    if address is None:
        yield arguments.jobs
        return
    distributed = require("distributed", "dask", "--scheduler")
    try:
        if not address.strip():  # dask would start a cluster of its own
            raise ValueError("the address is empty")
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise ValueError(f"--scheduler: cannot connect to {address!r}: {error}") from error
    with ExitStack() as stack:
        logging.disable(logging.ERROR)  # dask would log tracebacks beside our one line
        stack.callback(logging.disable, logging.NOTSET)
        stack.enter_context(client)
        stack.enter_context(
            parallel_config(backend="dask", client=client, wait_for_workers_timeout=WORKER_SECONDS)
        )
        try:
            yield None
        except TimeoutError as error:
            raise OSError(f"no worker of the cluster at {address} answers") from error
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise OSError(f"the cluster at {address} could not finish a job: {error}") from error
