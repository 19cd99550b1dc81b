"""The messages of histograms and of change points obey the laws of every code."""

import numpy as np
import pytest

import mdlkit as mk
from mdlkit.testing import check_code

SERIES = [[0, 0, 0, 9, 9, 9], [1, np.nan, 250, 3, -7, 3], [4, 5, 4, 60, 66, 61]]


@pytest.mark.parametrize("measure", [mk.histogram, mk.change_points])
def test_laws(measure):
    results = [measure(x, precision=1) for x in SERIES]
    check_code(results[0].code, [result.message for result in results], max_examples=30)
    check_code(results[0].code, max_examples=10)
