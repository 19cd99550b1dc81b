"""How much each column says about the targets: alone, and beside all the others."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..._support.checks import Seed, between, generator, show
from ...data.containers import as_grid
from ...data.table import Table
from ...measures.messages.candidate import Candidate
from .columns_report import ColumnInformation
from .contest import read_contest
from .gain import Gain
from .trials import NO_FEATURES, Pair, run_trials

#: The most columns, or groups of them, that are measured at once.
MAX_COLUMNS = 1000
_ALL = "X"


def column_information(
    X: Any,
    y: Any,
    columns: Mapping[Any, Any] | Iterable[Any] | None = None,
    learner: Any = None,
    *,
    alpha: float = 0.05,
    groups: Any = None,
    time: Any = None,
    precision: float | None = None,
    rng: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> ColumnInformation:
    """The bits that each column saves in sending `y`: alone, and beside the rest.

    *Alone* is the column against no features. *Beside the rest* is all the columns against all
    but this one. A column that others repeat has much of the first and none of the second; one
    that matters only together with others has the reverse. Each gain is the mean of at least two
    prequential passes, on up to 200,000 rows.

    Parameters
    ----------
    X : table, array or sparse matrix
    y : labels, or numbers for regression
    columns : list or mapping, optional
        The columns to measure, by name or position; by default all. A mapping names groups of
        them, such as ``{"size": ["height", "weight"]}``. The rest is always all of X's others.
    learner, groups, time, precision, rng, n_jobs, progress
        As for `rank_representations`.
    alpha : float
        One less the coverage of each interval; and the chance that any useless column is called
        useful.

    Examples
    --------
    >>> a, b, c = np.random.default_rng(0).integers(2, size=(3, 400))
    >>> found = column_information(pd.DataFrame({"a": a, "b": b, "c": c}), a ^ b)
    >>> sorted(found.needed), found.informative
    (['a', 'b'], ())
    """
    alpha, random = between(alpha, "alpha"), generator(rng)
    contest = read_contest(
        {_ALL: X}, y, learner, random, groups=groups, time=time, precision=precision, code="mixer"
    )
    if len(contest.candidates) > 1:
        raise TypeError("column_information takes one learner, not several")
    whole = contest.candidates[_ALL]
    if not isinstance(whole.X, Table) and not sparse.issparse(whole.X):
        whole = whole.holding(as_grid(whole.X, "X"))
    names, candidates, pairs = _names(whole.X), dict[Any, Candidate]({_ALL: whole}), {}
    for name, chosen in _choose(names, columns).items():
        rest: Any = (name, "left out") if len(chosen) < len(names) else NO_FEATURES
        pairs[name] = ((name, "alone"), NO_FEATURES), (_ALL, rest)
        for view, inside in ((name, "alone"), True), (rest, False):
            if view is not NO_FEATURES:
                kept = np.flatnonzero(np.isin(range(len(names)), chosen) == inside)
                candidates[view] = replace(whole, name=f"{show(name)} {view[1]}", columns=kept)
    families: list[list[Pair]] = [[both[side] for both in pairs.values()] for side in (0, 1)]
    trials = run_trials(
        replace(contest, candidates=candidates),
        lambda bits: families,
        alpha,
        random,
        fewest=2,
        n_jobs=n_jobs,
        progress=progress,
        title="Columns",
    )

    def gain(pair: Pair) -> Gain:
        estimate = trials.estimate(*pair)
        return replace(estimate, first=estimate.mean).gain(alpha)

    alone, beside = ({name: gain(both[side]) for name, both in pairs.items()} for side in (0, 1))
    informative, needed = (
        tuple(
            name
            for name in _by_bits(gains)
            if gains[name].bits > 0 and trials.p_values[pairs[name][side]] <= alpha
        )
        for side, gains in enumerate((alone, beside))
    )
    order = dict.fromkeys((*needed, *_by_bits(alone)))
    return ColumnInformation(
        {name: alone[name] for name in order},
        {name: beside[name] for name in order},
        gain((_ALL, NO_FEATURES)),
        informative,
        needed,
        len(contest.target),
        alpha,
        whole.title,
        contest.notes,
    )


def _by_bits(gains: Mapping[Any, Gain]) -> list[Any]:
    return sorted(gains, key=lambda name: -gains[name].bits)


def _names(X: Any) -> list[str]:
    if isinstance(X, Table | pd.DataFrame):
        return list(map(str, X.names if isinstance(X, Table) else X.columns))
    return [f"x{j}" for j in range(X.shape[1])]


def _choose(names: list[str], columns: Any) -> dict[Any, list[int]]:
    """The positions that each name stands for. A column of vectors counts as one."""
    places: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        places.setdefault(re.sub(r"\[\d+\]$", "", name), []).append(j)

    def find(key: Any) -> list[int]:
        if str(key) in places:
            return places[str(key)]
        if isinstance(key, Integral) and -len(names) <= int(key) < len(names):
            return [int(key) % len(names)]
        raise ValueError(f"{show(key)} is not among the columns of X, {show(list(places))}")

    def several(keys: Any) -> list[Any]:
        return [keys] if isinstance(keys, str | Integral) else list(keys)

    if columns is None:
        columns = places
    elif isinstance(columns, Mapping):
        columns = {
            n: sorted({j for k in several(keys) for j in find(k)}) for n, keys in columns.items()
        }
    else:
        columns = {
            k if isinstance(k, str) else names[find(k)[0]]: find(k) for k in several(columns)
        }
    if not columns or not all(columns.values()):
        raise ValueError("columns must name at least one column, and so must each group in it")
    if len(columns) > MAX_COLUMNS:
        raise ValueError(
            f"at most {MAX_COLUMNS:,} columns can be measured one by one, not {len(columns):,}; "
            "choose some, or name groups of them"
        )
    return dict(columns)
