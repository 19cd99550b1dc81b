"""Languages and searches: the size counts hypotheses, or the parts of one."""

import itertools
from dataclasses import dataclass
from functools import partial

import mdlkit as mk
from mdlkit import languages
from mdlkit.testing import check_code

from .shared import Case, digits, fits, on, rng, round_trip, size


def tree(leaves, split, leaf=0, depth=0):
    if leaves == 1:
        return leaf
    halves = (leaves // 2, leaves - leaves // 2)
    return split(depth, *(tree(half, split, leaf, depth + 1) for half in halves))


def branch(depth, *children):
    return languages.Split(depth, children)


@dataclass(frozen=True)
class Point:
    x: int
    on: bool


@mk.language
def interval(n):
    low = yield mk.one_of(range(n)), mk.named("low", min)
    high = yield mk.one_of(range(n)), mk.named("high", max)
    if high < low:
        mk.reject()
    return low, high


POINTS = mk.list_of(mk.union(mk.one_of("ab"), mk.record(Point, x=mk.elias_gamma(), on=mk.flag())))
BINARY = [2] * 30
SUMS = mk.grammar("E -> E '+' E [0.25] | 'x' [0.5] | 'y' [0.25]")


def points(n):
    return ([Point(i + 1, True) if i % 2 else "a" for i in range(n)],)


def inside(ends, X):
    return (ends[0] <= X[:, 0]) & (X[:, 0] <= ends[1])


def line(n):
    x = rng.integers(40, size=(n, 1))
    return x, inside((9, 30), x) ^ (rng.random(n) < 0.05)


def expression(n):
    """Text with n variables."""
    return tree(n, lambda depth, left, right: f"({left} + {right})", "x")


def parsed(code):
    return round_trip(lambda n: code, lambda n: code.parse(expression(n)))


def corpus(n):
    return ([SUMS.parse(expression(1 + i % 5)) for i in range(n)],)


def search(code, X, y, **options):
    cost = mk.prediction_cost(lambda h: h(X), y, **options)
    return on(size, lambda n: mk.find_shortest(code, cost, steps=n, time_limit=None, rng=0))


def boolean_search(n):
    X = rng.random((700, 9)) < 0.5
    y = (X[:, 0] & X[:, 3] | X[:, 5] & ~X[:, 7] & X[:, 8]) ^ (rng.random(700) < 0.05)
    return search(languages.boolean_formula(9), X, y)(n)


def symbolic_regression(n):
    X = rng.uniform(1, 3, (700, 3))
    y = 2.7 * X[:, 0] / X[:, 1] + X[:, 2] ** 2 + rng.normal(0, 0.1, 700)
    return search(languages.arithmetic(3), X, y, precision=0.01)(n)


CASES = {
    "list_of, union, record": Case(9000, round_trip(lambda n: POINTS, lambda n: points(n)[0])),
    "explain": Case(9000, on(points, POINTS.explain)),
    "sample": Case(3000, on(size, lambda n: [interval(9).sample(rng) for _ in range(n)])),
    "enumerate": Case(3000, on(size, lambda n: list(itertools.islice(POINTS.enumerate(), n)))),
    "kraft": Case(40_000, on(size, lambda n: interval(round(n**0.5)).kraft())),
    "check_code": Case(700, on(points, lambda x: check_code(POINTS, [x]))),
    "decision_tree": Case(
        9000, round_trip(lambda n: languages.decision_tree(BINARY), lambda n: tree(n, branch))
    ),
    "additive_tree": Case(
        9000, round_trip(lambda n: languages.additive_tree(BINARY), lambda n: tree(n, branch))
    ),
    "perceptron_tree": Case(
        9000, round_trip(lambda n: languages.perceptron_tree(BINARY), lambda n: tree(n, branch))
    ),
    "find_leaf": Case(
        9000, lambda n: partial(languages.find_leaf, tree(n, branch), [1] * len(BINARY))
    ),
    "threshold_tree": Case(
        9000,
        round_trip(
            lambda n: languages.threshold_tree([range(9)] * 30),
            lambda n: tree(n, lambda depth, low, high: languages.Threshold(depth, 4, low, high)),
        ),
    ),
    "dnf": Case(
        3000,
        round_trip(
            lambda n: languages.dnf(BINARY),
            lambda n: languages.Formula([[languages.Literal(j, 1) for j in range(5)]] * n),
        ),
    ),
    "rule_list": Case(
        3000,
        round_trip(
            lambda n: languages.rule_list(BINARY),
            lambda n: languages.RuleList([languages.Rule({1: 0, 7: 1}, 1)] * n, 0),
        ),
    ),
    "sphere_cover": Case(
        9000,
        round_trip(
            lambda n: languages.sphere_cover(9 * n),
            lambda n: languages.Cover([languages.Sphere(9 * i, 1) for i in range(n)]),
        ),
    ),
    "linear_unit": Case(
        700_000,
        round_trip(languages.linear_unit, lambda n: languages.LinearUnit(digits(9)(n), 1)),
    ),
    "lookup_table": Case(
        9000,
        round_trip(
            lambda n: languages.lookup_table(range(9 * n)),
            lambda n: languages.LookupTable([(9 * i, 1) for i in range(n)]),
        ),
    ),
    "preorder": Case(
        40_000, on(lambda n: [tree(n, branch)], lambda root: list(languages.preorder(root)))
    ),
    "constant": Case(
        9000,
        round_trip(partial(mk.repeat, mk.constant()), lambda n: rng.normal(size=n).round(3)),
    ),
    "grammar": Case(1500, parsed(SUMS)),
    "grammar, parse": Case(700, on(lambda n: [expression(n)], SUMS.parse)),
    "fit_language": Case(3000, on(corpus, partial(mk.fit_language, SUMS))),
    "find_shortest, boolean_formula, n steps": Case(20_000, boolean_search),
    "find_shortest, arithmetic, n steps": Case(9000, symbolic_regression),
    "ShortestHypothesis, n rows": Case(
        70_000, fits(mk.ShortestHypothesis(interval(40), inside), line)
    ),
}
