"""Kraft's inequality: a prefix code has given lengths if and only if their sum is at most 1."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np
from bitarray import bitarray

from ..._support.checks import show, whole
from ..._support.report import Grid, Report, counted
from .bracket import Bracket, LeastValue, short_text
from .decodability import Parse, Word, as_words, find_prefix, joined, two_parses

#: The longest codeword that exact sums and prefix codes take.
MAX_LENGTH = 1_000_000
#: The steps in which the values of a `Code` are visited, shortest first.
_SURVEY = 100_000
#: A float length may be this far from the length that was meant, relative to its size.
_ROUNDING = 2.0**-49


def kraft_sum(lengths: Any, radix: int = 2, *, over: Any = None) -> Any:
    """The sum of ``radix**-length``: exactly, or to digits that are proven.

    Parameters
    ----------
    lengths
        Whole numbers, a mapping to them, or a formula as in `kraft_check`.
    radix
        The number of letters that codewords are spelled with.
    over
        The values of a formula's indices, as in `kraft_check`.

    Returns
    -------
    Fraction
        The sum of a formula that is not rational comes as a sympy expression, as ``sympy.oo``, as
        a ``sympy.Float`` with only digits that are right, as a ``sympy.Interval`` that holds it,
        or as the string "unknown".

    Examples
    --------
    >>> kraft_sum([1, 2, 3]), kraft_sum([1, 1, 1], radix=3)
    (Fraction(7, 8), Fraction(1, 1))
    >>> kraft_sum("2 floor(lg n) + 1"), kraft_sum("2 lg n"), kraft_sum("lg n")
    (Fraction(1, 1), pi**2/6, oo)
    """
    radix = whole(radix, "radix", 2)
    if _is_formula(lengths, over):
        from .series.formula import Formula

        return Formula.of(lengths, radix, over).value()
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
        A float where the sum is irrational or known to at least 5 digits; otherwise None.
    exact : str or None
        The sum as text, where it is exact and short.
    radix : int
    count : int or None
        The number of lengths; None for a formula or a code.
    satisfied, complete : bool or None
        Whether the sum is at most 1, and whether it is 1. None where that is not proven either way.
    lower, upper : float
        Proven bounds on the sum.
    subject : str
        What was summed, in words.
    partial : bool
        Whether only some values were summed, so that "satisfied" says nothing of the others.
    parameter : LeastValue or None
        For a formula with a parameter, the values for which the inequality holds.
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
    lower: float
    upper: float
    subject: str
    _figure: str
    partial: bool = False
    parameter: LeastValue | None = None
    prefix_free: bool | None = None
    uniquely_decodable: bool | None = None
    prefix_pair: tuple[Word, Word] | None = None
    witness: Word | None = None
    parses: tuple[Parse, Parse] | None = None

    def _sections(self) -> Iterable[str | Grid]:
        yield f"Kraft sum of {self.subject} in radix {self.radix}: {self._figure}."
        yield str(self.parameter or self._verdict())
        if self.partial and self.satisfied is not False:
            yield "The check covers only these values. With more of them the inequality may fail."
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

    def _verdict(self) -> str:
        if self.satisfied is None:
            return (
                "Whether Kraft's inequality holds is undecided: the bounds lie on both sides of 1."
            )
        if not self.satisfied:
            return "Kraft's inequality fails: no uniquely decodable code has these lengths."
        room = {True: ", with no room for another word", False: ", with room for another word"}
        ending = "" if self.complete is None else room[self.complete]
        return f"Kraft's inequality holds: a prefix code has these lengths{ending}."


def kraft_check(
    code: Any,
    hypotheses: Iterable[Any] | None = None,
    *,
    radix: int | None = None,
    over: Any = None,
) -> KraftCheck:
    """Check lengths, codewords, a formula or a code against Kraft's inequality.

    "Holds" and "fails" are proven, by exact or interval arithmetic. Otherwise it is undecided.

    Parameters
    ----------
    code
        Lengths, which need not be whole; codewords, which are also tested for prefix-freeness
        and unique decodability; a formula, as text or in sympy; a `Code`; or a length function.
    hypotheses
        For a length function or a `Code`, the distinct values to sum it over.
    radix
        By default 2, or the number of letters in the codewords if that is more.
    over
        For a formula, a mapping from each of one or two indices to its first value, a `range`,
        or a pair of the first and the last; or one of those for every index. By default a lone
        symbol, or else any of i to n, runs from 1 on. One other symbol may be a parameter, whose
        least value is then found.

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
    >>> kraft_check("ceil(2 lg n) + 1").satisfied
    True
    >>> print(kraft_check("2 lg n + c").parameter)
    Kraft's inequality holds for c >= 0.7180298, and fails for c < 0.7180297. ...
    """
    base = 2 if radix is None else whole(radix, "radix", 2)
    if _is_formula(code, over):
        return _check_formula(code, base, hypotheses if over is None else over)
    if hasattr(code, "codelength"):
        if base != 2:
            raise ValueError(f"a code's lengths are in bits, so radix must be 2, not {base}")
        if hypotheses is None:
            return _judged(_sum_of_code(code), base, show(code))
        code = code.codelength
    if callable(code) != (hypotheses is not None):
        raise TypeError("a length function and hypotheses go together: pass both or neither")
    items = _listed(code if hypotheses is None else map(code, hypotheses))
    if hypotheses is None and items and isinstance(items[0], str | bitarray | tuple | list):
        return _check_words(as_words(items), None if radix is None else base)
    subject = counted(len(items), "length")
    subject += f", for {show(hypotheses)}," if isinstance(hypotheses, range) else ""
    total = _finite_sum([_length(item) for item in items], base)
    return _judged(total, base, subject, len(items), partial=hypotheses is not None)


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


def _is_formula(lengths: Any, over: Any) -> bool:
    in_sympy = hasattr(lengths, "free_symbols") and not isinstance(lengths, Iterable)
    if not (is_formula := in_sympy or isinstance(lengths, str)) and over is not None:
        raise TypeError(f"over is for a formula, not for {show(lengths)}")
    return is_formula


def _listed(lengths: Any) -> list[Any]:
    if isinstance(lengths, bytes) or not isinstance(lengths, Iterable):
        raise TypeError(f"lengths must be a collection or a formula, not {show(lengths)}")
    return list(lengths.values() if isinstance(lengths, Mapping) else lengths)


def _sum_of_code(code: Any) -> Bracket:
    masses = code.kraft(limit=_SURVEY)
    used, most = masses.used, masses.used + masses.unexplored
    return Bracket(used, most, used if used == most else None)


def _finite_sum(lengths: list[Any], radix: int) -> Bracket:
    """Whole lengths are summed exactly, and the others within the rounding of floats."""
    ideal = [x for x in lengths if x != math.inf and (x > MAX_LENGTH or x % 1)]
    exact = kraft_sum([x for x in lengths if x <= MAX_LENGTH and not x % 1], radix)
    if not ideal:
        return Bracket.point(exact)
    values = np.array([min(x, 2 * MAX_LENGTH) for x in ideal], float)
    least = min(int(values.min()), MAX_LENGTH)  # set apart, so that the sum does not underflow
    terms = np.power(float(radix), least - values)
    errors = _ROUNDING * (1 + values * math.log(radix))
    ends = math.fsum(terms * (1 - errors)), math.fsum(terms * (1 + errors)) + 1e-300
    scale = radix**least
    total = Bracket.point(exact) + Bracket.of_floats(*ends) * Bracket.point(Fraction(1, scale))
    are_rounded = terms.all() and not any(isinstance(x, Rational) for x in ideal)
    if total.holds is None and are_rounded and _meant_sum(terms, errors, 1 - exact, scale):
        return Bracket.point(Fraction(1))
    return total


def _meant_sum(terms: Any, errors: Any, total: Fraction, scale: int) -> bool:
    """Whether the terms round simple fractions with that total, as for ``[log2(3)] * 3``."""
    distinct, places, counts = np.unique(terms, return_index=True, return_counts=True)
    for term, error, count in zip(distinct, errors[places], counts.tolist(), strict=True):
        given = Fraction(term) / scale
        simple = (given.limit_denominator(10**digits) for digits in range(1, 13))
        meant = next((x for x in simple if abs(x - given) <= given * Fraction(error)), None)
        if meant is None or total.denominator >> 1000:
            return False
        total -= count * meant
    return not total


def _check_formula(length: Any, radix: int, over: Any) -> KraftCheck:
    from .series.formula import Formula

    formula = Formula.of(length, radix, over)
    subject = f"the formula over {formula.ranges}"
    if formula.parameter is None:
        return _judged(formula.sum(), radix, subject, partial=formula.is_partial)
    check = _judged(Bracket(Fraction(), math.inf), radix, subject, partial=formula.is_partial)
    return replace(check, parameter=formula.least(), _figure=f"depends on {formula.parameter}")


def _check_words(words: list[Word], radix: int | None) -> KraftCheck:
    letters = len({letter for word in words for letter in word})
    if radix is not None and letters > radix:
        raise ValueError(f"the words use {letters} different letters, but radix is {radix}")
    radix = radix or max(letters, 2)
    pair, parses = find_prefix(words), two_parses(words)
    return _judged(
        Bracket.point(kraft_sum(map(len, words), radix)),
        radix,
        counted(len(words), "word"),
        len(words),
        prefix_free=pair is None,
        uniquely_decodable=parses is None,
        prefix_pair=pair,
        witness=parses and joined(parses[0]),
        parses=parses,
    )


def _judged(
    total: Bracket, radix: int, subject: str, count: int | None = None, **more: Any
) -> KraftCheck:
    lower, upper = total.floats()
    value, figure, exact = total.exact, str(total), short_text(total.exact)
    if not isinstance(value, Fraction):
        value = None if total.digits() is None else lower / 2 + upper / 2
    if exact not in (None, figure):
        figure = f"{exact} = {figure}" if figure[0].isdigit() else f"{exact}, {figure}"
    verdicts = total.holds, total.is_one
    return KraftCheck(value, exact, radix, count, *verdicts, lower, upper, subject, figure, **more)
