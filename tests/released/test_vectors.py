"""Messages that a release wrote, kept in ``vectors.json``, decode in every later release.

Every setting is spelled out, and the data come from integer arithmetic alone.
"""

import json
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mdlkit as mk
from mdlkit import languages as lg

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text())


def pattern(n, k, salt):
    mixed = (np.arange(n, dtype=np.uint64) + np.uint64(salt * 1009)) ** np.uint64(3)
    return (mixed * 2654435761 % 2**32 * k >> 32).astype(np.int64)


def numbers(n):
    X = np.column_stack([pattern(n, 1000, salt) / 8 for salt in (1, 2, 3)])
    labels = (
        (X[:, 0] + X[:, 1] > 125).astype(int) + (X[:, 0] > 100) + (pattern(n, 12, 4) == 0)
    ) % 3
    return X, np.array(list("abc"))[labels]


def mixed(n):
    X, y = numbers(n)
    frame = pd.DataFrame({"u": X[:, 0], "v": np.where(pattern(n, 9, 5) == 0, np.nan, X[:, 1])})
    frame["kind"] = np.where(pattern(n, 3, 6) == 0, y, np.array(list("wxyz"))[pattern(n, 4, 7)])
    frame["small"] = pattern(n, 3, 8)
    return frame, y


def label_cases():
    for name, (X, y) in {"numbers": numbers(150), "mixed": mixed(300)}.items():
        yield f"neighbor {name}", mk.neighbor_code(X, list("abc"), rng=0), y
        for learner in (mk.ID3(), mk.ID3(code="additive"), mk.PT1(), mk.Rote(), mk.SphereCover()):
            yield f"two-part {learner} {name}", mk.two_part_code(X, list("abc"), learner, rng=0), y
        for code in ("errors", "probabilities"):
            for seed, groups in ((0, None), (7, np.arange(len(y)) % 23)):
                made = mk.prequential_code(
                    X, list("abc"), mk.ID3(), code=code, groups=groups, rng=seed
                )
                yield f"prequential {code} {name} seed {seed}", made, y
    X, y = mixed(1200)
    yield "neighbor long", mk.neighbor_code(X, list("abc"), rng=3), y
    X, y = np.repeat(numbers(40)[0], 3, axis=0), np.repeat(numbers(40)[1], 3)
    X = np.column_stack([np.arange(120), X])
    made = mk.prequential_code(X, list("abc"), mk.ID3(), code="errors", rng=0)
    yield "prequential numbered copies", made, y


def scikit_cases():
    X, y = numbers(150)
    for name, learner in {
        "tree": DecisionTreeClassifier(max_depth=3),
        "forest": RandomForestClassifier(3, max_depth=2),
        "boosting": AdaBoostClassifier(n_estimators=3),
        "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "neighbors": KNeighborsClassifier(3),
    }.items():
        yield f"two-part {name}", mk.two_part_code(X, list("abc"), learner, rng=0), y
    y, tree = np.round(3 * X[:, 0] + X[:, 2] / 9) / 4, DecisionTreeRegressor(min_samples_leaf=5)
    for name, learner in {"tree": tree, "linear": LinearRegression()}.items():
        yield f"two-part real {name}", mk.two_part_code(X, None, learner, precision=0.25), y
    made = mk.prequential_code(X, None, tree, precision=0.25, code="errors", rng=0)
    yield "prequential real tree", made, y


