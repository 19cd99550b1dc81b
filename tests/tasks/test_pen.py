import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from mdlkit.tasks import handwriting
from mdlkit.tasks.ink import Ink
from mdlkit.tasks.synthetic import synthetic_digits


def save(ink, path):
    with path.open("w") as file:
        for i, (strokes, label) in enumerate(zip(ink.characters, ink.labels, strict=True)):
            if ink.writers is not None:
                print(f".WRITER_ID {ink.writers[i]}", file=file)
            print(f'.SEGMENT CHARACTER ? ? "{label}"', file=file)
            for stroke in strokes:
                np.savetxt(file, stroke, header=".PEN_DOWN", footer=".PEN_UP", comments="")
    return path


def test_synthetic_strokes_say_so_and_have_the_size_of_the_dissertation():
    task = handwriting()
    assert "Synthetic" in str(task)
    assert list(task.representations) == ["pixel", "cross", "fourier"]
    counts = pd.crosstab(task.groups, task.y).to_numpy()
    assert (counts.sum(), counts.shape, counts.min(), counts.max()) == (306, (7, 10), 4, 5)


def test_the_seed_fixes_the_strokes():
    a, b, c = (handwriting(count=20, rng=seed).representations["fourier"] for seed in (1, 1, 2))
    assert a.equals(b) and not a.equals(c)


def test_simulated_writers_differ_but_write_the_same_digits():
    task = handwriting()
    X, learner = task.representations["fourier"], KNeighborsClassifier(1)
    strangers = cross_val_score(learner, X, task.y, groups=task.groups, cv=LeaveOneGroupOut())
    colleagues = [np.arange(306) % 3 > 0, np.arange(306) % 3 == 0]
    known = cross_val_score(learner, X, task.y, cv=[tuple(map(np.flatnonzero, colleagues))])
    assert 0.6 < strangers.mean() < known.mean()


def test_a_file_gives_the_task_of_its_strokes(tmp_path):
    task = handwriting(save(synthetic_digits(30, 3), tmp_path / "ink.dat"))
    expected = handwriting(count=30, writers=3)
    assert task.description == "Handwriting from ink.dat by 3 writers"
    assert task.y.tolist() == expected.y.tolist()
    assert task.groups.astype(int).tolist() == expected.groups.tolist()
    for name, X in expected.representations.items():
        pd.testing.assert_frame_equal(task.representations[name], X)


def test_letters_stay_text_and_writers_may_be_unknown(tmp_path):
    ink = Ink(synthetic_digits(3, 1).characters, np.array(["a", "1", "01"]), None)
    path = save(ink, tmp_path / "ink.dat")
    task = handwriting(path)
    assert (task.y.tolist(), task.groups) == (["a", "1", "01"], None)
    assert len(handwriting(path, count=2).y) == 2
    with pytest.raises(ValueError, match="writers= needs"):
        handwriting(path, writers=1)


def test_a_selection_is_even_and_keeps_rows_together():
    ink = synthetic_digits(300, 6)
    some = ink.select(65, 3, rng=1)
    counts = pd.crosstab(some.writers, some.labels)
    assert sorted(counts.sum(axis=1)) == [21, 22, 22]
    assert set(counts.to_numpy().ravel()) == {2, 3}
    place = {id(character): row for row, character in enumerate(ink.characters)}
    rows = [place[id(character)] for character in some.characters]
    assert rows == sorted(set(rows))
    assert (ink.labels[rows] == some.labels).all() and (ink.writers[rows] == some.writers).all()


def test_asking_for_too_much():
    ink = synthetic_digits(20, 2)
    with pytest.raises(ValueError, match="only 2"):
        ink.select(writers=3)
    with pytest.raises(ValueError, match="only 10"):
        ink.select(11, 1)
    with pytest.raises(ValueError, match="too few for 7 writers"):
        handwriting(count=5)
    with pytest.raises(ValueError, match="at most 1,000,000"):
        handwriting(count=10**9)
