"""The result of ranking by accuracy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..._support.plot import axes, literal
from ...measures.messages.target_code import format_loss
from .result import Ranking

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class AccuracyRanking(Ranking):
    """A `Ranking` by loss on unseen rows.

    Its `bits` price an error list over all the rows at the measured error rate. They are not
    the length of a message, as the models are not paid for, and are NaN for regression.

    Attributes
    ----------
    method : {"cv", "holdout"}
    loss : dict
        Each representation's `loss_name`; for "holdout", the least on its curve.
    curves : dict
        Each representation's loss by number of training rows.
    baseline_loss : float
        The loss of always predicting the commonest class, or the median.
    """

    method: str
    loss: Mapping[Any, float]
    loss_name: str
    curves: Mapping[Any, Mapping[int, float]] = field(repr=False)
    baseline_loss: float

    @property
    def accuracy(self) -> dict[Any, float]:
        """One less the error rate, best first."""
        if self.loss_name != "error rate":
            raise AttributeError("regression has no accuracy; see .loss")
        return {name: 1 - self.loss[name] for name in self.order}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        ax, style = axes(ax), {"color": "0.4", "linestyle": "--", "label": "no features"}
        if self.method == "cv":
            places = range(len(self.order), 0, -1)
            bars = ax.barh(places, [self.loss[name] for name in self.order], height=0.6)
            ax.bar_label(
                bars, [self._loss(name) for name in self.order], padding=3, backgroundcolor="white"
            )
            ax.set_yticks(places, [literal(name) for name in self.order])
            ax.axvline(self.baseline_loss, **style)  # type: ignore[arg-type]
            ax.set_xlabel(f"{self.loss_name} in cross-validation")
        else:
            for name in self.order:
                curve = self.curves[name]
                ax.plot(list(curve), list(curve.values()), ".-", label=literal(name))
            ax.axhline(self.baseline_loss, **style)  # type: ignore[arg-type]
            ax.set(xlabel="sample size", ylabel=f"{self.loss_name} on the held-out rows")
            ax.set_ylim(bottom=0)
        return self._finish(ax)

    def _score(self, name: Any) -> float:
        return self.loss[name]

    def _is_useful(self, name: Any) -> bool:
        return self.loss[name] < self.baseline_loss

    def _loss(self, name: Any) -> str:
        return format_loss(self.loss[name], self.loss_name)

    def _columns(self) -> dict[str, Mapping[Any, Any]]:
        return {"loss": self.loss}

    def _table(self) -> tuple[Sequence[str], Mapping[Any, Sequence[str]]]:
        return (self.loss_name,), {name: (self._loss(name),) for name in self.order}

    def _versus(self, a: Any, b: Any) -> str:
        where = "in cross-validation" if self.method == "cv" else "on this one test set"
        test = "paired test on the errors" if self.method == "cv" else "sign test on samples"
        return (
            f"{self.loss_name} {where} is {self._loss(a)}, against {self._loss(b)} for {b} "
            f"({test}, {self._p_value(a, b)}"
        )

    def _evidence(self, winner: Any, second: Any) -> str:
        return f"Its {self._versus(winner, second)})."

    def _doubt(self, leader: Any, rival: Any) -> str:
        return f"With {leader} the {self._versus(leader, rival)}; a verdict needs {self.alpha:g})."

    def _yardstick(self, leader: Any) -> str:
        baseline = format_loss(self.baseline_loss, self.loss_name)
        return f"With no features the {self.loss_name} is {baseline}."
