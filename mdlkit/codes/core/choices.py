"""The elementary choices: a flag, one of some options, and raw bits."""

import math
import operator
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np

from ..._support.checks import show
from .code import Choice, Ranked, bits_for

T = TypeVar("T")


@lru_cache(maxsize=256)
def flag(p: float | Fraction = 0.5) -> Choice[bool]:
    """True, with probability `p`, or False.

    Examples
    --------
    >>> flag().encode(True), flag(0.125).codelength(True)
    (frozenbitarray('1'), 3.0)
    """
    true, total = _ratio(p, "p")
    if true > total:
        raise ValueError(f"p must be between 0 and 1, not {show(p)}")
    return _Flag(p, total - true, true)


def one_of(options: Iterable[T], weights: Iterable[float] | None = None) -> Choice[T]:
    """One of some distinct, hashable options: equally likely, or in proportion to `weights`.

    A `range` of any size costs no memory. Of a mapping, the keys are the options and the values
    are ignored; `categorical` takes them as weights. `weights` go in order, or by option if they
    are a mapping or a Series whose index holds the options.

    Examples
    --------
    >>> one_of("abcd").codelength("c"), one_of("abc", [2, 1, 1]).codelength("a")
    (2.0, 1.0)
    """
    is_column = weights is not None and hasattr(options, "iloc")  # two columns go row by row
    if type(options) is not tuple:
        if type(options) is range and options and weights is None:
            return _Integers(options)  # type: ignore[return-value]
        if isinstance(options, set | frozenset):
            raise TypeError("options must have a fixed order, which a set lacks; sort them")
        options = tuple(options.tolist() if hasattr(options, "tolist") else options)
    if weights is None:
        return _Equal(options)
    series: Any = weights
    if hasattr(series, "iloc") and not is_column and set(series.index) == set(options):
        weights = series.to_dict()
    if isinstance(weights, Mapping):
        if weights.keys() != set(options):
            odd = next(x for x in (*options, *weights) if (x in weights) != (x in options))
            raise ValueError(
                f"options and weights must have the same keys, but {show(odd)} differs"
            )
        weights = [weights[option] for option in options]
    return Weighted(options, integer_weights(weights))


