"""Integer codes against their definitions, and the forms for other numbers."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdlkit as mk


def gamma(n):
    return "0" * (n.bit_length() - 1) + f"{n:b}"


def delta(n):
    return gamma(n.bit_length()) + f"{n:b}"[1:]


def omega(n, end="0"):
    return end if n == 1 else omega(n.bit_length() - 1, f"{n:b}" + end)


def fibonacci(n):
    terms, word = [1, 2], "1"
    while terms[-1] <= n:
        terms.append(terms[-1] + terms[-2])
    for term in reversed([term for term in terms if term <= n]):
        word, n = f"{int(term <= n)}{word}", n - term * (term <= n)
    return word


def golomb(n, m):
    (quotient, remainder), width = divmod(n, m), (m - 1).bit_length()
    short = 2**width - m
    digits, width = (remainder, width - 1) if remainder < short else (remainder + short, width)
    return "1" * quotient + "0" + f"{digits + 2**width:b}"[1:]


EDGES = [*range(1, 70), *(2**i + d for i in range(7, 67) for d in (-1, 0, 1)), 10**100]
UNIVERSAL = [
    (mk.elias_gamma(), gamma),
    (mk.elias_delta(), delta),
    (mk.elias_omega(), omega),
    (mk.fibonacci(), fibonacci),
]


def check_words(code, values, words):
    for value, word in zip(values, words, strict=True):
        assert code.encode(value).to01() == word
        assert code.codelength(value) == len(word)
        assert code.decode(word) == value
    bulk = mk.repeat(code, 4 * len(values))
    assert bulk._is_block
    assert bulk.encode(4 * values).to01() == 4 * "".join(words)
    assert bulk.codelength(4 * values) == 4 * sum(map(len, words))
    assert bulk.decode(4 * "".join(words)).tolist() == 4 * values


@pytest.mark.parametrize(("code", "spell"), UNIVERSAL)
@pytest.mark.parametrize("below", [2**62, 2**63, 2**64, 2**400])
def test_universal_codes_singly_and_in_bulk(code, spell, below):
    values = [n for n in EDGES if n < below]
    check_words(code, values, list(map(spell, values)))


@pytest.mark.parametrize("m", [1, 2, 3, 10, 64, 2**13 + 1, 2**40 - 1, 2**61, 2**70])
def test_golomb_singly_and_in_bulk(m):
    quotients = [0, 1, 2, 3, 13, 54, 55, 56, 63, 64, 65, 127, 128, 129, 200, 9000]
    values = [q * m + r % m for q in quotients for r in (0, 1, m // 2, m - 1)]
    check_words(mk.golomb(m), values, [golomb(n, m) for n in values])


def test_unary_singly_and_in_bulk():
    values = [*range(1, 140), 40_000]
    check_words(mk.unary(), values, ["1" * (n - 1) + "0" for n in values])


def test_a_run_too_long_to_write_still_has_a_length():
    assert mk.unary().codelength(2**53) == 2**53
    assert mk.repeat(mk.unary(), 300).codelength([2**61] * 300) == 300 * 2**61
    with pytest.raises(ValueError, match="Elias code suits"):
        mk.repeat(mk.unary(), 300).encode([2**53] * 300)


@pytest.mark.parametrize("code", [code for code, _ in UNIVERSAL] + [mk.unary(), mk.golomb(5)])
def test_lengths_of_many_small_integers(code):
    values = np.random.default_rng(0).integers(1, 40, 500)
    assert mk.repeat(code, 500).codelength(values) == sum(map(code.codelength, values))


@pytest.mark.parametrize("x", [0, -3, 1.5, "1", None, math.nan])
def test_only_positive_integers(x):
    with pytest.raises(ValueError, match="integer"):
        mk.elias_gamma().codelength(x)
    with pytest.raises(ValueError, match="integer"):
        mk.repeat(mk.elias_gamma(), 300).encode([1] * 299 + [x])


def test_log_star():
    assert mk.log_star(2**16) == pytest.approx(1.518567 + 16 + 4 + 2 + 1)
    assert mk.log_star(2**2**16) == pytest.approx(2**16 + mk.log_star(2**16))
    with pytest.raises(ValueError, match="at least 1"):
        mk.log_star(0)


@pytest.mark.parametrize("base", [mk.unary(), mk.golomb(1), mk.huffman([16, 8, 4, 2, 1, 1])])
def test_forms_leave_no_codeword_unused(base):
    words = ["0", "10", "110", "1110", "11110"]
    assert [mk.from_zero(base).decode(word) for word in words] == [0, 1, 2, 3, 4]
    assert [mk.signed(base).decode(word) for word in words] == [0, 1, -1, 2, -2]


def test_forms_do_not_overflow_in_bulk():
    values = [0, *EDGES, *(-n for n in EDGES)]
    check_words(mk.signed(mk.elias_delta()), values, [delta(2 * abs(n) + (n <= 0)) for n in values])
    for dtype in (np.int8, np.int64, np.uint64):
        x = np.resize(np.array([np.iinfo(dtype).min, np.iinfo(dtype).max], dtype), 300)
        code = mk.repeat(mk.signed(mk.elias_delta()), 300)
        assert code.decode(code.encode(x)).tolist() == x.tolist()


def test_forms_refuse_what_is_outside():
    with pytest.raises(ValueError, match=r"item 7: .* from 0, not -1"):
        mk.repeat(mk.from_zero(mk.unary()), 300).encode([0] * 7 + [-1] * 293)
    with pytest.raises(ValueError, match="from 1 or from 0"):
        mk.signed(mk.signed(mk.unary()))
    code = mk.from_zero(mk.prefix_code({-1: "0", 1: "1"}))
    for n in (1, 300):
        with pytest.raises(mk.DecodeError, match="no value"):
            mk.repeat(code, n).decode("0" * n)


@given(
    st.sampled_from(["0.01", "0.25", "3", "1e-20", "0.1234567891234567"]),
    st.lists(st.floats(-1e30, 1e30) | st.integers(-999, 999).map(lambda i: i / 200), min_size=1),
)
def test_reals_round_exactly(precision, values):
    code, step = mk.real(float(precision)), Fraction(precision)
    step = code.step if len(precision) > 9 else step  # a simpler fraction has the same float
    rounded = [float(round(Fraction(x) / step) * step) for x in values]
    assert [code.decode(code.encode(x)) for x in values] == rounded
    bulk = mk.repeat(code, 256)
    assert bulk.decode(bulk.encode(np.resize(values, 256))).tolist() == (rounded * 256)[:256]


@pytest.mark.parametrize("x", [math.nan, math.inf, "1", 1j, 10**400, [1.0]])
def test_reals_are_finite(x):
    for n in (1, 300):
        with pytest.raises(ValueError, match=r"finite|too large"):
            mk.repeat(mk.real(0.1), n).encode([x] * n)


@pytest.mark.parametrize("multiple", [2**60 + 1, 10**400])
def test_a_multiple_that_no_float_has_is_unassigned(multiple):
    with pytest.raises(mk.DecodeError, match="float"):
        mk.real(1).decode(mk.signed(mk.elias_omega()).encode(multiple))


@pytest.mark.parametrize("precision", [0, -1, math.inf, math.nan, "0.1"])
def test_precision_is_positive(precision):
    with pytest.raises((TypeError, ValueError), match="precision"):
        mk.real(precision)


@pytest.mark.parametrize(("code", "first"), [(mk.elias_omega(), 1), (mk.real(0.1), 0)])
def test_a_long_array_can_be_sampled(code, first):
    bulk = mk.repeat(code, 1000)
    x = bulk.sample(0)
    assert 450 < np.count_nonzero(x == first) < 600
    assert np.array_equal(bulk.decode(bulk.encode(x)), x)
