"""Arithmetic coding with a model that the user writes."""

import inspect
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import show, whole
from ..bulk.blocks import as_integers
from ..core.choices import integer_weights
from ..core.code import Code, Steps
from .weights import Counts


def adaptive(model: Callable[..., Any], n: int) -> Code[tuple[int, ...]]:
    """`n` symbols from 0, 1, ..., each coded with weights that depend on those before it.

    Parameters
    ----------
    model
        A function from the symbols so far (a read-only array) to the weights of the next one.
        A model with a state is a generator function instead: it yields weights, and each
        ``yield`` returns the symbol that came. Either must give the receiver the same weights.
    n

    Examples
    --------
    >>> def laplace():
    ...     counts = [1, 1]
    ...     while True:
    ...         symbol = yield counts
    ...         counts[symbol] += 1
    >>> adaptive(laplace, 3).codelength([1, 1, 1])
    2.0
    >>> def sticky(past):
    ...     return [1, 7] if len(past) and past[-1] else [1, 1]
    >>> adaptive(sticky, 2).codelength([1, 0])
    4.0
    """
    if not callable(model):
        raise TypeError(f"model must be a function or a generator function, not {show(model)}")
    return _Adaptive(model, whole(n, "n"))


@dataclass(frozen=True, repr=False)
class _Adaptive(Code[tuple[int, ...]]):
    model: Callable[..., Any]
    n: int

    @property
    def _size(self) -> int:
        return self.n

    def _member(self, x: Any) -> tuple[int, ...]:
        return tuple(as_integers(x, self.n).tolist())

    def _steps(self) -> Steps[tuple[int, ...]]:
        model = self.model() if inspect.isgeneratorfunction(self.model) else self._from_history()
        symbols: list[int] = []
        for i in range(self.n):
            try:
                weights = model.send(symbols[-1] if i else None)
            except StopIteration:
                raise ValueError(f"the model stopped after {i} of {self.n} symbols") from None
            if isinstance(weights, Mapping) or not isinstance(weights, Iterable):
                raise TypeError(f"the model must give a sequence of weights, not {show(weights)}")
            weights = weights.tolist() if isinstance(weights, np.ndarray) else weights
            symbols.append((yield Counts(integer_weights(weights, f"the weights of item {i}")), i))
        return tuple(symbols)

    def _from_history(self) -> Generator[Any, Any, None]:
        history = np.empty(self.n, np.int64)
        shown = history.view()
        shown.flags.writeable = False
        for i in range(self.n):
            history[i] = yield self.model(shown[:i])

    @property
    def _definition(self) -> Any:
        return "adaptive", self.n

    def __repr__(self) -> str:
        return (
            f"adaptive({getattr(self.model, '__name__', None) or show(self.model)}, {show(self.n)})"
        )
