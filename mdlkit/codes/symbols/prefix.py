"""Prefix codes for a finite alphabet: from codewords, from lengths and from weights."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from bitarray import bitarray, frozenbitarray

from ..._support.checks import Array, show, whole
from ..analysis.decodability import find_prefix
from ..analysis.kraft import kraft_sum, whole_length
from ..bulk.blocks import Repeated
from ..bulk.codewords import Tables, Words
from ..bulk.kernels.constants import LONGEST_IN_TABLE, Kind
from ..core.choices import integer_weights
from ..core.coder import as_bits
from ..core.errors import DecodeError
from .alphabet import Alphabet, SymbolCode
from .weights import simplest

#: A codeword as (its bits as a number, its length); None for a symbol that has none.
Word = tuple[int, int] | None


def prefix_code(words: Mapping[Any, Any] | Iterable[Any]) -> "PrefixCode":
    """The code with these codewords, for the keys of a mapping or for 0, 1, ...

    Examples
    --------
    >>> prefix_code({"a": "0", "b": "10", "c": "11"}).decode("10")
    'b'
    """
    alphabet, given = Alphabet.of(words, "words")
    texts = [_as_text(word) for word in given]
    if not texts:
        raise ValueError("words must not be empty")
    if pair := find_prefix(texts):
        i = texts.index(pair[0])
        j = next(j for j, text in enumerate(texts) if text == pair[1] and j != i)
        raise ValueError(
            f"the words are not prefix-free: {show(pair[0])} (for {show(alphabet.symbols[i])}) "
            f"starts {show(pair[1])} (for {show(alphabet.symbols[j])})"
        )
    return PrefixCode(alphabet, [(int("0" + text, 2), len(text)) for text in texts])


def prefix_code_from_lengths(lengths: Mapping[Any, int] | Iterable[int]) -> "PrefixCode":
    """The canonical code with these lengths (RFC 1951). It exists if Kraft's inequality holds.

    Shorter codewords come first, and symbols of one length go in order.

    Examples
    --------
    >>> prefix_code_from_lengths([2, 1, 2])
    prefix_code(['10', '0', '11'])
    """
    alphabet, given = Alphabet.of(lengths, "lengths")
    checked = [whole_length(length) for length in given]
    if not checked:
        raise ValueError("lengths must not be empty")
    if (total := kraft_sum(checked)) > 1:
        hint = "; to leave a symbol out, pass a mapping without it" if 0 in checked else ""
        raise ValueError(
            f"no prefix code has these lengths: their Kraft sum is {float(total):.6g}, "
            f"which is more than 1{hint}"
        )
    return _canonical(alphabet, dict(enumerate(checked)))


def huffman(
    weights: Mapping[Any, float] | Iterable[float], max_length: int | None = None
) -> "PrefixCode":
    """The canonical prefix code of least expected length (Huffman, 1952).

    With `max_length`, the best code that has no longer codeword, by package-merge (Larmore and
    Hirschberg, 1990). A symbol of weight 0 gets no codeword, and a lone symbol the empty one.

    Examples
    --------
    >>> huffman({"a": 8, "b": 4, "c": 2, "d": 1})
    prefix_code({'a': '0', 'b': '10', 'c': '110', 'd': '111'})
    >>> huffman([8, 4, 2, 1], max_length=2)
    prefix_code(['00', '01', '10', '11'])
    """
    alphabet, given = Alphabet.of(weights, "weights")
    exact = integer_weights(given)
    # Among equal weights, an earlier symbol never gets the longer codeword.
    order = sorted((i for i in reversed(range(len(exact))) if exact[i]), key=exact.__getitem__)
    rising = [exact[i] for i in order]
    lengths = _huffman_lengths(rising)
    if max_length is not None and lengths[0] > (most := whole(max_length, "max_length")):
        if len(order) > 1 << most:
            raise ValueError(f"max_length={most} is too short for {len(order):,} symbols")
        lengths = _limited_lengths(rising, most)
    return _canonical(alphabet, dict(zip(order, lengths, strict=True)))


def shannon_code(p: Mapping[Any, float] | Iterable[float]) -> "PrefixCode":
    """Shannon's code (1948): ``ceil(-log2 p)`` binary digits of the mass of likelier symbols.

    Examples
    --------
    >>> shannon_code([0.5, 0.3, 0.2])
    prefix_code(['0', '10', '110'])
    """
    alphabet, given = Alphabet.of(p, "p")
    # Read as binary floats, 0.25 among tenths can fall just short of a quarter and cost a bit.
    exact = integer_weights(map(simplest, given), "p")
    words: list[Word] = [None] * len(exact)
    before, total = 0, sum(exact)
    for i in sorted(range(len(exact)), key=exact.__getitem__, reverse=True):
        if exact[i]:
            length = ((total - 1) // exact[i]).bit_length()
            words[i], before = ((before << length) // total, length), before + exact[i]
    return PrefixCode(alphabet, words)


class PrefixCode(SymbolCode):
    """A codeword for each symbol."""

    def __init__(self, alphabet: Alphabet, words: Sequence[Word]) -> None:
        self._alphabet, self._words = alphabet, tuple(words)
        self._costs = np.array([word[1] if word else np.inf for word in words], float)
        self._longest = max(word[1] for word in words if word)

    @property
    def codewords(self) -> dict[Any, frozenbitarray]:
        """The codeword of each symbol that has one."""
        pairs = zip(self._alphabet.symbols, self._words, strict=True)
        return {symbol: frozenbitarray(_text(word), "big") for symbol, word in pairs if word}

    @property
    def total(self) -> int:
        return 1 << self._longest

    def span(self, x: Any) -> tuple[int, int]:
        return self._span(self._index(x))

    def find(self, slot: int) -> tuple[Any, int, int]:
        place = bisect_right(self._in_order, (slot, np.inf)) - 1
        start, stop, i = self._in_order[place]
        if not start <= slot < stop:
            raise DecodeError("the bits start no codeword")
        return self._alphabet.symbols[i], start, stop

    def tiers(self) -> Iterable[tuple[int, int, Iterable[Any] | None]]:
        widths = sorted((start - stop, start, i) for start, stop, i in self._in_order)
        yield self.total + sum(width for width, _, _ in widths), 1, None
        for width, group in groupby(widths, key=lambda entry: entry[0]):
            symbols = [self._alphabet.symbols[i] for _, _, i in group]
            yield -width, len(symbols), symbols

    def _span(self, i: int) -> tuple[int, int]:
        value, length = self._words[i]  # type: ignore[misc]
        return value << self._longest - length, value + 1 << self._longest - length

    @cached_property
    def _in_order(self) -> list[tuple[int, int, int]]:
        return sorted((*self._span(i), i) for i, word in enumerate(self._words) if word)

    def _block(self, n: int) -> Repeated:
        return Words(self, n) if self._longest else _Silent(self, n)

    @cached_property
    def _tables(self) -> Tables:
        short = (w if w and w[1] <= LONGEST_IN_TABLE else (0, 0) for w in self._words)
        return Tables(Kind.LISTED, words=np.array([v << 8 | n for v, n in short], np.uint64))

    @property
    def _definition(self) -> Any:
        return "prefix_code", {symbol: word.to01() for symbol, word in self.codewords.items()}

    def __repr__(self) -> str:
        return f"prefix_code({self._alphabet.shown([w and _text(w) for w in self._words[:99]])})"

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, PrefixCode) and self._words == other._words
        return same and self._alphabet == other._alphabet  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash(self._words)


class _Silent(Repeated):
    """Copies of a lone symbol, whose codeword is empty."""

    def _pack(self, x: Any) -> bitarray:
        self._member(x)
        return bitarray(endian="big")

    def _unpack(self, bits: bitarray, start: int) -> tuple[Array, int]:
        return np.full(self.n, self.code.find(0)[0]), start


def _as_text(word: Any) -> str:
    try:
        return as_bits(word).to01()
    except (TypeError, ValueError) as error:
        raise type(error)(f'a codeword must be bits such as "010", not {show(word)}') from None


def _text(word: tuple[int, int]) -> str:
    return f"{word[0] | 1 << word[1]:b}"[1:]


def _canonical(alphabet: Alphabet, lengths: dict[int, int]) -> PrefixCode:
    words: list[Word] = [None] * len(alphabet.symbols)
    value = previous = 0
    for length, i in sorted((length, i) for i, length in lengths.items()):
        value <<= length - previous
        words[i], value, previous = (value, length), value + 1, length
    return PrefixCode(alphabet, words)


def _huffman_lengths(rising: list[int]) -> list[int]:
    """Merge the two lightest. A tie goes to the older node, which keeps the longest word short."""
    heap = [(weight, node) for node, weight in enumerate(rising)]
    parents = [0] * (2 * len(rising) - 1)
    for node in range(len(rising), len(parents)):
        weight, a = heapq.heappop(heap)
        _, b = heapq.heapreplace(heap, (weight + heap[0][0], node))
        parents[a] = parents[b] = node
    depths = [0] * len(parents)
    for node in reversed(range(len(parents) - 1)):
        depths[node] = depths[parents[node]] + 1
    return depths[: len(rising)]


def _limited_lengths(rising: list[int], most: int) -> list[int]:
    """Package-merge. Each level merges the symbols with pairs of items from the level below."""
    symbols = [2 * weight for weight in rising]  # even for a symbol, and odd for a pair
    levels, items = [], list[int]()
    for _ in range(most):
        pairs = [(a & ~1) + (b | 1) for a, b in zip(items[::2], items[1::2], strict=False)]
        items = sorted(symbols + pairs)
        levels.append(bitarray([item & 1 for item in items]))
    lengths, taken = np.zeros(len(rising), int), 2 * len(rising) - 2
    for is_pair in reversed(levels):
        lengths[: is_pair.count(0, 0, taken)] += 1
        taken = 2 * is_pair.count(1, 0, taken)
    return lengths.tolist()
