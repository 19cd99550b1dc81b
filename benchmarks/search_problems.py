"""The problems of benchmarks/search.py, written as a user would write them."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from mdlkit import elias_gamma, flag, language, languages, one_of, record, repeat

ROWS, NOISE = 2000, 0.05

FORMULAS = {
    "gravitation": "6.674e-11 * m * n / r**2",
    "pendulum": "2 * pi * sqrt(l / g)",
    "ideal gas": "8.314 * n * t / v",
    "kinetic energy": "m * v**2 / 2",
    "thin lens": "u * v / (u + v)",
    "escape speed": "sqrt(2 * 6.674e-11 * m / r)",
    "distance travelled": "v * t + a * t**2 / 2",
    "range of a projectile": "v**2 * sin(2 * a) / 9.81",
    "radioactive decay": "n * exp(-k * t / 10)",
    "Stefan and Boltzmann": "5.67e-8 * a * t**4",
    "Michaelis and Menten": "v * s / (k + s)",
    "damped frequency": "sqrt(10 * k / m - c**2 / 100)",
}


def _literal(column, random):
    return f"(not x{column})" if random.random() < 0.5 else f"x{column}"


def _boolean(random, text):
    code, X = languages.boolean_formula(12), random.random((ROWS, 12)) < 0.5
    return code, code.parse(text), lambda formula: formula(X)


def dnf(random, bits):
    """An OR of terms of two to four literals."""

    def term():
        columns = random.choice(12, random.choice([2, 3, 3, 4]), replace=False)
        return _joined("and", [_literal(column, random) for column in columns])

    return _boolean(random, _joined("or", [term() for _ in range(round(bits / 24))]))


def nested(random, bits):
    """A tree of random shape, in which AND and OR alternate."""

    def tree(columns, operators):
        if len(columns) == 1:
            return _literal(columns[0], random)
        cut = random.binomial(len(columns) - 2, 0.5) + 1
        return _joined(
            operators[0], [tree(part, operators[::-1]) for part in np.split(columns, [cut])]
        )

    columns = np.r_[random.permutation(12), random.permutation(12)][: round(bits / 8.3)]
    return _boolean(random, tree(columns, random.permutation(["and", "or"])))


def _joined(operator, parts):
    return reduce(lambda left, right: f"({left} {operator} {right})", parts)


def rule_predictor(X):
    meets = [[column == value for value in range(column.max() + 1)] for column in X.T]

    def predict(rules):
        labels = np.full(len(X), rules.default, np.int8)
        for rule in reversed(rules.rules):
            met = reduce(np.logical_and, (meets[a][value] for a, value in rule.conditions))
            labels += met * (rule.label - labels)
        return labels

    return predict


def rule_lists(random, bits):
    """Rules of one to three tests on 12 attributes of three values."""

    def rule():
        attributes = random.choice(12, random.choice([1, 2, 2, 2, 3]), replace=False).tolist()
        return languages.Rule(
            {a: int(random.integers(3)) for a in attributes}, int(random.integers(2))
        )

    rules = tuple(rule() for _ in range(round(bits / 15)))
    hypothesis = languages.RuleList(rules, default=1 - rules[-1].label)
    return (
        languages.rule_list([3] * 12),
        hypothesis,
        rule_predictor(random.integers(0, 3, (ROWS, 12))),
    )


@dataclass(frozen=True)
class State:
    accepts: bool
    on_0: int
    on_1: int


@language
def automaton():
    n = yield elias_gamma(), len
    state = record(State, accepts=flag(), on_0=one_of(range(n)), on_1=one_of(range(n)))
    return (yield repeat(state, n), list)


def automata(random, bits):
    """Random automata, with every state in use, on strings of up to eight binary digits."""
    n = max(n for n in range(1, 30) if 2 * np.log2(n) + n * (1 + 2 * np.log2(n)) <= bits)
    reached = set()
    while len(reached) < n:
        targets = random.integers(n, size=(n, 2))
        reached = {0}
        for _ in range(n):
            reached |= set(targets[list(reached)].ravel())
    states = [State(bool(random.integers(2)), *pair) for pair in targets.tolist()]
    # A string is a node of the binary tree, so all prefixes are run at once, level by level.
    lengths = random.integers(1, 9, ROWS)
    nodes = (1 << lengths) - 1 + random.integers(1 << lengths)

    def predict(states):
        table = np.array([(state.on_0, state.on_1) for state in states])
        levels = [np.zeros(1, int)]
        for _ in range(8):
            levels.append(table[levels[-1]].ravel())
        return np.array([state.accepts for state in states])[np.concatenate(levels)][nodes]

    return automaton(), states, predict


FAMILIES = {"DNF": dnf, "nested formulas": nested, "rule lists": rule_lists, "automata": automata}


def planted(family, bits, seed):
    """A language, a hypothesis of up to `bits` bits, its `predict`, and noisy labels."""
    random = np.random.default_rng([seed, bits])
    while True:
        code, hypothesis, predict = FAMILIES[family](random, bits)
        labels = predict(hypothesis).astype(bool)
        if bits - 10 <= code.codelength(hypothesis) <= bits and 0.25 < labels.mean() < 0.75:
            return code, hypothesis, predict, labels ^ (random.random(ROWS) < NOISE)
