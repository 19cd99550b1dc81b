import gc
import math
import weakref

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import (
    Lasso,
    LinearRegression,
    LogisticRegression,
    RidgeClassifier,
    SGDClassifier,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mdlkit import (
    ID3,
    Description,
    Discretizer,
    elias_omega,
    model_codelength,
    one_of,
    register_model,
)
from mdlkit.codes.universal.labels import error_list_bits
from mdlkit.data.targets import as_amounts, as_labels
from mdlkit.learners.pricing.dispatch import check_describable, describe
from mdlkit.testing import check_code

rng = np.random.default_rng(0)
X = np.column_stack([rng.normal(size=(90, 2)) * [1, 1000] + 50, rng.integers(0, 3, (90, 2))])
SCORE = X[:, 0] - 50 + X[:, 1] / 1000 + 0.3 * rng.normal(size=90)
Y = np.array(["a", "b", "c"])[np.digitize(SCORE, [-0.6, 0.6])]
SAMPLES = {
    "all rows": np.arange(90),
    "with replacement": rng.integers(0, 90, 40),
    "lacking a class": np.flatnonzero(Y != "b")[:30],
}


def tree(**settings):
    return DecisionTreeClassifier(random_state=0, **settings)


def scaled(learner):
    return make_pipeline(StandardScaler(), learner)


#: Models that the receiver gets without loss, and those that it gets rounded.
EXACT = [
    tree(),
    tree(max_leaf_nodes=5),
    RandomForestClassifier(5, random_state=0),
    ExtraTreesClassifier(3, random_state=0),
    KNeighborsClassifier(3),
    ID3(),
    make_pipeline(Discretizer(), ID3()),
    make_pipeline(SelectKBest(k=2), "passthrough", tree()),
    make_pipeline(StandardScaler(), PCA(3), KNeighborsClassifier(1)),
    DecisionTreeRegressor(max_depth=4, random_state=0),
]
ROUNDED = [
    AdaBoostClassifier(n_estimators=6, random_state=0),
    AdaBoostClassifier(RidgeClassifier(), n_estimators=3),
    RidgeClassifier(),
    LinearDiscriminantAnalysis(),
    scaled(LogisticRegression()),
    scaled(LinearSVC()),
    scaled(SGDClassifier(random_state=0)),
    LinearRegression(),
    Lasso(0.1),
    RandomForestRegressor(3, random_state=0),
    KNeighborsRegressor(2),
]


def target_for(learner):
    regressor = learner.__sklearn_tags__().estimator_type == "regressor"
    return as_amounts(SCORE, 0.01) if regressor else as_labels(Y)


def received(description):
    """Check the closed form against a real message, and return what the receiver predicts."""
    code, hypothesis = description.code, description.hypothesis
    assert description.bits == pytest.approx(code.codelength(hypothesis))
    predictions = description.apply(code.decode(code.encode(hypothesis)))
    np.testing.assert_array_equal(predictions, description.predictions)
    return predictions


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("learner", EXACT + ROUNDED, ids=repr)
def test_a_description_is_a_message(learner, sample):
    check_describable(learner)
    target, rows = target_for(learner), SAMPLES[sample]
    model = clone(learner).fit(X[rows], target[rows].values())
    predictions, own = received(describe(model, X, target)), target.encode(model.predict(X))
    if learner in EXACT:
        np.testing.assert_array_equal(predictions, own)
    elif hasattr(target, "precision"):
        assert np.abs(predictions - target.codes).mean() < 1.2 * np.abs(own - target.codes).mean()
    else:
        assert (predictions != target.codes).sum() <= (own != target.codes).sum() + 15


@pytest.mark.parametrize(
    "learner", [tree(), DecisionTreeRegressor(), RidgeClassifier(), LinearRegression()], ids=repr
)
def test_the_model_codes_obey_the_laws(learner):
    target = target_for(learner)[:12]
    description = describe(clone(learner).fit(X[:12], target.values()), X[:12], target)
    check_code(description.code, [description.hypothesis], max_examples=10)


def test_a_tree_costs_what_its_choices_do():
    rows = [[0, 5], [1, 5], [2, 6], [3, 5], [3, 5]]
    model = tree().fit(rows, [0, 1, 1, 1, 1])
    # A flag, 1 of 2 columns, 1 of 3 cuts; a leaf of one row, which needs no flag; and a leaf.
    assert model_codelength(model, rows) == pytest.approx(1 + 1 + math.log2(3) + 1 + 2)


@pytest.mark.parametrize("seed", range(8))
def test_trees_with_missing_cells_ties_and_other_rows(seed):
    random = np.random.default_rng(seed)
    cells = random.choice([np.nan, -0.0, 0.0, 1.0, 1 + 1e-9, 2.5, 1e30], (80, 3))
    labels = as_labels(random.integers(0, 2, 80))
    model = tree().fit(cells[:50], labels[:50].values())
    for rows in (slice(None), slice(70, None), slice(0, 1)):
        description = describe(model, cells[rows], labels[rows])
        np.testing.assert_array_equal(received(description), model.predict(cells[rows]))


@pytest.mark.parametrize("learner", [tree(), RidgeClassifier(), KNeighborsClassifier()], ids=repr)
def test_forms_of_x_and_y_cost_the_same(learner):
    def bits(rows, labels):
        return model_codelength(clone(learner).fit(rows, labels), rows)

    frame = pd.DataFrame(X, columns=list("wxyz"))
    numbers = np.unique(Y, return_inverse=True)[1]
    assert bits(X, Y) == bits(frame, pd.Series(Y)) == bits(X.tolist(), 2 * numbers - 1)


@pytest.mark.parametrize("learner", [tree(), RidgeClassifier(), KNeighborsClassifier(1), Lasso()])
def test_sparse_rows(learner):
    rows, target = sparse.csr_array(X), target_for(learner)
    model = clone(learner).fit(rows, target.values())
    predictions = received(describe(model, rows, target))
    assert np.corrcoef(predictions, target.encode(model.predict(rows)))[0, 1] > 0.8


@pytest.mark.parametrize("learner", [tree(), KNeighborsClassifier(1), RidgeClassifier()], ids=repr)
def test_no_model_compresses_noise(learner):
    rows, labels = rng.normal(size=(200, 40)), as_labels(rng.integers(0, 2, 200))
    description = describe(clone(learner).fit(rows, labels.values()), rows, labels)
    errors = int((description.predictions != labels.codes).sum())
    assert description.bits + error_list_bits(200, errors) > 200


def test_precision_follows_the_data():
    rows = np.random.default_rng(1).normal(size=(4000, 3))
    clean = rows @ [1, 0.37, -0.61] > 0.2
    noisy = rows @ [1, 0.37, -0.61] + rng.normal(size=4000) > 0.2
    few, many, blurred = (
        model_codelength(LogisticRegression(C=1e4).fit(rows[:n], y[:n]), rows[:n], y[:n])
        for n, y in ((50, clean), (4000, clean), (4000, noisy))
    )
    assert max(few, blurred) < many < 4 * 32


def test_an_exact_linear_law_is_sent_exactly():
    target = as_amounts(X[:, 2:] @ [300, -7] + 10**6, 1)
    description = describe(LinearRegression().fit(X, target.values()), X, target)
    np.testing.assert_array_equal(description.predictions, target.codes)
    assert description.bits < 120


def test_steps_pay_for_what_they_take_from_the_labels():
    free, chosen = scaled(tree()).fit(X, Y), make_pipeline(SelectKBest(k=2), tree()).fit(X, Y)
    assert model_codelength(free, X) == model_codelength(free[-1], free[0].transform(X))
    extra = model_codelength(chosen, X) - model_codelength(chosen[-1], chosen[0].transform(X))
    assert extra == pytest.approx(math.log2(4 * 6))


def test_steps_inside_a_column_transformer_pay_too():
    frame = pd.DataFrame({"x": X[:, 0], "word": np.array(list("pqr"))[X[:, 2].astype(int)]})
    columns = make_column_transformer(
        (Discretizer(8), ["x"]), (OneHotEncoder(), ["word"]), (SelectKBest(), [])
    )
    model = make_pipeline(columns, tree()).fit(frame, Y)
    final = model_codelength(model[-1], model[0].transform(frame))
    bins = len(model[0].named_transformers_["discretizer"].bin_edges_[0]) - 1
    assert model_codelength(model, frame) == pytest.approx(final + elias_omega().codelength(bins))


@pytest.mark.parametrize(
    "learner",
    [
        tree(),
        AdaBoostClassifier(n_estimators=3, random_state=0),
        scaled(RidgeClassifier()),
        KNeighborsClassifier(3),
        make_pipeline(SelectKBest(k=2), StandardScaler(), tree()),
        make_pipeline(SelectKBest(k=3), Discretizer(), ID3()),
        make_pipeline(
            make_column_transformer((Discretizer(), [1]), (SelectKBest(k=1), [2, 0])), tree()
        ),
    ],
    ids=repr,
)
def test_a_receiver_who_never_saw_the_labels_reads_the_model(learner):
    labels = as_labels(Y)
    sender = describe(clone(learner).fit(X, Y), X, labels)
    blank = labels.holding(np.arange(90) % 3)
    receiver = describe(clone(learner).fit(X, blank.values()), X, blank)
    sent = receiver.code.decode(sender.code.encode(sender.hypothesis))
    np.testing.assert_array_equal(receiver.apply(sent), sender.predictions)


class Doubler(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return 2 * X


class Leak(Doubler):
    def fit(self, X, y=None):
        self.column_ = np.zeros(len(X)) if y is None else y == "a"
        return self

    def transform(self, X):
        return np.column_stack([X, self.column_])


def test_a_step_of_ones_own_is_free_only_if_x_alone_rebuilds_it():
    assert model_codelength(make_pipeline(Doubler(), tree()).fit(X, Y), X) == pytest.approx(
        model_codelength(tree().fit(X, Y), X)
    )
    with pytest.raises(TypeError, match=r"Leak.*may have learned from the labels"):
        model_codelength(make_pipeline(Leak(), tree()).fit(X, Y), X)


class Centred(Doubler):
    label_free = True

    def fit(self, X, y=None):
        self.mean_ = X.mean(axis=0)
        return self

    def transform(self, X):
        X -= self.mean_
        return X


def test_a_step_may_declare_itself_free_and_cannot_write_to_x():
    rows, model = X.copy(), make_pipeline(Centred(), tree()).fit(X[:50].copy(), Y[:50])
    bits = model_codelength(model, rows)
    np.testing.assert_array_equal(rows, X)
    assert bits == model_codelength(model[-1], X - model[0].mean_)


@pytest.mark.parametrize(
    "learner",
    [
        GaussianNB(),
        scaled(GaussianNB()),
        AdaBoostClassifier(GaussianNB()),
        KNeighborsClassifier(metric="precomputed"),
        make_pipeline(LinearDiscriminantAnalysis(), tree()),
        make_pipeline(make_column_transformer((TargetEncoder(), [0])), tree()),
    ],
    ids=repr,
)
def test_unsupported_learners_are_refused_before_any_fit(learner):
    with pytest.raises(TypeError, match=r"no code for.*register_model.*prequential"):
        check_describable(learner)


def test_bad_calls():
    with pytest.raises(NotFittedError):
        model_codelength(tree(), X)
    with pytest.raises(ValueError, match="precision="):
        model_codelength(LinearRegression().fit(X, SCORE), X)
    with pytest.raises(ValueError, match="expecting 4 features"):
        model_codelength(tree().fit(X, Y), X[:, :3], Y)
    with pytest.raises(TypeError, match="several targets"):
        model_codelength(tree().fit(X, np.column_stack([Y, Y])), X)
    with pytest.raises(TypeError, match="not the class"):
        model_codelength(DecisionTreeClassifier, X)


class Stated(GaussianNB):
    bits = 12.5

    def codelength(self):
        return self.bits


def test_a_model_may_state_its_codelength():
    model, labels = Stated().fit(X, Y), as_labels(Y)
    description = describe(model, X, labels)
    assert model_codelength(model, X) == description.bits == 12.5
    np.testing.assert_array_equal(labels.classes[description.predictions], model.predict(X))
    for model.bits in (-1, math.nan, math.inf, "3"):
        with pytest.raises(ValueError, match="finite number of bits"):
            model_codelength(model, X)


def test_a_subclass_of_ours_may_state_its_own_codelength():
    class Cheap(ID3):
        def codelength(self):
            return 3

    assert model_codelength(Cheap().fit(X, Y), X) == 3


def test_a_registered_code_serves_subclasses_and_pipelines():
    class First(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            return self.classes_[np.zeros(len(X), int)]

    class Child(First):
        pass

    @register_model(First)
    def describe_first(model, X, target):
        return Description(one_of(range(target.n_classes)), int, lambda c: np.full(len(X), c))

    assert model_codelength(scaled(Child()).fit(X, Y), X) == math.log2(3)


def test_nothing_is_kept_from_one_call_to_the_next():
    rows = X.copy()
    model = tree().fit(rows, Y)
    before = model_codelength(model, rows)
    rows[:] = 0
    assert model_codelength(model, rows) < 3 < before
    alive = weakref.ref(rows)
    del rows
    gc.collect()
    assert alive() is None


def test_stored_points_are_found_among_the_rows():
    rows = np.array([[0.0], [0], [0], [5], [9], [20]])
    labels = as_labels(list("abbaba"))

    def store(points, targets):
        sent = describe(KNeighborsClassifier(2).fit(points, list(targets)), rows, labels).hypothesis
        return sent["rows"].tolist(), "".join(labels.classes[sent["targets"]])

    assert store(rows, "abbaba") == ([0, 1, 2, 3, 4, 5], "abbaba")
    assert store([[20], [5], [5], [19], [900]], "abbba") == ([3, 3, 5, 5], "bbab")
