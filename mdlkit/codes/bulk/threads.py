"""Sharing the pieces of a large array among threads."""

import os
from collections.abc import Callable
from typing import TypeVar

R = TypeVar("R")

#: With fewer values than this, starting threads costs more than it saves.
_WORTH_THREADS = 2**18


def thread_count(size: int) -> int:
    """The threads for `size` values: one for each core, or as NUMBA_NUM_THREADS says."""
    if size < _WORTH_THREADS:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1)


def in_threads(function: Callable[[int], R], pieces: range, size: int) -> list[R]:
    """`function` of each piece of `size` values. A thread takes a run of neighbouring pieces."""
    if (count := min(len(pieces), thread_count(size))) <= 1:
        return list(map(function, pieces))
    from concurrent.futures import ThreadPoolExecutor

    def run(i: int) -> list[R]:
        return list(
            map(function, pieces[i * len(pieces) // count : (i + 1) * len(pieces) // count])
        )

    with ThreadPoolExecutor(count - 1) as pool:
        others = pool.map(run, range(1, count))
        return [result for results in (run(0), *others) for result in results]
