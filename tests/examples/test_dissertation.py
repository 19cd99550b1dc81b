"""The dissertation's examples run, at a small size, and show what they are meant to show."""

import re
import runpy
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "examples" / "dissertation"


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    """Run a script; return its variables and its output."""

    def run(script, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.syspath_prepend(FOLDER)
        monkeypatch.setattr(sys, "argv", [script, *arguments])
        return runpy.run_path(str(FOLDER / script)), capsys.readouterr().out

    return run


def test_most_published_verdicts_are_reproduced(run):
    from mdlkit import acr

    problems = run("problems.py")[0]["load"]()
    assert len({problem.name for problem in problems}) == 18
    verdicts = [
        acr(*p.without(p.held_out(0)), p.learner(), as_published=True, rng=0, **p.sizes).best
        for p in problems
    ]
    assert sum(v == p.printed for v, p in zip(verdicts, problems, strict=True)) >= 13


def test_eighteen_problems(run):
    found, output = run("eighteen_problems.py", "--only", "tic4 ID3", "--savings")
    (row,) = found["rows"]
    methods = "printed", "ACR as published", "ACR by default", "prequential", "hold-out", "clear"
    assert {row[method] for method in methods} == {"movs"}
    assert re.search(r"\| prequential +\| 1 +\| 1 +\| 0 ", output)


def test_an_unknown_problem_is_refused(run):
    with pytest.raises(SystemExit, match="No problem has 'tic7'"):
        run("eighteen_problems.py", "--only", "tic7")


def test_sample_run(run):
    found, output = run("sample_run.py")
    assert set(found["ended"]) == {"pixel", "edge"}
    assert "edge is best" in output


def test_learning_curves(run, tmp_path):
    found, _ = run("learning_curves.py", "--only", "tic4 ID3", "--plot", "curves.png")
    assert found["rows"][0]["verdict"] == "movs"
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_tic6_holdouts(run):
    (row,) = run("tic6_holdouts.py", "--sets", "1")[0]["rows"]
    assert row["positives"] in (2, 3)
    assert min(float(row["locs"]), float(row["movs"])) > 0.9


def test_tree_codes(run):
    assert "Of 2 verdicts, 2 survive" in run("tree_codes.py", "--only", "two-clumps")[1]


def test_feature_search_finds_the_edges_and_counts_them(run):
    found, output = run("feature_search.py")
    assert found["accuracy"] > 0.99
    assert "sum of all" in output


def test_the_chosen_sampling_interval_is_nearly_the_most_accurate(run):
    found, _ = run("sampling_interval.py")
    accuracy = {row["points"]: float(row["test accuracy"]) for row in found["rows"]}
    for points in (found["shortest"]["points"], found["leader"]):
        assert accuracy[points] > max(accuracy.values()) - 0.05 > accuracy[2]
