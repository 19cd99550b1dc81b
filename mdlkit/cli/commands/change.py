"""``mdlkit change``."""

from argparse import Namespace

from ..._support.parallel import working
from ..._support.report import listed
from ...applications.change.classify import classify_change
from ..account import Account
from ..inputs import read_problem
from ..output import check_plot, publish


def run(arguments: Namespace) -> None:
    """Classify the change from the first representation to the second."""
    check_plot(arguments)
    problem = read_problem(arguments)
    names, hint = list(problem.representations), ""
    if names[2:] and not arguments.only and "task" in problem.read.facts["read"][0]:
        names, hint = names[:2], " --only BEFORE,AFTER chooses another."
    if len(names) != 2:
        fix = "choose with --only BEFORE,AFTER" if names[2:] else "give two files or two --columns"
        raise ValueError(
            "a change has a representation before and one after, "
            f"but there {'are' if names[1:] else 'is only'} {listed(names)}; {fix}"
        )
    before, after = names
    with working("Comparing"):
        change = classify_change(
            problem.representations[before],
            problem.representations[after],
            problem.y,
            arguments.method,
            precision=problem.precision,
            groups=problem.groups,
            time=problem.time,
            exact=arguments.exact,
            alpha=arguments.alpha,
            time_limit=arguments.time_limit,
            rng=arguments.seed,
            n_jobs=arguments.jobs,
        )
    text = f"The change is from {before} to {after}.{hint}"
    publish(arguments, problem.read, Account([text], {"before": before, "after": after}), change)
