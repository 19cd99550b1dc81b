"""Reading, encoding and generating data: the size counts rows, concepts or characters."""

import tempfile
from functools import partial

import numpy as np
import pandas as pd

import mdlkit as mk
from mdlkit import tasks

from .shared import Case, on, rng, size, table


def file(text):
    def build(n):
        stored = tempfile.NamedTemporaryFile("w", suffix=".txt")  # noqa: SIM115
        stored.write(text(n))
        stored.flush()
        return (stored,)

    return build


def csv(n):
    X, y = table(n)
    return X.assign(label=y).to_csv(index=False)


def texts(n):
    """A key, a time and a sentence that never recur, and a town that does."""
    words = pd.DataFrame(rng.choice([f"w{i:x}" for i in range(3000)], (n, 8)))
    columns = {
        "key": [f"k{i:x}" for i in rng.permutation(n)],
        "time": pd.Timestamp("2020-01-01") + pd.to_timedelta(7 * np.arange(n), "s"),
        "town": words[0],
        "note": words[0].str.cat(words.iloc[:, 1:], sep=" "),
    }
    return pd.DataFrame(columns).assign(label=rng.integers(3, size=n)).to_csv(index=False)


def reads(text):
    def by(read):
        return on(file(text), lambda stored: read(stored.name))

    return Case(300_000, by(mk.read_table), "pandas", by(pd.read_csv))


def unipen(n):
    stroke = ".PEN_DOWN\n" + "".join(f"{i} {i * i % 50}\n" for i in range(40)) + ".PEN_UP\n"
    return "".join(f'.SEGMENT DIGIT {i} ? "{i % 10}"\n{stroke}' for i in range(n))


def strokes(n):
    return (tasks.synthetic_digits(n).characters,)


CASES = {
    "read_table": reads(csv),
    "read_table, text": reads(texts),
    "Encoder": Case(700_000, on(table, mk.Encoder().fit_transform)),
    "clumps": Case(700_000, on(size, lambda n: tasks.clumps(n.bit_length()))),
    "tic_tac_toe, digits": Case(None, lambda n: lambda: (tasks.tic_tac_toe(4), tasks.digits())),
    "shape_concepts": Case(700, on(size, tasks.shape_concepts, rng=0)),
    "synthetic_digits": Case(3000, on(size, tasks.synthetic_digits)),
    "handwriting": Case(3000, lambda n: partial(tasks.handwriting, count=n)),
    "read_unipen": Case(3000, on(file(unipen), lambda stored: tasks.read_unipen(stored.name))),
    "pixel_features": Case(3000, on(strokes, tasks.pixel_features)),
    "cross_features": Case(3000, on(strokes, tasks.cross_features)),
    "fourier_features": Case(3000, on(strokes, tasks.fourier_features)),
}
