"""From the text of one value back to its derivation: Earley's parser, cheapest item first."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate, count
from typing import Any, NamedTuple

from ..._support.checks import show
from ...codes.core.code import Code
from .expression import NUMBER, Expression, Production, as_number
from .notation import Symbol

#: The most characters of a text, parentheses open at once, and partial readings of it.
MAX_TEXT, MAX_NESTING, MAX_ITEMS = 10_000, 200, 100_000
_CLOSED = (False, False)


class _Item(NamedTuple):
    """The first `dot` symbols of a production span the text from `begin` to `end`."""

    production: Production
    dot: int
    begin: int
    end: int
    children: tuple[Any, ...]
    #: The open ends of the last part.
    ends: tuple[bool, bool] = _CLOSED


def parse(
    text: str,
    start: str,
    productions: Mapping[str, Mapping[Production, float]],
    codes: Mapping[str, Code[Any]],
) -> Expression:
    """The shortest derivation of `text`. Any part may stand in parentheses."""
    if not isinstance(text, str):
        raise TypeError(f"parse reads text, not {show(text)}")
    if len(text) > MAX_TEXT:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}")
    if max(accumulate((c == "(") - (c == ")") for c in text), default=0) > MAX_NESTING:
        raise ValueError(f"the text has more than the limit of {MAX_NESTING} nested parentheses")
    return _Chart(" ".join(text.split()), productions, codes).read(start)


class _Chart:
    def __init__(
        self,
        text: str,
        productions: Mapping[str, Mapping[Production, float]],
        codes: Mapping[str, Code[Any]],
    ) -> None:
        self._text, self._productions, self._codes = text, productions, codes
        self._heap: list[tuple[float, int, _Item]] = []
        self._order = count()
        #: By name and place: the items that wait for that part, and its readings.
        self._waiting: dict[tuple[str, int], list[tuple[float, _Item]]] = defaultdict(list)
        self._readings: dict[tuple[str, int], dict[Any, tuple[float, Any]]] = {}

    def read(self, start: str) -> Expression:
        self._predict(start, 0)
        seen: dict[Any, _Item] = {}  # holding an item keeps its production's id its own
        while self._heap:
            bits, _, item = heapq.heappop(self._heap)
            if (key := (id(item.production), item.dot, item.begin, item.end, item.ends)) in seen:
                continue
            seen[key] = item
            if item.dot < len(item.production.symbols):
                self._advance(bits, item)
            else:
                self._complete(bits, item)
        whole = [r for (end, _), r in self._readings[start, 0].items() if end == len(self._text)]
        if not whole:
            rest = self._text[max(item.end for item in seen.values()) :]
            raise ValueError(
                f"{show(self._text)} is not in the grammar: reading stopped at "
                f"{show(rest) if rest else 'its end'}. Operators have no precedence, so one "
                "inside another needs parentheses"
            )
        return min(whole, key=lambda reading: reading[0])[1]  # type: ignore[no-any-return]

    def _push(self, bits: float, item: _Item) -> None:
        if (order := next(self._order)) > MAX_ITEMS:
            raise ValueError(f"the text has more than the limit of {MAX_ITEMS:,} partial readings")
        heapq.heappush(self._heap, (bits, order, item))

    def _predict(self, name: str, place: int) -> None:
        if (name, place) in self._readings:
            return
        self._readings[name, place] = dict(self._numbers(name, place))
        for production, bits in self._productions.get(name, {}).items():
            self._push(bits, _Item(production, 0, place, place, ()))
        if self._text.startswith("(", place):
            symbols = Symbol("(", True), Symbol(name, False), Symbol(")", True)
            # A hair dearer, so that parentheses which the grammar has itself are read as its own.
            self._push(1e-9, _Item(_Grouping(name, symbols, None, None), 0, place, place, ()))

    def _numbers(self, name: str, place: int) -> Iterator[tuple[Any, tuple[float, Any]]]:
        if name in self._codes and (found := NUMBER.match(self._text, place)):
            try:
                value = self._codes[name]._member(as_number(found[0]))
                yield (
                    (self._past(found.end()), _CLOSED),
                    (self._codes[name].codelength(value), value),
                )
            except ValueError:
                return

    def _past(self, end: int) -> int:
        return end + self._text.startswith(" ", end)

    def _advance(self, bits: float, item: _Item) -> None:
        word, is_terminal = item.production.symbols[item.dot]
        if not is_terminal:
            self._predict(word, item.end)
            self._waiting[word, item.end].append((bits, item))
            for span, reading in self._readings[word, item.end].items():
                self._attach(bits, item, span, reading)
        elif self._text.startswith(word := " ".join(word.split()), item.end):
            self._push(bits, item._replace(dot=item.dot + 1, end=self._past(item.end + len(word))))

    def _complete(self, bits: float, item: _Item) -> None:
        production = item.production
        span = item.end, item.ends if production.only_renames else production.open_ends
        readings = self._readings[production.head, item.begin]
        if span not in readings:
            grouped = isinstance(production, _Grouping)
            value = item.children[0] if grouped else Expression(production, item.children)
            readings[span] = bits, value
            for waiting in self._waiting[production.head, item.begin]:
                self._attach(*waiting, span, readings[span])

    def _attach(self, bits: float, item: _Item, span: Any, reading: tuple[float, Any]) -> None:
        production, dot, begin, _, children, _ = item
        if not production.needs_parentheses(dot, span[1]):
            longer = _Item(production, dot + 1, begin, span[0], (*children, reading[1]), span[1])
            self._push(bits + reading[0], longer)


class _Grouping(Production):
    """Parentheses around a part, which leave no trace in the derivation."""
