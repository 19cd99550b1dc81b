"""Every check states its claim in its docstring, and its kind in a mark."""

from pathlib import Path

import pytest

KINDS = {
    "symbolic": "a proof by sympy, which holds at every size",
    "exhaustive": "every case up to the size in the docstring",
    "numerical": "the points in the docstring, by mpmath or by seeded simulation",
}


def pytest_configure(config):
    for kind, meaning in KINDS.items():
        config.addinivalue_line("markers", f"{kind}: {meaning}")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            kinds = [mark for mark in item.iter_markers() if mark.name in KINDS]
            if len(kinds) != 1 or not item.function.__doc__:
                raise pytest.UsageError(f"{item.nodeid} needs a claim, and one of {list(KINDS)}")
