"""The learners that Python and the command line know by name."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any


def _lazy(module: str, name: str, **parameters: Any) -> Callable[..., Any]:
    """Each import costs start-up time, so only the chosen learner pays it."""
    return lambda **more: getattr(import_module(f"..{module}", __package__), name)(
        **parameters, **more
    )


CLASSIFIERS = {
    "mixture": _lazy("mixture.estimators", "Mixture"),
    "shortest-tree": _lazy("trees.shortest", "ShortestTree"),
    "shortest-rules": _lazy("rules.shortest", "ShortestRules"),
    "id3": _lazy("trees.id3", "ID3"),
    "pt1": _lazy("trees.pt1", "PT1"),
    "gca": _lazy("spheres.classifier", "SphereCover", scale=True),
    "adaboost-spheres": _lazy("boosting", "AdaBoost", weak="spheres"),
    "adaboost-stumps": _lazy("boosting", "AdaBoost", weak="stumps"),
    **{n: _lazy("named.pipelines", n) for n in ("cart", "knn", "logistic", "forest")},
}
REGRESSORS = {
    "mixture": _lazy("mixture.estimators", "MixtureRegressor"),
    "shortest-tree": _lazy("trees.shortest", "ShortestTreeRegressor"),
    **{n: _lazy("named.pipelines", n, regression=True) for n in ("cart", "knn", "forest")},
    "linear": _lazy("named.pipelines", "linear"),
}
#: The five learners of Esposito's study.
ESPOSITO = ("adaboost-spheres", "adaboost-stumps", "gca", "cart", "knn")


def as_learner(learner: Any, regression: bool = False) -> Any:
    """A new estimator for a name, which takes any table. Anything else is returned as it is.

    "knn" takes 3 neighbours, and a name such as "15-nn" gives another number.

    Examples
    --------
    >>> as_learner("id3")
    ID3()
    """
    if not isinstance(learner, str):
        return learner
    name, known = learner.lower(), REGRESSORS if regression else CLASSIFIERS
    if neighbors := re.fullmatch(r"([1-9][0-9]*)-nn", name):
        return known["knn"](neighbors=int(neighbors[1]))
    if name not in known:
        task = "regression" if regression else "class labels"
        problem = f"is not for {task}" if name in CLASSIFIERS | REGRESSORS else "is unknown"
        raise ValueError(
            f"the learner {learner!r} {problem}; for {task} the learners are {', '.join(known)}"
        )
    return known[name]()


def names_regressor(name: str) -> bool:
    """Whether a name can only mean a regressor."""
    return name.lower() in REGRESSORS.keys() - CLASSIFIERS.keys()
