"""When to allow each mismatch, worked out from a simple model of the search tree.

A board with `s` mismatches at some depth is worth pursuing if the full boards expected below it pay for the nodes
expected below it. Going backwards from the last cell gives, for each depth, the largest such `s`. The price of a full
board is set so that the search as a whole just breaks even, which makes that price the least cost per board.
"""

import bisect
import itertools
from collections import Counter
from collections.abc import Collection, Sequence

from ..model.pieces import GREY
from ..model.puzzle import Puzzle

Branching = tuple[float, float, float]  # expected placements on a cell with 0, 1 and 2 mismatches


def side_counts(puzzle: Puzzle) -> tuple[Counter[int], Counter[int]]:
    """How many sides show each colour: along the frame (next to a grey side), and elsewhere."""
    frame, inner = Counter[int](), Counter[int]()
    for piece, side in itertools.product(puzzle.pieces, range(4)):
        if piece[side] != GREY:
            (frame if GREY in (piece[side - 1], piece[side - 3]) else inner)[piece[side]] += 1
    return frame, inner


def branching(
    puzzle: Puzzle, cells: Sequence[int], doubles: bool, frame_breaks: bool, spent: Collection[int]
) -> list[Branching]:
    """For each free cell in order, as if sides were dealt at random from all colours but those `spent` early."""
    grid, filled = puzzle.grid, {clue.cell for clue in puzzle.clues}
    frame, inner = (_match_chance([n for c, n in counts.items() if c not in spent]) for counts in side_counts(puzzle))
    left = Counter(sum(grid.rim(cell)) for cell in cells)
    levels = []
    for cell in cells:
        kind = sum(grid.rim(cell))
        none, one, two = left[kind] * (1.0 if kind else 4.0), 0.0, 0.0
        for side, other in enumerate(grid.neighbours[cell]):
            if other in filled:
                along_rim = grid.runs_along_rim(cell, side)
                match = frame if along_rim else inner
                miss = 1 - match if frame_breaks or not along_rim else 0.0
                none, one, two = none * match, one * match + none * miss, two * match + one * miss
        levels.append((none, one, two if doubles else 0.0))
        left[kind] -= 1
        filled.add(cell)
    return levels


def has_easy_frame(puzzle: Puzzle) -> bool:
    """Whether joins along the rim match far more often than the others, as on the official puzzle."""
    frame, inner = (_match_chance(list(counts.values())) for counts in side_counts(puzzle))
    return frame > 2 * inner


def _match_chance(counts: Sequence[int]) -> float:
    return sum(n * n for n in counts) / sum(counts) ** 2 if counts else 1.0


def allowance(levels: Sequence[Branching], mismatches: int, exact: int, entry_cost: float, boost: float) -> list[int]:
    """The schedule that finds a board with at most `mismatches` soonest.

    The first `exact` cells allow none, and each way through them costs `entry_cost` nodes. `boost` multiplies the price
    of a board, which gives a wider tree.
    """
    low, high = 0.0, 60.0
    for _ in range(9):
        middle = (low + high) / 2
        worth, _ = _worth(levels[exact:], mismatches, 10**middle)
        low, high = (low, middle) if worth > entry_cost else (middle, high)
    return [0] * exact + _worth(levels[exact:], mismatches, 10**high * boost)[1]


def within_reach(levels: Sequence[Branching], mismatches: int, nodes: float) -> int:
    """The fewest mismatches, up to `mismatches`, with which a full board should cost no more than `nodes`."""
    return bisect.bisect_left(range(mismatches), True, key=lambda most: _worth(levels, most, nodes)[0] > 0)


def _worth(levels: Sequence[Branching], mismatches: int, price: float) -> tuple[float, list[int]]:
    worth, most = [price] * (mismatches + 1), []  # by the mismatches made so far, for as long as it is positive
    for none, one, two in reversed(levels):
        most.append(max(0, len(worth) - 1))
        below = zip(worth, [*worth[1:], 0], [*worth[2:], 0, 0], strict=False)
        worth = [min(net, 1e200) for a, b, c in below if (net := none * a + one * b + two * c - 1) > 0]
    return worth[0] if worth else 0, most[::-1]
