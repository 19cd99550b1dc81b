"""Other people's learners give the same bits each time, or are refused with the cause."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from threadpoolctl import threadpool_limits

import mdlkit as mk

RNG = np.random.default_rng(0)
X = RNG.normal(size=(130, 4)).round()
Y = (X.sum(axis=1) + RNG.normal(size=130) > 0).astype(int)
TREE = DecisionTreeClassifier(max_depth=2)


def bits(learner, X=X, y=Y, **options):
    return mk.prequential_codelength(X, y, learner, **options).bits


@pytest.mark.parametrize("code", ["mixer", "errors"])
@pytest.mark.parametrize(
    "learner",
    [
        make_pipeline(SelectKBest(mutual_info_classif, k=1), TREE),
        GridSearchCV(Pipeline([("model", TREE)]), {"model": [ExtraTreeClassifier()]}, cv=2),
        GridSearchCV(TREE, {"max_depth": [1, 3]}, cv=KFold(2, shuffle=True)),
    ],
    ids=["score function", "grid", "splitter"],
)
def test_hidden_randomness_is_seeded(learner, code):
    before, state = repr(learner), np.random.get_state()[2]  # noqa: NPY002
    assert bits(learner, code=code) == bits(learner, code=code)
    assert (repr(learner), np.random.get_state()[2]) == (before, state)  # noqa: NPY002


class Guesser(ClassifierMixin, BaseEstimator):
    """Draws from a generator that no seed reaches, once it has enough rows."""

    def __init__(self, after=0):
        self.after = after

    def fit(self, X, y):
        self.guesses_ = len(X) >= self.after
        return self

    def predict(self, X):
        return np.random.default_rng().integers(2, size=len(X)) * self.guesses_


def test_a_learner_that_does_not_repeat_itself_is_refused():
    with pytest.raises(mk.LearnerError, match="no random_state reaches"):
        bits(Guesser(), np.tile(X, (2, 1)), np.tile(Y, 2), groups=np.arange(260) % 4)
    with pytest.raises(ValueError, match="would not decode"):
        mk.prequential_code(X, [0, 1], Guesser(after=30), code="errors").encode(Y)


def test_a_message_decodes_on_another_number_of_threads():
    rng = np.random.default_rng(0)
    tied, y = rng.integers(2, size=(1200, 20)), rng.integers(2, size=1200)
    code = mk.prequential_code(tied, [0, 1], KNeighborsClassifier(3), code="errors")
    with threadpool_limits(2):
        message = code.encode(y)
    with threadpool_limits(1):
        assert (code.decode(message) == y).all()


@pytest.mark.parametrize(
    "wrap", [lambda model: model, lambda m: make_pipeline(StandardScaler(), m)]
)
def test_a_frozen_estimator_is_refused(wrap):
    with pytest.raises(ValueError, match="frozen DecisionTreeClassifier"):
        bits(wrap(FrozenEstimator(DecisionTreeClassifier().fit(X, Y))))


class Fussy(DecisionTreeClassifier):
    """Takes only the labels 0, 1, 2 and so on, as XGBoost does; and enough rows, as CatBoost."""

    def fit(self, X, y):
        if not np.array_equal(np.unique(y), range(len(set(y)))):
            raise ValueError("invalid classes")
        if len(X) < self.min_samples_split:
            raise RuntimeError("all features are constant")
        return super().fit(X, np.asarray(y, int))


def test_labels_are_renumbered_for_a_learner_that_needs_it():
    y = np.where(np.arange(130) == 7, "m", np.where(Y, "a", "z"))
    assert bits(Fussy(), y=y) == bits(DecisionTreeClassifier(), y=y)
    assert bits(Fussy(), y=Y > 0) == bits(DecisionTreeClassifier())


def test_an_early_block_that_a_learner_refuses_goes_without_it():
    assert bits(Fussy(min_samples_split=20)) < bits(Fussy(min_samples_split=60))
    with pytest.raises(mk.LearnerError, match="all features are constant"):
        bits(Fussy(min_samples_split=200))


def test_scikit_learns_settings_reach_the_workers():
    frame = pd.DataFrame(X, columns=list("abcd"))
    by_name = make_pipeline(StandardScaler(), make_column_transformer(("passthrough", ["a"])), TREE)
    with sklearn.config_context(transform_output="pandas"):
        one, two = (
            mk.rank_representations({"p": frame, "q": -frame}, Y, by_name, n_jobs=n) for n in (1, 2)
        )
    assert one.bits == two.bits


def test_a_precomputed_kernel_gives_the_bits_of_its_features():
    x = X + np.arange(130)[:, None] / 256
    assert bits(SVC(kernel="precomputed"), x @ x.T) == bits(SVC(kernel="linear"), x)


def test_an_arrow_table_gives_the_bits_of_its_array():
    table = pa.table({f"x{j}": X[:, j] for j in range(4)})
    assert bits(LogisticRegression(), table) == pytest.approx(bits(LogisticRegression()))


def test_the_mixer_undoes_class_weights():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, 1))
    y = rng.random(3000) < 1 / (1 + np.exp(5 - 2 * x[:, 0]))
    plain, weighted = (bits(LogisticRegression(class_weight=w), x, y) for w in (None, "balanced"))
    assert weighted == pytest.approx(plain, rel=0.05)
