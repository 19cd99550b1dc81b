"""Algorithmic probability P and information K on a small prefix machine (Appendices A to C).

The machine is not universal, and its program tape ends, so P and K can be found exactly.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from mdlkit import DecodeError, categorical, is_prefix_free, kraft_sum, repeat, shannon_code

TAPE = 17
#: The distributions that a program can name: 5 bits, with these odds for 0 and 1.
ODDS = {"00": (3, 1), "01": (2, 1), "10": (1, 2), "11": (1, 3)}


@cache
def arithmetic(name):
    return repeat(categorical(ODDS[name]), 5)


@cache
def decoded(name, bits):
    try:
        symbols, end = arithmetic(name).read(bits)
    except DecodeError:
        return None
    return "".join(map(str, symbols)), end


def run(program):
    """The output, and how many bits were read; None if the machine wants more.

    00 and 01 write their second bit, 100 doubles the output, 101 inverts it, and 110 halts.
    111 reads a distribution's name, writes what its arithmetic decoder reads, and halts.
    """
    output, at = "", 0
    while True:
        at += len(step := program[at : at + (2 if program.startswith("0", at) else 3)])
        if step in ("00", "01"):
            output += step[1]
        elif step == "100":
            output += output
        elif step == "101":
            output = output.translate(str.maketrans("01", "10"))
        elif step == "110":
            return output, at
        elif step == "111" and (name := program[at : at + 2]) in ODDS:
            found = decoded(name, program[at + 2 :])
            return found and (output + found[0], at + 2 + found[1])
        else:
            return None


@cache
def programs():
    """Each halting program's output, shortest first. A bit is added only when it is wanted."""
    halting, waiting = {}, [""]
    for _ in range(TAPE):
        results = {p + bit: run(p + bit) for p in waiting for bit in "01"}
        halting |= {p: result[0] for p, result in results.items() if result}
        waiting = [p for p, result in results.items() if not result]
    return halting


@cache
def probability_and_information():
    P, K = Counter(), {}
    for program, output in programs().items():
        P[output] += Fraction(1, 2 ** len(program))
        K.setdefault(output, len(program))
    return P, K


def ideal(p):
    """``ceil(-log2 p)`` of a Fraction, exactly."""
    return (math.ceil(1 / p) - 1).bit_length()


def kraft_chaitin(lengths):
    """Give each length a word as it comes: the longest free word that fits, padded with zeros."""
    free = {0: ""}
    for length in lengths:
        if not (fitting := [size for size in free if size <= length]):
            return
        word = free.pop(max(fitting))
        while len(word) < length:
            free[len(word) + 1], word = word + "1", word + "0"
        yield word


def chances(name):
    odds = dict(zip("01", ODDS[name], strict=True))
    strings = map("".join, product("01", repeat=5))
    return {s: math.prod(Fraction(odds[bit], sum(ODDS[name])) for bit in s) for s in strings}


@pytest.mark.exhaustive
def test_halting_programs_are_prefix_free():
    """No program starts another: bits after one are never read. Every string of up to 12 bits."""
    strings = ("".join(bits) for n in range(13) for bits in product("01", repeat=n))
    halting = {s[: result[1]]: result[0] for s in strings if (result := run(s))}
    assert halting == {p: output for p, output in programs().items() if len(p) <= 12}
    assert is_prefix_free(list(halting))


@pytest.mark.exhaustive
def test_algorithmic_probability_sums_to_at_most_1():
    """The sum of P(s) is the Kraft sum of the programs, and under 1. All of up to 17 bits."""
    P, _ = probability_and_information()
    assert 0 < P.total() == kraft_sum(map(len, programs())) < 1


@pytest.mark.exhaustive
def test_information_bounds_probability():
    """-log P(s) <= K(s) (B.4), with equality only where s has one program. Every output."""
    P, K = probability_and_information()
    counts = Counter(programs().values())
    for s in P:
        assert P[s] * 2 ** K[s] == 1 if counts[s] == 1 else P[s] * 2 ** K[s] > 1


@pytest.mark.exhaustive
def test_the_kraft_chaitin_theorem():
    """Words can be given out on line, in any order, exactly as long as the Kraft sum is at most 1.

    Every sequence of 6 lengths from 1 to 4.
    """
    for lengths in product(range(1, 5), repeat=6):
        words = list(kraft_chaitin(lengths))
        served = lengths[: len(words)]
        assert tuple(map(len, words)) == served
        assert is_prefix_free(words)
        assert served == lengths or kraft_sum(lengths[: len(words) + 1]) > 1


@pytest.mark.exhaustive
@pytest.mark.parametrize("order", [list, reversed, sorted])
def test_the_coding_theorem(order):
    """Kraft-Chaitin gives each s a word of ceil(-log P(s)) + 1 bits (B.1), from lower bounds alone.

    Whenever the mass seen for s first reaches 2^-n, ask for a word of n + 1 bits. That is one bit
    more than Shannon's code, which must know P. Every program, halting in three different orders.
    """
    seen, requests = Counter(), {}
    for program in order(programs()):
        seen[s := programs()[program]] += Fraction(1, 2 ** len(program))
        requests.setdefault((s, ideal(seen[s]) + 1))
    words = list(kraft_chaitin(length for _, length in requests))
    assert len(words) == len(requests)
    assert is_prefix_free(words)

    P, _ = probability_and_information()
    latest = {s: len(word) for (s, _), word in zip(requests, words, strict=True)}
    shannon = shannon_code({**P, None: 1 - P.total()}).codewords
    assert latest == {s: len(shannon[s]) + 1 for s in P}


@pytest.mark.exhaustive
def test_the_machine_of_appendix_b_does_not_prove_b_1():
    """Appendix B's M accepts only programs of U, so it can miss K_M(s) = ceil(-log P(s)) + 1.

    Some outputs have no program that short. Every output.
    """
    P, K = probability_and_information()
    assert any(K[s] > ideal(P[s]) + 1 for s in P)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ODDS)
def test_information_is_at_most_the_arithmetic_codelength(name):
    """K(s) < -log mu(s) + K(mu) + c (C.1), with 2 bits for mu, and c = 3 to call and 2 to end.

    Every string of 5 bits, for each distribution. Some have no shorter program than that one.
    """
    _, K = probability_and_information()
    slack = []
    for s, mu in chances(name).items():
        program = "111" + name + arithmetic(name).encode(list(map(int, s))).to01()
        assert run(program) == (s, len(program))
        assert K[s] <= len(program) < -math.log2(mu) + 2 + 5
        slack.append(len(program) - K[s])
    assert min(slack) == 0


@pytest.mark.exhaustive
def test_information_is_seldom_far_below_minus_log_mu():
    """mu{s: K(s) < -log mu(s) - r} < 2^-r (C.2). Every whole r up to 20.

    mu draws a length n with chance 2^-(n + 1), and then n fair bits.
    """
    _, K = probability_and_information()
    surprise = {s: 2 * len(s) + 1 for s in K}
    for r in range(21):
        compressed = [surprise[s] for s in K if K[s] < surprise[s] - r]
        assert kraft_sum(compressed) < Fraction(1, 2**r)
        assert compressed or r > 10
