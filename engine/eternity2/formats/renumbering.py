"""Reads a board whose numbers follow a list of the official pieces that differs from ours in a few places."""

import itertools
from collections import ChainMap

from ..model.board import Board
from ..model.named import set_name
from ..model.pieces import EMPTY, code_of, piece_of, rotation_of, turned
from ..model.text import Message, listed
from .context import Context
from .placements.interpretations import faults

_LISTS = ("ours", "fitted")
_PIECES_A_FAULT = 4  # on a poorer board, some change would fit by chance
_MOST_LEFT = 0.5  # the share of its cells' faults that a change may leave; chance seldom does as well
Change = dict[int, int]  # the new code of each cell


def renumbered(board: Board, context: Context) -> Board:
    """Exchanges piece numbers, and turns pieces that start on another side, where that mends their cells.

    Without an exchange that only another list explains, the board is kept as written, and the better reading is named.
    """
    asked = context.chosen("piece_list", _LISTS)
    if set_name(board.puzzle) != "official" or len(board.conflicts) > board.placed // _PIECES_A_FAULT:
        return board
    cells = board.cells
    faulty = [cell for cell, code in enumerate(cells) if code != EMPTY and _faults(board, {cell: code})]
    exchanges = [
        {one: code_of(piece_of(cells[two]), cells[one]), two: code_of(piece_of(cells[one]), cells[two])}
        for one, two in itertools.combinations(faulty, 2)
    ]
    neighbours = [change for change in exchanges if max(_numbers(change)) - min(_numbers(change)) == 1]
    turns = [{cell: turned(cells[cell], turn)} for cell in faulty for turn in (1, 2, 3)]
    made = _mending(board, _best_first(board, exchanges + turns), _MOST_LEFT)
    # Two pieces that lie the same way up may just have changed places, unless they are neighbours in the list.
    telling = neighbours + [change for change in exchanges if len(set(map(rotation_of, change.values()))) == 2]
    if len(made) > 1 or any(change in telling for change in made):  # the list differs, so a smaller gain will do
        made = _mending(board, made + _best_first(board, neighbours + turns), share=1)
    if not made:
        return board
    fitted = board.with_cells(dict(ChainMap(*made)))
    changes = listed([_describe(change) for change in made])
    choice = asked or ("fitted" if any(change in telling for change in made) else "ours")
    message = Message(f"formats.piece_list.{choice}", changes=changes, ours=board.score, fitted=fitted.score)
    context.assume("piece_list", choice, message, _LISTS)
    return fitted if choice == "fitted" else board


def _describe(change: Change) -> str:
    """Words an exchange as `112↔113`, and a turn as `7↻`."""
    first, *second = _numbers(change)
    return f"{first}↔{second[0]}" if second else f"{first}↻"


def _numbers(change: Change) -> list[int]:
    return sorted(piece_of(code) + 1 for code in change.values())


def _best_first(board: Board, changes: list[Change]) -> list[Change]:
    """Sorts changes by the faults that they mend, so that one which helps by chance does not block the true one."""
    return sorted(changes, key=lambda change: _faults(board, change) - _faults_before(board, change))


def _mending(board: Board, changes: list[Change], share: float) -> list[Change]:
    """Picks the changes that leave their cells with less than this share of their faults, one at most for a cell."""
    made: list[Change] = []
    for change in changes:
        before = _faults_before(board, change)
        if _faults(board, change) < share * before and not any(change.keys() & other for other in made):
            made.append(change)
            board = board.with_cells(change)
    return made


def _faults_before(board: Board, change: Change) -> int:
    return _faults(board, {cell: board.cells[cell] for cell in change})


def _faults(board: Board, codes: Change) -> int:
    """Counts the faults that these codes would have among their neighbours on the board."""
    around = (other for cell in codes for other in board.puzzle.grid.neighbours[cell] if other is not None)
    others = {cell: board.cells[cell] for cell in around if cell not in codes and board.cells[cell] != EMPTY}
    return faults(others | codes, board.puzzle) - faults(others, board.puzzle)
