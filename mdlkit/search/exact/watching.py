"""Finding out whether a cost of data depends on an expression's outputs alone.

Expressions with equal outputs may be merged only if `data_bits` cannot tell them apart. So it is
handed a stand-in, which behaves like the expression and notes what is done with it.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from ...languages.grammars.expression import Expression
from ..objective import Objective, fingerprint


class Opaque(Exception):
    """The outputs of expressions do not settle their costs, or cannot be compared."""


class Call(NamedTuple):
    """The arguments of one call of an expression, and their `fingerprint` at that time."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    key: Hashable


class Watcher:
    """Scores expressions, and raises `Opaque` once `data_bits` does more than make `calls`."""

    def __init__(self, objective: Objective, first: Expression) -> None:
        self._objective = objective
        self.calls: list[Call] = []

        def record(*args: Any, **kwargs: Any) -> Any:
            self.calls.append(Call(args, kwargs, _key(args, kwargs)))
            return first(*args, **kwargs)

        self._watch(first, record)
        if not self.calls or any(_key(*call[:2]) != call.key for call in self.calls):
            raise Opaque  # it never calls, or it changes the arguments between calls

    def score(self, expression: Expression, outputs: tuple[Any, ...]) -> float:
        """The bits of the data under an expression that gives these outputs to the calls."""
        ahead = zip(self.calls, outputs, strict=True)

        def answer(*args: Any, **kwargs: Any) -> Any:
            call, output = next(ahead, (None, ()))
            if call is None or not _is_same(call, args, kwargs):
                self._differs = True
                return expression(*args, **kwargs)
            return output.copy() if hasattr(output, "copy") else output

        return self._watch(expression, answer)

    def outputs(self, expression: Expression) -> list[Any]:
        """What an expression gives to each of the calls."""
        return [expression(*args, **kwargs) for args, kwargs, _ in self.calls]

    def _watch(self, expression: Expression, answer: Callable[..., Any]) -> float:
        def look() -> Expression:
            self._differs = True
            return expression

        self._differs = False
        try:
            bits = self._objective.score(_StandIn(answer, look))
        except Exception:  # if it is the user's error, it comes again with the real expression
            raise Opaque from None
        if self._differs:
            raise Opaque
        return bits


def _key(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return fingerprint((args, kwargs))


def _is_same(call: Call, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    known, given = [*call.args, *call.kwargs.values()], [*args, *kwargs.values()]
    if list(map(id, known)) == list(map(id, given)) and list(call.kwargs) == list(kwargs):
        return True
    return bool(_key(args, kwargs) == call.key)


class _StandIn:
    """Calls go to `answer`. Anything else goes to the expression that `look` gives."""

    def __init__(self, answer: Callable[..., Any], look: Callable[[], Expression]) -> None:
        self.answer, self.look = answer, look

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return object.__getattribute__(self, "answer")(*args, **kwargs)

    def __getattribute__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "look")(), name)

    # Python looks these up on the class. Asked of the instance, they are the expression's.

    def __repr__(self) -> str:
        return self.__repr__()

    def __eq__(self, other: object) -> bool:
        return self.__eq__(other)

    def __hash__(self) -> int:
        return self.__hash__()
