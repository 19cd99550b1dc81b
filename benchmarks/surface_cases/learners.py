"""Learners, and the pricing of fitted models: the size counts rows."""

from functools import partial

from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import mdlkit as mk

from .shared import Case, amounts, fits, numbers, on, table


def prices(learner):
    def build(n):
        X, y = numbers(n)
        return partial(mk.model_codelength, learner.fit(X, y), X, y)

    return build


CART = "CART", fits(DecisionTreeClassifier(), numbers)

CASES = {
    "ID3": Case(70_000, fits(mk.ID3(), numbers), *CART),
    "PT1": Case(70_000, fits(mk.PT1())),
    "ShortestTree": Case(70_000, fits(mk.ShortestTree(), numbers), *CART),
    "ShortestTreeRegressor": Case(70_000, fits(mk.ShortestTreeRegressor(), amounts)),
    "ShortestRules": Case(20_000, fits(mk.ShortestRules())),
    "Mixture": Case(30_000, fits(mk.Mixture())),
    "MixtureRegressor": Case(30_000, fits(mk.MixtureRegressor(), amounts)),
    "Rote": Case(700_000, fits(mk.Rote())),
    "SphereCover": Case(30_000, fits(mk.SphereCover())),
    "Discretizer": Case(700_000, on(table, mk.Discretizer().fit_transform)),
    "model_codelength, ShortestTree": Case(70_000, prices(mk.ShortestTree())),
    "model_codelength, ID3": Case(70_000, prices(mk.ID3())),
    "model_codelength, CART": Case(70_000, prices(DecisionTreeClassifier())),
    "model_codelength, forest": Case(7000, prices(RandomForestClassifier(20))),
    "model_codelength, AdaBoost": Case(7000, prices(AdaBoostClassifier())),
    "model_codelength, linear": Case(70_000, prices(LogisticRegression())),
    "model_codelength, k-NN": Case(70_000, prices(KNeighborsClassifier())),
}
