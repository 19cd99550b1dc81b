"""Codes for class labels: with no features at all, and as corrections to predictions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import gmpy2
import numpy as np

from ..._support.checks import show, whole
from ..bulk.blocks import as_symbols
from ..core.choices import one_of
from ..core.code import Code, Steps
from ..core.language import named, reject
from ..counting.enumerative import check_countable, check_rank, subset
from ..counting.logarithms import log_binomial
from ..counting.numbering import from_digits, to_digits
from ..integers.classic import elias_omega
from ..integers.numbers import from_zero
from .memoryless import kt, kt_bits

_COUNT = from_zero(elias_omega())


def error_list(n: int, n_classes: int = 2) -> "ErrorList":
    """For each of `n` rows, 0 if the prediction is right, else ``(label - prediction) % k``.

    It sends the number m of errors as ``m + 1`` in Elias omega, their positions in
    ``log2 C(n, m)`` bits, and each correction in ``log2(k - 1)`` (after Saxena, 1991, 4.1.2).

    Examples
    --------
    >>> code = error_list(8)
    >>> code.codelength([0, 0, 1, 0, 0, 0, 0, 0]), code.rank([0, 0, 1, 0, 0, 0, 0, 0])
    (6.0, 3)
    """
    return ErrorList(whole(n, "n"), whole(n_classes, "n_classes", 1))


def error_list_bits(n: int, errors: int, n_classes: int = 2) -> float:
    """The codelength of any error list with that many errors."""
    corrections = errors * math.log2(n_classes - 1) if errors else 0.0
    return _COUNT._cost(int(errors)) + log_binomial(n, errors) + corrections


def label_code(n: int, n_classes: int = 2) -> Code[tuple[int, ...]]:
    """`n` labels with no features at all: the code `kt`, whose length is `baseline_bits`.

    Examples
    --------
    >>> round(label_code(4).codelength([0, 0, 0, 1]), 3)
    4.678
    """
    return kt(n, whole(n_classes, "n_classes", 1))


def label_bits(counts: Sequence[int]) -> float:
    """The codelength under `label_code` of any labels with these counts for each class."""
    return kt_bits(counts, len(counts))


@dataclass(frozen=True, repr=False)
class ErrorList(Code[tuple[int, ...]]):
    """The code that `error_list` gives.

    Ranks go by the number of errors, then their positions, then their corrections.
    """

    n: int
    n_classes: int
    _has_cost = True

    @property
    def total(self) -> int:
        """The number of error lists."""
        check_countable(self, self.n * math.log2(self.n_classes))
        return int(gmpy2.mpz(self.n_classes) ** self.n)

    def rank(self, x: Any) -> int:
        """The number of `x`, in ``range(total)``."""
        errors = self._member(x)
        m = len(rows := np.flatnonzero(errors))
        fewer = sum(count for _, count in zip(range(m), self._counts(), strict=False))
        digits = [subset(self.n, m).rank(tuple(rows.tolist())), *(errors[rows] - 1).tolist()]
        return int(fewer) + from_digits(digits, self._radices(m))

    def unrank(self, rank: int) -> tuple[int, ...]:
        """The error list with that number."""
        rank, m = check_rank(rank, self.total), 0
        for count in self._counts():
            if rank < count:
                break
            rank, m = rank - count, m + 1
        positions, *corrections = to_digits(rank, self._radices(m))
        errors = [0] * self.n
        for row, correction in zip(subset(self.n, m).unrank(positions), corrections, strict=True):
            errors[row] = correction + 1
        return tuple(errors)

    def _counts(self) -> Iterator[Any]:
        """How many lists have no error, one error, and so on."""
        count = gmpy2.mpz(1)
        for m in range(self.n + 1):
            yield count
            count = count * (self.n - m) * (self.n_classes - 1) // (m + 1)

    def _radices(self, m: int) -> list[int]:
        return [subset(self.n, m).total, *[self.n_classes - 1] * m]

    @property
    def _size(self) -> int:
        return self.n

    def _member(self, x: Any) -> Any:
        return as_symbols(x, self.n, self.n_classes)

    def _cost(self, x: Any) -> float:
        return error_list_bits(self.n, int(np.count_nonzero(x)), self.n_classes)

    def _steps(self) -> Steps[tuple[int, ...]]:
        m = yield _COUNT, named("count", np.count_nonzero)
        if m > (self.n if self.n_classes > 1 else 0):
            reject("more errors than rows")
        errors = [0] * self.n
        wrong = one_of(range(1, self.n_classes)) if self.n_classes > 2 else None
        for row in (yield subset(self.n, m), named("positions", np.flatnonzero)):
            errors[row] = 1 if wrong is None else (yield wrong, row)
        return tuple(errors)

    @property
    def _definition(self) -> Any:
        return "error_list", self.n, self.n_classes

    def __repr__(self) -> str:
        return f"error_list({show(self.n)}, {show(self.n_classes)})"
