"""Inputs that break similar libraries, for single values, short arrays and blocks."""

import math
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from bitarray import bitarray

import mdlkit as mk


def static(p, n):
    return mk.repeat(mk.categorical(p), n)


def rows(p, n):
    return mk.categorical_rows(np.tile(p, (n, 1)))


def huffman(p, n):
    return mk.repeat(mk.huffman(p), n)


def shannon(p, n):
    return mk.repeat(mk.shannon_code(p), n)


each_maker = pytest.mark.parametrize("make", [static, rows, huffman, shannon])
each_size = pytest.mark.parametrize("n", [4, 301])


def round_trip(code, x):
    bits = code.encode(x)
    assert list(code.decode(bits)) == list(x)
    return bits


@pytest.mark.parametrize(
    "code",
    [
        *(make([6, 1, 3], 301) for make in (static, rows, huffman, shannon)),
        mk.repeat(mk.from_zero(mk.elias_omega()), 301),
        mk.kt(1024, 3),
        mk.nml(40, 3),
    ],
)
def test_a_message_cut_short_or_padded(code):
    bits = round_trip(code, np.random.default_rng(0).integers(0, 3, code.n))
    for end in range(len(bits)):
        with pytest.raises(mk.DecodeError):
            code.read(bits[:end])
    for padding in ("0", "1", "0" * 64):
        with pytest.raises(mk.DecodeError, match="left over"):
            code.decode(bits + bitarray(padding))
        assert code.read(bits + bitarray(padding))[1] == len(bits)
    stored = mk.to_bytes(bits)
    assert mk.from_bytes(stored) == bits
    for end in range(len(stored)):
        with pytest.raises(mk.DecodeError):
            code.decode(mk.from_bytes(stored[:end]))


@pytest.mark.parametrize(
    ("code", "bits"),
    [
        (mk.elias_omega(), "1" * 70),
        (mk.elias_delta(), mk.elias_gamma().encode(10**15)),
        (mk.list_of(mk.categorical([1])), mk.elias_omega().encode(10**12)),
        (mk.list_of(mk.huffman([1])), mk.elias_omega().encode(10**100)),
        (mk.list_of(mk.real(0.1)), mk.elias_omega().encode(5 * 10**6)),
        (mk.list_of(mk.categorical([1, 1])), mk.elias_omega().encode(5 * 10**6)),
        (mk.repeat(mk.elias_gamma(), 10**12), "1"),
        (mk.permutation(10**6), "1"),
    ],
)
def test_a_few_bits_that_claim_an_enormous_length(code, bits):
    tracemalloc.start()
    with pytest.raises(mk.DecodeError):
        code.decode(bits)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


