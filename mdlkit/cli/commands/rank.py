"""``mdlkit rank``."""

from argparse import Namespace
from typing import Any

import pandas as pd

from ...data.table import as_table
from ...learners.base import TableEstimator
from ...learners.named.registry import as_learner
from ..backend import backend
from ..inputs import read_problem
from ..output import check_plot, publish


def run(arguments: Namespace) -> None:
    """Rank the representations by the chosen method."""
    if arguments.as_published and arguments.method != "acr":
        raise ValueError("--as-published goes with --method acr")
    for option in ("code", "time"):
        if getattr(arguments, option) and arguments.method != "prequential":
            raise ValueError(f"--{option} goes with --method prequential")
    if arguments.groups is not None and arguments.method == "acr":
        raise ValueError("--groups needs a method that holds rows out: prequential, cv or holdout")
    check_plot(arguments)
    problem = read_problem(arguments)
    regression = problem.precision is not None
    learners = {name.lower(): as_learner(name, regression) for name in arguments.learner or ()}
    representations = problem.representations
    if all(isinstance(learner, TableEstimator) for learner in learners.values()):
        for name, X in representations.items():  # in place, so that a large table is not held twice
            if isinstance(X, pd.DataFrame):
                representations[name] = as_table(X, f"representation {name!r}", infinite=True)
    optional = {
        "alpha": arguments.alpha,
        "code": arguments.code,
        "groups": problem.groups,
        "time": problem.time,
        "precision": problem.precision,
    }
    with backend(arguments) as n_jobs:
        ranking = _rank(
            arguments,
            representations,
            problem.y,
            learners if len(learners) > 1 else next(iter(learners.values()), None),
            rng=arguments.seed,
            n_jobs=n_jobs,
            **{name: value for name, value in optional.items() if value is not None},
        )
    publish(arguments, problem.read, ranking)


def _rank(arguments: Namespace, *data: Any, **options: Any) -> Any:
    if arguments.method == "prequential":
        from ...applications.ranking.prequential import rank_representations

        return rank_representations(*data, **options)
    if arguments.method == "acr":
        from ...applications.ranking.acr.judge import acr

        return acr(*data, as_published=arguments.as_published, **options)
    from ...applications.ranking.accuracy import rank_by_accuracy

    return rank_by_accuracy(*data, method=arguments.method, **options)
