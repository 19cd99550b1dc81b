"""The decorator for compiled loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on first call, without the GIL, and cache it on disk if possible.

    numba's cache misses edits to a callee in another file, so keep a kernel and the kernels
    that it calls in one module.
    """
    try:
        return cast(F, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
    except RuntimeError:  # no directory is writable
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))
