"""Formats that declare types keep them."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pyarrow import parquet

from mdlkit import read_table


@pytest.mark.parametrize("suffix", ["parquet", "xlsx"])
def test_text_that_looks_like_numbers_stays_text(suffix, tmp_path):
    columns = {"version": ["1.1", "1.10"], "agent": ["007", "7"], "y": ["2.1", "2.10"]}
    frame, path = pd.DataFrame(columns), tmp_path / f"t.{suffix}"
    (frame.to_parquet if suffix == "parquet" else frame.to_excel)(path, index=False)
    table = read_table(path)
    assert table.X.assign(y=table.y).to_dict("list") == columns


def read_parquet(tmp_path, columns, **options):
    parquet.write_table(pa.table(columns | {"y": list("aba")}), path := tmp_path / "t.parquet")
    return read_table(path, **options).X


def test_parquet_integers_with_a_null(tmp_path):
    X = read_parquet(tmp_path, {"long": [2**60, 2**60 + 1, None], "short": [1, None, 3]})
    assert X["long"].tolist() == [str(2**60), str(2**60 + 1), np.nan]
    assert_array_equal(X["short"], [1, np.nan, 3])


def test_parquet_categories_that_are_numbers(tmp_path):
    frame = pd.DataFrame({"zip": pd.Categorical([10, 20]), "y": [0, 1]})
    frame.to_parquet(path := tmp_path / "t.parquet")
    assert read_table(path).X["zip"].dtype == "category"


def test_parquet_lists_and_records_are_features(tmp_path):
    X = read_parquet(tmp_path, {"v": [[1, 2], None, [5, 6]], "r": [{"a": 7}] * 3})
    assert list(X) == ["v[0]", "v[1]", "r.a"]
    assert_array_equal(X, [[1, 2, 7], [np.nan, np.nan, 7], [5, 6, 7]])


def test_parquet_lists_of_other_lengths_can_be_dropped(tmp_path):
    columns = {"tags": [["a"], [], ["a", "b"]], "x": [1, 1, 2]}
    with pytest.raises(ValueError, match=r"'tags'.*differ in length"):
        read_parquet(tmp_path, columns)
    assert list(read_parquet(tmp_path, columns, drop="tags")) == ["x"]


def read_arff(tmp_path, kind, rows, name="t.arff"):
    head = f"@relation t\n@attribute x {kind}\n@attribute c {{a,'b %, c'}}\n@data\n"
    (path := tmp_path / name).write_text(head + rows)
    return read_table(path)


@pytest.mark.parametrize(
    ("pattern", "cell", "expected"),
    [
        ('"dd/MM/yyyy"', "01/02/2024", "2024-02-01"),
        ("MM/dd/yyyy", "01/02/2024", "2024-01-02"),
        ("yyyyMMdd", "20240102", "2024-01-02"),
        ("\"yy-M-d'T'HH:mm\"", "24-1-2T13:05", "2024-01-02 13:05"),
        ("'d MMM yyyy h:mm a'", "'2 Jan 2024 1:05 PM'", "2024-01-02 13:05"),
        ("", "2024-01-02T13:05:00", "2024-01-02 13:05"),
    ],
)
def test_the_pattern_of_an_arff_date_governs(tmp_path, pattern, cell, expected):
    table = read_arff(tmp_path, f"date {pattern}", f"{cell},a\n?,a\n")
    assert table.X["x"].tolist() == [pd.Timestamp(expected), pd.NaT]


def test_an_arff_date_that_does_not_fit_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"'01/13/2024'.*dd/MM/yyyy"):
        read_arff(tmp_path, "date dd/MM/yyyy", "01/13/2024,a\n")


@pytest.mark.parametrize(
    "rows",
    [
        "1.5\ta\n\t2\t\t'b %, c'\t\n",
        "1.5,\ta\n2 ,\t'b %, c'\n",
        "1.5,a % it's the first\n% none\n2,'b %, c'% the second\n",
        "1.5,a,{2}\n2,'b %, c', {0.5}\n",
        "{0 1.5}, {2}\n{0 2, 1 'b %, c'}\n",
    ],
)
def test_arff_rows(tmp_path, rows):
    table = read_arff(tmp_path, "numeric % in kg", rows)
    assert (table.X["x"].tolist(), table.y.tolist()) == ([1.5, 2], ["a", "b %, c"])
    assert ("weights" in str(table)) == ("{2}" in rows)


def test_a_bad_arff_row_is_named_by_its_line(tmp_path):
    with pytest.raises(ValueError, match="line 6"):
        read_arff(tmp_path, "real", "1,a\n2,z\n")


def test_keel(tmp_path):
    (path := tmp_path / "t.dat").write_text(
        "@relation t\n@attribute A real [0.0, 9.5]\n@attribute B integer[1,3]\n"
        "@attribute Class{yes, no}\n@inputs A, B\n@outputs Class\n@data\n"
        "0.5, 1, yes\n<null>, 3, no\n"
    )
    table = read_table(path)
    assert_array_equal(table.X, [[0.5, 1], [np.nan, 3]])
    assert (table.target, table.y.tolist()) == ("Class", ["yes", "no"])


def workbook(tmp_path, rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    book.save(path := tmp_path / "t.xlsx")
    return path


def test_a_formula_with_no_stored_value_is_named(tmp_path):
    path = workbook(tmp_path, [["x", "twice", "y"], [1, 2, "a"], [2, "=A3*2", "b"], [4, 8, "a"]])
    with pytest.raises(ValueError, match="'twice', cell B3 holds a formula"):
        read_table(path)
    assert read_table(path, drop="twice").X["x"].tolist() == [1, 2, 4]


def test_merged_cells_are_filled_but_a_merged_title_is_skipped(tmp_path):
    rows = [["Survey"], ["x", "z", "y"], [1, 2, "a"], [3, 4], [5, None, "b"], [None, 8, "b"]]
    table = read_table(workbook(tmp_path, rows, "A1:C1", "C3:C4", "A5:B5"))
    assert_array_equal(table.X, [[1, 2], [3, 4], [5, 5], [np.nan, 8]])
    assert table.y.tolist() == list("aabb")


def test_typed_numbers_and_dates_among_real_ones(tmp_path):
    day = datetime.datetime(2024, 1, 31)
    rows = [["x", "n", "day", "y"], ["1,5", "1.234", day, "a"], [2.125, 7, "n/a", "b"]]
    X = read_table(workbook(tmp_path, rows)).X
    assert X.to_dict("list") == {"x": [1.5, 2.125], "n": [1234, 7], "day": [day, pd.NaT]}
