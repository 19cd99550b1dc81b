"""The search for the model and the cuts that give a series its shortest message."""

import math
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...._support.checks import Array
from ..column import Column, Labels
from ..partition import Price, doubling_steps, nudged, piece_bits, refined, shortest, thinned
from .code import Lengths, fixed_bits, sender_for
from .discrete import MAX_COUNT
from .model import CORRELATIONS, DEGREES, TIES, Model, Sender, degrees_for, model_bits
from .reals import RealSender, Untied

MODELS = ("auto", "levels", "trends", "counts", "symbols")
#: Up to these many values, every partition is weighed under every model: of reals, and of others.
EXACT_REALS, EXACT_OTHERS = 40, 500
#: Up to this many, cuts are sought under every model of reals. Longer series go downhill.
_EVERY_MODEL = 1000
#: Numbers are tried as symbols if no more than this many are distinct.
_FEW_SYMBOLS = 32
#: The candidates that a segment may cover in one round of `thinned`.
_SPAN = 8
#: The values that a round of exact fits may read, if that is more than six times the series.
_FITTING = 30_000


class Found(NamedTuple):
    """A whole message, and the bits of each of its segments."""

    bits: float
    edges: Array
    model: Model
    sender: Sender
    segment_bits: Array


class Search:
    """A search among the models that `wanted` names."""

    def __init__(self, column: Column, wanted: str) -> None:
        self._column, self._n = column, len(column.integers)
        self._kinds = list(_suitable(column, wanted))
        if self._kinds == ["symbols"]:
            _check_recurring(column.integers)
        self._settings: dict[str, tuple[Any, ...]] = {
            "df": DEGREES,
            "autocorrelation": CORRELATIONS if wanted == "auto" else CORRELATIONS[:1],
            "trends": (False,) if wanted == "levels" else (False, True),
        }
        self._lengths = cache(lambda spacing: Lengths(self._n, spacing))
        self._untied = cache(lambda ties: Untied(column.integers, column.rows, ties))
        self._sender, self._proposal = cache(self._new_sender), cache(self._new_proposal)
        self._pooled = cache(self._new_pool)
        #: Whether `best` weighs every message.
        self.is_exact = self._n <= (EXACT_REALS if "real" in self._kinds else EXACT_OTHERS)

    def best(self) -> Found:
        """The shortest message found. One with no cut wins a tie."""
        found = _least([self.uncut, *map(self._searched, self._starts)])
        if found.model.kind != "real" or self.is_exact:
            return found
        return self._cut(found.model, lambda price: nudged(price, found.edges))

    @cached_property
    def uncut(self) -> Found:
        """The shortest message found that has one segment."""
        return self.priced(np.array([0, self._n]))

    def priced(self, edges: Array) -> Found:
        """The shortest message found with these edges."""
        return _least([self._downhill(model, edges) for model in self._starts])

    @cached_property
    def _starts(self) -> list[Model]:
        """The models to begin with: all of them, or one of each family for a long series."""
        models = [Model(kind) for kind in self._kinds if kind != "real"]
        for ties in TIES if "real" in self._kinds else ():
            if self.is_exact or not ties or self._untied(ties).may_pay():
                every = [
                    Model("real", df, a, ties, t) for df, a, t in product(*self._settings.values())
                ]
                models += every if self._n <= _EVERY_MODEL else every[:1]
        return list(dict.fromkeys(map(_allowed, models)))

    def _searched(self, model: Model) -> Found:
        """The best cuts under a model, or for a long series under those that it leads to."""
        if self.is_exact:
            everywhere, spacings = np.arange(self._n + 1), Lengths.spacings(self._n)
            spaced = (model._replace(spacing=spacing) for spacing in spacings)
            return _least([self._cut(m, lambda p: shortest(p, everywhere).edges) for m in spaced])
        if model.kind != "real":
            return self._settled(model, self._from_scratch)
        if self._n > _EVERY_MODEL:
            model = self._descend(model, lambda m: self._proposal(m._replace(df=DEGREES[0]))[0])
            edges = self._proposal(model._replace(df=DEGREES[0]))[1]
        else:
            edges = self._pooled(model.ties)
        span = max(math.isqrt(2 * _FITTING // self._n), 3)
        model = self._downhill(model, edges).model._replace(spacing=None)
        return self._settled(model, lambda price: thinned(price, edges, span).edges)

    def _settled(self, model: Model, search: Callable[[Price], Array]) -> Found:
        """Cut under the model, fit the model to the cuts, and so on while that saves bits."""
        found = self._cut(model, search)
        while (fitted := self._downhill(found.model, found.edges)).bits < found.bits:
            if len(fitted.edges) == 2:
                return fitted
            found = _least([fitted, self._cut(fitted.model, search)])
        return found

    def _downhill(self, model: Model, edges: Array) -> Found:
        """The message with these edges, under the best model that `model` leads to."""
        if model.kind == "real" and self._n > _EVERY_MODEL:
            model = self._descend(model, lambda other: self._cut(other, lambda _: edges).bits)
        lengths = np.diff(edges[:-1])

        def bits(other: Model) -> float:
            return model_bits(other) + float(self._lengths(other.spacing).bits(lengths).sum())

        spacings = Lengths.spacings(self._n) if len(lengths) > 1 else [None]
        spaced = (model._replace(spacing=spacing) for spacing in spacings)
        return self._cut(min(spaced, key=bits), lambda _: edges)

    def _descend(self, model: Model, bits: Callable[[Model], float]) -> Model:
        """Move one setting at a time to the next of its options, while that saves bits."""
        while True:
            nearby = (
                _allowed(model._replace(**{name: options[place]}))
                for name, options in self._settings.items()
                for place in (options.index(getattr(model, name)) + step for step in (1, -1))
                if 0 <= place < len(options)
            )
            least = bits(model)
            if (better := next((other for other in nearby if bits(other) < least), None)) is None:
                return model
            model = better

    def _cut(self, model: Model, search: Callable[[Price], Array]) -> Found:
        """The message with the edges that `search` finds."""
        sender = self._sender(model._replace(spacing=None))
        price = self._lengths(model.spacing).added_to(sender.price)
        bits = piece_bits(price, edges := search(price))
        total = fixed_bits(self._column, model, sender) + float(bits.sum())
        return Found(total, edges, model, sender, bits)

    def _from_scratch(self, price: Price) -> Array:
        return refined(price, thinned(price, np.arange(self._n + 1), _SPAN), doubling_steps).edges

    def _new_pool(self, ties: str | None) -> Array:
        """The edges that estimates propose under any model."""
        models = {
            m._replace(df=DEGREES[0]) for m in self._starts if (m.kind, m.ties) == ("real", ties)
        }
        return np.unique(np.concatenate([self._proposal(model)[1] for model in models]))

    def _new_sender(self, model: Model) -> Sender:
        if model.kind != "real":
            return sender_for(self._column, model)
        return RealSender(self._untied(model.ties), model)

    def _new_proposal(self, model: Model) -> tuple[float, Array]:
        """The estimated bits and the edges that quick estimates choose, for exact fits to thin."""
        sender = RealSender(self._untied(model.ties), model)
        edges = self._from_scratch(price := self._lengths(None).added_to(sender.estimate))
        bits = fixed_bits(self._column, model, sender) + float(piece_bits(price, edges).sum())
        return bits, edges


def _allowed(model: Model) -> Model:
    """The model, with lighter tails if it must."""
    return model._replace(df=max(model.df, degrees_for(model.autocorrelation, model.ties)[-1]))


def _check_recurring(symbols: Array) -> None:
    if (k := len(np.unique(symbols))) > max(len(symbols) / 2, _FEW_SYMBOLS):
        raise ValueError(
            f"{k:,} of the {len(symbols):,} values of x are distinct, which is too many for "
            "symbols whose frequencies could change"
        )


def _least(messages: list[Found]) -> Found:
    return min(messages, key=lambda found: found.bits)


def _suitable(column: Column, wanted: str) -> Iterator[str]:
    """The kinds of model to try."""
    integers = column.integers
    if wanted != "auto":
        yield wanted if wanted in ("counts", "symbols") else "real"
    elif isinstance(column.grid, Labels):
        yield "symbols"
    else:
        yield "real"
        if column.grid.precision == 1 and 0 <= integers.min() <= integers.max() <= MAX_COUNT:
            yield "counts"
        if all(len(np.unique(some)) <= _FEW_SYMBOLS for some in (integers[:1000], integers)):
            yield "symbols"
