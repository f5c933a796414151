"""The plan: for each depth, the cell to fill, what is known around it, and where its candidates are listed."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.board import Board, check_pins
from ..model.pieces import EMPTY, GREY, opposite
from ..model.puzzle import Puzzle
from ..model.rng import Random
from ..model.text import Eternity2Error
from .rules import EXACT, Rules

MAX_COLORS_FOR_TWO_KEYS = 63  # past this a table by two colours outgrows the cache, and one colour is selective enough


class Known(NamedTuple):
    """A side of a cell whose neighbour is filled by the time the search gets there."""

    side: int
    neighbour: int
    breakable: bool


class TableKey(NamedTuple):
    """What cells must have in common to share a candidate table."""

    rim: tuple[bool, ...]
    sides: tuple[int, ...]
    breakable: tuple[bool, ...]


Table = dict[tuple[int, ...], list[int]]  # colours wanted on the looked-up sides -> cell codes, in the order tried


class Level(NamedTuple):
    cell: int
    keys: tuple[Known, ...]  # looked up in the table; the most recently filled first
    checks: tuple[Known, ...]  # compared afterwards
    table: TableKey


class Plan:
    """Fills the empty cells of `start` that `order` lists, with the pieces that `start` leaves free."""

    def __init__(self, start: Board, order: Sequence[int], rules: Rules = EXACT) -> None:
        self.start, self.puzzle, self.rules = start, start.puzzle, rules
        self.levels = tuple(self._levels([cell for cell in order if start.cells[cell] == EMPTY]))
        self._by_rim = self._free_codes_by_rim()
        self.tables = {key: self._table(key) for key in dict.fromkeys(level.table for level in self.levels)}

    @classmethod
    def whole(cls, puzzle: Puzzle, order: Sequence[int], rules: Rules = EXACT) -> "Plan":
        """For the whole puzzle. Raises `Eternity2Error` if its clues clash or the order leaves out a free cell."""
        start, listed = Board(puzzle), set(order)
        check_pins(start)
        if missing := [cell for cell, code in enumerate(start.cells) if code == EMPTY and cell not in listed]:
            raise Eternity2Error("search.order_omits", count=len(missing), cell=puzzle.grid.name(missing[0]))
        return cls(start, order, rules)

    def board(self, trail: Sequence[int]) -> Board:
        """The start, and these codes on the first cells of the order."""
        return self.start.with_cells({level.cell: code for level, code in zip(self.levels, trail, strict=False)})

    def candidates(self, depth: int, cells: Sequence[int]) -> list[int]:
        """The codes listed for this depth when the board holds `cells`, whether or not their pieces are free."""
        level, faces = self.levels[depth], self.puzzle.faces
        wanted = tuple(faces[cells[known.neighbour]][opposite(known.side)] for known in level.keys)
        return self.tables[level.table].get(wanted, [])

    def mismatches(self, depth: int, code: int, cells: Sequence[int]) -> list[Known]:
        """The known sides that `code` does not match at this depth."""
        level, faces = self.levels[depth], self.puzzle.faces
        return [
            known
            for known in level.keys + level.checks
            if faces[code][known.side] != faces[cells[known.neighbour]][opposite(known.side)]
        ]

    def totals(self, trail: Sequence[int], cells: Sequence[int]) -> list[tuple[int, int]]:
        """The weight and the mismatches so far: before the trail, and after each of its placements."""
        totals = [(0, 0)]
        for depth, code in enumerate(trail):
            weight, breaks = totals[-1]
            made = len(self.mismatches(depth, code, cells)) if self.rules.allowed(depth) else 0
            totals.append((weight + self.rules.weight(code), breaks + made))
        return totals

    def _levels(self, cells: Sequence[int]) -> Iterator[Level]:
        grid, rules = self.puzzle.grid, self.rules
        few_colors = self.puzzle.colors <= MAX_COLORS_FOR_TWO_KEYS
        filled_at = {cell: -1 for cell, code in enumerate(self.start.cells) if code != EMPTY}
        for depth, cell in enumerate(cells):
            lenient = rules.allowed(depth) > 0
            known = [
                Known(side, other, lenient and (rules.frame_breaks or not grid.runs_along_rim(cell, side)))
                for side, other in enumerate(grid.neighbours[cell])
                if other is not None and other in filled_at
            ]
            known.sort(key=lambda k: -filled_at[k.neighbour])
            # If both of two keys could mismatch, every list would hold every piece.
            key_count = (1 + few_colors) if not lenient else (1 + (rules.at_once(depth) == 1)) if few_colors else 0
            keys, checks = tuple(known[:key_count]), tuple(known[key_count:])
            table = TableKey(grid.rim(cell), tuple(k.side for k in keys), tuple(k.breakable for k in keys))
            yield Level(cell, keys, checks, table)
            filled_at[cell] = depth

    def _free_codes_by_rim(self) -> dict[tuple[bool, ...], list[int]]:
        """Free pieces in each rotation, in the order tried, by which sides are grey."""
        faces, pinned = self.puzzle.faces, {code >> 2 for code in self.start.cells}
        codes = [code for code in range(len(faces)) if code >> 2 not in pinned]
        if self.rules.seed is not None:
            codes = Random(self.rules.seed).shuffled(codes)
        by_rim: dict[tuple[bool, ...], list[int]] = {}
        for code in sorted(codes, key=self.rules.weight, reverse=True):
            by_rim.setdefault(tuple(color == GREY for color in faces[code]), []).append(code)
        return by_rim

    def _table(self, key: TableKey) -> Table:
        faces, codes = self.puzzle.faces, self._by_rim.get(key.rim, [])
        shown = [tuple(faces[code][side] for side in key.sides) for code in codes]
        table: Table = {}
        for code, colors in zip(codes, shown, strict=True):
            table.setdefault(colors, []).append(code)
        others = {i: self._colors_facing(key, i) for i, breakable in enumerate(key.breakable) if breakable}
        for (code, colors), (i, possible) in itertools.product(zip(codes, shown, strict=True), others.items()):
            for color in possible:
                if color != colors[i]:
                    table.setdefault((*colors[:i], color, *colors[i + 1 :]), []).append(code)
        return table

    def _colors_facing(self, key: TableKey, index: int) -> list[int]:
        """Every colour that a neighbour can show to this key of the table."""
        grid, faces, side = self.puzzle.grid, self.puzzle.faces, opposite(key.sides[index])
        neighbours = {level.keys[index].neighbour for level in self.levels if level.table == key}
        codes = {self.start.cells[cell] for cell in neighbours} - {EMPTY}
        for rim in {grid.rim(cell) for cell in neighbours if self.start.cells[cell] == EMPTY}:
            codes.update(self._by_rim.get(rim, ()))
        return sorted({faces[code][side] for code in codes})
