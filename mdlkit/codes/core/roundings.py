"""The values that codes rounded during a walk, in which sender and receiver may differ."""

from typing import Any

import numpy as np


class Roundings:
    """Pairs ``(given, received)``. Arrays stay whole unless their cells are asked about."""

    __slots__ = ("_arrays", "_numbers")

    def __init__(self) -> None:
        self._numbers: set[tuple[Any, Any]] = set()
        self._arrays: set[tuple[Any, Any]] = set()

    def add(self, given: Any, received: Any) -> None:
        """Note a number, or an array of them, with what the receiver gets."""
        if pair := _frozen(given, received):
            self._arrays.add(pair)
        else:
            self._add_each(given, received)

    def covers(self, given: Any, received: Any) -> bool:
        """Whether these two arrays are known to have been rounded as a whole."""
        return bool(self._arrays) and _frozen(given, received) in self._arrays

    def __contains__(self, pair: tuple[Any, Any]) -> bool:
        return pair in self._numbers or pair in self.numbers()

    def numbers(self) -> set[tuple[Any, Any]]:
        """Every pair of numbers, those in arrays included."""
        while self._arrays:
            self._add_each(*(np.frombuffer(data, dtype) for data, dtype, _ in self._arrays.pop()))
        return self._numbers

    def _add_each(self, given: Any, received: Any) -> None:
        pairs = zip(np.ravel(given).tolist(), np.ravel(received).tolist(), strict=True)
        self._numbers.update(pairs)


def _frozen(given: Any, received: Any) -> tuple[Any, ...] | None:
    """Hashable copies of two arrays of numbers; None for anything else."""
    if not (_holds_numbers(received) and _holds_numbers(given)):
        return None
    arrays = np.asarray(given), np.asarray(received)
    plain = all(array.dtype.kind in "iuf" for array in arrays)
    return tuple((a.tobytes(), a.dtype, a.shape) for a in arrays) if plain else None


def _holds_numbers(x: Any) -> bool:
    """Whether `x` is an array, or becomes one with no loss."""
    if isinstance(x, list | tuple):
        return set(map(type, x)) == {float}
    return bool(getattr(x, "ndim", 0))
