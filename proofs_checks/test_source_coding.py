"""Gibbs' inequality, and how near Huffman, Shannon and arithmetic codes come to the entropy."""

import math
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from operator import mul

import pytest
import sympy

from mdlkit import categorical, huffman, is_prefix_free, language, repeat, shannon_code


def sources(symbols, heaviest):
    """Every rising tuple of 2 or more whole weights."""
    for count in range(2, symbols + 1):
        yield from combinations_with_replacement(range(1, heaviest + 1), count)


def intervals(finest):
    """Each interval with ends in n-ths, as the weights before it, of it and after it."""
    return [
        (a, b - a, n - b) for n in range(2, finest + 1) for a, b in combinations(range(n + 1), 2)
    ]


def ideal(p):
    """``ceil(-log2 p)`` of a Fraction, exactly."""
    return (math.ceil(1 / p) - 1).bit_length()


def lengths(code, weights):
    return [len(code.encode(symbol)) for symbol in range(len(weights))]


def within_a_bit_of_entropy(weights, lengths):
    """H <= L < H + 1, times the total weight and as powers of 2, so that nothing is rounded."""
    total = sum(weights)
    entropy = math.prod(Fraction(total, weight) ** weight for weight in weights)
    return entropy <= 2 ** sum(map(mul, weights, lengths)) < entropy * 2**total


@pytest.mark.symbolic
def test_gibbs_inequality():
    """The term p ln(p / q) - p + q is convex in q, and least at q = p, where it is 0.

    Summed over symbols with sum q <= 1 = sum p, that says no code beats the entropy.
    """
    p, q = sympy.symbols("p q", positive=True)
    term = p * sympy.log(p / q) - p + q
    assert term.diff(q, 2).is_positive
    assert sympy.solve(term.diff(q), q) == [p]
    assert term.subs(q, p) == 0


@pytest.mark.exhaustive
def test_only_the_true_distribution_attains_the_entropy():
    """Under p, `categorical(q)` costs the entropy on average if q = p, and otherwise more.

    Every pair of distributions on 3 symbols, in twelfths.
    """
    grid = [weights for weights in product(range(1, 11), repeat=3) if sum(weights) == 12]
    for q in grid:
        bits = list(map(categorical(q).codelength, range(3)))
        for p in grid:
            excess = sum(w / 12 * (b + math.log2(w / 12)) for w, b in zip(p, bits, strict=True))
            assert abs(excess) < 1e-12 if p == q else excess > 1e-3


@pytest.mark.exhaustive
@pytest.mark.parametrize("max_length", [None, 3])
def test_huffman_codes_are_optimal(max_length):
    """No lengths that satisfy Kraft's inequality, and `max_length` if given, beat `huffman`.

    Every source of up to 6 symbols with weights from 1, 2, 3, 5, 8 and 13.
    """
    for count in range(2, 7):
        options = combinations_with_replacement(range(max_length or 5, 0, -1), count)
        rivals = [rival for rival in options if sum(2**-length for length in rival) <= 1]
        for weights in combinations_with_replacement((1, 2, 3, 5, 8, 13), count):
            found = lengths(huffman(weights, max_length), weights)
            assert sum(map(mul, weights, found)) == min(sum(map(mul, weights, r)) for r in rivals)


@pytest.mark.exhaustive
@pytest.mark.parametrize("factory", [huffman, shannon_code])
def test_the_source_coding_theorem(factory):
    """Huffman's and Shannon's codes are prefix-free, with a mean length L in [H, H + 1).

    Every source of up to 5 symbols with weights up to 7, in exact arithmetic.
    """
    for weights in sources(5, 7):
        code = factory(weights)
        assert is_prefix_free(code.codewords)
        assert within_a_bit_of_entropy(weights, lengths(code, weights))


@pytest.mark.exhaustive
def test_shannons_lengths():
    """Shannon's words have ceil(-log p) bits. Every source of up to 4 symbols, weights to 8."""
    for weights in sources(4, 8):
        expected = [ideal(Fraction(weight, sum(weights))) for weight in weights]
        assert lengths(shannon_code(weights), weights) == expected


@pytest.mark.exhaustive
@pytest.mark.parametrize(("weights", "n"), [((1, 9), 9), ((2, 3, 4), 6), ((1, 2, 3, 6), 4)])
def test_arithmetic_codes_lose_under_two_bits_a_message(weights, n):
    """An arithmetic code is prefix-free, with words of -log p to ceil(-log p) + 1 bits.

    So n symbols take from n H to under n H + 2 bits on average. Every message of the given n.
    """
    code, total, words = repeat(categorical(weights), n), sum(weights), []
    for message in product(range(len(weights)), repeat=n):
        p = math.prod(Fraction(weights[symbol], total) for symbol in message)
        words.append(code.encode(message))
        assert code.codelength(message) == pytest.approx(-math.log2(p))
        assert ideal(p) <= len(words[-1]) <= ideal(p) + 1
    assert is_prefix_free(words)


@pytest.mark.exhaustive
def test_rounding_does_not_break_the_bound():
    """The bound ceil(-log p) + 1 also holds where inexact steps multiply to a power of 2.

    There a coder of finite precision has no slack. Every pair of intervals with ends in n-ths, for
    n up to 8, one within the other.
    """

    @language
    def pair(first, second):
        return (yield first, 0), (yield second, 1)

    for first, second in product(intervals(8), repeat=2):
        p = Fraction(first[1] * second[1], sum(first) * sum(second))
        if p * 2 ** ideal(p) == 1:
            assert len(pair(categorical(first), categorical(second)).encode((1, 1))) <= ideal(p) + 1


@pytest.mark.exhaustive
def test_table_c_1():
    """The four symbols of Table C.1 get its intervals, and words of exactly -log p bits."""
    code = categorical([1 / 8, 1 / 8, 1 / 4, 1 / 2])
    intervals = [tuple(end / code.total for end in code.span(symbol)) for symbol in range(4)]
    assert intervals == [(0, 0.125), (0.125, 0.25), (0.25, 0.5), (0.5, 1)]
    assert [code.encode(symbol).to01() for symbol in range(4)] == ["000", "001", "01", "1"]


@pytest.mark.exhaustive
def test_naming_an_interval_can_take_the_extra_bit():
    """Against Appendix C, ceil(-log p) bits do not always name an interval of length p.

    The coder's word is the shortest whose continuations all stay inside, and for the middle third
    that has 3 bits. Every interval with ends in n-ths, for n up to 12.
    """
    extra = {}
    for weights in intervals(12):
        low, high = Fraction(weights[0], sum(weights)), 1 - Fraction(weights[2], sum(weights))
        least = next(b for b in range(9) if math.ceil(low * 2**b) + 1 <= high * 2**b)
        assert len(categorical(weights).encode(1)) == least
        extra[low, high] = least - ideal(high - low)
    assert extra[Fraction(1, 3), Fraction(2, 3)] == max(extra.values()) == 1
