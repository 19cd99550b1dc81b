"""Kraft's inequality: a prefix code has given lengths if and only if their sum is at most 1."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

from bitarray import bitarray

from ..._support.checks import show, whole
from ..._support.report import Grid, Report, counted
from .decodability import Parse, Word, as_words, find_prefix, joined, two_parses

#: The longest codeword that exact sums and prefix codes take.
MAX_LENGTH = 1_000_000
#: A sum that was found in floating point counts as 1 when it is this close.
_ROUNDING = 1e-9


def kraft_sum(lengths: Any, radix: int = 2) -> Any:
    """The sum of ``radix**-length``, exactly.

    Parameters
    ----------
    lengths
        Whole numbers, a mapping to them, or a sympy expression in one symbol, which is summed
        over 1, 2, ...
    radix
        The number of letters that codewords are spelled with.

    Returns
    -------
    Fraction
        An infinite sum that is not rational comes as a sympy expression, as ``sympy.oo``, as a
        ``sympy.Float`` if only mpmath finds it, or as the string "unknown".

    Examples
    --------
    >>> kraft_sum([1, 2, 3]), kraft_sum([1, 1, 1], radix=3)
    (Fraction(7, 8), Fraction(1, 1))
    >>> from sympy import Symbol, floor, log
    >>> n = Symbol("n")
    >>> kraft_sum(2 * floor(log(n, 2)) + 1), kraft_sum(2 * log(n, 2)), kraft_sum(log(n, 2))
    (Fraction(1, 1), pi**2/6, oo)
    """
    radix = whole(radix, "radix", 2)
    if _is_formula(lengths):
        from .series import infinite_kraft_sum

        return infinite_kraft_sum(lengths, radix)
    tally = Counter(map(whole_length, _listed(lengths)))
    slots = depth = 0
    for length in sorted(tally):
        slots, depth = slots * radix ** (length - depth) + tally[length], length
    return Fraction(slots, radix**depth)


@dataclass(frozen=True)
class KraftCheck(Report):
    """What Kraft's inequality says about some lengths or codewords.

    Attributes
    ----------
    kraft_sum : Fraction, float or None
        A float where the lengths are not whole or the sum is irrational; None where unknown.
    exact : str or None
        The sum as text, where it is exact and short.
    radix : int
    count : int or None
        The number of lengths; None for a formula.
    satisfied, complete : bool or None
        Whether the sum is at most 1, and whether it is 1.
    prefix_free, uniquely_decodable : bool or None
        None unless codewords were given.
    prefix_pair : tuple or None
        A word, and another that it starts.
    witness : str or None
        A shortest string that splits into words in two ways.
    parses : tuple or None
        Those two ways.
    """

    kraft_sum: Fraction | float | None
    exact: str | None
    radix: int
    count: int | None
    satisfied: bool | None
    complete: bool | None
    prefix_free: bool | None = None
    uniquely_decodable: bool | None = None
    prefix_pair: tuple[Word, Word] | None = None
    witness: Word | None = None
    parses: tuple[Parse, Parse] | None = None

    def _sections(self) -> Iterable[str | Grid]:
        noun = "length" if self.prefix_free is None else "word"
        what = "the formula" if self.count is None else counted(self.count, noun)
        yield f"Kraft sum of {what} in radix {self.radix}: {self._figure()}."
        if self.satisfied is None:
            yield "Neither sympy nor mpmath can tell whether Kraft's inequality holds."
        elif not self.satisfied:
            yield "Kraft's inequality fails: no uniquely decodable code has these lengths."
        else:
            room = "with no room for" if self.complete else "with room for"
            yield f"Kraft's inequality holds: a prefix code has these lengths, {room} another word."
        if self.prefix_free:
            yield "The words are prefix-free."
        elif self.prefix_pair:
            first, second = map(show, self.prefix_pair)
            cause = f"{first} is repeated" if first == second else f"{first} starts {second}"
            yield f"The words are not prefix-free: {cause}."
        if self.uniquely_decodable:
            yield "They are uniquely decodable."
        elif self.parses:
            first, second = (" ".join(str(word) or "''" for word in p) for p in self.parses)
            yield (
                f"They are not uniquely decodable: {self.witness!r} splits as {first} "
                f"and as {second}."
            )

    def _figure(self) -> str:
        if self.kraft_sum is None:
            return "unknown"
        decimal = f"{float(self.kraft_sum):.10g}".replace("inf", "infinite")
        return f"{self.exact} = {decimal}" if self.exact not in (None, decimal) else decimal


def kraft_check(
    code: Any, hypotheses: Iterable[Any] | None = None, *, radix: int | None = None
) -> KraftCheck:
    """Check lengths, codewords or a length function against Kraft's inequality.

    Parameters
    ----------
    code
        Lengths, which need not be whole; codewords, which are also tested for prefix-freeness
        and unique decodability; a sympy formula as in `kraft_sum`; or a length function.
    hypotheses
        For a length function, the distinct values to sum it over.
    radix
        By default 2, or the number of letters in the codewords if that is more.

    Examples
    --------
    >>> print(kraft_check(["0", "01", "10"]))
    Kraft sum of 3 words in radix 2: 1.
    <BLANKLINE>
    Kraft's inequality holds: a prefix code has these lengths, with no room for another word.
    <BLANKLINE>
    The words are not prefix-free: '0' starts '01'.
    <BLANKLINE>
    They are not uniquely decodable: '010' splits as 0 10 and as 01 0.
    >>> kraft_check(len, ["a", "b", "ab"]).satisfied
    False
    """
    base = 2 if radix is None else whole(radix, "radix", 2)
    if (callable(code) and not _is_formula(code)) != (hypotheses is not None):
        raise TypeError("a length function and hypotheses go together: pass both or neither")
    if _is_formula(code):
        return _judged(kraft_sum(code, base), base, None)
    items = _listed(code if hypotheses is None else map(code, hypotheses))
    if hypotheses is None and items and isinstance(items[0], str | bitarray | tuple | list):
        return _check_words(as_words(items), None if radix is None else base)
    lengths = [_length(item) for item in items]
    if all(length <= MAX_LENGTH and length % 1 == 0 for length in lengths):
        return _judged(kraft_sum(lengths, base), base, len(lengths))
    terms = (float(base) ** -float(min(length, MAX_LENGTH)) for length in lengths)
    return _judged(math.fsum(terms), base, len(lengths))


def whole_length(value: Any) -> int:
    """The length of a codeword, as an int."""
    if _length(value) > MAX_LENGTH:
        raise ValueError(f"lengths must be at most {MAX_LENGTH:,}, not {show(value)}")
    if value % 1:
        raise ValueError(
            f"lengths must be whole numbers, not {show(value)}; kraft_check takes ideal lengths"
        )
    return int(value)


def _length(value: Any) -> Any:
    if not isinstance(value, Real):
        raise TypeError(f"lengths must be numbers, not {show(value)}")
    if value < 0 or value != value:
        raise ValueError(f"lengths must be at least 0, not {show(value)}")
    return value


def _is_formula(lengths: Any) -> bool:
    return hasattr(lengths, "free_symbols") and not isinstance(lengths, Iterable)


def _listed(lengths: Any) -> list[Any]:
    if isinstance(lengths, str | bytes) or not isinstance(lengths, Iterable):
        raise TypeError(f"lengths must be a collection or a sympy expression, not {show(lengths)}")
    return list(lengths.values() if isinstance(lengths, Mapping) else lengths)


def _check_words(words: list[Word], radix: int | None) -> KraftCheck:
    letters = len({letter for word in words for letter in word})
    if radix is not None and letters > radix:
        raise ValueError(f"the words use {letters} different letters, but radix is {radix}")
    radix = radix or max(letters, 2)
    pair, parses = find_prefix(words), two_parses(words)
    return _judged(
        kraft_sum(map(len, words), radix),
        radix,
        len(words),
        prefix_free=pair is None,
        uniquely_decodable=parses is None,
        prefix_pair=pair,
        witness=parses and joined(parses[0]),
        parses=parses,
    )


def _judged(total: Any, radix: int, count: int | None, **words: Any) -> KraftCheck:
    if isinstance(total, str):
        return KraftCheck(None, None, radix, count, None, None)
    if isinstance(total, Fraction):
        exact = str(total) if max(total.numerator, total.denominator) < 2**128 else None
        return KraftCheck(total, exact, radix, count, total <= 1, total == 1, **words)
    value = float(total)
    symbolic = _is_formula(total) and not total.is_Float and math.isfinite(value)
    complete = abs(value - 1) <= _ROUNDING
    return KraftCheck(
        value, str(total) if symbolic else None, radix, count, value < 1 or complete, complete
    )
