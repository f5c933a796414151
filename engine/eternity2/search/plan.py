"""The plan: for each depth, the cell to fill, what is known around it, and where its candidates are listed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.board import Board
from ..model.pieces import EMPTY, GREY, opposite
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error

MAX_COLORS_FOR_TWO_KEYS = 63  # past this a table by two colours outgrows the cache, and one colour is selective enough


class Known(NamedTuple):
    """A side of a cell whose neighbour is filled by the time the search gets there."""

    side: int
    neighbour: int


class TableKey(NamedTuple):
    """What cells must have in common to share a candidate table."""

    rim: tuple[bool, ...]
    sides: tuple[int, ...]


Table = dict[tuple[int, ...], list[int]]  # colours wanted on the looked-up sides -> cell codes, in the order tried


class Level(NamedTuple):
    cell: int
    keys: tuple[Known, ...]  # looked up in the table; the most recently filled first
    checks: tuple[Known, ...]  # compared afterwards
    table: TableKey


class Plan:
    """One puzzle and one fill order, prepared for either backend."""

    def __init__(self, puzzle: Puzzle, order: Sequence[int]) -> None:
        self.puzzle = puzzle
        self.start = Board(puzzle)
        _check_clues(self.start)
        _check_order(self.start, order)
        self.levels = tuple(self._levels([cell for cell in order if self.start.cells[cell] == EMPTY]))
        self.tables = {key: self._table(key) for key in dict.fromkeys(level.table for level in self.levels)}

    def board(self, trail: Sequence[int]) -> Board:
        """The clues, and these codes on the first cells of the order."""
        return self.start.with_cells({level.cell: code for level, code in zip(self.levels, trail, strict=False)})

    def candidates(self, depth: int, cells: Sequence[int]) -> list[int]:
        """The codes listed for this depth when the board holds `cells`, whether or not their pieces are free."""
        level, faces = self.levels[depth], self.puzzle.faces
        wanted = tuple(faces[cells[neighbour]][opposite(side)] for side, neighbour in level.keys)
        return self.tables[level.table].get(wanted, [])

    def _levels(self, cells: Sequence[int]) -> Iterator[Level]:
        grid = self.puzzle.grid
        key_count = 2 if self.puzzle.colors <= MAX_COLORS_FOR_TWO_KEYS else 1
        filled_at = {clue.cell: -1 for clue in self.puzzle.clues}
        for depth, cell in enumerate(cells):
            known = [Known(side, other) for side, other in enumerate(grid.neighbours[cell]) if other in filled_at]
            known.sort(key=lambda k: -filled_at[k.neighbour])
            keys, checks = tuple(known[:key_count]), tuple(known[key_count:])
            yield Level(cell, keys, checks, TableKey(grid.rim(cell), tuple(k.side for k in keys)))
            filled_at[cell] = depth

    def _table(self, key: TableKey) -> Table:
        pinned = {clue.piece for clue in self.puzzle.clues}
        table: Table = {}
        for code, face in enumerate(self.puzzle.faces):
            greys = face[0] == GREY, face[1] == GREY, face[2] == GREY, face[3] == GREY
            if greys == key.rim and code >> 2 not in pinned:
                table.setdefault(tuple(face[side] for side in key.sides), []).append(code)
        return table


def _check_clues(start: Board) -> None:
    for conflict in start.conflicts:
        name = start.puzzle.grid.name(conflict.cell)
        raise Eternity2Error(f"search.clue.{conflict.kind}", cell=name, index=conflict.cell)


def _check_order(start: Board, order: Sequence[int]) -> None:
    listed = set(order)
    missing = [cell for cell, code in enumerate(start.cells) if code == EMPTY and cell not in listed]
    if missing:
        raise Eternity2Error("search.order_omits", count=len(missing), cell=start.puzzle.grid.name(missing[0]))
