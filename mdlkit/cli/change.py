"""``mdlkit change``."""

from argparse import Namespace

from .._support.parallel import working
from .._support.report import listed
from ..applications.change import classify_change
from .inputs import read_problem
from .output import check_plot, publish


def run(arguments: Namespace) -> None:
    """Classify the change from the first representation to the second."""
    check_plot(arguments)
    problem = read_problem(arguments)
    names = list(problem.representations)
    if len(names) != 2:
        fix = "choose with --only BEFORE,AFTER" if names[2:] else "give two files or two --columns"
        raise ValueError(
            "a change has a representation before and one after, "
            f"but there {'are' if names[1:] else 'is only'} {listed(names)}; {fix}"
        )
    before, after = problem.representations.values()
    with working("Searching"):
        change = classify_change(
            before, after, problem.y, arguments.method, time_limit=arguments.time_limit
        )
    publish(arguments, problem.read, change)