def integer_weights(weights: Iterable[Any], name: str = "weights") -> tuple[int, ...]:
    """The smallest integers in exactly the given proportions, the same on every machine."""
    ratios = [_ratio(weight, name) for weight in weights]
    scale = math.lcm(*[below for _, below in ratios])
    scaled = [above * (scale // below) for above, below in ratios]
    if not (common := math.gcd(*scaled)):
        raise ValueError(f"{name} must not be empty or all zero")
    return tuple([weight // common for weight in scaled])


def as_integer(x: Any) -> int:
    """`x` as a Python int, for the `_member` of a code of integers."""
    try:
        return operator.index(x)
    except TypeError:
        if isinstance(x, np.bool_):
            return int(x)
        raise ValueError(f"{show(x)} is not an integer") from None


def _ratio(weight: Any, name: str) -> tuple[int, int]:
    try:
        if hasattr(weight, "as_integer_ratio"):
            above, below = weight.as_integer_ratio()
        else:  # NumPy's integers and sympy's rationals
            above, below = weight.numerator, weight.denominator
    except AttributeError:
        raise TypeError(f"{name} must be numeric, but holds {show(weight)}") from None
    except (OverflowError, ValueError):
        raise ValueError(f"{name} must be finite, but holds {show(weight)}") from None
    if above < 0:
        raise ValueError(f"{name} must not be negative, but holds {show(weight)}")
    return int(above), int(below)


class _Listed(Choice[T]):
    """A choice among options that are spelled out.

    Languages make one at every node, so these classes use slots, which are quicker to fill
    than a frozen dataclass, and skip the dictionary where scanning is as fast.
    """

    __slots__ = ("_index", "_options")
    _size = 1
    _is_block = False
    _name = "one_of"
    least_bits = 0.0

    def __init__(self, options: tuple[T, ...]) -> None:
        self._options, count = options, len(options)
        try:
            self._index = dict(zip(options, range(count), strict=True)) if count > 24 else None
            distinct = len(self._index or set(options))
        except TypeError as error:
            raise TypeError(f"options must be hashable: {error}") from None
        if distinct != count:
            twice = Counter(options).most_common(1)[0][0]
            raise ValueError(f"options must be distinct, but {show(twice)} is repeated")
        if not count:
            raise ValueError("options must not be empty")

    def _position(self, x: Any) -> int:
        try:
            if self._index:
                return self._index[x]
            return self._options.index(x)
        except (KeyError, TypeError, ValueError):
            if isinstance(x, list) or (isinstance(x, np.ndarray) and x.ndim):
                return self._position(tuple(x))
            raise ValueError(f"{show(x)} is not one of {show(self._options)}") from None

    @property
    def _definition(self) -> Any:
        return "one_of", self._options, getattr(self, "_weights", None)

    def __eq__(self, other: Any) -> bool:
        same = type(self) is type(other) and self._options == other._options
        return same and getattr(self, "_bounds", None) == getattr(other, "_bounds", None)

    def __hash__(self) -> int:
        return hash(self._options)


class _Equal(_Listed[T], Ranked[T]):
    __slots__ = ()

    @property
    def total(self) -> int:
        return len(self._options)

    @property
    def _shortest(self) -> float:
        return math.log2(self.total)

    def rank(self, x: T) -> int:
        return self._position(x)

    def unrank(self, rank: int) -> T:
        return self._options[rank]

    def _member(self, x: Any) -> T:
        return self._options[self._position(x)]

    def _cost(self, x: T) -> float:
        return math.log2(len(self._options))

    def __repr__(self) -> str:
        return f"one_of({show(self._options)})"


class Weighted(_Listed[T]):
    """Options with integer weights."""

    __slots__ = ("_bounds", "_weights")

    def __init__(self, options: tuple[T, ...], weights: tuple[int, ...]) -> None:
        super().__init__(options)
        if len(weights) != len(options):
            raise ValueError(f"there are {len(options)} options, but {len(weights)} weights")
        self._weights = weights
        self._bounds = (0, *accumulate(weights))

    @property
    def total(self) -> int:
        return self._bounds[-1]

    @property
    def _shortest(self) -> float:
        return bits_for(max(self._weights), self.total)

    def span(self, x: T) -> tuple[int, int]:
        i = self._position(x)
        return self._bounds[i], self._bounds[i + 1]

    def find(self, slot: int) -> tuple[T, int, int]:
        i = bisect_right(self._bounds, slot) - 1
        return self._options[i], self._bounds[i], self._bounds[i + 1]

    def tiers(self) -> Iterable[tuple[int, int, Iterable[T] | None]]:
        return [(w, 1, (x,)) for w, x in zip(self._weights, self._options, strict=True)]

    def _member(self, x: Any) -> T:
        i = self._position(x)
        if not self._weights[i]:
            raise ValueError(f"{show(x)} has probability 0")
        return self._options[i]

    def _cost(self, x: T) -> float:
        return bits_for(self._weights[self._position(x)], self._bounds[-1])

    def __repr__(self) -> str:
        return f"one_of({show(self._options)}, weights={show(self._weights)})"


class _Flag(Weighted[bool]):
    __slots__ = ("_costs", "_p")
    _name = "flag"

    def __init__(self, p: Any, false: int, true: int) -> None:
        super().__init__((False, True), (false, true))
        self._p = p
        self._costs = [bits_for(w, false + true) if w else math.inf for w in (false, true)]

    def _member(self, x: Any) -> bool:
        return x if type(x) is bool and self._weights[x] else super()._member(x)

    def _cost(self, x: bool) -> float:
        return self._costs[x]

    def __repr__(self) -> str:
        return "flag()" if self._p == 0.5 else f"flag({show(self._p)})"


class _Integers(_Equal[int]):
    __slots__ = ("_count",)
    _options: Any

    def __init__(self, options: range) -> None:
        self._options = options
        self._count = options.index(options[-1]) + 1  # len() stops at 2**63

    @property
    def total(self) -> int:
        return self._count

    def _position(self, x: Any) -> int:
        position: int = self._options.index(self._member(x))
        return position

    def _member(self, x: Any) -> int:
        if isinstance(x, float | np.floating) and x.is_integer():
            x = int(x)  # as in a list of the same options
        if (number := as_integer(x)) not in self._options:
            raise ValueError(f"{show(x)} is not in {show(self._options)}")
        return number

    def _cost(self, x: int) -> float:
        return math.log2(self._count)


@dataclass(frozen=True)
class Bits(Ranked[int]):
    """A number of `width` binary digits. Limits see the width before ``2**width`` is built."""

    width: int

    @property
    def total(self) -> int:
        return 1 << self.width

    @property
    def least_bits(self) -> float:
        return self.width

    @property
    def _size(self) -> int:
        return self.width

    def rank(self, x: int) -> int:
        return self._member(x)

    def unrank(self, rank: int) -> int:
        return int(rank)

    def _member(self, x: Any) -> int:
        if (number := as_integer(x)) >> self.width:
            raise ValueError(f"{show(x)} does not fit in {self.width} bits")
        return number

    def _cost(self, x: int) -> float:
        return float(self.width)
