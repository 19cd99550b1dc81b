"""Every code obeys the laws of `mdlkit.testing`."""

import pickle
from collections import namedtuple
from fractions import Fraction

import numpy as np
import pytest

import mdlkit as mk
from mdlkit.codes.reals.residuals import residual_code
from mdlkit.testing import check_code

Mixed = namedtuple("Mixed", "before words between symbols rows after")


def laplace():
    counts = [1, 1, 1]
    while True:
        counts[(yield counts)] += 1


def sticky(past):
    return [0.1, 0.9] if len(past) and past[-1] else [0.5, 0.5]


def rows(n, k):
    P = np.random.default_rng(n).dirichlet(np.full(k, 0.3), n)
    P[::3, 0] = 0
    return P


SKEWED = [0.5, 0, 0.3, 1e-12, 0.2, 1e-300]
CODES = [
    mk.unary(),
    mk.elias_gamma(),
    mk.elias_delta(),
    mk.elias_omega(),
    mk.fibonacci(),
    *map(mk.golomb, [1, 10, 16, 2**61 + 5, 10**30]),
    mk.from_zero(mk.elias_gamma()),
    mk.from_zero(mk.one_of(range(1, 9))),
    mk.signed(mk.elias_omega()),
    mk.signed(mk.golomb(3)),
    mk.real(0.01),
    mk.real(Fraction(5, 2), mk.elias_delta()),
    mk.prefix_code({"a": "1", "b": "000", ("c", 1): "011"}),
    mk.prefix_code_from_lengths([3, 3, 3, 3, 3, 2, 4, 4]),
    mk.prefix_code_from_lengths([1, 13, 57, 200]),
    mk.huffman(SKEWED),
    mk.huffman({-7: 1, 3: 2, 90: 40, 91: 9, 92: 4}, max_length=3),
    mk.huffman({"alone": 1}),
    mk.shannon_code([0.15, 0.69, 0.15]),
    *(mk.subset(n, m) for n, m in [(0, 0), (6, 6), (9, 4), (300, 60), (10**30, 3)]),
    *map(mk.permutation, [0, 5, 120]),
    *map(mk.arrangement, [[], [2, 0, 3], {"a": 60, "b": 1, "c": 70}]),
    *(mk.error_list(n, k) for n, k in [(0, 2), (4, 1), (12, 2), (40, 5)]),
    mk.flag(0.3),
    mk.one_of("abc", [1, 0, 5]),
    *map(mk.categorical, [[1], [0.97, 0.03], SKEWED, {"x": 2, "y": Fraction(1, 3)}]),
    *(mk.categorical_rows(rows(n, k)) for n, k in [(0, 2), (7, 3), (256, 5)]),
    mk.adaptive(laplace, 12),
    mk.adaptive(sticky, 9),
    *(mk.kt(n, k) for n, k in [(0, 2), (5, 1), (14, 3), (1024, 5)]),
    *(mk.nml(n, k) for n, k in [(0, 2), (5, 1), (9, 2), (6, 11), (150, 3)]),
    *(mk.ctw(n, depth) for n, depth in [(0, 3), (9, 0), (14, 3), (1024, 2)]),
    *(mk.ctw(n, depth, k) for n, depth, k in [(3, 2, 1), (9, 2, 3), (40, 3, 256)]),
    *(mk.markov(n, k, order) for n, k, order in [(0, 2, 1), (8, 3, 2), (32, 5, 1)]),
    mk.normal(1.5, 2, 0.1),
    mk.laplace(-3, 0.01, 1),
    mk.student(0, 1, 1e-9, df=1),
    mk.normal([0, 10, -1e6], [1, 0.1, 300], 0.25),
    mk.student(np.arange(256), 2, 1e-6),
    *map(residual_code, [0, 6]),
    *(mk.regression_code(rows(n, 3), precision=0.5) for n in (0, 5)),
    mk.repeat(mk.fibonacci(), 0),
    mk.repeat(mk.real(0.5), 4),
    mk.repeat(mk.categorical({"x": 2, "y": 1}), 5),
    mk.list_of(mk.huffman({"a": 3, "b": 1, "c": 1})),
    mk.union(mk.golomb(2), mk.one_of("ab")),
    mk.record(
        Mixed,
        before=mk.flag(0.3),
        words=mk.repeat(mk.signed(mk.golomb(3)), 256),
        between=mk.one_of(range(5)),
        symbols=mk.repeat(mk.categorical([5, 1, 2]), 256),
        rows=mk.categorical_rows(rows(256, 3)),
        after=mk.subset(7, 2),
    ),
]
each_code = pytest.mark.parametrize("code", CODES, ids=lambda code: repr(code)[:50])


@each_code
def test_laws(code):
    check_code(code)


@each_code
def test_codes_are_values(code):
    x = code.sample(0)
    bits = code.encode(x)
    copy = pickle.loads(pickle.dumps(code))
    assert copy == code
    assert hash(copy) == hash(code)
    assert copy.encode(x) == bits
    assert code.explain(x).bits == pytest.approx(code.codelength(x))
    assert [other for other in CODES if other == code] == [code]
