"""How many labels are wrong, and which."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..._support.checks import Array
from ...data.targets import Labels
from .cross_fit import CrossFit
from .error import wilson

#: A forecast is sure if its class is this many times as likely as the next.
_ODDS = 2
#: A class is recognised if this share of its rows, and at least a few, get sure, right forecasts.
_RECOGNISED, _FEW = 0.1, 3
#: What each class's frequency counts for in the order of the rows, beside the rate of wrong labels.
_FREQUENCY = 0.02


@dataclass(frozen=True, eq=False)
class WrongLabels:
    """A miss is a wrong label or an overlap of classes, and only overlap fades with sureness.

    So the rate of wrong labels is the level at which the misses settle among the surest
    forecasts of each class. Only classes that the features reveal are judged: any row of another,
    as of many a rare class, looks like a mistake. Nothing is judged unless there are two such
    classes and most forecasts are sure.

    Attributes
    ----------
    surprise : ndarray
        What orders the rows. It is their bits where many labels are or may be wrong, and what
        they cost beyond their class's frequency where few are.
    suspects : ndarray of bool
        The costliest misses, as many as the rate implies.
    count, at_most : int or None
        The number of suspects, and an upper confidence limit for the wrong labels.
    unjudged : ndarray
        The codes of the classes that are not recognised.
    """

    surprise: Array
    suspects: Array
    unjudged: Array
    count: int | None = None
    at_most: int | None = None

    @classmethod
    def unknown(cls, fit: CrossFit) -> Self:
        return cls(fit.bits, np.zeros(len(fit.bits), bool), np.empty(0, int))

    @classmethod
    def of(cls, fit: CrossFit, labels: Labels) -> Self:
        codes, counts, (first, second) = labels.codes, labels.counts(), fit.leads.T
        missed, sure = fit.guesses != codes, first > _ODDS * second
        hits = np.bincount(codes[sure & ~missed], minlength=len(counts))
        known = hits >= np.maximum(_RECOGNISED * counts, _FEW)
        judged, suspects = np.flatnonzero(known[codes] & (first > 0)), np.zeros_like(missed)
        if np.count_nonzero(known) < 2 or sure[judged].mean() < 0.5:
            return cls(fit.bits, suspects, np.flatnonzero(~known))
        # Rows vie only with others of the same forecast, or a noisy class would never count.
        doubts = pd.Series(second[judged] / first[judged]).groupby(fit.guesses[judged])
        places = (doubts.rank(method="first") - 0.5) / doubts.transform("size")
        surest = judged[np.argsort(places.to_numpy(), kind="stable")]
        rate, overlap, most = _level(missed[surest])
        misses = judged[missed[judged]]
        costliest = misses[np.argsort(-fit.bits[misses], kind="stable")]
        suspects[costliest[: round(max(rate - overlap, 0) * len(judged))]] = True
        usual = rate / (np.count_nonzero(known) - 1) + _FREQUENCY * counts / len(codes)
        count, at_most = int(suspects.sum()), math.ceil(most * len(judged))
        return cls(
            fit.bits + np.log2(usual)[codes], suspects, np.flatnonzero(~known), count, at_most
        )


def _level(missed: Array) -> tuple[float, float, float]:
    """Given the surest rows first: the surer half's rate of misses, overlap's part, and its limit.

    What overlap still adds there is judged from how fast the misses fall: between the two halves,
    and beyond chance within the surer one.
    """
    surer, others = np.array_split(missed, 2)
    rate, (first, second) = float(surer.mean()), map(np.mean, np.array_split(surer, 2))
    within = second - first - 3 * math.sqrt(rate * (1 - rate) / len(surer))
    overlap = max(float(others.mean() - rate) / 4, 3 * float(within), 0.0)
    return rate, overlap, wilson(rate, len(surer), 1.96)[1]
