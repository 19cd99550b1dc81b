def test_each_column_is_measured(mdlkit, frame):
    frame.to_csv("table.csv", index=False)
    found = mdlkit.json("columns", "table.csv", "--plot", "columns.png")
    assert set(found["informative"]) == {"signal", "colour"}
    assert found["alone"]["noise"]["low"] < 0 < found["total"]["low"]


def test_columns_can_be_chosen_and_grouped(mdlkit, frame):
    frame.to_csv("table.csv", index=False)
    found = mdlkit.json("columns", "table.csv", "--columns", "both=1,2", "--columns", "noise")
    assert (list(found["beside"]), found["needed"]) == (["both", "noise"], ["both"])
    assert "nope" in mdlkit.refusal("columns", "table.csv", "--columns", "nope")


def test_a_task_has_several_tables(mdlkit):
    assert "one table" in mdlkit.refusal("columns", "two-clumps")
