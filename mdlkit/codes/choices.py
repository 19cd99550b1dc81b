"""The elementary choices: a flag, one of some options, and raw bits."""

import math
import operator
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from numbers import Rational
from typing import Any, TypeVar

from .._support.checks import show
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
    chance = _exact(p, "p")
    if chance > 1:
        raise ValueError(f"p must be between 0 and 1, not {show(p)}")
    call = "flag()" if chance == 0.5 else f"flag({show(p)})"
    return Weighted((False, True), integer_weights([1 - chance, chance]), call)


def one_of(options: Iterable[T], weights: Iterable[float] | None = None) -> Choice[T]:
    """One of some distinct, hashable options: equally likely, or in proportion to `weights`.

    A `range` of any size costs no memory.

    Examples
    --------
    >>> one_of("abcd").codelength("c"), one_of("abc", [2, 1, 1]).codelength("a")
    (2.0, 1.0)
    """
    if isinstance(options, set | frozenset):
        raise TypeError("options must have a fixed order, which a set lacks; sort them")
    if weights is not None:
        options = tuple(options)
        if isinstance(weights, Mapping):
            weights = [weights.get(option, 0) for option in options]
        return Weighted(options, integer_weights(weights))
    if isinstance(options, range) and options:
        return _Integers(options)  # type: ignore[return-value]
    return _Equal(tuple(options))


def integer_weights(weights: Iterable[Any], name: str = "weights") -> tuple[int, ...]:
    """The smallest integers in exactly the given proportions, the same on every machine."""
    exact = [_exact(weight, name) for weight in weights]
    scale = math.lcm(*(weight.denominator for weight in exact))
    scaled = [weight.numerator * (scale // weight.denominator) for weight in exact]
    if not (common := math.gcd(*scaled)):
        raise ValueError(f"{name} must not be empty or all zero")
    return tuple(weight // common for weight in scaled)


def as_integer(x: Any) -> int:
    """`x` as a Python int, for the `_member` of a code of integers."""
    try:
        return operator.index(x)
    except TypeError:
        raise ValueError(f"{show(x)} is not an integer") from None


def _exact(weight: Any, name: str) -> Fraction:
    try:
        if isinstance(weight, Rational):
            exact = Fraction(int(weight.numerator), int(weight.denominator))
        else:
            exact = Fraction(*weight.as_integer_ratio())
    except AttributeError:
        raise TypeError(f"{name} must be numeric, but holds {show(weight)}") from None
    except (OverflowError, ValueError):
        raise ValueError(f"{name} must be finite, but holds {show(weight)}") from None
    if exact < 0:
        raise ValueError(f"{name} must not be negative, but holds {show(weight)}")
    return exact


class _Listed(Choice[T]):
    """A choice among options that are spelled out. Languages make one at every node."""

    _size = 1
    _is_block = False
    least_bits = 0.0

    def __init__(self, options: tuple[T, ...]) -> None:
        self._options = options
        try:
            self._index = {option: i for i, option in enumerate(options)}
        except TypeError as error:
            raise TypeError(f"options must be hashable: {error}") from None
        if len(self._index) != len(options):
            twice = next(x for i, x in enumerate(options) if self._index[x] != i)
            raise ValueError(f"options must be distinct, but {show(twice)} is repeated")
        if not options:
            raise ValueError("options must not be empty")

    def _position(self, x: Any) -> int:
        try:
            return self._index[x]
        except (KeyError, TypeError):
            raise ValueError(f"{show(x)} is not one of {show(self._options)}") from None

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._options)


class _Equal(_Listed[T], Ranked[T]):
    @property
    def total(self) -> int:
        return len(self._options)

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
    """Options with integer weights. `call` is the repr, where a factory has its own."""

    def __init__(
        self, options: tuple[T, ...], weights: tuple[int, ...], call: str | None = None
    ) -> None:
        super().__init__(options)
        if len(weights) != len(options):
            raise ValueError(f"there are {len(options)} options, but {len(weights)} weights")
        self._weights = weights
        self._bounds = (0, *accumulate(weights))
        self._costs = [bits_for(w, self._bounds[-1]) if w else math.inf for w in weights]
        self._call = call

    @property
    def total(self) -> int:
        return self._bounds[-1]

    def span(self, x: T) -> tuple[int, int]:
        i = self._position(x)
        return self._bounds[i], self._bounds[i + 1]

    def find(self, slot: int) -> tuple[T, int, int]:
        i = bisect_right(self._bounds, slot) - 1
        return self._options[i], self._bounds[i], self._bounds[i + 1]

    def _member(self, x: Any) -> T:
        i = self._position(x)
        if not self._weights[i]:
            raise ValueError(f"{show(x)} has probability 0")
        return self._options[i]

    def _cost(self, x: T) -> float:
        return self._costs[self._index[x]]

    def __repr__(self) -> str:
        return self._call or f"one_of({show(self._options)}, weights={show(self._weights)})"


@dataclass(frozen=True, repr=False)
class _Integers(Ranked[int]):
    options: range

    @property
    def total(self) -> int:
        return self.options.index(self.options[-1]) + 1  # len() stops at 2**63

    def rank(self, x: int) -> int:
        return self.options.index(self._member(x))

    def unrank(self, rank: int) -> int:
        return self.options[rank]

    def _member(self, x: Any) -> int:
        if (number := as_integer(x)) not in self.options:
            raise ValueError(f"{show(x)} is not in {show(self.options)}")
        return number

    def _cost(self, x: int) -> float:
        return math.log2(self.total)

    def __repr__(self) -> str:
        return f"one_of({show(self.options)})"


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
