import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mdlkit.data.kinds import column_kinds, naming_columns, numbers
from mdlkit.data.table import as_table

N = 60
RANDOM = np.random.default_rng(0)
COUNT, SHUFFLED, NOISE = np.arange(N), RANDOM.permutation(N), RANDOM.normal(size=N)
GAPS = np.sort(RANDOM.choice(np.arange(2, 90), N, replace=False))


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("n", COUNT, "row number"),
        ("n", COUNT + 1.0, "row number"),
        ("x0", SHUFFLED, "row number"),
        ("column1", GAPS, "row number"),
        ("case_no", SHUFFLED + 1000, "row number"),
        ("PassengerId", SHUFFLED * 977, "row number"),
        ("rank", SHUFFLED + 1, "number"),
        ("year", COUNT + 1950, "number"),
        ("lipid", SHUFFLED * 977, "number"),
        ("x0", np.sort(SHUFFLED * 977), "number"),
        ("x0", COUNT / 2, "number"),
        ("shop_id", COUNT // 2, "number"),
        ("id", np.where(COUNT == 5, np.nan, COUNT), "number"),
        ("ratio", np.where(COUNT == 5, np.inf, COUNT), "number"),
        ("id", pd.to_datetime(COUNT, unit="s"), "date"),
        ("day", pd.date_range("2024-01-01", periods=N).astype(str), "date"),
        ("part", [f"2024-77-{i:02}" for i in COUNT], "identifier"),
        ("name", [f"Ann Lee{i}" for i in COUNT], "identifier"),
        ("review", [f"I saw it {i} times" for i in COUNT], "prose"),
        ("review", [f"I saw it {i // 3} times" for i in COUNT], "prose"),
        ("review", [f"这部电影我看了{i}次" for i in COUNT], "prose"),
        ("answer", [f"I agree with point {i % 5}" for i in COUNT], "category"),
    ],
)
def test_kinds(name, cells, kind):
    table = as_table(pd.DataFrame({name: cells, "noise": NOISE}), infinite=True)
    assert column_kinds(table) == (kind, "number")


def test_a_table_of_ranks_holds_no_row_number():
    assert not naming_columns(as_table(np.c_[SHUFFLED, SHUFFLED[::-1], NOISE]))


def test_a_late_repeat_is_seen():
    assert column_kinds(as_table(np.r_[np.arange(5000), 17])) == ("number",)


def test_the_only_column_is_never_left_out():
    assert not naming_columns(as_table(COUNT))
    table = as_table(np.c_[COUNT, NOISE])
    assert_array_equal(table.without(naming_columns(table)).values[:, 0], NOISE)


def test_dates_written_as_text_have_seconds_also_in_new_rows():
    table = as_table(["1970-01-02", None, "1970-01-03"])
    assert_array_equal(numbers(table, 0), [86400, np.nan, 2 * 86400])
    assert_array_equal(
        numbers(as_table(["1970-01-05", "soon"], like=table), 0), [4 * 86400, np.nan]
    )
