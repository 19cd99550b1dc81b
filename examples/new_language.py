"""A hypothesis language of your own: its codelength, its coder, its laws and a learner."""

from dataclasses import dataclass

import numpy as np

from mdlkit import ShortestHypothesis, language, one_of, rank_representations, tasks
from mdlkit.testing import check_code


@dataclass(frozen=True)
class Count:
    """True where the ones in columns `first` to `last` number from `least` to `most`."""

    first: int
    last: int
    least: int
    most: int


@language
def count_rule(width):
    first = yield one_of(range(width)), "first"
    last = yield one_of(range(first, width)), "last"
    least = yield one_of(range(last - first + 2)), "least"
    most = yield one_of(range(least, last - first + 2)), "most"
    return Count(first, last, least, most)


def predict(rule, X):
    ones = np.asarray(X)[:, rule.first : rule.last + 1].sum(axis=1)
    return (rule.least <= ones) & (ones <= rule.most)


if __name__ == "__main__":
    code, rule = count_rule(11), Count(first=2, last=8, least=1, most=3)
    print(code.explain(rule), end="\n\n")

    message = code.encode(rule)
    print(f"{message.to01()} decodes as {code.decode(message)}", end="\n\n")

    check_code(code, [rule])
    print(code.kraft(), end="\n\n")

    task = tasks.clumps()
    learner = ShortestHypothesis(lambda X: count_rule(X.shape[1]), predict)
    ranking = rank_representations(task.representations, task.y, learner, rng=0)
    print(ranking, end="\n\n")
    print(learner.fit(task.representations[ranking.best], task.y))
