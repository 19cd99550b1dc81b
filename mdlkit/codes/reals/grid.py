"""Real values as the nearest multiples of a precision, which a code for integers then sends."""

from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from typing import Any, cast

import numpy as np
from bitarray import bitarray

from ..._support.checks import Array
from ..bulk.blocks import BlockCode, kernels
from ..core.code import Code, Steps
from ..integers.numbers import real

_real = lru_cache(maxsize=64, typed=True)(real)


def as_floats(given: Any) -> Array:
    """Real numbers of any type. Text and complex numbers raise TypeError or ValueError."""
    values = np.asarray(given)
    return values.astype(
        float, casting="unsafe" if values.dtype == object else "same_kind", copy=False
    )


class Grid:
    """The multiples of `precision`. Values round to them as they do in `real`."""

    def __init__(self, precision: float) -> None:
        self._real = cast(Any, _real(precision) if isinstance(precision, Real) else real(precision))
        self.precision = float(self._real.step)
        #: What stands for the grid in the `_definition` of a code.
        self.definition = self._real.step

    def index(self, x: Any) -> int:
        """Which multiple is nearest."""
        return int(self._real._inward(x))

    def value(self, index: int) -> float:
        """That multiple as a float; `DecodeError` if no float rounds to it."""
        return float(self._real._outward(index))

    def indices(self, x: Any, n: int) -> Array:
        """The `index` of `n` values: as int64, or as Python ints if any needs more."""
        if (
            type(x) is np.ndarray
            and (x.dtype, x.shape) == (float, (n,))
            and self.precision > 1e-290
        ):
            values, indices = np.require(x, requirements=["C", "W"]), np.empty(n, np.int64)
            if kernels("densities").round_all(values, self.precision, indices):
                return indices
        return self._real._inward_all(x, n)  # type: ignore[no-any-return]

    def values(self, indices: Array) -> Array:
        """The `value` of each index."""
        return self._real._outward_all(indices)  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and bool(self._real == other._real)

    def __hash__(self) -> int:
        return hash(self.precision)


@dataclass(frozen=True, repr=False)
class OnGrid(BlockCode[Array]):
    """`n` reals, whose indices on the `grid` are sent by the code `integers`."""

    integers: Code[Array]
    grid: Grid
    n: int
    #: The call that made the code, as text and as its `_definition`.
    call: str = field(compare=False)
    definition: Any = field(compare=False)
    _rounds = _is_arithmetic = True

    @property
    def _is_block(self) -> bool:
        return self.integers._is_block

    @property
    def _size(self) -> int:
        return self.integers._size

    @property
    def _definition(self) -> Any:
        return self.definition

    def _indices(self, x: Any) -> Array:
        return self.grid.indices(x, self.n)

    def _member(self, x: Any) -> Array:
        return self.grid.values(self._indices(x))

    def _cost(self, x: Array) -> float:
        return self.integers._cost(self._indices(x))

    def codelength(self, x: Any, *, limit: int | None = None) -> float:
        return self.integers.codelength(self._indices(x), limit=limit)

    def _steps(self) -> Steps[Array]:
        return self.grid.values((yield self.integers, lambda x: self._indices(x)))

    def _pack(self, x: Any) -> bitarray:
        return self.integers._pack(self._indices(x))

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        indices, end = self.integers._unpack(bits, start)
        return self.grid.values(indices), end

    def __repr__(self) -> str:
        return self.call
