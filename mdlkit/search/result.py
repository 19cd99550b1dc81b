"""What a search returns: the best hypotheses, their posterior, and what is proven."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from .._support.checks import show
from .._support.report import Grid, Report, counted
from .objective import TOLERANCE, Tried, fingerprint, ranked

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

#: A hypothesis this many bits behind one that predicts alike adds nothing to their weight.
_NEGLIGIBLE = 40


@dataclass(frozen=True)
class Contender(Generic[T]):
    """One of the best hypotheses, which stands for all that predict the data as it does.

    Attributes
    ----------
    hypothesis
    bits, model_bits, data_bits : float
    weight : float
        Their posterior probability, among all the hypotheses that the search tried.
    """

    hypothesis: T
    bits: float
    model_bits: float
    data_bits: float
    weight: float
    _members: tuple[tuple[T, float], ...] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Shortest(Report, Generic[T]):
    """The result of `find_shortest`.

    Attributes
    ----------
    hypothesis
        The best one found; None if none has a finite cost.
    bits : float
        ``model_bits + data_bits``.
    model_bits, data_bits : float
    optimal : bool
        Whether it is proven that no hypothesis of the language does better.
    lower_bound : float
        None does better than this. It equals `bits` if `optimal`.
    searched_bits : float
        Every hypothesis shorter than this was tried, or one that predicts alike.
    top : tuple
        The best few, each with its `hypothesis`, `bits`, `model_bits`, `data_bits` and `weight`.
    mixture_bits : float
        ``-log2 sum(2**-bits)`` over the hypotheses tried. The codelength of the data under the
        mixture of the whole language is at most this, and at least `mixture_lower_bound`.
    mixture_lower_bound : float
    unexplored : float
        The prior probability of the hypotheses that the exhaustive search did not reach.
    baseline_bits : float or None
        For a `prediction_cost`, the cost of the data with no hypothesis.
    steps : int
    timed_out, interrupted : bool
        Whether the clock, or Ctrl-C, ended the search.
    """

    hypothesis: T
    bits: float
    model_bits: float
    data_bits: float
    optimal: bool
    lower_bound: float
    searched_bits: float
    top: tuple[Contender[T], ...] = field(repr=False)
    mixture_bits: float
    mixture_lower_bound: float
    unexplored: float
    baseline_bits: float | None
    steps: int
    timed_out: bool
    interrupted: bool

    def average(self, function: Callable[[T], Any]) -> Any:
        """The posterior mean of ``function(hypothesis)`` over `top`, such as of a prediction."""
        members = [member for each in self.top for member in each._members if member[1]]
        if not members:
            raise ValueError("no hypothesis has a finite cost, so there is nothing to average")
        total = sum(weight * np.asarray(function(h), float) for h, weight in members)
        return total / math.fsum(weight for _, weight in members)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each of `top`."""
        import pandas as pd

        names = ["hypothesis", "bits", "model_bits", "data_bits", "weight"]
        return pd.DataFrame([[getattr(each, n) for n in names] for each in self.top], columns=names)

    def _sections(self) -> Iterable[str | Grid]:
        if self.top:
            rows = [
                (show(t.hypothesis), f"{t.bits:,.1f}", f"{t.model_bits:,.1f}",
                 f"{t.data_bits:,.1f}", f"{t.weight:.3f}")
                for t in self.top
            ]  # fmt: skip
            yield Grid(("hypothesis", "bits", "model", "data", "weight"), rows)
        yield self.verdict()
        if self.timed_out or self.interrupted:
            cause = "Ctrl-C" if self.interrupted else "The time limit"
            yield f"{cause} ended the search after {counted(self.steps, 'step')}."

    def verdict(self) -> str:
        """What is proven, and whether the best hypothesis explains anything, in words."""
        if not self.top:
            longer = self.searched_bits < math.inf
            reach = f" of under {self.searched_bits:,.1f} bits, or other that was tried," * longer
            return f"No hypothesis{reach} gives the data a finite cost."
        text = "No hypothesis of the language does better."
        if not self.optimal:
            text = f"The total is an upper bound; none is below {self.lower_bound:,.1f} bits."
        if self.baseline_bits is not None and self.bits > self.baseline_bits - TOLERANCE:
            text += (
                f" It is no shorter than the {self.baseline_bits:,.1f} bits that y takes alone, "
                "so it shows no pattern."
            )
        return text


def mixture_bits(tried: Sequence[Tried]) -> float:
    """The codelength of the data under the part of the mixture that these hypotheses make up."""
    logs = [-each.prior_bits - each.data_bits for each in tried]
    return -float(np.logaddexp2.reduce(logs)) if logs else math.inf


def best_few(
    tried: Sequence[Tried], top: int, predict: Callable[[Any], Any] | None
) -> tuple[Contender[Any], ...]:
    """The `top` best, where those with one cost and the same predictions count as one."""
    groups: dict[Hashable, list[Tried]] = {}
    leaders: dict[float, float] = {}  # by the bits of data, the total of the last such group
    for i, each in enumerate(ranked(tried)):
        cost = round(each.data_bits, 6)
        is_open = len(groups) < top
        if not is_open and (not predict or each.bits > leaders.get(cost, -math.inf) + _NEGLIGIBLE):
            continue
        key = (cost, _prediction_key(predict(each.hypothesis))) if predict else i
        if key in groups:
            groups[key].append(each)
        elif is_open:
            groups[key], leaders[cost] = [each], each.bits
    whole, best = mixture_bits(tried), []
    for group in groups.values():
        members = tuple((t.hypothesis, 2 ** (whole - t.prior_bits - t.data_bits)) for t in group)
        first, weight = group[0], min(math.fsum(weight for _, weight in members), 1.0)
        best.append(Contender(first.hypothesis, first.bits, *first[1:3], weight, members))
    return tuple(best)


def _prediction_key(predicted: Any) -> Any:
    """Floats are compared to 32 binary digits: ``x * (y * z)`` predicts as ``(x * y) * z`` does."""
    if isinstance(predicted, list | tuple):
        return tuple(map(_prediction_key, predicted))
    if isinstance(predicted, float | np.ndarray) and np.asarray(predicted).dtype.kind == "f":
        fraction, exponent = np.frexp(predicted)
        predicted = np.ldexp(np.rint(np.ldexp(fraction, 32)), exponent - 32) + 0.0
    return fingerprint(predicted)
