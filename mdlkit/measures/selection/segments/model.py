"""What a message says of a series as a whole, before its segments."""

from functools import cache
from typing import Any, NamedTuple

from ...._support.checks import Array
from ....codes.core.choices import flag, one_of
from ....codes.core.code import Steps
from ....codes.core.language import language

DEGREES = (64.0, 6.0, 2.5, 1.0)
CORRELATIONS = (0.0, 0.25, 0.5, 0.75, 0.875, 1.0)
SPACINGS = tuple(2**power for power in range(1, 17))
TIES = (None, "repeats", "commonest")


class Model(NamedTuple):
    """What all the segments of a series share. `df` to `trends` are for real values.

    Attributes
    ----------
    kind : {"real", "counts", "symbols"}
    df : float
        The degrees of freedom of the noise's Student density: 64, 6, 2.5 or 1.
    autocorrelation : float
        The share of each value that carries over to the next. With 1 the series is a random walk.
    ties : {None, "repeats", "commonest"}
        Values that are only marked: those that equal the one before, or the commonest value.
    trends : bool
        Whether a segment may have a slope.
    spacing : int or None
        The usual length of a segment, a power of two, if naming it saves bits.
    """

    kind: str = "real"
    df: float = DEGREES[0]
    autocorrelation: float = 0.0
    ties: str | None = None
    trends: bool = False
    spacing: int | None = None


def degrees_for(autocorrelation: float, ties: str | None) -> tuple[float, ...]:
    """The tails that noise may have.

    Where nearly all of a value carries over, a wild step lasts, and that is a change and not
    noise. Values that stay put between jumps are different: there the jumps are the noise.
    """
    return DEGREES[:2] if autocorrelation > 0.75 and ties != "repeats" else DEGREES


@language
def model_code() -> Steps[Model]:
    spacing = yield one_of((None, *SPACINGS), (48, *[1] * len(SPACINGS))), "spacing"
    if (kind := (yield one_of(("real", "counts", "symbols")), "kind")) != "real":
        return Model(kind, spacing=spacing)
    autocorrelation = yield one_of(CORRELATIONS, (11, 1, 1, 1, 1, 1)), "autocorrelation"
    ties = yield one_of(TIES, (6, 1, 1)), "ties"
    df = yield one_of(degrees_for(autocorrelation, ties)), "df"
    return Model(kind, df, autocorrelation, ties, (yield flag(1 / 16), "trends"), spacing)


@cache
def model_bits(model: Model) -> float:
    """The length of a model, which a search asks for often."""
    return model_code().codelength(model)


class Sender:
    """A series under one model: the bits of any segment, and the steps that send them.

    Positions count the values that are present. The parts of `steps` are parts of the sender.
    """

    #: The bits that do not depend on where the cuts are.
    shared_bits: float

    def price(self, edges: Array, span: int) -> Array:
        """The bits of segments, as a `Price`."""
        raise NotImplementedError

    def describe(self, edges: Array) -> list[dict[str, Any]]:
        """The fields of each segment for a report, with amounts in steps of the precision."""
        raise NotImplementedError
