"""``mdlkit columns``."""

from argparse import Namespace
from typing import Any

from ...applications.ranking.columns import column_information
from ...data.files.options import find_columns, speaking_in_flags
from ..backend import backend
from ..inputs import read_problem
from ..output import check_plot, publish


def run(arguments: Namespace) -> None:
    """Measure each column of one table, or the groups that `--columns` names."""
    check_plot(arguments)
    problem = read_problem(arguments)
    X, *others = problem.representations.values()
    if others or len(arguments.inputs) > 1:
        raise ValueError("columns takes one table; to compare several, use mdlkit rank")
    with backend(arguments) as n_jobs:
        found = column_information(
            X,
            problem.y,
            _chosen(arguments.measured, X) if arguments.measured else None,
            arguments.learner[0] if arguments.learner else None,
            alpha=arguments.alpha,
            groups=problem.groups,
            time=problem.time,
            precision=problem.precision,
            rng=arguments.seed,
            n_jobs=n_jobs,
        )
    publish(arguments, problem.read, found)


@speaking_in_flags()
def _chosen(specifications: list[str], X: Any) -> dict[str, list[int]]:
    names = list(getattr(X, "columns", (f"x{j}" for j in range(X.shape[1]))))
    chosen: dict[str, list[int]] = {}
    for specification in specifications:
        name, _, keys = specification.rpartition("=")
        found = list(find_columns([keys], names, "columns"))
        chosen |= {name: found} if name else {names[j]: [j] for j in found}
    return chosen
