"""The searches against brute force, and their hypotheses against the rows."""

import itertools
import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit import error_list, randomness
from mdlkit.languages import Split, Threshold

AMPLE = 600
minimized = pytest.mark.parametrize("minimize", ["bits", "size"])


@st.composite
def problems(draw, max_rows=14, max_classes=3):
    """Rows of categories and halves, which are cut at thresholds. Labels may conflict."""
    alphabets = draw(
        st.lists(st.sampled_from([(0, 1), (0, 1, 2), (0.5, 1.5, 2.5, 3.5)]), min_size=1, max_size=4)
    )
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = int(random.integers(1, max_rows + 1))
    X = np.array([random.choice(alphabet, rows) for alphabet in alphabets], float).T
    y = random.integers(draw(st.integers(2, max_classes)), size=rows)
    return X, np.unique(y, return_inverse=True)[1]


def commonest(X, y):
    """The labels that each distinct row may get, and the rows that are then wrong."""
    votes = {}
    for row, label in zip(map(tuple, X.tolist()), y.tolist(), strict=True):
        votes.setdefault(row, Counter())[label] += 1
    allowed = {r: {c for c in v if v[c] == max(v.values())} for r, v in votes.items()}
    return allowed, len(y) - sum(max(v.values()) for v in votes.values())


def values_of(X):
    """Each column's values, and whether it is cut at thresholds."""
    columns = [sorted(set(column)) for column in X.T.tolist()]
    return [(values, len(values) > 1 and values[0] % 1 > 0) for values in columns]


def best_tree(X, y, by_size):
    allowed, columns = commonest(X, y)[0], values_of(X)
    leaf = 1 if by_size else 1 + math.log2(y.max() + 1)

    @cache
    def cost(rows):
        if not rows or set.intersection(*(allowed[row] for row in rows)):
            return leaf
        costs = []
        for j, (values, ordered) in enumerate(columns):
            ways = [[frozenset(r for r in rows if r[j] == v) for v in values]]
            if ordered:
                lows = [frozenset(r for r in rows if r[j] <= v) for v in values[:-1]]
                ways = [[low, rows - low] for low in lows]
            price = 0 if by_size else 1 + math.log2(len(columns) * len(ways))
            costs += [price + sum(map(cost, parts)) for parts in ways if rows not in parts]
        return min(costs)

    return cost(frozenset(allowed))


def cheapest_cover(elements, sets):
    """`sets` maps each frozenset to its cost."""

    @cache
    def cost(left):
        if not left:
            return 0
        return min(price + cost(left - held) for held, price in sets.items() if min(left) in held)

    return cost(frozenset(elements))


def best_formula(X, y, default, by_size):
    allowed, columns, k = commonest(X, y)[0], values_of(X), y.max() + 1
    ranges = []  # for each column, what a term can ask of it, and the bits for that
    for values, ordered in columns:
        literal = 1 + math.log2(len(columns) * (2 * (len(values) - 1) if ordered else len(values)))
        options = [(values, 0), *(([v], literal) for v in values)]
        if ordered:
            spans = itertools.combinations(range(len(values) + 1), 2)
            options = [(values[a:b], literal * ((a > 0) + (b < len(values)))) for a, b in spans]
        ranges.append(options)
    terms = {}
    for term in itertools.product(*ranges):
        held = frozenset(r for r in allowed if all(r[j] in term[j][0] for j in range(len(r))))
        if held and set.intersection(*(allowed[row] for row in held)) - {default}:
            price = 1 if by_size else 2 + sum(bits for _, bits in term)
            terms[held] = min(price, terms.get(held, math.inf))
    fixed = 0 if by_size else 1 if k <= 2 else math.log2(k) + k - 1
    return fixed + cheapest_cover([row for row in allowed if default not in allowed[row]], terms)


def decoded(result):
    """The hypothesis as a receiver gets it."""
    assert result.code.codelength(result.hypothesis) == pytest.approx(result.model_bits)
    return result.code.decode(result.code.encode(result.hypothesis))


def indexed(result, row):
    return [result.values[j].index(x) if j in result.values else x for j, x in enumerate(row)]


