"""The decorator for compiled loops."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    """Logs why the first call of a kind is slow. Loading from the cache is no compilation."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].__module__.startswith("mdlkit."):
            self.said = True
            logging.getLogger("mdlkit").info("compiling for this machine; later runs will be quick")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())


def kernel(function: F, **options: Any) -> F:
    """Compile `function` on first call, without the GIL, and cache it on disk if possible.

    numba's cache misses edits to a callee in another file, so keep a kernel and the kernels
    that it calls in one module.
    """
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no directory is writable
        return cast(F, numba.njit(**options)(function))


def inlined(function: F) -> F:
    """A kernel compiled into its callers, which spares counting references to its arrays."""
    return kernel(function, forceinline=True)
