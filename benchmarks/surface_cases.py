"""The cases of surface.py. Each builds, for a size n, the call to be timed."""

import itertools
import tempfile
from collections import namedtuple
from dataclasses import dataclass
from functools import partial

import bitarray.util
import komm
import numpy as np
import pandas as pd
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import mdlkit as mk
from mdlkit import languages, tasks
from mdlkit.testing import check_code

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


def views(n, data=table):
    X, y = data(n)
    return {"all": X, "part": pd.DataFrame(X).iloc[:, 1:]}, y


def on(data, function, *more, **options):
    return lambda n: partial(function, *data(n), *more, **options)


def fits(learner, data=table):
    return on(data, lambda X, y: learner.fit(X, y).predict(X))


def prices(learner):
    def build(n):
        X, y = numbers(n)
        return partial(mk.model_codelength, learner.fit(X, y), X, y)

    return build


def round_trip(code, value):
    """Build the code, then measure, encode, store, load and decode."""

    def run(n, x):
        made = code(n)
        made.codelength(x)
        made.decode(mk.from_bytes(mk.to_bytes(made.encode(x))))

    return lambda n: partial(run, n, value(n))


def array_of(code, least=1):
    return round_trip(lambda n: mk.repeat(code, n), lambda n: rng.geometric(0.2, n) - 1 + least)


def sends(make_code):
    def run(X, y):
        code = make_code(X, [0, 1, 2])
        code.decode(code.encode(y))

    return on(table, run)


def digits(k):
    return lambda n: rng.integers(k, size=n)


def weights(n):
    return (dict(enumerate(rng.random(n).tolist())),)


def words(n):
    return ([word.to01() for word in mk.huffman(*weights(n)).codewords.values()],)


def suffix_code(n):
    return ([word[::-1] for word in words(n)[0]],)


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


def points(n):
    return ([Point(i + 1, True) if i % 2 else "a" for i in range(n)],)


def inside(ends, X):
    return (ends[0] <= X[:, 0]) & (X[:, 0] <= ends[1])


def line(n):
    x = rng.integers(40, size=(n, 1))
    return x, inside((9, 30), x) ^ (rng.random(n) < 0.05)


def coin():
    counts = [1, 1]
    while True:
        counts[(yield counts)] += 1


def file(text):
    def build(n):
        stored = tempfile.NamedTemporaryFile("w", suffix=".txt")  # noqa: SIM115
        stored.write(text(n))
        stored.flush()
        return (stored,)

    return build


def csv(n):
    X, y = table(n)
    return X.assign(label=y).to_csv(index=False)


def unipen(n):
    stroke = ".PEN_DOWN\n" + "".join(f"{i} {i * i % 50}\n" for i in range(40)) + ".PEN_UP\n"
    return "".join(f'.SEGMENT DIGIT {i} ? "{i % 10}"\n{stroke}' for i in range(n))


def strokes(n):
    return (tasks.synthetic_digits(n).characters,)


def size(n):
    return (n,)


def cross_validate(named, y):
    return [cross_val_score(DecisionTreeClassifier(), X, y, cv=10) for X in named.values()]


