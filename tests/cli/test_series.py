"""``mdlkit histogram`` and ``mdlkit segment``."""

import json

import numpy as np
import pandas as pd
import pytest

import mdlkit as mk
from mdlkit.cli.main import main


@pytest.fixture
def flow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    values = (rng.normal(size=120) + np.repeat([0, 6], 60)).round(1)
    values[7] = np.nan
    pd.DataFrame({"flow": values, "other": rng.random(120)}).to_csv("river.csv", index=False)
    return values


@pytest.mark.parametrize(
    ("command", "measure"), [("histogram", mk.histogram), ("segment", mk.change_points)]
)
def test_the_command_gives_what_python_does(command, measure, flow, tmp_path, capsys):
    assert main([command, "river.csv", "--column", "flow", "--json", "--plot", "a.svg"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed.pop("read")[0]["missing"] == 1
    assert printed == measure(flow).to_dict()
    assert (tmp_path / "a.svg").stat().st_size


def test_options(flow, capsys):
    assert main(["segment", "river.csv", "--column=1", "--model=symbols", "--precision=6"]) == 0
    assert "1 change point, at 60" in capsys.readouterr().out
    for words, cause in ([], "--column"), (["river.csv"], "one file"):
        assert main(["histogram", "river.csv", *words]) == 2
        assert cause in capsys.readouterr().err
