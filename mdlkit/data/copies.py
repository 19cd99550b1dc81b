"""Telling rows that were copied from rows that are equal by chance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._support.checks import Array
from .distinct import Inputs, rank_rows
from .kinds import column_kinds
from .table import Table

#: Equal rows are copies if they are this many times commoner than independent columns make them.
#: A single column has none to depend on, and needs less of a margin.
_BEYOND_CHANCE, _ALONE = 100, 4
#: A row that makes up more than one in this many is a common case, such as all zeros.
_COMMON = 20
#: The sets of copies in which chance would give different targets must be at least this many.
_EVIDENCE = 4


def find_copies(views: Sequence[Any]) -> Array | None:
    """A number for each set of rows that are equal in every view, if chance cannot explain them.

    The views are tables or CSR matrices. No target is read, so a receiver can do this too.
    """
    keys = []
    for view in views:
        keys.append(Inputs.of(view.values if isinstance(view, Table) else _projected(view))[1])
        if keys[-1].max() + 1 == len(keys[-1]):
            return None
    if not keys:
        return None
    sets, rows = rank_rows(keys), len(keys[0])
    _, firsts, sizes = np.unique(sets, return_index=True, return_counts=True)
    copied = (sizes > 1) & (sizes * _COMMON <= rows)
    if np.count_nonzero(copied) < _EVIDENCE:
        return None
    chances = [_chance(view, firsts) for view in views]
    # If a view of a few plain columns tells all the sets apart, a richer one is only its image.
    plain = [p for p, key in zip(chances, keys, strict=True) if key.max() + 1 == len(sizes)]
    equal_pairs = int((sizes * (sizes - 1))[copied].sum())
    if equal_pairs < max(plain, default=min(chances)) * rows * rows:
        return None
    return rank_rows([np.where(copied[sets], firsts[sets], np.arange(rows))])


def share_targets(sets: Array, codes: Array) -> bool:
    """Whether equal rows agree in their targets far more often than any two rows do."""
    order = sets.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(sets[order], prepend=-1))
    first = starts[np.diff(starts, append=len(sets)) > 1]
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    expected = len(first) * (1 - shares @ shares)
    differing = np.count_nonzero(codes[order[first]] != codes[order[first + 1]])
    return bool(expected >= _EVIDENCE and differing <= expected / 2)


def _projected(matrix: Any) -> Array:
    """Two numbers for each row, which differ where the rows do."""
    weights = np.sqrt(np.arange(2 * matrix.shape[1]) + np.pi).reshape(-1, 2) * 1e3 % 1 + 1
    projected: Array = np.ascontiguousarray(matrix @ weights, float)
    projected.flags.writeable = False
    return projected


def _chance(view: Any, distinct: Array) -> float:
    """The most chance that two rows are equal: that for independent columns, with the margin."""
    if not isinstance(view, Table):
        part = view[distinct]
        filled = np.bincount(part.indices, minlength=1) / len(distinct)
        each = (1 - filled) ** 2 + filled**2 / max(len(np.unique(part.data)), 1)
        return _BEYOND_CHANCE * float(each.cumprod()[-1])
    chance = float(_BEYOND_CHANCE if len(view.names) > 1 else _ALONE)
    for j, kind in enumerate(column_kinds(view)):
        values, counts = np.unique(view.values[distinct, j], return_counts=True)
        alike = int((counts * (counts - 1)).sum()) / len(distinct) ** 2
        if view.levels[j] is None and len(finite := values[np.isfinite(values)]) > 1:
            # Numbers also meet by chance on the grid that they were rounded to.
            low, high = np.sort(view.values[:, j])[[len(view) // 4, 3 * len(view) // 4]]
            step = float(np.diff(finite / 2).min())
            alike = max(alike, step / max(step, float(high) - float(low)))
        elif kind != "prose":
            alike = max(alike, 1 / len(values))
        if (chance := chance * alike) * len(view) ** 2 < 1:
            break
    return chance
