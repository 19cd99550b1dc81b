"""Codes for scikit-learn's models.

The receiver has X, the target's alphabet, the learner with its settings, and the seed.
Whatever a model learned from the labels is sent.
"""

from typing import Any

from sklearn import ensemble, linear_model, svm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..dispatch import Describer, check_describable, no_code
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

DESCRIBERS: tuple[tuple[tuple[type, ...], Describer], ...] = (
    ((DecisionTreeClassifier, DecisionTreeRegressor), describe_tree),
    (_FORESTS, describe_forest),
    ((ensemble.AdaBoostClassifier,), describe_adaboost),
    (_LINEAR_CLASSIFIERS, describe_linear_classifier),
    (_LINEAR_REGRESSORS, describe_linear_regressor),
    ((KNeighborsClassifier, KNeighborsRegressor), describe_neighbors),
    ((Pipeline,), describe_pipeline),
)


def check_parts(learner: Any) -> None:
    """Refuse a learner of a known class whose settings or parts have no code."""
    if isinstance(learner, Pipeline):
        for name, step in learner.steps[:-1]:
            check_step(name, step)
        check_describable(learner.steps[-1][1])
    elif isinstance(learner, ensemble.AdaBoostClassifier) and learner.estimator is not None:
        check_describable(learner.estimator)
    elif getattr(learner, "metric", None) == "precomputed":
        raise no_code("nearest neighbours with precomputed distances")
