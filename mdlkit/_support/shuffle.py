"""Random orders and seeds that are the same in every release of NumPy.

A stored message may depend on the order in which its rows were sent. NumPy promises the raw
stream of a bit generator, but not what the methods of `Generator` make of it. These functions
read that stream alone, and give the results of NumPy 2.0.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .checks import Array

_SEEDS = 2**31 - 1
#: Shorter shuffles take a few milliseconds in Python, which is far less than loading numba.
_COMPILED_FROM = 20_000


def permutation(random: np.random.Generator, items: int | np.integer[Any] | Array) -> Array:
    """A shuffled copy of an array, or of ``arange(items)``, by the method of Fisher and Yates.

    >>> permutation(np.random.default_rng(0), 5)
    array([2, 4, 3, 0, 1])
    """
    if isinstance(items, np.ndarray):
        return items[permutation(random, len(items))]
    last, small = int(items) - 1, items < _COMPILED_FROM
    if last >= 2**32:
        raise ValueError(f"at most 2**32 items can be shuffled, not {items}")
    order, swap = (list(range(items)), _swap) if small else (np.arange(items), _compiled())
    # Every place left needs at least one word, so no word is drawn that is not used.
    while last > 0:
        words, mask = _words(random.bit_generator, last), (1 << last.bit_length()) - 1
        last = swap(order, words.tolist() if small else words, last, mask)
    return np.asarray(order, np.intp)


def draw_seed(random: np.random.Generator) -> int:
    """A seed below ``2**31 - 1``, which every learner accepts, by Lemire's method."""
    while True:
        seed, rest = divmod(int(_words(random.bit_generator, 1)[0]) * _SEEDS, 2**32)
        if rest >= 2**32 % _SEEDS:
            return seed


def _words(source: np.random.BitGenerator, count: int) -> Array:
    """The next `count` 32-bit words: the low half of each raw word, and then its high half."""
    before: Any = source.state
    if "has_uint32" not in before:  # the raw words of MT19937 have 32 bits
        return source.random_raw(count).astype(np.uint32)
    spare = before["has_uint32"]
    fresh = source.random_raw((count - spare + 1) // 2).astype("<u8", copy=False).view("<u4")
    words = np.concatenate([np.full(spare, before["uinteger"], np.uint32), fresh])
    source.state = {**source.state, "has_uint32": len(words) - count, "uinteger": int(words[-1])}
    return words[:count]


def _swap(order: Any, words: Any, last: int, mask: int) -> int:
    """Fill places from `last` downwards, skipping words that point past it. Return the next."""
    for word in words:
        other = word & mask
        if other <= last:
            order[last], order[other] = order[other], order[last]
            last -= 1
            if last <= mask >> 1:
                mask >>= 1
    return last


@cache
def _compiled() -> Callable[[Any, Any, int, int], int]:
    from .jit import kernel

    return kernel(_swap)
