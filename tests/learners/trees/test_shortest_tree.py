"""ShortestTree and its regressor, against brute force and the laws of codes."""

import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.utils.estimator_checks import parametrize_with_checks

import mdlkit as mk
from mdlkit import ShortestTree, ShortestTreeRegressor
from mdlkit.data.table import as_table
from mdlkit.data.targets import as_amounts, as_labels
from mdlkit.learners.pricing.dispatch import describe
from mdlkit.learners.trees.shortest_growth import (
    BELOW,
    COLUMN,
    LEAF,
    LOW,
    START,
    STOP,
    cut_bits,
    group_bits,
    grow,
)
from mdlkit.learners.trees.shortest_pruning import Pruned
from mdlkit.testing import check_code


def mixed(rows, seed, noise=0.05):
    """A number, a number with holes, a category with holes and noise; and three classes."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": random.integers(20, 80, rows),
            "dose": np.where(random.random(rows) < 0.2, np.nan, random.lognormal(0, 2, rows)),
            "town": random.choice([*"abcdef", None], rows),
            "noise": random.normal(size=rows),
        }
    )
    y = np.where(X.age > 60, 2, X.town.isin([*"bdf"]) & ~(X.dose > 1))
    return X, np.where(random.random(rows) < noise, random.integers(3, size=rows), y)


@parametrize_with_checks([ShortestTree(), ShortestTree("probabilities"), ShortestTreeRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("code", ["errors", "probabilities"])
def test_it_finds_a_planted_tree_in_noise(code):
    tree = ShortestTree(code).fit(*mixed(2000, 0))
    assert tree.get_n_leaves() == 4 and tree.get_depth() == 3
    assert tree.score(*mixed(2000, 1, noise=0)) > 0.99
    for text in ("age > 60.5: 2", "town in {b, d, f}", "or missing: 1"):
        assert text in str(tree)


def test_pure_noise_gives_one_leaf():
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 20))
    assert ShortestTree().fit(X, random.integers(2, size=500)).get_n_leaves() == 1
    assert ShortestTreeRegressor().fit(X, random.standard_cauchy(500)).get_n_leaves() == 1


def test_a_test_that_loses_bits_is_kept_if_those_below_it_pay():
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y = (X[:, 0] > 0) ^ (X[:, 1] > 0)
    assert ShortestTree().fit(X, y).score(X, y) > 0.99


def test_a_test_that_only_shifts_the_odds_needs_the_code_of_probabilities():
    random = np.random.default_rng(0)
    X = random.random((3000, 3))
    y = random.random(3000) < np.where(X[:, 0] > 0.5, 0.2, 0.02)
    assert ShortestTree().fit(X, y).get_n_leaves() == 1
    risks = ShortestTree("probabilities").fit(X, y).predict_proba([[0.1] * 3, [0.9] * 3])[:, 1]
    assert risks == pytest.approx([0.02, 0.2], rel=0.3)


def subtrees(nodes, node=0):
    yield []
    if nodes[node, COLUMN] != LEAF:
        low = nodes[node, LOW]
        for lows, highs in product(subtrees(nodes, low), subtrees(nodes, low + 1)):
            yield [node, *lows, *highs]


@pytest.mark.parametrize("seed", range(6))
def test_no_pruning_of_the_grown_tree_is_shorter(seed):
    X, y = mixed(60, seed, noise=0.15)
    table, model = as_table(X), ShortestTree().fit(X, y)
    lengths = []
    for grown, splits in [(g, s) for g in grow(table, y, 3) for s in subtrees(g.nodes)]:
        model._tree = tree = Pruned.of(grown, np.isin(range(len(grown.nodes)), splits), table)
        counts = np.zeros((len(tree.nodes), 3))
        np.add.at(counts, (tree.route(table), y), 1)
        model._labels = counts.argmax(axis=1)
        sent = model._describe(table)
        lengths.append(sent.bits + mk.error_list(60, 3).codelength((y - sent.predictions) % 3))
    assert mk.two_part_codelength(X, y, ShortestTree()).bits == pytest.approx(min(lengths))


@pytest.mark.parametrize("count", [2, 3, 4, 7, 8, 100])
def test_the_prices_of_tests_are_complete_codes(count):
    assert sum(2 ** -cut_bits(cut, count) for cut in range(count)) == pytest.approx(1)
    ways = [math.comb(count, size) * 2 ** -group_bits(size, count) for size in range(1, count)]
    assert sum(ways) / 2 == pytest.approx(1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("regress", [False, True])
def test_a_tree_is_sent_to_a_receiver_with_other_rows(seed, regress):
    X, y = mixed(400, seed)
    other, labels = mixed(15 if seed % 2 else 300, seed + 10)
    other["town"] = other.town.replace("a", "cc")
    model = (ShortestTreeRegressor() if regress else ShortestTree()).fit(X, y)
    target = as_amounts(labels, 0.5) if regress else as_labels(labels)
    sent = describe(model, other, target)
    decoded = sent.code.decode(sent.code.encode(sent.hypothesis))
    assert sent.code.codelength(decoded) == pytest.approx(sent.bits)
    assert sent.apply(decoded).tolist() == target.encode(model.predict(other)).tolist()
    assert sent.predictions.tolist() == sent.apply(decoded).tolist()
    assert model.codelength() == mk.model_codelength(model, X, precision=1 if regress else None)


@pytest.mark.parametrize("regress", [False, True])
def test_the_code_obeys_the_laws(regress):
    X, y = mixed(80, 0)
    model = (ShortestTreeRegressor() if regress else ShortestTree()).fit(X, y)
    sent = describe(model, X, as_amounts(y, 1) if regress else as_labels(y))
    check_code(sent.code, [sent.hypothesis], max_examples=10)


@pytest.mark.parametrize(
    ("learner", "alphabet"),
    [(ShortestTree(), {"classes": [0, 1, 2]}), (ShortestTreeRegressor(), {"precision": 1})],
)
def test_the_two_part_message_decodes(learner, alphabet):
    X, y = mixed(200, 0)
    code = mk.two_part_code(X, learner=learner, **alphabet)
    assert code.decode(code.encode(y)).tolist() == y.tolist()
    length = mk.two_part_codelength(X, y, learner, precision=alphabet.get("precision"))
    assert code.codelength(y) == pytest.approx(length.bits)


def test_only_the_order_of_a_column_matters():
    X, y = mixed(500, 0)
    bent = X.assign(age=X.age + 1.7e9, dose=np.log(X.dose), noise=X.noise * 1e300)
    bent.loc[bent.dose.idxmax(), "dose"] = 1e15
    plain, tree = ShortestTree().fit(X, y), ShortestTree().fit(bent, y)
    assert tree.codelength() == plain.codelength()
    assert (tree.predict_proba(bent) == plain.predict_proba(X)).all()
    assert "age > 1700000060:" in str(tree)


def test_what_training_did_not_see_goes_with_most_rows():
    X = pd.DataFrame({"town": ["a"] * 10 + ["b"] * 30, "age": range(40)})
    y = X.town == "a"
    assert not ShortestTree().fit(X[["town"]], y).predict(pd.DataFrame({"town": ["z", None]})).any()
    assert not ShortestTree().fit(X[["age"]], y).predict(pd.DataFrame({"age": [np.nan]})).any()


def test_the_regressor_is_exact_on_exact_steps():
    X, y = mixed(500, 0, noise=0)
    amounts = np.array([3.7, -10.25, 1e6])[y]
    assert ShortestTreeRegressor().fit(X, amounts).predict(X).tolist() == amounts.tolist()


@pytest.mark.parametrize("unit", [1e-10, 1, 1e40])
def test_wild_targets_do_not_mislead_the_regressor(unit):
    X, y = mixed(1000, 0, noise=0)
    amounts = 10 * y + np.random.default_rng(0).normal(size=1000)
    amounts[::100] = 1e9
    tree = ShortestTreeRegressor().fit(X, amounts * unit)
    assert tree.get_n_leaves() == 4
    assert np.abs(tree.predict(X) / unit - 10 * y).mean() < 0.3


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="code must be one of"):
        ShortestTree("gini").fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="precision must be above 0"):
        ShortestTreeRegressor(0).fit([[0], [1]], [0, 1])


def test_it_looks_past_a_test_that_gains_nothing():
    X = np.array(list(product(range(3), repeat=4)) * 4)
    y = X[:, 2] == X[:, 3]
    tree = ShortestTree().fit(X, y)
    assert tree.score(X, y) == 1 and "x0" not in str(tree)


def test_stored_trees_keep_decoding():
    ages = [np.nan if i % 7 == 0 else i for i in range(60)]
    X = pd.DataFrame({"age": ages, "town": list("abcde") * 12})
    y = np.where(X.age > 33, 2, X.town.isin(["b", "d"]))
    for model, target, bits in [
        (ShortestTree(), as_labels(y), "10101111010010110000111"),
        (
            ShortestTreeRegressor(),
            as_amounts(25 * y, 1),
            "10011010010000100101011110100101100110000100100101001010",
        ),
    ]:
        receiver = describe(model.fit(X, np.arange(60) % 3), X, target)
        assert receiver.apply(receiver.code.decode(bits)).tolist() == target.codes.tolist()


@pytest.mark.parametrize("chosen", list(product([False, True], repeat=4)))
def test_infinities_and_missing_cells_are_values_like_any_other(chosen):
    X, y = np.repeat([-np.inf, 1, np.inf, np.nan], 30)[:, None], np.repeat(chosen, 30)
    tree = ShortestTree().fit(X, y)
    assert tree.predict(X).tolist() == y.tolist() and "nan" not in str(tree)


@pytest.mark.parametrize("seed", range(6))
def test_no_threshold_saves_more_than_the_one_chosen(seed):
    """Passing over dear thresholds loses nothing, with a weak signal or a strong one."""
    random = np.random.default_rng(seed)
    x = random.normal(size=300).round(1 + seed % 3)
    y = np.digitize(x * seed / 4 + random.normal(size=300), [-0.5, 0.5])
    grown = next(grow(as_table(x[:, None]), y, 3))

    def bits(labels):
        return len(labels) * entropy(np.bincount(labels), base=2)

    for node in np.flatnonzero(grown.nodes[:, COLUMN] != LEAF)[:40]:
        rows = grown.rows[slice(*grown.nodes[node, [START, STOP]])]
        cuts = np.unique(x[rows])[:-1]
        prices = [cut_bits(i, len(cuts)) for i in range(len(cuts))]
        sides = [bits(y[rows][x[rows] <= cut]) + bits(y[rows][x[rows] > cut]) for cut in cuts]
        best = np.add(prices, sides).round(6).argmin()
        assert (x[grown.nodes[node, BELOW]], grown.prices[node]) == (cuts[best], prices[best])
