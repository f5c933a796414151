import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eternity2.model.audit import audit
from eternity2.model.board import Board
from eternity2.model.named import named_puzzle
from eternity2.model.pieces import EMPTY, turned
from eternity2.model.puzzle import Puzzle
from eternity2.model.records import records

OFFICIAL = named_puzzle("official")
BEST = records()["blackwood-470"].board


def findings(board, reference=None):
    return {finding.id: finding for finding in audit(board, reference).findings}


RECORDS = {name: (int(name[-3:]), 1) for name in records() if name[-3:].isdecimal()}
RECORDS |= {"athome-466": (466, 5), "pejic-465": (465, 5), "riotte-464": (464, 5)}
RECORDS |= {"ours-five-clues": (465, 5), "ours-starter": (467, 1)}


@pytest.mark.parametrize("name", records())
def test_the_records_are_verified_with_their_published_scores_and_clues(name):
    board, (score, clues) = records()[name].board, RECORDS[name]
    result = audit(board)
    assert (result.official, result.verified, result.clues) == (True, True, clues)
    assert findings(board)["mismatches"].message.values["count"] == 480 - score
    assert all(str(finding.message) for finding in result.findings)


def test_an_empty_board_is_not_verified_but_the_clues_alone_are():
    assert not audit(Board(OFFICIAL, [EMPTY] * 256)).verified
    assert audit(Board(OFFICIAL))[:3] == (True, True, 5)
    assert findings(Board(OFFICIAL))["missing"].level == "note"


def test_a_long_list_counts_what_it_leaves_out():
    assert findings(Board(OFFICIAL))["missing"].message.values["pieces"] == "1, 2, 3, 4, 5, 6, 7, 8… (+243)"


def test_piece_numbers_do_not_matter():
    assert audit(Board(Puzzle(16, 16, BEST.edges), range(0, 1024, 4))) == audit(BEST)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 255), min_size=2, max_size=2, unique=True))
def test_a_copied_piece_is_found_with_the_one_that_it_pushed_out(cells):
    source, target = cells
    board = BEST.with_cells({target: turned(BEST.cells[source])})
    found = findings(board)
    assert found["duplicates"].cells == tuple(sorted(cells))
    assert found["missing"].message.values["pieces"] == str(BEST.cells[target] // 4 + 1)
    assert audit(board)[:2] == (False, False)


def test_a_repainted_tile_is_foreign_even_in_the_boards_own_set():
    tiles = list(BEST.edges)
    tiles[40] = (9, 9, 9, 9)
    board = Board(Puzzle(16, 16, tiles), range(0, 1024, 4))
    assert findings(board)["foreign"].cells == (40,)
    assert not audit(board).verified
    assert audit(board, board.puzzle)[:3] == (False, True, 0)


def test_a_turned_corner_faults_the_rim_and_a_turned_clue_does_not_count():
    board = BEST.with_cells({cell: turned(BEST.cells[cell]) for cell in (0, 135)})
    assert findings(board)["rim"].cells == (0,)
    assert audit(board)[:3] == (True, False, 0)


def test_identical_pieces_are_not_duplicates():
    board = Board(Puzzle(2, 2, [(0, 1, 1, 0)] * 4), [0, 5, 11, 14])
    assert board.solved
    assert audit(board)[:3] == (False, True, 0)
