"""Codes for scikit-learn's models.

The receiver has X, the target's alphabet, the learner with its settings, and the seed.
Whatever a model learned from the labels is sent.
"""

from functools import cache, partial
from typing import Any

from sklearn import ensemble, linear_model, svm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..description import Describer, no_code
from .ensembles import describe_adaboost, describe_forest
from .linear import describe_linear_classifier, describe_linear_regressor
from .neighbors import describe_neighbors
from .pipelines import check_step, describe_pipeline
from .trees import describe_tree

_FORESTS = (
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
)
_LINEAR_CLASSIFIERS = (
    LinearDiscriminantAnalysis,
    linear_model.LogisticRegression,
    linear_model.Perceptron,
    linear_model.RidgeClassifier,
    linear_model.RidgeClassifierCV,
    linear_model.SGDClassifier,
    svm.LinearSVC,
)
_LINEAR_REGRESSORS = (
    linear_model.ARDRegression,
    linear_model.BayesianRidge,
    linear_model.ElasticNet,  # and Lasso
    linear_model.ElasticNetCV,
    linear_model.HuberRegressor,
    linear_model.Lars,
    linear_model.LassoCV,
    linear_model.LinearRegression,
    linear_model.OrthogonalMatchingPursuit,
    linear_model.QuantileRegressor,
    linear_model.Ridge,
    linear_model.RidgeCV,
    linear_model.SGDRegressor,
    linear_model.TheilSenRegressor,
    svm.LinearSVR,
)


@cache
def describers(describe: Describer) -> dict[type, Describer]:
    """The describer of each class. `describe` prices a model that stands inside another."""
    return {
        **dict.fromkeys((DecisionTreeClassifier, DecisionTreeRegressor), describe_tree),
        **dict.fromkeys(_FORESTS, describe_forest),
        **dict.fromkeys(_LINEAR_CLASSIFIERS, describe_linear_classifier),
        **dict.fromkeys(_LINEAR_REGRESSORS, describe_linear_regressor),
        **dict.fromkeys((KNeighborsClassifier, KNeighborsRegressor), describe_neighbors),
        ensemble.AdaBoostClassifier: partial(describe_adaboost, describe),
        Pipeline: partial(describe_pipeline, describe),
    }


def inner_learners(learner: Any) -> list[Any]:
    """The learners inside a learner. One whose steps or settings have no code is refused."""
    if isinstance(learner, Pipeline):
        for name, step in learner.steps[:-1]:
            check_step(name, step)
        return [learner.steps[-1][1]]
    if getattr(learner, "metric", None) == "precomputed":
        raise no_code("nearest neighbours with precomputed distances")
    boosts = isinstance(learner, ensemble.AdaBoostClassifier) and learner.estimator is not None
    return [learner.estimator] if boosts else []
