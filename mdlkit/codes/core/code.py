"""`Code`, and the two ways to make one: a single choice, or a language of steps."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Generic, TypeAlias, TypeVar

from bitarray import bitarray, frozenbitarray

from ..._support.checks import Seed, show, whole
from ..analysis import explanation, prior
from ..analysis.enumeration import Search
from . import storage
from .coder import Reader, Writer, as_bits
from .errors import DecodeError, LimitError
from .walk import build, take_apart

T = TypeVar("T")

#: Which part of a value a step produces: an attribute or key, an index, or a function.
Part: TypeAlias = str | int | Callable[[Any], Any]
Steps: TypeAlias = Generator[tuple["Code[Any]", Part], Any, T]

#: The steps that decoding may take, beyond those that the code and the message account for.
DECODING_LIMIT = 10_000_000
#: The spans and empty slots that a search visits in a choice that does not list its `tiers`.
MAX_SPANS = 100_000


class Code(Generic[T]):
    """A prefix code for a set of values.

    Codes come from the lower-case factories, from the combinators and from `language`.
    Every codelength is in bits, and is the ideal length of a message that `decode` reads.

    Examples
    --------
    >>> from mdlkit import elias_omega
    >>> code = elias_omega()
    >>> code.codelength(12), code.encode(12), code.decode("1111000")
    (7.0, frozenbitarray('1111000'), 12)
    """

    __slots__ = ()

    #: Whether the code is a `Choice`; otherwise it has `_steps`.
    _is_choice = False
    #: Whether `_cost` gives the codelength directly. The laws tie it to the steps.
    _has_cost = False
    #: Whether `_member` may round a value, which the receiver then gets rounded.
    _rounds = False
    #: Whether a block is arithmetic-coded, and so may add 0.01% and 64 bits to its ideal length.
    _is_arithmetic = False

    def codelength(self, x: Any, *, limit: int | None = None) -> float:
        """The ideal length of `x` in bits; ValueError if `x` is not in the code.

        `limit` caps the steps. By default it grows with the size of `x`, and only stops a
        language that never ends.
        """
        leaves = take_apart(self, x, "_has_cost", limit)
        return math.fsum([code._cost(value) for code, value, _, _ in leaves])

    def encode(self, x: Any, *, limit: int | None = None) -> frozenbitarray:
        """The codeword of `x`: prefix-free, and shorter than ``codelength(x) + 2``.

        Each block in the message may add to that; see `repeat`.
        """
        writer = Writer()
        for code, value, _, _ in take_apart(self, x, "_is_block", limit):
            if code._is_choice:
                writer.write(code, value)
            else:
                writer.finish().extend(code._pack(value))
        return frozenbitarray(writer.finish())

    def decode(self, bits: Any, *, limit: int | None = None) -> T:
        """The value whose codeword is `bits`; `DecodeError` if they are cut short or left over."""
        bits = as_bits(bits)
        x, end = self.read(bits, limit=limit)
        if end != len(bits):
            raise DecodeError(f"the message ends at bit {end}, with {len(bits) - end} left over")
        return x

    def read(self, bits: Any, start: int = 0, *, limit: int | None = None) -> tuple[T, int]:
        """One value from a longer message, and the position of the bit after it.

        `limit` caps the steps, symbols and bits of integers that the message may claim; past
        it comes a `LimitError`. The default is ten million more than the code's own size and
        the message's length account for.
        """
        message = as_bits(bits)
        if whole(start, "start") > len(message):
            raise DecodeError(f"start={start} is past the end of the {len(message)} bits")
        if limit is None:
            limit = DECODING_LIMIT + 8 * (self._size + len(message))
        reader = Reader(message, int(start))

        def choose(code: Any) -> Any:
            if code._is_choice:
                return reader.read(code)
            value, end = code._unpack(message, reader.finish())
            reader.restart(end)
            return value

        return build(self, choose, whole(limit, "limit"), "_is_block"), reader.finish()

    def dumps(self, x: Any, *, limit: int | None = None) -> bytes:
        """`x` as bytes to store: its codeword, and 20 bytes by which `loads` checks it.

        Examples
        --------
        >>> from mdlkit import golomb
        >>> data = golomb(10).dumps(42)
        >>> golomb(10).loads(data)
        42
        >>> golomb(11).loads(data)
        Traceback (most recent call last):
        mdlkit.codes.core.errors.DecodeError: the bytes were written by another code than ...
        """
        return storage.dumps(self, x, limit)

    def loads(self, data: bytes | bytearray | memoryview, *, limit: int | None = None) -> T:
        """The value that `dumps` stored, and never another.

        It raises `DecodeError` if the bytes are damaged, if they come from another code, or if
        they decode to another value here, as when a learner or its X differs from the sender's.
        """
        return storage.loads(self, data, limit)  # type: ignore[no-any-return]

    def sample(self, rng: Seed = None, *, limit: int | None = None) -> T:
        """Draw a value with probability ``2**-codelength``, given that it fits `limit`.

        The default limit is ten thousand steps more than the code's own size. While no draw
        fits, it grows to a million, and each number is drawn until it fits by itself.
        """
        return prior.sample(self, rng, limit)

    def enumerate(self, max_bits: float = math.inf, *, limit: int | None = None) -> Iterator[T]:
        """The values of at most `max_bits` bits, shortest first and each once.

        The search is lazy. `limit` caps its steps, twenty million by default, and past it
        comes a `LimitError`.
        """
        return (x for x, _ in Search(self, max_bits, limit).values())

    def kraft(
        self, max_bits: float | None = None, *, limit: int | None = None
    ) -> "prior.KraftReport":
        """Where the probability mass goes, from every message of at most `max_bits` bits.

        By default it explores, shortest first, as far as it can in a few seconds.
        """
        return prior.kraft(self, max_bits, limit)

    def explain(self, x: Any, *, limit: int | None = None) -> "explanation.Explanation":
        """Where the bits of `x` go, part by part."""
        return explanation.explain(self, x, limit)

    # What a kind of code provides.

    def _member(self, x: Any) -> Any:
        """`x` as the decoder returns it, or an error if it plainly is not in the code."""
        return x

    def _steps(self) -> Steps[T]:
        """The decoder: yield ``(code, part)``, receive that part, and return the value."""
        raise NotImplementedError

    def _cost(self, x: T) -> float:
        """The codelength of a member, where `_has_cost`."""
        raise NotImplementedError

    @property
    def _definition(self) -> Any:
        """The public name and the arguments of the code, as plain data and other codes.

        `dumps` stores its digest, so it never changes once released. A language has None: its
        text can be rewritten freely, and it is judged by the values that it gives.
        """
        return None

    @property
    def _size(self) -> int:
        """The steps, symbols or integer bits that any value takes, charged against limits."""
        return 1

    @property
    def _shortest(self) -> float:
        """No message is shorter than this. With `_after`, it steers searches."""
        return 0.0

    def _after(self, part: Any) -> float:
        """The least bits that the steps after the one for `part` take."""
        return 0.0

    @property
    def _is_block(self) -> bool:
        """Whether messages hold the self-delimiting bits of `_pack` instead of the steps."""
        return False

    def _pack(self, x: T) -> bitarray:
        raise NotImplementedError

    def _unpack(self, bits: bitarray, start: int) -> tuple[T, int]:
        raise NotImplementedError

    def _repeated(self, n: int) -> "Code[Any] | None":
        """A code for an array of `n` values, if this code has a bulk path."""
        return None


class Choice(Code[T]):
    """The one primitive: each option owns a span of the integer slots ``range(total)``.

    An option with ``w`` slots costs ``log2(total / w)`` bits. Spans do not overlap, so Kraft's
    inequality holds by construction. A subclass gives `total`, `span` and `find`.
    """

    __slots__ = ()
    _is_choice = True
    _has_cost = True

    @property
    def total(self) -> int:
        """The number of slots."""
        raise NotImplementedError

    def span(self, x: T) -> tuple[int, int]:
        """The slots ``(start, stop)`` of an option; ValueError for anything else."""
        raise NotImplementedError

    def find(self, slot: int) -> tuple[T, int, int]:
        """The option that owns a slot, and its span; `DecodeError` for a slot in a gap."""
        raise NotImplementedError

    @property
    def least_bits(self) -> float:
        """A cheap lower bound on any option's cost, so that a short message fails early."""
        return 0.0

    @property
    def _shortest(self) -> float:
        return self.least_bits

    def tiers(self) -> Iterable[tuple[int, int, Iterable[T] | None]]:
        """The options as ``(slots each, how many, the options)``.

        A gap is a tier whose options are None. Override this where `total` is too large to
        visit span by span.
        """
        found: list[tuple[int, int, Iterable[T] | None]] = []
        slot = gap = 0
        while slot < self.total:
            if len(found) + gap > MAX_SPANS:
                raise LimitError(f"{show(self)} has too many spans to visit; give it `tiers`")
            try:
                x, start, stop = self.find(slot)
                found.append((stop - start, 1, (x,)))
            except DecodeError:
                gap, stop = gap + 1, slot
            slot = max(stop, slot + 1)
        return [(gap, 1, None), *found]

    def _member(self, x: Any) -> T:
        start, stop = self.span(x)
        if not 0 <= start < stop <= self.total:
            raise ValueError(f"{show(x)} has no slots among the {show(self.total)} of the choice")
        return self.find(start)[0]

    def _cost(self, x: T) -> float:
        start, stop = self.span(x)
        return bits_for(stop - start, self.total)


class Ranked(Choice[T]):
    """A choice among `total` equally likely values, numbered by `rank` and `unrank`."""

    __slots__ = ()

    def rank(self, x: T) -> int:
        """The number of `x`, in ``range(total)``."""
        raise NotImplementedError

    def unrank(self, rank: int) -> T:
        """The value with that number."""
        raise NotImplementedError

    def span(self, x: T) -> tuple[int, int]:
        rank = self.rank(x)
        return rank, rank + 1

    def find(self, slot: int) -> tuple[T, int, int]:
        return self.unrank(slot), slot, slot + 1

    def tiers(self) -> Iterable[tuple[int, int, Iterable[T] | None]]:
        return [(1, self.total, map(self.unrank, range(self.total)))]


def bits_for(slots: int, total: int) -> float:
    """``log2(total / slots)``, accurate for integers of any size and for ratios near 1."""
    if 2 * slots > total:
        return math.log1p(int(total - slots) / int(slots)) / math.log(2)
    return math.log2(int(total)) - math.log2(int(slots))
