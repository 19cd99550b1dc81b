"""The laws that every code obeys, and Hypothesis strategies, for testing your own languages."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice, pairwise
from random import Random
from typing import Any, TypeVar

from bitarray import bitarray, frozenbitarray

from ._support.checks import show, whole
from .codes.analysis import prior
from .codes.core.code import Code, bits_for
from .codes.core.compare import difference
from .codes.core.errors import DecodeError, LimitError
from .codes.core.roundings import Roundings
from .codes.core.walk import build, check_is_code, take_apart

try:
    import hypothesis
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError(
        "mdlkit.testing needs Hypothesis: install mdlkit's 'testing' extra"
    ) from error

__all__ = ["bit_strings", "check_bits", "check_code", "check_value", "codewords", "values"]

T = TypeVar("T")

#: The steps that a drawn value usually takes at most, and that a search for short values takes.
_DRAW_LIMIT, _SEARCH_LIMIT = 200, 1500
#: The length at which a bulk path is tried: enough to make it a block.
_BULK = 300


def check_code(
    code: Code[Any],
    examples: Iterable[Any] | st.SearchStrategy[Any] | None = None,
    *,
    max_examples: int | None = None,
) -> None:
    """Raise `AssertionError`, naming the law and the value, unless `code` obeys the laws.

    The laws are those of `check_value` and `check_bits`, and three more: no codeword starts
    another; the masses of `Code.kraft` sum to 1; and a bulk path agrees with single values.

    Parameters
    ----------
    code : Code
    examples : iterable or Hypothesis strategy, optional
        Values that the code must accept. By default they are drawn from the code itself. Only
        examples of your own can show that a language lacks a value, or forgets a field.
    max_examples : int, optional
        How many values, and how many bit strings, to draw. The default is that of the current
        Hypothesis profile, and fewer for a code of long messages.

    Examples
    --------
    >>> from mdlkit import elias_omega
    >>> check_code(elias_omega(), [1, 2, 10**100])
    """
    check_is_code(code, "code")
    size = max(code._size, 1)
    if examples is None:
        with _law("a code has values to draw", code):
            draws = (prior.sample(code, seed, None, _DRAW_LIMIT) for seed in range(3))
            size = max(size, min(sum(1 for _ in take_apart(code, x, None, None)) for x in draws))
        examples = values(code)
    if max_examples is None:
        usual = hypothesis.settings().max_examples
        max_examples = max(2, min(usual, 50 * usual // size))
    whole(max_examples, "max_examples", 1)
    seen: dict[frozenbitarray, Any] = {}

    def check(x: Any) -> None:
        check_value(code, x)
        seen[code.encode(x)] = x

    if isinstance(examples, st.SearchStrategy):
        _for_all(examples, check, max_examples)
    else:
        for x in examples:
            check(x)
    if not seen:
        raise ValueError("examples is empty")
    _for_all(bit_strings(), lambda bits: check_bits(code, bits), max_examples)

    if size <= _DRAW_LIMIT:
        with _law("Kraft's masses sum to 1", code):
            total = code.kraft(limit=_SEARCH_LIMIT).total
            _require(total == 1, f"they sum to {float(total)}")
        with contextlib.suppress(LimitError):
            for x in islice(code.enumerate(limit=_SEARCH_LIMIT), 8):
                check(x)
    for first, second in pairwise(sorted(seen)):
        with _law("no codeword starts another", (seen[first], seen[second])):
            _require(second[: len(first)] != first, "the first starts the second")
    _check_bulk(code, [code.decode(word) for word in sorted(seen, key=len)[:20]])


def check_value(code: Code[Any], x: Any) -> None:
    """Check the laws for one value.

    - It decodes to itself (rounded, where the code rounds).
    - Its codeword is less than 2 bits longer than its codelength, apart from what blocks add.
    - A closed-form codelength is the sum over its choices, whose `span` and `find` agree.
    - `loads` gives it back from `dumps`.
    - It reads back from inside a longer message, and `decode` refuses bits left over.
    - Its codeword, cut short, raises `DecodeError`; with a bit flipped, it passes `check_bits`.
    """
    with _law("a value decodes to itself", x):
        bits, ideal = code.encode(x), code.codelength(x)
        blocks, rounded = _blocks(code, x)
        received = code.decode(bits)
        found = difference(x, received, rounded)
        _require(not found, str(found))
        _require(code.encode(received) == bits, "what was decoded has another codeword")

    with _law("the codeword is as long as the codelength says", x):
        slack = sum(2 + (64 + 1e-4 * cost if inexact else 0) for inexact, cost in blocks)
        least = 0 if any(inexact for inexact, _ in blocks) else ideal * (1 - 1e-9) - 1e-9
        _require(least <= len(bits) < ideal + 2 + slack, f"{len(bits)} bits against {ideal}")

    with _law("the codelength is the sum over the choices", x):
        steps = math.fsum(_choice_costs(code, x))
        _require(math.isclose(steps, ideal, rel_tol=1e-9, abs_tol=1e-7), f"{ideal} against {steps}")

    with _law("loads gives back what dumps stored", x):
        _require(not difference(received, code.loads(code.dumps(x))), "it gives another value")

    with _law("a message reads back from inside a longer one", x):
        for after in (bitarray("0" * 70), bitarray("1" * 70), bits):
            again, end = code.read(bitarray("101") + bits + after, 3)
            _require(end == 3 + len(bits), f"read {end - 3} bits of {len(bits)}")
            _require(not difference(received, again), f"read {show(again)}")
        _require(_refuses(code.decode, bits + bitarray("0")), "decode accepts a bit left over")

    with _law("a message cut short raises DecodeError", x):
        for end in _positions(len(bits), 32 if len(bits) + code._size < 500 else 6):
            _require(_refuses(code.read, bits[:end]), f"{end} bits of {len(bits)} were accepted")

    for position in _positions(len(bits), 3):
        damaged = bitarray(bits)
        damaged.invert(position)
        check_bits(code, damaged)


def check_bits(code: Code[Any], bits: bitarray) -> None:
    """Check that any bits raise `DecodeError`, or start with the spelling of a value of `code`."""
    with _law("any bits decode or raise DecodeError", bits):
        try:
            x, end = code.read(bits, limit=10 * _DRAW_LIMIT + 8 * (code._size + len(bits)))
        except DecodeError:
            return
        _require(0 <= end <= len(bits), f"read to bit {end} of {len(bits)}")
        _require(not difference(x, code.decode(bits[:end])), "the value depends on later bits")
    with _law("what decodes can be encoded", x):
        code.codelength(x)


@st.composite
def values(draw: st.DrawFn, code: Code[T]) -> T:
    """A strategy for the values of `code`. They shrink towards the first option of each choice.

    Examples
    --------
    >>> from hypothesis import given
    >>> from mdlkit import elias_gamma
    >>> @given(values(elias_gamma()))
    ... def test_odd_lengths(n):
    ...     assert len(elias_gamma().encode(n)) % 2 == 1
    >>> test_odd_lengths()
    """
    # Hypothesis makes the first choices. Long values would overrun it, so chance makes the rest.
    guided = 12 - draw(st.integers(0, 12))
    random = Random(seed := draw(st.integers(0, 2**32)))

    def choose(choice: Any) -> Any:
        nonlocal guided
        guided -= 1
        if guided >= 0 and choice.total < 2**128:
            return choice.find(draw(st.integers(0, int(choice.total) - 1)))[0]
        return choice.find(random.randrange(int(choice.total)))[0]

    try:
        return build(code, choose, _DRAW_LIMIT + 8 * code._size)
    except DecodeError:
        return prior.sample(code, seed, None, _DRAW_LIMIT)


def codewords(code: Code[Any]) -> st.SearchStrategy[frozenbitarray]:
    """A strategy for the codewords of `code`."""
    return values(code).map(code.encode)


def bit_strings(max_size: int = 200) -> st.SearchStrategy[frozenbitarray]:
    """A strategy for any bits, long runs of one bit included."""
    runs = st.lists(st.sampled_from(["0", "1", "0" * 31, "1" * 31]), max_size=12).map("".join)
    noise = st.integers(0, max_size).flatmap(lambda n: st.integers(2**n, 2 ** (n + 1) - 1))
    return (runs | noise.map(lambda n: f"{n:b}"[1:])).map(lambda s: frozenbitarray(s[:max_size]))


def _check_bulk(code: Code[Any], singles: list[Any]) -> None:
    if (bulk := code._repeated(_BULK)) is None:
        return
    items = list(islice(cycle(singles), _BULK))
    check_value(bulk, items)
    with _law("a bulk path agrees with single values", items):
        apart = math.fsum(map(code.codelength, items))
        _require(math.isclose(bulk.codelength(items), apart, abs_tol=1e-7), "on codelength")
        if bulk._is_block and not bulk._is_arithmetic:
            joined = sum(map(code.encode, items), bitarray())
            _require(bulk.encode(items) == joined, "on bits")


def _blocks(code: Code[Any], x: Any) -> tuple[list[tuple[bool, float]], Roundings]:
    """Whether each block of the message is arithmetic, with its cost; and what was rounded."""
    blocks: list[tuple[bool, float]] = []
    walk = take_apart(code, x, "_is_block", None)
    while True:
        try:
            leaf, value, _, _ = next(walk)
        except StopIteration as done:
            return blocks, done.value
        if not leaf._is_choice:
            blocks.append((leaf._is_arithmetic, leaf.codelength(value)))


def _choice_costs(code: Code[Any], x: Any) -> Iterator[float]:
    """The cost of each choice from its slots, with no closed form."""
    for count, (choice, value, _, _) in enumerate(take_apart(code, x, None, None)):
        (start, stop), total = choice.span(value), choice.total
        _require(0 <= start < stop <= total, f"{show(value)} has no slots in {show(choice)}")
        cost = bits_for(stop - start, total)
        if count < _DRAW_LIMIT:
            _require(choice.least_bits <= cost + 1e-6, f"least_bits of {show(choice)} is too high")
            for slot in {start, stop - 1}:
                agree = not difference((value, start, stop), choice.find(slot))
                _require(agree, f"span and find disagree on {show(value)} in {show(choice)}")
        yield cost


def _positions(length: int, most: int) -> list[int]:
    """All of ``range(length)``, or `most` of them that crowd towards the end."""
    if length <= most:
        return list(range(length))
    return sorted({length - round(length ** (i / (most - 1))) for i in range(most)})


def _refuses(read: Callable[[Any], Any], bits: bitarray) -> bool:
    try:
        read(bits)
    except DecodeError:
        return True
    return False


def _for_all(strategy: st.SearchStrategy[T], check: Callable[[T], None], count: int) -> None:
    @hypothesis.settings(
        max_examples=count,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    )
    @hypothesis.given(strategy)
    def laws(example: T) -> None:
        check(example)

    laws()


def _require(holds: bool, otherwise: str) -> None:
    if not holds:  # not `assert`, which python -O removes
        raise AssertionError(otherwise)


@contextlib.contextmanager
def _law(name: str, subject: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = error if type(error) is AssertionError else f"{type(error).__name__}: {error}"
        raise AssertionError(f"the law '{name}' fails for {show(subject)}: {cause}") from error
