"""Running a language: from a value to its choices, and from choices to a value.

Both walks keep their own stack, a chain of frames, so Python's recursion limit does not apply.
"""

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from ..._support.checks import show, whole
from .compare import count_parts, difference
from .errors import DecodeError, LimitError
from .roundings import Roundings

if TYPE_CHECKING:
    from .code import Code

T = TypeVar("T")

#: A running language: (generator, its value, its code, its part, the frame above).
Frame: TypeAlias = "tuple[Any, Any, Any, Any, Frame | None]"

#: The steps that a value may take before its size is counted, to see if it can need more.
ENCODING_LIMIT = 2_000_000
#: Frames take memory, so a limit allows an eighth as many nested languages, and at least these.
_LEAST_DEPTH = 250_000
#: How much of that eighth is only for languages that make choices on the way down.
_EARNED_DEPTH = 1_000_000


def take_apart(
    code: Any, x: Any, shortcut: str | None, limit: int | None
) -> Generator[tuple[Any, Any, Any, "Frame | None"], None, Roundings]:
    """Yield ``(code, value, part, frame)`` for each choice that spells `x`.

    A code whose attribute `shortcut` is true is yielded whole, like a choice. The walk rebuilds
    the value as a receiver would, and ends by comparing the two. It returns the pairs
    ``(given, rounded)`` in which they may differ.
    """
    left = ENCODING_LIMIT if limit is None else whole(limit, "limit")
    room = max(left // 8, _LEAST_DEPTH)
    frame: Frame | None = None
    part: Any = None
    value = x
    rounded = Roundings()
    while True:
        try:
            reply = code._member(value)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{_at(frame, part, code)}{error}") from None
        if code._rounds:
            rounded.add(value, reply)
        if code._is_choice or (shortcut and getattr(code, shortcut, False)):
            yield code, reply, part, frame
            if frame is None:  # `_member` has said all there is to say
                return rounded
        else:
            room -= 1
            frame, reply = (code._steps(), reply, code, part, frame), None

        while frame is not None:
            try:
                step = frame[0].send(reply)
                break
            except StopIteration as done:
                reply, frame = done.value, frame[4]
                room += 1
            except Exception as error:
                if type(error) is DecodeError:
                    raise ValueError(f"{_at(frame)}{show(frame[1])} is rejected: {error}") from None
                _locate(error, frame)
                raise
        else:
            break

        try:
            code, part = step
            code._is_choice  # noqa: B018
        except (AttributeError, TypeError, ValueError):
            raise _bad_step(step, frame) from None
        try:
            if callable(part):
                value = part(frame[1])
            elif type(part) is str and not isinstance(frame[1], dict):
                value = getattr(frame[1], part)
            else:
                value = frame[1][part]
        except (
            ArithmeticError,
            AttributeError,
            LookupError,
            StopIteration,
            TypeError,
            ValueError,
        ) as error:
            raise ValueError(
                f"{_at(frame, part, code)}cannot get this part of {show(frame[1])}: {error}"
            ) from error

        left -= 1
        if left < 0 or room < 0:
            if limit is not None:
                raise _never_ends(frame)
            limit = 32 * count_parts(x)
            left, room = left + limit, room + limit // 8

    if found := difference(x, reply, rounded):
        raise ValueError(found)
    return rounded


class Undecided(Exception):
    """Raised by the `choose` of `build` to stop at a choice. `build` says where that is."""

    choice: Any
    #: The least bits that must follow the choice.
    rest: float


def build(
    code: "Code[T]", choose: Callable[[Any], Any], limit: int, shortcut: str | None = None
) -> T:
    """Run the language, with `choose` giving the value of each choice.

    It also gives the whole value of a code whose attribute `shortcut` is true.
    """
    # Room for nesting comes in parts, each earned by a choice, so that a recursion that makes
    # none is stopped before it fills the memory.
    room = max(limit // 8 - _EARNED_DEPTH, _LEAST_DEPTH)
    reserve, chose = limit // 8 - room, False
    frame: Frame | None = None
    part: Any = None
    reply: Any
    while True:
        if room < 0 and chose:
            room, reserve, chose = min(reserve, _LEAST_DEPTH) - 1, reserve - _LEAST_DEPTH, False
        if (size := code._size) > limit or room < 0:
            raise _never_ends(frame)
        if code._is_choice or (shortcut and getattr(code, shortcut, False)):
            limit, chose = limit - (size or 1), True
            try:
                reply = choose(code)
            except Undecided as undecided:
                undecided.choice, undecided.rest = code, _bits_after(frame, part)
                raise
        else:
            limit -= 1
            room -= 1
            frame, reply = (code._steps(), None, code, part, frame), None

        while frame is not None:
            try:
                step = frame[0].send(reply)
                break
            except StopIteration as done:
                reply, frame = done.value, frame[4]
                room += 1
            except Exception as error:
                _locate(error, frame)
                raise
        else:
            return reply  # type: ignore[no-any-return]

        try:
            code, part = step
            code._is_choice  # noqa: B018
        except (AttributeError, TypeError, ValueError):
            raise _bad_step(step, frame) from None


def _bits_after(frame: "Frame | None", part: Any) -> float:
    bits = 0.0
    while frame is not None:
        bits += frame[2]._after(part)
        part, frame = frame[3:]
    return bits


def itself(x: T) -> T:
    """The part that is the whole value."""
    return x


def part_name(part: Any) -> str | None:
    """What to call a part: None for an anonymous function."""
    if isinstance(part, str):
        return part
    if not callable(part):
        return f"[{part}]"
    name = getattr(part, "__name__", "<lambda>")
    return None if name == "<lambda>" or part is itself else name


def code_name(code: Any) -> str:
    """A code's name, without its arguments."""
    return getattr(code, "_name", None) or repr(code).partition("(")[0]


def check_is_code(code: Any, name: str) -> None:
    """Refuse an argument that is not a code."""
    if not hasattr(code, "_is_choice") or isinstance(code, type):
        hint = "; call it to get one" if callable(code) else ""
        raise TypeError(f"{name} must be a code, not {show(code)}{hint}")


def _bad_step(step: Any, frame: Frame) -> TypeError:
    uncalled = isinstance(step, tuple) and len(step) == 2 and callable(step[0])
    hint = "; call the language to get a code" if uncalled else ""
    return TypeError(f"{_at(frame)}each step must be `yield code, part`, not {show(step)}{hint}")


def _at(frame: "Frame | None", part: Any = None, code: Any = None) -> str:
    """The path to a field, as the start of an error message."""
    if frame is None:
        return ""
    names = [] if code is None or part is itself else [part_name(part) or code_name(code)]
    while frame[4] is not None:
        names.append(part_name(frame[3]) or "")
        frame = frame[4]
    names = [code_name(frame[2]), *filter(None, reversed(names))]
    if len(names) > 12:
        names[5:-6] = [f"({len(names) - 11:,} more)"]
    return f"at {'.'.join(names).replace('.[', '[')}: "


def _locate(error: Exception, frame: Frame) -> None:
    """Add to an error from the text of a language the path at which it arose."""
    if type(error) in (TypeError, ValueError):
        error.args = (f"{_at(frame)}{error}",)
    elif not isinstance(error, DecodeError):
        error.add_note(_at(frame).removesuffix(": "))


def _never_ends(frame: "Frame | None") -> LimitError:
    return LimitError(
        f"{_at(frame)}past the limit on steps and sizes. Either the value is enormous or the "
        "language never ends; for a value that large, pass a higher limit="
    )
