"""The Ledeen code of Saxena's Table 4.7."""

import pytest

from mdlkit.tasks import cross_features


@pytest.mark.exhaustive
def test_up_and_down_strokes_differ():
    """Table 4.7 prints 0-8-9-9 for both; the rule that gives its other rows makes up 0-8-1-1.

    All five rows of the table.
    """
    right, down, dot = [(0, 0), (1, 0)], [(0, 1), (0, 0)], [(0, 0)]
    codes = cross_features([right, right[::-1], down, dot, down[::-1]]).to_numpy().tolist()
    assert codes[:4] == [[9, 9, 0, 8], [1, 1, 0, 8], [0, 8, 9, 9], [0, 8, 0, 8]]
    assert codes[4] == [0, 8, 1, 1]
