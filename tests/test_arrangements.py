from decimal import Decimal

import pytest

from eternity2 import Puzzle, generate, named_puzzle
from eternity2.analysis.arrangements import arrangements, blind_arrangements


@pytest.mark.parametrize(
    ("count", "clues", "published"),
    [
        (blind_arrangements, "none", "1.150e+661"),
        (arrangements, "starter", "1.115e+557"),
        (arrangements, "all", "3.108e+545"),
    ],
)
def test_the_official_counts_are_the_published_ones(count, clues, published):
    assert f"{Decimal(count(named_puzzle('official').with_clues(clues))):.3e}" == published


def test_a_small_board_can_be_counted_by_hand():
    puzzle = generate(3, 3, 3, 1).puzzle.with_clues("none")
    assert arrangements(puzzle) == 24 * 24 * 4
    corner = next(piece for piece, edges in enumerate(puzzle.pieces) if edges.count(0) == 2)
    assert arrangements(puzzle.with_clues([(0, corner, 0)])) == 6 * 24 * 4


def test_a_set_without_its_frame_has_no_arrangement():
    assert arrangements(Puzzle(2, 2, [(1, 1, 1, 1)] * 4)) == 0