def language_cases():
    arities = {"a": 2, "b": 3, "c": 2}
    tree = lg.Split("b", (0, lg.Split("a", (1, lg.Split("c", (2, 0)))), 1))
    yield "decision_tree", lg.decision_tree(arities, 3), tree
    yield "additive_tree", lg.additive_tree(arities, 3), tree
    code = lg.threshold_tree({"x": mk.real(0.5), "y": [1, 2], "c": 3}, 3, missing=True)
    low = lg.Threshold("x", -1.5, lg.Split("c", (0, 1, 2)), 0)
    yield "threshold_tree", code, lg.Threshold("y", 2, low, 1, missing_low=True)
    rules = lg.RuleList((lg.Rule({"b": 2, "c": 1}, 1), lg.Rule({"c": 1}, 2)), default=0)
    yield "rule_list", lg.rule_list(arities, 3), rules
    yield "linear_unit", lg.linear_unit(3), lg.LinearUnit((2, -1, 40), -7)
    unit = lg.Perceptron(-3, {"a": (2,), "b": (14, 0, -1), "c": (0,)}, (0, 1))
    tree = lg.Split("c", (1, lg.Perceptron(68, {"a": (0,), "b": (12, 0, -2)}, (0, 1))))
    yield "perceptron_tree", lg.perceptron_tree(arities), unit
    yield "perceptron_tree additive", lg.perceptron_tree(arities, additive=True), tree
    terms = (lg.Literal("a", 0),), (lg.Literal("c", 1), lg.Literal("b", 2))
    yield "dnf", lg.dnf(arities), lg.Formula(terms)
    cover = lg.Cover((lg.Sphere(0, 1, 2), lg.Sphere(4, 8, 1)), default=0)
    yield "sphere_cover", lg.sphere_cover(9, 3), cover
    yield "lookup_table", lg.lookup_table(9, 3), lg.LookupTable(((4, 2), (7, 0)), default=1)


def mixture_cases():
    """From release 0.2.0. The rest are from 0.1.0."""
    X, y = mixed(300)
    X["id"], X["town"] = np.arange(300), pattern(300, 90, 9).astype(str)
    X["text"] = [f"Rated {label * 6}, on day {i % 150}!" for i, label in enumerate(np.roll(y, 1))]
    copied, days = np.arange(300) % 60, pd.to_datetime(np.arange(300) // 2, unit="D")
    words = sparse.csr_array(np.eye(80)[pattern(300, 80, 10)] * pattern(300, 9, 11)[:, None])
    for name, (table, labels, options) in {
        "mixed": (X, y, {}),
        "groups": (X, y, {"groups": np.arange(300) % 23, "rng": 7}),
        "dates": (X.assign(day=days), y, {}),
        "copies": (numbers(300)[0][copied], y[copied], {}),
        "sparse": (sparse.hstack([words, numbers(300)[0]]), y, {}),
        "ID3": (mixed(300)[0], y, {"learner": mk.ID3()}),
        "long": (*numbers(9000), {}),
    }.items():
        yield f"mixture {name}", mk.prequential_code(table, list("abc"), **options), labels
    u = X["u"].to_numpy()
    skewed = np.round(u * u * u * (1 + pattern(300, 9, 12)) / 99)
    for name, amounts in {
        "plain": np.round(u),
        "skewed": skewed,
        "spike": skewed * (y == "b"),
    }.items():
        yield f"mixture {name} amounts", mk.prequential_code(X, precision=1), amounts
    X = numbers(300)[0]
    code = mk.two_part_code(X, None, LinearRegression(), precision=1)
    yield "two-part residuals by a density", code, np.round(40 * X[:, 0] + pattern(300, 999, 13))


@cache
def cases():
    """Each name, with its code and its value."""
    found = (*label_cases(), *scikit_cases(), *language_cases(), *mixture_cases())
    return {name: (code, value) for name, code, value in found}


def test_every_case_is_pinned():
    assert set(cases()) == set(VECTORS)


@pytest.mark.parametrize("name", VECTORS)
def test_a_released_message_decodes(name):
    if "probabilities" in name and zlib.crc32((np.arange(1, 1000) / 1000) ** 0.25) != 3823438517:
        pytest.skip("this code rests on NumPy's fourth roots, which round otherwise here")
    code, value = cases()[name]
    decoded = code.decode(mk.from_bytes(bytes.fromhex(VECTORS[name])))
    assert np.array_equal(decoded, value) if isinstance(value, np.ndarray) else decoded == value
