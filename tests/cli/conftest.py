import json

import numpy as np
import pandas as pd
import pytest

from mdlkit.cli.main import main


class Command:
    """Runs the command line in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def text(self, *arguments):
        status, out, err = self._run(arguments)
        assert (status, err) == (0, "")
        return out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"), parse_constant=pytest.fail)

    def refusal(self, *arguments):
        status, out, err = self._run(arguments)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        assert err.startswith("mdlkit: error: ")
        return err

    def _run(self, arguments):
        status = main([str(argument) for argument in arguments])
        return status, *self._capsys.readouterr()


@pytest.fixture
def mdlkit(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command(capsys)


@pytest.fixture
def frame():
    """Rows whose label follows `signal` and `colour`, and owes nothing to `noise`."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=200)
    return pd.DataFrame(
        {
            "signal": (y + rng.normal(0, 0.2, 200)).round(3),
            "colour": np.array(["red", "blue"])[y],
            "noise": rng.integers(4, size=200),
            "y": y,
        }
    )


@pytest.fixture
def files(frame, mdlkit):
    frame[["signal", "y"]].to_csv("good.csv", index=False)
    frame[["noise", "y"]].to_csv("bad.tsv.gz", index=False, sep="\t")
    return "good.csv", "bad.tsv.gz"
