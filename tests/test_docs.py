"""Every snippet in the README and the docs runs.

The blocks of a page run in order, in one namespace and one empty directory. A `pycon` block is
a doctest. In a `console` block each `$ mdlkit` line runs, and must print what follows it, where
`...` matches anything. `sh` blocks install, test or benchmark; the files they name must exist.
"""

import doctest
import re
import shlex
import sys
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def check_console(block, capsys):
    from mdlkit.cli.main import main

    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "mdlkit"
        capsys.readouterr()
        status = main(arguments)
        captured = capsys.readouterr()
        printed = captured.out + captured.err
        if expected.strip():
            assert doctest.OutputChecker().check_output(expected, printed, FLAGS), printed
        else:
            assert not status, printed


@each_page
def test_snippets_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    text = page.read_text(encoding="utf-8")
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if kind == "python":
            exec(compile(block, page.name, "exec"), vars(module))
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, {}, page.name, str(page), 0)
            test.globs, report = vars(module), []
            runner = doctest.DocTestRunner(optionflags=FLAGS, verbose=False)
            assert not runner.run(test, out=report.append, clear_globs=False).failed, report[0]
        elif kind == "console":
            check_console(block, capsys)
        elif kind == "sh":
            for path in re.findall(r"(?:benchmarks|examples|tests)/[\w/]+\.py", block):
                assert (ROOT / path).exists()
        else:
            assert kind == "text"


@each_page
def test_links_resolve(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
