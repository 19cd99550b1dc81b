"""Building the expressions of a grammar from their parts, with one part for each output.

Of all the parts that give the same outputs on the data, only the shortest can occur in a shortest
hypothesis. Formulas of three Boolean variables are endless, but have only 256 outputs.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice, product
from typing import Any, NamedTuple

from ...codes.analysis.enumeration import Search
from ...languages.grammars.expression import Expression, Production
from ...languages.grammars.grammar import Grammar
from ..objective import TOLERANCE, Objective, Tried, fingerprint
from .masses import Block, class_masses
from .watching import Opaque, Watcher

#: The bytes of outputs that are kept, and the combinations that are recorded, before it ends.
MAX_BYTES, MAX_COMBINATIONS = 2**28, 10**7
#: The combinations that count as one step if they give nothing new: they are not scored.
_PER_STEP = 32


class _Part(NamedTuple):
    """The shortest expression with these outputs, one for each call. `number` is its class."""

    outputs: tuple[Any, ...]
    expression: Any
    number: int


@dataclass
class _Level:
    """The parts of one nonterminal that have one length. Once used, it takes no more."""

    bits: float
    parts: list[_Part] = field(default_factory=list)
    used: bool = False


class BottomUp:
    """An exhaustive search of a grammar, with the attributes and methods of `ShortestFirst`.

    Each hypothesis in `tried` stands for all that have its outputs. Any method may raise `Opaque`.
    """

    def __init__(self, objective: Objective, grammar: Grammar) -> None:
        self._objective, self._grammar = objective, grammar
        self._watcher = Watcher(objective, grammar.sample(0, limit=1000))
        self.outputs = self._watcher.outputs
        self.tried: list[Tried] = []
        self.evaluations, self.frontier, self.ended = 0, 0.0, False
        self._known: dict[str, dict[Hashable, int]] = defaultdict(dict)
        self._levels: dict[str, list[_Level]] = defaultdict(list)
        #: The class of each of `tried`.
        self._indexes: list[int] = []
        self._blocks: list[Block] = []
        #: The blocks to come, as a production and a level for each of its parts: those whose
        #: length is known, and those that wait for the next level of some nonterminal.
        self._heap: list[tuple[float, int, Any, Any]] = []
        self._waiting: dict[str, list[tuple[Production, tuple[int, ...]]]] = defaultdict(list)
        self._order = count()
        self._count = self._bytes = self._combinations = 0
        self._work = self._run()

    def advance(self) -> float:
        full = self._bytes > MAX_BYTES or self._combinations > MAX_COMBINATIONS
        steps = None if full else next(self._work, None)
        self.ended = steps is None
        return steps or 0

    def account(self) -> tuple[list[Tried], float]:
        mass = class_masses(self._blocks, self._count)
        tried = [
            each._replace(prior_bits=-math.log2(mass[index]) if mass[index] else each.model_bits)
            for each, index in zip(self.tried, self._indexes, strict=False)
        ]
        explored = mass[list(self._known[self._grammar.start].values())].sum()
        return tried, max(1 - float(explored), 0.0)

    def unseen(self, others: Iterable[Tried]) -> list[Tried]:
        known, unseen = self._known[self._grammar.start], []
        for other in others:
            with suppress(Exception):
                if _key(self.outputs(other.hypothesis)) in known:
                    continue
            unseen.append(other)
        return unseen

    def _run(self) -> Iterator[float]:
        for options in self._grammar.productions.values():
            for production in options:
                self._plan(production, (0,) * len(production.parts))
        searches = {
            name: Search(code, math.inf, None, partial=True)
            for name, code in self._grammar.codes.items()
        }
        for name, search in searches.items():
            self._push(0.0, name, search.visits(complete=False))
        left_out = math.inf
        while self._heap:
            bits, _, source, more = heapq.heappop(self._heap)
            self.frontier = min(bits, left_out)
            if bits > self._objective.max_bits + TOLERANCE:
                return
            if isinstance(source, Production):
                yield from self._apply(source, more, bits)
            elif (visit := next(more, None)) is None:
                left_out = min(left_out, searches[source].frontier)
            else:
                for value, own in visit:
                    self._keep(source, own, (value,) * len(self._watcher.calls), value)
                if (ahead := searches[source].frontier) < math.inf:
                    self._push(ahead, source, more)
                yield 1
        self.frontier = left_out

    def _push(self, bits: float, source: Any, more: Any) -> None:
        heapq.heappush(self._heap, (round(bits, 11), next(self._order), source, more))

    def _plan(self, production: Production, places: tuple[int, ...]) -> None:
        bits = self._grammar.productions[production.head][production]
        for name, place in zip(production.parts, places, strict=True):
            if place == len(self._levels[name]):
                self._waiting[name].append((production, places))
                return
            bits += self._levels[name][place].bits
        self._push(bits, production, places)

    def _apply(
        self, production: Production, places: tuple[int, ...], bits: float
    ) -> Iterator[float]:
        levels = [self._levels[name][i] for name, i in zip(production.parts, places, strict=True)]
        for level in levels:
            level.used = True
        # Each tuple of places follows from exactly one other: the last place above 0, lowered.
        last = max((i for i, place in enumerate(places) if place), default=0)
        for i in range(last, len(places)):
            self._plan(production, (*places[:i], places[i] + 1, *places[i + 1 :]))
        own = self._grammar.productions[production.head][production]
        self._blocks.append(
            block := Block(own, [[p.number for p in level.parts] for level in levels], [])
        )
        known, results = self._known[production.head], block.results
        combinations = product(*(level.parts for level in levels))
        while batch := list(islice(combinations, _PER_STEP)):
            self._combinations += len(batch)
            for parts, (outputs, key) in zip(batch, self._evaluate(production, batch), strict=True):
                if (index := known.get(key)) is not None:
                    results.append(index)
                    continue
                expression = Expression(production, tuple(part.expression for part in parts))
                known[key] = index = self._keep(production.head, bits, outputs, expression)
                results.append(index)
                yield 1
            yield 1

    def _evaluate(
        self, production: Production, batch: list[tuple[_Part, ...]]
    ) -> list[tuple[tuple[Any, ...], Hashable]]:
        """The outputs of the production on each tuple of parts, and their key."""
        apply = production.apply
        try:
            if not production.parts:
                results = [tuple(apply(*args, **kwargs) for args, kwargs, _ in self._watcher.calls)]
            else:
                results = [tuple(map(apply, *[part[0] for part in parts])) for parts in batch]
            return [(outputs, _key(outputs)) for outputs in results]
        except Exception:  # what that costs is for `data_bits` to say
            raise Opaque from None

    def _keep(self, name: str, bits: float, outputs: tuple[Any, ...], expression: Any) -> int:
        index, levels = self._count, self._levels[name]
        self._count += 1
        if name in self._grammar.codes:
            self._blocks.append(Block(bits, [], [index]))
        if name == self._grammar.start:
            self.evaluations += 1
            if (data_bits := self._watcher.score(expression, outputs)) < math.inf:
                self._indexes.append(index)
                self.tried.append(Tried(expression, bits, data_bits, bits))
        if not levels or levels[-1].used or levels[-1].bits < bits - TOLERANCE:
            levels.append(_Level(bits))
            for waiting in self._waiting.pop(name, ()):
                self._plan(*waiting)
        levels[-1].parts.append(_Part(outputs, expression, index))
        self._bytes += 500 + sum(2 * getattr(output, "nbytes", 32) for output in outputs)
        return index


def _key(outputs: Iterable[Any]) -> Hashable:
    return tuple(map(fingerprint, outputs))
