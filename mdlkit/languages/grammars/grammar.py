"""A probabilistic context-free grammar as a code."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from ..._support.checks import show
from ..._support.report import listed
from ...codes.core.choices import one_of
from ...codes.core.code import Choice, Code, Steps
from ...codes.core.language import named
from ...codes.core.walk import check_is_code
from .expression import Expression, Production
from .notation import Rules, read_rules
from .parsing import parse


def grammar(
    text: str,
    functions: Mapping[str, Any] | None = None,
    *,
    codes: Mapping[str, Code[Any]] | None = None,
) -> "Grammar":
    """The code in which a derivation of probability p takes ``-log2 p`` bits.

    Each value is an `Expression`, which prints as text and evaluates when called.

    Parameters
    ----------
    text : str
        Rules in NLTK's notation, such as ``S -> 'not' S [0.25] | 'p' [0.75]``. The first rule
        names the start symbol. Without probabilities, the alternatives are equally likely.
    functions : mapping, optional
        What terminals mean. A production takes the function of its first terminal that has
        one, and applies it to the values of its nonterminals or, if there are none, to the
        arguments of the call. Anything but a function is a constant. A lone terminal that is
        not listed is a number, or a variable that the call gives by name.
    codes : mapping, optional
        A code for each nonterminal that has no rule, such as `constant` for a real number.

    Examples
    --------
    >>> import operator
    >>> sums = grammar("E -> E '+' E [0.25] | 'x' [0.5] | '1' [0.25]", {"+": operator.add})
    >>> expression = sums.parse("x + (x + 1)")
    >>> sums.codelength(expression), expression(x=20)
    (8.0, 41)
    """
    start, rules = read_rules(text)
    for name, given in (("functions", functions), ("codes", codes)):
        if not isinstance(given, Mapping | None):
            raise TypeError(f"{name} must be a mapping from names, not {show(given)}")
    return Grammar(start, rules, dict(functions or {}), dict(codes or {}))


@dataclass(frozen=True, eq=False, repr=False)
class Grammar(Code[Expression]):
    """The code that `grammar` gives. `text` is the grammar, and `parse` reads one value."""

    start: str
    rules: Rules
    functions: dict[str, Any]
    codes: dict[str, Code[Any]]

    def __post_init__(self) -> None:
        for name, code in self.codes.items():
            check_is_code(code, f"codes[{show(name)}]")
        used = {symbol for options in self.rules.values() for each in options for symbol in each}
        parts = {symbol.text for symbol in used if not symbol.is_terminal}
        terminals = {symbol.text for symbol in used if symbol.is_terminal}
        _refuse(parts - {*self.rules, *self.codes}, "neither a rule nor a code defines {}")
        _refuse(self.codes.keys() & self.rules, "both a rule and a code define {}")
        _refuse(
            self.functions.keys() - terminals, "functions has {}, but no rule has that terminal"
        )
        _refuse(self.rules.keys() - self.least.keys(), "no derivation from {} ever ends")

    @cached_property
    def productions(self) -> dict[str, dict[Production, float]]:
        """For each nonterminal, its productions with their bits."""
        return {
            head: {
                Production.of(head, symbols, self.functions): math.log2(p.denominator)
                - math.log2(p.numerator)
                for symbols, p in options.items()
            }
            for head, options in self.rules.items()
        }

    @cached_property
    def least(self) -> dict[str, float]:
        """The bits of each nonterminal's shortest derivation (Knuth, 1977)."""
        heap = [(code._shortest, name) for name, code in self.codes.items()]
        missing, users = {}, defaultdict(list)
        for head, options in self.productions.items():
            heap += [(bits, head) for production, bits in options.items() if not production.parts]
            for production, bits in options.items():
                missing[production] = len(production.parts)
                for part in production.parts:
                    users[part].append((production, bits))
        heapq.heapify(heap)
        least: dict[str, float] = {}
        while heap:
            bits, name = heapq.heappop(heap)
            least.setdefault(name, bits)
            for production, own in users.pop(name, ()):
                missing[production] -= 1
                if not missing[production]:
                    total = own + sum(least[part] for part in production.parts)
                    heapq.heappush(heap, (total, production.head))
        return least

    @cached_property
    def nonterminals(self) -> dict[str, "Nonterminal"]:
        """The code of each nonterminal that has rules."""
        return {head: Nonterminal(self, head) for head in self.rules}

    @property
    def text(self) -> str:
        """The rules, with their probabilities, in the notation that `grammar` reads."""
        return "\n".join(
            f"{head} -> "
            + " | ".join(
                " ".join([*map(str, symbols), f"[{float(p):.6g}]"])
                for symbols, p in self.rules[head].items()
            )
            for head in sorted(self.rules, key=lambda head: head != self.start)
        )

    def parse(self, text: str) -> Expression:
        """The value that prints as `text`; if several do, the one with the fewest bits."""
        return parse(text, self.start, self.productions, self.codes)

    def with_rules(self, rules: Rules) -> Self:
        """The same language with other probabilities."""
        return type(self)(self.start, rules, self.functions, self.codes)

    @property
    def _name(self) -> str:
        return self.start

    @property
    def _shortest(self) -> float:
        return self.least[self.start]

    def _member(self, x: Any) -> Any:
        return self.nonterminals[self.start]._member(x)

    def _steps(self) -> Steps[Expression]:
        return self.nonterminals[self.start]._steps()

    def _after(self, part: Any) -> float:
        return self.nonterminals[self.start]._after(part)

    def __reduce__(self) -> tuple[Any, ...]:  # without the cached codes, which refer back to it
        return type(self), (self.start, self.rules, self.functions, self.codes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and (self.text, self.codes) == (other.text, other.codes)

    def __hash__(self) -> int:
        return hash(self.start)

    def __repr__(self) -> str:
        return f"grammar({show(self.text)})"


class Nonterminal(Code[Expression]):
    """Which production, and then each of its parts."""

    def __init__(self, owner: Grammar, head: str) -> None:
        self._grammar, self._name = owner, head
        weights: Any = owner.rules[head].values()
        self.choice: Choice[Production] = one_of(owner.productions[head], weights)
        self.rule = named(f"{head} rule", lambda x: x.production)

    @cached_property
    def _plans(self) -> dict[int, tuple[tuple[Code[Any], "_Part"], ...]]:
        """The steps after each production, by its id: hashing one takes longer than a step."""
        owner = self._grammar
        codes = {**owner.nonterminals, **owner.codes}
        return {
            id(production): tuple(
                (codes[part], _Part(part, i, sum(map(owner.least.__getitem__, parts[i + 1 :]))))
                for i, part in enumerate(parts)
            )
            for production in owner.productions[self._name]
            for parts in [production.parts]
        }

    @property
    def _shortest(self) -> float:
        return self._grammar.least[self._name]

    def _after(self, part: Any) -> float:
        return 0.0 if part is self.rule else float(part.rest)

    def _member(self, x: Any) -> Any:
        if not isinstance(x, Expression):
            hint = "; the grammar's parse method reads text" if isinstance(x, str) else ""
            raise ValueError(f"{show(x)} is not an Expression{hint}")
        return x

    def _steps(self) -> Steps[Expression]:
        production = yield self.choice, self.rule
        children = []
        for step in self._plans[id(production)]:
            children.append((yield step))
        return Expression(production, tuple(children))

    def __repr__(self) -> str:
        return self._name


class _Part:
    """Takes a child from an expression. The children after it need at least `rest` bits."""

    def __init__(self, name: str, index: int, rest: float) -> None:
        self.__name__, self.index, self.rest = name, index, rest

    def __call__(self, x: Expression) -> Any:
        return x.children[self.index]


def _refuse(names: set[str], message: str) -> None:
    if names:
        raise ValueError(message.format(listed(sorted(map(show, names)))))
