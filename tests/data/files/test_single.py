import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mdlkit.data.files.single import read_column

nan = np.nan


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("1.5\n2\n\n4\n\n", None, [1.5, 2, nan, 4]),
        ("flow rate\n\n1\nNA\n3\n", None, [nan, 1, nan, 3]),
        ('x\n1\n""\n3\n', "x", [1, nan, 3]),
        ("x\n1,5\n2\n2,25\n", None, [1.5, 2, 2.25]),
        ("# by numpy\n1e-3\n7\n", None, [0.001, 7]),
        ("id\n1\n2\n3\n", None, [1, 2, 3]),
        ("id,day,x\n1,2024-01-01,5\n2,2024-01-02,\n3,2024-01-03,5\n", None, [5, nan, 5]),
        ("a b\n1 5\n2 6\n", "A", [1, 2]),
        ("1,5\n2,6\n", -1, [5, 6]),
    ],
)
def test_a_column_keeps_its_places(tmp_path, text, column, expected):
    (path := tmp_path / "t.csv").write_text(text)
    assert_array_equal(read_column(path, column).values, expected)


def test_an_array(tmp_path):
    np.save(path := tmp_path / "x.npy", [1, nan, 3])
    assert_array_equal((found := read_column(path)).values, [1, nan, 3])
    assert "3 rows, 1 missing" in " ".join(str(found).split())


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,b\n1,2\n4,3\n", "'a' and 'b' each hold numbers"), ("a\nu\nv\nu\nv\n", "not numbers")],
)
def test_refusals(tmp_path, text, message):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_column(path)
