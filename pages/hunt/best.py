"""The best board of a puzzle: checked, kept in the browser, and linked to the Viewer."""

import hashlib
import json
from urllib.parse import urlencode

from app.storage import Stored
from eternity2 import Board, Puzzle
from eternity2.hunt.hunt import rescored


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
