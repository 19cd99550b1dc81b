"""The cost of a user's language for each choice, as messages grow; and of pricing a model."""

import random
from dataclasses import dataclass

from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from timing import best_time, duration, print_table, timed

from mdlkit import flag, language, model_codelength, one_of, record, union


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


def balanced(splits, attributes):
    if not splits:
        return random.randrange(2)
    attribute, *rest = random.sample(attributes, len(attributes))
    return Split(attribute, balanced(splits // 2, rest), balanced((splits - 1) // 2, rest))


def chain(splits):
    value = 0
    for _ in range(splits):
        value = Split(random.choice("abc"), random.randrange(2), value)
    return value


@language
def walk(n):
    steps = [0]
    for i in range(1, n + 1):
        steps.append((yield one_of((steps[-1] - 1, steps[-1], steps[-1] + 1)), i))
    return steps


def cases(choices):
    """A name, a code and a value that takes about that many choices."""
    splits, letters = choices // 4, tuple("abcdefghijklmnopqrst")
    yield "tree", tree(letters), balanced(splits, letters)
    node = record(Split, attribute=one_of("abc"), low=lambda: nested, high=lambda: nested)
    nested = union(one_of((0, 1)), node)
    yield "union of records, nested", nested, chain(splits)
    yield "random walk", walk(choices), walk(choices).sample(0, limit=2 * choices)


def per_choice(sizes):
    for choices in sizes:
        for name, code, value in cases(choices):
            bits = code.encode(value) if choices < 10**6 else None
            row = [name, f"{choices:,}"]
            for method in (code.codelength, code.encode, code.decode):
                argument = bits if method == code.decode else value
                if choices < 10**6:
                    seconds = best_time(lambda: method(argument), 0.1)  # noqa: B023
                else:
                    seconds, bits = timed(lambda: method(argument))  # noqa: B023
                row.append(f"{1e6 * seconds / choices:.2f}")
            yield row


def pricing():
    X, y = make_classification(10_000, 20, n_informative=8, random_state=0)
    for learner in (
        DecisionTreeClassifier(random_state=0),
        RandomForestClassifier(20, random_state=0),
        AdaBoostClassifier(n_estimators=20, random_state=0),
        LogisticRegression(),
        KNeighborsClassifier(),
    ):
        fitting, model = timed(lambda: learner.fit(X, y))  # noqa: B023
        seconds = best_time(lambda: model_codelength(model, X, y), 0.1)  # noqa: B023
        bits = model_codelength(model, X, y)
        yield type(model).__name__, f"{bits:,.0f}", duration(fitting), duration(seconds)


if __name__ == "__main__":
    random.seed(0)
    header = ["language", "choices", "codelength, µs a choice", "encode", "decode"]
    print_table(header, per_choice([100, 10**4, 10**6]))
    print_table(["model", "bits", "fit", "model_codelength"], pricing())
