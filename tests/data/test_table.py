import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from mdlkit import ID3
from mdlkit.data.table import as_table
from mdlkit.data.targets import as_amounts, as_groups, as_labels

ROWS = [[1, 0], [0, 2]]


@pytest.mark.parametrize(
    "X",
    [
        ROWS,
        np.array(ROWS, np.uint8),
        np.array(ROWS, object),
        np.asfortranarray(ROWS),
        np.rec.fromrecords(ROWS),
        sparse.csr_array(ROWS),
        pd.DataFrame(ROWS, dtype="Int64"),
    ],
)
def test_containers_read_alike(X):
    table = as_table(X)
    assert (table.values.tolist(), table.levels) == (ROWS, (None, None))


def test_each_column_has_a_type_of_its_own():
    table = as_table([[1.5, "b"], [None, "a"], [3, None]])
    assert table.levels == (None, ("a", "b"))
    assert_array_equal(table.values, [[1.5, 1], [np.nan, 0], [3, np.nan]])


def test_dates_are_numbers_and_declared_categories_are_not():
    days = pd.to_datetime(["1970-01-02", None])
    table = as_table(pd.DataFrame({"day": days, "zip": pd.Categorical([20, 10])}))
    assert table.levels == (None, (10, 20))
    assert_array_equal(table.values, [[86400, 1], [np.nan, 0]])


@pytest.mark.parametrize(
    "dtype",
    ["M8[s]", "M8[ns]", "datetime64[us, UTC]", "timestamp[ns][pyarrow]", "date32[pyarrow]", object],
)
def test_dates_of_every_type_print_as_dates(dtype):
    days = pd.Series([datetime.date(2024, 1, 31), datetime.date(2024, 2, 1), None])
    X = pd.DataFrame({"day": days.astype(dtype)})
    model = ID3().fit(X, ["a", "b", "c"])
    assert str(model).splitlines()[:2] == [
        "day = 2024-01-31: a (1 row)",
        "day = 2024-02-01: b (1 row)",
    ]
    assert model.predict(X).tolist() == ["a", "b", "c"]
    assert model.predict(pd.DataFrame({"day": [None]})).tolist() == ["c"]


def test_binned_times_print_as_times():
    days, late = pd.to_timedelta(range(41), "D"), np.arange(41) >= 20
    assert str(ID3().fit(pd.DataFrame({"age": days}), late)).startswith("age < 20 days: False")
    brief = pd.DataFrame({"lag": pd.to_timedelta(range(41), "ms")})
    assert "00:00:00.020000: False" in str(ID3().fit(brief, late))
    X = pd.DataFrame({"day": pd.Timestamp("2024-01-01") + days})
    assert str(ID3().fit(X, late)).startswith("day < 2024-01-21: False")


def test_masked_cells_are_missing():
    X = np.ma.masked_equal([[1, -9], [-9, 2]], -9)
    assert_array_equal(as_table(X).values, [[1, np.nan], [np.nan, 2]])


@pytest.mark.parametrize("bits", [60, 2000])
def test_integers_too_long_for_a_float_stay_distinct(bits):
    assert len(as_table(np.array([[2**bits], [2**bits + 1]])).distinct(0)) == 2


@pytest.mark.parametrize("holder", [list, tuple, np.array, pd.Series, pa.array])
def test_a_sequence_of_values_is_one_column_but_not_to_an_estimator(holder):
    assert as_table(holder([3, 1])).values.tolist() == [[3], [1]]
    assert as_table(holder(["b", "a"])).levels == (("a", "b"),)
    if holder is not pa.array:
        with pytest.raises(ValueError, match="Reshape your data"):
            ID3().fit(holder([3, 1]), [0, 1])


@pytest.mark.parametrize("library", ["pyarrow", "polars"])
def test_other_libraries_tables_keep_names_long_integers_and_vectors(library):
    module = pytest.importorskip(library)
    columns = {
        "key": [2**60, 2**60 + 1, None],
        "count": [1, None, 3],
        "v": [[1.0, 2.0], None, [5.0, 6.0]],
        "day": [datetime.date(1970, 1, 2), None, None],
        "word": ["b", "a", None],
    }
    X = module.table(columns) if library == "pyarrow" else module.DataFrame(columns)
    table, nan = as_table(X), np.nan
    assert table.names == ("key", "count", "v[0]", "v[1]", "day", "word")
    assert table.levels[0] == (2**60, 2**60 + 1)
    expected = [[0, 1, 1, 2, 86400, 1], [1, nan, nan, nan, nan, 0], [nan, 3, 5, 6, nan, nan]]
    assert_array_equal(table.values, expected)
    assert ID3().fit(X, [0, 1, 2]).predict(X).tolist() == [0, 1, 2]


def test_infinity_passes_when_allowed():
    assert as_table([0, -np.inf], infinite=True).values.tolist() == [[0], [-np.inf]]


def test_the_users_array_stays_writable():
    X = np.zeros((2, 2))
    as_table(X)
    assert X.flags.writeable


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([], "has no rows"),
        (np.zeros((2, 2, 2)), "must have rows and columns"),
        (pd.Series([[1], [1, 2]], name="v"), "lists in column 'v' of X differ in length"),
        ([[1], [1, 2]], "differ in length"),
        (pd.DataFrame({"a": [0, np.inf]}), "column 'a' of X holds infinity, in row 1"),
        (sparse.csr_array((10**6, 10**6)), "can be made dense"),
    ],
)
def test_bad_tables_are_named(X, message):
    with pytest.raises(ValueError, match=message):
        as_table(X)


@pytest.mark.parametrize("y", [[1, "1", 1], [(2, 1), (1, 2), (2, 1)], ["NA", "None", "NA"]])
def test_labels_come_back_unchanged(y):
    labels = as_labels(y)
    assert (labels.n_classes, labels.classes[labels.codes].tolist()) == (2, y)


def test_amounts_are_rounded_to_the_precision():
    assert as_amounts([0.26, -1], 0.25).codes.tolist() == [1, -4]
    with pytest.raises(ValueError, match="must be finite"):
        as_amounts([np.inf], 1)


def test_bad_groups_are_named():
    with pytest.raises(ValueError, match="at least 2 groups"):
        as_groups(["a", "a"])
    with pytest.raises(ValueError, match="missing in rows 1"):
        as_groups(["a", None, "b"])
