"""The result of ranking by prequential codelength."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._support.checks import among
from ..._support.plot import literal
from ..._support.report import counted, listed, plain
from ...measures.messages.curve import PrequentialCodelength, plot_curves
from ...measures.messages.target_code import format_loss
from .gain import Gain
from .result import Ranking
from .trials import NO_FEATURES, Trials

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: An interval within this many bits a row of 0 says that there is no gain to speak of.
_NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class PrequentialRanking(Ranking):
    """A `Ranking` by prequential codelength.

    Attributes
    ----------
    results : dict
        Each representation's `PrequentialCodelength`, with its `experts`, `auc` and `row_bits`.
    groups : int or None
        The number of groups, if the rows have any.
    """

    results: Mapping[Any, PrequentialCodelength] = field(repr=False)
    groups: int | None
    _trials: Trials = field(repr=False, compare=False)

    def gain(self, a: Any, b: Any = NO_FEATURES, *, expert: str | None = None) -> Gain:
        """The bits that `a` saves over `b`, or over no features, with an interval at `alpha`.

        With `expert`, which is "trees", "linear", "quadratic" or "neighbors", it is the gain of
        that kind of the mixture's experts alone.
        """
        self._check_names(a, *[b] * (b is not NO_FEATURES))
        if expert is not None:
            among(
                expert, "expert", {kind: 0 for one in self.results.values() for kind in one.experts}
            )
        return self._trials.gain(a, b, expert)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Each representation's bits a row as the training rows grow, with a 95% band."""
        curves = [(f"{literal(n)} ({self.bits[n]:,.0f} bits)", self.results[n]) for n in self.order]
        return self._finish(plot_curves(curves, ax))

    def to_dict(self) -> dict[str, Any]:
        gains = {str(name): vars(self.gain(self.order[0], name)) for name in self.order[1:]}
        return super().to_dict() | {"leader_gains": plain(gains)}

    def _is_useful(self, name: Any) -> bool:
        p = self._trials.p_values.get((name, NO_FEATURES), 1.0)
        return p <= self.alpha and self.gain(name).bits > 0 and self.bits[name] < self.baseline_bits

    def _columns(self) -> dict[str, Mapping[Any, Any]]:
        results = self.results.items()
        columns: dict[str, Mapping[Any, Any]] = {"loss": {n: r.curve[-1].loss for n, r in results}}
        if all(result.auc is not None for _, result in results):
            columns["auc"] = {name: result.auc for name, result in results}
        return columns

    def _table(self) -> tuple[Sequence[str], Mapping[Any, Sequence[str]]]:
        columns, loss_name = self._columns(), self.results[self.order[0]].loss_name
        header, losses = ["bits", "bits a row", f"final {loss_name}"], columns["loss"]
        cells = {
            name: [f"{bits:,.0f}", f"{bits / self.rows:.3f}", format_loss(losses[name], loss_name)]
            for name, bits in self.bits.items()
        }
        if "auc" in columns:
            header.append("AUC")
            for name, auc in columns["auc"].items():
                cells[name].append(f"{auc:.3f}")
        return header, cells

    def _evidence(self, winner: Any, second: Any) -> str:
        gain = self.gain(winner, second)
        return (
            f"It takes {counted(round(gain.bits), 'bit')} fewer than {second} "
            f"({self._interval(gain)}; {self._p_value(winner, second)})."
        )

    def _doubt(self, leader: Any, rival: Any) -> str:
        gain = self.gain(leader, rival)
        if abs(gain.bits) < 0.5 and gain.high < 0.5:
            return f"{leader} and {rival} take the same number of bits."
        text = f"{leader} takes {counted(round(gain.bits), 'bit')} fewer than {rival}"
        text += f" ({self._interval(gain)})"
        if gain.low > 0 and self._trials.estimate(leader, rival).is_overtaken:
            return f"{text}, since it learns sooner; but {rival} does better on the last half."
        if gain.low > 0:
            return f"{text}. With all the tests that were made, that may still be chance."
        if max(gain.high, -gain.low) < _NEGLIGIBLE * self.rows:
            return f"{text}, so any difference is under {_NEGLIGIBLE} bits a row."
        units = "groups" if self.groups else "rows"
        return f"{text}. It would take more {units} to tell which is better."

    def _details(self) -> Iterable[str]:
        leader, learners = self.order[0], {result.learner for result in self.results.values()}
        result = self.results[leader]
        text = f"The learner is {result.learner}" + f" for {leader}" * (len(learners) > 1) + "."
        if len(result.experts) > 1 and self._is_useful(leader):
            saved = listed(
                f"{round(self.gain(leader, expert=kind).bits):,} ({kind})"
                for kind in sorted(result.experts, key=result.experts.__getitem__)
            )
            text += f" With {leader}, its kinds of expert would each alone save {saved} bits."
            if len(self.order) > 1 and len(self.results[second := self.order[1]].experts) > 1:
                gaining = [k for k in result.experts if self.gain(leader, second, expert=k).low > 0]
                which = "All of them" if len(gaining) == len(result.experts) else ""
                which = which or f"The {listed(gaining)} experts"
                text += f" {which} do clearly better with it than with {second}." * bool(gaining)
        yield text

    def _interval(self, gain: Gain) -> str:
        if np.isinf(gain.high):
            return "too few rows for an interval"
        return f"{100 * (1 - self.alpha):.4g}% interval {gain.interval}"
