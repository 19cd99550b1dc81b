"""Whether a set of codewords can be told apart: at once, or at all."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import count, pairwise
from typing import Any, TypeAlias

from bitarray import bitarray

from ..._support.checks import show

#: A string of letters, or a tuple of them.
Word: TypeAlias = Any
Parse: TypeAlias = tuple[Word, ...]


def is_prefix_free(words: Iterable[Word]) -> bool:
    """Whether no word starts another. A repeated word starts its copy.

    Examples
    --------
    >>> is_prefix_free(["0", "10", "11"]), is_prefix_free(["0", "01", "11"])
    (True, False)
    """
    return find_prefix(as_words(words)) is None


def is_uniquely_decodable(words: Iterable[Word]) -> bool:
    """Whether no string splits into words in two ways (Sardinas and Patterson, 1953).

    Examples
    --------
    >>> is_uniquely_decodable(["0", "01", "11"]), is_uniquely_decodable(["0", "01", "10"])
    (True, False)
    """
    return two_parses(as_words(words)) is None


def find_ambiguity(words: Iterable[Word]) -> Word | None:
    """A shortest string that splits into words in two ways, or None if there is none.

    Examples
    --------
    >>> find_ambiguity(["1", "011", "01110", "1110", "10011"])
    '111011'
    """
    parses = two_parses(as_words(words))
    return None if parses is None else joined(parses[0])


def as_words(words: Iterable[Word]) -> list[Word]:
    """The words, or a mapping's values, as strings or else as tuples."""
    if isinstance(words, str | bytes | bitarray) or not isinstance(words, Iterable):
        raise TypeError(f"words must be a collection of codewords, not {show(words)}")
    found: list[Word] = []
    for word in words.values() if isinstance(words, Mapping) else words:
        if not isinstance(word, Iterable):
            raise TypeError(f'a codeword must be a string such as "010", not {show(word)}')
        word = word.to01() if isinstance(word, bitarray) else word
        found.append(str(word) if isinstance(word, str) else tuple(word))
    if len(set(map(type, found))) > 1:
        raise TypeError("the codewords must be all strings or all sequences, not a mixture")
    return found


def joined(parse: Parse) -> Word:
    """The string that some words spell."""
    letters = (letter for word in parse for letter in word)
    return "".join(letters) if isinstance(parse[0], str) else tuple(letters)


def find_prefix(words: list[Word]) -> tuple[Word, Word] | None:
    """A word and another that it starts. If there are any, two are neighbours in sorted order."""
    return next(((a, b) for a, b in pairwise(sorted(words)) if b[: len(a)] == a), None)


def two_parses(words: list[Word]) -> tuple[Parse, Parse] | None:
    """Two ways to split a shortest ambiguous string.

    Two parses race. The one ahead leaves a dangling suffix, which is all that the future
    depends on, so Dijkstra's search over those suffixes ends.
    """
    words = sorted(words)
    if words and not words[0]:
        return (words[0],), (words[0], words[0])
    if find_prefix(words) is None or find_prefix([word[::-1] for word in words]) is None:
        return None  # a prefix code reads from the front, and a suffix code from the back
    known, lengths = set(words), sorted(set(map(len, words)))
    order = count()
    # (letters so far, tie-break, dangling suffix, the parse ahead, the parse behind)
    heap: list[Any] = []
    least: dict[Word, int] = {}

    def longer_than(start: Word) -> Iterable[Word]:
        i = bisect_right(words, start)
        while i < len(words) and words[i][: len(start)] == start:
            yield words[i]
            i += 1

    def reach(size: int, suffix: Word, ahead: Any, behind: Any) -> None:
        if size < least.get(suffix, size + 1):
            least[suffix] = size
            heapq.heappush(heap, (size, next(order), suffix, ahead, behind))

    for a, following in pairwise(words):
        for b in [a] if a == following else longer_than(a):
            reach(len(b), b[len(a) :], (b, None), (a, None))
    while heap:
        size, _, suffix, ahead, behind = heapq.heappop(heap)
        if not suffix:
            return _unchained(ahead), _unchained(behind)
        if size > least[suffix]:
            continue
        for length in lengths[: bisect_right(lengths, len(suffix))]:
            if (word := suffix[:length]) in known:
                reach(size, suffix[length:], ahead, (word, behind))
        for word in longer_than(suffix):
            rest = word[len(suffix) :]
            reach(size + len(rest), rest, (word, behind), ahead)
    return None


def _unchained(chain: Any) -> Parse:
    words = []
    while chain is not None:
        word, chain = chain
        words.append(word)
    return tuple(reversed(words))
