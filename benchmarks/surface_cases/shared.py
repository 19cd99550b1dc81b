"""The inputs that the parts share, and ways to make a case of them."""

from collections import namedtuple
from functools import partial

import numpy as np
import pandas as pd

import mdlkit as mk

Case = namedtuple("Case", "largest build peer_name peer", defaults=[None, None])
rng = np.random.default_rng(2027)


def table(n):
    """Eight real columns, two of small integers and two of text, and three noisy classes."""
    random = np.random.default_rng(n)
    X = pd.DataFrame(random.normal(size=(n, 8)).round(4)).add_prefix("x")
    X[["i", "j"]] = random.integers(5, size=(n, 2))
    X[["s", "t"]] = random.choice(["red", "green", "blue"], (n, 2))
    score = X.x0 + X.x1 * (X.s == "red") + X.i / 2 + random.normal(0, 0.3, n)
    return X, np.digitize(score, [0.5, 1.5])


def numbers(n):
    X, y = table(n)
    return X.iloc[:, :10].to_numpy(), y


def amounts(n):
    """The same table with a real target."""
    X, y = table(n)
    return X, (y + X.x2 * X.x3).round(2).to_numpy()


def steps(n):
    """A noisy series with ten levels."""
    return ((rng.normal(size=n) + 3 * (np.arange(n) * 10 // n % 2)).round(3),)


def size(n):
    return (n,)


def digits(k):
    return lambda n: rng.integers(k, size=n)


def on(data, function, *more, **options):
    return lambda n: partial(function, *data(n), *more, **options)


def fits(learner, data=table):
    return on(data, lambda X, y: learner.fit(X, y).predict(X))


def round_trip(code, value):
    """Build the code, then measure, encode, store, load and decode."""

    def run(n, x):
        made = code(n)
        made.codelength(x)
        made.decode(mk.from_bytes(mk.to_bytes(made.encode(x))))

    return lambda n: partial(run, n, value(n))
