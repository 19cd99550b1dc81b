"""Random codes, messages and damage, for the compiled coders.

The kernels do not check their indices. To run longer, with checks on, give a count of rounds:

    NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) python tests/codes/test_fuzz.py 20000
"""

import sys

import numpy as np
import pytest
from bitarray import bitarray

import mdlkit as mk


def weights(rng, shape):
    """From nearly equal to as far apart as floats go, with some zeros."""
    w = rng.random(shape) * 2.0 ** -rng.integers(0, rng.choice([1, 4, 20, 60, 1074]), shape)
    w[rng.random(shape) < rng.choice([0, 0.3])] = 0
    w[..., rng.integers(w.shape[-1])] += 2.0 ** -rng.integers(9)
    return w


def symbols(rng, w, n):
    """Typical symbols, or any that can be sent, or one again and again."""
    sendable = np.flatnonzero(w)
    options = [(len(w), n, True, w / w.sum()), (sendable, n), (sendable[-1:], n), (sendable[:1], n)]
    return rng.choice(*options[rng.integers(4)])


def case(rng):
    n = int(rng.integers(256, 330))
    w = weights(rng, rng.choice([1, 2, 3, 5, 16, 17, 300]))
    match rng.integers(7):
        case 0:
            single = rng.choice([mk.elias_gamma, mk.elias_delta, mk.elias_omega, mk.fibonacci])()
            x = rng.integers(2**63 - 1, size=n) >> rng.integers(rng.integers(63), 63, n)
            return mk.repeat(single, n), x + 1
        case 1:
            m = int(rng.integers(2**56) >> rng.integers(57)) + 1
            single = mk.from_zero(mk.unary()) if m == 1 else mk.golomb(m)
            return mk.repeat(single, n), rng.integers(m * rng.choice([1, 4, 127]), size=n)
        case 2:
            return mk.repeat(rng.choice([mk.huffman, mk.shannon_code])(w), n), symbols(rng, w, n)
        case 3:
            n = n if rng.random() < 0.9 else int(rng.integers(2**16, 2**18))
            return mk.repeat(mk.categorical(w), n), symbols(rng, w, n)
        case 4:
            P = weights(rng, (n, len(w)))
            return mk.categorical_rows(P), (rng.random(P.shape) * (P > 0)).argmax(axis=1)
        case 5:
            return mk.kt(4 * n, len(w) + 1), symbols(rng, w, 4 * n)
    return mk.ctw(4 * n, int(rng.integers(20))), symbols(rng, w, 4 * n) % 2


def damaged(rng, bits):
    bits, place = bitarray(bits), int(rng.integers(len(bits) + 1))
    place = rng.choice([place, min(place, 60) // 2, max(len(bits) - rng.integers(70), 0)])
    noise = bitarray(
        (rng.random(rng.integers(3000)) < rng.choice([0, 0.03, 0.5, 0.97, 1])).tolist()
    )
    head, tail = bits[:place], bits[place:]
    return [head + noise, head + ~tail[:1] + tail[1:] + noise, head + noise + tail, noise * 20]


def one_by_one(code, bits):
    values, end = [], 0
    for _ in range(code.n):
        value, end = code.code.read(bits, end)
        values.append(value)
    return values, end


def outcome(read, *arguments):
    try:
        x, end = read(*arguments)
    except mk.DecodeError:
        return None
    return np.asarray(x).tolist() if isinstance(x, np.ndarray) else list(x), end


@pytest.mark.parametrize("seed", range(60))
def test_a_round(seed):
    rng = np.random.default_rng(seed)
    code, x = case(rng)
    bits, ideal = code.encode(x), code.codelength(x)
    assert -1e-6 * (1 + ideal) <= len(bits) - ideal <= 14 + 1e-4 * ideal
    assert outcome(code.read, bitarray("101") + bits, 3) == (x.tolist(), 3 + len(bits))
    for message in damaged(rng, bits):
        found = outcome(code.read, message)
        if not code._is_arithmetic:
            assert found == outcome(one_by_one, code, message)
        if found and code.n < 2**16:  # a longer block could have come in fewer lanes
            assert code.encode(found[0]) == message[: found[1]]


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        print(seed, end="\r")
        test_a_round(seed)
