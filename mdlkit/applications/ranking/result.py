"""The result that every ranking method returns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..._support.checks import show
from ..._support.plot import legend_beside, literal
from ..._support.report import Grid, Report, listed
from ...measures.messages.target_code import versus_baseline

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Comparison:
    """The evidence that `better` beats `worse`.

    Attributes
    ----------
    p_value : float
        Of the method's test, corrected for both directions and for every pair and look.
    decided : bool
        Whether that and the method's other conditions amount to a verdict.
    """

    better: Any
    worse: Any
    p_value: float
    decided: bool


@dataclass(frozen=True)
class Ranking(Report):
    """Representations in order, and which differences are more than chance.

    Attributes
    ----------
    order : tuple
        The names, best first. Neighbours need not differ: ask `beats`.
    best : name or None
        ``order[0]`` if it beats all the others and having no features; otherwise None.
    bits : dict
        The codelength of the targets with each representation.
    baseline_bits : float
        Their codelength with no features at all.
    comparisons : tuple of Comparison
    alpha : float
    rows : int
    notes : tuple of str
        What was done about groups, time, copied rows and row numbers.
    advice : str
        What may suit these labels better, if anything.
    """

    order: tuple[Any, ...] = field(init=False)
    best: Any = field(init=False)
    bits: Mapping[Any, float]
    baseline_bits: float
    comparisons: tuple[Comparison, ...] = field(repr=False)
    alpha: float
    rows: int
    notes: tuple[str, ...] = field(repr=False, kw_only=True)
    advice: str = field(repr=False, kw_only=True)

    def __post_init__(self) -> None:
        order, waiting = [], sorted(self.bits, key=self._score)
        verdicts = [(c.better, c.worse) for c in self.comparisons if c.decided]
        while waiting:  # by score, but never above a name that beats it
            behind = {worse for better, worse in verdicts if better not in order}
            order.append(next((name for name in waiting if name not in behind), waiting[0]))
            waiting.remove(order[-1])
        object.__setattr__(self, "order", tuple(order))
        object.__setattr__(self, "bits", {name: self.bits[name] for name in order})
        wins = not self._rivals() and self._is_useful(order[0])
        object.__setattr__(self, "best", order[0] if wins else None)

    def beats(self, a: Any, b: Any) -> bool:
        """Whether `a` is better than `b` beyond chance, directly or through others."""
        self._check_names(a, b)
        return b in self._beaten_by(a)

    def to_frame(self) -> pd.DataFrame:
        """One row for each representation, best first."""
        columns = {"bits": self.bits, **self._columns()}
        frame = pd.DataFrame(
            {key: [values[n] for n in self.order] for key, values in columns.items()}
        )
        frame["beats"] = [self._beaten_by(name) for name in self.order]
        return frame.set_axis(pd.Index(self.order, name="representation", tupleize_cols=False))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The curves behind the ranking."""
        raise NotImplementedError

    def _check_names(self, *names: Any) -> None:
        for name in names:
            if name not in self.bits:
                raise ValueError(f"{show(name)} is not among {show(self.order)}")

    def _finish(self, ax: "Axes") -> "Axes":
        """Give a plot the verdict as its title, and a legend beside it."""
        title = "Undecided" if self.best is None else f"{literal(self.best)} is best"
        ax.set_title(title, loc="left")
        legend_beside(ax)
        return ax

    def _beaten_by(self, name: Any) -> tuple[Any, ...]:
        beaten, size = {name}, 0
        while size < len(beaten):
            size = len(beaten)
            beaten |= {c.worse for c in self.comparisons if c.decided and c.better in beaten}
        return tuple(other for other in self.order if other in beaten and other != name)

    def _rivals(self) -> list[Any]:
        """Those that the leader does not beat."""
        beaten = self._beaten_by(self.order[0])
        return [name for name in self.order[1:] if name not in beaten]

    def _sections(self) -> Iterable[str | Grid]:
        leader, rivals = self.order[0], self._rivals()
        if rivals:
            yield (
                f"Undecided: {listed([leader, *rivals])} cannot be told apart. "
                f"{self._doubt(leader, rivals[0])}"
            )
        elif self.best is None:
            yield f"Undecided: {leader} is not clearly better than having no features."
        elif len(self.order) > 1:
            yield f"{leader} is best. {self._evidence(leader, self.order[1])}"
        header, cells = self._table()
        rows = [(str(name), *cells[name], self._summary(name)) for name in self.order]
        yield Grid(("representation", *header, "beats"), rows)
        yield " ".join([self._yardstick(leader), *self._details()])
        if self.notes:
            yield " ".join(self.notes)
        if self.advice:
            yield self.advice

    def _summary(self, name: Any) -> str:
        beaten, below = self._beaten_by(name), self.order[self.order.index(name) + 1 :]
        return "all below" if len(below) > 1 and beaten == below else listed(beaten, 3) or "-"

    def _p_value(self, better: Any, worse: Any) -> str:
        p = next((c.p_value for c in self.comparisons if (c.better, c.worse) == (better, worse)), 1)
        return "p < 0.0001" if p < 1e-4 else f"p = {p:.{_digits(p, self.alpha)}g}"

    # What a method says in its own way.

    def _score(self, name: Any) -> float:
        return self.bits[name]

    def _is_useful(self, name: Any) -> bool:
        """Whether a name beats having no features."""
        return True

    def _details(self) -> Iterable[str]:
        """Sentences that follow the comparison with no features."""
        return ()

    def _columns(self) -> dict[str, Mapping[Any, Any]]:
        """Further columns of `to_frame`."""
        raise NotImplementedError

    def _table(self) -> tuple[Sequence[str], Mapping[Any, Sequence[str]]]:
        """The printed table's headings, and its cells by name."""
        raise NotImplementedError

    def _evidence(self, winner: Any, second: Any) -> str:
        raise NotImplementedError

    def _doubt(self, leader: Any, rival: Any) -> str:
        raise NotImplementedError

    def _yardstick(self, leader: Any) -> str:
        bits = self.bits[leader]
        text = (
            f"Sending the {self.rows:,} targets takes {bits:,.0f} bits with {leader}, "
            f"{versus_baseline(bits, self.baseline_bits)}."
        )
        if bits < self.baseline_bits:
            return text
        return f"{text} So no representation here saves this learner any bits."


def _digits(p: float, alpha: float) -> int:
    """Enough digits to show on which side of `alpha` a p-value lies."""
    return next((d for d in range(2, 16) if f"{p:.{d}g}" != f"{alpha:.{d}g}"), 2)
