"""Rankings, changes and studies: the size counts rows."""

from functools import cache, partial

import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

import mdlkit as mk
from mdlkit import tasks

from .shared import Case, numbers, on, table


def views(n, data=table):
    X, y = data(n)
    return {"all": X, "part": pd.DataFrame(X).iloc[:, 1:]}, y


def cross_validate(named, y):
    return [cross_val_score(DecisionTreeClassifier(), X, y, cv=10) for X in named.values()]


@cache
def study():
    return mk.complexity_study(tasks.shape_concepts(12, rng=0), ["cart", "knn"], rng=0)


CASES = {
    "rank_representations": Case(40_000, on(views, mk.rank_representations)),
    "rank_representations, CART": Case(
        20_000,
        on(partial(views, data=numbers), mk.rank_representations, DecisionTreeClassifier(), rng=0),
        "10-fold CV",
        on(partial(views, data=numbers), cross_validate),
    ),
    "column_information": Case(2000, on(table, mk.column_information)),
    "acr": Case(3000, on(views, mk.acr)),
    "acr, ID3": Case(40_000, on(views, mk.acr, "id3")),
    "rank_by_accuracy": Case(4000, on(views, mk.rank_by_accuracy, rng=0)),
    "rank_by_accuracy, holdout": Case(3000, on(views, mk.rank_by_accuracy, method="holdout")),
    "classify_change": Case(9000, on(table, lambda X, y: mk.classify_change(X, X.iloc[:, :10], y))),
    "concept_complexity": Case(9000, on(table, mk.concept_complexity)),
    "Study.predict": Case(9000, lambda n: partial(study().predict, *table(n))),
    "complexity_study, n concepts": Case(
        30, lambda n: partial(mk.complexity_study, tasks.shape_concepts(n, rng=0), rng=0)
    ),
}
