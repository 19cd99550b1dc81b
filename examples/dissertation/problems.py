"""The eighteen problems of Saxena (1991), which the other scripts here share."""

import argparse
from dataclasses import dataclass

import numpy as np

from mdlkit import ID3, PT1, tasks

# Table D.1: the first sample size, the last, and the increment.
SIZES = {
    "two-or-more-clumps": (25, 2500, 25),
    "two-clumps": (25, 2500, 25),
    "tic1": (200, 10000, 200),
    "tic2": (100, 5000, 100),
    "tic3": (100, 5000, 100),
    "tic4": (100, 5000, 100),
    "tic5": (50, 2500, 50),
    "tic6": (10, 500, 10),
    "handwriting": (20, 600, 10),
}

# Tables 4.3 to 4.8: the task, the learner, the two representations, ACR's verdict and its saving.
PRINTED = [
    ("two-or-more-clumps", ID3, ("pixel", "edge"), "edge", 4),
    ("two-clumps", ID3, ("pixel", "edge"), "edge", 29),
    ("two-or-more-clumps", PT1, ("pixel", "edge"), "edge", 23),
    ("two-clumps", PT1, ("pixel", "edge"), "edge", 70),
    ("tic1", ID3, ("locs", "movs"), "locs", 18),
    ("tic2", ID3, ("locs", "movs"), None, 9),
    ("tic3", ID3, ("locs", "movs"), "movs", 28),
    ("tic4", ID3, ("locs", "movs"), "movs", 15),
    ("tic5", ID3, ("locs", "movs"), "movs", 46),
    ("tic6", ID3, ("locs", "movs"), "movs", 4),
    ("tic1", PT1, ("locs", "movs"), "locs", 61),
    ("tic2", PT1, ("locs", "movs"), "locs", 567),
    ("tic3", PT1, ("locs", "movs"), "movs", 44),
    ("tic4", PT1, ("locs", "movs"), "movs", 46),
    ("tic5", PT1, ("locs", "movs"), "movs", 30),
    ("tic6", PT1, ("locs", "movs"), None, 7),
    ("handwriting", ID3, ("pixel", "cross"), "pixel", 28),
    ("handwriting", ID3, ("pixel", "fourier"), "fourier", 4),
]


@dataclass
class Problem:
    name: str
    learner: type
    representations: dict
    y: np.ndarray
    sizes: dict  # start, stop and step
    printed: str | None
    printed_saving: int

    def held_out(self, seed):
        """A random tenth of the rows (4.1)."""
        return np.random.default_rng(seed).permutation(len(self.y))[: len(self.y) // 10]

    def without(self, rows):
        """The representations and labels of the other rows, in the task's order."""
        kept = np.delete(np.arange(len(self.y)), rows)
        return {name: X.iloc[kept] for name, X in self.representations.items()}, self.y[kept]


def load(only="", digits=None):
    """The problems with `only` in their name; `digits` is a UNIPEN file for handwriting."""
    problems = []
    for task_name, learner, pair, verdict, saving in PRINTED:
        name = f"{task_name} {learner.__name__}"
        if task_name == "handwriting":
            name += f" {pair[1]}"
        if only.lower() in name.lower():
            task = _task(task_name, digits)
            representations = {key: task.representations[key] for key in pair}
            sizes = dict(zip(("start", "stop", "step"), SIZES[task_name], strict=True))
            problems.append(Problem(name, learner, representations, task.y, sizes, verdict, saving))
    if not problems:
        raise SystemExit(f"No problem has {only!r} in its name. Try 'tic4', 'clumps' or 'PT1'.")
    return problems


def _task(name, digits):
    if name == "handwriting":
        return tasks.handwriting(digits, count=306, writers=7)
    if name.startswith("tic"):
        return tasks.tic_tac_toe(int(name[-1]))
    return tasks.clumps(rule=name.removesuffix("-clumps"))


def command_line(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", default="", help="part of a problem's name, such as tic4 or PT1")
    parser.add_argument("--digits", help="UCI's pendigits-orig.tra.Z (default: synthetic digits)")
    return parser


def tally(verdicts):
    """Verdicts over several seeds, the commonest first: "movs 8, neither 2"."""
    names = [verdict or "neither" for verdict in verdicts]
    ranked = sorted(dict.fromkeys(names), key=names.count, reverse=True)
    return ranked[0] if len(ranked) == 1 else ", ".join(f"{n} {names.count(n)}" for n in ranked)


def print_table(rows):
    """Print dicts as a Markdown table."""
    lines = [list(rows[0]), *([str(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|")
    print()
