"""Learning the probabilities of a language's choices from a corpus of its values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import Any, TypeAlias, TypeVar

from .._support.checks import between, show
from ..codes.core.choices import one_of
from ..codes.core.code import Choice, Code, Steps
from ..codes.core.walk import check_is_code, itself, part_name
from .grammars.grammar import Grammar

T = TypeVar("T")

#: A place in the text of a language: the name of a code, and the parts that lead down from it.
Site: TypeAlias = tuple[str | int, ...]
#: A choice among more options than this keeps its probabilities.
MAX_OPTIONS = 4096
#: The weight of a choice's likeliest option. It is part of the format.
_SCALE = 2**40


def fit_language(code: Code[T], corpus: Iterable[Any], *, smoothing: float = 0.5) -> Code[T]:
    """The same language, with the probabilities of its choices learned from examples.

    Each place where the language makes a choice is fitted by itself. If the corpus takes an
    option c times where the language expects e times, its probability is multiplied by
    ``(c + smoothing) / (e + smoothing)``, and the choice is normalised again. For equally likely
    options that is the add-half rule. Every value keeps a codeword, and a grammar stays one.

    Parameters
    ----------
    code : Code
    corpus : iterable
        Values of the code. Those of a grammar may be given as text.
    smoothing : float
        The larger it is, the more examples it takes to move a probability.

    Examples
    --------
    >>> from mdlkit import grammar
    >>> code = grammar("S -> 'a' S | 'b' S | 'end'")
    >>> print(fit_language(code, ["a a a end", "a a a a end"], smoothing=1).text)
    S -> 'a' S [0.666667] | 'b' S [0.0833333] | 'end' [0.25]
    """
    check_is_code(code, "code")
    if isinstance(corpus, str) or not isinstance(corpus, Iterable):
        raise TypeError(f"corpus must be a list of values of the code, not {show(corpus)}")
    tally = _Tally(Fraction(between(smoothing, "smoothing", 0, float("inf"))))
    counting = _at(code, (), tally.watching)
    for i, x in enumerate(corpus):
        try:
            counting.codelength(
                code.parse(x) if isinstance(code, Grammar) and type(x) is str else x
            )
        except ValueError as error:
            raise ValueError(f"item {i} of the corpus: {error}") from None
    if not isinstance(code, Grammar):
        return _at(code, (), tally.fitted)
    rules = {}
    for head, nonterminal in code.nonterminals.items():
        weights = tally.weights((head, str(part_name(nonterminal.rule))), nonterminal.choice)
        total = sum(weights.values())
        rules[head] = {production.symbols: w / total for production, w in weights.items()}
    return code.with_rules(rules)  # type: ignore[return-value]


class _Tally:
    """What the corpus was offered at each site, and what it took."""

    def __init__(self, smoothing: Fraction) -> None:
        self._smoothing = smoothing
        self._offered: dict[Site, Counter[Choice[Any]]] = defaultdict(Counter)
        self._taken: dict[Site, Counter[Any]] = defaultdict(Counter)
        self._expected: dict[Site, dict[Any, Fraction]] = {}
        self._fitted: dict[tuple[Site, Choice[Any]], Choice[Any]] = {}

    def watching(self, site: Site, choice: Choice[Any]) -> Code[Any]:
        def note(option: Any) -> None:
            if _options(choice):
                self._offered[site][choice] += 1
                self._taken[site][option] += 1

        return _Watched(choice, note)

    def weights(self, site: Site, choice: Choice[Any]) -> dict[Any, Fraction]:
        if site not in self._expected:
            self._expected[site] = defaultdict(Fraction)
            for offered, times in self._offered[site].items():
                for option, p in _options(offered).items():
                    self._expected[site][option] += times * p
        taken, expected, more = self._taken[site], self._expected[site], self._smoothing
        return {
            x: p * (taken[x] + more) / (expected[x] + more) for x, p in _options(choice).items()
        }

    def fitted(self, site: Site, choice: Choice[Any]) -> Code[Any]:
        if not self._offered.get(site) or choice.total > _SCALE**3:
            return choice
        if (known := self._fitted.get((site, choice))) is None:
            known = choice
            if weights := self.weights(site, choice):
                most = max(weights.values())
                known = one_of(weights, [max(w * _SCALE // most, 1) for w in weights.values()])
            self._fitted[site, choice] = known
        return known


def _options(choice: Choice[Any]) -> dict[Any, Fraction]:
    """Each option with its probability; nothing if they are too many to list."""
    if choice.least_bits > MAX_OPTIONS.bit_length():
        return {}
    tiers = [(slots, many, xs) for slots, many, xs in choice.tiers() if slots and xs is not None]
    if sum(many for _, many, _ in tiers) > MAX_OPTIONS:
        return {}
    return {x: Fraction(slots, choice.total) for slots, _, options in tiers for x in options}


def _at(code: Code[T], site: Site, replace: Callable[[Site, Any], Code[Any]]) -> Code[T]:
    """`code`, with each of its choices passed through `replace`."""
    if code._is_choice:
        return replace(site, code)
    if code._is_block:
        return code
    if getattr(code, "_is_union", False):
        return _Rewritten(code, (repr(code),), replace, True)
    name = None if getattr(code, "_is_number", False) else getattr(code, "_name", None)
    return _Rewritten(code, site if name is None else (name,), replace, name is not None)


@dataclass(frozen=True, repr=False)
class _Rewritten(Code[T]):
    code: Code[T]
    site: Site
    replace: Callable[[Site, Any], Code[Any]]
    #: Whether parts 0, 1, ... are sites of their own, as in a pair, or one site, as in a list.
    numbered: bool = field(compare=False)

    def __getattr__(self, name: str) -> Any:
        if name in ("_name", "_is_number"):
            return getattr(self.code, name)
        raise AttributeError(name)

    @property
    def _rounds(self) -> bool:  # type: ignore[override]
        return self.code._rounds

    @property
    def _size(self) -> int:
        return self.code._size

    def _member(self, x: Any) -> Any:
        return self.code._member(x)

    def _steps(self) -> Steps[T]:
        steps, reply = self.code._steps(), None
        for position in count():
            try:
                code, part = steps.send(reply)
            except StopIteration as done:
                return done.value  # type: ignore[no-any-return]
            shared = part is itself or (type(part) is int and not self.numbered)
            site = self.site if shared else (*self.site, part_name(part) or position)
            reply = yield _at(code, site, self.replace), part
        raise AssertionError

    def __repr__(self) -> str:
        return f"fit_language({self.code!r}, ...)"


@dataclass(frozen=True)
class _Watched(Code[T]):
    choice: Choice[T]
    note: Callable[[T], None]

    def _steps(self) -> Steps[T]:
        self.note(option := (yield self.choice, itself))
        return option  # type: ignore[no-any-return]
