"""``mdlkit study``."""

from pathlib import Path

import pandas as pd
import pytest

from mdlkit import complexity_study, tasks


def test_generated_concepts_give_what_the_function_gives(mdlkit):
    expected = complexity_study(tasks.shape_concepts(4, rng=5), rng=5).to_dict()
    printed = mdlkit.json("study", "--concepts", 4, "--seed", 5, "--jobs", 1)
    assert printed == {"read": printed["read"], **expected}


def test_files_with_chosen_learners_and_estimators(mdlkit, files, frame):
    frame.loc[::5, "y"] ^= 1
    frame.to_csv("noisy.csv", index=False)
    options = ("--learner=knn,Logistic,id3", "--method=neighbors", "--jobs=1", "--plot=p.png")
    printed = mdlkit.json("study", *files, "noisy.csv", *options)
    assert [source["path"] for source in printed["read"]] == [*files, "noisy.csv"]
    assert list(printed["correlations"]) == ["knn", "logistic", "id3"]
    assert all(row["neighbors"] > 0.8 for row in printed["correlations"].values())
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_a_forecast_for_a_file(mdlkit):
    *concepts, new = tasks.shape_concepts(11, rng=0)
    pd.DataFrame(new.X).add_prefix("x").assign(y=new.y).to_csv("new.csv", index=False)
    expected = complexity_study(concepts, "knn", rng=0).predict(new.X, new.y)
    arguments = "study", "--concepts=10", "--learner=knn", "--predict=new.csv", "--jobs=1"
    assert mdlkit.json(*arguments)["forecast"]["errors"] == expected.errors
    assert mdlkit.text(*arguments, "--target=y").endswith(f"{expected}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("good.csv", "at least three files"),
        ("good.csv --concepts 5", "do not go with files"),
        ("--concepts 2", "at least 3"),
        ("--concepts 4 --predict good.csv", "needs 10 data sets"),
        ("--target y", "applies to files"),
        ("--learner svm", "adaboost-spheres"),
    ],
)
def test_a_mistake_gives_one_line(mdlkit, files, arguments, message):
    assert message in mdlkit.refusal("study", *arguments.split())
