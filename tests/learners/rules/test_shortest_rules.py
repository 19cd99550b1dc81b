import itertools
import math
import pickle

import numpy as np
import pandas as pd
import pytest

from mdlkit import ShortestRules, two_part_code
from mdlkit.data.table import as_table
from mdlkit.data.targets import as_labels
from mdlkit.learners.pricing.dispatch import describe
from mdlkit.learners.rules.language import Condition, Conjunction, Rules, columns_of, rules_code
from mdlkit.testing import check_code


def mixed(seed, n=400, noise=0.05):
    """Three classes that depend on every kind of column, holes included."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "income": random.lognormal(10, 1, n),
            "town": random.choice(list("abcde"), n),
            "children": random.integers(0, 5, n),
            "owner": random.random(n) < 0.5,
            "score": np.where(random.random(n) < 0.2, np.nan, random.normal(size=n)),
            "same": 1.5,
        }
    )
    X["town"] = X.town.mask(random.random(n) < 0.1)
    cases = [(X.income > 30_000) & (X.town != "b"), X.score.isna(), (X.children == 2) & X.owner]
    truth = np.select(cases, ["rich", "other", "rich"], "poor")
    return X, np.where(random.random(n) < noise, random.permutation(truth), truth), truth


@pytest.mark.parametrize("seed", range(4))
def test_the_bits_are_those_of_a_message_that_decodes(seed):
    X, y, _ = mixed(seed)
    model = ShortestRules().fit(X, y)
    code = model.code_for(X)
    message = {"rules": model.hypothesis_, "labels": tuple(as_labels(y).codes.tolist())}
    assert model.n_rules_ >= 3
    assert model.bits_ == pytest.approx(code.codelength(message))
    assert model.bits_ == model.codelength() + model.data_bits_
    assert code.decode(code.encode(message)) == message
    counts = pd.crosstab(model.apply(X), y).to_numpy()
    assert model.counts_.tolist() == counts.tolist()


def small_language():
    X = pd.DataFrame({"x": [0.5, 1.5, 2.5, 7, np.nan], "c": list("abcab"), "n": [1, 2, 3, 1, 1]})
    rules = (
        Conjunction((Condition(0, ">", 1.0), Condition(0, "<=", 5.0), Condition(1, "!=", 2.0)), 2),
        Conjunction((Condition(0, "=", None), Condition(2, "=", 1.0)), 0),
    )
    return X, Rules(rules, default=1)


def test_the_code_obeys_the_laws():
    X, rules = small_language()
    check_code(rules_code(columns_of(as_table(X)), 3), [rules], max_examples=20)


def test_the_format_is_pinned():
    X, rules = small_language()
    code = ShortestRules().fit(X, [0, 1, 2, 0, 0]).code_for(X)
    pinned = "110110001000000011001010100101000001110000"
    assert code.encode({"rules": rules, "labels": (1, 2, 0, 1, 0)}).to01() == pinned


@pytest.mark.parametrize("seed", range(3))
def test_planted_rules_are_found_through_noise(seed):
    model = ShortestRules().fit(*mixed(seed, 3000, noise=0.15)[:2])
    X, _, truth = mixed(99, 3000)
    assert model.n_rules_ == 3
    assert model.score(X, truth) > 0.99


def test_a_threshold_is_close_even_in_a_thin_tail():
    x = np.random.default_rng(0).permutation(50_000)
    model = ShortestRules().fit(np.c_[x], x > 49_976)
    assert model.n_rules_ == 1
    assert np.sum(model.predict(np.c_[x]) != (x > 49_976)) <= 2


@pytest.mark.parametrize("seed", range(10))
def test_thresholds_without_noise_leave_no_error(seed):
    X = np.random.default_rng(seed).normal(size=(400, 4))
    y = (X[:, 0] > 0.2) & (X[:, 1] < 0.5) | (X[:, 2] > 1)
    assert ShortestRules().fit(X, y).score(X, y) == 1


def test_equality_of_two_columns_is_found():
    X = np.array(list(itertools.product(range(3), range(3), range(4), range(4), range(3))))
    y = (X[:, 0] == X[:, 1]) | (X[:, 2] == 0)
    for seed in range(3):
        rows = np.random.default_rng(seed).permutation(len(X))[:290]
        assert ShortestRules().fit(X[rows], y[rows]).score(X, y) == 1


def test_parity_is_found_though_no_column_tells_alone():
    X = np.array(list(itertools.product((0, 1), repeat=8)))
    assert ShortestRules().fit(X, X[:, 3] ^ X[:, 6]).score(X, X[:, 3] ^ X[:, 6]) == 1


@pytest.mark.parametrize("time_limit", [0, 10])
def test_noise_gets_no_rules(time_limit):
    random = np.random.default_rng(0)
    for _ in range(10):
        X = pd.DataFrame(random.normal(size=(200, 20))).assign(id=np.arange(200).astype(str))
        model = ShortestRules(time_limit).fit(X.to_numpy(), random.integers(0, 2, 200))
        assert str(model).startswith("always: ")


@pytest.mark.parametrize("seed", range(10))
def test_no_single_condition_gives_a_shorter_message(seed):
    random = np.random.default_rng(seed)
    X = np.c_[random.integers(0, 4, 40), random.integers(0, 6, 40) / 4]
    y = (X[:, seed % 2] > 0.8) ^ (random.random(40) < 0.1)
    model, labels = ShortestRules().fit(X, y), tuple(y.astype(int).tolist())
    code, least = model.code_for(X), math.inf
    for column in columns_of(as_table(X)):
        for relation, label in itertools.product(column.relations, (0, 1)):
            for rank in column.named if relation in ("=", "!=") else range(1, len(column.values)):
                rule = Conjunction((column.condition(relation, rank),), label)
                message = {"rules": Rules((rule,), 1 - label), "labels": labels}
                least = min(least, code.codelength(message))
    assert model.bits_ <= least + 1e-9


def test_the_printed_rules_are_the_model():
    X, y, _ = mixed(0, 2000, noise=0)
    model = ShortestRules().fit(X, y)
    X = X.assign(income=X.income * 1.01, town=X.town.replace("e", "unseen"))

    def holds(name, relation, value):
        if relation == "is":
            return X[name].isna() == (value == "missing")
        if relation in ("=", "!="):
            return (X[name].astype(str) == value) == (relation == "=")
        return X[name] <= float(value) if relation == "<=" else X[name] > float(value)

    *rules, default = (line.split(": ") for line in str(model).splitlines())
    tests = [head.partition("if ")[2].split(" and ") for head, _ in rules]
    passes = [np.all([holds(*part.split()) for part in test], axis=0) for test in tests]
    labels = [outcome.split()[0] for _, outcome in (*rules, default)]
    assert model.predict(X).tolist() == np.select(passes, labels[:-1], labels[-1]).tolist()


def test_a_missing_number_passes_no_threshold():
    X = pd.DataFrame({"dose": [*np.arange(60) / 2, *[np.nan] * 30]})
    model = ShortestRules().fit(X, ["low"] * 20 + ["high"] * 40 + ["none"] * 30)
    assert model.predict(pd.DataFrame({"dose": [-5, 99, None]})).tolist() == ["low", "high", "none"]


def test_probabilities_are_smoothed_shares():
    X, y = np.c_[[0] * 50 + [1] * 50], [0] * 45 + [1] * 55
    shares = ShortestRules().fit(X, y).predict_proba([[0], [1]])
    assert shares == pytest.approx(np.array([[45.5, 5.5], [0.5, 50.5]]) / 51)


@pytest.mark.parametrize("rows", [slice(None), slice(0, 12), slice(0, 1), slice(150, None)])
def test_the_rules_are_restated_for_other_rows(rows):
    X, y, _ = mixed(1, 600)
    model = ShortestRules().fit(X[:300], y[:300])
    sent = describe(model, X[rows], as_labels(y)[rows])
    received = sent.apply(sent.code.decode(sent.code.encode(sent.hypothesis)))
    assert model.classes_[received].tolist() == model.predict(X[rows]).tolist()


def test_it_serves_the_two_part_code():
    X, y, _ = mixed(2)
    code = two_part_code(X, ["other", "poor", "rich"], ShortestRules())
    assert code.decode(code.encode(y)).tolist() == y.tolist()


def test_neither_units_nor_the_order_of_rows_matter():
    X, y, _ = mixed(3)
    model = ShortestRules().fit(X, y)
    other = ShortestRules().fit(X.assign(income=np.log(X.income) * 1e-40)[::-1], y[::-1])
    assert other.bits_ == pytest.approx(model.bits_)
    assert str(pickle.loads(pickle.dumps(model))) == str(model)


def test_the_clock_is_only_an_outer_stop(monkeypatch):
    X, y, _ = mixed(0)
    assert not ShortestRules(0).fit(X, y).timed_out_
    monkeypatch.setattr("time.monotonic", itertools.count().__next__)
    assert ShortestRules(2).fit(X, y).timed_out_


def test_degenerate_and_bad_input():
    assert str(ShortestRules().fit([[1], [2]], ["a", "a"])) == "always: a (2 of 2 rows)"
    assert ShortestRules().fit(np.ones((6, 2)), [0, 1, 1, 0, 1, 1]).predict([[5, 5]]) == [1]
    with pytest.raises(ValueError, match="1,001 classes"):
        ShortestRules().fit(np.c_[:1001], np.arange(1001))
    with pytest.raises(ValueError, match="time_limit"):
        ShortestRules(-1).fit([[1], [2]], [0, 1])
