import runpy
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "representation_change.py"


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(EXAMPLE))


def test_figure_5_1(example, tmp_path):
    curves = {name: example["learning_curves"](task, 1) for name, task in example["TASKS"].items()}
    assert not curves["tic4"]["Rote"].any(axis=None)
    assert not curves["two-clumps"]["Rote", "pixel"].any()
    assert curves["two-clumps"]["Rote", "edge"].iloc[-1] > 95
    assert (curves["tic4"]["ID3", "movs"] > curves["tic4"]["ID3", "locs"]).all()
    example["plot"](curves, tmp_path / "figure.png")
    assert (tmp_path / "figure.png").stat().st_size > 10_000


def test_section_5_3(example):
    ratios = example["under_each_class"](example["TASKS"]["two-clumps"])["ratio"]
    assert ratios["table"] > 5 * max(ratios["tree"], ratios["dnf"])
