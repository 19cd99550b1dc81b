"""Whatever holds a user's rows, as a two-dimensional array or a pandas DataFrame."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .._support.checks import Array

#: The most cells that a sparse matrix may have when it is made dense.
MAX_DENSE_CELLS = 500_000_000
#: The types of the columns that can hold lists: NumPy's and Arrow's.
_ANY = (np.object_, list)


def as_grid(X: Any, name: str) -> Any:
    """An array or a DataFrame with a single value in each cell.

    A sequence of values is one column, and a column of lists is a column for each of their places.
    """
    X = _to_pandas(X)
    if not isinstance(X, pd.DataFrame | pd.Series):
        X = _as_array(X, name)
    if X.ndim == 1:
        unnamed = getattr(X, "name", None) is None
        X = pd.Series(X, dtype=object if X.dtype == object else None, copy=False)
        X = X.to_frame("x0") if unnamed else X.to_frame()
    return spread_vectors(X, name) if isinstance(X, pd.DataFrame) else X


def check_two_dimensional(X: Any, name: str = "X") -> None:
    """Refuse a sequence of values, which an estimator could take for a row or for a column."""
    if isinstance(X, list | tuple):
        shape = (len(X),) if X and np.ndim(X[0]) == 0 else ()
    else:
        shape = getattr(X, "shape", ())
    if len(shape) == 1 and shape[0] and not getattr(getattr(X, "dtype", None), "names", None):
        raise _wrong_shape(name, shape)


def spread_vectors(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """The frame with each column of lists, `v`, replaced by columns ``v[0]``, ``v[1]`` ..."""
    dtypes = frame.dtypes.tolist()
    vectors = {
        j for j, d in enumerate(dtypes) if d.type in _ANY and holds_vectors(frame.iloc[:, j])
    }
    if not vectors:
        return frame
    parts = [
        _spread(column, name) if j in vectors else column
        for j, (_, column) in enumerate(frame.reset_index(drop=True).items())
    ]
    return pd.concat(parts, axis=1).set_axis(frame.index)


def holds_vectors(column: pd.Series) -> bool:
    """Whether the first cell that is not missing is a list or an array."""
    cells = (cell for cell in column.array if pd.isna(cell) is not True)
    return isinstance(next(cells, None), list | np.ndarray)


def _spread(column: pd.Series, name: str) -> pd.DataFrame:
    present = column.dropna()
    try:
        cells = np.stack(present.tolist()).reshape(len(present), -1)
    except ValueError:
        raise ValueError(
            f"the lists in column {column.name!r} of {name} differ in length, "
            "so they are no vector of features; leave it out"
        ) from None
    names = [f"{column.name}[{place}]" for place in range(cells.shape[1])]
    return pd.DataFrame(cells, present.index, names).reindex(column.index)


def _to_pandas(X: Any) -> Any:
    """Tables and columns of polars and Arrow, and records; anything else as it is."""
    if isinstance(X, pd.api.extensions.ExtensionArray | pd.CategoricalIndex):
        return pd.Series(X)
    library = type(X).__module__.partition(".")[0]
    if library == "pyarrow":
        return X.to_pandas(integer_object_nulls=True)
    if library == "polars" and hasattr(X, "iter_columns"):
        return pd.DataFrame({column.name: _to_pandas(column) for column in X.iter_columns()})
    if library == "polars" and hasattr(X, "to_numpy"):
        # Its own to_pandas needs pyarrow. In NumPy, integers with a gap would become floats.
        if X.dtype.is_integer() and X.null_count():
            return pd.Series(X.to_list(), dtype=object, name=X.name or None)
        cells = X.to_numpy()
        return pd.Series(list(cells) if cells.ndim > 1 else cells, name=X.name or None)
    return pd.DataFrame(X) if isinstance(X, np.ndarray) and X.dtype.names else X


def _as_array(X: Any, name: str) -> Array:
    if sparse.issparse(X):
        if np.prod(X.shape, dtype=float) > MAX_DENSE_CELLS:
            raise ValueError(
                f"{name} is a sparse matrix of shape {X.shape}, and at most {MAX_DENSE_CELLS:,} "
                "cells can be made dense; use a scikit-learn learner that takes sparse input"
            )
        X = X.toarray()
    if np.ma.is_masked(X):
        X = np.where(X.mask, None, X.data)
    # As text of one width, a list of documents would take the room of the longest for each.
    documents = isinstance(X, list | tuple) and bool(X) and isinstance(X[0], str)
    try:
        array = np.asarray(X, object if documents else None)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length") from None
    if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
        array = np.array(X, dtype=object)  # keep the numbers in rows that also hold text
    if array.ndim not in (1, 2):
        raise _wrong_shape(name, array.shape)
    return array


def _wrong_shape(name: str, shape: tuple[int, ...]) -> ValueError:
    return ValueError(
        f"{name} must have rows and columns, but its shape is {shape}. Reshape your data: "
        "array.reshape(len(array), -1) makes rows of a single feature, or of images"
    )
