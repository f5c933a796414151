"""Links between our pages, written without the format readers so that no page loads pydantic just for a link."""

from urllib.parse import urlencode

from eternity2.model.board import Board


def viewer_fragment(board: Board) -> str:
    puzzle = board.puzzle
    hints = "-".join(f"{clue.cell}.{clue.rotation}" for clue in puzzle.clues)
    values = {"puzzle": puzzle.name, "board_w": puzzle.width, "board_h": puzzle.height}
    return urlencode(values | {"board_edges": board.board_edges} | ({"hints": hints} if hints else {}))
