import pytest

from mdlkit.tasks import tic_tac_toe


@pytest.mark.parametrize(
    ("level", "rows", "positives"),
    [(1, 4520, 2358), (2, 2162, 936), (3, 1226, 192), (4, 1034, 206), (5, 828, 50), (6, 778, 21)],
)
def test_sizes(level, rows, positives):
    task = tic_tac_toe(level)
    assert (len(task.y), task.y.sum()) == (rows, positives)
    for X in task.representations.values():
        assert X.shape == (rows, 9)
        assert not X.duplicated().any()
        assert all(dtype == "category" for dtype in X.dtypes)


def test_the_moves_lead_to_the_board():
    locs, movs = tic_tac_toe(3).representations.values()
    for board, moves in zip(locs.to_dict("records"), movs.to_numpy(), strict=True):
        played = dict.fromkeys(board, "blank")
        for age, square in enumerate([move for move in moves[::-1] if move != "none"]):
            played[square] = "mover" if age % 2 else "opponent"
        assert played == board


def test_level_one_is_two_in_a_line_with_the_third_blank():
    task = tic_tac_toe(1)
    grids = task.representations["locs"].to_numpy().reshape(-1, 3, 3)
    for grid, label in zip(grids, task.y, strict=True):
        lines = [*grid, *grid.T, grid.diagonal(), grid[::-1].diagonal()]
        assert label == any(sorted(line) == ["blank", "mover", "mover"] for line in lines)


@pytest.mark.parametrize("level", [0, 7, 1.5, "4"])
def test_bad_level(level):
    with pytest.raises((ValueError, TypeError), match="level"):
        tic_tac_toe(level)
