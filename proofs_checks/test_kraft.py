"""The Kraft-McMillan inequality and its converse (Saxena, Appendix A)."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

import pytest
import sympy

from mdlkit import (
    find_ambiguity,
    is_prefix_free,
    is_uniquely_decodable,
    kraft_sum,
    prefix_code,
    prefix_code_from_lengths,
)


def word_sets(letters, longest, most):
    words = ["".join(w) for n in range(1, longest + 1) for w in product(letters, repeat=n)]
    return (chosen for size in range(1, most + 1) for chosen in combinations(words, size))


def no_word_starts_another(words):
    return not any(b.startswith(a) for a, b in permutations(words, 2))


def shortest_ambiguous(words, longest):
    """The shortest strings with two parses, from a list of every parse."""
    spelled = [[""]]
    for n in range(1, longest + 1):
        strings = [s + word for word in words if len(word) <= n for s in spelled[n - len(word)]]
        if len(set(strings)) < len(strings):
            return {s for s in strings if strings.count(s) > 1}
        spelled.append(strings)
    return {None}


@pytest.mark.symbolic
def test_mcmillans_argument():
    """A sum S with S^k <= k L for every k is at most 1.

    That is McMillan's proof: the k-word messages of a uniquely decodable code are distinct and
    at most k L long, and distinct strings of one length have a Kraft sum of at most 1.
    """
    k, longest, n = sympy.symbols("k L n", integer=True, positive=True)
    radix = sympy.Symbol("r", positive=True)
    bound = sympy.summation(radix**n * radix**-n, (n, 1, k * longest))
    assert sympy.limit(bound ** (1 / k), k, sympy.oo) == 1


@pytest.mark.exhaustive
@pytest.mark.parametrize(("letters", "longest", "most"), [("01", 3, 14), ("012", 2, 12)])
def test_uniquely_decodable_codes_satisfy_kraft(letters, longest, most):
    """A uniquely decodable code has a Kraft sum of at most 1, which some attain without prefixes.

    Every set of binary words of up to 3 letters, and of ternary words of up to 2.
    """
    radix, sums = len(letters), set()
    for words in word_sets(letters, longest, most):
        if is_uniquely_decodable(words):
            total = kraft_sum(map(len, words), radix)
            assert total == sum(Fraction(1, radix ** len(word)) for word in words) <= 1
            assert is_prefix_free(words) == no_word_starts_another(words)
            sums.add((total, is_prefix_free(words)))
    assert (1, False) in sums


@pytest.mark.exhaustive
def test_the_sardinas_patterson_test():
    """`find_ambiguity` gives a shortest string with two parses, and None only if there is none.

    Every set of up to 4 binary words of up to 3 letters, against all parses of up to 10 letters.
    """
    for words in word_sets("01", 3, 4):
        assert find_ambiguity(words) in shortest_ambiguous(words, 10)


@pytest.mark.exhaustive
def test_the_converse():
    """Lengths that satisfy Kraft's inequality have a prefix code, and others are refused.

    Every multiset of up to 8 lengths from 1 to 5.
    """
    for count in range(1, 9):
        for lengths in combinations_with_replacement(range(5, 0, -1), count):
            if sum(2**-length for length in lengths) > 1:
                with pytest.raises(ValueError, match="no prefix code"):
                    prefix_code_from_lengths(lengths)
                continue
            code = prefix_code_from_lengths(lengths)
            words = [code.encode(symbol).to01() for symbol in range(count)]
            assert tuple(map(len, words)) == lengths
            assert no_word_starts_another(words)


@pytest.mark.exhaustive
def test_kraft_does_not_make_given_words_prefix_free():
    """Appendix A's "prefix code if and only if Kraft holds" is true of lengths, not of words.

    Every set of up to 3 binary words of up to 3 letters. {0, 01, 10} is not even decodable.
    """
    refused = []
    for words in word_sets("01", 3, 3):
        if kraft_sum(map(len, words)) <= 1 and not no_word_starts_another(words):
            with pytest.raises(ValueError, match="not prefix-free"):
                prefix_code(words)
            assert is_prefix_free(prefix_code_from_lengths(list(map(len, words))).codewords)
            refused.append(words)
    assert ("0", "01", "10") in refused
    assert find_ambiguity(["0", "01", "10"]) == "010"
