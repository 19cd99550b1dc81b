"""The result of ACR."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...._support.plot import axes, literal
from ...._support.report import counted
from ..result import Ranking
from .runs import Curve

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Why a run ends: in plain words, and as a marker.
_ENDINGS = {
    "trend": ("bits rising", "^"),
    "independent": ("errors look random", "s"),
    "no errors": ("no errors", "*"),
    "ahead": ("ahead of the rest", "D"),
    "last size": ("largest sample", "X"),
}


def count_wins(runs: Sequence[Mapping[Any, Curve]], a: Any, b: Any) -> tuple[int, int]:
    """In how many runs `a` was shorter than `b`, and in how many longer."""
    leads = [run[b].minimum - run[a].minimum for run in runs if a in run and b in run]
    return sum(lead > 1e-6 for lead in leads), sum(lead < -1e-6 for lead in leads)


@dataclass(frozen=True)
class ACRRanking(Ranking):
    """A `Ranking` by ACR. Its `bits` are each run's least codelength, averaged over the runs.

    Attributes
    ----------
    runs : tuple of dict
        For each run, the `Curve` of each representation that was still standing.
    as_published : bool
    """

    runs: tuple[Mapping[Any, Curve], ...] = field(repr=False)
    as_published: bool

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        ax = axes(ax)
        for i, name in enumerate(self.order):
            ax.plot([], [], color=f"C{i}", label=f"{literal(name)} ({self.bits[name]:,.0f} bits)")
            for curve in self._curves(name):
                ax.plot(curve.sizes, curve.bits, color=f"C{i}", alpha=0.4, linewidth=0.9)
                ax.plot(curve.sizes[-1], curve.bits[-1], _ENDINGS[curve.stopped][1], color=f"C{i}")
        ax.axhline(self.baseline_bits, color="0.4", linestyle="--", label="no features")
        for reason, (words, marker) in _ENDINGS.items():
            if any(curve.stopped == reason for run in self.runs for curve in run.values()):
                ax.plot([], [], marker, color="0.3", label=f"run ended: {words}")
        ax.set(xscale="log", xlabel="sample size", ylabel="bits for the model and its errors")
        ax.xaxis.set_major_formatter("{x:,.0f}")
        return self._finish(ax)

    def _curves(self, name: Any) -> list[Curve]:
        return [run[name] for run in self.runs if name in run]

    def _columns(self) -> dict[str, Mapping[Any, Any]]:
        reasons = {name: Counter(c.stopped for c in self._curves(name)) for name in self.order}
        return {
            "runs": {name: counts.total() for name, counts in reasons.items()},
            "stopped": {name: counts.most_common(1)[0][0] for name, counts in reasons.items()},
        }

    def _table(self) -> tuple[Sequence[str], Mapping[Any, Sequence[str]]]:
        columns = self._columns()
        return ("mean bits", "runs", "usual end of a run"), {
            name: (
                f"{bits:,.0f}",
                str(columns["runs"][name]),
                _ENDINGS[columns["stopped"][name]][0],
            )
            for name, bits in self.bits.items()
        }

    def _tally(self, a: Any, b: Any) -> str:
        runs = counted(sum(a in run and b in run for run in self.runs), "run")
        return f"shorter than {b} in {count_wins(self.runs, a, b)[0]} of {runs}"

    def _evidence(self, winner: Any, second: Any) -> str:
        return (
            f"Its model plus errors was {self._tally(winner, second)} "
            f"(sign test, {self._p_value(winner, second)}), "
            f"by {self.bits[second] - self.bits[winner]:,.0f} bits on average."
        )

    def _doubt(self, leader: Any, rival: Any) -> str:
        if not self.as_published and self.bits[leader] >= self.baseline_bits:
            return "No model pays for itself, and then codelengths say little about accuracy."
        significant = any(
            (c.better, c.worse) == (leader, rival) and c.p_value < self.alpha
            for c in self.comparisons
        )
        if significant:
            return (
                f"{leader} was {self._tally(leader, rival)}, but on held-out rows it does not "
                "make clearly fewer errors."
            )
        return (
            f"{leader} is shortest on average, but was {self._tally(leader, rival)} (sign test, "
            f"{self._p_value(leader, rival)}; a verdict needs {self.alpha:g})."
        )

    def _yardstick(self, leader: Any) -> str:
        if self.bits[leader] < self.baseline_bits:
            return super()._yardstick(leader)
        return (
            f"With {leader} the best model and its errors take {self.bits[leader]:,.0f} bits, "
            f"against {self.baseline_bits:,.0f} with no features."
        )
