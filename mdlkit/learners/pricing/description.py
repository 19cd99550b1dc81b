"""A fitted model as a message to a receiver who has X."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from ..._support.checks import Array
from ...codes.core.choices import one_of
from ...codes.core.code import Code, Steps
from ...codes.core.language import itself, language, named
from ...codes.counting.enumerative import subset


@dataclass(frozen=True)
class Description:
    """A model, as a hypothesis in a language that depends on X and the label alphabet alone.

    Attributes
    ----------
    code : Code
        The language, which the receiver can build too.
    write : callable
        Returns the hypothesis. It is not called until the hypothesis is needed.
    apply : callable
        The receiver's side: from a hypothesis to the prediction for each row of X, as the
        integer codes of the target.
    shortcut : (bits, predictions), optional
        The same results, from a closed form and a compiled predictor.
    """

    code: Code[Any]
    write: Callable[[], Any]
    apply: Callable[[Any], Array]
    shortcut: tuple[float, Array] | None = None

    @cached_property
    def hypothesis(self) -> Any:
        return self.write()

    @cached_property
    def bits(self) -> float:
        return self.shortcut[0] if self.shortcut else self.code.codelength(self.hypothesis)

    @cached_property
    def predictions(self) -> Array:
        return self.shortcut[1] if self.shortcut else self.apply(self.hypothesis)


#: ``(model, X, target)`` to the model's description.
Describer: TypeAlias = Callable[[Any, Any, Any], Description]


def no_code(what: str) -> TypeError:
    """The error for a model that cannot be priced."""
    return TypeError(
        f"mdlkit has no code for {what}. Add one with register_model or a codelength() method, "
        "or use the prequential code (prequential_codelength, rank_representations), which "
        "needs none"
    )


@language
def some_of(n: int) -> Steps[tuple[int, ...]]:
    """Some of ``range(n)``, at least one: how many, and then which."""
    count = yield one_of(range(1, n + 1)), named("count", len)
    return (yield subset(n, count), itself)  # type: ignore[no-any-return]
