"""Codes: the size counts values or symbols. benchmarks/codes.py has the peers of the coders."""

from functools import partial

import bitarray.util
import komm
import numpy as np

import mdlkit as mk

from .shared import Case, digits, on, rng, round_trip, size


def array_of(code, least=1):
    return round_trip(lambda n: mk.repeat(code, n), lambda n: rng.geometric(0.2, n) - 1 + least)


def weights(n):
    return (dict(enumerate(rng.random(n).tolist())),)


def words(n):
    return ([word.to01() for word in mk.huffman(*weights(n)).codewords.values()],)


def suffix_code(n):
    return ([word[::-1] for word in words(n)[0]],)


def coin():
    counts = [1, 1]
    while True:
        counts[(yield counts)] += 1


def reals(n):
    return rng.normal(size=n)


def density(family):
    """Each value has a mean of its own."""
    return round_trip(lambda n: family(np.linspace(-1, 1, n), 1, 0.01), reals)


def regression(n):
    X = rng.normal(size=(n, 10))
    code = partial(mk.regression_code, X, precision=0.01)
    return round_trip(lambda n: code(), lambda n: X[:, 0] + reals(n))(n)


def stored(n):
    code, x = mk.repeat(mk.categorical([1, 2, 3]), n), digits(3)(n)
    return lambda: code.loads(code.dumps(x))


def formula(text, **options):
    return Case(None, lambda n: partial(mk.kraft_check, text, **options))


CASES = {
    "unary": Case(700_000, array_of(mk.unary())),
    "elias_gamma": Case(700_000, array_of(mk.elias_gamma())),
    "elias_delta": Case(700_000, array_of(mk.elias_delta())),
    "elias_omega": Case(700_000, array_of(mk.elias_omega())),
    "elias_omega, one integer of n bits": Case(
        700_000, round_trip(lambda n: mk.elias_omega(), lambda n: 2**n - 5)
    ),
    "fibonacci": Case(700_000, array_of(mk.fibonacci())),
    "fibonacci, one integer of n bits": Case(
        40_000, round_trip(lambda n: mk.fibonacci(), lambda n: 2**n - 5)
    ),
    "golomb": Case(700_000, array_of(mk.golomb(5))),
    "from_zero": Case(700_000, array_of(mk.from_zero(mk.elias_gamma()), 0)),
    "signed": Case(700_000, array_of(mk.signed(mk.elias_gamma()), -3)),
    "real": Case(700_000, array_of(mk.real(0.1), 0.5)),
    "real, in a list_of": Case(700_000, round_trip(lambda n: mk.list_of(mk.real(0.1)), reals)),
    "log_star": Case(40_000, on(size, lambda n: [mk.log_star(i + 1) for i in range(n)])),
    "huffman": Case(
        40_000, on(weights, mk.huffman), "bitarray", on(weights, bitarray.util.canonical_huffman)
    ),
    "huffman, at most 17 bits": Case(40_000, on(weights, mk.huffman, 17)),
    "shannon_code": Case(40_000, on(weights, mk.shannon_code)),
    "prefix_code": Case(40_000, on(words, mk.prefix_code)),
    "prefix_code_from_lengths": Case(
        40_000, lambda n: partial(mk.prefix_code_from_lengths, [20] * n)
    ),
    "kraft_sum": Case(700_000, lambda n: partial(mk.kraft_sum, rng.integers(20, 60, n))),
    "kraft_check": Case(40_000, on(words, mk.kraft_check)),
    "kraft_check, `ceil(2 lg n) + 1`": formula("ceil(2 lg n) + 1"),
    "kraft_check, `lg(n+1) + 1.3 lg lg(n+1) + 5`": formula("lg(n+1) + 1.3 lg lg(n+1) + 5"),
    "is_prefix_free": Case(40_000, on(words, mk.is_prefix_free)),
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
    "find_ambiguity": Case(40_000, on(suffix_code, mk.find_ambiguity)),
    "subset, a tenth": Case(
        400_000, round_trip(lambda n: mk.subset(n, n // 10), lambda n: range(0, n, 10))
    ),
    "permutation": Case(40_000, round_trip(mk.permutation, rng.permutation)),
    "arrangement": Case(
        40_000,
        round_trip(lambda n: mk.arrangement([n // 4] * 4), lambda n: rng.permutation(n) % 4),
    ),
    "error_list": Case(400_000, round_trip(mk.error_list, lambda n: (rng.random(n) < 0.1) * 1)),
    "categorical": Case(
        700_000, round_trip(partial(mk.repeat, mk.categorical([5, 2, 1])), digits(3))
    ),
    "categorical_rows": Case(
        700_000, round_trip(lambda n: mk.categorical_rows(np.ones((n, 5))), digits(5))
    ),
    "adaptive": Case(40_000, round_trip(partial(mk.adaptive, coin), digits(2))),
    "kt": Case(700_000, round_trip(lambda n: mk.kt(n, 4), digits(4))),
    "label_code": Case(700_000, round_trip(mk.label_code, digits(2))),
    "nml": Case(40_000, round_trip(lambda n: mk.nml(n, 4), digits(4))),
    "ctw": Case(700_000, round_trip(lambda n: mk.ctw(n, 8), digits(2))),
    "ctw, 4 symbols": Case(400_000, round_trip(lambda n: mk.ctw(n, 6, 4), digits(4))),
    "markov": Case(700_000, round_trip(lambda n: mk.markov(n, 4, 3), digits(4))),
    "normal": Case(700_000, density(mk.normal)),
    "laplace": Case(700_000, density(mk.laplace)),
    "student": Case(700_000, density(mk.student)),
    "regression_code, 10 columns": Case(200_000, regression),
    "dumps, loads": Case(700_000, stored),
}