@each_maker
@each_size
@pytest.mark.parametrize(
    ("p", "cause"),
    [
        ([0.6, -0.1, 0.5], "negative"),
        ([0.5, math.nan], "finite"),
        ([math.inf, 1], "finite"),
        ([0.0, 0.0], "zero"),
        ([], "empty"),
        (["a", "b"], "numeric"),
    ],
)
def test_bad_probabilities_are_refused_when_the_code_is_built(make, n, p, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make(p, n)


@pytest.mark.parametrize("make", [static, rows])
@each_size
@pytest.mark.parametrize("scale", [1, 2.0**-1000, 2.0**1023])
def test_probabilities_are_weights(make, n, scale):
    p = np.array([0.15, 0.69, 0.15])
    code = make(p * scale, n)
    assert code.codelength([1] * n) == pytest.approx(n * math.log2(0.99 / 0.69))
    assert round_trip(code, [2] * n) == make(p, n).encode([2] * n)


@each_maker
@each_size
def test_a_symbol_of_probability_0(make, n):
    code = make([0, 0.5, -0.0, 0.5, 0], n)
    round_trip(code, np.resize([1, 3], n))
    for symbol in (0, 2, 4):
        for method in (code.encode, code.codelength):
            with pytest.raises(ValueError, match=f"item {n - 1}: {symbol} has probability 0"):
                method([1] * (n - 1) + [symbol])


@each_maker
@each_size
@pytest.mark.parametrize("symbol", [-1, 2, 256, 2**32, 2**64, 0.5])
def test_a_symbol_outside_the_alphabet(make, n, symbol):
    with pytest.raises(ValueError, match="is not"):
        make([1, 1], n).encode([0] * (n - 1) + [symbol])


@pytest.mark.parametrize("make", [static, rows])
@each_size
@pytest.mark.parametrize("rare", [1e-12, 2.0**-43, 1e-25, 1e-300, 5e-324])
def test_a_rare_symbol_costs_what_it_should(make, n, rare):
    for code, symbol in (make([1, rare], n), 1), (make([rare, 1], n), 0):
        for count in (1, n):
            x = [symbol] * count + [1 - symbol] * (n - count)
            assert code.codelength(x) == pytest.approx(-count * math.log2(rare))
            assert -1e-3 < len(round_trip(code, x)) - code.codelength(x) < 2.01


@each_maker
@each_size
def test_degenerate_messages(make, n):
    assert len(round_trip(make([1], n), [0] * n)) <= 2
    assert len(round_trip(make([1, 2], 0), [])) == 0
    round_trip(make([0.1, 0.2, 0.7], n), [2] * n)


@each_size
@pytest.mark.parametrize("make", [static, rows, huffman, lambda p, n: mk.kt(4 * n, 2)])
def test_every_container_gives_the_same_bits(make, n):
    code = make([2, 1], n)
    x = np.random.default_rng(0).integers(0, 2, code.n)
    forms = [x.astype(dtype) for dtype in ("i1", "u8", ">i8", "?", "O")]
    forms += [x.tolist(), tuple(x), np.repeat(x, 2)[::2], pd.Series(x, x[::-1]), bytes(x.tolist())]
    assert {code.encode(form) for form in forms} == {code.encode(x)}
    for bad in (-x.astype("i1") - 1, x[1:], x[:, None], x / 1, np.ma.masked_equal(x, 1)):
        with pytest.raises(ValueError, match=r"not|masked"):
            code.encode(bad)


def test_a_code_keeps_its_own_probabilities():
    P, x = np.tile([0.9, 0.1], (300, 1)), [0] * 300
    codes = mk.categorical_rows(P), static(P[0], 300)
    P[:] = 0.5
    assert P.flags.writeable
    assert all(len(code.encode(x)) < 50 for code in codes)


def test_a_word_that_starts_another_is_named():
    with pytest.raises(ValueError, match=r"'01' \(for 'b'\) starts '011' \(for 'a'\)"):
        mk.prefix_code({"a": "011", "b": "01", "c": "1"})


def test_no_message_prints_a_huge_integer():
    huge, code = 10**5000, mk.permutation(2000)
    assert code.total > huge
    texts = [code.explain(range(2000)), mk.elias_delta().explain(huge), mk.golomb(huge)]
    for call in (
        lambda: code.unrank(code.total),
        lambda: code.unrank(-huge),
        lambda: mk.subset(huge, 1).encode([huge]),
        lambda: mk.elias_gamma().encode(-huge),
        lambda: mk.unary().codelength(huge),
        lambda: static([1, 1], 300).encode([huge] * 300),
    ):
        with pytest.raises(ValueError, match="<integer of") as error:
            call()
        texts.append(error.value)
    assert max(len(f"{text} {text!r}") for text in texts) < 1000


def test_lengths_and_short_messages_load_no_heavy_library():
    script = """
import sys
import mdlkit as mk

mk.elias_omega().encode(12)
mk.from_bytes(mk.to_bytes(mk.repeat(mk.categorical([1, 2]), 255).encode([1] * 255)))
mk.kraft_sum([1, 2, 3])
singles = mk.fibonacci(), mk.real(0.1), mk.huffman([1, 2]), mk.categorical([1, 2])
arrays = mk.kt(2000), mk.nml(2000), mk.ctw(2000, 3), mk.error_list(2000)
rows = mk.categorical_rows([[1, 2]] * 2000)
for code in (*arrays, rows, *(mk.repeat(single, 2000) for single in singles)):
    code.codelength([1] * 2000)
print({"numba", "pandas", "scipy", "sklearn", "sympy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
