"""Lookup tables: what a learner that only remembers can say."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from .._support.checks import whole
from ..codes.core.choices import one_of
from ..codes.core.code import Steps
from ..codes.core.language import language, named, reject
from ..codes.integers.classic import elias_omega
from ..codes.integers.numbers import from_zero


@dataclass(frozen=True)
class LookupTable:
    """`entries` are ``(input, class)`` pairs. Every other input has the class `default`."""

    entries: Sequence[tuple[Any, int]]
    default: int = 0


@language
def lookup_table(inputs: Sequence[Hashable] | int, n_classes: int = 2) -> Steps[LookupTable]:
    """A code for tables over some possible inputs, or over ``range(inputs)``.

    It sends the default class and the number m of entries. Each entry then names its input and
    a class other than the default. With N inputs and k classes that is

        log k + omega(m + 1) + m log(N (k - 1))

    bits: the deterministic entropy times the cost of naming one input (Saxena, 5.1).

    Examples
    --------
    >>> code = lookup_table(["00", "01", "10", "11"])
    >>> both = LookupTable((("11", 1),), default=0)
    >>> code.codelength(both), code.decode(code.encode(both)) == both
    (6.0, True)
    """
    options = inputs if hasattr(inputs, "__len__") else range(whole(inputs, "inputs", 1))
    naming = one_of(options)  # type: ignore[arg-type]
    default = yield one_of(range(whole(n_classes, "n_classes", 1))), "default"
    count = yield from_zero(elias_omega()), named("count", lambda table: len(table.entries))
    if count > (naming.total if n_classes > 1 else 0):
        reject("more entries than the inputs and classes allow")
    entries = {}
    if count:
        exception = _entry(naming, one_of([c for c in range(n_classes) if c != default]))
        for i in range(count):
            key, label = yield exception, named(f"entries[{i}]", lambda t: t.entries[i])  # noqa: B023
            if key in entries:
                reject("an input has two entries")
            entries[key] = label
    return LookupTable(tuple(entries.items()), default)


def lookup_table_bits(entries: int, inputs: int, n_classes: int) -> float:
    """The length under `lookup_table` of any table with that many entries."""
    each = math.log2(inputs * (n_classes - 1)) if entries else 0.0
    return math.log2(n_classes) + elias_omega().codelength(entries + 1) + entries * each


@language
def _entry(inputs: Any, classes: Any) -> Steps[tuple[Any, int]]:
    key = yield inputs, named("input", lambda entry: entry[0])
    return key, (yield classes, named("class", lambda entry: entry[1]))