CASES = {
    # Codes: n values or symbols. benchmarks/codes.py has the peers of the coders.
    "unary": Case(10**6, array_of(mk.unary())),
    "elias_gamma": Case(10**6, array_of(mk.elias_gamma())),
    "elias_delta": Case(10**6, array_of(mk.elias_delta())),
    "elias_omega": Case(10**6, array_of(mk.elias_omega())),
    "elias_omega, one integer of n bits": Case(
        10**6, round_trip(lambda n: mk.elias_omega(), lambda n: 2**n - 5)
    ),
    "fibonacci": Case(10**6, array_of(mk.fibonacci())),
    "fibonacci, one integer of n bits": Case(
        10**5, round_trip(lambda n: mk.fibonacci(), lambda n: 2**n - 5)
    ),
    "golomb": Case(10**6, array_of(mk.golomb(5))),
    "from_zero": Case(10**6, array_of(mk.from_zero(mk.elias_gamma()), 0)),
    "signed": Case(10**6, array_of(mk.signed(mk.elias_gamma()), -3)),
    "real": Case(10**6, array_of(mk.real(0.1), 0.5)),
    "log_star": Case(10**5, on(size, lambda n: [mk.log_star(i + 1) for i in range(n)])),
    "huffman": Case(
        10**5, on(weights, mk.huffman), "bitarray", on(weights, bitarray.util.canonical_huffman)
    ),
    "huffman, at most 17 bits": Case(10**5, on(weights, mk.huffman, 17)),
    "shannon_code": Case(10**5, on(weights, mk.shannon_code)),
    "prefix_code": Case(10**5, on(words, mk.prefix_code)),
    "prefix_code_from_lengths": Case(
        10**5, lambda n: partial(mk.prefix_code_from_lengths, [20] * n)
    ),
    "kraft_sum": Case(10**6, lambda n: partial(mk.kraft_sum, rng.integers(20, 60, n))),
    "kraft_check": Case(10**5, on(words, mk.kraft_check)),
    "is_prefix_free": Case(10**5, on(words, mk.is_prefix_free)),
    "is_uniquely_decodable": Case(
        1000,
        on(suffix_code, mk.is_uniquely_decodable),
        "komm",
        on(
            suffix_code,
            lambda words: komm.FixedToVariableCode.from_codewords(
                [tuple(map(int, word)) for word in words]
            ).is_uniquely_decodable(),
        ),
    ),
    "find_ambiguity": Case(10**5, on(suffix_code, mk.find_ambiguity)),
    "subset, a tenth": Case(
        10**6, round_trip(lambda n: mk.subset(n, n // 10), lambda n: range(0, n, 10))
    ),
    "permutation": Case(10**5, round_trip(mk.permutation, rng.permutation)),
    "arrangement": Case(
        10**5,
        round_trip(lambda n: mk.arrangement([n // 4] * 4), lambda n: rng.permutation(n) % 4),
    ),
    "error_list": Case(10**6, round_trip(mk.error_list, lambda n: (rng.random(n) < 0.1) * 1)),
    "categorical": Case(
        10**6, round_trip(partial(mk.repeat, mk.categorical([5, 2, 1])), digits(3))
    ),
    "categorical_rows": Case(
        10**6, round_trip(lambda n: mk.categorical_rows(np.ones((n, 5))), digits(5))
    ),
    "adaptive": Case(10**5, round_trip(partial(mk.adaptive, coin), digits(2))),
    "kt": Case(10**6, round_trip(lambda n: mk.kt(n, 4), digits(4))),
    "label_code": Case(10**6, round_trip(mk.label_code, digits(2))),
    "nml": Case(10**5, round_trip(lambda n: mk.nml(n, 4), digits(4))),
    "ctw": Case(10**6, round_trip(lambda n: mk.ctw(n, 8), digits(2))),
    # Languages: n parts of a hypothesis, or n hypotheses.
    "list_of, union, record": Case(10**5, round_trip(lambda n: POINTS, lambda n: points(n)[0])),
    "explain": Case(10**5, on(points, POINTS.explain)),
    "sample": Case(10**4, on(size, lambda n: [interval(9).sample(rng) for _ in range(n)])),
    "enumerate": Case(10**4, on(size, lambda n: list(itertools.islice(POINTS.enumerate(), n)))),
    "kraft": Case(10**5, on(size, lambda n: interval(round(n**0.5)).kraft())),
    "check_code": Case(1000, on(points, lambda x: check_code(POINTS, [x]))),
    "decision_tree": Case(
        10**5, round_trip(lambda n: languages.decision_tree(BINARY), lambda n: tree(n, branch))
    ),
    "additive_tree": Case(
        10**5, round_trip(lambda n: languages.additive_tree(BINARY), lambda n: tree(n, branch))
    ),
    "perceptron_tree": Case(
        10**5, round_trip(lambda n: languages.perceptron_tree(BINARY), lambda n: tree(n, branch))
    ),
    "find_leaf": Case(
        10**5, lambda n: partial(languages.find_leaf, tree(n, branch), [1] * len(BINARY))
    ),
    "threshold_tree": Case(
        10**5,
        round_trip(
            lambda n: languages.threshold_tree([range(9)] * 30),
            lambda n: tree(n, lambda depth, low, high: languages.Threshold(depth, 4, low, high)),
        ),
    ),
    "dnf": Case(
        10**4,
        round_trip(
            lambda n: languages.dnf(BINARY),
            lambda n: languages.Formula([[languages.Literal(j, 1) for j in range(5)]] * n),
        ),
    ),
    "rule_list": Case(
        10**4,
        round_trip(
            lambda n: languages.rule_list(BINARY),
            lambda n: languages.RuleList([languages.Rule({1: 0, 7: 1}, 1)] * n, 0),
        ),
    ),
    "sphere_cover": Case(
        10**5,
        round_trip(
            lambda n: languages.sphere_cover(9 * n),
            lambda n: languages.Cover([languages.Sphere(9 * i, 1) for i in range(n)]),
        ),
    ),
    "linear_unit": Case(
        10**5,
        round_trip(languages.linear_unit, lambda n: languages.LinearUnit(digits(9)(n), 1)),
    ),
    "lookup_table": Case(
        10**5,
        round_trip(
            lambda n: languages.lookup_table(range(9 * n)),
            lambda n: languages.LookupTable([(9 * i, 1) for i in range(n)]),
        ),
    ),
    # Learners, measures and applications: n rows.
    "ID3": Case(10**5, fits(mk.ID3(), numbers), "CART", fits(DecisionTreeClassifier(), numbers)),
    "PT1": Case(10**5, fits(mk.PT1())),
    "Rote": Case(10**6, fits(mk.Rote())),
    "SphereCover": Case(10**5, fits(mk.SphereCover())),
    "Discretizer": Case(10**6, on(table, mk.Discretizer().fit_transform)),
    "ShortestHypothesis": Case(10**5, fits(mk.ShortestHypothesis(interval(40), inside), line)),
    "model_codelength, ID3": Case(10**5, prices(mk.ID3())),
    "model_codelength, CART": Case(10**5, prices(DecisionTreeClassifier())),
    "model_codelength, forest": Case(10**4, prices(RandomForestClassifier(20))),
    "model_codelength, AdaBoost": Case(10**4, prices(AdaBoostClassifier())),
    "model_codelength, linear": Case(10**5, prices(LogisticRegression())),
    "model_codelength, k-NN": Case(10**5, prices(KNeighborsClassifier())),
    "occam_bound": Case(10**9, on(size, lambda n: mk.occam_bound(50, n, n // 10))),
    "two_part_codelength": Case(10**6, on(table, mk.two_part_codelength)),
    "two_part_code": Case(10**5, sends(mk.two_part_code)),
    "prequential_codelength": Case(10**6, on(table, mk.prequential_codelength)),
    "prequential_codelength, probabilities": Case(
        10**6, on(table, mk.prequential_codelength, code="probabilities")
    ),
    "prequential_code": Case(10**5, sends(mk.prequential_code)),
    "deterministic_entropy": Case(10**6, on(table, mk.deterministic_entropy)),
    "concept_variation": Case(10**6, on(table, mk.concept_variation)),
    **{
        f"randomness, {kind}, 1 s limit": Case(n, on(table, mk.randomness, kind, time_limit=1))
        for kind, n in {"tree": 10**5, "dnf": 10**5, "spheres": 10**4, "table": 10**5}.items()
    },
    **{
        f"compressibility, {method}": Case(10**5, on(table, mk.compressibility, method))
        for method in ("neighbors", "gca", "gzip", "gzip-labels")
    },
    "compressibility, cover, 1 s limit": Case(
        10**4, on(table, mk.compressibility, "cover", time_limit=1)
    ),
    "neighbor_code": Case(10**4, sends(mk.neighbor_code)),
    "concept_complexity": Case(10**5, on(table, mk.concept_complexity)),
    "rank_representations": Case(10**6, on(views, mk.rank_representations, rng=0)),
    "rank_representations, CART": Case(
        20_000,
        on(partial(views, data=numbers), mk.rank_representations, DecisionTreeClassifier(), rng=0),
        "10-fold CV",
        on(partial(views, data=numbers), cross_validate),
    ),
    "acr": Case(10**5, on(views, mk.acr, rng=0)),
    "rank_by_accuracy": Case(10**5, on(views, mk.rank_by_accuracy, rng=0)),
    "rank_by_accuracy, holdout": Case(10**4, on(views, mk.rank_by_accuracy, method="holdout")),
    "classify_change, 2 s limit": Case(
        10**5, on(table, lambda X, y: mk.classify_change(X, X.iloc[:, :10], y, time_limit=2))
    ),
    "complexity_study, n concepts": Case(
        200, lambda n: partial(mk.complexity_study, tasks.shape_concepts(n, rng=0), rng=0)
    ),
    "read_table": Case(
        10**6,
        on(file(csv), lambda stored: mk.read_table(stored.name)),
        "pandas",
        on(file(csv), lambda stored: pd.read_csv(stored.name)),
    ),
    # Tasks: n rows, concepts or characters.
    "clumps": Case(10**6, on(size, lambda n: tasks.clumps(n.bit_length()))),
    "tic_tac_toe, digits (fixed)": Case(
        100, lambda n: lambda: (tasks.tic_tac_toe(4), tasks.digits())
    ),
    "shape_concepts": Case(1000, on(size, tasks.shape_concepts, rng=0)),
    "synthetic_digits": Case(10**4, on(size, tasks.synthetic_digits)),
    "handwriting": Case(10**4, lambda n: partial(tasks.handwriting, count=n)),
    "read_unipen": Case(10**4, on(file(unipen), lambda stored: tasks.read_unipen(stored.name))),
    "pixel_features": Case(10**4, on(strokes, tasks.pixel_features)),
    "cross_features": Case(10**4, on(strokes, tasks.cross_features)),
    "fourier_features": Case(10**4, on(strokes, tasks.fourier_features)),
}
