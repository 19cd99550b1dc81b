"""Every estimator keeps scikit-learn's protocol. No check is expected to fail."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from mdlkit import ID3, PT1, Discretizer, Rote, ShortestRules, SphereCover, model_codelength
from mdlkit.data.targets import as_labels
from mdlkit.learners.pricing.dispatch import describe

WITH_CODES = [
    ID3(),
    ID3(code="additive"),
    PT1(),
    PT1(code="additive"),
    Rote(),
    SphereCover(),
    ShortestRules(),
]
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)
SEARCHES = [
    (make_pipeline(StandardScaler(), ID3()), "id3__max_bins", [2, 6]),
    (make_pipeline(StandardScaler(), PT1()), "pt1__max_bins", [2, 6]),
    (make_pipeline(Discretizer(), Rote()), "discretizer__max_bins", [2, 3]),
    (make_pipeline(SphereCover()), "spherecover__metric", ["euclidean", "hamming"]),
    (make_pipeline(Discretizer(), CategoricalNB()), "discretizer__max_bins", [2, 6]),
]


@parametrize_with_checks([ID3(), PT1(), Rote(), SphereCover(), ShortestRules(), Discretizer()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("pipeline", "parameter", "values"), SEARCHES)
def test_a_grid_search_over_a_pipeline(pipeline, parameter, values):
    iris = load_iris(as_frame=True)
    X, y = iris.data, iris.target_names[iris.target]
    search = GridSearchCV(pipeline, {parameter: values}, cv=FOLDS, error_score="raise").fit(X, y)
    one_by_one = [
        cross_val_score(clone(pipeline).set_params(**{parameter: value}), X, y, cv=FOLDS).mean()
        for value in values
    ]
    assert search.cv_results_["mean_test_score"] == pytest.approx(one_by_one)
    assert len(set(one_by_one)) == len(values), "the parameter must reach the estimator"
    assert search.best_score_ > 0.8
    assert set(search.predict(X)) == set(y)


@pytest.mark.parametrize("learner", [ID3(), PT1()])
def test_column_names_pass_through_a_pipeline(learner):
    X = pd.DataFrame({"age": np.linspace(20, 80, 40)})
    pipeline = make_pipeline(Discretizer(), clone(learner)).set_output(transform="pandas")
    assert "age = 1" in str(pipeline.fit(X, X.age > 50)[-1])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("learner", WITH_CODES, ids=repr)
def test_codelength_is_that_of_a_message_about_the_training_rows(learner, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(60, 3)), columns=list("uvw"))
    X = X.assign(small=random.integers(0, 3, 60), word=random.choice(list("pqrs"), 60), same=0.5)
    y = np.digitize(X.u + X.small * (X.word > "p"), [0.5, 2][: 1 + seed % 2])
    X = X.mask(random.random(X.shape) < 0.1 * (seed > 1)).iloc[:, 3 * (seed == 5) : 6 - seed // 5]
    model = clone(learner).fit(X, y)
    sent = describe(model, X, as_labels(y))
    assert model.codelength() == pytest.approx(sent.code.codelength(sent.hypothesis))
    assert model.codelength() == pytest.approx(model_codelength(model, X))
    with pytest.raises(NotFittedError):
        clone(learner).codelength()
