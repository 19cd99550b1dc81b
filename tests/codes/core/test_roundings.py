from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from mdlkit import itself, language, list_of, real, record, repeat
from mdlkit.codes.core.roundings import Roundings

VALUES = [0.26, 1.9, -3.1]


@language
def changed(change):
    return change((yield repeat(real(0.5), 3), itself))


@pytest.mark.parametrize("holder", [list, tuple, np.array, pd.Series, np.float32])
def test_a_rounded_array_is_never_taken_apart(holder, monkeypatch):
    code = record(dict, level=real(1), x=repeat(real(0.5), 3), more=list_of(real(0.5)))
    asked = []
    monkeypatch.setattr(Roundings, "numbers", lambda self: asked.append(self) or set())
    bits = code.encode({"level": 2.2, "x": holder(VALUES), "more": holder(VALUES)})
    received = code.decode(bits)
    assert received["x"].tolist() == received["more"] == [0.5, 2, -3]
    assert not asked


def test_the_cells_of_a_rounded_array_may_be_sent_on_singly():
    @language
    def corner():
        x, y = yield repeat(real(0.5), 2), lambda point: np.array([point["x"], point["y"]])
        return {"x": float(x), "y": float(y)}

    assert corner().decode(corner().encode({"x": 0.26, "y": 1.9})) == {"x": 0.5, "y": 2}


def test_exact_numbers_are_rounded_too():
    code = list_of(real(0.5))
    assert code.decode(code.encode(np.array([Fraction(1, 3), Fraction(9, 5)]))) == [0.5, 2]


@pytest.mark.parametrize(
    "change", [lambda x: x[::-1], lambda x: x[:, None], lambda x: np.add(x, 1, out=x)]
)
def test_a_change_after_rounding_is_refused(change):
    with pytest.raises(ValueError, match="the receiver would get"):
        changed(change).encode(np.array(VALUES))