def check_rows(result, predictions, X, y):
    k, errors = y.max() + 1, commonest(X, y)[1]
    assert result.predictions.tolist() == predictions
    assert result.errors == np.count_nonzero(y != predictions) == errors
    corrections = error_list(len(y), k).codelength(tuple((y - predictions) % k)) if errors else 0
    assert result.bits == pytest.approx(result.model_bits + corrections)


def check_least(result, least):
    assert result.optimal
    if result.minimize == "size":
        assert result.size == result.lower_bound == least
    else:
        assert result.model_bits == pytest.approx(least)
        assert result.lower_bound == result.bits


@minimized
@given(problem=problems(max_rows=24))
def test_trees(problem, minimize):
    X, y = problem
    result = randomness(X, y, minimize=minimize, time_limit=AMPLE)
    check_least(result, best_tree(X, y, minimize == "size"))
    tree, predictions = decoded(result), []
    for row in X.tolist():
        node, row = tree, indexed(result, row)
        while isinstance(node, Split):
            node = node.children[row[node.attribute]]
        predictions.append(node(row) if isinstance(node, Threshold) else node)
    check_rows(result, predictions, X, y)


@minimized
@given(problem=problems())
def test_formulas(problem, minimize):
    X, y = problem
    result = randomness(X, y, "dnf", minimize=minimize, time_limit=AMPLE)
    formula = decoded(result)
    default = getattr(formula, "default", 0)
    assert y.max() < 2 or np.bincount(y)[default] == np.bincount(y).max()
    check_least(result, best_formula(X, y, default, minimize == "size"))
    check_rows(result, [int(formula(indexed(result, row))) for row in X.tolist()], X, y)


@given(problems(max_classes=2))
def test_spheres(problem):
    X, y = problem
    result = randomness(X, y, "spheres", minimize="size", time_limit=AMPLE)
    allowed = commonest(X, y)[0]
    points, cover = list(allowed), decoded(result)

    def ball(center, boundary):
        return frozenset(
            p for p in points if math.dist(p, center) < math.dist(boundary, center) - 1e-9
        )

    def fewest(labels):
        inside = [p for p, label in zip(points, labels, strict=True) if label]
        outside = set(points).difference(inside)
        if not inside or not outside:
            return 0
        return cheapest_cover(
            inside, {min((ball(p, q) for q in outside), key=len): 1 for p in inside}
        )

    least = min(map(fewest, itertools.product(*allowed.values())))
    assert result.lower_bound <= least <= result.size
    if all(len(labels) == 1 for labels in allowed.values()):
        check_least(result, least)
    held = set().union(*(ball(points[s.center], points[s.boundary]) for s in cover.spheres))
    check_rows(result, [int(tuple(row) in held) or cover.default for row in X.tolist()], X, y)


@given(problems())
def test_tables(problem):
    X, y = problem
    result = randomness(X, y, "table", minimize="size")
    allowed = commonest(X, y)[0]
    check_least(result, min(sum(c not in labels for labels in allowed.values()) for c in set(y)))
    table, inputs = decoded(result), list(allowed)
    entries = {inputs[i]: label for i, label in table.entries}
    check_rows(result, [entries.get(tuple(row), table.default) for row in X.tolist()], X, y)


@pytest.mark.parametrize(("hypotheses", "oracle"), [("tree", best_tree), ("dnf", best_formula)])
@given(problem=problems(max_classes=2), ticks=st.integers(1, 60), rate=st.sampled_from([1e3, 1e9]))
def test_bounds_hold_whenever_steps_or_time_run_out(hypotheses, oracle, problem, ticks, rate):
    X, y = problem
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("time.monotonic", itertools.count().__next__)
        patch.setattr("mdlkit.measures.randomness.trees.Trees.steps_per_second", rate)
        result = randomness(X, y, hypotheses, time_limit=ticks)
    default = (0,) if hypotheses == "dnf" else ()
    least = oracle(X, y, *default, False) + result.error_bits
    assert result.lower_bound - 1e-6 <= least <= result.bits + 1e-6
    assert result.errors == commonest(X, y)[1]
    decoded(result)
