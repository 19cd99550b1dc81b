"""The cost of a user's language for each choice, as messages grow; of enumerating; and of pricing.

Usage: python benchmarks/languages.py [choices | enumerating | pricing]...
"""

import random
import sys
from dataclasses import dataclass
from functools import partial

from timing import best_time, duration, print_table, timed

import mdlkit
from mdlkit import flag, language, one_of, record, union


@dataclass(frozen=True)
class Split:
    attribute: str
    low: object
    high: object


@language
def tree(attributes):
    if attributes and (yield flag(), lambda t: isinstance(t, Split)):
        attribute = yield one_of(attributes), "attribute"
        child = tree(tuple(a for a in attributes if a != attribute))
        return Split(attribute, (yield child, "low"), (yield child, "high"))
    return (yield one_of((0, 1)), lambda leaf: leaf)


LETTERS = tuple("abcdefghijklmnopqrst")


def records():
    split = record(Split, attribute=one_of(LETTERS), low=records, high=records)
    return union(one_of((0, 1)), split)


@language
def walk(n):
    steps = [0]
    for i in range(1, n + 1):
        steps.append((yield one_of((steps[-1] - 1, steps[-1], steps[-1] + 1)), i))
    return steps


def balanced(splits, attributes):
    if not splits:
        return random.randrange(2)
    attribute, *rest = random.sample(attributes, len(attributes))
    return Split(attribute, balanced(splits // 2, rest), balanced((splits - 1) // 2, rest))


def chain(splits):
    value = 0
    for _ in range(splits):
        value = Split(random.choice(LETTERS), random.randrange(2), value)
    return value


def cases(choices):
    """A name, a code and a value that takes that many choices. A split brings four."""
    bushy = balanced(choices // 4, LETTERS)
    yield "tree", tree(LETTERS), bushy
    yield "union of records", records(), bushy
    yield "union of records, one long path", records(), chain(choices // 4)
    yield "random walk", walk(choices), walk(choices).sample(0, limit=2 * choices)


def choices():
    def rows():
        for size in (100, 10**4, 10**6):
            for name, code, value in cases(size):
                writing, bits = timed(partial(code.encode, value))
                measuring, reading = partial(code.codelength, value), partial(code.decode, bits)
                if size < 10**6:
                    calls = measuring, partial(code.encode, value), reading
                    times = [best_time(call, 0.1) for call in calls]
                else:
                    times = timed(measuring)[0], writing, timed(reading)[0]
                yield name, f"{size:,}", *(f"{1e6 * seconds / size:.1f}" for seconds in times)

    print_table(["language", "choices", "codelength, µs a choice", "encode", "decode"], rows())


def enumerating():
    code = tree((0, 1, 2))
    jobs = {"enumerate()": lambda: list(code.enumerate()), "kraft()": code.kraft}
    rows = ((name, duration(timed(job)[0])) for name, job in jobs.items())
    print_table(["all 16,430 trees over three attributes", "time"], rows)


def pricing():
    from sklearn.datasets import make_classification
    from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.tree import DecisionTreeClassifier

    X, y = make_classification(10_000, 20, n_informative=8, random_state=0)

    def row(learner):
        fitting, model = timed(partial(learner.fit, X, y))
        price = partial(mdlkit.model_codelength, model, X, y)
        seconds = best_time(price, 0.1)
        return type(model).__name__, f"{price():,.0f}", duration(fitting), duration(seconds)

    learners = (
        DecisionTreeClassifier(random_state=0),
        RandomForestClassifier(20, random_state=0),
        AdaBoostClassifier(n_estimators=20, random_state=0),
        LogisticRegression(),
        KNeighborsClassifier(),
    )
    print_table(["model", "bits", "fit", "model_codelength"], map(row, learners))


if __name__ == "__main__":
    random.seed(0)
    parts = {"choices": choices, "enumerating": enumerating, "pricing": pricing}
    for name in sys.argv[1:] or parts:
        parts[name]()
