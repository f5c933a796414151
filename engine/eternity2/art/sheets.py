"""Drawings for paper: pieces to cut out, and a board of the same size to lay them on."""

from html import escape

from ..model.puzzle import Puzzle
from .svg import defs, piece

_MARGIN = 10  # room for the cut lines to stick out; a piece is 100


def _drawing(puzzle: Puzzle, body: str, title: str) -> str:
    box = f"{-_MARGIN} {-_MARGIN} {100 * puzzle.width + 2 * _MARGIN} {100 * puzzle.height + 2 * _MARGIN}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" role="img" aria-label="{escape(title)}">{body}</svg>'
    )


def _lines(puzzle: Puzzle, overhang: int) -> str:
    across = (f"M{-overhang} {100 * row}H{100 * puzzle.width + overhang}" for row in range(puzzle.height + 1))
    down = (f"M{100 * column} {-overhang}V{100 * puzzle.height + overhang}" for column in range(puzzle.width + 1))
    return "".join((*across, *down))


def pieces_sheet(puzzle: Puzzle, number: int, mono: bool, title: str) -> str:
    """Each piece is marked with its puzzle's number and its own, so that sets that get mixed can be sorted."""
    prefix = f"s{number}-"
    body = defs({color for edges in puzzle.pieces for color in edges}, mono, prefix)
    for index, edges in enumerate(puzzle.pieces):
        x, y = 100 * (index % puzzle.width), 100 * (index // puzzle.width)
        body += piece(edges, x, y, prefix)
        body += f'<g transform="translate({x + 50} {y + 50})"><rect x="-14" y="-6" width="28" height="12" rx="6"'
        body += f' fill="#fff"/><text y="3" font-size="8" text-anchor="middle">{number}·{index + 1}</text></g>'
    lines = _lines(puzzle, _MARGIN)
    body += (
        f'<path d="{lines}" stroke="#fff" stroke-width="2.5"/><path d="{lines}" stroke="#000" stroke-dasharray="4 3"/>'
    )
    return _drawing(puzzle, body, title)


def blank_board(puzzle: Puzzle, title: str) -> str:
    rim = f'<rect x="-4" y="-4" width="{100 * puzzle.width + 8}" height="{100 * puzzle.height + 8}"'
    return _drawing(
        puzzle,
        f'{rim} fill="none" stroke="#aaa" stroke-width="8"/><path d="{_lines(puzzle, 0)}" stroke="#777"/>',
        title,
    )
