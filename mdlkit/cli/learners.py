"""The learners that the command line knows by name."""

from collections.abc import Sequence
from typing import Any

from .._support.report import listed

CLASSIFIERS = ("id3", "pt1", "cart", "knn", "logistic", "forest")
REGRESSORS = ("cart", "knn", "linear", "forest")


def named_learners(names: Sequence[str], regression: bool = False) -> dict[str, Any]:
    """An estimator for each name. Each takes a table as it was read."""
    known = REGRESSORS if regression else CLASSIFIERS
    for name in names:
        if name.lower() not in known:
            kind = "with --precision the learners" if regression else "the learners"
            raise ValueError(f"--learner: {name!r} is unknown; {kind} are {listed(known)}")
    return {name.lower(): _learner(name.lower(), regression) for name in names}


def _learner(name: str, regression: bool) -> Any:
    # Each import costs start-up time, so only the chosen learner pays it.
    if name == "id3":
        from ..learners.id3 import ID3

        return ID3()
    if name == "pt1":
        from ..learners.pt1 import PT1

        return PT1()
    from .pipelines import pipeline

    return pipeline(name, regression)
