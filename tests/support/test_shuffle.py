import zlib

import numpy as np
import pytest
from numpy.random import MT19937, PCG64, PCG64DXSM, SFC64, Generator, Philox

from mdlkit._support.shuffle import draw_seed, permutation

SIZES = [0, 1, 2, 3, 4, 5, 8, 9, 33, 1000, 19_999, 20_000, 65_537]


@pytest.mark.skipif(np.__version__ >= "2.5", reason="later releases may shuffle differently")
@pytest.mark.parametrize("source", [PCG64, PCG64DXSM, Philox, SFC64, MT19937])
def test_results_and_state_are_those_of_numpy(source):
    ours, theirs = Generator(source(7)), Generator(source(7))
    for n in SIZES:
        np.testing.assert_array_equal(permutation(ours, n), theirs.permutation(n), strict=True)
        assert ours.random() == theirs.random()
        assert draw_seed(ours) == theirs.integers(2**31 - 1)
        items = np.arange(n) / 2
        np.testing.assert_array_equal(permutation(ours, items), theirs.permutation(items))
        np.testing.assert_equal(ours.bit_generator.state, theirs.bit_generator.state)


def test_results_are_pinned():
    random = Generator(PCG64(0))
    orders = [permutation(random, n).astype("<i8").tobytes() for n in SIZES]
    assert (zlib.crc32(b"".join(orders)), draw_seed(random)) == (4017841852, 878906347)


def test_a_word_that_would_bias_the_seed_is_skipped():
    random, plain = Generator(PCG64(0)), Generator(PCG64(0))
    random.bit_generator.state |= {"has_uint32": 1, "uinteger": 0}
    assert draw_seed(random) == draw_seed(plain)
