"""What a hunt searches with: a fill order, favoured colours and their quota, all derived from the puzzle.

The method is Joshua Blackwood's: use up three colours early, so that the pieces left at the end fit more easily.
"""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..model.checks import check_choice
from ..model.grid import Grid
from ..model.named import named_puzzle
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from .schedule import has_easy_frame, side_counts

PRESETS = ("auto", "blackwood-470")

# Blackwood's quota, for 256 cells and 122 favoured sides: from each index on, a value there and a slope.
_QUOTA = (
    (0, 0, Fraction(0)),
    (16, 0, Fraction("2.8")),
    (26, 28, Fraction("1.43333")),
    (56, 71, Fraction("0.9")),
    (76, 89, Fraction("0.6538")),
    (102, 106, 1 / Fraction("4.4615")),
)
_QUOTA_CELLS, _QUOTA_SIDES = 161, 122
_BLACKWOOD_COLORS = (5, 20, 7)  # f, u, h
_BLACKWOOD_UNLOCKS = (201, 206, 211, 216, 221, 225, 229, 233, 237, 239)
_FEWEST_CELLS_FOR_A_QUOTA = 140


@dataclass(frozen=True)
class Strategy:
    order: Sequence[int]  # every cell, pinned ones too; indexes below count along it
    colors: tuple[int, ...] = ()
    strictness: float = 1.0  # scales the quota
    unlocks: Sequence[int] | None = None  # a fixed schedule: the index at which each mismatch becomes allowed
    attempt_nodes: int = 25 * 10**9  # under a fixed schedule

    def weights(self, puzzle: Puzzle) -> list[int]:
        return [sum(color in self.colors for color in piece) for piece in puzzle.pieces]

    def free(self, puzzle: Puzzle) -> list[tuple[int, int]]:
        """(index, cell) for each cell that is not pinned."""
        pinned = {clue.cell for clue in puzzle.clues}
        return [(index, cell) for index, cell in enumerate(self.order) if cell not in pinned]

    def quota(self, puzzle: Puzzle, strictness: float) -> list[int]:
        """For the first free cells. A clue counts once the order has passed it; one further on is out of reach."""
        if not self.colors:
            return []
        weights, size = self.weights(puzzle), len(self.order)
        end = _QUOTA_CELLS * size // 256
        pins = [(self.order.index(clue.cell), weights[clue.piece]) for clue in puzzle.clues]
        scale = strictness * (sum(weights) - sum(weight for at, weight in pins if at >= end)) / _QUOTA_SIDES
        quota = []
        for index, _ in self.free(puzzle)[: end - sum(at < end for at, _ in pins)]:
            wanted = scale * blackwood_quota(index * 256 // size)
            quota.append(max(0, int(wanted) - sum(weight for at, weight in pins if at < index)))
        return quota


def blackwood_quota(index: int) -> int:
    start, value, slope = _QUOTA[max(0, bisect.bisect_left([row[0] for row in _QUOTA], index) - 1)]
    return int(value + slope * (index - start))


def comb(grid: Grid, rows: int, more_columns: int, columns: int) -> list[int]:
    """From the bottom: `rows` whole rows; the rest of the first `more_columns` columns by rows; then column by column
    up to `columns`; and the last corner in shrinking Ls. Short lines at the end meet their dead ends sooner."""

    def key(cell: int) -> tuple[int, ...]:
        row, column = grid.height - 1 - cell // grid.width, cell % grid.width
        if row < rows or column < more_columns:
            return 0, row, column
        if column < columns:
            return 1, column, row
        up, across = row - rows, column - columns
        if min(up, across) >= 2:  # the last block, by rows
            return 3, up, across
        return (2, 2 * up, across) if up <= across else (2, 2 * across + 1, up)

    return sorted(range(grid.size), key=key)


def favoured_colors(puzzle: Puzzle) -> tuple[int, ...]:
    """One frame colour and two inner ones that crowd onto the fewest pieces for their number of sides."""
    frame, inner = side_counts(puzzle)
    if (
        puzzle.grid.size < _FEWEST_CELLS_FOR_A_QUOTA
        or len(frame) < 3
        or not 12 <= len(inner) <= 30
        or not has_easy_frame(puzzle)
    ):
        return ()
    carriers = {color: {n for n, piece in enumerate(puzzle.pieces) if color in piece} for color in frame + inner}

    def spread(colors: Sequence[int]) -> float:
        return len(set().union(*(carriers[c] for c in colors))) / sum(frame[c] + inner[c] for c in set(colors))

    pairs = sorted(itertools.combinations(sorted(inner), 2), key=spread)[:20]
    triples = sorted(((color, *pair) for color in sorted(frame) for pair in pairs), key=spread)[:2]
    if len(puzzle.clues) > 1:
        return triples[0]
    # A full quota leaves no slack for a colour that a lone clue holds back, so the runner-up may serve better.
    held = {color for clue in puzzle.clues for color in puzzle.pieces[clue.piece]}
    return min(triples, key=lambda triple: len(held.intersection(triple)))


def choose_strategy(puzzle: Puzzle, preset: str = "auto") -> Strategy:
    check_choice("preset", preset, PRESETS)
    grid = puzzle.grid
    if preset == "blackwood-470":
        if puzzle != named_puzzle("official").with_clues("starter"):
            raise Eternity2Error("hunting.preset_puzzle", preset=preset)
        order = comb(grid, 11, 5, 12)
        return Strategy(order, _BLACKWOOD_COLORS, unlocks=_BLACKWOOD_UNLOCKS)
    order = comb(grid, max(0, grid.height - 4), 0, max(0, grid.width - 4))
    return Strategy(order, favoured_colors(puzzle), 1.0 if len(puzzle.clues) <= 1 else 0.98)
