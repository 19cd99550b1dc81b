"""The decorator for compiled loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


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
