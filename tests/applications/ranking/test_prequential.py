"""What the default ranking adds to the others: gains, experts, and learners of a view's own."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import roc_auc_score

from mdlkit import acr, rank_representations

RNG = np.random.default_rng(0)
X = RNG.normal(size=(800, 4))
Y = X[:, 0] + RNG.normal(0, 0.7, 800) > 0


def test_a_gain_is_a_difference_of_bits_inside_its_interval():
    ranking = rank_representations({"signal": X[:, :2], "noise": X[:, 2:]}, Y)
    gain = ranking.gain("signal", "noise")
    assert gain.bits == pytest.approx(ranking.bits["noise"] - ranking.bits["signal"])
    assert 0 < gain.low < gain.bits < gain.high
    assert ranking.gain("noise", "signal") == -gain
    assert ranking.gain("noise").low < 0 < ranking.gain("signal").low
    with pytest.raises(ValueError, match="expert must be one of"):
        ranking.gain("signal", expert="oracle")


def test_no_gain_differs_from_too_few_rows():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(6000, 2))
    y = x[:, 0] + rng.normal(size=6000) > 0
    many, few = (
        " ".join(str(rank_representations({"a": x[:n], "b": x[:n, 0]}, y[:n])).split())
        for n in (6000, 60)
    )
    assert "any difference is under" in many
    assert "take more rows" in few


def test_nothing_is_best_unless_it_beats_having_no_features():
    ranking = rank_representations({"noise": X[:, 1:]}, Y)
    assert ranking.best is None
    assert "not clearly better than having no features" in str(ranking)
    assert rank_representations({"signal": X}, Y).best == "signal"


def test_a_logarithm_helps_the_linear_expert_and_not_the_trees():
    sides = np.exp(2 * X[:, :2])
    ranking = rank_representations({"log": np.log(sides), "raw": sides}, sides.prod(axis=1) > 1)
    assert ranking.gain("log", "raw", expert="trees").bits == 0
    assert ranking.gain("log", "raw", expert="quadratic").low > 0


def test_the_auc_is_that_of_the_chances_on_the_last_block():
    result = rank_representations({"x": X[:, 0]}, Y).results["x"]
    assert result.auc == pytest.approx(roc_auc_score(Y, X[:, 0]), abs=0.03)
    assert "AUC" in str(rank_representations({"x": X[:, 0]}, Y))


@pytest.mark.parametrize("rank", [rank_representations, acr])
def test_skew_does_not_hide_a_perfect_column(rank):
    income = np.exp(10 + 3 * X[:, :1])
    views = {"noisy": np.log(income) + X[:, 1:2], "income": income}
    assert rank(views, income[:, 0] > np.median(income)).best == "income"


def test_a_representation_may_bring_a_transformer_or_a_learner():
    texts = [f"{'good' if label else 'bad'} thing {i % 7}" for i, label in enumerate(Y)]
    views = {
        "words": (texts, TfidfVectorizer()),
        "chosen": (X, SelectKBest(k=1)),
        "linear": (X, LogisticRegression()),
        "noise": (X[:, 1:], PCA(1)),
    }
    ranking = rank_representations(views, Y)
    assert (ranking.best, ranking.order[-1]) == ("words", "noise")
    assert ranking.beats("chosen", "noise")
    assert ranking.results["linear"].learner == "LogisticRegression"


def test_an_unstable_learner_seldom_tells_twins_apart():
    rng, verdicts = np.random.default_rng(0), 0
    for _ in range(200):
        x = rng.normal(size=(200, 4))
        views = {name: x + rng.normal(0, 0.7, x.shape) for name in "ab"}
        ranking = rank_representations(views, x.sum(axis=1) > 0, Perceptron(), rng=rng)
        verdicts += ranking.comparisons[0].decided
    assert verdicts <= 10


def test_a_plot_of_twenty_long_names_keeps_its_legend_on_the_figure():
    views = {
        f"{'a very long name ' * 9}{i}": pd.Series(X[:99, 0] + i * X[:99, 1]) for i in range(20)
    }
    figure = Figure((7, 4.4), layout="constrained")
    ax = rank_representations(views, Y[:99]).plot(figure.add_subplot())
    figure.draw_without_rendering()
    assert len(ax.get_legend().get_texts()) == 8
    assert all(
        figure.bbox.contains(*corner) for corner in ax.get_legend().get_window_extent().corners()
    )
    assert ax.get_position().width > 0.3
