"""The formats of docs/formats.md, written out in plain integers, and pinned.

Only exact operations take part, so these are the bits on every machine.
"""

import math
import zlib
from itertools import accumulate, product

import numpy as np
import pytest
from bitarray import bitarray

import mdlkit as mk
from mdlkit.codes.bulk import lanes, threads
from mdlkit.codes.reals.residuals import residual_code
from mdlkit.measures.selection.segments.model import Model


def pattern(n, k):
    """Symbols that look random, and do not depend on NumPy's generators."""
    return (np.arange(n, dtype=np.uint64) ** 3 * 2654435761 % 2**32 * k >> 32).astype(np.int64)


def lane(steps):
    low, width, position = 0, 2**64 - 1, 0
    for start, size, halvings in steps:
        low, width = low + (width * start >> 63), width * size >> 63
        shift = 64 - width.bit_length()
        low, width = low << shift + halvings, width << shift
        position += shift + halvings
    return f"{-(-low >> 62):0{position + 2}b}"


def slots(weights, x):
    sums = [0.0, *accumulate(map(float, weights))]
    scale = (2.0**63 - 2.0**20 * (len(weights) + 1)) / sums[-1]
    start = int(sums[x] * scale) + x * 2**20
    if weights[x] * scale >= 2**20:
        return start, int(weights[x] * scale), 0
    fraction, exponent = math.frexp(weights[x])
    fraction, more = math.frexp(fraction * scale)
    return start, int(fraction * 2**20), 20 - exponent - more


@pytest.mark.parametrize(
    ("p", "group"),
    [([0.3, 0.7], 8), ([1, 5, 1e-9], 5), ([0.1] * 16, 2), ([0.1] * 17, 1), ([1e-40, 0.3], 1)],
)
def test_a_static_block(p, group):
    x = pattern(259, len(p)).tolist()
    padded = x + [p.index(max(p))] * (-len(x) % group)
    groups = list(product(range(len(p)), repeat=group))
    weights = p if group == 1 else [math.prod(p[i] / max(p) for i in g) for g in groups]
    sent = (groups.index(tuple(padded[i : i + group])) for i in range(0, len(x), group))
    expected = lane(slots(weights, i) for i in sent)
    assert mk.repeat(mk.categorical(p), 259).encode(x).to01() == expected


def test_a_block_of_rows():
    P, x = np.ldexp(0.3, -pattern(300 * 7, 70)).reshape(300, 7), pattern(300, 7).tolist()
    assert mk.categorical_rows(P).encode(x).to01() == lane(map(slots, P.tolist(), x))


def test_a_block_of_kt():
    x, weights, steps = pattern(1024, 5).tolist(), [1] * 5, []
    for symbol in x:
        unit = (2**63 - 1) // sum(weights)
        steps.append((sum(weights[:symbol]) * unit, weights[symbol] * unit, 0))
        weights[symbol] += 2
    assert mk.kt(1024, 5).encode(x).to01() == lane(steps)


