"""Tasks on tic-tac-toe boards."""

from functools import cache
from typing import TypeAlias

import numpy as np
import pandas as pd

from .._support.checks import among, whole
from .task import Task

#: The squares of the player to move and those of the opponent, as bits 0 to 8.
Board: TypeAlias = tuple[int, int]

_LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)


def tic_tac_toe(level: int) -> Task:
    """Unfinished boards, labelled by the kind of move on offer (Saxena, 4.2).

    At levels 1, 3 and 5 the mover can force a win within 1, 2 and 3 moves. At levels 2, 4 and 6
    some move lets the opponent do so and some move does not. Each level drops the boards that
    are positive at an earlier one.

    ``locs`` says whether each square is the mover's, the opponent's or blank. ``movs`` gives
    the square of each move, in the first order that a depth-first search finds for the board.
    Rows are in the order of that search, and every column declares all its categories.

    Examples
    --------
    >>> task = tic_tac_toe(4)
    >>> len(task.y), int(task.y.sum())
    (1034, 206)
    """
    among(whole(level, "level", None), "level", range(1, 7))
    games = {
        board: moves
        for board, moves in _games().items()
        if not any(_is_positive(board, earlier) for earlier in range(1, level))
    }
    locs = [
        [
            "mover" if mover >> square & 1 else "opponent" if other >> square & 1 else "blank"
            for square in range(9)
        ]
        for mover, other in games
    ]
    movs = [
        [f"square{square}" for square in moves] + ["none"] * (9 - len(moves))
        for moves in games.values()
    ]
    within = ("one move", "two moves", "three moves")[(level - 1) // 2]
    goal = "can force a win" if level % 2 else "must prevent a forced win"
    return Task(
        f"Boards where the mover {goal} in {within}",
        {
            "locs": _frame(locs, "square", 0, ["blank", "mover", "opponent"]),
            "movs": _frame(movs, "move", 1, ["none", *(f"square{s}" for s in range(9))]),
        },
        np.array([_is_positive(board, level) for board in games], dtype=int),
    )


@cache
def _games() -> dict[Board, tuple[int, ...]]:
    """Each unfinished board, with the first sequence of moves that reaches it."""
    games: dict[Board, tuple[int, ...]] = {}

    def visit(board: Board, moves: tuple[int, ...]) -> None:
        if board not in games and len(moves) < 9 and not _is_lost(board):
            games[board] = moves
            for square, reply in _moves(board).items():
                visit(reply, (*moves, square))

    visit((0, 0), ())
    return games


def _moves(board: Board) -> dict[int, Board]:
    """For each blank square, the board that the opponent faces after a move there."""
    mover, other = board
    return {s: (other, mover | 1 << s) for s in range(9) if not (mover | other) >> s & 1}


def _is_lost(board: Board) -> bool:
    return any(board[1] & line == line for line in _LINES)


@cache
def _wins(board: Board, within: int) -> bool:
    """Whether the mover can force a win with at most that many moves."""
    if within == 0 or _is_lost(board):
        return False
    for faced in _moves(board).values():
        replies = _moves(faced).values()
        if _is_lost(faced) or (replies and all(_wins(reply, within - 1) for reply in replies)):
            return True
    return False


def _is_positive(board: Board, level: int) -> bool:
    within = (level + 1) // 2
    if level % 2:
        return _wins(board, within)
    return len({_wins(faced, within) for faced in _moves(board).values()}) == 2


def _frame(rows: list[list[str]], stem: str, first: int, values: list[str]) -> pd.DataFrame:
    columns = [f"{stem}{first + j}" for j in range(9)]
    return pd.DataFrame(rows, columns=columns, dtype=pd.CategoricalDtype(values))
