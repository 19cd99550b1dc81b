"""The learners that the command line knows by name."""

from collections.abc import Collection, Sequence
from typing import Any

from ..._support.report import listed

CLASSIFIERS = ("id3", "pt1", "cart", "knn", "logistic", "forest")
REGRESSORS = ("cart", "knn", "linear", "forest")


def named_learners(
    names: Sequence[str], regression: bool = False, as_named: Collection[str] = ()
) -> dict[str, Any]:
    """An estimator for each name, which takes a table as it was read.

    The names in `as_named` stand for themselves: the caller has its own learners for them.
    """
    names = [name.lower() for name in names]
    known = dict.fromkeys([*as_named, *(REGRESSORS if regression else CLASSIFIERS)])
    for name in names:
        if name not in known:
            kind = "with --precision the learners" if regression else "the learners"
            raise ValueError(f"--learner: {name!r} is unknown; {kind} are {listed(known, 20)}")
    return {name: name if name in as_named else _learner(name, regression) for name in names}


def _learner(name: str, regression: bool) -> Any:
    # Each import costs start-up time, so only the chosen learner pays it.
    if name == "id3":
        from ..trees.id3 import ID3

        return ID3()
    if name == "pt1":
        from ..trees.pt1 import PT1

        return PT1()
    from .pipelines import pipeline

    return pipeline(name, regression)
