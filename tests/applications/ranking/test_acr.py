import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import mdlkit
from mdlkit import acr
from mdlkit.applications.ranking.statistics import trend_test

CLUMPS = mdlkit.tasks.clumps()
TABLE_D1 = {"start": 50, "stop": 2000, "step": 50}


def test_as_published_seven_straight_wins_decide():
    ranking = acr(CLUMPS.representations, CLUMPS.y, as_published=True, rng=0, **TABLE_D1)
    assert (ranking.best, len(ranking.runs)) == ("edge", 7)
    assert ranking.comparisons[0].p_value == 1 / 128


def test_as_published_shuffled_rows_end_runs_early():
    order = np.random.default_rng(0).permutation(2048)
    views = {name: X.iloc[order] for name, X in CLUMPS.representations.items()}
    runs = acr(views, CLUMPS.y[order], as_published=True, rng=0, **TABLE_D1).runs
    assert np.mean([run["pixel"].stopped == "independent" for run in runs]) > 0.8


def test_each_run_keeps_its_curve_and_why_it_stopped():
    ranking = acr(CLUMPS.representations, CLUMPS.y, "id3", start=50, stop=4000, step=50)
    curves = [curve for run in ranking.runs for curve in run.values()]
    assert {curve.stopped for curve in curves} >= {"trend", "no errors"}
    for curve in curves:
        assert curve.sizes == tuple(range(50, curve.sizes[-1] + 1, 50))
        rising = trend_test(curve.bits[np.argmin(curve.bits) :]) < 0.01
        reason = "no errors" if not curve.errors[-1] else "trend" if rising else "last size"
        assert curve.stopped == reason
    assert ranking.bits["edge"] == pytest.approx(np.mean([r["edge"].minimum for r in ranking.runs]))


@pytest.mark.parametrize("independence", ["serial", "frequency", "both"])
def test_independent_errors_can_end_a_run(independence):
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(600, 5)), rng.integers(2, size=600)
    runs = acr({"a": X}, y, "id3", independence=independence, rng=0).runs
    assert np.mean([run["a"].stopped == "independent" for run in runs]) > 0.5


def test_a_loser_is_dropped():
    noise = np.random.default_rng(0).integers(2, size=(2048, 30))
    edge = CLUMPS.representations["edge"]
    runs = acr({"edge": edge, "mirror": edge.iloc[:, ::-1], "noise": noise}, CLUMPS.y, "id3").runs
    assert "noise" in runs[0]
    assert list(runs[-1]) == ["edge", "mirror"]


def test_no_verdict_when_nothing_compresses():
    rng = np.random.default_rng(0)
    views = {"narrow": np.zeros((500, 1)), "wide": rng.integers(2, size=(500, 40))}
    y = rng.integers(2, size=500)
    assert acr(views, y, as_published=True, rng=0).best == "narrow"
    ranking = acr(views, y, rng=0)
    assert ranking.best is None
    assert "No model pays for itself" in str(ranking)


def test_no_verdict_for_the_shorter_but_less_accurate():
    rng = np.random.default_rng(0)
    key = rng.integers(150, size=900)
    y = rng.integers(2, size=150)[key]
    digits = np.column_stack([key >> bit & 1 for bit in range(8)])
    views = {"hint": (y ^ (rng.random(900) < 0.065))[:, None], "key": digits}
    assert mdlkit.rank_by_accuracy(views, y, rng=0).best == "key"
    ranking = acr(views, y, rng=0)
    assert (ranking.order[0], ranking.best) == ("hint", None)
    assert "held-out rows" in " ".join(str(ranking).split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": GaussianNB()}, "no code for GaussianNB.*prequential"),
        ({"start": 9, "stop": 5}, "start must be at most stop"),
        ({"stop": 10**12}, "stop must be at most"),
        ({"step": 0}, "step must be at least 1"),
        ({"max_runs": 10**6}, "max_runs must be at most"),
        ({"alpha": 1}, "alpha must be between"),
        ({"independence": "runs"}, "independence must be one of"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        acr(CLUMPS.representations, CLUMPS.y, **options)
