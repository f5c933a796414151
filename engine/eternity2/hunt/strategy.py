"""What a hunt searches with: a fill order, favoured colours and their quota."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.checks import check_choice
from ..model.grid import Grid
from ..model.named import named_puzzle
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from . import quota

PRESETS = ("auto", "blackwood-470")

_BLACKWOOD_COLORS = (5, 20, 7)  # f, u, h
_BLACKWOOD_UNLOCKS = (201, 206, 211, 216, 221, 225, 229, 233, 237, 239)


@dataclass(frozen=True)
class Strategy:
    order: Sequence[int]  # every cell, pinned ones too; indexes below count along it
    colors: tuple[int, ...] = ()
    unlocks: Sequence[int] | None = None  # a fixed schedule: the index at which each mismatch becomes allowed
    attempt_nodes: int = 25 * 10**9  # under a fixed schedule
    patience: int = 60 * 10**6  # nodes before a quota that lets too little through is loosened

    def free(self, puzzle: Puzzle) -> list[tuple[int, int]]:
        """(index, cell) for each cell that is not pinned."""
        pinned = {clue.cell for clue in puzzle.clues}
        return [(index, cell) for index, cell in enumerate(self.order) if cell not in pinned]

    def weights(self, puzzle: Puzzle) -> list[int]:
        """For each cell code."""
        return quota.weights(puzzle, self.colors)

    def quota(self, puzzle: Puzzle, strictness: float) -> list[int]:
        """For the first free cells."""
        indexes = [index for index, _ in self.free(puzzle)] if self.colors else []
        return quota.least_weights(puzzle, self.weights(puzzle), indexes, strictness)


class _Blackwood(Strategy):
    """As published: a piece weighs its favoured sides, of which the starter has none."""

    def weights(self, puzzle: Puzzle) -> list[int]:
        return [sum(color in self.colors for color in face) for face in puzzle.faces]

    def quota(self, puzzle: Puzzle, strictness: float) -> list[int]:
        return [quota.blackwood_quota(index) for index, _ in self.free(puzzle) if index < quota.BLACKWOOD_CELLS]


def comb(grid: Grid, rows: int, more_columns: int, columns: int, first_block: bool = False) -> list[int]:
    """From the bottom: `rows` whole rows; the rest of the first `more_columns` columns by rows; then column by column
    up to `columns`; and the last corner in shrinking Ls. Short lines at the end meet their dead ends sooner.

    `first_block` starts with the corner around the first official clue, which would else refuse whole rows too late.
    """

    def key(cell: int) -> tuple[int, ...]:
        row, column = grid.height - 1 - cell // grid.width, cell % grid.width
        if first_block and row < 3 and column < 4:
            return -1, column, row
        if row < rows or column < more_columns:
            return 0, row, column
        if column < columns:
            return 1, column, row
        up, across = row - rows, column - columns
        if min(up, across) >= 2:  # the last block, by rows
            return 3, up, across
        return (2, 2 * up, across) if up <= across else (2, 2 * across + 1, up)

    return sorted(range(grid.size), key=key)


def choose_strategy(puzzle: Puzzle, preset: str = "auto") -> Strategy:
    check_choice("preset", preset, PRESETS)
    grid = puzzle.grid
    if preset == "blackwood-470":
        if puzzle != named_puzzle("official").with_clues("starter"):
            raise Eternity2Error("hunting.preset_puzzle", preset=preset)
        return _Blackwood(comb(grid, 11, 5, 12), _BLACKWOOD_COLORS, _BLACKWOOD_UNLOCKS)
    colors = quota.favoured_colors(puzzle)
    order = comb(grid, max(0, grid.height - 4), 0, max(0, grid.width - 4), bool(colors) and len(puzzle.clues) > 1)
    official = named_puzzle("official")
    if puzzle in (official, official.with_clues("starter")):  # the quotas were made for these; good openings are rare
        return Strategy(order, colors, patience=1500 * 10**6)
    return Strategy(order, colors)