@pytest.mark.parametrize(
    ("code", "x", "length", "checksum"),
    [
        (mk.repeat(mk.categorical([0.1, 0.2, 0.7]), 255), pattern(255, 3), 517, 633581317),
        (
            mk.repeat(mk.categorical(range(1, 301)), 300_001),
            pattern(300_001, 300),
            2599245,
            3804704859,
        ),
        (mk.kt(1023, 3), pattern(1023, 3), 1631, 1004925696),
        (mk.nml(500, 5), pattern(500, 5), 1176, 2892062389),
        (mk.ctw(1023, 4), pattern(1023, 9) // 7, 754, 2370802986),
        (mk.ctw(5000, 9), pattern(5000, 9) // 7, 3799, 278749558),
        (mk.error_list(400, 3), pattern(400, 3), 646, 2239987965),
    ],
)
def test_vectors(code, x, length, checksum):
    bits = code.encode(x)
    assert (len(bits), zlib.crc32(mk.to_bytes(bits))) == (length, checksum)


def real_messages():
    """Codes and values. A histogram's or a series' message is given, since searches may improve."""
    bell = pattern(600, 1000).reshape(2, 300).sum(axis=0) - 999
    wild, line = np.r_[bell[:-2], 1e15, -1e200], np.arange(300)
    bins, series = (f(line, precision=1).code for f in (mk.histogram, mk.change_points))
    return [
        (mk.normal(bell[:20] / 7, 300, 0.1), wild[-20:]),
        (mk.normal(line, 400 + line, 1e-6), wild),
        (mk.repeat(mk.laplace(0.3, 200, 1), 300), wild),
        (mk.repeat(mk.student(0.3, 200, 1, df=2.5), 300), wild),
        (residual_code(300), bell * (line % 3)),
        (mk.regression_code(np.c_[line, line % 7], precision=0.5), wild + 9 * line),
        (mk.regression_code(line[:40], precision=1), bell[:40]),
        (mk.markov(300, 5, 2), pattern(300, 5)),
        (mk.ctw(300, 3, 200), pattern(300, 9) * 7),
        (mk.ctw(20, 2, 3), pattern(20, 3)),
        (bins, ((-512, 0, 77), bell)),
        (series, ((100,), np.where(line == 7, np.nan, wild + 9 * line), Model(trends=True))),
        (series, ((9, 200), bell * (line % 3), Model("real", 2.5, 0.5, "commonest", False, 64))),
        (series, ((100,), np.repeat(bell[:150], 2), Model("real", 1.0, 1.0, "repeats"))),
        (series, ((100,), pattern(300, 12), Model("counts"))),
        (series, ((100,), pattern(300, 4) * 10, Model("symbols"))),
        (series, ((), pattern(300, 40), Model("symbols"))),
    ]


def test_vectors_of_real_values_and_contexts():
    pinned = [
        (1060, 3687307384),
        (10022, 3130223013),
        (4033, 2062339594),
        (4030, 412483257),
        (2535, 1319462197),
        (4389, 3918343346),
        (469, 103482569),
        (759, 1165709654),
        (1067, 3639758123),
        (34, 2459292013),
        (3281, 2217783057),
        (4195, 1456957014),
        (2648, 4099691746),
        (2064, 991741425),
        (1281, 645289064),
        (656, 1687987500),
        (1659, 862360068),
    ]
    for (code, x), expected in zip(real_messages(), pinned, strict=True):
        bits = code.encode(x)
        assert (len(bits), zlib.crc32(mk.to_bytes(bits))) == expected, code


def test_the_header_of_lanes():
    n, single = 70_001, mk.categorical([1] * 256)
    x = pattern(n, 256)
    first, second = (mk.repeat(single, len(h)).encode(h).to01() for h in np.array_split(x, 2))
    size = f"{len(first):b}"
    assert mk.repeat(single, n).encode(x).to01() == f"001{len(size):06b}{size}{first}{second}"


@pytest.mark.parametrize("head", ["typical", "costly", "cheap"])
@pytest.mark.parametrize("k", [3, 300])
def test_lanes_depend_on_the_message_alone(k, head, monkeypatch):
    n, p = 1_000_003, np.array([100 * k] + [1] * (k - 1))
    x = pattern(n, k)
    if head != "typical":  # the sample that the writer starts from misleads it
        x[slice(n // 64, None) if head == "costly" else slice(n // 64)] = 0
    codes = [mk.repeat(mk.categorical(p), n)]
    codes += [mk.categorical_rows(np.tile(p, (n, 1)))] if k == 3 else []
    monkeypatch.setattr(threads, "_WORTH_THREADS", 0)
    for code in codes:
        bits = code.encode(x)
        assert 0 <= len(bits) - code.codelength(x) <= 16 + 1e-4 * len(bits)
        for count in "13":
            monkeypatch.setattr(threads.os, "environ", {"NUMBA_NUM_THREADS": count})
            assert code.encode(x) == bits
            y, end = code.read(bitarray("1") + bits + bits[:99], 1)
            assert end == 1 + len(bits)
            assert np.array_equal(x, y)


def test_damaged_lanes_are_refused():
    n = 140_000
    code = mk.repeat(mk.categorical([1] * 256), n)
    bits = code.encode(pattern(n, 256))
    assert bits[:3].to01() == "010"
    for position in range(9 + 3 * 19):
        damaged = bitarray(bits)
        damaged.invert(position)
        with pytest.raises(mk.DecodeError):
            code.decode(damaged)
    for end in (0, 2, 8, 40, len(bits) // 2, len(bits) - 2, len(bits) - 1):
        with pytest.raises(mk.DecodeError):
            code.read(bits[:end])


def test_a_group_is_filled_up_in_one_way():
    whole, short = (mk.repeat(mk.categorical([1, 2]), n) for n in (264, 263))
    assert short.decode(whole.encode([0] * 263 + [1])).tolist() == [0] * 263
    with pytest.raises(mk.DecodeError):
        short.decode(whole.encode([0] * 264))


def test_the_limit_on_a_block(monkeypatch):
    monkeypatch.setattr(lanes, "MAX_STEPS", 1500)
    with pytest.raises(mk.LimitError, match="at most 1,500"):
        mk.kt(2000).encode([0] * 2000)
