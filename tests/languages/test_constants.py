import math

import pytest

from mdlkit import constant
from mdlkit.testing import check_code


def test_laws():
    check_code(constant(), [0, 1, -2.5, 100, 0.001, 1 / 3, math.pi * 1e300, 1e-300, 1e22, 120.5])
    check_code(constant(), max_examples=20)


def test_the_bits_are_pinned():
    assert [constant().encode(x).to01() for x in (0, 2, -0.05, 6.674e-11)] == [
        "111111",
        "010001",
        "110001010000",
        "000001101101010010011000000",
    ]


@pytest.mark.parametrize("x", [math.nan, math.inf, 1e305, 1e-305, "1"])
def test_what_it_lacks(x):
    with pytest.raises(ValueError, match="is not 0 or a number"):
        constant().codelength(x)
