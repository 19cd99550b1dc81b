"""From arguments to a problem, apart from any command."""

import numpy as np
import pandas as pd
import pytest

from mdlkit.cli.arguments import parse
from mdlkit.cli.inputs import read_problem

pytestmark = pytest.mark.usefixtures("mdlkit")  # which moves to a folder of its own


def problem(line, **more):
    arguments = parse(["rank", "--jobs=1", *line.split()])
    vars(arguments).update(more)
    return read_problem(arguments)


def test_time_stays_a_feature_and_may_be_in_one_file_only(frame):
    days = pd.date_range("2024-01-01", periods=200)
    frame.to_csv("a.csv", index=False)
    frame.assign(day=days)[["day", "y"]].to_csv("b.csv", index=False)
    found = problem("a.csv b.csv", time="Day")
    assert (found.time == days).all()
    assert list(found.representations["b"]) == ["day"]
    with pytest.raises(ValueError, match="needs numbers or dates"):
        problem("a.csv", time="colour")
    with pytest.raises(ValueError, match="names the target"):
        problem("a.csv", time="y")


def test_amounts_take_their_recorded_precision(frame):
    frame.to_csv("t.csv", index=False)
    found = problem("t.csv --target signal")
    assert found.precision == 0.001
    assert "steps of 0.001" in str(found.read)
    assert problem("t.csv --target signal --precision 0.5").precision == 0.5
    assert problem("t.csv --target noise").precision is None
    assert problem("t.csv --target noise --learner linear").precision == 1


def test_whole_amounts_are_classes_with_a_hint(frame):
    frame.assign(y=np.arange(200) // 2).to_csv("t.csv", index=False)
    assert "give --precision 1" in str(problem("t.csv").read)


@pytest.mark.parametrize("jobs", [1, 2])
def test_messages_speak_in_flags(mdlkit, files, tmp_path, jobs):
    (tmp_path / "t.csv").write_text("x,y\n1,a\n2\n3,b\n4,a\n")
    assert "--skip-rows 3, or" in mdlkit.refusal("rank", files[0], "t.csv", "--jobs", jobs)
