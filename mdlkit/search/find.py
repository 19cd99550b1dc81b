"""The shortest description of some data in any language."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from .._support.budget import Budget
from .._support.checks import Seed, as_bit_count, generator, show, whole
from .._support.parallel import Workers, working
from .._support.shuffle import draw_seed
from ..codes.core.code import Code
from ..codes.core.walk import check_is_code
from .costs import PredictionCost
from .objective import Objective
from .result import Shortest
from .schedule import Schedule

T = TypeVar("T")


def find_shortest(
    code: Code[T],
    data_bits: Callable[[T], float],
    *,
    time_limit: float | None = 10,
    steps: int | None = None,
    top: int = 10,
    rng: Seed = None,
    n_jobs: int | None = None,
    predict: Callable[[T], Any] | None = None,
    least_data_bits: float | None = None,
    max_bits: float | None = None,
    chains: int = 4,
    progress: bool | None = None,
) -> Shortest[T]:
    """The hypothesis h of a language that minimises ``code.codelength(h) + data_bits(h)``.

    An exhaustive search proves what it can, and a local search goes on to far longer hypotheses.
    Real constants are fitted and rounded on the way. It ends once the best are proven, or else
    with the budget. On Ctrl-C it returns the best so far.

    Parameters
    ----------
    code : Code
        The language.
    data_bits : callable
        The bits of the data, given a hypothesis, which it must not change. `prediction_cost`
        makes one for labels or amounts. NaN and an `ArithmeticError`, such as an overflow, count
        as an infinite cost. Any other error is raised.
    time_limit : float or None
        The seconds after which the search ends regardless.
    steps : int, optional
        About how many hypotheses to try. A search that its steps end gives the same result for
        one `rng`, whatever the machine's speed and `n_jobs`.
    top : int
        How many hypotheses to return. With 1, the search ends as soon as the best is proven.
    rng : seed or Generator
    n_jobs : int, optional
        The number of processes, as in joblib. Up to `chains` of them are used.
    predict : callable, optional
        What a hypothesis predicts of the data. Hypotheses that predict alike are shown once. A
        `prediction_cost` knows this already, and so does a `grammar` whose values are called.
    least_data_bits : float, optional
        What `data_bits` can never go below: 0, or what a `prediction_cost` knows. Proofs and
        lower bounds rest on it.
    max_bits : float, optional
        The longest hypothesis to try.
    chains : int
        The runs of the local search in each round. Raise it to use more workers.
    progress : bool, optional
        Whether to show the best total so far; by default, on a terminal and in a notebook.

    Examples
    --------
    >>> from mdlkit import languages, prediction_cost
    >>> X = np.random.default_rng(0).integers(0, 2, (200, 3))
    >>> y = X[:, 0] & ~X[:, 2] & 1
    >>> result = find_shortest(languages.boolean_formula(3), prediction_cost(lambda h: h(X), y))
    >>> result.hypothesis, round(result.bits, 1), result.optimal
    ((not x2) and x0, 11.3, True)
    """
    check_is_code(code, "code")
    if not callable(data_bits):
        raise TypeError(f"data_bits must be a function of a hypothesis, not {show(data_bits)}")
    if not (predict is None or callable(predict)):
        raise TypeError(f"predict must be a function of a hypothesis, not {show(predict)}")
    cost = data_bits if isinstance(data_bits, PredictionCost) else None
    floor = (cost.least_bits if cost else 0.0) if least_data_bits is None else least_data_bits
    if not (isinstance(floor, Real) and floor < math.inf):
        raise ValueError(f"least_data_bits must be a number below infinity, not {show(floor)}")
    longest = math.inf if max_bits is None else as_bit_count(max_bits, "max_bits")
    objective = Objective(code, data_bits, float(floor), longest)
    top, chains = whole(top, "top", 1), whole(chains, "chains", 1)
    budget = Budget(
        math.inf if steps is None else whole(steps, "steps"),
        math.inf if time_limit is None else time_limit,
    )
    workers = Workers(objective, n_jobs=n_jobs, progress=False, title="", prefer="processes")
    with np.errstate(all="ignore"):
        schedule = Schedule(objective, budget, top, chains, draw_seed(generator(rng)))
        interrupted = False
        try:
            with workers, working("Searching", progress) as bar:
                for best in schedule.run(workers):
                    bar.desc = f"Searching: {best:,.1f} bits after {budget.spent:,.0f} steps,"
        except KeyboardInterrupt:
            interrupted = True
        result = schedule.result(predict or (cost and cost.predictions), interrupted)
    if not result.top and objective.overflow and not objective.has_returned:
        objective.overflow.add_note("data_bits raised such an error for every hypothesis")
        raise objective.overflow
    return result
