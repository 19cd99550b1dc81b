"""Any table as finite numbers, for learners that take nothing else."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted, validate_data

from .._support.checks import Array, whole
from .containers import check_two_dimensional
from .kinds import WORD, column_kinds, numbers
from .table import Table, as_table

#: A number is wild if it is this many times further from the median than is typical.
WILD = 100
#: Trees work in float32, where every number must stay finite.
_LARGEST = 1e30


class Encoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from any table to finite numbers. It never reads the labels.

    - Numbers and dates are standardised. Wild values, such as -999 among fractions, do not count
      towards the mean and the variance, and are drawn in close to the others, in their order.
    - A category gets an indicator if it occurs twice, so an identifier gives nothing to learn.
    - Prose gets an indicator for each of its commonest words.
    - A column with missing cells gets an indicator of them, and a missing number is the mean.
    - A sparse matrix stays sparse, with each column divided by its largest magnitude.

    Parameters
    ----------
    max_categories, max_words : int
        The most indicators for one column of categories, and of prose. The commonest are kept.

    Examples
    --------
    >>> X = [[1.0, "red"], [3.0, "red"], [None, "blue"]]
    >>> encoder = Encoder().fit(X)
    >>> encoder.get_feature_names_out().tolist()
    ['x0', 'x1=red', 'x0 is missing']
    >>> encoder.transform(X).tolist()
    [[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
    """

    #: A receiver can fit it too, so in a pipeline it costs no bits.
    label_free = True

    def __init__(self, max_categories: int = 64, max_words: int = 500) -> None:
        self.max_categories = max_categories
        self.max_words = max_words

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the scales, categories and words of the rows of `X`."""
        categories = whole(self.max_categories, "max_categories", 1)
        words = whole(self.max_words, "max_words", 1)
        self._magnitudes = None
        if sparse.issparse(X):
            largest = abs(validate_data(self, X, accept_sparse="csr", dtype=float)).max(axis=0)
            self._magnitudes = np.ravel(largest.toarray())
            self._magnitudes[self._magnitudes == 0] = 1
            return self
        table = self._read(X, None)
        self._header = table.header()
        self._parts: list[_Scale | _Indicators | _Words] = []
        for j, kind in enumerate(column_kinds(table)):
            if kind == "prose":
                self._parts.append(_Words.of(table, j, words))
            elif kind == "date" or table.levels[j] is None:
                self._parts.append(_Scale.of(table, j))
            else:
                self._parts.append(_Indicators.of(table, j, categories))
        self._gaps = np.flatnonzero(np.isnan(table.values).any(axis=0))
        return self

    def transform(self, X: Any) -> Any:
        """The rows of `X` as numbers. A new category or word has no indicator."""
        check_is_fitted(self)
        if self._magnitudes is not None:
            X = validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
            scaled = X @ sparse.diags_array(1 / self._magnitudes)
            scaled.indices, scaled.indptr = sparse.safely_cast_index_arrays(scaled)  # for trees
            return scaled
        table = self._read(X, self._header)
        parts = [part.encode(table) for part in self._parts]
        encoded = np.column_stack([*parts, np.isnan(table.values[:, self._gaps])])
        # Every learner needs a column.
        return encoded.astype(float, copy=False) if encoded.size else np.zeros((len(table), 1))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The name of each column of the output."""
        check_is_fitted(self)
        names = input_features
        if self._magnitudes is not None:
            names = [f"x{j}" for j in range(self.n_features_in_)] if names is None else names
            return np.array(names, object)
        if names is None or len(names) != len(self._header.names):
            names = self._header.names
        out = [f"{names[part.column]}{suffix}" for part in self._parts for suffix in part.suffixes]
        out += [f"{names[j]} is missing" for j in self._gaps]
        return np.array(out or ["constant"], object)

    def _read(self, X: Any, like: Table | None) -> Table:
        if isinstance(X, np.ndarray) and X.dtype.kind not in "OU":
            check_two_dimensional(X)  # but a Series, or a list of documents, is plainly a column
        if isinstance(X, Table):
            self.n_features_in_ = len(X.names)
        else:
            validate_data(self, X, skip_check_array=True, reset=like is None)
        return as_table(X, like=like, infinite=True)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_magnitudes")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


@dataclass(frozen=True)
class _Scale:
    """Standard scores, which hardly grow beyond `limit`."""

    column: int
    mean: float = 0.0
    deviation: float = 1.0
    limit: float = _LARGEST
    suffixes = ("",)

    @classmethod
    def of(cls, table: Table, column: int) -> Self:
        cells = numbers(table, column)
        finite = cells[np.isfinite(cells)]
        middle = _middle(finite) if len(finite) else 0.0
        offsets = finite - middle
        if not offsets.any():  # a constant says nothing of the scale of later rows
            return cls(column, middle, limit=0.0)
        typical = _middle(np.abs(offsets[offsets != 0]))
        tame = offsets[np.abs(offsets) / WILD <= typical] / typical  # whose squares are in range
        mean, deviation = tame.mean(), tame.std()
        wild = len(tame) < len(finite) or np.isinf(cells).any()
        limit = np.abs(tame - mean).max() / deviation if wild else _LARGEST
        return cls(column, middle + mean * typical, deviation * typical, limit)

    def encode(self, table: Table) -> Array:
        with np.errstate(over="ignore"):
            scores = (numbers(table, self.column) - self.mean) / self.deviation
        scores = np.where(np.isnan(scores), 0.0, scores.clip(-_LARGEST, _LARGEST))
        within = scores.clip(-self.limit, self.limit)
        drawn_in: Array = within + np.copysign(np.log1p(np.log1p(np.abs(scores - within))), scores)
        return drawn_in


def _middle(values: Array) -> float:
    return float(np.partition(values, half := (len(values) - 1) // 2)[half])


@dataclass(frozen=True)
class _Indicators:
    column: int
    kept: Array
    suffixes: list[str]

    @classmethod
    def of(cls, table: Table, column: int, most: int) -> Self:
        cells = table.values[:, column]
        kept = _commonest(np.bincount(cells[cells >= 0].astype(np.intp)), most)
        return cls(column, kept, [f"={table.spell(column, cell)}" for cell in kept])

    def encode(self, table: Table) -> Array:
        indicators: Array = table.values[:, [self.column]] == self.kept
        return indicators


@dataclass(frozen=True)
class _Words:
    column: int
    kept: list[str]

    @classmethod
    def of(cls, table: Table, column: int, most: int) -> Self:
        counter = CountVectorizer(binary=True, token_pattern=WORD.pattern)
        # The one word more keeps the vocabulary from being empty, and is too rare to be kept.
        counts = counter.fit_transform([*_texts(table, column), "qq"]).sum(axis=0)
        return cls(column, counter.get_feature_names_out()[_commonest(np.ravel(counts), most)])

    @property
    def suffixes(self) -> list[str]:
        return [f" has {word}" for word in self.kept]

    def encode(self, table: Table) -> Array:
        if not len(self.kept):
            return np.empty((len(table), 0))
        counter = CountVectorizer(vocabulary=self.kept, token_pattern=WORD.pattern, dtype=np.int32)
        present: Array = (counter.transform(_texts(table, self.column)) > 0).toarray()
        return present


def _texts(table: Table, column: int) -> list[str]:
    texts = table.categories(column)
    return ["" if np.isnan(cell) else str(texts[int(cell)]) for cell in table.values[:, column]]


def _commonest(counts: Array, most: int) -> Array:
    order = np.argsort(-counts, kind="stable")[:most]
    return np.sort(order[counts[order] > 1])
