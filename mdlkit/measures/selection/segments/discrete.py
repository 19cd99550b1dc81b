"""Segments of counts, each with a Poisson rate, and of symbols, each with its own frequencies."""

# A part is called before its loop goes on.
# ruff: noqa: B023

import math
from functools import reduce
from itertools import pairwise
from typing import Any

import gmpy2
import numpy as np
from scipy.special import gammaln

from ...._support.checks import Array, show
from ...._support.jit import kernel
from ....codes.bulk.blocks import integer_array
from ....codes.core.choices import one_of
from ....codes.core.code import Steps
from ....codes.core.language import language, named, reject
from ....codes.integers.classic import elias_delta
from ....codes.reals.centred import COUNT, INTEGER
from ....codes.symbols.weights import Counts
from ....codes.universal.memoryless import kt
from ..partition import ends
from .model import Sender

#: The largest count. Poisson counts near it are as good as normal.
MAX_COUNT = 1000
_GAP = elias_delta()
#: What a segment may add to each symbol's count, with the weight of each choice.
_PRIORS = {0.5: 28, 2: 1, 8: 1, 32: 1, 1024: 1}


class CountSender(Sender):
    """Each segment names the square root of its expected total, to the nearest integer."""

    def __init__(self, counts: Array) -> None:
        self.counts, self.most = counts, int(counts.max())
        if counts.min() < 0 or self.most > MAX_COUNT:
            wrong = counts.min() if counts.min() < 0 else self.most
            raise ValueError(f"counts must be from 0 to {MAX_COUNT:,}, but x holds {show(wrong)}")
        self._sums = np.concatenate([[0.0], np.cumsum(counts, dtype=float)])
        factorials = np.bincount(counts) @ gammaln(np.arange(self.most + 1) + 1) / math.log(2)
        self.shared_bits = COUNT.codelength(self.most) + float(factorials)

    def root(self, start: int, stop: int) -> int:
        """What names the rate of a segment."""
        return round(math.sqrt(self._sums[stop] - self._sums[start]))

    def price(self, edges: Array, span: int) -> Array:
        (starts, stops), (before, after) = ends(edges, span), ends(self._sums[edges], span)
        size, total = stops - starts, after - before
        expected = np.rint(np.sqrt(total)) ** 2
        rate_bits = np.log2(np.floor(np.sqrt(self.most * size)) + 2)
        return rate_bits + expected / math.log(2) - total * np.log2(np.maximum(expected, 1) / size)  # type: ignore[no-any-return]

    def describe(self, edges: Array) -> list[dict[str, Any]]:
        rates = (np.diff(self._sums[edges]) / np.diff(edges)).tolist()
        return [{"kind": "counts", "level": rate, "spread": math.sqrt(rate)} for rate in rates]


@language
def count_segments(edges: list[int]) -> Steps[Array]:
    if (most := (yield COUNT, "most")) > MAX_COUNT:
        reject("a count is too large")
    counts = []
    for start, stop in pairwise(edges):
        roots = one_of(range(math.isqrt(most * (stop - start)) + 2))
        root = yield roots, named("rate", lambda sender: sender.root(start, stop))
        poisson = _poisson(gmpy2.mpq(root * root, stop - start), most)
        for i in range(start, stop):
            counts.append((yield poisson, named("counts", lambda sender: sender.counts[i])))
    if max(counts) > most:
        reject("a count is too large")
    return np.array(counts)


def _poisson(rate: Any, most: int) -> Counts:
    """The counts up to `most`, and one more option for the mass beyond them."""
    with gmpy2.context(precision=96):
        masses = [gmpy2.exp(-gmpy2.mpfr(rate))]
        for count in range(1, most + 1):
            masses.append(masses[-1] * rate / count)
        places = 64 - min(gmpy2.get_exp(mass) for mass in masses if mass)
        weights = [int(gmpy2.floor(gmpy2.mul_2exp(mass, places))) for mass in masses]
    return Counts([*weights, max((1 << places) - sum(weights), 0)])


def _priors(n: int, k: int) -> dict[float, int]:
    """Where each symbol occurs often, the half of `kt` will do.

    Otherwise it overfits symbols that are about equally likely, and a fresh start would save bits
    with no change in the series.
    """
    return _PRIORS if n <= 100 * k else {0.5: 1}


