"""The best board of a puzzle: checked, kept in the browser, and linked to the Viewer."""

import hashlib
import json
from collections.abc import Sequence
from urllib.parse import urlencode

from app.storage import Stored
from eternity2 import Board, Eternity2Error, Puzzle


def rescored(puzzle: Puzzle, cells: Sequence[int]) -> Board:
    """The board, if it has each piece once, a grey rim and its clues in place."""
    board = Board(puzzle, cells)
    if (
        sorted(code >> 2 for code in board.cells) != list(range(puzzle.grid.size))
        or any(conflict.kind == "rim" for conflict in board.conflicts)
        or any(board.cells[clue.cell] != clue.code for clue in puzzle.clues)
    ):
        raise Eternity2Error("hunt.illegal")
    return board


def stored_best(puzzle: Puzzle) -> Stored[Board]:
    """Named by the pieces and clues themselves, so that no two puzzles share a place."""
    digest = hashlib.sha256(json.dumps([puzzle.width, puzzle.pieces, puzzle.clues]).encode()).hexdigest()
    return Stored(f"hunt:{digest[:16]}", 1, lambda fields: rescored(puzzle, fields["cells"]))


def viewer_fragment(board: Board) -> str:
    """Written here because the link writer would load pydantic."""
    puzzle = board.puzzle
    hints = "-".join(f"{clue.cell}.{clue.rotation}" for clue in puzzle.clues)
    values = {"puzzle": puzzle.name, "board_w": puzzle.width, "board_h": puzzle.height}
    return urlencode(values | {"board_edges": board.board_edges} | ({"hints": hints} if hints else {}))
