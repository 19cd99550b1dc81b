"""NumPy's .npy and .npz files, and SciPy's sparse .npz. Nothing is ever unpickled."""

import math
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ..._support.report import listed
from .sheet import check_size

ARRAYS = (".npy", ".npz")


def load_array(path: Path) -> Any:
    """The one array in a file, or its sparse matrix, with rows and columns."""
    if zipfile.is_zipfile(path):
        array = _load_archive(path)
    else:
        with path.open("rb") as file:
            np.lib.format.read_magic(file)  # or NumPy would take any other file for a pickle
        array = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    if array.ndim == 0 or array.shape[0] == 0:
        raise ValueError("the array has no rows")
    if sparse.issparse(array):
        check_size(array.shape[0], 1)
        if hasattr(array, "check_format"):
            array.check_format()  # a wrong index would be read outside the matrix
        return sparse.csr_array(array.reshape(array.shape[0], -1))
    check_size(len(array), width := math.prod(array.shape[1:]))
    return array if array.dtype.names else array.reshape(len(array), width)


def _load_archive(path: Path) -> Any:
    with np.load(path, allow_pickle=False) as archive:
        check_size(sum(member.file_size for member in archive.zip.infolist()) / 8, 1)
        if {"format", "shape", "data"} <= set(archive):
            return sparse.load_npz(path)
        if len(archive) != 1:
            names = listed(map(repr, archive)) or "nothing"
            raise ValueError(f"the archive must hold one array, but holds {names}; save each alone")
        return next(iter(archive.values()))