class SymbolSender(Sender):
    """The distinct values are listed once, and each segment is sent by its running counts."""

    def __init__(self, values: Array) -> None:
        distinct, self.symbols = np.unique(values, return_inverse=True)
        self.distinct: list[int] = distinct.tolist()
        gaps = [_GAP._cost(b - a) for a, b in pairwise(self.distinct)]
        self.shared_bits = COUNT.codelength(len(gaps)) + INTEGER._cost(self.distinct[0]) + sum(gaps)
        priors = _priors(len(values), k := len(distinct))
        code = one_of(priors, priors)
        self._priors = [(code._cost(prior), KTPrice(self.symbols, k, prior)) for prior in priors]

    def prior(self, start: int, stop: int) -> float:
        """The best prior for a segment."""
        return list(_PRIORS)[np.round(self._tables(np.array([start, stop]), 1), 6).argmin()]

    def price(self, edges: Array, span: int) -> Array:
        return reduce(np.minimum, self._tables(edges, span))

    def _tables(self, edges: Array, span: int) -> list[Array]:
        return [bits + price(edges, span) for bits, price in self._priors]

    def describe(self, edges: Array) -> list[dict[str, Any]]:
        tallies = (np.bincount(self.symbols[a:b]) for a, b in pairwise(edges))
        return [
            {"kind": "symbols", "level": self.distinct[c.argmax()], "share": c.max() / c.sum()}
            for c in tallies
        ]


@language
def symbol_segments(edges: list[int]) -> Steps[Array]:
    if (k := 1 + (yield COUNT, named("alphabet", lambda s: len(s.distinct) - 1))) > edges[-1]:
        reject("more symbols than values")
    distinct = [(yield INTEGER, named("alphabet", lambda sender: sender.distinct[0]))]
    for i in range(1, k):
        gap = yield _GAP, named("alphabet", lambda sender: sender.distinct[i] - distinct[-1])
        distinct.append(distinct[-1] + gap)
    symbols, priors = list[int](), _priors(edges[-1], k)
    for start, stop in pairwise(edges):
        prior = yield one_of(priors, priors), named("prior", lambda s: s.prior(start, stop))
        part = named("symbols", lambda sender: sender.symbols[start:stop])
        code = kt(stop - start, k) if prior == 0.5 else _by_counts(stop - start, k, prior)
        symbols.extend((yield code, part))
    return integer_array(distinct)[symbols]


@language
def _by_counts(n: int, k: int, prior: int) -> Steps[list[int]]:
    weights, symbols = [prior] * k, []
    for i in range(n):
        symbols.append((yield Counts(weights), i))
        weights[symbols[-1]] += 1
    return symbols


class KTPrice:
    """The `Price` of `kt` for symbols from ``range(k)``, with `prior` in place of its half."""

    def __init__(self, symbols: Array, k: int, prior: float = 0.5) -> None:
        steps = np.arange(len(symbols))
        self._symbols, self._k = symbols.astype(np.int64, copy=False), k
        self._seen = np.log2(steps + prior)
        self._totals = np.concatenate([[0], np.cumsum(np.log2(steps + k * prior))])

    def __call__(self, edges: Array, span: int) -> Array:
        return _kt_bits(self._symbols, self._k, self._seen, self._totals, edges, span)


@kernel
def _kt_bits(symbols: Array, k: int, seen: Array, totals: Array, edges: Array, span: int) -> Array:
    """The length does not depend on the order, so each segment is read backwards."""
    table, counts = np.empty((edges.size - span, span)), np.zeros(k, np.int64)
    for row in range(table.shape[0]):
        stop, saved = edges[span + row], 0.0
        for back in range(span):
            block = span + row - 1 - back
            for i in range(edges[block], edges[block + 1]):
                saved += seen[counts[symbols[i]]]
                counts[symbols[i]] += 1
            table[row, back] = totals[stop - edges[block]] - saved
        if k < stop - edges[row]:
            counts[:] = 0
        else:
            for i in range(edges[row], stop):
                counts[symbols[i]] = 0
    return table
