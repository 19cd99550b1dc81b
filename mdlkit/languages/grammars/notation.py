"""Reading the text of a grammar, in the notation of NLTK."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..._support.checks import show

#: The most characters in the text of a grammar, and the most symbols in one production.
MAX_CHARACTERS, MAX_SYMBOLS = 1_000_000, 100
#: How far from 1 the probabilities of a symbol may sum, so that three times 0.33 will do.
_SLACK = Fraction(11, 1000)

_TOKEN = re.compile(
    r"""(?P<skip>[^\S\n]+|\#[^\n]*|\\[^\S\n]*\n)
      | (?P<end>\n)
      | (?P<start>%start\b)
      | (?P<arrow>->)
      | (?P<bar>\|)
      | '(?P<single>[^'\n]*)' | "(?P<double>[^"\n]*)"
      | \[\ *(?P<probability>[0-9]{1,3}/[1-9][0-9]{0,2}
          | (?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE]-?[0-9]{1,2})?)\ *\]
      | (?P<name>[\w/](?:[\w/^<>]|-(?!>))*)
      | (?P<other>.{1,20})""",
    re.VERBOSE,
)


class Symbol(NamedTuple):
    """A word on the right of a production: a terminal, or the name of a part."""

    text: str
    is_terminal: bool

    def __str__(self) -> str:
        quote = '"' if "'" in self.text else "'"
        return f"{quote}{self.text}{quote}" if self.is_terminal else self.text


#: For each nonterminal, the probability of each way to rewrite it.
Rules: TypeAlias = dict[str, dict[tuple[Symbol, ...], Fraction]]


def read_rules(text: str) -> tuple[str, Rules]:
    """The start symbol and the rules."""
    if not isinstance(text, str):
        raise TypeError(f"a grammar must be text, not {show(text)}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"the grammar has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}"
        )
    start = None
    stated: dict[str, dict[tuple[Symbol, ...], Fraction | None]] = {}
    for number, tokens in _lines(text):
        try:
            match tokens:
                case [("start", _), ("name", name)]:
                    start = name
                case [("name", head), ("arrow", _), *right]:
                    known = stated.setdefault(head, {})
                    for symbols, probability in _alternatives(right):
                        if symbols in known:
                            raise ValueError(f"{show(written(head, symbols))} is given twice")
                        known[symbols] = probability
                case _:
                    raise ValueError("a rule must start with a name and an arrow, as in S -> 'a'")
        except ValueError as error:
            raise ValueError(f"line {number} of the grammar: {error}") from None
    if not stated:
        raise ValueError("the grammar has no rules")
    if start is not None and start not in stated:
        raise ValueError(f"the start symbol {show(start)} has no rule")
    return start or next(iter(stated)), {head: _normalised(head, stated[head]) for head in stated}


def written(head: str, symbols: tuple[Symbol, ...]) -> str:
    """One production, as it is written."""
    return " ".join([head, "->", *map(str, symbols)])


def _lines(text: str) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """Each line that says something: its number, and its tokens as (kind, text)."""
    number, tokens = 1, list[tuple[str, str]]()
    for token in _TOKEN.finditer(text + "\n\n"):
        kind = str(token.lastgroup)
        if kind == "end" and tokens:
            yield number, tokens
            tokens = []
        elif kind not in ("end", "skip"):
            tokens.append((kind, token[kind]))
        number += token[0].endswith("\n")


def _alternatives(
    tokens: list[tuple[str, str]],
) -> Iterator[tuple[tuple[Symbol, ...], Fraction | None]]:
    symbols: list[Symbol] = []
    probability = None
    for kind, text in [*tokens, ("bar", "|")]:
        if kind == "bar":
            yield tuple(symbols), probability
            symbols, probability = [], None
        elif probability is not None:
            raise ValueError(f"a probability must end its alternative, but {show(text)} follows")
        elif kind == "probability":
            probability = Fraction(text)
        elif kind not in ("name", "single", "double"):
            raise ValueError(
                f"cannot read {show(text)}. Put a terminal in quotes, and a probability in "
                "square brackets"
            )
        elif len(symbols) == MAX_SYMBOLS:
            raise ValueError(f"an alternative has more than the limit of {MAX_SYMBOLS} symbols")
        else:
            symbols.append(Symbol(text, kind != "name"))


def _normalised(
    head: str, stated: dict[tuple[Symbol, ...], Fraction | None]
) -> dict[tuple[Symbol, ...], Fraction]:
    given = {symbols: p for symbols, p in stated.items() if p is not None}
    if not given:
        return dict.fromkeys(stated, Fraction(1, len(stated)))
    if len(given) < len(stated):
        raise ValueError(f"give a probability for every alternative of {show(head)}, or for none")
    if abs((total := sum(given.values(), Fraction())) - 1) > _SLACK:
        raise ValueError(f"the probabilities of {show(head)} sum to {float(total):g}, not to 1")
    return {symbols: p / total for symbols, p in given.items() if p}
