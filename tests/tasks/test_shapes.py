import numpy as np
import pytest

from mdlkit.tasks import shape_concepts


@pytest.mark.parametrize(
    ("preset", "train", "test", "most"), [("paper", 300, 2000, 15), ("wide", 500, 9500, 60)]
)
def test_presets(preset, train, test, most):
    for concept in shape_concepts(20, preset, rng=0):
        assert (concept.X.shape, concept.X_test.shape) == ((train, 2), (test, 2))
        cells = np.vstack([concept.X, concept.X_test])
        assert len(np.unique(cells @ [100, 1])) == train + test
        assert cells.min() >= 0 and cells.max() < 100 and 1 <= concept.n_shapes <= most
        assert np.bincount(concept.y, minlength=2).min() >= 2


def test_noise_and_irrelevant_columns_leave_the_shapes_alone():
    clean = shape_concepts(3, rng=1)[2]
    noisy = shape_concepts(5, noise=0.2, irrelevant=4, rng=1)[2]
    assert noisy.X.shape == (300, 6) and (noisy.X[:, :2] == clean.X).all()
    assert (noisy.y_test != clean.y_test).mean() == pytest.approx(0.2, abs=0.03)
    assert (noisy.y != clean.y).mean() == pytest.approx(0.2, abs=0.07)


@pytest.mark.parametrize(
    "bad", [{"preset": "tall"}, {"noise": 0.7}, {"irrelevant": -1}, {"n_train": 10_000}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        shape_concepts(1, **bad)
