"""The codes for integers are complete: their Kraft sums are exactly 1.

A symbolic check sums over groups of integers of one length. An exhaustive one ties those groups
to the codewords that mdlkit writes.
"""

import math
from collections import Counter
from fractions import Fraction

import mpmath
import pytest
import sympy
from sympy import floor, log, oo, summation

from mdlkit import (
    elias_delta,
    elias_gamma,
    elias_omega,
    fibonacci,
    from_zero,
    golomb,
    is_prefix_free,
    kraft_sum,
    log_star,
    unary,
)

half = sympy.Rational(1, 2)
k, j = sympy.symbols("k j", integer=True, nonnegative=True)
n = sympy.Symbol("n", integer=True, positive=True)

#: The length of each of the 2^k integers with k + 1 binary digits.
LENGTHS = {
    elias_gamma: lambda k: 2 * k + 1,
    elias_delta: lambda k: k + elias_gamma().codelength(k + 1),
    elias_omega: lambda k: k + 1 + (elias_omega().codelength(k) if k else 0),
}


@pytest.mark.symbolic
def test_unary_and_gamma_are_complete():
    """Unary has one word of each length, gamma has 2^k of length 2k + 1, and both sum to 1."""
    assert summation(half**n, (n, 1, oo)) == kraft_sum(n) == 1
    group = sympy.simplify(2**k * half ** LENGTHS[elias_gamma](k))
    assert summation(group, (k, 0, oo)) == kraft_sum(2 * floor(log(n, 2)) + 1) == 1


@pytest.mark.symbolic
def test_delta_is_complete():
    """Delta sums to 1: the integers with k + 1 digits together have gamma's mass for k + 1."""
    group = sympy.simplify(2**k * half ** (k + LENGTHS[elias_gamma](j)))  # k + 1 has j + 1 digits
    assert not group.has(k)
    assert summation(sympy.simplify(2**j * group), (j, 0, oo)) == 1


@pytest.mark.symbolic
def test_omega_is_complete():
    """Omega sums to 1: the integers with k + 1 digits together have half the mass of k.

    So each level of the recursion has half the mass of the one before, starting from the word 0.
    """
    length_of_k = sympy.Symbol("length", positive=True)
    ratio = sympy.simplify(2**k * half ** (k + 1 + length_of_k) / half**length_of_k)
    assert summation(half ** len(elias_omega().encode(1)) * ratio**j, (j, 0, oo)) == 1


@pytest.mark.symbolic
def test_fibonacci_is_complete():
    """The Fibonacci code, with F(n) words of length n + 1, sums to 1, by Binet's formula."""
    root = sympy.sqrt(5)
    above, below = (summation(((1 + s) / 4) ** n, (n, 1, oo)) for s in (root, -root))
    assert sympy.simplify((above - below) / root / 2) == 1


@pytest.mark.exhaustive
@pytest.mark.parametrize("factory", LENGTHS)
def test_elias_codewords_have_the_lengths_that_were_summed(factory):
    """The Elias codewords are prefix-free, with the lengths that the symbolic checks assume.

    Every integer below 2^11, and both ends of every number of digits up to 300.
    """
    code, length = factory(), LENGTHS[factory]
    values = {*range(1, 2**11), *(2**i - less for i in range(1, 300) for less in (0, 1))}
    words = {x: code.encode(x) for x in values}
    assert is_prefix_free(words)
    for x, word in words.items():
        assert len(word) == code.codelength(x) == length(x.bit_length() - 1)


@pytest.mark.exhaustive
def test_fibonacci_codewords_have_the_lengths_that_were_summed():
    """The Fibonacci codewords are prefix-free, with F(n) of length n + 1. All of up to 16 bits."""
    words = [fibonacci().encode(x) for x in range(1, sympy.fibonacci(17))]
    assert is_prefix_free(words)
    assert list(map(len, words)) == [fibonacci().codelength(i + 1) for i in range(len(words))]
    assert Counter(map(len, words)) == {i + 1: sympy.fibonacci(i) for i in range(1, 16)}


@pytest.mark.exhaustive
def test_golomb_is_complete():
    """The m words of one quotient share that quotient's unary mass. All m to 33, 5 quotients."""
    for m in range(1, 34):
        for quotient in range(5):
            words = [golomb(m).encode(quotient * m + remainder) for remainder in range(m)]
            assert is_prefix_free(words)
            assert kraft_sum(map(len, words)) == Fraction(1, 2 ** len(unary().encode(quotient + 1)))


@pytest.mark.numerical
def test_rissanens_constant():
    """The sum of 1 / (n log n log log n ...) is 2.865108, not the 2.865064 usually quoted.

    The two differ by 0.00002 bits, and `log_star` is complete to within that. The sum is direct to
    2^16; beyond, the stretch where the product has i factors has the integral (ln 2)^i. The terms
    fall, so the tail exceeds its integral by between 0 and its first term, which is 1.2e-7.
    """

    def term(x):
        return 1 / x * term(math.log2(x)) if x > 1 else 1

    cut = 2**16
    tail = mpmath.nsum(lambda i: mpmath.ln2**i, [5, mpmath.inf]) + term(cut) / 2
    constant = float(mpmath.fsum(map(term, range(1, cut))) + tail)
    assert round(constant - term(cut) / 2, 6) == round(constant + term(cut) / 2, 6) == 2.865108
    for x in (1, 2, 3, 16, 17, 10**9):
        assert log_star(x) == pytest.approx(math.log2(constant / term(x)), abs=2.3e-5)


@pytest.mark.exhaustive
def test_table_4_2_drops_a_bit_at_each_step():
    """Table 4.2's lengths break Kraft's inequality; with one more bit a step they are omega's.

    Every integer below 2^10, and the codewords of Table 4.1.
    """

    def table_4_2(x, extra):
        length = 1
        while x := x.bit_length() - 1:
            length += x + extra
        return length

    table_4_1 = {1: "0", 2: "100", 3: "110", 4: "101000", 7: "101110", 8: "1110000", 15: "1111110"}
    assert {x: elias_omega().encode(x).to01() for x in table_4_1} == table_4_1
    assert kraft_sum([table_4_2(x, 0) for x in range(1, 5)]) > 1
    assert all(table_4_2(x, 1) == len(elias_omega().encode(x)) for x in range(1, 2**10))


@pytest.mark.exhaustive
def test_counts_need_a_shift():
    """Omega has no word for the count 0 (4.1.2), so m is sent as m + 1. Every m below 100."""
    with pytest.raises(ValueError, match="from 1"):
        elias_omega().encode(0)
    for m in range(100):
        assert from_zero(elias_omega()).encode(m) == elias_omega().encode(m + 1)
