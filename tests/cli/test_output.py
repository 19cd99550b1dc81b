"""``--plot`` saves a whole file or none, and never harms another."""

import os
import sys
from pathlib import Path

import pytest

from mdlkit.cli.commands import rank


@pytest.mark.parametrize(("name", "start"), [("p.PNG", b"\x89PNG"), ("p.pdf", b"%PDF")])
def test_the_suffix_gives_the_format(mdlkit, files, name, start):
    assert mdlkit.text("rank", *files, "--plot", name) == mdlkit.text("rank", *files)
    assert Path(name).read_bytes().startswith(start)
    assert sorted(os.listdir()) == sorted([*files, name])


def test_several_files_are_accounted_for_in_a_table(mdlkit, files, frame):
    Path("t.csv").write_text("A title\n" + frame.iloc[:50, :3].to_csv(index=False))
    printed = mdlkit.text("complexity", files[0], "t.csv", "--method=gzip")
    _, table, notes, *_ = printed.split("\n\n")
    assert [line.split() for line in table.splitlines()] == [
        ["file", "target", "rows", "columns", "classes", "categorical"],
        ["good.csv", "y", "200", "2", "2", "0"],
        ["t.csv", "noise", "50", "3", "4", "1"],
    ]
    assert notes == "t.csv: Skipped row 1, a title: 'A title'."


def test_names_stay_text(mdlkit, frame):
    frame.to_csv("t.csv", index=False)
    names = ["<b>", r"$\x$", "\x1b[2J"]
    views = [f"--columns={name}={j}" for j, name in enumerate(names, 1)]
    report = mdlkit.text("rank", "t.csv", *views, "--plot", "p.svg")
    assert "\x1b" not in report and r"$\x$" in report
    assert "<b>" not in Path("p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("plot", "message"),
    [
        ("good.csv", "overwrite an input"),
        ("link.png", "overwrite an input"),
        ("nowhere/p.png", "does not exist"),
        (".", "folder"),
        ("p.txt", ".png"),
        ("p.png", "mdlkit[plot]"),
    ],
)
def test_a_bad_plot_is_refused_before_the_work(mdlkit, files, plot, message, monkeypatch):
    os.link("good.csv", "link.png")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(rank, "read_problem", pytest.fail)
    assert message in mdlkit.refusal("rank", *files, "--plot", plot)


def test_a_full_disk_keeps_the_old_plot_and_the_report(mdlkit, files, monkeypatch, capsys):
    from mdlkit.cli.main import main

    def write_half(path, data):
        with open(path, "wb") as file:
            file.write(data[:100])
        raise OSError(28, "No space left on device")

    Path("p.png").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert main(["rank", *files, "--plot", "p.png"]) == 2
    out, err = capsys.readouterr()
    assert "Read 2 files" in out and "p.png: No space left" in err
    assert Path("p.png").read_text() == "old"
    assert sorted(os.listdir()) == sorted([*files, "p.png"])
